/* `perf script` records as folded stacks, named as FlameGraph's stackcollapse-perf.pl names them. */
#ifndef PD_STACKCOLLAPSE_H
#define PD_STACKCOLLAPSE_H

#include "compat/text_stacks.h"
#include "read/reading.h"

struct pd_collapse_options {
    bool with_process_id;
    bool with_thread_id;
    bool marks_kernel;
    bool marks_jit;
    bool marks_all;         /* both kernel and JIT frames */
    bool with_addresses;    /* of unknown symbols */
    bool with_inlined;      /* from addr2line */
    bool with_context;      /* the inlined frames' lines */
    bool with_source_lines; /* from the input */
    const char *event;      /* NULL for the first */
};

/* The options with which the files must be read. Warns of command-line options that have no effect. */
struct pd_read_options pd_collapse_reading(const struct pd_collapse_options *options, pd_warnings *warnings);

/* Merges the other profiles into the first, and folds the result. If the input has several events and the options name
 * none, `*default_event` is the one that was counted; else NULL. */
PD_MUST_CHECK bool pd_collapse(struct pd_text_stacks *all, const pd_profiles *profiles,
                               const struct pd_collapse_options *options, const char **default_event,
                               struct pd_error *error);

#endif
