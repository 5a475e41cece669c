#include "history/outline.h"

enum { MOST_LEADING = 12, FEWEST_LEADING = 6 };

bool pd_series_matches(const struct pd_regex *regex, const struct pd_cost_series *series) {
    return series->key != PD_NONE &&
           (pd_regex_matches(regex, series->names[0].name) || pd_regex_matches(regex, series->names[1].name));
}

/* By row: whether its cause matches, or has its cost in a function that matches. The caller frees the array. */
static bool *wanted_causes(const struct pd_history *history, const struct pd_contrast *contrast,
                           const struct pd_regex *regex) {
    bool *matches = pd_matching_rows(regex, &contrast->study);
    bool *wanted = PD_NEW(bool, contrast->study.rows.count);
    for (pd_id row = 0; row < contrast->study.rows.count; row++) {
        const struct pd_cost_series *series = pd_series_of(&history->table, PD_TOTAL, contrast->keys[row]);
        matches[row] |= series && pd_series_matches(regex, series);
    }
    PD_EACH (cause, contrast->comparison->causes.all) {
        wanted[cause->row] |= matches[cause->row];
        for (size_t i = 0; i < pd_count_leading_parts(cause, &cause->rows); i++) {
            wanted[cause->row] |= matches[cause->rows.items[i].row];
        }
    }
    free(matches);
    return wanted;
}

static double size_of(const struct pd_listed_step *listed) {
    const struct pd_comparison *comparison = listed->findings.comparison;
    double size = listed->findings.causes.count ? 0 : fabs(comparison->kept.test.estimate);
    PD_EACH (id, listed->findings.causes) {
        size += fabs(comparison->causes.all.items[*id].test.estimate);
    }
    return size;
}

static int in_order(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_listed_step *)left)->step, ((const struct pd_listed_step *)right)->step);
}

static int largest_first(const void *left, const void *right, void *unused) {
    int order = PD_ORDER((float)size_of(right), (float)size_of(left));
    return order ? order : in_order(left, right, unused);
}

static pd_listed_steps list_steps(struct pd_history_outline *outline, const pd_steps *steps,
                                  struct pd_history_outline_plan plan) {
    pd_listed_steps listed = {0};
    PD_EACH (step, *steps) {
        bool *wanted = plan.wanted ? wanted_causes(outline->history, step->contrast, plan.wanted) : NULL;
        struct pd_findings findings = pd_find_leading_causes(step->contrast->comparison, plan.audience, wanted);
        if (!wanted || findings.causes.count) {
            PD_PUSH(listed, (struct pd_listed_step){step, findings});
        } else {
            pd_findings_release(&findings);
        }
        free(wanted);
    }
    pd_sort(listed.items, listed.count, sizeof *listed.items, largest_first, NULL);
    for (; listed.count > plan.limit; outline->left_out++) {
        pd_findings_release(&listed.items[--listed.count].findings);
    }
    pd_sort(listed.items, listed.count, sizeof *listed.items, in_order, NULL);
    return listed;
}

static void list_drifts(struct pd_history_outline *outline, struct pd_history_outline_plan plan) {
    PD_EACH (drift, outline->history->drifts) {
        bool is_wanted = !plan.wanted || pd_regex_matches(plan.wanted, drift->function.name);
        PD_EACH (series, drift->series) {
            is_wanted = is_wanted || pd_series_matches(plan.wanted, *series);
        }
        if (is_wanted && outline->drifts.count < plan.limit) {
            PD_PUSH(outline->drifts, drift);
        } else {
            outline->left_out += is_wanted;
        }
    }
}

static void weigh_causes(const struct pd_series_table *table, pd_listed_steps steps, double share, double *weights) {
    PD_EACH (listed, steps) {
        PD_EACH (id, listed->findings.causes) {
            const struct pd_cost_series *series = listed->step->causes[*id].series;
            if (series) {
                weights[series - table->all.items] +=
                    share * fabs(listed->findings.comparison->causes.all.items[*id].test.estimate);
            }
        }
    }
}

static int heaviest_first(const void *left, const void *right, void *weights) {
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    int order = PD_ORDER((float)((const double *)weights)[b], (float)((const double *)weights)[a]);
    return order ? order : PD_ORDER(a, b);
}

static void list_leading(struct pd_history_outline *outline, const struct pd_regex *wanted) {
    const struct pd_series_table *table = &outline->history->table;
    double *weights = PD_NEW(double, table->all.count);
    weigh_causes(table, outline->steps, 1, weights);
    weigh_causes(table, outline->reverted, 1e-3, weights);
    PD_EACH (drift, outline->drifts) {
        weights[(*drift)->series.items[0] - table->all.items] += (*drift)->estimate;
    }
    pd_ids ids = {0};
    for (pd_id id = 1; id < table->all.count; id++) {
        if (weights[id] > 0 ||
            (id < table->self_end && (!wanted || pd_series_matches(wanted, &table->all.items[id])))) {
            PD_PUSH(ids, id);
        }
    }
    pd_sort(ids.items, ids.count, sizeof *ids.items, heaviest_first, weights);
    for (size_t i = 0; i < ids.count && i < (weights[ids.items[i]] > 0 || wanted ? MOST_LEADING : FEWEST_LEADING);
         i++) {
        PD_PUSH(outline->leading, &table->all.items[ids.items[i]]);
    }
    PD_RELEASE(ids);
    free(weights);
}

struct pd_history_outline pd_outline_history(const struct pd_history *history, struct pd_history_outline_plan plan) {
    struct pd_history_outline outline = {history};
    outline.steps = list_steps(&outline, &history->steps, plan);
    outline.reverted = list_steps(&outline, &history->reverted, plan);
    list_drifts(&outline, plan);
    list_leading(&outline, plan.wanted);
    return outline;
}

static void release_steps(pd_listed_steps *steps) {
    PD_EACH (listed, *steps) {
        pd_findings_release(&listed->findings);
    }
    PD_RELEASE(*steps);
}

void pd_history_outline_release(struct pd_history_outline *outline) {
    release_steps(&outline->steps);
    release_steps(&outline->reverted);
    PD_RELEASE(outline->drifts);
    PD_RELEASE(outline->leading);
}
