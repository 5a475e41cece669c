#include "model/call_order.h"

#include <math.h>
#include <stdbool.h>

struct sorting {
    const struct pd_weighted_graph *graph;
    const double *priorities; /* by vertex */
};

static int heaviest_first(const void *left, const void *right, void *context) {
    const struct pd_weighted_graph *graph = context;
    const struct pd_weighted_call *a = &graph->calls[*(const pd_id *)left];
    const struct pd_weighted_call *b = &graph->calls[*(const pd_id *)right];
    int order = PD_ORDER(b->weight, a->weight);
    return order ? order : graph->compare(a->callee, b->callee, graph->context);
}

static int by_priority(const void *left, const void *right, void *context) {
    const struct sorting *sorting = context;
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    int order = PD_ORDER(sorting->priorities[b], sorting->priorities[a]);
    return order ? order : sorting->graph->compare(a, b, sorting->graph->context);
}

/* The order in which to start searches. Vertices without callers come first. The rest follow by how much of their cost
 * no caller accounts for, which finds the entry of a cycle that nothing calls. */
static pd_id *starting_vertices(const struct pd_weighted_graph *graph) {
    double *priorities = PD_NEW(double, graph->vertex_count);
    bool *is_called = PD_NEW(bool, graph->vertex_count);
    for (size_t i = 0; i < graph->call_count; i++) {
        struct pd_weighted_call call = graph->calls[i];
        priorities[call.caller] += call.weight;
        priorities[call.callee] -= call.weight;
        is_called[call.callee] |= call.caller != call.callee;
    }
    pd_id *vertices = pd_ids_new(graph->vertex_count);
    for (pd_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        priorities[vertex] = is_called[vertex] ? priorities[vertex] + fabs(graph->selves[vertex]) : INFINITY;
        vertices[vertex] = vertex;
    }
    pd_sort(vertices, graph->vertex_count, sizeof *vertices, by_priority, &(struct sorting){graph, priorities});
    free(priorities);
    free(is_called);
    return vertices;
}

/* Sorts the calls by caller, heaviest first. Those of vertex v lie from starts[v] up to starts[v + 1]. */
static pd_id *sort_calls(const struct pd_weighted_graph *graph, pd_id *starts) {
    pd_id *calls = PD_NEW(pd_id, graph->call_count);
    for (size_t i = 0; i < graph->call_count; i++) {
        starts[graph->calls[i].caller + 2]++;
    }
    for (size_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        starts[vertex + 2] += starts[vertex + 1];
    }
    for (pd_id i = 0; i < graph->call_count; i++) {
        calls[starts[graph->calls[i].caller + 1]++] = i;
    }
    for (size_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        pd_sort(calls + starts[vertex], starts[vertex + 1] - starts[vertex], sizeof *calls, heaviest_first, graph);
    }
    return calls;
}

/* The reverse postorder of a depth-first search that takes the heaviest calls first. */
pd_ids pd_order_callers_first(struct pd_weighted_graph graph) {
    pd_id *starts = PD_NEW(pd_id, graph.vertex_count + 2);
    pd_id *calls = sort_calls(&graph, starts);
    pd_id *roots = starting_vertices(&graph);
    pd_id *next_call = pd_ids_new(graph.vertex_count);
    pd_ids path = {0};
    pd_ids order = {0};
    for (size_t i = 0; i < graph.vertex_count; i++) {
        if (next_call[roots[i]] == PD_NONE) {
            PD_PUSH(path, roots[i]);
        }
        while (path.count) {
            pd_id vertex = PD_LAST(path);
            next_call[vertex] = next_call[vertex] == PD_NONE ? starts[vertex] : next_call[vertex];
            if (next_call[vertex] == starts[vertex + 1]) {
                PD_PUSH(order, vertex);
                path.count--;
                continue;
            }
            pd_id callee = graph.calls[calls[next_call[vertex]++]].callee;
            if (next_call[callee] == PD_NONE) {
                PD_PUSH(path, callee);
            }
        }
    }
    pd_ids_reverse(order.items, order.count);
    PD_RELEASE(path);
    free(next_call);
    free(roots);
    free(calls);
    free(starts);
    return order;
}
