#include "compare/flames.h"

const double PD_SHADE_SHARES[PD_STRONGEST_SHADE + 1] = {0, 0.001, 0.01, 0.03, 0.1};

/* The cost of the stacks that end at the node. A reversed tree's self costs say something else. */
static double ending_cost(const struct pd_flames *flames, pd_id at, size_t side) {
    const struct pd_tree_node *nodes = flames->tree.nodes.items;
    double cost = nodes[at].self[side];
    if (flames->is_reversed) {
        double passed_on = 0;
        for (pd_id child = at + 1; child < nodes[at].end; child = nodes[child].end) {
            passed_on += nodes[child].total[side];
        }
        cost = pd_difference(passed_on, nodes[at].total[side]);
    }
    return isnan(cost) ? 0 : cost;
}

static void measure_extents(struct pd_flames *flames) {
    for (size_t extent = 0; extent < flames->extent_count; extent++) {
        flames->extents[extent] = PD_NEW(double, flames->tree.nodes.count);
    }
    for (pd_id node = (pd_id)flames->tree.nodes.count; node-- > 0;) {
        double base = ending_cost(flames, node, PD_BASE);
        double head = flames->comparison ? ending_cost(flames, node, PD_HEAD) : 0;
        double change = flames->comparison ? pd_difference(base, head / flames->drift) : 0;
        const double own[] = {fabs(base), fabs(head), change > 0 ? change : 0, change < 0 ? -change : 0};
        flames->has_negative_costs |= base < 0 || head < 0;
        for (size_t extent = 0; extent < flames->extent_count; extent++) {
            double *widths = flames->extents[extent];
            widths[node] += own[extent];
            widths[flames->tree.nodes.items[node].parent] += node ? widths[node] : 0;
        }
    }
}

static double larger_side(const struct pd_flames *flames, pd_id node) {
    return fmax(flames->extents[PD_EXTENT_BASE][node], flames->comparison ? flames->extents[PD_EXTENT_HEAD][node] : 0);
}

double pd_drift_of(const struct pd_comparison *comparison) {
    return comparison && comparison->can_confirm ? comparison->machine.common_factor : 1;
}

struct pd_flames pd_flames_build(struct pd_selection selection, const struct pd_comparison *comparison,
                                 bool is_reversed, double least_share) {
    struct pd_flames flames = {
        .study = selection.study,
        .comparison = comparison,
        .tree = pd_tree_build(selection, (struct pd_tree_plan){is_reversed, PD_BY_NAME, least_share}),
        .is_reversed = is_reversed,
        .drift = pd_drift_of(comparison),
        .extent_count = comparison ? PD_EXTENT_COUNT : 1};
    measure_extents(&flames);
    flames.run_size = larger_side(&flames, 0);
    if (is_reversed && comparison) {
        flames.spenders = pd_ids_new(flames.tree.nodes.count);
        for (pd_id at = 1; at < flames.tree.nodes.count; at++) {
            const struct pd_tree_node *node = &flames.tree.nodes.items[at];
            flames.spenders[at] = node->depth == 1 ? node->row : flames.spenders[node->parent];
        }
    }
    return flames;
}

void pd_flames_release(struct pd_flames *flames) {
    pd_tree_release(&flames->tree);
    for (size_t extent = 0; extent < flames->extent_count; extent++) {
        free(flames->extents[extent]);
    }
    free(flames->spenders);
}

/* The row whose cost the node shows a part of. */
static pd_id subject_of(const struct pd_flames *flames, pd_id node) {
    return flames->is_reversed ? flames->spenders[node] : flames->tree.nodes.items[node].row;
}

static enum pd_scope scope_of(const struct pd_flames *flames) {
    return flames->is_reversed ? PD_SELF : PD_TOTAL;
}

static struct pd_test finding_of(const struct pd_flames *flames, pd_id node) {
    const struct pd_comparison *comparison = flames->comparison;
    return node ? comparison->findings[subject_of(flames, node)].results[scope_of(flames)] : comparison->kept.test;
}

/* If the test of the function's total cost finds nothing, the function may still be a cause. */
static struct pd_test evidence_of(const struct pd_flames *flames, pd_id node) {
    struct pd_test test = finding_of(flames, node);
    if (test.verdict != PD_NO_EVIDENCE || !node || flames->is_reversed) {
        return test;
    }
    PD_EACH (cause, flames->comparison->causes.all) {
        if (cause->row == subject_of(flames, node)) {
            return cause->test;
        }
    }
    return test;
}

enum pd_verdict pd_flames_verdict(const struct pd_flames *flames, pd_id node) {
    return evidence_of(flames, node).verdict;
}

double pd_flames_change(const struct pd_flames *flames, pd_id node) {
    const double *totals = flames->tree.nodes.items[node].total;
    double drift = node ? flames->drift : 1;
    double change = pd_difference(totals[PD_BASE], totals[PD_HEAD] / drift);
    if (!node || !flames->comparison->can_confirm) {
        return change;
    }
    /* The function's estimate corrects each run for its own speed. That correction is spread over the function's boxes,
     * so that they add up to the estimate. */
    const struct pd_cost *sides = flames->comparison->figures[subject_of(flames, node)].sides;
    double base = pd_cost_in(sides[PD_BASE], scope_of(flames));
    double head = pd_cost_in(sides[PD_HEAD], scope_of(flames)) / drift;
    double rest = pd_difference(pd_difference(base, head), finding_of(flames, node).estimate);
    double share = rest * (fabs(totals[PD_BASE]) + fabs(totals[PD_HEAD]) / drift) / (fabs(base) + fabs(head));
    return isfinite(share) ? change + share : change;
}

const char *pd_flames_tag(const struct pd_flames *flames, pd_id node) {
    pd_id row = flames->tree.nodes.items[node].row;
    if (!flames->comparison || !node) {
        return "";
    }
    if (flames->study->rows.items[row].is_renamed) {
        return "renamed";
    }
    if (flames->comparison->findings[row].results[PD_TOTAL].verdict == PD_MOVED) {
        return "moved";
    }
    const pd_function_id *functions = flames->study->rows.items[row].functions;
    return functions[PD_BASE] == PD_NONE ? "new" : functions[PD_HEAD] == PD_NONE ? "gone" : "";
}

static double shown_change(const struct pd_flames *flames, pd_id node, enum pd_extent extent) {
    if (extent == PD_EXTENT_GAIN || extent == PD_EXTENT_LOSS) {
        return (extent == PD_EXTENT_GAIN ? 1 : -1) * flames->extents[extent][node];
    }
    return pd_flames_change(flames, node);
}

int pd_shade_of_change(double change, double run_size) {
    int shade = PD_STRONGEST_SHADE;
    while (shade && fabs(change) < PD_SHADE_SHARES[shade] * run_size) {
        shade--;
    }
    return change < 0 ? -shade : shade;
}

int pd_flames_shade(const struct pd_flames *flames, pd_id node, enum pd_extent extent) {
    enum pd_verdict verdict = pd_flames_verdict(flames, node);
    double change = shown_change(flames, node, extent);
    if (!(fabs(change) > 0)) {
        return 0;
    }
    int shade = pd_shade_of_change(fabs(change), flames->run_size);
    if (flames->comparison->can_confirm) {
        /* A function's rise is no evidence for a fall in one of its boxes. */
        if (verdict == PD_NO_EVIDENCE || change * evidence_of(flames, node).estimate < 0) {
            return 0;
        }
        shade = verdict == PD_SUSPECT || !shade ? 1 : shade;
    }
    return change < 0 ? -shade : shade;
}

bool pd_flames_keep(const struct pd_flames *flames, struct pd_pruning pruning, pd_id node) {
    return node == 0 ||
           (flames->tree.nodes.items[node].depth <= pruning.deepest && larger_side(flames, node) > pruning.least_width);
}

struct pd_pruning pd_flames_prune(const struct pd_flames *flames, size_t budget, uint32_t deepest) {
    struct pd_pruning pruning = {0, deepest};
    for (;;) {
        size_t kept = 0;
        double thinnest = INFINITY;
        for (pd_id node = 0; node < flames->tree.nodes.count;) {
            if (pd_flames_keep(flames, pruning, node)) {
                kept++;
                thinnest = fmin(thinnest, larger_side(flames, node++));
            } else {
                node = flames->tree.nodes.items[node].end;
            }
        }
        if (kept <= budget) {
            return pruning;
        }
        pruning.least_width = fmax(fmax(thinnest, 1.25 * pruning.least_width), 1e-8 * flames->run_size);
    }
}
