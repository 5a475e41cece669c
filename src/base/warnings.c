#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    bool means_lost_cost;
} CODES[] = {
    [PD_WARNING_STRAY_LINES] = {"stray-lines", false},
    [PD_WARNING_CUT_SHORT] = {"cut-short", true},
    [PD_WARNING_DAMAGED] = {"damaged", true},
    [PD_WARNING_PARTIAL_LISTING] = {"partial-listing", true},
    [PD_WARNING_LOST_SAMPLES] = {"lost-samples", true},
    [PD_WARNING_TWO_COLUMNS] = {"two-columns", false},
    [PD_WARNING_DOUBTFUL_LINE] = {"doubtful-line", false},
    [PD_WARNING_UNRESOLVED_ADDRESSES] = {"unresolved-addresses", false},
    [PD_WARNING_UNVERIFIED_BINARY] = {"unverified-binary", false},
    [PD_WARNING_EXTERNAL_READER] = {"external-reader", false},
    [PD_WARNING_SKIPPED_INPUT] = {"skipped-input", false},
    [PD_WARNING_NOT_COMPARABLE] = {"not-comparable", false},
    [PD_WARNING_BROKEN_STACKS] = {"broken-stacks", false},
    [PD_WARNING_HIGH_OVERHEAD] = {"high-overhead", false},
    [PD_WARNING_UNSEEN_WAITING] = {"unseen-waiting", false},
    [PD_WARNING_SAME_PROGRAM] = {"same-program", false},
    [PD_WARNING_IGNORED_OPTION] = {"ignored-option", false},
    [PD_WARNING_DUPLICATE_RUN] = {"duplicate-run", false},
    [PD_WARNING_BROKEN_SOURCE_MAP] = {"broken-source-map", false},
    [PD_WARNING_STALE_SOURCE_MAP] = {"stale-source-map", false},
    [PD_WARNING_UNEVEN_SOURCE_MAPS] = {"uneven-source-maps", false},
    [PD_WARNING_IDLE_RUN] = {"idle-run", false},
    [PD_WARNING_UNEQUAL_LENGTHS] = {"unequal-lengths", false},
    [PD_WARNING_MISSING_SOURCE] = {"missing-source", false},
    [PD_WARNING_STALE_SOURCE] = {"stale-source", false},
    [PD_WARNING_UNPAIRED_LINES] = {"unpaired-lines", false},
    [PD_WARNING_VERSION_ORDER] = {"version-order", false},
    [PD_WARNING_MIXED_THREADS] = {"mixed-threads", false},
    [PD_WARNING_UNMARKED_PEAK] = {"unmarked-peak", false},
    [PD_WARNING_UNSEEN_ALLOCATIONS] = {"unseen-allocations", false},
    [PD_WARNING_EARLIER_ALLOCATIONS] = {"earlier-allocations", false},
    [PD_WARNING_UNTIMED_WORK] = {"untimed-work", false},
    [PD_WARNING_HIDDEN_BENCHMARK] = {"hidden-benchmark", false},
};

void pd_warn(pd_warnings *warnings, enum pd_warning_code code, const char *file, uint64_t line, const char *format,
             ...) {
    struct pd_warning warning = {.code = code, .file = file ? pd_text_copy(pd_text_of(file)) : NULL, .line = line};
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&warning.message, format, arguments) < 0) {
        pd_out_of_memory();
    }
    va_end(arguments);
    PD_PUSH(*warnings, warning);
}

bool pd_has_warning(const pd_warnings *warnings, enum pd_warning_code code) {
    PD_EACH (warning, *warnings) {
        if (warning->code == code) {
            return true;
        }
    }
    return false;
}

void pd_warnings_take(pd_warnings *into, pd_warnings *from) {
    PD_EACH (warning, *from) {
        PD_PUSH(*into, *warning);
    }
    PD_RELEASE(*from);
}

void pd_warnings_release(pd_warnings *warnings) {
    PD_EACH (warning, *warnings) {
        free(warning->message);
        free(warning->file);
    }
    PD_RELEASE(*warnings);
}

const char *pd_warning_name(enum pd_warning_code code) {
    return CODES[code].name;
}

void pd_warning_named(struct pd_text name, enum pd_warning_code *code) {
    for (size_t i = 0; i < PD_COUNT_OF(CODES); i++) {
        *code = pd_text_is(name, CODES[i].name) ? i : *code;
    }
}

bool pd_warning_means_lost_cost(enum pd_warning_code code) {
    return CODES[code].means_lost_cost;
}
