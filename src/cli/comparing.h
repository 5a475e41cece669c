/* What diff, check and run share: from a comparison to its output and exit status. */
#ifndef PD_COMPARING_H
#define PD_COMPARING_H

#include "cli/loading.h"
#include "compare/comparison.h"

extern const struct pd_option pd_gate_options[];
extern const struct pd_option pd_cause_options[];

struct pd_comparison_options pd_comparison_options_of(const struct pd_settings *settings);

/* By row: which rows --function and --allow match; and the gate's rules, which borrow both arrays. */
struct pd_choices {
    bool *wanted;
    bool *allowed;
    struct pd_gate_rules rules;
};

/* Release `choices` even after a failure. */
PD_MUST_CHECK bool pd_read_choices(const struct pd_settings *settings, const struct pd_comparison *comparison,
                                   struct pd_choices *choices, struct pd_error *error);
void pd_choices_release(struct pd_choices *choices);

/* Always fails, with the reason why --own is of no use: it was combined with --by, or it matches nothing. */
PD_MUST_CHECK bool pd_refuse_own(const struct pd_settings *settings, struct pd_error *error);

enum pd_status pd_status_of_gate(enum pd_gate_status status);

/* Writes the comparison, and applies the gate if `settings->gate.is_on`. */
enum pd_status pd_present_comparison(const struct pd_settings *settings, const struct pd_comparison *comparison,
                                     struct pd_error *error);

/* The same, starting from the study. */
pd_study_action pd_show_comparison;

/* Returns the gate's exit status, and prints nothing. It is PD_CANNOT_JUDGE as long as more runs might still identify a
 * cause. */
pd_study_action pd_ask_gate;

#endif
