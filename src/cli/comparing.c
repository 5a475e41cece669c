#include "cli/comparing.h"

#include "cli/loading.h"
#include "cli/tables.h"
#include "output/diff_rows.h"

const struct pd_option pd_gate_options[] = {
    {"threshold", 0, "AMOUNT", "Let smaller regressions pass: a share of the run (2%) or an amount (50ms, 1MiB, 10000)",
     PD_AMOUNT(gate.threshold)},
    {"allow", 0, "REGEX", "Let matching functions regress, and leave them out of the overall verdict",
     PD_REGEX(gate.allow)},
    {0},
};

static bool find_threshold(const struct pd_settings *settings, const struct pd_comparison *comparison,
                           double *threshold, struct pd_error *error) {
    static const char *const EXAMPLES[] = {
        [PD_UNIT_COUNT] = "10000", [PD_UNIT_NANOSECONDS] = "50ms", [PD_UNIT_BYTES] = "1MiB"};
    const struct pd_study_metric *metric = &comparison->study->metrics.items[comparison->metric];
    struct pd_typed_amount amount = settings->gate.threshold;
    *threshold = amount.value * (amount.is_share ? fabs(comparison->totals[PD_BASE]) : 1);
    return amount.is_share || amount.value == 0 || amount.unit == metric->unit ||
           pd_fail(error, "--threshold %s does not fit the metric '%s', whose unit is %s; give one such as %s or 2%%",
                   amount.text, metric->name, pd_unit_name(metric->unit), EXAMPLES[metric->unit]);
}

static bool decide_gate(const struct pd_settings *settings, const struct pd_diff *diff, struct pd_gate *gate,
                        struct pd_error *error) {
    const struct pd_study *study = diff->comparison->study;
    bool *watched = pd_matching_rows(settings->rows.function, study);
    bool *allowed = pd_matching_rows(settings->gate.allow, study);
    double threshold;
    bool valid = pd_gate_accepts(study, error) && find_threshold(settings, diff->comparison, &threshold, error);
    if (valid) {
        *gate = pd_gate_decide(diff->comparison, &diff->ranking, (struct pd_gate_rules){threshold, watched, allowed});
    }
    free(watched);
    free(allowed);
    return valid;
}

static void apply_limits(const struct pd_settings *settings, const struct pd_listing *listing, struct pd_diff *diff) {
    size_t count = diff->shown.count;
    if (pd_listing_is_for_people(listing) && !settings->rows.has_limit) {
        pd_keep_telling_rows(diff, diff->gate && listing->style == PD_STYLE_MARKDOWN,
                             settings->rows.function || settings->rows.has_sort);
    }
    diff->shown.count = diff->shown.count < listing->limit ? diff->shown.count : listing->limit;
    diff->left_out = count - diff->shown.count;
}

static struct pd_ranking rank(const struct pd_settings *settings, const struct pd_listing *listing,
                              const struct pd_comparison *comparison, bool with_gate) {
    if (settings->rows.has_sort) {
        return pd_rank_by_figures(comparison->study, comparison->figures, settings->rows.sort, SIZE_MAX);
    }
    bool shows_fronts =
        pd_listing_is_for_people(listing) && !with_gate && !settings->rows.function && !settings->rows.has_limit;
    return pd_rank_changes(comparison, shows_fronts ? PD_MOST_VERDICTS_SHOWN : SIZE_MAX);
}

enum pd_status pd_present_comparison(const struct pd_settings *settings, const struct pd_comparison *comparison,
                                     bool with_gate, struct pd_error *error) {
    static const enum pd_status STATUSES[] = {
        [PD_GATE_PASS] = PD_DONE, [PD_GATE_FAIL] = PD_FOUND_REGRESSION, [PD_GATE_CANNOT_JUDGE] = PD_CANNOT_JUDGE};
    struct pd_gate gate = {0};
    struct pd_diff diff = {.comparison = comparison, .gate = with_gate ? &gate : NULL};
    struct pd_listing listing = pd_listing_plan(settings, 0);
    struct pd_destination destination;
    diff.ranking = rank(settings, &listing, comparison, with_gate);
    bool done = pd_choose_rows(settings, comparison->study, &diff.ranking, &diff.shown, error) &&
                (!with_gate || decide_gate(settings, &diff, &gate, error)) &&
                pd_listing_open(settings, &listing, &destination, error);
    if (done) {
        apply_limits(settings, &listing, &diff);
        diff.paths = pd_find_paths(comparison, diff.shown.items, diff.shown.count);
        (pd_listing_is_for_people(&listing) ? pd_write_diff_table : pd_write_diff_fields)(&listing, &diff);
        done = pd_destination_close(&destination, error);
    }
    pd_paths_free(comparison, diff.paths);
    pd_ranking_release(&diff.ranking);
    PD_RELEASE(diff.shown);
    PD_RELEASE(gate.reasons);
    return done ? STATUSES[gate.status] : PD_FAILED;
}

enum pd_status pd_compare_operands(const struct pd_settings *settings, const pd_operands *operands, bool with_gate,
                                   struct pd_error *error) {
    struct pd_study study = {0};
    enum pd_status status = PD_FAILED;
    if (pd_load_operands(settings, operands, (struct pd_needs){PD_TWO_SIDES, PD_KEEP_CHOSEN_RUNS}, &study, error)) {
        struct pd_comparison comparison = pd_compare(&study, study.chosen);
        status = pd_present_comparison(settings, &comparison, with_gate, error);
        pd_comparison_release(&comparison);
    }
    pd_study_release(&study);
    return status;
}
