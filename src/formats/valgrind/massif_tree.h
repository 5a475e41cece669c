/* The tree of one of massif's snapshots. It is upside down: the root is the allocator, and children are callers.
 *
 *     n2: 9600 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n1: 9000 0x1094B9: load(int) (app.cpp:14)
 *       n0: 9000 0x109382: main (app.cpp:65)
 *      n0: 600 in 2 places, all below massif's threshold (1.00%) */
#ifndef PD_MASSIF_TREE_H
#define PD_MASSIF_TREE_H

#include "read/reading.h"

struct pd_massif_node {
    pd_id parent; /* PD_NONE for the root */
    uint64_t children_to_come;
    uint64_t own_bytes; /* its bytes minus those of its children */
    size_t label_start;
    size_t label_size;
};

/* Labels are kept as text, since only the peak's tree needs them parsed. A zeroed tree is empty. */
struct pd_massif_tree {
    PD_ARRAY(struct pd_massif_node) nodes;
    pd_buffer labels;
    pd_ids open; /* the path to the node whose child comes next */
};

/* Whether the line starts as a node does. */
bool pd_is_massif_node(struct pd_text line);

bool pd_massif_tree_add(struct pd_massif_tree *tree, struct pd_reading *reading, struct pd_text line);

static inline bool pd_massif_tree_is_whole(const struct pd_massif_tree *tree) {
    return tree->nodes.count && !tree->open.count;
}

struct pd_massif_totals {
    double bytes;
    double bytes_below_threshold;
    double threshold; /* as a share; 0 if nothing is below it */
};

/* Adds its bytes to the profile's only metric. */
struct pd_massif_totals pd_massif_tree_charge(const struct pd_massif_tree *tree, struct pd_profile *profile);

void pd_massif_tree_release(struct pd_massif_tree *tree);

#endif
