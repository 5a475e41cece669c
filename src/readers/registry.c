/* The one list of formats. Those with a signature come first; the last few accept much that is not theirs. */
#include "readers/format.h"

#include "base/buffer.h"

extern const struct pd_format pd_format_perf_data __attribute__((weak));
extern const struct pd_format pd_format_gperftools __attribute__((weak));
extern const struct pd_format pd_format_pstats __attribute__((weak));
extern const struct pd_format pd_format_oparchive __attribute__((weak));
extern const struct pd_format pd_format_sleepy __attribute__((weak));
extern const struct pd_format pd_format_pprof __attribute__((weak));
extern const struct pd_format pd_format_trace_event __attribute__((weak));
extern const struct pd_format pd_format_speedscope __attribute__((weak));
extern const struct pd_format pd_format_cpuprofile __attribute__((weak));
extern const struct pd_format pd_format_firefox __attribute__((weak));
extern const struct pd_format pd_format_xhprof __attribute__((weak));
extern const struct pd_format pd_format_sample __attribute__((weak));
extern const struct pd_format pd_format_callgrind __attribute__((weak));
extern const struct pd_format pd_format_fprof __attribute__((weak));
extern const struct pd_format pd_format_opreport __attribute__((weak));
extern const struct pd_format pd_format_vtune __attribute__((weak));
extern const struct pd_format pd_format_gprof __attribute__((weak));
extern const struct pd_format pd_format_mantid __attribute__((weak));
extern const struct pd_format pd_format_bpftrace __attribute__((weak));
extern const struct pd_format pd_format_perf_script __attribute__((weak));
extern const struct pd_format pd_format_dtrace __attribute__((weak));
extern const struct pd_format pd_format_folded __attribute__((weak));
extern const struct pd_format pd_format_diff_folded __attribute__((weak));

static const struct pd_format *const FORMATS[] = {
    &pd_format_perf_data, &pd_format_gperftools, &pd_format_pstats,      &pd_format_oparchive,  &pd_format_sleepy,
    &pd_format_pprof,     &pd_format_xhprof,     &pd_format_trace_event, &pd_format_speedscope, &pd_format_cpuprofile,
    &pd_format_firefox,   &pd_format_sample,     &pd_format_callgrind,   &pd_format_fprof,      &pd_format_opreport,
    &pd_format_vtune,     &pd_format_gprof,      &pd_format_mantid,      &pd_format_bpftrace,   &pd_format_perf_script,
    &pd_format_dtrace,    &pd_format_folded,     &pd_format_diff_folded,
};

const struct pd_format *pd_format_at(size_t index) {
    for (size_t i = 0; i < PD_COUNT_OF(FORMATS); i++) {
        if (FORMATS[i] && index-- == 0) {
            return FORMATS[i];
        }
    }
    return NULL;
}

const struct pd_format *pd_format_named(const char *name) {
    for (size_t i = 0; pd_format_at(i); i++) {
        if (strcmp(pd_format_at(i)->name, name) == 0) {
            return pd_format_at(i);
        }
    }
    return NULL;
}

char *pd_format_names(void) {
    pd_buffer names = {0};
    for (size_t i = 0; pd_format_at(i); i++) {
        pd_buffer_format(&names, "%s%s", i ? ", " : "", pd_format_at(i)->name);
    }
    pd_buffer_string(&names);
    return names.items;
}
