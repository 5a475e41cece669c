#include "compare/gate.h"

#include "compare/overall.h"
#include "stats/overall.h"

enum { MOST_RUNS_ASKED = 100 };

bool pd_gate_accepts(const struct pd_study *study, struct pd_error *error) {
    PD_EACH (warning, study->warnings) {
        if (pd_warning_means_lost_cost(warning->code)) {
            return pd_fail(error, "%s: cannot be judged, since missing cost could pass for a speed-up [%s]",
                           warning->file ? warning->file : "an input", pd_warning_name(warning->code));
        }
    }
    if (!pd_profile_has_cost(study->sides[PD_BASE].sum) || !pd_profile_has_cost(study->sides[PD_HEAD].sum)) {
        return pd_fail(error, "the filters leave nothing of one side, so there is nothing to judge");
    }
    return !pd_study_is_estimated(study) ||
           pd_fail(error,
                   "on a call graph, --focus, --ignore and --hide give estimates, which cannot gate a build; use "
                   "--function or --allow");
}

/* A pattern that matches a function also covers the function that took over its cost. */
static bool is_named(const struct pd_comparison *comparison, const bool *named, pd_id row) {
    pd_id source = comparison->moves.rows[row].source;
    return named[row] || (source != PD_NONE && named[source]);
}

/* Returns a flag for each row. All rows of a move are left out together, or the moved cost would count as a change. */
static bool *rows_left_out(const struct pd_comparison *comparison, const bool *allowed) {
    size_t count = comparison->study->rows.count;
    const struct pd_attribution *rows = comparison->moves.rows;
    bool *moves = PD_NEW(bool, comparison->moves.all.count);
    bool *left_out = PD_NEW(bool, count);
    for (pd_id row = 0; row < count; row++) {
        if (allowed[row] && rows[row].move != PD_NONE) {
            moves[rows[row].move] = true;
        }
    }
    for (pd_id row = 0; row < count; row++) {
        left_out[row] |= allowed[row] || (rows[row].move != PD_NONE && moves[rows[row].move]);
    }
    free(moves);
    return left_out;
}

static void add_regression(struct pd_gate *gate, struct pd_gate_reason reason, double threshold) {
    if (pd_reaches(reason.amount, threshold)) {
        PD_PUSH(gate->reasons, reason);
    } else {
        gate->excused++;
        gate->is_run_excused |= reason.kind == PD_GATE_RUN_REGRESSED;
    }
}

double pd_fewest_samples(const struct pd_comparison *comparison) {
    const struct pd_study *study = comparison->study;
    const struct pd_study_metric *tested = &study->metrics.items[study->metrics.items[comparison->metric].tested_on];
    const struct pd_noise *noise = &comparison->tests.noise[PD_SELF];
    double fewest = INFINITY;
    for (int side = 0; side < 2 && noise->sample_cost > 0; side++) {
        double samples = 0;
        for (size_t run = 0; run < study->sides[side].runs; run++) {
            double sample_cost =
                pd_run_metric(&study->sides[side].set->runs.items[run], tested->ids[side])->sample_cost;
            samples += noise->sides[side].totals[run] / (sample_cost > 0 ? sample_cost : noise->sample_cost);
        }
        fewest = fmin(fewest, round(samples));
    }
    return fewest;
}

/* A row that is too small for a verdict can still be seen not to have grown. */
static bool can_vouch_for_any(const struct pd_comparison *comparison, const bool *watched) {
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        const struct pd_test *self = &comparison->findings[row].results[PD_SELF];
        if (watched[row] && (self->is_tested || (self->has_samples && self->estimate <= self->margin))) {
            return true;
        }
    }
    return false;
}

static void doubt_unpaired_lines(struct pd_gate *gate, const struct pd_comparison *comparison,
                                 struct pd_gate_rules rules) {
    pd_ids rows = {0};
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        if (comparison->study->rows.items[row].is_unpaired && (!rules.watched || rules.watched[row]) &&
            !(rules.allowed && rules.allowed[row])) {
            PD_PUSH(rows, row);
        }
    }
    if (rows.count && rules.subject != PD_GATE_OVERALL_ONLY) {
        struct pd_test sum = pd_test_sum(&comparison->tests, PD_SELF, rows.items, rows.count);
        if (sum.verdict == PD_REGRESSED && pd_reaches(sum.estimate, rules.threshold)) {
            PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_UNPAIRED_LINES, PD_NONE, sum.estimate});
        }
    }
    PD_RELEASE(rows);
}

static void add_doubts(struct pd_gate *gate, const struct pd_comparison *comparison, struct pd_gate_rules rules) {
    const struct pd_side *sides = comparison->study->sides;
    double samples = pd_fewest_samples(comparison);
    if (!comparison->can_confirm || (!rules.watched && !comparison->kept.test.is_tested)) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_TOO_FEW_RUNS, PD_NONE, 0});
    }
    if (sides[PD_BASE].sum->self_unknown || sides[PD_HEAD].sum->self_unknown) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_NO_SELF_COSTS, PD_NONE, 0});
    } else if (samples < PD_GATE_LEAST_SAMPLES) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_TOO_FEW_SAMPLES, PD_NONE, samples});
    } else if (rules.watched && !can_vouch_for_any(comparison, rules.watched)) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_WATCHED_TOO_SMALL, PD_NONE, 0});
    }
}

static void judge_functions(struct pd_gate *gate, const struct pd_comparison *comparison,
                            const struct pd_ranking *ranking, struct pd_gate_rules rules) {
    PD_EACH (row, ranking->rows) {
        const struct pd_test *self = &comparison->findings[*row].results[PD_SELF];
        if (self->verdict == PD_REGRESSED && (!rules.watched || is_named(comparison, rules.watched, *row))) {
            struct pd_gate_reason reason = {PD_GATE_FUNCTION_REGRESSED, *row,
                                            self->estimate - comparison->moves.rows[*row].taken_over};
            add_regression(gate, reason, rules.allowed && rules.allowed[*row] ? INFINITY : rules.threshold);
        }
    }
}

/* `rows` is by row, and may be NULL. */
static double change_in(const struct pd_cause *cause, const bool *rows) {
    double change = 0;
    PD_EACH (part, cause->rows) {
        change += rows && rows[part->row] ? part->change : 0;
    }
    return change;
}

/* The part of a cause's change that --allow does not cover, or 0 if that part is too small to count. */
static double unallowed_part(const struct pd_comparison *comparison, const struct pd_cause *cause,
                             const bool *allowed) {
    double rest = allowed[cause->row] ? cause->beside : cause->test.estimate - fmax(0, change_in(cause, allowed));
    bool stands_out = rest >= cause->test.estimate / 3;
    for (size_t i = 0; i < pd_count_leading_parts(cause, &cause->rows); i++) {
        pd_id row = cause->rows.items[i].row;
        stands_out |= !allowed[row] && comparison->findings[row].results[PD_SELF].verdict == PD_REGRESSED;
    }
    double least =
        fmax(cause->test.margin, comparison->parameters.least_share * fabs(comparison->kept.totals[PD_BASE]));
    return rest == cause->test.estimate || (stands_out && rest > least) ? rest : 0;
}

static void judge_causes(struct pd_gate *gate, const struct pd_comparison *comparison, struct pd_gate_rules rules) {
    PD_EACH (cause, comparison->causes.all) {
        if (cause->test.verdict == PD_REGRESSED) {
            double rest = rules.allowed ? unallowed_part(comparison, cause, rules.allowed) : cause->test.estimate;
            add_regression(gate, (struct pd_gate_reason){PD_GATE_FUNCTION_REGRESSED, cause->row, rest},
                           rest > 0 ? rules.threshold : INFINITY);
        }
    }
}

/* Tests the whole run. An allowed cause is left out together with what it spends in other functions. */
static struct pd_test judge_run(const struct pd_comparison *comparison, struct pd_gate_rules rules) {
    const bool *allowed = rules.allowed;
    bool *left_out = allowed ? rows_left_out(comparison, allowed) : NULL;
    struct pd_allowance allowance = {left_out, comparison->causes.call_overhead};
    if (!allowed && allowance.rise == 0) {
        return comparison->kept.test;
    }
    PD_EACH (cause, comparison->causes.all) {
        if (allowed && allowed[cause->row] && cause->test.verdict == PD_REGRESSED) {
            allowance.rise += fmax(0, pd_sum_parts(&cause->rows) - cause->beside - change_in(cause, left_out)) *
                              comparison->machine.common_factor;
        }
    }
    struct pd_test test = pd_judge_overall(comparison->tests.selection, &comparison->indicators, allowance,
                                           &comparison->overall_parameters);
    free(left_out);
    return test;
}

/* The largest regression that could fail the gate and that the data leave possible. */
static double largest_possible(const struct pd_comparison *comparison, struct pd_gate_rules rules,
                               struct pd_test overall) {
    double largest = rules.watched ? 0 : pd_could_hide(overall);
    for (pd_id row = 0; rules.watched && row < comparison->study->rows.count; row++) {
        largest = fmax(largest, rules.watched[row] ? pd_could_hide(comparison->findings[row].results[PD_SELF]) : 0);
    }
    if (rules.watched || rules.subject == PD_GATE_OVERALL_ONLY) {
        return largest;
    }
    PD_EACH (cause, comparison->causes.all) {
        largest = fmax(largest, rules.allowed && rules.allowed[cause->row] ? 0 : pd_could_hide(cause->test));
    }
    return fmax(largest, comparison->causes.largest_hidden);
}

static void add_open_questions(struct pd_gate *gate, const struct pd_comparison *comparison, struct pd_gate_rules rules,
                               struct pd_test overall) {
    const size_t runs[] = {comparison->study->sides[PD_BASE].runs, comparison->study->sides[PD_HEAD].runs};
    double possible = largest_possible(comparison, rules, overall);
    if (!rules.watched && overall.verdict == PD_SUSPECT && pd_reaches(overall.estimate, rules.threshold)) {
        size_t needed = pd_overall_runs_to_confirm(overall, runs, MOST_RUNS_ASKED, &comparison->overall_parameters);
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_LOOKS_SLOWER, PD_NONE, overall.estimate, needed});
    } else if (rules.must_rule_out && (comparison->has_intervals || overall.margin > 0) && possible > rules.threshold) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_NOT_RULED_OUT, PD_NONE, possible});
    }
}

struct pd_gate pd_gate_decide(const struct pd_comparison *comparison, const struct pd_ranking *ranking,
                              struct pd_gate_rules rules) {
    struct pd_test overall = judge_run(comparison, rules);
    struct pd_gate gate = {.overall = rules.allowed ? overall : comparison->kept.test};
    if (rules.watched || rules.subject == PD_GATE_FUNCTIONS) {
        judge_functions(&gate, comparison, ranking, rules);
    } else if (rules.subject == PD_GATE_CAUSES) {
        judge_causes(&gate, comparison, rules);
    }
    if (!rules.watched && overall.verdict == PD_REGRESSED) {
        add_regression(&gate, (struct pd_gate_reason){PD_GATE_RUN_REGRESSED, PD_NONE, overall.estimate},
                       rules.threshold);
    }
    if (gate.reasons.count) {
        gate.status = PD_GATE_FAIL;
        return gate;
    }
    add_doubts(&gate, comparison, rules);
    doubt_unpaired_lines(&gate, comparison, rules);
    if (!gate.reasons.count) {
        add_open_questions(&gate, comparison, rules, overall);
    }
    gate.status = gate.reasons.count ? PD_GATE_CANNOT_JUDGE : PD_GATE_PASS;
    return gate;
}
