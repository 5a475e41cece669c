/* What diff, check and run share: from a comparison to its output and exit status. */
#ifndef PD_COMPARING_H
#define PD_COMPARING_H

#include "cli/arguments.h"
#include "compare/comparison.h"

extern const struct pd_option pd_gate_options[];

/* Finds faults in the options for styles and the gate, before any long work. */
PD_MUST_CHECK bool pd_check_comparison_options(const struct pd_arguments *arguments, struct pd_error *error);

enum pd_status pd_present_comparison(const struct pd_arguments *arguments, const struct pd_comparison *comparison,
                                     bool with_gate, struct pd_error *error);

/* All of it, starting from the operands. */
enum pd_status pd_compare_operands(const struct pd_arguments *arguments, bool with_gate, struct pd_error *error);

#endif
