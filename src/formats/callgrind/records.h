/* From a callgrind file's records to a call graph.
 *
 * Valgrind writes one function under several names: `f` for its outermost activation, `f'2` for those inside it, and
 * `f'caller` with --separate-callers. Here each such name is called a context. A function's contexts are kept separate
 * until the totals are known. */
#ifndef PD_CALLGRIND_RECORDS_H
#define PD_CALLGRIND_RECORDS_H

#include "formats/callgrind/headings.h"

/* Strings as the file gives them, and a thread. */
struct pd_callgrind_name {
    pd_id object;
    pd_id file;
    pd_id function;
    pd_id thread;
};

struct pd_callgrind_context {
    struct pd_callgrind_name name;
    pd_id vertex;      /* PD_NONE while it has no record */
    pd_id last_caller; /* a context, or PD_NONE */
    pd_id last_arc;    /* from that caller */
    bool is_nested;
};

/* Calls from one context to another. A pair of contexts has at most two arcs. */
struct pd_callgrind_arc {
    pd_id caller;
    pd_id callee;
    double calls;
};

/* The calls that one line makes to one function. */
struct pd_callgrind_call {
    struct pd_callgrind_name callee;
    double count;
    pd_id file;
    uint32_t line;
};

/* Ready for use once the first two fields are set and the rest zeroed. */
struct pd_callgrind_records {
    struct pd_profile *profile;
    const struct pd_callgrind_headings *headings;
    PD_ARRAY(struct pd_callgrind_context) contexts;
    PD_ARRAY(struct pd_callgrind_arc) arcs;
    pd_doubles arc_costs[PD_MAX_METRICS];
    pd_ids first_contexts;         /* by the string of a function's name: its first context, or PD_NONE */
    struct pd_table context_index; /* the further contexts */
    struct pd_table arc_index;     /* without the arcs of each caller's first record */
    bool is_first_record;          /* of the current context */
    bool has_recursion_marks;
};

/* The context that the coming lines belong to. */
pd_id pd_callgrind_open_record(struct pd_callgrind_records *records, struct pd_callgrind_name name);

/* Starts loading the likely context of a function's name, which a coming line will need. */
static inline void pd_callgrind_prefetch_context(const struct pd_callgrind_records *records, pd_id function) {
    if (function < records->first_contexts.count && records->first_contexts.items[function] != PD_NONE) {
        __builtin_prefetch(&records->contexts.items[records->first_contexts.items[function]]);
    }
}

/* `costs` has one item per event, in the file's unit. */
void pd_callgrind_add_self(struct pd_callgrind_records *records, pd_id context, pd_id file, uint32_t line,
                           const double *costs);
void pd_callgrind_add_call(struct pd_callgrind_records *records, pd_id context, struct pd_callgrind_call call,
                           const double *costs);

/* Gives the profile its edges, calls and totals. */
void pd_callgrind_finish_graph(struct pd_callgrind_records *records);

void pd_callgrind_records_release(struct pd_callgrind_records *records);

#endif
