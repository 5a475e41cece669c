/* `perf script` records as folded stacks, named as FlameGraph's stackcollapse-perf.pl names them. */
#ifndef PD_COLLAPSE_H
#define PD_COLLAPSE_H

#include "compat/text_stacks.h"

struct pd_collapse_options {
    bool with_process_id;
    bool with_thread_id;
    bool marks_kernel;
    bool marks_jit;
    bool marks_all;         /* both of those */
    bool with_addresses;    /* of unknown symbols */
    bool with_inlined;      /* from addr2line */
    bool with_context;      /* the inlined frames' lines */
    bool with_source_lines; /* from the input */
    const char *event;      /* NULL for the first */
};

/* What the profile must be read with. */
struct pd_detail pd_collapse_detail(const struct pd_collapse_options *options);

/* The metric of an event as perf printed it or without its modifiers; PD_NONE if there is none. */
pd_id pd_collapse_find_event(const struct pd_profile *profile, const char *event);

PD_MUST_CHECK bool pd_collapse(struct pd_text_stacks *all, const struct pd_profile *profile, pd_id metric,
                               const struct pd_collapse_options *options, struct pd_error *error);

#endif
