#include "analysis/gate.h"

#include "analysis/overall.h"

bool pd_gate_accepts(const struct pd_study *study, struct pd_error *error) {
    PD_EACH (warning, study->warnings) {
        if (pd_warning_means_lost_cost(warning->code)) {
            return pd_fail(error, "%s: cannot be judged, since missing cost could pass for a speed-up [%s]",
                           warning->file ? warning->file : "an input", pd_warning_name(warning->code));
        }
    }
    return !pd_study_is_estimated(study) ||
           pd_fail(error,
                   "on a call graph, --focus, --ignore and --hide give estimates, which cannot gate a build; use "
                   "--function or --allow");
}

/* A function that took another's place is charged with what it costs more. */
static double regression_size(const struct pd_comparison *comparison, pd_id row) {
    const struct pd_row_change *change = &comparison->changes[row];
    double size = change->findings[PD_SELF].estimate;
    double net =
        change->replaces == PD_NONE ? 0 : size + comparison->changes[change->replaces].findings[PD_SELF].estimate;
    return net > 0 ? net : size;
}

/* Watching a function by its old name also watches what replaced it. */
static bool is_watched(const struct pd_comparison *comparison, struct pd_gate_rules rules, pd_id row) {
    pd_id old = comparison->changes[row].replaces;
    return !rules.watched || rules.watched[row] || (old != PD_NONE && rules.watched[old]);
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
    for (int side = 0; side < 2 && noise->quantum > 0; side++) {
        double samples = 0;
        PD_EACH (run, noise->study->metrics.items[noise->metric].runs[side]) {
            samples += run->magnitude / (run->sample_cost > 0 ? run->sample_cost : noise->quantum);
        }
        fewest = fmin(fewest, round(samples));
    }
    return fewest;
}

static bool any_watched_has_samples(const struct pd_comparison *comparison, const bool *watched) {
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        if (watched[row] && comparison->changes[row].findings[PD_SELF].has_samples) {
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
    } else if (rules.watched && !any_watched_has_samples(comparison, rules.watched)) {
        PD_PUSH(gate->reasons, (struct pd_gate_reason){PD_GATE_WATCHED_TOO_SMALL, PD_NONE, 0});
    }
}

struct pd_gate pd_gate_decide(const struct pd_comparison *comparison, const struct pd_ranking *ranking,
                              struct pd_gate_rules rules) {
    struct pd_gate gate = {0};
    PD_EACH (row, ranking->rows) {
        if (comparison->changes[*row].findings[PD_SELF].verdict == PD_REGRESSED &&
            is_watched(comparison, rules, *row)) {
            struct pd_gate_reason reason = {PD_GATE_FUNCTION_REGRESSED, *row, regression_size(comparison, *row)};
            add_regression(&gate, reason, rules.allowed && rules.allowed[*row] ? INFINITY : rules.threshold);
        }
    }
    if (!rules.watched) {
        struct pd_finding overall = pd_judge_overall(comparison, rules.allowed);
        if (overall.verdict == PD_REGRESSED) {
            add_regression(&gate, (struct pd_gate_reason){PD_GATE_RUN_REGRESSED, PD_NONE, overall.estimate},
                           rules.threshold);
        }
    }
    if (gate.reasons.count) {
        gate.status = PD_GATE_FAIL;
        return gate;
    }
    add_doubts(&gate, comparison, rules);
    gate.status = gate.reasons.count ? PD_GATE_CANNOT_JUDGE : PD_GATE_PASS;
    return gate;
}
