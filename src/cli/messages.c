#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/escape.h"

void pd_tell(const char *format, ...) {
    char message[sizeof(struct pd_error) * 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pd_buffer safe = {0};
    pd_escape_for_terminal(&safe, pd_text_of(message));
    fprintf(stderr, "profdiff: %s\n", pd_buffer_string(&safe));
    PD_RELEASE(safe);
}

bool pd_tell_warnings(const struct pd_settings *settings, const pd_warnings *warnings, struct pd_error *error) {
    PD_EACH (warning, *warnings) {
        pd_buffer place = {0};
        if (warning->file) {
            pd_buffer_format(&place, "%s: ", warning->file);
        }
        if (warning->line && !strstr(warning->message, " at line ")) {
            pd_buffer_format(&place, "line %llu: ", (unsigned long long)warning->line);
        }
        pd_tell("warning: %s%s [%s]", pd_buffer_string(&place), warning->message, pd_warning_name(warning->code));
        PD_RELEASE(place);
    }
    return !warnings->count || !settings->is_strict ||
           pd_fail(error, "--strict makes the warning%s above an error", warnings->count == 1 ? "" : "s");
}
