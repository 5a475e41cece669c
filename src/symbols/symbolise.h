/* Resolves addresses to a profile's frames. An address without a symbol becomes a function named by module and offset,
 * such as `app+0x1139`. */
#ifndef PD_SYMBOLISE_H
#define PD_SYMBOLISE_H

#include "model/profile.h"
#include "symbols/addresses.h"

/* Each format names frames as its own tools do, so that users can compare the figures. */
enum pd_symbol_style {
    PD_NAME_SYMBOLS,         /* as perf does: one frame for each address */
    PD_NAME_WITH_PARAMETERS, /* as opreport does: the same, with the parameters of C++ functions */
    PD_NAME_WITH_INLINES,    /* as pprof does: inlined functions are frames too */
};

struct pd_frame_range {
    pd_id first;
    uint32_t count;
};

/* Frames for each of a list of places, outermost first. A zeroed value is empty. */
struct pd_frame_lists {
    PD_ARRAY(struct pd_frame_range) ranges;
    pd_ids frames;
    char *unreadable_dwarf; /* the path of a binary whose DWARF could not be read, or NULL */
};

/* Fills `named`, by address id. Returns a sentence about what stayed unresolved, which the caller frees, or NULL. */
char *pd_symbolise(const struct pd_addresses *addresses, const struct pd_symbol_search *search,
                   enum pd_symbol_style style, struct pd_profile *profile, struct pd_frame_lists *named);

/* Pushes the frames of one place onto the stack `caller`, and returns the new stack. */
static inline pd_id pd_frame_lists_push(const struct pd_frame_lists *lists, pd_id place, struct pd_stacks *stacks,
                                        pd_id caller) {
    struct pd_frame_range range = lists->ranges.items[place];
    for (uint32_t i = 0; i < range.count; i++) {
        caller = pd_stacks_push(stacks, caller, lists->frames.items[range.first + i]);
    }
    return caller;
}

/* Prefetches the memory that pd_frame_lists_push will need a little later. */
static inline void pd_frame_lists_prefetch(const struct pd_frame_lists *lists, pd_id place,
                                           const struct pd_stacks *stacks, pd_id caller) {
    pd_stacks_prefetch(stacks, caller, lists->frames.items[lists->ranges.items[place].first]);
}

void pd_frame_lists_release(struct pd_frame_lists *lists);

#endif
