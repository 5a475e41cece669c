#include "compare/advice.h"

#include "stats/overall.h"

enum { MOST_ADVISED_RUNS = 30 };

static bool has_verdict(const struct pd_comparison *comparison) {
    PD_EACH (cause, comparison->causes.all) {
        if (pd_verdict_is_confirmed(cause->test.verdict)) {
            return true;
        }
    }
    return pd_verdict_is_confirmed(comparison->kept.test.verdict);
}

bool pd_lacks_samples(const struct pd_comparison *comparison) {
    return !has_verdict(comparison) && pd_fewest_samples(comparison) < PD_GATE_LEAST_SAMPLES;
}

struct pd_run_advice pd_advise_runs(const struct pd_comparison *comparison) {
    double useful_margin = PD_NOISY_PARAMETERS.overall_least_change;
    struct pd_run_advice advice = {.margin = comparison->kept.test.margin / fabs(comparison->kept.totals[PD_BASE])};
    if (comparison->is_exact || !isfinite(advice.margin) || advice.margin <= useful_margin || has_verdict(comparison)) {
        return advice;
    }
    const size_t done[] = {comparison->study->sides[PD_BASE].runs, comparison->study->sides[PD_HEAD].runs};
    for (size_t runs = done[PD_BASE] + 1; runs <= MOST_ADVISED_RUNS && !advice.is_enough; runs++) {
        advice.runs = runs;
        advice.later_margin = pd_overall_margin_with(advice.margin, done, runs, &PD_NOISY_PARAMETERS);
        advice.is_enough = advice.later_margin <= useful_margin;
    }
    return advice;
}

/* A cause matters if it reaches half the threshold and 1% of the run. That limit is lowered by a fifth, because with
 * repeated tests the interval of such a cause sometimes dips below its true size. If the whole run regressed, the cause
 * must also reach a quarter of that regression. */
bool pd_may_hide_cause(const struct pd_comparison *comparison, struct pd_gate_rules rules, const struct pd_gate *gate) {
    double bound = 0.8 * fmax(rules.threshold / 2, 0.01 * fabs(comparison->kept.totals[PD_BASE]));
    PD_EACH (reason, gate->reasons) {
        bound = reason->kind == PD_GATE_RUN_REGRESSED ? fmax(bound, reason->amount / 4) : INFINITY;
    }
    double hidden = comparison->causes.largest_hidden;
    PD_EACH (cause, comparison->causes.all) {
        hidden = fmax(hidden, cause->test.verdict == PD_SUSPECT ? pd_could_hide(cause->test) : 0);
    }
    return comparison->has_intervals && !rules.watched && rules.subject != PD_GATE_OVERALL_ONLY && hidden > bound;
}
