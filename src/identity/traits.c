#include "identity/traits.h"

#include "identity/matching.h"
#include "identity/names.h"
#include "model/costs.h"

/* The least share of callers, and of callees, that must agree if both functions have any. */
static const double LEAST_AGREEMENT = 0.5;

struct neighbour {
    uint64_t stem; /* a hash */
    double share;
};

typedef PD_ARRAY(struct neighbour) neighbours;

struct item {
    double cost;        /* in a run that holds it */
    neighbours near[2]; /* by direction, in order of stem */
};

struct pd_traits {
    struct item *items;
    size_t count;
};

static int by_stem(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct neighbour *)left)->stem, ((const struct neighbour *)right)->stem);
}

/* Merges neighbours that have the same stem, and turns their costs into shares. */
static void tidy_neighbours(neighbours *list) {
    pd_sort(list->items, list->count, sizeof *list->items, by_stem, NULL);
    double all = 0;
    size_t kept = 0;
    PD_EACH (neighbour, *list) {
        all += neighbour->share;
        if (kept && list->items[kept - 1].stem == neighbour->stem) {
            list->items[kept - 1].share += neighbour->share;
        } else {
            list->items[kept++] = *neighbour;
        }
    }
    list->count = kept;
    PD_EACH (neighbour, *list) {
        neighbour->share /= all;
    }
}

static pd_id item_of(const struct pd_classes *classes, const struct pd_traits_plan *plan, pd_function_id function) {
    return pd_classes_leader(classes, plan->ids ? plan->ids[function] : function);
}

static void note_edges(struct pd_traits *traits, const struct pd_classes *classes, const struct pd_traits_plan *plan,
                       const pd_function_edges *edges) {
    pd_buffer scratch = {0};
    uint64_t *stems = PD_NEW(uint64_t, traits->count); /* by item; 0 until it is needed */
    PD_EACH (edge, *edges) {
        const pd_id ends[] = {item_of(classes, plan, edge->caller), item_of(classes, plan, edge->callee)};
        for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES && fabs(edge->entry) > 0; direction++) {
            pd_id other = ends[direction];
            if (!plan->is_wanted[ends[!direction]]) {
                continue;
            }
            if (!stems[other]) {
                struct pd_text name = pd_profile_function_text(plan->named, other).name;
                stems[other] = pd_key_of_text(pd_name_stem(name, &scratch).text).low;
            }
            PD_PUSH(traits->items[ends[!direction]].near[direction],
                    (struct neighbour){stems[other], fabs(edge->entry)});
        }
    }
    free(stems);
    PD_RELEASE(scratch);
}

struct pd_traits *pd_find_traits(const struct pd_classes *classes, struct pd_traits_plan plan) {
    struct pd_traits *traits = PD_NEW(struct pd_traits, 1);
    *traits = (struct pd_traits){PD_NEW(struct item, classes->count), classes->count};
    struct pd_slice slice = pd_slice_new(plan.sum, pd_profile_default_metric(plan.sum));
    struct pd_cost *costs = pd_function_costs(slice);
    bool *around = PD_NEW(bool, plan.sum->functions.count);
    for (pd_function_id id = 0; id < plan.sum->functions.count; id++) {
        pd_id item = item_of(classes, &plan, id);
        around[id] = plan.is_wanted[item];
        traits->items[item].cost +=
            fmax(0, fmax(fabs(costs[id].total), fabs(costs[id].self))) / fmax(1, pd_classes_count_runs(classes, item));
    }
    pd_function_edges edges = pd_edge_entries(slice, around);
    note_edges(traits, classes, &plan, &edges);
    for (pd_id item = 0; item < traits->count; item++) {
        tidy_neighbours(&traits->items[item].near[PD_CALLERS]);
        tidy_neighbours(&traits->items[item].near[PD_CALLEES]);
    }
    PD_RELEASE(edges);
    free(around);
    free(costs);
    pd_slice_release(&slice);
    return traits;
}

void pd_traits_free(struct pd_traits *traits) {
    for (size_t item = 0; traits && item < traits->count; item++) {
        PD_RELEASE(traits->items[item].near[PD_CALLERS]);
        PD_RELEASE(traits->items[item].near[PD_CALLEES]);
    }
    free(traits ? traits->items : NULL);
    free(traits);
}

static double agreement(const neighbours *a, const neighbours *b) {
    double shared = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = PD_ORDER(a->items[i].stem, b->items[j].stem);
        shared += order ? 0 : fmin(a->items[i].share, b->items[j].share);
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

/* The agreement is rounded to quarters, so that noise in the shares does not decide and cost does. */
static double fit(const void *context, pd_id founder, pd_id item) {
    const struct pd_traits *traits = context;
    double sum = 1;
    for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES; direction++) {
        const neighbours *lists[] = {&traits->items[founder].near[direction], &traits->items[item].near[direction]};
        double shared = agreement(lists[0], lists[1]);
        if (lists[0]->count && lists[1]->count && shared < LEAST_AGREEMENT) {
            return 0;
        }
        sum += round(4 * shared) / 4;
    }
    return sum;
}

struct ranked {
    pd_id item;
    float cost; /* rounded, so that the order of summing breaks no tie */
    size_t order;
};

static int costliest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct ranked *a = left;
    const struct ranked *b = right;
    return a->cost != b->cost ? PD_ORDER(b->cost, a->cost) : PD_ORDER(a->order, b->order);
}

/* The costliest go first, so that a function which few runs sampled cannot take the place of a hot one. */
void pd_join_by_traits(struct pd_classes *classes, const struct pd_traits *traits, pd_ids *items) {
    struct ranked *ranked = PD_NEW(struct ranked, items->count);
    for (size_t i = 0; i < items->count; i++) {
        ranked[i] = (struct ranked){items->items[i], (float)traits->items[items->items[i]].cost, i};
    }
    pd_sort(ranked, items->count, sizeof *ranked, costliest_first, NULL);
    for (size_t i = 0; i < items->count; i++) {
        items->items[i] = ranked[i].item;
    }
    free(ranked);
    pd_classes_join_in_order(classes, items, fit, traits);

    /* Classes that never occur in the same run are more likely one function with varying neighbours than several. */
    struct pd_table seen = {0};
    size_t kept = 0;
    PD_EACH (item, *items) {
        if (pd_table_intern(&seen, pd_key_of_number(pd_classes_leader(classes, *item), 0), *item) == *item) {
            items->items[kept++] = *item;
        }
    }
    items->count = kept;
    pd_table_release(&seen);
    pd_classes_join_in_order(classes, items, NULL, NULL);
}
