#include "model/cycles.h"

struct pd_outgoing pd_outgoing_find(const struct pd_profile *profile) {
    struct pd_outgoing outgoing = {PD_NEW(uint32_t, profile->vertices.count + 2),
                                   PD_NEW(pd_edge_id, profile->edges.count)};
    PD_EACH (edge, profile->edges) {
        outgoing.starts[edge->caller + 2]++;
    }
    for (size_t vertex = 0; vertex < profile->vertices.count; vertex++) {
        outgoing.starts[vertex + 2] += outgoing.starts[vertex + 1];
    }
    for (pd_edge_id edge = 0; edge < profile->edges.count; edge++) {
        outgoing.edges[outgoing.starts[profile->edges.items[edge].caller + 1]++] = edge;
    }
    return outgoing;
}

void pd_outgoing_release(struct pd_outgoing *outgoing) {
    free(outgoing->starts);
    free(outgoing->edges);
}

/* Tarjan's algorithm, with its recursion kept in `path`. */
struct search {
    const struct pd_profile *profile;
    struct pd_outgoing outgoing;
    struct pd_cycles cycles;
    pd_id *arrival;  /* by vertex: the order in which it was reached, or PD_NONE */
    pd_id *earliest; /* by vertex: the lowest `arrival` of an open vertex that it can reach */
    pd_id *next_edge;
    pd_id arrivals;
    pd_ids path;
    pd_ids open; /* reached, but in no component yet */
};

static void arrive(struct search *search, pd_vertex_id vertex) {
    search->arrival[vertex] = search->earliest[vertex] = search->arrivals++;
    search->next_edge[vertex] = search->outgoing.starts[vertex];
    PD_PUSH(search->path, vertex);
    PD_PUSH(search->open, vertex);
}

static void lower(pd_id *value, pd_id bound) {
    *value = bound < *value ? bound : *value;
}

static void leave(struct search *search, pd_vertex_id vertex) {
    if (--search->path.count) {
        lower(&search->earliest[PD_LAST(search->path)], search->earliest[vertex]);
    }
    if (search->earliest[vertex] != search->arrival[vertex]) {
        return;
    }
    for (pd_vertex_id member = PD_NONE; member != vertex;) {
        member = search->open.items[--search->open.count];
        search->cycles.of_vertex[member] = (pd_id)search->cycles.count;
        search->cycles.sizes[search->cycles.count]++;
    }
    search->cycles.count++;
}

static void explore(struct search *search, pd_vertex_id start) {
    arrive(search, start);
    while (search->path.count) {
        pd_vertex_id vertex = PD_LAST(search->path);
        if (search->next_edge[vertex] == search->outgoing.starts[vertex + 1]) {
            leave(search, vertex);
            continue;
        }
        pd_vertex_id callee = search->profile->edges.items[search->outgoing.edges[search->next_edge[vertex]++]].callee;
        if (search->arrival[callee] == PD_NONE) {
            arrive(search, callee);
        } else if (search->cycles.of_vertex[callee] == PD_NONE) {
            lower(&search->earliest[vertex], search->arrival[callee]);
        }
    }
}

struct pd_cycles pd_cycles_find(const struct pd_profile *profile) {
    size_t count = profile->vertices.count;
    struct search search = {.profile = profile,
                            .outgoing = pd_outgoing_find(profile),
                            .cycles = {0, pd_ids_new(count), PD_NEW(uint32_t, count)},
                            .arrival = pd_ids_new(count),
                            .earliest = pd_ids_new(count),
                            .next_edge = pd_ids_new(count)};
    for (pd_vertex_id vertex = 0; vertex < count; vertex++) {
        if (search.arrival[vertex] == PD_NONE) {
            explore(&search, vertex);
        }
    }
    pd_outgoing_release(&search.outgoing);
    free(search.arrival);
    free(search.earliest);
    free(search.next_edge);
    PD_RELEASE(search.path);
    PD_RELEASE(search.open);
    return search.cycles;
}

void pd_cycles_release(struct pd_cycles *cycles) {
    free(cycles->of_vertex);
    free(cycles->sizes);
}
