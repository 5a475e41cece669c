#include "cli/comparing.h"

#include "cli/tables.h"
#include "compare/advice.h"

const struct pd_option pd_gate_options[] = {
    {"threshold", 0, "AMOUNT", "Let smaller regressions pass: a share of the run (2%) or an amount (50ms, 1MiB, 10000)",
     PD_AMOUNT(gate.threshold)},
    {"allow", 0, "REGEX", "Let matching functions regress, and leave them out of the overall verdict",
     PD_REGEX(gate.allow)},
    {"gate", 0, "causes|functions|overall",
     "What can fail the check besides the run as a whole: a cause (default), a function's self cost, or nothing else",
     PD_CHOICE(gate.subject), PD_GIVEN(gate.has_subject)},
    {0},
};

const struct pd_option pd_cause_options[] = {
    {"own", 0, "REGEX",
     "Which functions are your own code, and so can be causes; matches name, file or module (default: all but the "
     "system, runtime and standard library)",
     PD_REGEX(query.own)},
    {0},
};

struct pd_comparison_options pd_comparison_options_of(const struct pd_settings *settings) {
    return (struct pd_comparison_options){settings->query.own,
                                          settings->gate.threshold.value,
                                          settings->gate.threshold.text != NULL,
                                          settings->gate.threshold.is_share,
                                          settings->gate.false_alarm_share,
                                          settings->gate.is_interleaved};
}

static bool find_threshold(const struct pd_settings *settings, const struct pd_comparison *comparison,
                           double *threshold, struct pd_error *error) {
    static const char *const EXAMPLES[] = {
        [PD_UNIT_COUNT] = "10000", [PD_UNIT_NANOSECONDS] = "50ms", [PD_UNIT_BYTES] = "1MiB"};
    const struct pd_study_metric *metric = &comparison->study->metrics.items[comparison->metric];
    struct pd_typed_amount amount = settings->gate.threshold;
    *threshold = amount.value * (amount.is_share ? fabs(comparison->kept.totals[PD_BASE]) : 1);
    return amount.is_share || amount.value == 0 || amount.unit == metric->unit ||
           pd_fail(error, "--threshold %s does not fit the metric '%s', whose unit is %s; give one such as %s or 2%%",
                   amount.text, metric->name, pd_unit_name(metric->unit), EXAMPLES[metric->unit]);
}

static enum pd_audience audience_of(const struct pd_settings *settings, const struct pd_listing *listing) {
    if (!pd_listing_is_for_people(listing)) {
        return PD_FOR_PROGRAMS;
    }
    return settings->gate.is_on && listing->style == PD_STYLE_MARKDOWN ? PD_FOR_COMMENT : PD_FOR_PEOPLE;
}

enum pd_status pd_status_of_gate(enum pd_gate_status status) {
    return status == PD_GATE_PASS ? PD_DONE : status == PD_GATE_FAIL ? PD_FOUND_REGRESSION : PD_CANNOT_JUDGE;
}

bool pd_refuse_own(const struct pd_settings *settings, struct pd_error *error) {
    return settings->query.grouping.by != PD_BY_FUNCTION
               ? pd_fail(error, "--own selects functions, so it does not go with --by")
               : pd_fail(error, "--own %s matches no function with a cost worth testing, by name, file or module",
                         pd_regex_quoted(settings->query.own));
}

static bool check_options(const struct pd_settings *settings, const struct pd_comparison *comparison,
                          struct pd_error *error) {
    if (settings->rows.function && settings->gate.has_subject && settings->gate.subject != PD_GATE_FUNCTIONS) {
        return pd_fail(
            error, "--function checks the self costs of the matching functions, so it goes only with --gate functions");
    }
    return !settings->query.own ||
           (settings->query.grouping.by == PD_BY_FUNCTION && !comparison->causes.has_no_own_code) ||
           pd_refuse_own(settings, error);
}

bool pd_read_choices(const struct pd_settings *settings, const struct pd_comparison *comparison,
                     struct pd_choices *choices, struct pd_error *error) {
    *choices = (struct pd_choices){.allowed = pd_matching_rows(settings->gate.allow, comparison->study)};
    bool done = check_options(settings, comparison, error) &&
                pd_wanted_rows(settings, comparison->study, &choices->wanted, error);
    choices->rules = (struct pd_gate_rules){0, choices->wanted, choices->allowed, settings->gate.subject,
                                            .must_rule_out = settings->gate.false_alarm_share > 0};
    return done && (!settings->gate.is_on || (pd_gate_accepts(comparison->study, error) &&
                                              find_threshold(settings, comparison, &choices->rules.threshold, error)));
}

void pd_choices_release(struct pd_choices *choices) {
    free(choices->wanted);
    free(choices->allowed);
}

enum pd_status pd_present_comparison(const struct pd_settings *settings, const struct pd_comparison *comparison,
                                     struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, 0);
    struct pd_destination destination;
    struct pd_choices choices;
    enum pd_status status = PD_FAILED;
    if (pd_read_choices(settings, comparison, &choices, error) &&
        pd_listing_open(settings, &listing, &destination, error)) {
        struct pd_findings_plan plan = {.audience = audience_of(settings, &listing),
                                        .limit = settings->rows.has_limit ? &listing.limit : NULL,
                                        .wanted = choices.wanted,
                                        .sort = settings->rows.has_sort ? &settings->rows.sort : NULL,
                                        .gate = settings->gate.is_on ? &choices.rules : NULL};
        struct pd_findings findings = pd_find(comparison, plan);
        (pd_listing_is_for_people(&listing) ? pd_write_findings_table : pd_write_findings_data)(&listing, &findings);
        status = pd_destination_close(&destination, error) ? pd_status_of_gate(findings.gate.status) : PD_FAILED;
        pd_findings_release(&findings);
    }
    pd_choices_release(&choices);
    return status;
}

enum pd_status pd_ask_gate(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings));
    struct pd_choices choices;
    enum pd_status status = PD_FAILED;
    if (pd_read_choices(settings, comparison, &choices, error)) {
        struct pd_findings findings =
            pd_find(comparison, (struct pd_findings_plan){.limit = &(size_t){0}, .gate = &choices.rules});
        bool goes_on = pd_may_hide_cause(comparison, choices.rules, &findings.gate);
        status = goes_on ? PD_CANNOT_JUDGE : pd_status_of_gate(findings.gate.status);
        pd_findings_release(&findings);
    }
    pd_choices_release(&choices);
    pd_comparison_free(comparison);
    return status;
}

enum pd_status pd_show_comparison(const struct pd_settings *settings, const struct pd_study *study,
                                  struct pd_error *error) {
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings));
    enum pd_status status = pd_present_comparison(settings, comparison, error);
    pd_comparison_free(comparison);
    return status;
}
