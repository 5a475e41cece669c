/* Reads the input of difffolded and stackcollapse-perf, which keep frames exactly as they were written. */
#ifndef PD_VERBATIM_H
#define PD_VERBATIM_H

#include "cli/command.h"
#include "read/reading.h"

struct pd_verbatim {
    pd_profiles profiles;
    pd_warnings warnings;
};

/* Adds one profile for each operand, or for standard input if there is none, and prints the warnings. Release `input`
 * even after a failure. */
PD_MUST_CHECK bool pd_read_verbatim(const struct pd_settings *settings, const pd_operands *operands,
                                    struct pd_read_options options, struct pd_verbatim *input, struct pd_error *error);
void pd_verbatim_release(struct pd_verbatim *input);

#endif
