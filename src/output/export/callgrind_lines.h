/* The cost lines of a callgrind file, from stacks or from a call graph, with all threads added up. */
#ifndef PD_CALLGRIND_LINES_H
#define PD_CALLGRIND_LINES_H

#include "model/profile.h"

/* As in Valgrind's own files, the recursive calls of a function get a separate record. A call graph has no such
 * records. */
struct pd_activation {
    pd_id function; /* PD_NONE for samples without a stack, and for the callee of self cost */
    uint32_t is_nested;
};

struct pd_cost_place {
    struct pd_activation owner;
    struct pd_activation callee;
    pd_id file; /* a string, or 0 for the owner's own */
    uint32_t line;
};

struct pd_cost_line {
    struct pd_cost_place place;
    double calls;
    size_t first_cost; /* in `costs`, where one for each metric follows */
};

struct pd_cost_lines {
    PD_ARRAY(struct pd_cost_line) all; /* by owner, then by file */
    PD_ARRAY(int64_t) costs;
    bool calls_unknown;
    bool call_costs_unknown; /* such costs are 0 */
};

/* `units` is by metric: the cost that a value of 1 stands for in the file. */
struct pd_cost_lines pd_cost_lines_find(const struct pd_profile *profile, const double *units);
void pd_cost_lines_release(struct pd_cost_lines *lines);

#endif
