/* The call tree of a study's rows, with both sides in one. */
#ifndef PD_TREE_H
#define PD_TREE_H

#include "query/figures.h"

enum pd_tree_order {
    PD_LARGEST_FIRST, /* by total cost, or by its change between two sides */
    PD_BY_NAME,
};

struct pd_tree_node {
    pd_id row; /* PD_NONE for the root */
    pd_id parent;
    uint32_t depth; /* 0 for the root */
    uint32_t end;   /* its descendants are the nodes after it and before this one */
    double self[2];
    double total[2];
};

/* Nodes are in preorder. The first is the root, whose total is the overall total; its self cost is that of samples
 * without a stack. Branches that cost nothing on any side are left out. */
struct pd_tree {
    PD_ARRAY(struct pd_tree_node) nodes;
    bool is_estimated;     /* estimated from a call graph */
    uint32_t cut_at_depth; /* a reversed tree that would be too large stops at this depth; else 0 */
};

struct pd_tree_plan {
    bool is_reversed;
    enum pd_tree_order order;
    double least_share; /* a node under this share of the run may absorb its descendants */
};

/* In a reversed tree the root's children are the functions that have self cost, and theirs are callers. A node's total
 * is the self cost that came by its path; only the root's children have self cost. */
struct pd_tree pd_tree_build(struct pd_selection selection, struct pd_tree_plan plan);
void pd_tree_release(struct pd_tree *tree);

/* Self and total as figures; calls are unknown. */
struct pd_figures pd_tree_figures(const struct pd_tree_node *node);

/* For each node, whether it is among the `limit` largest, or is an ancestor of one. The caller frees the array. */
bool *pd_tree_largest(const struct pd_study *study, const struct pd_tree *tree, size_t limit);

#define PD_REVERSED_TREE_BUDGET 8000000

#endif
