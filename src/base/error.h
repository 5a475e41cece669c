/* A failing function returns false or NULL and leaves a sentence for the user in a pd_error. */
#ifndef PD_ERROR_H
#define PD_ERROR_H

#include <stdbool.h>

#define PD_MUST_CHECK __attribute__((warn_unused_result))
#define PD_PRINTF(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))

struct pd_error {
    char message[2048];
};

/* The arguments may include the message that is being replaced. */
PD_PRINTF(2) void pd_error_set(struct pd_error *error, const char *format, ...);

/* For `return pd_fail(error, ...)`. A macro, so that static analysis sees the false. */
#define pd_fail(...) (pd_error_set(__VA_ARGS__), false)

#endif
