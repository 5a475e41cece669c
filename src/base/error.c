#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void pd_error_set(struct pd_error *error, const char *format, ...) {
    struct pd_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
