#include "formats/pstats/sampled.h"

#include "model/graph.h"

enum { TIME, SAMPLES };

/* Where an entry is in the new profile. */
struct place {
    pd_vertex_id vertex;
    pd_sample_id line;
};

static double find_interval_ns(const struct pd_profile *entries) {
    double time_ns = 0;
    double samples = 0;
    for (pd_vertex_id entry = 0; entry < entries->vertices.count; entry++) {
        if (entries->vertices.items[entry].calls > 0) {
            time_ns += pd_metric_vertex_total(&entries->metrics.items[TIME], entry);
            samples += entries->vertices.items[entry].calls;
        }
    }
    return time_ns > 0 ? fmax(1, round(time_ns / samples)) : 1;
}

static struct place add_entry(struct pd_profile *profile, const struct pd_profile *entries, pd_vertex_id entry) {
    struct pd_vertex old = entries->vertices.items[entry];
    struct pd_function_text function = pd_profile_function_text(entries, old.function);
    uint32_t line = function.line;
    function.line = 0;
    struct place place = {pd_graph_vertex(profile, pd_profile_function(profile, function), PD_EMPTY_CONTEXT)};
    place.line = pd_graph_line_sample(profile, place.vertex, 0, line);
    pd_profile_add_cost(profile, place.line, TIME, pd_metric_sample_cost(&entries->metrics.items[TIME], old.sample));
    return place;
}

/* An edge is counted each time that it appears in a stack. */
static void add_edges(struct pd_profile *profile, const struct pd_profile *entries, const struct place *places,
                      double interval_ns) {
    PD_EACH (old, entries->edges) {
        struct place caller = places[old->caller];
        pd_vertex_id callee = places[old->callee].vertex;
        double time_ns = old->calls * interval_ns;
        pd_graph_add_edge_cost(profile, pd_graph_edge(profile, caller.vertex, callee), TIME,
                               (struct pd_edge_cost){PD_UNKNOWN, time_ns, time_ns});
    }
}

/* A line's total counts each sample once. So for a function with only one line, it is the function's total, even under
 * recursion. */
static void add_totals(struct pd_profile *profile, const struct pd_profile *entries, const struct place *places) {
    pd_graph_derive_totals(profile);
    profile->totals_unknown = false;
    struct pd_metric *time = &profile->metrics.items[TIME];
    const struct pd_metric *stated = &entries->metrics.items[TIME];
    size_t *line_counts = PD_NEW(size_t, profile->vertices.count);
    for (pd_vertex_id entry = 0; entry < entries->vertices.count; entry++) {
        line_counts[places[entry].vertex]++;
    }
    PD_EXTEND(time->vertex_totals, profile->vertices.count);
    for (pd_vertex_id entry = 0; entry < entries->vertices.count; entry++) {
        double total = pd_metric_vertex_total(stated, entry);
        double self = pd_metric_sample_cost(stated, entries->vertices.items[entry].sample);
        double *sum = &time->vertex_totals.items[places[entry].vertex];
        if (!profile->edges.count) {
            *sum += total;
        } else if (line_counts[places[entry].vertex] == 1) {
            *sum = total;
        }
        if (profile->detail.lines) {
            pd_graph_add_line_call_cost(profile, places[entry].line, TIME, total - self);
        }
    }
    free(line_counts);
}

struct pd_profile *pd_pstats_as_sampled(struct pd_profile *entries) {
    struct pd_profile *profile = pd_profile_new(entries->detail);
    pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
    pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    double interval_ns = find_interval_ns(entries);
    struct place *places = PD_NEW(struct place, entries->vertices.count);
    for (pd_vertex_id entry = 0; entry < entries->vertices.count; entry++) {
        places[entry] = add_entry(profile, entries, entry);
    }
    add_edges(profile, entries, places, interval_ns);
    add_totals(profile, entries, places);
    struct pd_metric *metrics = profile->metrics.items;
    pd_metric_scale(&metrics[SAMPLES], &metrics[TIME], 1 / interval_ns);
    metrics[TIME].sample_cost = metrics[TIME].period = metrics[SAMPLES].period = interval_ns;
    metrics[SAMPLES].counts_periods = true;
    free(places);
    pd_profile_free(entries);
    return profile;
}
