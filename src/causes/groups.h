/* The nodes, divided among the sets that were picked. A node belongs to the smallest picked set that holds it, so a
 * later pick can make an exception to an earlier one. Groups are tested on their real costs. */
#ifndef PD_NODE_GROUPS_H
#define PD_NODE_GROUPS_H

#include "base/tally.h"
#include "causes/sets.h"
#include "stats/moderated_t.h"

struct pd_group {
    pd_id set;
    struct pd_test test; /* without a verdict once it is excused, or merged into another */
    double means[2];     /* at equal speed */
    double raw[2];
    pd_id blamed;      /* a row, once causes/blame.h has found it */
    pd_id called_more; /* the row that it calls more or less often, or PD_NONE */
};

struct pd_node_groups {
    const struct pd_charged *charged;
    const struct pd_sets *sets;
    struct pd_noise noises[2]; /* by scope: for self sets, and for all others */
    struct pd_noise lenient;   /* for the self sets of `has_changed` */
    const bool *has_changed;   /* see pd_cause_plan */
    PD_ARRAY(struct pd_group) all;
    pd_id *of_node;    /* or PD_NONE */
    pd_id *taken_from; /* by node: its group before that, or PD_NONE */
    pd_doubles costs;  /* by group, then by run */
};

/* `noise` is that of the rows' self costs. Its speed may change later. */
struct pd_node_groups pd_node_groups_new(const struct pd_sets *sets, const struct pd_noise *noise,
                                         const bool *has_changed);
void pd_node_groups_release(struct pd_node_groups *groups);
void pd_node_groups_clear(struct pd_node_groups *groups);

/* Call pd_test_groups afterwards. */
void pd_add_group(struct pd_node_groups *groups, pd_id set);
void pd_test_groups(struct pd_node_groups *groups);

/* Tests the union. Two changes in one direction do not lose their verdict by being joined. */
void pd_merge_groups(struct pd_node_groups *groups, pd_id into, pd_id from);

/* Tests costs, which are by run, as those of this set. The summary is at equal speed. */
struct pd_test pd_test_set_costs(const struct pd_node_groups *groups, const struct pd_set *set, const double *costs,
                                 struct pd_summary *summary);

static inline const struct pd_set *pd_group_set(const struct pd_node_groups *groups, pd_id group) {
    return &groups->sets->all.items[groups->all.items[group].set];
}

static inline bool pd_group_has_changed(const struct pd_node_groups *groups, pd_id group) {
    return group != PD_NONE && groups->all.items[group].test.verdict != PD_NO_EVIDENCE;
}

/* Whether it is of stacks in a library that have none of the user's frames. */
bool pd_group_lacks_callers(const struct pd_node_groups *groups, pd_id group);

/* By node, net of the common factor. The caller frees the array. */
double *pd_node_changes(const struct pd_node_groups *groups);

/* The piece's part in a change, net of the common factor. */
static inline double pd_piece_change(const struct pd_node_groups *groups, const struct pd_piece *piece) {
    return piece->side == PD_BASE ? -piece->cost : piece->cost / groups->noises->speed->factor;
}

#endif
