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
                          const struct pd_symbol_search *search, enum pd_symbol_style style,
                          struct pd_frame_lists *named) {
    char *unresolved = pd_symbolise(addresses, search, style, reading->profile, named);
    if (unresolved) {
        pd_reading_warn(reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0, "%s", unresolved);
    }
    free(unresolved);
    if (named->unreadable_dwarf) {
        pd_reading_warn(reading, PD_WARNING_MISSING_SOURCE, 0,
                        "the DWARF in %s cannot be read, so its lines and inlined functions are unknown",
                        named->unreadable_dwarf);
    }
}

enum { PREFETCH_DISTANCE = 16 };

/* Gives the new stack of each old one. The caller frees the array. */
static pd_id *rebuild_stacks(struct pd_profile *profile, const struct pd_frame_lists *named) {
    struct pd_stacks old = pd_profile_take_stacks(profile);
    struct pd_stacks *stacks = &profile->stacks;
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
    pd_id *stacks = rebuild_stacks(profile, named);
    pd_profile_move_samples(profile, stacks);
    free(stacks);
}
