#include "read/reading.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"

void pd_reading_next_run(struct pd_reading *reading) {
    PD_PUSH(reading->runs, reading->profile);
    reading->profile = pd_profile_new(reading->options->detail);
}

pd_id pd_reading_metric(struct pd_reading *reading, struct pd_text name, enum pd_unit unit, enum pd_kind kind) {
    pd_id metric = pd_profile_metric(reading->profile, name, unit, kind);
    if (metric >= PD_MAX_METRICS) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "with '%.*s', the file has more metrics than the limit of %d",
                             PD_SHOW(name), PD_MAX_METRICS);
        return PD_NONE;
    }
    return metric;
}

static void count_line(struct pd_skipped_lines *skipped, uint64_t line) {
    if (!skipped->count++ || line < skipped->first) {
        skipped->first = line;
    }
}

bool pd_holds_control_bytes(struct pd_text text) {
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < '\a' || (byte > '\r' && byte < ' ' && byte != '\033')) {
            return true;
        }
    }
    return false;
}

void pd_reading_skip_stray(struct pd_reading *reading, struct pd_text line) {
    if (reading->source->line_is_open || pd_holds_control_bytes(line)) {
        pd_reading_skip_damaged(reading);
    } else {
        count_line(&reading->stray, reading->source->line_number);
    }
}

void pd_reading_count_stray(struct pd_reading *reading, uint64_t line_number) {
    count_line(&reading->stray, line_number);
}

void pd_reading_skip_damaged(struct pd_reading *reading) {
    if (reading->source->line_is_open) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                        "the file ends in the middle of a line, which was skipped");
    } else {
        count_line(&reading->damaged, reading->source->line_number);
    }
}

void pd_reading_warn_of_zeros(struct pd_reading *reading) {
    if (reading->source->zeroed_line) {
        pd_reading_warn(reading, PD_WARNING_DAMAGED, reading->source->zeroed_line,
                        "zero bytes have replaced some text, so an unknown part of the profile is lost");
    }
}

void pd_reading_warn(struct pd_reading *reading, enum pd_warning_code code, uint64_t line, const char *format, ...) {
    if (pd_has_warning(&reading->warnings, code)) {
        return;
    }
    struct pd_error said;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said.message, sizeof said.message, format, arguments);
    va_end(arguments);
    pd_warn(&reading->warnings, code, reading->name, line, "%s", said.message);
}

void pd_reading_set_error(struct pd_reading *reading, enum pd_place place, uint64_t position, const char *format, ...) {
    struct pd_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    if (place == PD_AT_FILE) {
        pd_error_set(reading->error, "%s: %s", reading->name, cause.message);
    } else {
        pd_error_set(reading->error, "%s: %s %llu: %s", reading->name, place == PD_AT_LINE ? "line" : "offset",
                     (unsigned long long)position, cause.message);
    }
}

void pd_reading_release(struct pd_reading *reading) {
    pd_source_free(reading->source);
    pd_profile_free(reading->profile);
    PD_EACH (run, reading->runs) {
        pd_profile_free(*run);
    }
    PD_RELEASE(reading->runs);
    pd_warnings_release(&reading->warnings);
    reading->source = NULL;
    reading->profile = NULL;
}
