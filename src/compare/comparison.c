#include "compare/comparison.h"

#include "base/number.h"
#include "compare/overall.h"

/* A callee's total is part of its callers' totals. If those changed the same way, work was really added or removed, and
 * did not just move. */
static bool callers_share_change(const struct pd_comparison *comparison, const pd_ids *callers, pd_id callee) {
    enum pd_verdict verdict = comparison->tests.rows[callee][PD_TOTAL].verdict;
    PD_EACH (caller, *callers) {
        if (pd_verdict_is_confirmed(verdict) && comparison->tests.rows[*caller][PD_TOTAL].verdict == verdict) {
            return !pd_row_is_one_sided(comparison->study, callee);
        }
    }
    return false;
}

static void mark_move(struct pd_comparison *comparison, const struct pd_move *move) {
    const pd_ids *callers = move->kind == PD_INLINED ? &move->to : &move->from;
    PD_EACH (caller, *callers) {
        comparison->findings[*caller].results[PD_SELF].verdict = PD_MOVED;
    }
    PD_EACH (callee, *(move->kind == PD_INLINED ? &move->from : &move->to)) {
        struct pd_test *results = comparison->findings[*callee].results;
        if (move->is_saving && pd_verdict_is_confirmed(results[PD_SELF].verdict)) {
            continue;
        }
        results[PD_SELF].verdict = PD_MOVED;
        if (results[PD_TOTAL].verdict != PD_NO_EVIDENCE && !callers_share_change(comparison, callers, *callee)) {
            results[PD_TOTAL].verdict = PD_MOVED;
        }
    }
}

/* A renamed function is marked as moved only if it has no other verdict. */
static void mark_level_rename(const struct pd_comparison *comparison, struct pd_test results[2]) {
    enum pd_verdict total = results[PD_TOTAL].verdict;
    bool total_differs = comparison->can_confirm ? pd_verdict_is_confirmed(total) : total != PD_NO_EVIDENCE;
    if (results[PD_SELF].verdict == PD_NO_EVIDENCE && !total_differs) {
        results[PD_SELF].verdict = PD_MOVED;
        results[PD_TOTAL].verdict = isnan(results[PD_TOTAL].estimate) ? PD_NO_EVIDENCE : PD_MOVED;
    }
}

static void combine_tests_and_moves(struct pd_comparison *comparison) {
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        struct pd_test *results = comparison->findings[row].results;
        results[PD_SELF] = comparison->tests.rows[row][PD_SELF];
        results[PD_TOTAL] = comparison->tests.rows[row][PD_TOTAL];
        if (comparison->study->rows.items[row].is_renamed && comparison->moves.rows[row].move == PD_NONE) {
            mark_level_rename(comparison, results);
        }
        comparison->has_intervals |=
            comparison->can_confirm && (results[PD_SELF].margin > 0 || results[PD_TOTAL].margin > 0);
    }
    PD_EACH (move, comparison->moves.all) {
        mark_move(comparison, move);
    }
}

static enum pd_category categorise(const struct pd_comparison *comparison, pd_id row) {
    enum pd_verdict verdict = comparison->findings[row].results[PD_SELF].verdict;
    if (pd_verdict_is_confirmed(verdict)) {
        return verdict == PD_REGRESSED ? PD_WORSE : PD_BETTER;
    }
    if (verdict == PD_MOVED) {
        return comparison->can_confirm ? PD_MOVED_AMONG_VERDICTS : PD_MOVED_AMONG_RAW_CHANGES;
    }
    if (verdict == PD_SUSPECT && comparison->can_confirm) {
        return PD_SUSPECTED;
    }
    struct pd_cost delta = pd_figures_delta(&comparison->figures[row]);
    if (fabs(delta.self) > 0) {
        return PD_RAW_CHANGE;
    }
    return fabs(delta.total) > 0 || fabs(delta.calls) > 0 ? PD_RAW_CHANGE_IN_CALLEES : PD_UNCHANGED;
}

static void make_findings(struct pd_comparison *comparison) {
    comparison->findings = PD_NEW(struct pd_finding, comparison->study->rows.count);
    combine_tests_and_moves(comparison);
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        struct pd_finding *finding = &comparison->findings[row];
        finding->category = categorise(comparison, row);
        finding->scope = finding->category == PD_RAW_CHANGE_IN_CALLEES ? PD_TOTAL : PD_SELF;
        finding->is_leading = finding->category < PD_RAW_CHANGE;
    }
}

static struct pd_overall judge_overall(const struct pd_comparison *comparison, struct pd_selection selection) {
    return (struct pd_overall){{pd_overall_figure(selection, PD_BASE), pd_overall_figure(selection, PD_HEAD)},
                               pd_judge_overall(selection, &comparison->indicators, (struct pd_allowance){0},
                                                &comparison->overall_parameters)};
}

/* The largest error that any run states under this key, as a share of the base. */
static double stated_error(struct pd_selection selection, const char *key) {
    const struct pd_study *whole = selection.study->whole;
    double largest = 0;
    for (size_t side = 0; side < whole->side_count; side++) {
        PD_EACH (run, whole->sides[side].set->runs) {
            double error;
            largest = pd_parse_number(pd_metadata_get(&run->metadata, key), &error) ? fmax(largest, error) : largest;
        }
    }
    struct pd_selection all = {.study = whole, .metric = selection.metric};
    return largest > 0 && pd_selected_metric(all)->is_peak ? fmin(largest / pd_overall_figure(all, PD_BASE), 1) : 0;
}

struct pd_parameters pd_choose_parameters(struct pd_selection selection, bool is_exact,
                                          struct pd_comparison_options options) {
    struct pd_parameters parameters = is_exact ? PD_EXACT_PARAMETERS : PD_NOISY_PARAMETERS;
    if (options.has_threshold && options.threshold > 0) {
        pd_lower_floors(&parameters,
                        options.threshold / (options.is_share ? 1 : fabs(pd_overall_figure(selection, PD_BASE))));
    }
    parameters.least_share = fmax(parameters.least_share, stated_error(selection, PD_KEY_FUNCTION_ERROR));
    parameters.overall_least_change =
        fmax(parameters.overall_least_change, stated_error(selection, PD_KEY_OVERALL_ERROR));
    if (options.has_threshold && options.threshold == 0) {
        parameters.most_call_overhead = 0;
    }
    if (options.false_alarm_share > 0) {
        pd_spend_false_alarms(&parameters, options.false_alarm_share);
    }
    if (options.known_noise) {
        pd_adopt_known_noise(&parameters, *options.known_noise);
    }
    parameters.is_paired = options.is_interleaved;
    parameters.drift = options.is_interleaved ? 0 : parameters.drift;
    return parameters;
}

/* The machine's speed and the causes are found together, since the speed is estimated from the cost that no cause
 * explains. */
static void compare_whole_runs(struct pd_comparison *comparison, struct pd_comparison_options options) {
    struct pd_selection whole = {.study = comparison->study->whole, .metric = comparison->metric};
    struct pd_selection tested = pd_tested_in(whole.study, whole.metric);
    struct pd_speed *speed = &comparison->machine.speed;
    *speed = pd_find_speed(whole.study, whole.metric, &comparison->parameters);
    struct pd_noise noise =
        pd_noise_fit(pd_run_costs(tested.study, tested.metric)->matrices[PD_SELF], speed, &comparison->parameters);
    comparison->causes =
        pd_find_causes((struct pd_cause_plan){tested, &noise, speed->is_estimated ? speed : NULL, options.own,
                                              whole.study == comparison->study ? options.has_changed : NULL});
    pd_find_units(&comparison->machine, whole.study, whole.metric, comparison->is_exact);
    comparison->tests = pd_test_rows(whole, &comparison->machine, &comparison->parameters, NULL);
    comparison->moves = pd_find_moves(&comparison->tests);
    comparison->indicators = pd_find_indicators(&comparison->tests, &comparison->moves);
    comparison->whole = comparison->kept = judge_overall(comparison, whole);
}

static void compare_as_queried(struct pd_comparison *comparison, struct pd_comparison_options options) {
    struct pd_selection selection = {.study = comparison->study, .metric = comparison->metric};
    struct pd_tests whole_tests = comparison->tests;
    bool filters = pd_query_filters(&selection.study->query);
    pd_moves_release(&comparison->moves);
    pd_causes_release(&comparison->causes);
    comparison->tests =
        pd_test_rows(selection, &comparison->machine, &comparison->parameters, filters ? &whole_tests : NULL);
    comparison->causes = pd_find_causes((struct pd_cause_plan){pd_tested_in(selection.study, selection.metric),
                                                               &comparison->tests.noise[PD_SELF], NULL, options.own,
                                                               options.has_changed});
    comparison->moves = pd_find_moves(&comparison->tests);
    comparison->kept = filters ? judge_overall(comparison, selection) : comparison->whole;
    free(whole_tests.rows);
}

static void convert_parts(pd_parts *parts, double factor) {
    PD_EACH (part, *parts) {
        part->change *= factor;
    }
}

static void convert_causes(struct pd_comparison *comparison) {
    const struct pd_machine *machine = &comparison->machine;
    const double worths[] = {machine->unit_per_count,
                             machine->unit_per_count * machine->common_factor / machine->speed.factor};
    comparison->causes.largest_hidden *= machine->unit_per_count;
    comparison->causes.call_overhead *= comparison->kept.test.estimate > 0 ? machine->unit_per_count : 0;
    PD_EACH (cause, comparison->causes.all) {
        cause->raw[PD_BASE] *= worths[PD_BASE];
        cause->raw[PD_HEAD] *= worths[PD_HEAD];
        cause->test.estimate *= machine->unit_per_count;
        cause->test.margin *= machine->unit_per_count;
        cause->test = pd_within_raw_costs(cause->test, cause->raw[PD_BASE], cause->raw[PD_HEAD]);
        cause->beside *= machine->unit_per_count;
        cause->collector *= machine->unit_per_count;
        convert_parts(&cause->rows, machine->unit_per_count);
        convert_parts(&cause->places, machine->unit_per_count);
    }
}

struct pd_comparison *pd_compare(struct pd_selection selection, struct pd_comparison_options options) {
    const struct pd_study *study = selection.study;
    struct pd_comparison *comparison = PD_NEW(struct pd_comparison, 1);
    comparison->study = study;
    comparison->metric = selection.metric;
    comparison->figures = pd_row_figures(selection);
    comparison->is_exact = pd_selected_metric(pd_tested_in(study, selection.metric))->kind == PD_KIND_EXACT;
    comparison->parameters = pd_choose_parameters(selection, comparison->is_exact, options);
    comparison->overall_parameters =
        pd_choose_parameters(selection, comparison->is_exact && !pd_selected_metric(selection)->is_calibrated, options);
    if (options.known_noise) {
        comparison->overall_parameters.least_spread = options.known_noise->overall_spread;
    }
    compare_whole_runs(comparison, options);
    if (study != study->whole) {
        compare_as_queried(comparison, options);
    }
    convert_causes(comparison);
    comparison->can_confirm = comparison->tests.noise[PD_SELF].can_confirm;
    make_findings(comparison);
    return comparison;
}

void pd_comparison_free(struct pd_comparison *comparison) {
    if (comparison) {
        free(comparison->machine.speed.scales);
        free(comparison->tests.rows);
        pd_moves_release(&comparison->moves);
        pd_causes_release(&comparison->causes);
        free(comparison->findings);
        PD_RELEASE(comparison->indicators);
        free(comparison);
    }
}

double *pd_equal_speed_factors(const struct pd_comparison *comparison) {
    const struct pd_machine *machine = &comparison->machine;
    if (!machine->speed.is_estimated) {
        return NULL;
    }
    double *factors = pd_run_conversions(comparison->study, comparison->metric);
    for (size_t run = 0; run < pd_study_runs(comparison->study); run++) {
        factors[run] = machine->unit_per_count / factors[run] / machine->speed.scales[run];
    }
    return factors;
}

double pd_change_percent(const struct pd_figures *figures) {
    double base = figures->sides[PD_BASE].self;
    return base == 0 ? PD_UNKNOWN : 100 * pd_figures_delta(figures).self / fabs(base);
}

double pd_share_change_percent(const struct pd_comparison *comparison, const struct pd_figures *figures) {
    double base = figures->sides[PD_BASE].self / comparison->kept.totals[PD_BASE];
    double head = figures->sides[PD_HEAD].self / comparison->kept.totals[PD_HEAD];
    double percent = 100 * (head - base) / fabs(base);
    return isfinite(percent) ? round(percent * 1e8) / 1e8 : PD_UNKNOWN;
}

struct pd_ranking pd_rank_changes(const struct pd_comparison *comparison, size_t needed) {
    struct pd_weight *weights = PD_NEW(struct pd_weight, comparison->study->rows.count);
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        const struct pd_finding *finding = &comparison->findings[row];
        bool by_evidence = finding->is_leading && finding->category != PD_MOVED_AMONG_VERDICTS && !comparison->is_exact;
        /* Rounded, so that the order of summing does not break a tie. */
        double size = by_evidence ? (float)finding->results[finding->scope].score
                                  : pd_cost_in(pd_figures_delta(&comparison->figures[row]), finding->scope);
        if (finding->results[PD_SELF].verdict == PD_MOVED && comparison->study->rows.items[row].is_renamed) {
            size = comparison->figures[row].sides[PD_HEAD].self;
        }
        size = comparison->study->rows.items[row].is_unpaired ? 0 : size;
        weights[row] = (struct pd_weight){row, PD_UNCHANGED - (int)finding->category, fabs(size)};
    }
    return pd_rank_by_weights(comparison->study, weights, needed);
}
