#include "read/address_stacks.h"

#include <sys/stat.h>

struct pd_symbol_search pd_reading_symbol_search(const struct pd_reading *reading) {
    struct pd_symbol_search search = {.profile_path = reading->path,
                                      .binaries = reading->options->binaries,
                                      .binary_count = reading->options->binary_count};
    struct stat status;
    if (reading->source && fstat(reading->source->fd, &status) == 0 && S_ISREG(status.st_mode)) {
        search.recorded = status.st_mtim;
    }
    return search;
}

void pd_reading_symbolise(struct pd_reading *reading, const struct pd_addresses *addresses,
                          const struct pd_symbol_search *search, enum pd_naming style, struct pd_frame_lists *named) {
    char *unresolved = pd_symbolise(addresses, search, style, reading->profile, named);
    if (unresolved) {
        pd_reading_warn(reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0, "%s", unresolved);
    }
    free(unresolved);
}

enum { PREFETCH_DISTANCE = 16 };

/* Gives the new stack of each old one. The caller frees the array. */
static pd_id *rebuild_stacks(struct pd_stacks *stacks, const struct pd_frame_lists *named) {
    struct pd_stacks old = *stacks;
    pd_table_release(&old.later_children);
    pd_stacks_init(stacks);
    pd_id *rebuilt = PD_NEW(pd_id, old.nodes.count);
    for (size_t i = 1; i < old.nodes.count; i++) {
        if (i + PREFETCH_DISTANCE < old.nodes.count) {
            struct pd_stack coming = old.nodes.items[i + PREFETCH_DISTANCE];
            pd_frame_lists_prefetch(named, coming.frame, stacks, rebuilt[coming.parent]);
        }
        rebuilt[i] = pd_frame_lists_push(named, old.nodes.items[i].frame, stacks, rebuilt[old.nodes.items[i].parent]);
    }
    pd_stacks_release(&old);
    return rebuilt;
}

void pd_replace_places_by_frames(struct pd_profile *profile, const struct pd_frame_lists *named) {
    pd_table_release(&profile->sample_index);
    PD_RELEASE(profile->first_samples);
    pd_id *stacks = rebuild_stacks(&profile->stacks, named);
    size_t old_count = profile->samples.count;
    pd_id *samples = PD_NEW(pd_id, old_count);
    /* Samples only merge, so the new ones never overtake the old ones in the array. */
    profile->samples.count = 0;
    for (size_t i = 0; i < old_count; i++) {
        if (i + PREFETCH_DISTANCE < old_count) {
            struct pd_sample coming = profile->samples.items[i + PREFETCH_DISTANCE];
            pd_profile_prefetch_sample(profile, stacks[coming.stack], coming.thread);
        }
        struct pd_sample old = profile->samples.items[i];
        samples[i] = pd_profile_sample(profile, stacks[old.stack], old.thread);
    }
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        pd_doubles costs = profile->metrics.items[metric].sample_costs;
        profile->metrics.items[metric].sample_costs = (pd_doubles){0};
        for (size_t i = 0; i < costs.count; i++) {
            pd_profile_add_cost(profile, samples[i], metric, costs.items[i]);
        }
        PD_RELEASE(costs);
    }
    free(samples);
    free(stacks);
}
