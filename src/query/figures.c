#include "query/figures.h"

#include "base/number.h"
#include "base/parallel.h"
#include "query/cache.h"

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

double pd_figure_of_sum(struct pd_selection selection, size_t side, double sum) {
    bool is_mean = selection.study->query.per_run || pd_selected_metric(selection)->is_peak;
    return pd_tidy(is_mean ? sum / (double)selection.study->sides[side].runs : sum);
}

struct pd_cost pd_cost_of_sum(struct pd_selection selection, size_t side, struct pd_cost sum) {
    return (struct pd_cost){pd_figure_of_sum(selection, side, sum.self), pd_figure_of_sum(selection, side, sum.total),
                            pd_figure_of_sum(selection, side, sum.calls)};
}

struct pd_slice pd_slice_of(struct pd_selection selection, size_t side, const struct pd_profile *profile) {
    struct pd_slice slice = {profile, pd_selected_metric(selection)->ids[side]};
    const struct pd_side *own = &selection.study->sides[side];
    if (profile == own->sum) {
        slice.outermost = own->outermost;
        slice.stack_totals = &pd_cached(selection)->stack_totals[side];
    }
    return slice;
}

double pd_overall_figure(struct pd_selection selection, size_t side) {
    double **overall = &pd_cached(selection)->overall[side];
    if (!*overall) {
        struct pd_slice slice = pd_slice_of(selection, side, selection.study->sides[side].sum);
        bool is_known = !slice.profile->self_unknown || slice.profile->metrics.items[slice.metric].counts_calls;
        *overall = PD_NEW(double, 1);
        **overall = is_known ? pd_figure_of_sum(selection, side, pd_overall_cost(slice)) : PD_UNKNOWN;
    }
    return **overall;
}

void pd_fill_absent_side(struct pd_figures *figures, size_t absent, struct pd_cost known) {
    struct pd_cost present = figures->sides[!absent];
    figures->sides[absent] =
        (struct pd_cost){isnan(present.self) ? known.self : 0, isnan(present.total) ? known.total : 0, known.calls};
}

void pd_note_known(struct pd_cost *known, struct pd_cost cost) {
    *known = (struct pd_cost){isnan(cost.self) ? known->self : 0, isnan(cost.total) ? known->total : 0,
                              isnan(cost.calls) ? known->calls : 0};
}

const struct pd_cost *pd_side_costs(struct pd_selection selection, size_t side) {
    struct pd_cost **costs = &pd_cached(selection)->function_costs[side];
    if (!*costs) {
        struct pd_slice slice = pd_slice_of(selection, side, selection.study->sides[side].sum);
        *costs = pd_function_costs(slice);
    }
    return *costs;
}

struct search {
    struct pd_selection selection;
    struct pd_figures *figures;
    struct pd_cost known[2];
};

static void fill_side(void *context, size_t side) {
    struct search *search = context;
    const struct pd_study *study = search->selection.study;
    const struct pd_cost *costs = pd_side_costs(search->selection, side);
    struct pd_cost known = PD_UNKNOWN_COST;
    for (pd_function_id function = 0; function < study->sides[side].sum->functions.count; function++) {
        pd_id row = study->sides[side].row_of[function];
        pd_note_known(&known, costs[function]);
        if (row != PD_NONE) {
            search->figures[row].sides[side] = pd_cost_of_sum(search->selection, side, costs[function]);
        }
    }
    search->known[side] = known;
    struct pd_cached *cached = pd_cached(search->selection);
    free(cached->function_costs[side]);
    cached->function_costs[side] = NULL;
}

const struct pd_figures *pd_row_figures(struct pd_selection selection) {
    const struct pd_study *study = selection.study;
    struct pd_cached *cached = pd_cached(selection);
    if (cached->figures) {
        return cached->figures;
    }
    struct search search = {.selection = selection, .figures = PD_NEW(struct pd_figures, study->rows.count)};
    pd_parallel_for(study->side_count, study->jobs, fill_side, NULL, &search);
    for (size_t row = 0; row < study->rows.count && study->side_count == 2; row++) {
        for (size_t side = 0; side < 2; side++) {
            if (study->rows.items[row].functions[side] == PD_NONE) {
                pd_fill_absent_side(&search.figures[row], side, search.known[side]);
            }
        }
    }
    return cached->figures = search.figures;
}

static double samples_per_run(struct pd_selection selection, size_t side) {
    const struct pd_run_set *set = selection.study->sides[side].set;
    pd_metric_id metric = pd_selected_metric(selection)->ids[side];
    double sample_cost = 0;
    PD_EACH (run, set->runs) {
        sample_cost += pd_run_metric(run, metric)->sample_cost;
    }
    return sample_cost > 0 ? fabs(pd_metric_total(&set->sum->metrics.items[metric])) / sample_cost : 0;
}

struct pd_build pd_build_of(struct pd_selection selection, size_t side) {
    const struct pd_side *own = &selection.study->sides[side];
    return (struct pd_build){pd_slice_of(selection, side, own->sum), pd_side_costs(selection, side),
                             pd_present_functions(own->sum), samples_per_run(selection, side), own->runs};
}
