/* Building a call graph: vertices, which are functions on threads, and the edges between them.
 *
 * Costs start at 0 and add up; adding PD_UNKNOWN makes one unknown for good. Calls start unknown, until some are added.
 * A reader either gives every vertex its total, or calls pd_graph_derive_totals, or sets `totals_unknown`. */
#ifndef PD_GRAPH_H
#define PD_GRAPH_H

#include "model/profile.h"

/* Makes the profile a graph. */
pd_id pd_graph_vertex(struct pd_profile *profile, pd_id function, pd_id thread);
pd_id pd_graph_edge(struct pd_profile *profile, pd_id caller_vertex, pd_id callee_vertex);

/* Starts loading what pd_graph_edge will look at. */
static inline void pd_graph_prefetch_edge(const struct pd_profile *profile, pd_id caller_vertex, pd_id callee_vertex) {
    pd_table_prefetch(&profile->edge_index, pd_key_of_ids(caller_vertex, callee_vertex, 0));
}

/* The sample that takes the vertex's self cost at one line, for pd_profile_add_cost. `file` is a string or 0. */
pd_id pd_graph_line_sample(struct pd_profile *profile, pd_id vertex, pd_id file, uint32_t line);

void pd_graph_add_self(struct pd_profile *profile, pd_id vertex, pd_id metric, double cost);
void pd_graph_add_total(struct pd_profile *profile, pd_id vertex, pd_id metric, double cost);
void pd_graph_add_edge_cost(struct pd_profile *profile, pd_id edge, pd_id metric, struct pd_edge_cost cost);

/* The calls on an edge do not add to those of its callee. */
void pd_graph_add_calls(struct pd_profile *profile, pd_id vertex, double calls);
void pd_graph_add_edge_calls(struct pd_profile *profile, pd_id edge, double calls);

/* Replaces all totals, for files whose edges count every nested call again. It needs each edge's cost in `entry`.
 *
 * A total is self plus the edges to other functions. In a cycle of several functions, a member that alone is called
 * from outside gets the members' self plus the edges that leave the cycle; other members' totals are unknown, as are
 * the totals of edges inside a cycle. A graph without edges gets `totals_unknown`. */
void pd_graph_derive_totals(struct pd_profile *profile);

/* Offers the vertices' calls as the metric `calls`, if any are known. */
void pd_graph_add_calls_metric(struct pd_profile *profile);

/* Each vertex's self cost, all lines together. The caller frees the array. */
double *pd_graph_self_costs(const struct pd_profile *profile, pd_id metric);

#endif
