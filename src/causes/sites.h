/* Simplifies stacks for the search for causes. A frame is "kept" if its function is the user's own, exists on both
 * sides, and is large enough to test. The kept frames of a stack form a "node" in one tree that both sides share. A
 * "site" is a node together with a few facts about the dropped frames below it:
 *
 *     base  main;parse;scan;malloc      node main;parse   library malloc
 *     head  main;parse;scan_fast        node main;parse   newcomer scan_fast
 *
 * A "newcomer" is a named own function that only one side has, whether the head or the base. So `scan` is one too.
 * Library calls, inlining, splits and new wrappers all count as the cost of `parse`. */
#ifndef PD_SITES_H
#define PD_SITES_H

#include "identity/origins.h"
#include "query/figures.h"

/* A stack without any kept frame gets a "stand-in": an artificial frame that says what kind of stack it is. The id of
 * that frame is the number of rows plus this value. */
enum pd_stand_in {
    PD_IN_COLLECTOR,
    PD_IN_ONE_SIDED_CODE, /* each large newcomer has a node below this one */
    PD_IN_LIBRARY,        /* each large library function has a node below this one */
    PD_IN_NO_PLACE,       /* idle time, and small functions without callers; never a cause */
    PD_STAND_IN_COUNT
};

/* How the simplification treats one row. */
struct pd_role {
    uint8_t origin; /* an enum pd_origin */
    bool is_large;
    bool is_kept;
    bool is_newcomer; /* own, named, and on one side only */
};

struct pd_site {
    pd_stack_id node;
    pd_id library;  /* the first library row after the last own frame, or PD_NONE */
    pd_id newcomer; /* the innermost newcomer below the last kept frame, or PD_NONE */
    /* Whether the frames after the last own one include an allocator or a collector, and whether they include a
     * collector. These are wider than bool, so that a site has no padding and can be a hash key. */
    uint16_t allocates;
    uint16_t collects;
};

#define PD_ROOT_SITE ((struct pd_site){PD_ROOT, PD_NONE, PD_NONE})

struct pd_sites {
    struct pd_stacks tree; /* its frames are rows and stand-ins */
    struct pd_role *roles; /* by row */
    size_t row_count;
    bool has_no_own_code; /* no own row is large, so all rows but idle ones count as own */
};

/* Whether the regex matches the function's name, file or module. */
bool pd_matches_any_part(const struct pd_regex *regex, struct pd_function_text text);

/* By row: whether it is the user's code. The study may have one side or two, and `own` may be NULL. The caller frees
 * the array. */
bool *pd_find_own_rows(const struct pd_study *study, const struct pd_regex *own);

/* `own` may be NULL. Functions whose total is below `least_cost` on both sides are too small. */
struct pd_sites pd_sites_new(struct pd_selection selection, const struct pd_regex *own, double least_cost);
void pd_sites_release(struct pd_sites *sites);

/* The site of the stack in which `caller` calls `row`. It combines the next two functions. */
struct pd_site pd_site_of_call(struct pd_sites *sites, struct pd_site caller, pd_id row);

/* Like pd_site_of_call, but leaves the node as the caller's. It has no branches, because the processor cannot predict
 * the roles. */
static inline struct pd_site pd_site_in_callee(struct pd_site caller, struct pd_role role, pd_id row) {
    /* Each mask is all ones or all zeros. PD_NONE is all ones, so OR with a set mask gives PD_NONE. */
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

/* The node for cost that is spent at `site` in the function `leaf`. It is never PD_ROOT, since a stack without kept
 * frames gets a stand-in. */
pd_stack_id pd_site_node(struct pd_sites *sites, struct pd_site site, pd_id leaf);

/* By node: the caller of the innermost `frame` on the node's stack, or its callee if `are_callers` is false. It is
 * PD_NONE where the stack has no such neighbour. The caller frees the array. */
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

/* The node in which `caller` calls `row`, which must be kept. Direct recursion stays in one node. */
static inline pd_stack_id pd_node_of_call(struct pd_sites *sites, pd_stack_id caller, pd_id row) {
    return pd_node_frame(sites, caller) == row ? caller : pd_stacks_push(&sites->tree, caller, row);
}

static inline bool pd_frame_is_own(const struct pd_sites *sites, pd_id frame) {
    return frame < sites->row_count && sites->roles[frame].origin == PD_OWN;
}

#endif
