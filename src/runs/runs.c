#include "runs/runs.h"

#include "identity/match.h"
#include "model/contexts.h"
#include "model/merge.h"
#include "runs/metrics.h"

static struct pd_run_costs measure(struct pd_slice slice, bool keeps_rows) {
    const struct pd_metric *metric = &slice.profile->metrics.items[slice.metric];
    struct pd_run_costs run = {.overall = pd_overall_cost(slice),
                               .sample_cost = metric->kind == PD_KIND_SAMPLED ? metric->sample_cost : 0};
    run.magnitude = fabs(run.overall);
    if (keeps_rows) {
        struct pd_cost *costs = pd_function_costs(slice);
        run.count = slice.profile->functions.count;
        run.functions = PD_NEW(struct pd_run_cost, run.count);
        double magnitude = 0;
        for (size_t i = 0; i < run.count; i++) {
            run.functions[i] = (struct pd_run_cost){(float)costs[i].self, (float)costs[i].total};
            magnitude += fabs(slice.profile->self_unknown ? costs[i].total : costs[i].self);
        }
        run.magnitude = fmax(run.magnitude, magnitude);
        free(costs);
    }
    return run;
}

void pd_run_measure(struct pd_run *run, const struct pd_study *study, const struct pd_profile *first) {
    if (study->side_count == 2 && run->profile->shape == PD_SHAPE_STACKS) {
        run->outermost = pd_outermost_stacks(run->profile);
    }
    PD_EACH (shared, study->metrics) {
        pd_id metric = pd_find_like_metric(run->profile, &first->metrics.items[shared->ids[run->side]]);
        struct pd_run_costs costs = {.overall = PD_UNKNOWN};
        if (metric != PD_NONE) {
            costs = measure((struct pd_slice){run->profile, metric, NULL, run->outermost}, shared->keeps_run_rows);
        }
        PD_PUSH(run->costs, costs);
    }
}

/* By function of the run: the function of the sum, which is added if there is none. */
static pd_id *place_functions(struct pd_profile *sum, const struct pd_profile *run, enum pd_grouping grouping) {
    pd_id *functions = pd_match_functions(sum, run, PD_SAME_BUILD, grouping);
    for (pd_id function = 0; function < run->functions.count; function++) {
        if (functions[function] == PD_NONE) {
            functions[function] = pd_profile_function(sum, pd_profile_function_text(run, function));
        }
    }
    return functions;
}

static void renumber(struct pd_run_costs *costs, const pd_id *functions, size_t new_count) {
    struct pd_run_cost *renumbered = PD_NEW(struct pd_run_cost, new_count);
    for (size_t i = 0; i < costs->count; i++) {
        renumbered[functions[i]].self += costs->functions[i].self;
        renumbered[functions[i]].total += costs->functions[i].total;
    }
    free(costs->functions);
    costs->functions = renumbered;
    costs->count = new_count;
}

/* Every run has new thread ids. Kept apart, they would make the sum grow with the number of runs. */
static void forget_thread_ids(struct pd_profile *run) {
    if (run->shape == PD_SHAPE_STACKS) {
        pd_profile_forget_thread_ids(run);
    }
}

void pd_run_join(struct pd_run *run, struct pd_study *study) {
    struct pd_side *side = &study->sides[run->side];
    if (side->runs++ == 0) {
        side->sum = run->profile;
        side->outermost = run->outermost;
        run->profile = NULL;
        run->outermost = NULL;
    } else {
        free(side->outermost);
        side->outermost = NULL;
        pd_id *functions = place_functions(side->sum, run->profile, study->grouping);
        forget_thread_ids(run->profile);
        pd_profile_merge(side->sum, run->profile, &(struct pd_rewrite){.functions = functions});
        side->sum->length_ns += run->profile->length_ns;
        PD_EACH (costs, run->costs) {
            if (costs->functions) {
                renumber(costs, functions, side->sum->functions.count);
            }
        }
        free(functions);
    }
    for (size_t metric = 0; metric < run->costs.count; metric++) {
        PD_PUSH(study->metrics.items[metric].runs[run->side], run->costs.items[metric]);
    }
    run->costs.count = 0;
}

void pd_run_release(struct pd_run *run) {
    pd_profile_free(run->profile);
    free(run->outermost);
    run->outermost = NULL;
    run->profile = NULL;
    PD_EACH (costs, run->costs) {
        free(costs->functions);
    }
    PD_RELEASE(run->costs);
}
