/* The structure of a call graph: each vertex's outgoing edges, and the cycles. */
#ifndef PD_CYCLES_H
#define PD_CYCLES_H

#include "model/profile.h"

/* The edges that leave vertex v are edges[starts[v]] up to edges[starts[v + 1]]. */
struct pd_outgoing {
    uint32_t *starts;
    pd_edge_id *edges;
};

struct pd_outgoing pd_outgoing_find(const struct pd_profile *profile);
void pd_outgoing_release(struct pd_outgoing *outgoing);

/* Strongly connected components. A vertex that is in no cycle is one of size 1. Callees come before their callers. */
struct pd_cycles {
    size_t count;
    pd_id *of_vertex; /* by vertex: its component */
    uint32_t *sizes;
};

struct pd_cycles pd_cycles_find(const struct pd_profile *profile);
void pd_cycles_release(struct pd_cycles *cycles);

#endif
