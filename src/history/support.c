#include "history/support.h"

static const double LEAST_SUPPORT = 0.5;
static const double LEAST_EXPLAINED = 0.25;

/* A change in an exact overall cost with no cause is a step if it is at least this share of the run. Smaller ones add
 * up to drifts. */
static const double LEAST_CAUSELESS_SHARE = 0.01;

struct evidence {
    const struct pd_step *step;
    pd_id id;
    const struct pd_series_table *table;
    bool is_of_reverts; /* look for reverted jumps that start or end at this version, not for the step's own */
};

static const struct pd_jump *find_jump(const struct evidence *evidence, const struct pd_cost_series *series,
                                       double change) {
    for (size_t i = 0; series && i < series->jumps.count; i++) {
        const struct pd_jump *jump = &series->jumps.items[i];
        bool is_alike = jump->size * change > 0;
        size_t at = evidence->step->at;
        if (evidence->is_of_reverts ? jump->until && (is_alike ? jump->at : jump->until) == at
                                    : jump->step == evidence->id && is_alike) {
            return jump;
        }
    }
    return NULL;
}

static const struct pd_cost_series *series_of_row(const struct evidence *evidence, enum pd_scope scope, pd_id row) {
    return pd_series_of(evidence->table, scope, evidence->step->contrast->keys[row]);
}

static void narrow(size_t range[2], const struct pd_jump *jump) {
    range[0] = jump->range[0] > range[0] ? jump->range[0] : range[0];
    range[1] = jump->range[1] < range[1] ? jump->range[1] : range[1];
}

/* A cause is supported if the functions that hold its cost jumped, or if its own total cost did. Otherwise the result's
 * `series` is NULL. */
static struct pd_step_cause find_support(const struct evidence *evidence, const struct pd_cause *cause) {
    double change = cause->test.estimate;
    struct pd_step_cause support = {.range = {0, SIZE_MAX}};
    double shown = 0;
    PD_EACH (part, cause->rows) {
        const struct pd_cost_series *series = series_of_row(evidence, PD_SELF, part->row);
        const struct pd_jump *jump = part->change * change > 0 ? find_jump(evidence, series, change) : NULL;
        /* Noise in one caller's part of a function is not that function's jump. */
        if (jump && (fabs(part->change) >= fabs(jump->size) / 4 || fabs(cause->test.score) >= 4)) {
            shown += fmin(fabs(part->change), 2 * fabs(jump->size));
            support.series = support.series ? support.series : series;
            narrow(support.range, jump);
        }
    }
    const struct pd_cost_series *total = series_of_row(evidence, PD_TOTAL, cause->row);
    const struct pd_jump *jump = find_jump(evidence, total, change);
    bool fits =
        jump && fabs(change) >= LEAST_SUPPORT * fabs(jump->size) && fabs(jump->size) >= LEAST_SUPPORT * fabs(change);
    if (shown >= LEAST_SUPPORT * fabs(change)) {
        /* Prefer the series of the cause's own function, which the user knows better than a callee. */
        support.series = fits && support.series && support.series->key != total->key ? total : support.series;
        return support;
    }
    return fits ? (struct pd_step_cause){total, {jump->range[0], jump->range[1]}} : (struct pd_step_cause){0};
}

/* An exact cause needs no support. */
static struct pd_step_cause as_exact(const struct evidence *evidence, const struct pd_cause *cause) {
    bool is_in_itself = pd_change_in_row(&cause->rows, cause->row) / cause->test.estimate >= LEAST_SUPPORT;
    return (struct pd_step_cause){series_of_row(evidence, is_in_itself ? PD_SELF : PD_TOTAL, cause->row),
                                  {evidence->step->at, evidence->step->at}};
}

/* Returns the summed change of the causes that were dropped because they start or end a reverted change. */
static double keep_causes(struct pd_step *step, const struct evidence *evidence, bool needs_support) {
    struct evidence of_reverts = *evidence;
    of_reverts.is_of_reverts = true;
    struct pd_causes *causes = &step->contrast->comparison->causes;
    step->causes = PD_NEW(struct pd_step_cause, causes->all.count);
    size_t kept = 0;
    double reverted = 0;
    PD_EACH (cause, causes->all) {
        struct pd_step_cause support = needs_support ? find_support(evidence, cause) : as_exact(evidence, cause);
        bool is_reverted =
            !step->until && !(needs_support && support.series) && find_support(&of_reverts, cause).series;
        reverted += is_reverted ? cause->test.estimate : 0;
        if (is_reverted || (needs_support && !support.series)) {
            pd_cause_release(cause);
        } else {
            step->causes[kept] = support;
            causes->all.items[kept++] = *cause;
        }
    }
    causes->all.count = kept;
    return reverted;
}

static void keep_row_verdicts(const struct evidence *evidence, bool needs_support) {
    struct evidence of_reverts = *evidence;
    of_reverts.is_of_reverts = true;
    struct pd_comparison *comparison = evidence->step->contrast->comparison;
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        struct pd_test *self = &comparison->findings[row].results[PD_SELF];
        const struct pd_cost_series *series = series_of_row(evidence, PD_SELF, row);
        if (needs_support ? !find_jump(evidence, series, self->estimate)
                          : find_jump(&of_reverts, series, self->estimate) != NULL) {
            self->verdict = PD_NO_EVIDENCE;
        }
    }
}

bool pd_keep_supported(struct pd_step *step, pd_id id, const struct pd_history *history) {
    struct pd_comparison *comparison = step->contrast->comparison;
    bool is_exact = history->parameters.is_exact;
    bool needs_support = !is_exact || step->until;
    const struct evidence evidence = {step, id, &history->table};
    double reverted = keep_causes(step, &evidence, needs_support);
    keep_row_verdicts(&evidence, needs_support);

    struct pd_test *overall = &comparison->kept.test;
    double before = overall->estimate;
    double base = fabs(comparison->kept.totals[PD_BASE]);
    bool has_causes = comparison->causes.all.count;
    double explained = 0;
    PD_EACH (cause, comparison->causes.all) {
        explained += cause->test.estimate;
    }
    overall->estimate -= reverted;
    bool has_moved =
        pd_reaches(overall->estimate * copysign(1, before), comparison->overall_parameters.overall_least_change * base);
    bool is_supported = !needs_support || find_jump(&evidence, pd_overall_series(&history->table), before);
    /* The speed has been divided out, so an overall change that the causes do not explain is an error in the speed. */
    bool can_stand = explained / before >= LEAST_EXPLAINED || !history->versions.has_speeds ||
                     pd_query_filters(&history->versions.query);
    if (!has_moved || !is_supported || !can_stand) {
        overall->verdict = PD_NO_EVIDENCE;
    }
    return has_causes ||
           (overall->verdict != PD_NO_EVIDENCE && pd_reaches(fabs(overall->estimate), LEAST_CAUSELESS_SHARE * base));
}
