/* A group is the nodes that belong to one of the sets that the search picked. Picked sets can overlap, so each node
 * belongs to the smallest one that holds it. A later pick can thus take nodes from an earlier one. Groups are tested on
 * their real costs, not on the scaled costs that the search picks by. */
#ifndef PD_NODE_GROUPS_H
#define PD_NODE_GROUPS_H

#include "base/tally.h"
#include "causes/sets.h"
#include "stats/moderated_t.h"

struct pd_group {
    pd_id set;
    struct pd_test test; /* has no verdict once the group is excused, or merged into another */
    double means[2];     /* at equal speed */
    double raw[2];
    pd_id blamed;      /* the row to name as the cause. Set by pd_blame_groups */
    pd_id called_more; /* the row that `blamed` calls more or less often, or PD_NONE */
};

struct pd_node_groups {
    const struct pd_charged *charged;
    const struct pd_sets *sets;
    struct pd_noise noises[2]; /* [PD_SELF] is for self sets, and [PD_TOTAL] for all other sets */
    struct pd_noise lenient;   /* replaces noises[PD_SELF] for the rows in `has_changed` */
    const bool *has_changed;   /* see pd_cause_plan */
    PD_ARRAY(struct pd_group) all;
    pd_id *of_node;    /* by node: its group, or PD_NONE */
    pd_id *taken_from; /* by node: the group that it was in before, or PD_NONE */
    pd_doubles costs;  /* by group, then by run */
};

/* `noise` describes the rows' self costs. The speed that it points to may be changed later. */
struct pd_node_groups pd_node_groups_new(const struct pd_sets *sets, const struct pd_noise *noise,
                                         const bool *has_changed);
void pd_node_groups_release(struct pd_node_groups *groups);
void pd_node_groups_clear(struct pd_node_groups *groups);

/* Call pd_test_groups afterwards. */
void pd_add_group(struct pd_node_groups *groups, pd_id set);
void pd_test_groups(struct pd_node_groups *groups);

/* Moves the nodes of `from` to `into`, and tests both again. If both changed in the same direction, the merged group
 * keeps their verdict even if the new test does not confirm it. */
void pd_merge_groups(struct pd_node_groups *groups, pd_id into, pd_id from);

/* Tests `costs`, which is by run, with the noise model for this set. The summary is corrected for the machine's
 * speed. */
struct pd_test pd_test_set_costs(const struct pd_node_groups *groups, const struct pd_set *set, const double *costs,
                                 struct pd_summary *summary);

static inline const struct pd_set *pd_group_set(const struct pd_node_groups *groups, pd_id group) {
    return &groups->sets->all.items[groups->all.items[group].set];
}

static inline bool pd_group_has_changed(const struct pd_node_groups *groups, pd_id group) {
    return group != PD_NONE && groups->all.items[group].test.verdict != PD_NO_EVIDENCE;
}

/* Whether the group's stacks are in a library and have none of the user's frames. */
bool pd_group_lacks_callers(const struct pd_node_groups *groups, pd_id group);

/* The change of each node, corrected for the common factor. The caller frees the array. */
double *pd_node_changes(const struct pd_node_groups *groups);

/* What the piece adds to head minus base, corrected for the common factor. */
static inline double pd_piece_change(const struct pd_node_groups *groups, const struct pd_piece *piece) {
    return piece->side == PD_BASE ? -piece->cost : piece->cost / groups->noises->speed->factor;
}

#endif
