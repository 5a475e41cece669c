#include "history/history.h"

#include "base/parallel.h"
#include "history/drifts.h"
#include "history/levels.h"
#include "history/references.h"
#include "history/speeds.h"
#include "history/steps.h"

/* A jump in a total cost only proposes a step, which the test of causes must then confirm. So its false alarm rate can
 * be higher, and higher still at versions where a step is already expected. */
static const double TOTALS_FALSE_ALARM_RATE = 0.05;
static const double EXPECTED_TOTAL_RATE = 0.01;

static const double SPEED_FALSE_ALARM_RATE = 0.01;
static const double LEAST_SPEED_CHANGE = 0.05;
static const double SLOWEST_MACHINE = 4; /* how many times slower than the others a machine can plausibly be */

struct fitting {
    struct pd_level_plan plan;
    struct pd_cost_series *series;
    double rate_per_share; /* the false alarm rate is divided among the series by their shares of the run */
};

static void fit_one(void *context, size_t index) {
    const struct fitting *fitting = context;
    struct pd_cost_series *series = &fitting->series[index];
    pd_find_levels(&fitting->plan, series, fitting->rate_per_share * fmax(series->share, 1e-6));
}

static void fit_range(struct pd_level_plan plan, struct pd_cost_series *series, size_t count, double rate) {
    double shares = 0;
    for (size_t i = 0; i < count; i++) {
        shares += series[i].share;
    }
    pd_parallel_for(count, plan.versions->jobs, fit_one, NULL, &(struct fitting){plan, series, rate / shares});
}

static struct pd_level_plan plan_levels(const struct pd_history *history, const bool *is_expected) {
    return (struct pd_level_plan){&history->versions,   &history->noise,
                                  &history->parameters, pd_overall_series(&history->table)->costs,
                                  is_expected,          .judges_newest = history->judges_newest};
}

/* Later calls keep the spread between builds that the first call found. That call sees the unfiltered runs, in which
 * most functions do not change. */
static void fit_self_costs(struct pd_history *history, const bool *is_expected) {
    struct pd_series_table *table = &history->table;
    if (!history->parameters.is_exact) {
        history->noise =
            pd_fit_history_noise(&history->versions, table, &history->parameters, history->noise.build_spread);
    }
    fit_range(plan_levels(history, is_expected), table->all.items + 1, table->self_end - 1,
              history->parameters.self_set_false_alarm_rate);
}

/* The machines' speeds are estimated from the unfiltered runs, whatever the query. */
static void take_speeds_out(struct pd_history *history, struct pd_comparison_options options, const bool *is_expected) {
    struct pd_versions *versions = &history->versions;
    history->table = pd_measure_series(versions, versions->whole, &history->parameters);
    pd_find_speeds(versions, &history->table, &history->parameters);
    pd_divide_series(&history->table, versions->scales);
    fit_self_costs(history, is_expected);
    if (versions->has_speeds && pd_drop_changed_references(history, options)) {
        pd_track_speeds_again(versions, &history->table, &history->parameters);
        fit_self_costs(history, is_expected);
    }
    if (versions->has_speeds) {
        pd_refine_speeds(versions, &history->table, &history->parameters);
        fit_self_costs(history, is_expected);
    }
    bool has_changed = versions->has_speeds && pd_follow_steady_series(versions, &history->table, &history->parameters);
    if (versions->queried.all != versions->whole.all) {
        pd_series_table_release(&history->table);
        history->table = pd_measure_series(versions, versions->queried, &history->parameters);
        pd_divide_series(&history->table, versions->scales);
        has_changed = true;
    }
    if (has_changed) {
        fit_self_costs(history, is_expected);
    }
}

static void fit_speed(struct pd_history *history) {
    size_t count = history->versions.count;
    struct pd_cost_series *speed = &history->speed;
    *speed = (struct pd_cost_series){PD_NONE, .costs = PD_NEW(double, count), .levels = PD_NEW(double, count),
                                     .run_variances = PD_NEW(float, count),
                                     .noise = {.build_spread = pd_typical_speed_spread(&history->versions)}};
    memcpy(speed->costs, history->versions.scales, count * sizeof(double));
    const struct pd_history_noise noise = {.runs = 1, .least_cost = 1e-6};
    struct pd_parameters parameters = history->parameters;
    parameters.least_change = LEAST_SPEED_CHANGE;
    pd_fit_series_noise(&history->versions, &noise, speed);
    pd_find_levels(&(struct pd_level_plan){&history->versions, &noise, &parameters, speed->costs}, speed,
                   SPEED_FALSE_ALARM_RATE);
}

/* Self costs come first, since they locate a step most precisely. Total costs add the steps that are spread over many
 * callees. */
static pd_steps gather_steps(struct pd_history *history, const struct pd_history_plan *plan) {
    struct pd_series_table *table = &history->table;
    bool *is_expected = PD_NEW(bool, plan->count);
    is_expected[plan->count - 1] = plan->judges_newest;
    pd_steps steps = {0};
    pd_gather_jumps(&steps, table, 1, table->self_end);
    PD_EACH (step, steps) {
        is_expected[step->at] = true;
        is_expected[step->until] = true;
    }
    struct pd_level_plan levels = plan_levels(history, is_expected);
    fit_range(levels, table->all.items, 1, history->parameters.overall_false_alarm_rate);
    levels.expected_rate = EXPECTED_TOTAL_RATE;
    fit_range(levels, table->all.items + table->self_end, table->all.count - table->self_end, TOTALS_FALSE_ALARM_RATE);
    pd_gather_jumps(&steps, table, table->self_end, table->all.count);
    pd_gather_jumps(&steps, table, 0, 1);
    pd_add_other_steps(&steps, history, plan);
    free(is_expected);
    return steps;
}

static pd_steps find_steps(struct pd_history *history, const struct pd_history_plan *plan) {
    bool *is_expected = PD_NEW(bool, plan->count);
    is_expected[plan->count - 1] = plan->judges_newest;
    take_speeds_out(history, plan->options, is_expected);
    pd_steps steps = gather_steps(history, plan);
    double *errors = history->versions.has_speeds ? pd_find_speed_errors(&steps, history, plan) : NULL;
    if (errors) {
        pd_correct_scales(&history->versions, &history->table, errors);
        fit_self_costs(history, is_expected);
        PD_RELEASE(steps);
        steps = gather_steps(history, plan);
    }
    free(errors);
    free(is_expected);
    return steps;
}

/* By version: how much the steps' causes and the drifts have added since the first. The caller frees the array. */
static double *sum_findings(const struct pd_history *history) {
    size_t count = history->versions.count;
    double *sums = PD_NEW(double, count);
    PD_EACH (step, history->steps) {
        PD_EACH (cause, step->contrast->comparison->causes.all) {
            sums[step->at] += cause->test.estimate;
        }
    }
    PD_EACH (drift, history->drifts) {
        PD_EACH (series, drift->series) {
            for (size_t at = 1; at < count; at++) {
                sums[at] += (*series)->levels[at] - (*series)->levels[at - 1];
            }
            PD_EACH (jump, (*series)->jumps) {
                sums[jump->at] -= jump->until ? 0 : jump->size;
            }
        }
    }
    for (size_t at = 1; at < count; at++) {
        sums[at] += sums[at - 1];
    }
    return sums;
}

/* A step or a drift may be too small to detect in the overall cost, but the overall level should still show it. So this
 * subtracts them, fits the rest, and adds them back. */
static void refit_overall(struct pd_history *history) {
    size_t count = history->versions.count;
    struct pd_cost_series *overall = pd_overall_series(&history->table);
    double *found = sum_findings(history);
    struct pd_cost_series rest = *overall;
    rest.costs = PD_NEW(double, count);
    for (size_t version = 0; version < count; version++) {
        rest.costs[version] = overall->costs[version] - found[version];
    }
    struct pd_level_plan plan = plan_levels(history, NULL);
    pd_find_levels(&plan, &rest, history->parameters.overall_false_alarm_rate);
    free(rest.costs);
    rest.costs = overall->costs;
    *overall = rest;
    for (size_t version = 0; version < count; version++) {
        overall->levels[version] += found[version];
    }
    free(found);
}

bool pd_history_init(struct pd_history *history, const struct pd_history_plan *plan, struct pd_error *error) {
    struct pd_versions *versions = &history->versions;
    *versions = (struct pd_versions){plan->sets, plan->count, plan->query, plan->jobs};
    history->names = plan->names;
    history->judges_newest = plan->judges_newest;
    if (!pd_versions_init(versions, plan->names, &history->warnings, error)) {
        return false;
    }
    history->parameters = pd_choose_parameters(pd_study_chosen(pd_history_study(history)),
                                               pd_versions_are_exact(versions), plan->options);
    pd_steps steps = find_steps(history, plan);
    if (versions->has_speeds) {
        fit_speed(history);
    }
    bool done = pd_explain_steps(&steps, history, plan, error) && pd_find_drifts(history, plan, error);
    if (!history->parameters.is_exact) {
        refit_overall(history);
    }
    PD_RELEASE(steps);
    return done;
}

double pd_newest_slowdown(const struct pd_history *history) {
    double unused;
    return expm1(pd_newest_speed_shift(&history->versions, history->newest->contrast->versions[PD_BASE], &unused));
}

void pd_allow_for_slowdown(const struct pd_history *history, struct pd_gate *gate) {
    const struct pd_contrast *contrast = history->newest->contrast;
    double error;
    double shift = pd_newest_speed_shift(&history->versions, contrast->versions[PD_BASE], &error);
    double rise = fmax(0, expm1(shift)) * contrast->comparison->kept.totals[PD_HEAD];
    gate->overall.estimate += rise;
    if (gate->status == PD_GATE_PASS && shift >= log(SLOWEST_MACHINE) &&
        shift >= history->parameters.clear_shift * error) {
        gate->status = PD_GATE_CANNOT_JUDGE;
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_ALL_SLOWER, PD_NONE, rise});
    }
}

static void release_steps(pd_steps *steps) {
    PD_EACH (step, *steps) {
        pd_step_release(step);
    }
    PD_RELEASE(*steps);
}

void pd_history_release(struct pd_history *history) {
    release_steps(&history->steps);
    release_steps(&history->reverted);
    pd_step_release(&history->no_step);
    PD_EACH (drift, history->drifts) {
        PD_RELEASE(drift->series);
    }
    PD_RELEASE(history->drifts);
    pd_contrast_free(history->drift_contrast);
    pd_cost_series_release(&history->speed);
    pd_series_table_release(&history->table);
    pd_versions_release(&history->versions);
    pd_warnings_release(&history->warnings);
}
