#include "compare/gate.h"

#include "compare/overall.h"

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

/* Naming a function also names the one that took over its cost. */
static bool is_named(const struct pd_comparison *comparison, const bool *named, pd_id row) {
    pd_id giver = comparison->changes[row].giver;
    return named[row] || (giver != PD_NONE && named[giver]);
}

/* By row. Cost that passed between rows is left out on both sides or on neither, or it would count as a change. */
static bool *rows_left_out(const struct pd_comparison *comparison, const bool *allowed) {
    size_t count = comparison->study->rows.count;
    bool *moves = PD_NEW(bool, comparison->moves.count);
    bool *left_out = PD_NEW(bool, count);
    for (pd_id row = 0; row < count; row++) {
        const struct pd_row_change *change = &comparison->changes[row];
        if (allowed[row] && change->move != PD_NONE) {
            moves[change->move] = true;
        }
        if (change->replaces != PD_NONE && (allowed[row] || allowed[change->replaces])) {
            left_out[row] = left_out[change->replaces] = true;
        }
    }
    for (pd_id row = 0; row < count; row++) {
        left_out[row] |=
            allowed[row] || (comparison->changes[row].move != PD_NONE && moves[comparison->changes[row].move]);
    }
    free(moves);
    return left_out;
}

static void add_regression(struct pd_gate *gate, struct pd_gate_reason reason, double threshold) {
    if (reason.amount >= threshold * (1 - 1e-9)) {
        PD_PUSH(gate->reasons, reason);
    } else {
        gate->excused++;
    }
}

static double fewest_samples(const struct pd_noise *noise) {
    double fewest = INFINITY;
    for (int side = 0; side < 2 && noise->sample_cost > 0; side++) {
        double samples = 0;
        PD_EACH (run, noise->study->metrics.items[noise->metric].runs[side]) {
            samples += run->magnitude / (run->sample_cost > 0 ? run->sample_cost : noise->sample_cost);
        }
        fewest = fmin(fewest, round(samples));
    }
    return fewest;
}

/* A row that is too small for a verdict can still be seen not to have grown. */
static bool can_vouch_for_any(const struct pd_comparison *comparison, const bool *watched) {
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        const struct pd_finding *self = &comparison->changes[row].findings[PD_SELF];
        if (watched[row] && (self->is_tested || (self->has_samples && self->estimate <= self->margin))) {
            return true;
        }
    }
    return false;
}

static void add_doubts(struct pd_gate *gate, const struct pd_comparison *comparison, struct pd_gate_rules rules) {
    const struct pd_side *sides = comparison->study->sides;
    double samples = fewest_samples(&comparison->noise);
    if (!comparison->noise.can_confirm || (!rules.watched && !comparison->overall.is_tested)) {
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

struct pd_gate pd_gate_decide(const struct pd_comparison *comparison, const struct pd_ranking *ranking,
                              struct pd_gate_rules rules) {
    struct pd_gate gate = {0};
    bool *left_out = rules.allowed ? rows_left_out(comparison, rules.allowed) : NULL;
    PD_EACH (row, ranking->rows) {
        const struct pd_row_change *change = &comparison->changes[*row];
        if (change->findings[PD_SELF].verdict == PD_REGRESSED &&
            (!rules.watched || is_named(comparison, rules.watched, *row))) {
            struct pd_gate_reason reason = {PD_GATE_FUNCTION_REGRESSED, *row,
                                            change->findings[PD_SELF].estimate - change->taken_over};
            add_regression(&gate, reason, rules.allowed && rules.allowed[*row] ? INFINITY : rules.threshold);
        }
    }
    if (!rules.watched) {
        struct pd_finding overall = pd_judge_overall(comparison, left_out);
        if (overall.verdict == PD_REGRESSED) {
            add_regression(&gate, (struct pd_gate_reason){PD_GATE_RUN_REGRESSED, PD_NONE, overall.estimate},
                           rules.threshold);
        }
    }
    free(left_out);
    if (gate.reasons.count) {
        gate.status = PD_GATE_FAIL;
        return gate;
    }
    add_doubts(&gate, comparison, rules);
    gate.status = gate.reasons.count ? PD_GATE_CANNOT_JUDGE : PD_GATE_PASS;
    return gate;
}
