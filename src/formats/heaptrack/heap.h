/* Replays a program's allocations and releases, and gives each stack its costs. */
#ifndef PD_HEAPTRACK_HEAP_H
#define PD_HEAPTRACK_HEAP_H

#include "read/reading.h"

/* All allocations of one size from one stack. The file does not tell them apart. */
struct pd_allocation_site {
    uint64_t size;
    uint64_t live;
    /* Copying every site's count at each new peak would take quadratic time. Instead, a site saves its count when it
     * first changes after a peak. Until then, `live` is still its count at the peak. */
    uint64_t live_at_peak;
    uint64_t peaks_seen;
    /* These three count the events that have not been added to the profile yet. */
    uint64_t allocations;
    uint64_t releases;
    uint64_t temporaries;
    pd_stack_id stack;
    pd_context_id context;
};

/* Zeroed, it is empty. */
struct pd_heap {
    PD_ARRAY(struct pd_allocation_site) sites;
    pd_ids changed; /* the sites with events that are not in the profile yet */
    uint64_t bytes;
    uint64_t peak_bytes;
    uint64_t peaks;           /* how often the peak has risen */
    uint64_t last_allocation; /* its site plus 1, or 0 once anything was released */
};

static inline struct pd_allocation_site *pd_heap_change(struct pd_heap *heap, pd_id id) {
    struct pd_allocation_site *site = &heap->sites.items[id];
    if (site->peaks_seen != heap->peaks) {
        site->peaks_seen = heap->peaks;
        site->live_at_peak = site->live;
    }
    if (!(site->allocations | site->releases)) {
        PD_PUSH(heap->changed, id);
    }
    return site;
}

/* False if the heap would pass 2^64 bytes. */
static inline bool pd_heap_allocate(struct pd_heap *heap, pd_id id) {
    if (heap->sites.items[id].size > UINT64_MAX - heap->bytes) {
        return false;
    }
    struct pd_allocation_site *site = pd_heap_change(heap, id);
    site->live++;
    site->allocations++;
    heap->last_allocation = (uint64_t)id + 1;
    heap->bytes += site->size;
    if (heap->bytes > heap->peak_bytes) {
        heap->peak_bytes = heap->bytes;
        heap->peaks++;
    }
    return true;
}

/* False if the site has no live allocation. */
static inline bool pd_heap_free(struct pd_heap *heap, pd_id id) {
    if (!heap->sites.items[id].live) {
        return false;
    }
    struct pd_allocation_site *site = pd_heap_change(heap, id);
    site->live--;
    site->releases++;
    site->temporaries += heap->last_allocation == (uint64_t)id + 1;
    heap->last_allocation = 0;
    heap->bytes -= site->size;
    return true;
}

void pd_heap_add_metrics(struct pd_reading *reading);

/* Adds the events since the last call to the profile. They happened between `start_ms` and `end_ms`. That time is
 * divided among the sites by their numbers of events, in the order of each site's first event. */
void pd_heap_charge_changes(struct pd_heap *heap, struct pd_profile *profile, uint64_t start_ms, uint64_t end_ms);

/* Adds what each site held at the peak. Call it once, at the end. */
void pd_heap_charge_peak(const struct pd_heap *heap, struct pd_profile *profile);

void pd_heap_release(struct pd_heap *heap);

#endif
