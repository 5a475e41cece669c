/* Recognises `perf script` text from its first lines, and finds out what kind of headers it has. */
#ifndef PD_PERF_SCRIPT_LAYOUT_H
#define PD_PERF_SCRIPT_LAYOUT_H

#include "base/text.h"

enum pd_perf_layout {
    PD_NOT_PERF_SCRIPT,
    PD_PERF_FULL_HEADERS,
    PD_PERF_SPARSE_HEADERS, /* too few fields to tell a header from other lines, as under `-F comm,ip,sym` */
    PD_PERF_NO_HEADERS,     /* stacks under `-F ip,sym`, whose headers are blank lines */
};

enum pd_perf_layout pd_perf_layout_of(struct pd_text start);

#endif
