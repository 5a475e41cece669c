#include "formats/opreport/listing.h"

#include "model/graph.h"

pd_id pd_opreport_add_event(struct pd_reading *reading, struct pd_text name, double period) {
    /* One event can be counted twice, with different unit masks. */
    pd_buffer unique = {0};
    pd_buffer_format(&unique, "%.*s", PD_SHOW(name));
    for (int n = 2; pd_profile_find_metric(reading->profile, pd_buffer_text(&unique)) != PD_NONE; n++) {
        unique.count = 0;
        pd_buffer_format(&unique, "%.*s#%d", PD_SHOW(name), n);
    }
    pd_id metric = pd_reading_metric(reading, pd_buffer_text(&unique), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    PD_RELEASE(unique);
    if (metric != PD_NONE) {
        reading->profile->metrics.items[metric].period = period;
        reading->profile->metrics.items[metric].counts_periods = period > 0;
    }
    return metric;
}

void pd_opreport_mark_listed(struct pd_opreport_listing *listing, pd_id function) {
    PD_EXTEND(listing->is_listed, (size_t)function + 1);
    listing->is_listed.items[function] = true;
}

void pd_opreport_add_arc(struct pd_opreport_listing *listing, struct pd_profile *profile, pd_id listed,
                         enum pd_opreport_side side, pd_id other, pd_id metric, double samples) {
    pd_id edge =
        side == PD_OPREPORT_CALLERS ? pd_graph_edge(profile, other, listed) : pd_graph_edge(profile, listed, other);
    pd_id arc = pd_table_intern(&listing->arc_index, pd_key_of_ids(edge, metric, 0), listing->arcs.count);
    if (arc == listing->arcs.count) {
        PD_PUSH(listing->arcs, (struct pd_opreport_arc){edge, metric});
    }
    listing->arcs.items[arc].samples[side] += samples;
}

/* A function below the threshold has no self cost or callees listed, so its total is unknown. */
static void forget_totals_of_unlisted(const struct pd_opreport_listing *listing, struct pd_profile *profile) {
    for (pd_id vertex = 0; vertex < profile->vertices.count; vertex++) {
        pd_id function = profile->vertices.items[vertex].function;
        bool is_listed = function < listing->is_listed.count && listing->is_listed.items[function];
        for (pd_id metric = 0; !is_listed && metric < profile->metrics.count; metric++) {
            pd_graph_add_total(profile, vertex, metric, PD_UNKNOWN);
        }
    }
}

void pd_opreport_add_samples_metric(struct pd_profile *profile) {
    if (profile->metrics.count == 1 && pd_profile_find_metric(profile, pd_text_of("samples")) == PD_NONE) {
        pd_id samples = pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
        const struct pd_metric *event = &profile->metrics.items[0];
        pd_metric_scale(&profile->metrics.items[samples], event, 1);
        profile->metrics.items[samples].period = event->period;
        profile->metrics.items[samples].counts_periods = event->counts_periods;
        pd_metadata_set(&profile->metadata, PD_KEY_EVENT, pd_text_of(event->name));
    }
}

void pd_opreport_finish(const struct pd_opreport_listing *listing, struct pd_profile *profile) {
    PD_EACH (arc, listing->arcs) {
        double samples = fmax(arc->samples[PD_OPREPORT_CALLERS], arc->samples[PD_OPREPORT_CALLEES]);
        pd_graph_add_edge_cost(profile, arc->edge, arc->metric, (struct pd_edge_cost){PD_UNKNOWN, 0, samples});
    }
    pd_graph_derive_totals(profile);
    forget_totals_of_unlisted(listing, profile);
    pd_opreport_add_samples_metric(profile);
}

void pd_opreport_listing_release(struct pd_opreport_listing *listing) {
    PD_RELEASE(listing->arcs);
    pd_table_release(&listing->arc_index);
    PD_RELEASE(listing->is_listed);
}
