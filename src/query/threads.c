#include "query/threads.h"

#include "model/contexts.h"

static int costliest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_thread_cost *a = left;
    const struct pd_thread_cost *b = right;
    int order = PD_ORDER(b->cost, a->cost);
    order = order ? order : pd_text_compare(a->label, b->label);
    return order ? order : pd_text_compare(a->id, b->id);
}

pd_thread_costs pd_study_threads(struct pd_selection selection, bool with_ids) {
    const struct pd_study *study = selection.study;
    pd_thread_costs threads = {0};
    struct pd_table index = {0};
    bool knows_threads = false;
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_profile *sum = study->sides[side].sum;
        const struct pd_metric *metric = &sum->metrics.items[pd_selected_metric(selection)->ids[side]];
        double *costs = PD_NEW(double, sum->contexts.count);
        bool *has_samples = PD_NEW(bool, sum->contexts.count);
        for (size_t i = 0; i < sum->samples.count; i++) {
            has_samples[sum->samples.items[i].context] = true;
            costs[sum->samples.items[i].context] += pd_metric_sample_cost(metric, i);
        }
        for (pd_id thread = 0; thread < sum->contexts.count; thread++) {
            if (!has_samples[thread]) {
                continue;
            }
            struct pd_text id = with_ids ? pd_context_thread(sum, thread).id : pd_text_of("");
            struct pd_thread_cost found = {pd_thread_label(sum, thread), id, 0};
            pd_id at = pd_table_intern(&index, pd_key_of_texts(found.label, found.id), threads.count);
            if (at >= threads.count) {
                PD_PUSH(threads, found);
            }
            threads.items[at].cost += pd_figure_of_sum(selection, side, costs[thread]);
            knows_threads |= thread != PD_EMPTY_CONTEXT;
        }
        free(costs);
        free(has_samples);
    }
    pd_table_release(&index);
    threads.count = knows_threads ? threads.count : 0;
    pd_sort(threads.items, threads.count, sizeof *threads.items, costliest_first, NULL);
    return threads;
}
