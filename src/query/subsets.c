#include "query/subsets.h"

#include "query/threads.h"

enum { MOST_OF_A_KEY = 16, MOST_LABELS = 32 };

struct candidate {
    struct pd_label_cost label; /* with the cost of both sides together */
    size_t values;              /* how many values its key has */
};

typedef PD_ARRAY(struct candidate) candidate_list;

/* A key with many values, such as a request's id, comes last. */
static int most_useful_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = PD_ORDER(a->values, b->values);
    order = order ? order : pd_text_compare(a->label.key, b->label.key);
    order = order ? order : PD_ORDER(b->label.cost, a->label.cost);
    return order ? order : pd_text_compare(a->label.value, b->label.value);
}

static void count_values(candidate_list *candidates) {
    struct pd_table keys = {0};
    PD_EACH (candidate, *candidates) {
        size_t at = (size_t)(candidate - candidates->items);
        candidates->items[pd_table_intern(&keys, pd_key_of_text(candidate->label.key), at)].values++;
    }
    PD_EACH (candidate, *candidates) {
        candidate->values = candidates->items[pd_table_find(&keys, pd_key_of_text(candidate->label.key))].values;
    }
    pd_table_release(&keys);
}

static candidate_list list_labels(const struct pd_study *study) {
    candidate_list candidates = {0};
    struct pd_table index = {0};
    for (size_t side = 0; side < study->side_count; side++) {
        pd_label_costs labels =
            pd_profile_labels(study->sides[side].sum, study->metrics.items[study->chosen].ids[side]);
        PD_EACH (label, labels) {
            /* Process ids differ from run to run, so there would be nothing to compare one with. */
            if (pd_text_is(label->key, PD_LABEL_PROCESS_ID) && study->sides[0].runs + study->sides[1].runs > 1) {
                continue;
            }
            pd_id at = pd_table_intern(&index, pd_key_of_texts(label->key, label->value), candidates.count);
            if (at >= candidates.count) {
                PD_PUSH(candidates, (struct candidate){{label->key, label->value}});
            }
            candidates.items[at].label.cost += pd_figure_of_sum(pd_study_chosen(study), side, label->cost);
        }
        PD_RELEASE(labels);
    }
    pd_table_release(&index);
    count_values(&candidates);
    pd_sort(candidates.items, candidates.count, sizeof *candidates.items, most_useful_first, NULL);
    return candidates;
}

static bool leaves_out_a_sample(const struct pd_study *study, struct pd_subset subset) {
    for (size_t side = 0; side < study->side_count; side++) {
        PD_EACH (sample, study->sides[side].sum->samples) {
            if (!pd_subset_holds(subset, study->sides[side].sum, sample->context)) {
                return true;
            }
        }
    }
    return false;
}

static void offer(struct pd_subsets *subsets, const struct pd_study *study, struct pd_subset subset, size_t most) {
    size_t count = subsets->offered.count;
    bool key_is_full =
        count >= MOST_OF_A_KEY && pd_text_equal(subsets->offered.items[count - MOST_OF_A_KEY].key, subset.key);
    if (key_is_full || count >= most) {
        subsets->left_out++;
    } else if (leaves_out_a_sample(study, subset)) {
        PD_PUSH(subsets->offered, subset);
    }
}

struct pd_subsets pd_study_subsets(const struct pd_study *study) {
    struct pd_subsets subsets = {0};
    pd_thread_costs threads = pd_study_threads(pd_study_chosen(study), false);
    PD_EACH (thread, threads) {
        offer(&subsets, study, (struct pd_subset){pd_text_of(PD_LABEL_THREAD), thread->label}, SIZE_MAX);
    }
    PD_RELEASE(threads);
    size_t most = subsets.offered.count + MOST_LABELS;
    candidate_list labels = list_labels(study);
    PD_EACH (candidate, labels) {
        offer(&subsets, study, (struct pd_subset){candidate->label.key, candidate->label.value}, most);
    }
    PD_RELEASE(labels);
    return subsets;
}
