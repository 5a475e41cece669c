/* Where the cost of a stack is charged. Frames are dropped that are not the user's own, that only one side has, or that
 * are too small for a test. What remains is a node of one tree that both sides share:
 *
 *     base  main;parse;scan;malloc      node main;parse   library malloc
 *     head  main;parse;scan_fast        node main;parse   newcomer scan_fast
 *
 * So library work, inlining, splits and wrappers all come down to the cost of `parse`. */
#ifndef PD_SITES_H
#define PD_SITES_H

#include "identity/origins.h"
#include "query/figures.h"

/* What stands first in a stack that has no frame left. As a frame, its id is the number of rows plus this. */
enum pd_stand_in {
    PD_IN_COLLECTOR,
    PD_IN_ONE_SIDED_CODE, /* below it, each large such function has its own node */
    PD_IN_LIBRARY,        /* and below this, each large library function */
    PD_IN_NO_PLACE,       /* idle time, and small functions without callers; never a cause */
    PD_STAND_IN_COUNT
};

struct pd_role {
    uint8_t origin; /* an enum pd_origin */
    bool is_large;
    bool is_kept;
    bool is_newcomer; /* own, named, and on one side only */
};

struct pd_site {
    pd_stack_id node;
    pd_id library;      /* the row by which the stack last left the user's code, or PD_NONE */
    pd_id newcomer;     /* the innermost such row below the node's frame, or PD_NONE */
    uint16_t allocates; /* wider than a bool, so that a site has no padding and can be a key */
    uint16_t collects;
};

#define PD_ROOT_SITE ((struct pd_site){PD_ROOT, PD_NONE, PD_NONE})

struct pd_sites {
    struct pd_stacks tree; /* its frames are rows and stand-ins */
    struct pd_role *roles; /* by row */
    size_t row_count;
    bool has_no_own_code; /* so all rows count as own */
};

/* By its name, its file or its module. */
bool pd_matches_any_part(const struct pd_regex *regex, struct pd_function_text text);

/* By row of one side or two: whether it is the user's code. `own` may be NULL. The caller frees the array. */
bool *pd_find_own_rows(const struct pd_study *study, const struct pd_regex *own);

/* `own` may be NULL. Functions whose total is below `least_cost` on both sides are too small. */
struct pd_sites pd_sites_new(struct pd_selection selection, const struct pd_regex *own, double least_cost);
void pd_sites_release(struct pd_sites *sites);

/* The site of a stack that goes on from `caller` to `row`. It is made of the next two functions. */
struct pd_site pd_site_of_call(struct pd_sites *sites, struct pd_site caller, pd_id row);

/* The same with the caller's node. It is written without branches, as roles follow no pattern that could be predicted.
 */
static inline struct pd_site pd_site_in_callee(struct pd_site caller, struct pd_role role, pd_id row) {
    /* PD_NONE has all bits set, so these masks turn an id into it. */
    pd_id if_own = -(pd_id)(role.origin == PD_OWN);
    pd_id if_kept = -(pd_id)role.is_kept;
    pd_id library = caller.library == PD_NONE ? row : caller.library;
    pd_id newcomer = role.is_newcomer ? row : caller.newcomer;
    bool collects = role.origin == PD_COLLECTOR;
    bool allocates = collects | (role.origin == PD_ALLOCATOR);
    return (struct pd_site){caller.node, library | if_own, newcomer | if_kept,
                            (uint16_t)((caller.allocates | allocates) & ~if_own),
                            (uint16_t)((caller.collects | collects) & ~if_own)};
}

/* The node of a call of a kept row. Direct recursion stays in one node. */
static inline pd_stack_id pd_node_of_call(struct pd_sites *sites, pd_stack_id caller, pd_id row) {
    return sites->tree.nodes.items[caller].frame == row ? caller : pd_stacks_push(&sites->tree, caller, row);
}

/* The node for cost that is spent at `site` in the function `leaf`. Never PD_ROOT. */
pd_stack_id pd_site_node(struct pd_sites *sites, struct pd_site site, pd_id leaf);

/* By node: the frame that calls the innermost `frame` on its way, or that this calls there; else PD_NONE. The caller
 * frees the array. */
pd_id *pd_adjacent_frames(const struct pd_sites *sites, pd_id frame, bool are_callers);

static inline size_t pd_frame_count(const struct pd_sites *sites) {
    return sites->row_count + PD_STAND_IN_COUNT;
}

static inline pd_id pd_stand_in_frame(const struct pd_sites *sites, enum pd_stand_in stand_in) {
    return (pd_id)sites->row_count + stand_in;
}

static inline pd_id pd_node_frame(const struct pd_sites *sites, pd_stack_id node) {
    return sites->tree.nodes.items[node].frame;
}

static inline pd_stack_id pd_node_parent(const struct pd_sites *sites, pd_stack_id node) {
    return sites->tree.nodes.items[node].parent;
}

static inline bool pd_frame_is_own(const struct pd_sites *sites, pd_id frame) {
    return frame < sites->row_count && sites->roles[frame].origin == PD_OWN;
}

#endif
