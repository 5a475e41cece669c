#include "query/figures.h"

#include "base/number.h"
#include "base/parallel.h"

double pd_difference(double base, double head) {
    bool is_whole = head == floor(head) && base == floor(base);
    return !is_whole && fabs(head - base) <= 1e-11 * fabs(base) ? 0 : pd_tidy(head - base);
}

struct pd_cost pd_figures_delta(const struct pd_figures *figures) {
    struct pd_cost base = figures->sides[PD_BASE];
    struct pd_cost head = figures->sides[PD_HEAD];
    return (struct pd_cost){pd_difference(base.self, head.self), pd_difference(base.total, head.total),
                            pd_difference(base.calls, head.calls)};
}

double pd_figure_of_sum(const struct pd_study *study, size_t side, double sum) {
    return pd_tidy(study->per_run ? sum / (double)study->sides[side].runs : sum);
}

static struct pd_cost cost_of_sum(const struct pd_study *study, size_t side, struct pd_cost sum) {
    return (struct pd_cost){pd_figure_of_sum(study, side, sum.self), pd_figure_of_sum(study, side, sum.total),
                            pd_figure_of_sum(study, side, sum.calls)};
}

struct pd_slice pd_slice_of(struct pd_selection selection, size_t side, const struct pd_profile *profile) {
    bool *threads = selection.thread.size ? PD_NEW(bool, profile->contexts.count) : NULL;
    for (pd_id thread = 0; threads && thread < profile->contexts.count; thread++) {
        threads[thread] = pd_text_equal(pd_thread_label(profile, thread), selection.thread);
    }
    const struct pd_side *own = &selection.study->sides[side];
    return (struct pd_slice){profile, pd_selected_metric(selection)->ids[side], threads,
                             profile == own->sum ? own->outermost : NULL};
}

void pd_slice_release(struct pd_slice *slice) {
    free((bool *)slice->threads);
    slice->threads = NULL;
}

double pd_overall_figure(struct pd_selection selection, size_t side) {
    const struct pd_profile *profile = selection.study->sides[side].sum;
    if (profile->self_unknown && !profile->metrics.items[pd_selected_metric(selection)->ids[side]].counts_calls) {
        return PD_UNKNOWN;
    }
    struct pd_slice slice = pd_slice_of(selection, side, profile);
    double sum = pd_overall_cost(slice);
    pd_slice_release(&slice);
    return pd_figure_of_sum(selection.study, side, sum);
}

/* An absent side has zeros, but only for what the format can tell at all. */
static void fill_absent_side(struct pd_figures *figures, size_t absent, struct pd_cost any_known) {
    struct pd_cost present = figures->sides[!absent];
    figures->sides[absent] = (struct pd_cost){isnan(present.self) ? any_known.self : 0,
                                              isnan(present.total) ? any_known.total : 0, any_known.calls};
}

/* `known` holds 0 for each figure that was known for anything so far. */
static void note_known(struct pd_cost *known, struct pd_cost cost) {
    *known = (struct pd_cost){isnan(cost.self) ? known->self : 0, isnan(cost.total) ? known->total : 0,
                              isnan(cost.calls) ? known->calls : 0};
}

static const struct pd_cost NOTHING_KNOWN = {PD_UNKNOWN, PD_UNKNOWN, PD_UNKNOWN};

struct row_search {
    struct pd_selection selection;
    struct pd_cost *costs[2]; /* by function */
};

static void find_costs(void *context, size_t side) {
    struct row_search *search = context;
    struct pd_slice slice = pd_slice_of(search->selection, side, search->selection.study->sides[side].sum);
    search->costs[side] = pd_function_costs(slice);
    pd_slice_release(&slice);
}

struct pd_figures *pd_row_figures(struct pd_selection selection) {
    const struct pd_study *study = selection.study;
    struct row_search search = {.selection = selection};
    pd_parallel_for(study->side_count, study->jobs, find_costs, NULL, &search);
    struct pd_figures *figures = PD_NEW(struct pd_figures, study->rows.count);
    struct pd_cost known[2] = {NOTHING_KNOWN, NOTHING_KNOWN};
    for (size_t side = 0; side < study->side_count; side++) {
        for (size_t function = 0; function < study->sides[side].sum->functions.count; function++) {
            pd_id row = study->sides[side].row_of[function];
            note_known(&known[side], search.costs[side][function]);
            if (row != PD_NONE) {
                figures[row].sides[side] = cost_of_sum(study, side, search.costs[side][function]);
            }
        }
        free(search.costs[side]);
    }
    for (size_t row = 0; row < study->rows.count && study->side_count == 2; row++) {
        for (size_t side = 0; side < 2; side++) {
            if (study->rows.items[row].functions[side] == PD_NONE) {
                fill_absent_side(&figures[row], side, known[side]);
            }
        }
    }
    return figures;
}

static struct pd_link_lists list_links(const struct pd_links *links, size_t row_count, bool by_callee) {
    struct pd_link_lists lists = {PD_NEW(pd_id, row_count + 2), PD_NEW(pd_id, links->all.count)};
    PD_EACH (link, links->all) {
        lists.starts[(by_callee ? link->callee : link->caller) + 2]++;
    }
    for (size_t row = 0; row < row_count; row++) {
        lists.starts[row + 2] += lists.starts[row + 1];
    }
    for (pd_id id = 0; id < links->all.count; id++) {
        const struct pd_link *link = &links->all.items[id];
        lists.ids[lists.starts[(by_callee ? link->callee : link->caller) + 1]++] = id;
    }
    return lists;
}

struct link_search {
    struct pd_selection selection;
    const bool *around; /* by row, or NULL */
    pd_calls calls[2];
};

static void find_calls(void *context, size_t side) {
    struct link_search *search = context;
    const struct pd_side *own = &search->selection.study->sides[side];
    struct pd_slice slice = pd_slice_of(search->selection, side, own->sum);
    bool *around = search->around ? PD_NEW(bool, own->sum->functions.count) : NULL;
    for (size_t function = 0; around && function < own->sum->functions.count; function++) {
        around[function] = own->row_of[function] != PD_NONE && search->around[own->row_of[function]];
    }
    search->calls[side] = around ? pd_call_entries(slice, around) : pd_call_costs(slice);
    free(around);
    pd_slice_release(&slice);
}

static void add_links(const struct pd_study *study, size_t side, pd_calls calls, struct pd_links *links,
                      struct pd_table *index, struct pd_cost *known) {
    pd_table_reserve(index, calls.count);
    PD_RESERVE(links->all, calls.count);
    PD_EACH (call, calls) {
        pd_id caller = study->sides[side].row_of[call->caller];
        pd_id callee = study->sides[side].row_of[call->callee];
        if (caller == PD_NONE || callee == PD_NONE) {
            continue;
        }
        pd_id id = (pd_id)links->all.count;
        id = study->side_count == 1 ? id : pd_table_intern(index, pd_key_of_ids(caller, callee, 0), id);
        if (id == links->all.count) {
            PD_PUSH(links->all, (struct pd_link){.caller = caller, .callee = callee});
        }
        struct pd_link *link = &links->all.items[id];
        link->figures.sides[side] = cost_of_sum(study, side, call->cost);
        link->entry[side] = pd_figure_of_sum(study, side, call->entry);
        link->is_present[side] = true;
        note_known(known, call->cost);
    }
}

struct pd_links pd_links_around(struct pd_selection selection, const bool *rows) {
    const struct pd_study *study = selection.study;
    struct link_search search = {.selection = selection, .around = rows};
    pd_parallel_for(study->side_count, study->jobs, find_calls, NULL, &search);
    struct pd_links links = {0};
    struct pd_table index = {0};
    struct pd_cost known[2] = {NOTHING_KNOWN, NOTHING_KNOWN};
    for (size_t side = 0; side < study->side_count; side++) {
        add_links(study, side, search.calls[side], &links, &index, &known[side]);
        PD_RELEASE(search.calls[side]);
    }
    pd_table_release(&index);
    PD_EACH (link, links.all) {
        for (size_t side = 0; side < study->side_count; side++) {
            if (!link->is_present[side]) {
                fill_absent_side(&link->figures, side, known[side]);
            }
        }
    }
    links.callers = list_links(&links, study->rows.count, true);
    links.callees = list_links(&links, study->rows.count, false);
    return links;
}

struct pd_links pd_links_find(struct pd_selection selection) {
    return pd_links_around(selection, NULL);
}

void pd_links_release(struct pd_links *links) {
    PD_RELEASE(links->all);
    free(links->callers.starts);
    free(links->callers.ids);
    free(links->callees.starts);
    free(links->callees.ids);
    *links = (struct pd_links){0};
}

void pd_row_run_costs(const struct pd_study *study, size_t metric, pd_id row, enum pd_cost_part part, double *costs) {
    for (size_t side = 0; side < study->side_count; side++) {
        pd_id function = study->rows.items[row].functions[side];
        PD_EACH (run, study->metrics.items[metric].runs[side]) {
            struct pd_run_cost cost = function < run->count ? run->functions[function] : (struct pd_run_cost){0};
            *costs++ = part == PD_SELF ? cost.self : cost.total;
        }
    }
}

void pd_row_run_figures(const struct pd_study *study, size_t metric, pd_id row, enum pd_cost_part part, double *costs) {
    const struct pd_study_metric *shown = &study->metrics.items[metric];
    const struct pd_study_metric *basis = &study->metrics.items[shown->tested_on];
    pd_row_run_costs(study, shown->tested_on, row, part, costs);
    for (size_t side = 0; side < study->side_count && basis != shown; side++) {
        for (size_t run = 0; run < shown->runs[side].count; run++) {
            double count = basis->runs[side].items[run].overall;
            *costs++ *= count == 0 ? 0 : shown->runs[side].items[run].overall / count;
        }
    }
}
