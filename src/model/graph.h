/* Building a call graph: vertices, which are functions in contexts, and the edges between those of one context.
 *
 * `main` spends 2 itself, and calls `parse` 3 times for 8. Self costs lie in samples, and the rest in a metric's
 * columns:
 *
 *     vertices  function  sample  calls    self  total        edges  caller  callee  calls  entry
 *     0         main      0       unknown  2     10           0      0       1       3      8
 *     1         parse     1       3        8     8
 *
 * Costs start at 0 and add up; adding PD_UNKNOWN makes one unknown for good. Calls differ: they start unknown, and
 * adding PD_UNKNOWN changes nothing, so a count is the sum of its known parts and may be too low. A reader either gives
 * every vertex its total, or calls pd_graph_derive_totals, or sets `totals_unknown`. */
#ifndef PD_GRAPH_H
#define PD_GRAPH_H

#include "model/samples.h"

/* Makes the profile a graph. */
pd_vertex_id pd_graph_vertex(struct pd_profile *profile, pd_function_id function, pd_context_id context);
pd_edge_id pd_graph_edge(struct pd_profile *profile, pd_vertex_id caller_vertex, pd_vertex_id callee_vertex);

/* Makes room for that many in all. */
void pd_graph_reserve_vertices(struct pd_profile *profile, size_t count);
void pd_graph_reserve_edges(struct pd_profile *profile, size_t count);

/* Starts loading the vertex's calls and costs. */
void pd_graph_prefetch_vertex(const struct pd_profile *profile, pd_vertex_id vertex);

/* Starts loading what pd_graph_edge will look at. */
void pd_graph_prefetch_edge(const struct pd_profile *profile, pd_vertex_id caller_vertex, pd_vertex_id callee_vertex);

/* The sample that takes the vertex's self cost at one line, for pd_profile_add_cost. `file` may be 0. */
pd_sample_id pd_graph_line_sample(struct pd_profile *profile, pd_vertex_id vertex, pd_string_id file, uint32_t line);

/* The total cost of calls that were made from such a sample's line. */
static inline void pd_graph_add_line_call_cost(struct pd_profile *profile, pd_sample_id sample, pd_metric_id metric,
                                               double cost) {
    pd_column_add(&profile->metrics.items[metric].line_call_costs, sample, cost);
}

void pd_graph_add_self(struct pd_profile *profile, pd_vertex_id vertex, pd_metric_id metric, double cost);
void pd_graph_add_total(struct pd_profile *profile, pd_vertex_id vertex, pd_metric_id metric, double cost);
void pd_graph_add_edge_cost(struct pd_profile *profile, pd_edge_id edge, pd_metric_id metric, struct pd_edge_cost cost);

/* The calls on an edge do not add to those of its callee. */
void pd_graph_add_calls(struct pd_profile *profile, pd_vertex_id vertex, double calls);
void pd_graph_add_edge_calls(struct pd_profile *profile, pd_edge_id edge, double calls);

/* Replaces all totals, for files whose edges count every nested call again. It needs each edge's cost in `entry`.
 *
 * A total is self plus the edges to other functions. In a cycle of several functions, a member that alone is called
 * from outside gets the members' self plus the edges that leave the cycle; other members' totals are unknown, as are
 * the totals of edges inside a cycle. A graph without edges gets `totals_unknown`. */
void pd_graph_derive_totals(struct pd_profile *profile);

/* Offers the vertices' calls as the metric `calls`, if any are known. */
void pd_graph_add_calls_metric(struct pd_profile *profile);

/* Each vertex's self cost, all lines together. The caller frees the array. */
double *pd_graph_self_costs(const struct pd_profile *profile, pd_metric_id metric);

#endif
