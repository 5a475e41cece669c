#include "query/tree.h"

#include "model/estimate.h"
#include "query/ranking.h"

/* The tree under construction, as stacks whose frames are rows. */
struct draft {
    struct pd_selection selection;
    struct pd_stacks stacks;
    pd_doubles ending[2]; /* by stack: the cost that ends there, summed over runs */
};

static void release_draft(struct draft *draft) {
    pd_stacks_release(&draft->stacks);
    PD_RELEASE(draft->ending[PD_BASE]);
    PD_RELEASE(draft->ending[PD_HEAD]);
}

static void extend_costs(struct draft *draft) {
    PD_EXTEND(draft->ending[PD_BASE], draft->stacks.nodes.count);
    PD_EXTEND(draft->ending[PD_HEAD], draft->stacks.nodes.count);
}

static void add_side(struct draft *draft, struct pd_slice slice, size_t side) {
    const struct pd_stacks *stacks = &slice.profile->stacks;
    double *costs = pd_stack_costs(slice);
    pd_id *places = PD_NEW(pd_id, stacks->nodes.count); /* first 1 for a stack with cost in or under it */
    for (size_t stack = stacks->nodes.count - 1; stack > 0; stack--) {
        places[stack] |= costs[stack] != 0;
        places[stacks->nodes.items[stack].parent] |= places[stack];
    }
    places[PD_ROOT] = PD_ROOT;
    for (pd_id stack = 1; stack < stacks->nodes.count; stack++) {
        if (places[stack]) {
            pd_id row = draft->selection.study->sides[side].row_of[pd_profile_leaf_function(slice.profile, stack)];
            places[stack] = pd_stacks_push(&draft->stacks, places[stacks->nodes.items[stack].parent], row);
        }
    }
    extend_costs(draft);
    for (pd_id stack = 0; stack < stacks->nodes.count; stack++) {
        draft->ending[side].items[places[stack]] += costs[stack];
    }
    free(places);
    free(costs);
}

static bool has_own_cost(const struct draft *draft, size_t stack) {
    return draft->ending[PD_BASE].items[stack] != 0 || draft->ending[PD_HEAD].items[stack] != 0;
}

/* Reversed stacks share few nodes, so the tree can be huge. Returns the depth at which to cut it, or 0 if it all fits
 * in the budget. */
static uint32_t affordable_depth(const struct draft *draft) {
    size_t count = draft->stacks.nodes.count;
    uint32_t *depths = pd_stacks_depths(&draft->stacks);
    uint32_t *ending_at = PD_NEW(uint32_t, count + 1);
    size_t reaching = 0;
    for (size_t stack = 1; stack < count; stack++) {
        ending_at[depths[stack]] += has_own_cost(draft, stack);
        reaching += has_own_cost(draft, stack);
    }
    uint32_t depth = 0;
    for (size_t spent = 0; reaching && (!depth || spent + reaching <= PD_REVERSED_TREE_BUDGET);) {
        spent += reaching;
        reaching -= ending_at[++depth];
    }
    free(depths);
    free(ending_at);
    return reaching ? depth : 0;
}

static struct draft reverse(struct draft *draft, uint32_t depth_limit) {
    struct draft reversed = {.selection = draft->selection};
    pd_stacks_init(&reversed.stacks);
    const struct pd_stack *nodes = draft->stacks.nodes.items;
    for (pd_id stack = 0; stack < draft->stacks.nodes.count; stack++) {
        if (!has_own_cost(draft, stack)) {
            continue;
        }
        pd_id place = PD_ROOT;
        for (pd_id at = stack, depth = 0; at != PD_ROOT && (!depth_limit || depth < depth_limit); depth++) {
            place = pd_stacks_push(&reversed.stacks, place, nodes[at].frame);
            at = nodes[at].parent;
        }
        extend_costs(&reversed);
        reversed.ending[PD_BASE].items[place] += draft->ending[PD_BASE].items[stack];
        reversed.ending[PD_HEAD].items[place] += draft->ending[PD_HEAD].items[stack];
    }
    extend_costs(&reversed);
    release_draft(draft);
    return reversed;
}

static bool has_negative_cost(const struct draft *draft) {
    PD_EACH (cost, draft->ending[PD_BASE]) {
        if (*cost < 0) {
            return true;
        }
    }
    return false;
}

/* Only for one side's positive costs, where nothing under a small node can cancel. */
static struct draft prune(struct draft *draft, double least_share) {
    const struct pd_stack *nodes = draft->stacks.nodes.items;
    size_t count = draft->stacks.nodes.count;
    double *totals = memcpy(PD_NEW(double, count), draft->ending[PD_BASE].items, count * sizeof(double));
    pd_stacks_accumulate(&draft->stacks, totals);
    struct draft pruned = {.selection = draft->selection};
    pd_stacks_init(&pruned.stacks);
    pd_id *places = PD_NEW(pd_id, count);
    for (pd_id stack = 1; stack < count; stack++) {
        pd_id parent = nodes[stack].parent;
        bool is_kept = totals[parent] >= least_share * totals[PD_ROOT] || parent == PD_ROOT;
        places[stack] = is_kept ? pd_stacks_push(&pruned.stacks, places[parent], nodes[stack].frame) : places[parent];
    }
    extend_costs(&pruned);
    for (pd_id stack = 0; stack < count; stack++) {
        pruned.ending[PD_BASE].items[places[stack]] += draft->ending[PD_BASE].items[stack];
    }
    free(places);
    free(totals);
    release_draft(draft);
    return pruned;
}

struct layout {
    const struct draft *draft;
    enum pd_tree_order order;
    double *totals[2];
    uint32_t *sizes; /* by stack: its number of nodes, with descendants */
};

static double weight_of(const struct layout *layout, pd_id stack) {
    struct pd_selection selection = layout->draft->selection;
    double base = pd_figure_of_sum(selection, PD_BASE, layout->totals[PD_BASE][stack]);
    return selection.study->side_count == 1
               ? base
               : fabs(pd_figure_of_sum(selection, PD_HEAD, layout->totals[PD_HEAD][stack]) - base);
}

static int sibling_order(const void *left, const void *right, void *context) {
    const struct layout *layout = context;
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    const struct pd_stack *nodes = layout->draft->stacks.nodes.items;
    int order = layout->order == PD_LARGEST_FIRST ? PD_ORDER(weight_of(layout, b), weight_of(layout, a)) : 0;
    return order ? order : pd_row_compare(layout->draft->selection.study, nodes[a].frame, nodes[b].frame);
}

/* By stack: its place in preorder. */
static pd_id *find_places(const struct layout *layout) {
    const struct pd_stack *nodes = layout->draft->stacks.nodes.items;
    size_t count = layout->draft->stacks.nodes.count;
    pd_id *next_sibling = pd_stacks_next_siblings(&layout->draft->stacks);
    pd_id *places = PD_NEW(pd_id, count);
    pd_ids children = {0};
    for (pd_id stack = 0; stack < count; stack++) {
        children.count = 0;
        for (pd_id child = nodes[stack].first_child; child != PD_ROOT; child = next_sibling[child]) {
            PD_PUSH(children, child);
        }
        if (children.count > 1) {
            pd_sort(children.items, children.count, sizeof(pd_id), sibling_order, layout);
        }
        pd_id place = places[stack] + 1;
        PD_EACH (child, children) {
            places[*child] = place;
            place += layout->sizes[*child];
        }
    }
    PD_RELEASE(children);
    free(next_sibling);
    return places;
}

static void lay_out(struct pd_tree *tree, const struct draft *draft, bool is_reversed, enum pd_tree_order order) {
    const struct pd_stack *nodes = draft->stacks.nodes.items;
    size_t count = draft->stacks.nodes.count;
    struct layout layout = {draft, order, {PD_NEW(double, count), PD_NEW(double, count)}, PD_NEW(uint32_t, count)};
    for (size_t stack = count; stack-- > 0;) {
        layout.sizes[stack]++;
        layout.sizes[nodes[stack].parent] += stack ? layout.sizes[stack] : 0;
        for (int side = 0; side < 2; side++) {
            layout.totals[side][stack] += draft->ending[side].items[stack];
            layout.totals[side][nodes[stack].parent] += stack ? layout.totals[side][stack] : 0;
        }
    }
    pd_id *places = find_places(&layout);
    PD_EXTEND(tree->nodes, count);
    for (pd_id stack = 0; stack < count; stack++) {
        struct pd_tree_node *node = &tree->nodes.items[places[stack]];
        node->row = stack ? nodes[stack].frame : PD_NONE;
        node->parent = places[nodes[stack].parent];
        node->depth = stack ? tree->nodes.items[node->parent].depth + 1 : 0;
        node->end = places[stack] + layout.sizes[stack];
        for (size_t side = 0; side < (draft->selection.study->side_count == 2 ? 2U : 1U); side++) {
            node->total[side] = pd_figure_of_sum(draft->selection, side, layout.totals[side][stack]);
            node->self[side] = pd_figure_of_sum(draft->selection, side, draft->ending[side].items[stack]);
            if (is_reversed && stack) {
                node->self[side] = node->depth == 1 ? node->total[side] : 0;
            }
        }
    }
    free(places);
    free(layout.totals[PD_BASE]);
    free(layout.totals[PD_HEAD]);
    free(layout.sizes);
}

struct pd_tree pd_tree_build(struct pd_selection selection, struct pd_tree_plan plan) {
    const struct pd_study *study = selection.study;
    struct pd_tree tree = {0};
    struct draft draft = {.selection = selection};
    pd_stacks_init(&draft.stacks);
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_profile *sum = study->sides[side].sum;
        struct pd_profile *estimate = NULL;
        if (sum->shape == PD_SHAPE_GRAPH) {
            estimate = pd_estimate_stacks(sum, pd_selected_metric(selection)->ids[side], study->query.split);
        }
        struct pd_slice slice = pd_slice_of(selection, side, estimate ? estimate : sum);
        tree.is_estimated |= slice.profile->is_estimated;
        add_side(&draft, slice, side);
        pd_profile_free(estimate);
    }
    if (plan.is_reversed) {
        tree.cut_at_depth = affordable_depth(&draft);
        draft = reverse(&draft, tree.cut_at_depth);
    }
    if (plan.least_share > 0 && study->side_count == 1 && !has_negative_cost(&draft)) {
        draft = prune(&draft, plan.least_share);
    }
    lay_out(&tree, &draft, plan.is_reversed, plan.order);
    release_draft(&draft);
    return tree;
}

void pd_tree_release(struct pd_tree *tree) {
    PD_RELEASE(tree->nodes);
}

struct pd_figures pd_tree_figures(const struct pd_tree_node *node) {
    return (struct pd_figures){{{node->self[PD_BASE], node->total[PD_BASE], PD_UNKNOWN},
                                {node->self[PD_HEAD], node->total[PD_HEAD], PD_UNKNOWN}}};
}

static int largest_first(const void *left, const void *right, void *context) {
    const double *sizes = context;
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    return sizes[a] != sizes[b] ? PD_ORDER(sizes[b], sizes[a]) : PD_ORDER(a, b);
}

bool *pd_tree_largest(const struct pd_study *study, const struct pd_tree *tree, size_t limit) {
    size_t count = tree->nodes.count;
    bool *kept = PD_NEW(bool, count);
    if (limit >= count - 1) {
        return memset(kept, true, count);
    }
    /* A node counts as much as its largest descendant, since changes of opposite sign cancel in their parent. */
    double *sizes = PD_NEW(double, count);
    pd_id *order = pd_ids_new(count);
    for (pd_id node = (pd_id)count; node-- > 0;) {
        struct pd_figures figures = pd_tree_figures(&tree->nodes.items[node]);
        sizes[node] = fmax(sizes[node], fabs(pd_figures_size(study, &figures, PD_SORT_TOTAL)));
        sizes[tree->nodes.items[node].parent] = fmax(sizes[tree->nodes.items[node].parent], sizes[node]);
        order[node] = node;
    }
    pd_sort(order, count, sizeof *order, largest_first, sizes);
    for (size_t i = 0; i <= limit; i++) {
        kept[order[i]] = true;
    }
    free(order);
    free(sizes);
    return kept;
}
