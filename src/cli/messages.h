/* Messages on standard error. They may quote a profile, so control characters are escaped. */
#ifndef PD_MESSAGES_H
#define PD_MESSAGES_H

#include "base/warnings.h"
#include "cli/settings.h"

/* One line, after "profdiff: ". */
PD_PRINTF(1) void pd_tell(const char *format, ...);

/* Prints the warnings. Under --strict, any is a failure. */
PD_MUST_CHECK bool pd_tell_warnings(const struct pd_settings *settings, const pd_warnings *warnings,
                                    struct pd_error *error);

#endif
