#include "formats/heaptrack/heap.h"

enum { ALLOCATED, ALLOCATIONS, TEMPORARY, PEAK, LEAKED, METRIC_COUNT };

void pd_heap_add_metrics(struct pd_reading *reading) {
    static const char *const NAMES[METRIC_COUNT] = {"allocated", "allocations", "temporary", PD_PEAK_METRIC, "leaked"};
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        enum pd_unit unit = i == ALLOCATIONS || i == TEMPORARY ? PD_UNIT_COUNT : PD_UNIT_BYTES;
        pd_reading_metric(reading, pd_text_of(NAMES[i]), unit, PD_KIND_EXACT);
    }
    reading->profile->default_metric = PEAK;
}

void pd_heap_charge_changes(struct pd_heap *heap, struct pd_profile *profile, uint64_t start_ms, uint64_t end_ms) {
    double events = 0;
    PD_EACH (id, heap->changed) {
        events += (double)(heap->sites.items[*id].allocations + heap->sites.items[*id].releases);
    }
    double ns_per_event = (double)(end_ms - start_ms) * 1e6 / fmax(events, 1);
    double events_before = 0;
    PD_EACH (id, heap->changed) {
        struct pd_allocation_site *site = &heap->sites.items[*id];
        double size = (double)site->size;
        double allocations = (double)site->allocations;
        struct pd_new_sample sample = {site->stack, site->context,
                                       PD_VALUES({ALLOCATED, allocations * size}, {ALLOCATIONS, allocations},
                                                 {TEMPORARY, (double)site->temporaries},
                                                 {LEAKED, (allocations - (double)site->releases) * size})};
        double offset_ns = round(events_before * ns_per_event);
        events_before += allocations + (double)site->releases;
        pd_new_sample_set_time(&sample, (double)start_ms * 1e6 + offset_ns,
                               round(events_before * ns_per_event) - offset_ns);
        pd_profile_add_sample(profile, sample);
        site->allocations = site->releases = site->temporaries = 0;
    }
    heap->changed.count = 0;
}

void pd_heap_charge_peak(const struct pd_heap *heap, struct pd_profile *profile) {
    PD_EACH (site, heap->sites) {
        uint64_t held = site->peaks_seen == heap->peaks ? site->live_at_peak : site->live;
        if (held) {
            pd_profile_add_sample(profile, (struct pd_new_sample){site->stack, site->context,
                                                                  PD_VALUES({PEAK, (double)(held * site->size)})});
        }
    }
}

void pd_heap_release(struct pd_heap *heap) {
    PD_RELEASE(heap->sites);
    PD_RELEASE(heap->changed);
}
