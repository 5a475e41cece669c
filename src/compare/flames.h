/* The data of a flame graph: the width of each box of a call tree, and the change that its colour shows. */
#ifndef PD_FLAMES_H
#define PD_FLAMES_H

#include "compare/comparison.h"
#include "query/tree.h"

/* The widths of a node. Each is a sum over the stacks through it. A graph of one side has only the first. */
enum pd_extent {
    PD_EXTENT_BASE, /* the magnitudes of the costs: the node's total, unless some are negative */
    PD_EXTENT_HEAD,
    PD_EXTENT_GAIN, /* the rises of those stacks that cost more in the head, net of the drift */
    PD_EXTENT_LOSS, /* the falls of those that cost less */
    PD_EXTENT_COUNT,
};

struct pd_flames {
    const struct pd_study *study;
    const struct pd_comparison *comparison; /* NULL for a lone side */
    struct pd_tree tree;
    bool is_reversed;
    bool has_negative_costs;
    double drift; /* see pd_drift_of */
    size_t extent_count;
    double *extents[PD_EXTENT_COUNT]; /* by node */
    double run_size;                  /* the costlier side's width; shades depend on a change's share of it */
    pd_id *spenders;                  /* for each node of a reversed tree: the row whose self cost it shows */
};

/* `comparison` is in the selection's metric, and must outlive the flames. The descendants of a box that has less than
 * `least_share` of the run may be left out. */
struct pd_flames pd_flames_build(struct pd_selection selection, const struct pd_comparison *comparison,
                                 bool is_reversed, double least_share);
void pd_flames_release(struct pd_flames *flames);

/* The drift is the factor by which everything moved together, or 1 if there can be no verdicts. `comparison` may be
 * NULL. */
double pd_drift_of(const struct pd_comparison *comparison);

/* The change of the node's total cost, as its part of the estimate behind its verdict. Without verdicts it is the raw
 * change. The root's is always raw, since the verdict on the whole run includes the drift. web/report/graphs/changes.js
 * has the same rules. */
double pd_flames_change(const struct pd_flames *flames, pd_id node);

/* "new", "gone", "renamed", "moved" or "". */
const char *pd_flames_tag(const struct pd_flames *flames, pd_id node);

/* The verdict on the function's total cost, or else on the function as a cause. In a reversed tree, it is the verdict
 * on the self cost of the node's row in `spenders`. The root has the overall verdict. */
enum pd_verdict pd_flames_verdict(const struct pd_flames *flames, pd_id node);

enum { PD_STRONGEST_SHADE = 4 };

/* By shade: the least change that gets it, as a share of `run_size`. */
extern const double PD_SHADE_SHARES[PD_STRONGEST_SHADE + 1];

/* From -PD_STRONGEST_SHADE for the largest falls to PD_STRONGEST_SHADE for the largest rises. */
int pd_shade_of_change(double change, double run_size);

/* Positive for a rise and negative for a fall. It is 0 if verdicts are possible and do not support the change. The
 * node's verdict must not be PD_MOVED. */
int pd_flames_shade(const struct pd_flames *flames, pd_id node, enum pd_extent extent);

/* Keeps the root, and the nodes that are wider than `least_width` on some side and no deeper than `deepest`. */
struct pd_pruning {
    double least_width;
    uint32_t deepest;
};

/* A pruning that leaves no more than `budget` nodes. */
struct pd_pruning pd_flames_prune(const struct pd_flames *flames, size_t budget, uint32_t deepest);
bool pd_flames_keep(const struct pd_flames *flames, struct pd_pruning pruning, pd_id node);

#endif
