/* A profile without `raw`, which is a call graph. */
#include "model/graph.h"
#include "formats/stackprof/frames.h"
#include "model/cycles.h"

static pd_vertex_id vertex_of(const struct pd_stackprof *stackprof, const struct pd_stackprof_frame *frame) {
    return pd_graph_vertex(stackprof->reading->profile, frame->function, PD_EMPTY_CONTEXT);
}

static void add_self(const struct pd_stackprof *stackprof, const struct pd_stackprof_frame *frame) {
    struct pd_profile *profile = stackprof->reading->profile;
    pd_vertex_id vertex = vertex_of(stackprof, frame);
    double without_line = frame->self;
    struct pd_json_cursor lines = pd_json_members(frame->lines);
    for (struct pd_stackprof_line line; profile->detail.lines && pd_stackprof_next_line(&lines, &line);) {
        pd_sample_id sample = pd_graph_line_sample(profile, vertex, 0, line.number);
        double self = fmin(line.self, without_line);
        pd_profile_add_cost(profile, sample, stackprof->metric, self);
        pd_graph_add_line_call_cost(profile, sample, stackprof->metric, line.total - line.self);
        without_line -= self;
    }
    pd_graph_add_self(profile, vertex, stackprof->metric, without_line);
}

static bool add_edges(const struct pd_stackprof *stackprof, const struct pd_stackprof_frame *frame) {
    struct pd_profile *profile = stackprof->reading->profile;
    struct pd_text id;
    struct pd_json value;
    for (struct pd_json_cursor edges = pd_json_members(frame->edges); pd_json_next_member(&edges, &id, &value);) {
        pd_id callee = pd_stackprof_frame_of_key(stackprof, id);
        double count;
        if (callee == PD_NONE || !pd_json_number(value, &count) || count < 0) {
            return pd_reading_fail_file(stackprof->reading, "frames.%.*s.edges.%.*s: expected a frame's id and a count",
                                        PD_SHOW(frame->id), PD_SHOW(id));
        }
        pd_vertex_id caller = vertex_of(stackprof, frame);
        pd_edge_id edge = pd_graph_edge(profile, caller, vertex_of(stackprof, &stackprof->frames.items[callee]));
        pd_graph_add_edge_cost(profile, edge, stackprof->metric, (struct pd_edge_cost){PD_UNKNOWN, .entry = count});
    }
    return true;
}

/* Several frames can be one function. Their totals add up unless one can run inside another, as a block does inside its
 * method; in that case the largest is used. */
static void set_totals(const struct pd_stackprof *stackprof) {
    struct pd_profile *profile = stackprof->reading->profile;
    struct pd_cycles cycles = pd_cycles_find(profile);
    bool *calls_itself = PD_NEW(bool, profile->vertices.count);
    PD_EACH (edge, profile->edges) {
        calls_itself[edge->caller] |= cycles.of_vertex[edge->caller] == cycles.of_vertex[edge->callee];
    }
    pd_doubles *totals = &profile->metrics.items[stackprof->metric].vertex_totals;
    totals->count = 0;
    PD_EXTEND(*totals, profile->vertices.count);
    PD_EACH (frame, stackprof->frames) {
        pd_vertex_id vertex = vertex_of(stackprof, frame);
        double *total = &totals->items[vertex];
        *total = calls_itself[vertex] ? fmax(*total, frame->total) : *total + frame->total;
    }
    double *selves = pd_graph_self_costs(profile, stackprof->metric);
    for (size_t vertex = 0; vertex < totals->count; vertex++) {
        totals->items[vertex] = fmax(totals->items[vertex], selves[vertex]);
    }
    profile->totals_unknown = false;
    free(selves);
    free(calls_itself);
    pd_cycles_release(&cycles);
}

bool pd_stackprof_read_graph(struct pd_stackprof *stackprof, double frameless) {
    struct pd_profile *profile = stackprof->reading->profile;
    PD_EACH (frame, stackprof->frames) {
        add_self(stackprof, frame);
        if (!add_edges(stackprof, frame)) {
            return false;
        }
    }
    if (frameless > 0) {
        pd_profile_add_cost(profile, pd_profile_sample(profile, PD_ROOT, PD_EMPTY_CONTEXT), stackprof->metric,
                            frameless);
    }
    pd_graph_derive_totals(profile); /* for the edges' totals; set_totals replaces the functions' */
    set_totals(stackprof);
    return true;
}
