/* All formats, in the order of probing. Those with a signature come first, since the last few accept many other
 * files. */
#include "read/format.h"

#include "base/buffer.h"

extern const struct pd_format pd_format_perf_data;
extern const struct pd_format pd_format_gperftools;
extern const struct pd_format pd_format_jfr;
extern const struct pd_format pd_format_stackprof;
extern const struct pd_format pd_format_pstats;
extern const struct pd_format pd_format_oparchive;
extern const struct pd_format pd_format_sleepy;
extern const struct pd_format pd_format_pprof;
extern const struct pd_format pd_format_trace_event;
extern const struct pd_format pd_format_speedscope;
extern const struct pd_format pd_format_cpuprofile;
extern const struct pd_format pd_format_firefox;
extern const struct pd_format pd_format_xhprof;
extern const struct pd_format pd_format_heapprofile;
extern const struct pd_format pd_format_dhat;
extern const struct pd_format pd_format_heaptrack;
extern const struct pd_format pd_format_massif;
extern const struct pd_format pd_format_sample;
extern const struct pd_format pd_format_callgrind;
extern const struct pd_format pd_format_fprof;
extern const struct pd_format pd_format_opreport;
extern const struct pd_format pd_format_vtune;
extern const struct pd_format pd_format_gprof;
extern const struct pd_format pd_format_mantid;
extern const struct pd_format pd_format_bpftrace;
extern const struct pd_format pd_format_perf_script;
extern const struct pd_format pd_format_dtrace;
extern const struct pd_format pd_format_folded;
extern const struct pd_format pd_format_diff_folded;

static const struct pd_format *const FORMATS[] = {
    &pd_format_perf_data,   &pd_format_jfr,         &pd_format_gperftools, &pd_format_pstats,
    &pd_format_oparchive,   &pd_format_sleepy,      &pd_format_pprof,      &pd_format_stackprof,
    &pd_format_xhprof,      &pd_format_trace_event, &pd_format_speedscope, &pd_format_cpuprofile,
    &pd_format_firefox,     &pd_format_heapprofile, &pd_format_dhat,       &pd_format_heaptrack,
    &pd_format_massif,      &pd_format_sample,      &pd_format_callgrind,  &pd_format_fprof,
    &pd_format_opreport,    &pd_format_vtune,       &pd_format_gprof,      &pd_format_mantid,
    &pd_format_bpftrace,    &pd_format_perf_script, &pd_format_dtrace,     &pd_format_folded,
    &pd_format_diff_folded,
};

const struct pd_format *pd_format_at(size_t index) {
    return index < PD_COUNT_OF(FORMATS) ? FORMATS[index] : NULL;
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
