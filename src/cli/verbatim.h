/* Reading for the drop-ins, which keep frames as they were written. */
#ifndef PD_VERBATIM_H
#define PD_VERBATIM_H

#include "cli/command.h"
#include "read/reading.h"

/* Adds one profile for each operand, or for standard input if there is none, and prints the warnings. The caller frees
 * the profiles, even after a failure. */
PD_MUST_CHECK bool pd_read_verbatim(const struct pd_settings *settings, const pd_operands *operands, const char *format,
                                    struct pd_detail detail, pd_profiles *profiles, struct pd_error *error);

void pd_profiles_release(pd_profiles *profiles);

#endif
