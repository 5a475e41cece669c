#include "compare/advice.h"

#include "stats/overall.h"

enum { MOST_ADVISED_RUNS = 30 };

static bool has_verdict(const struct pd_comparison *comparison) {
    for (size_t row = 0; row < comparison->study->rows.count; row++) {
        if (pd_verdict_is_confirmed(comparison->findings[row].results[PD_SELF].verdict)) {
            return true;
        }
    }
    return pd_verdict_is_confirmed(comparison->kept.test.verdict);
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
