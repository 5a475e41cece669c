/* What diff, check and run share: from a comparison to its output and exit status. */
#ifndef PD_COMPARING_H
#define PD_COMPARING_H

#include "cli/command.h"
#include "compare/comparison.h"

extern const struct pd_option pd_gate_options[];

enum pd_status pd_present_comparison(const struct pd_settings *settings, const struct pd_comparison *comparison,
                                     bool with_gate, struct pd_error *error);

/* All of it, starting from the operands. */
enum pd_status pd_compare_operands(const struct pd_settings *settings, const pd_operands *operands, bool with_gate,
                                   struct pd_error *error);

#endif
