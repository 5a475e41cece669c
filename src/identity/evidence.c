#include "identity/evidence.h"

/* Only the costliest neighbours are compared, which bounds the time of a comparison. */
enum { MOST_NEIGHBOURS = 32 };

/* Callees with a smaller share of a function's total are mostly sampled by chance, so they get less weight. */
static const double TELLING_CALLEE_SHARE = 0.1;

struct weighted_edge {
    pd_function_id ends[2]; /* by direction: the caller, the callee */
    float share;
};

typedef PD_ARRAY(struct weighted_edge) weighted_edges;

/* Inside a cycle a call graph has no costs on edges, only calls. */
static float share_of(const struct pd_matching *matching, int side, const struct pd_function_edge *edge) {
    struct pd_cost callee = matching->builds[side].costs[edge->callee];
    double portion = isnan(edge->entry / callee.total) ? edge->cost.calls / callee.calls : edge->entry / callee.total;
    return isfinite(portion) ? (float)(fabs(portion) * matching->shares[side][edge->callee]) : 0;
}

static weighted_edges list_edges(const struct pd_matching *matching, int side) {
    pd_function_id root = (pd_function_id)pd_matched_profile(matching, side)->functions.count;
    bool *around = PD_NEW(bool, root);
    double *inflows = PD_NEW(double, root);
    for (pd_function_id id = 0; id < root; id++) {
        around[id] = pd_is_unpaired(matching, side, id);
    }
    pd_function_edges found = pd_edge_entries(matching->builds[side].slice, around);
    weighted_edges edges = {0};
    PD_EACH (edge, found) {
        float share = share_of(matching, side, edge);
        if (edge->caller != edge->callee && share > 0 && (around[edge->caller] || around[edge->callee])) {
            PD_PUSH(edges, (struct weighted_edge){{edge->caller, edge->callee}, share});
            inflows[edge->callee] += share;
        }
    }
    for (pd_function_id id = 0; id < root; id++) {
        /* Cost that comes from no caller comes from the root. A small remainder is only rounding. */
        if (around[id] && inflows[id] < 0.98 * matching->shares[side][id]) {
            PD_PUSH(edges, (struct weighted_edge){{root, id}, (float)(matching->shares[side][id] - inflows[id])});
        }
    }
    PD_RELEASE(found);
    free(inflows);
    free(around);
    return edges;
}

static int heaviest_first(const void *left, const void *right, void *context) {
    const struct pd_profile *profile = context;
    const struct pd_neighbour *a = left;
    const struct pd_neighbour *b = right;
    int order = PD_ORDER(b->share, a->share);
    if (order || a->function == profile->functions.count || b->function == profile->functions.count) {
        return order ? order : PD_ORDER(a->function, b->function);
    }
    return pd_function_compare(pd_profile_function_text(profile, a->function),
                               pd_profile_function_text(profile, b->function));
}

static struct pd_neighbours index_edges(const struct pd_profile *profile, const weighted_edges *edges,
                                        enum pd_direction direction) {
    size_t count = profile->functions.count + 1;
    struct pd_neighbours all = {PD_NEW(pd_id, count + 2), PD_NEW(struct pd_neighbour, edges->count)};
    PD_EACH (edge, *edges) {
        all.starts[edge->ends[!direction] + 2]++;
    }
    for (size_t id = 0; id < count; id++) {
        all.starts[id + 2] += all.starts[id + 1];
    }
    PD_EACH (edge, *edges) {
        all.items[all.starts[edge->ends[!direction] + 1]++] = (struct pd_neighbour){edge->ends[direction], edge->share};
    }
    for (size_t id = 0; id < count; id++) {
        pd_sort(all.items + all.starts[id], all.starts[id + 1] - all.starts[id], sizeof *all.items, heaviest_first,
                profile);
    }
    return all;
}

void pd_find_neighbours(struct pd_matching *matching) {
    for (int side = 0; side < 2 && !matching->is_flat && !matching->neighbours[side][PD_CALLERS].starts; side++) {
        weighted_edges edges = list_edges(matching, side);
        for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES; direction++) {
            matching->neighbours[side][direction] = index_edges(pd_matched_profile(matching, side), &edges, direction);
        }
        PD_RELEASE(edges);
    }
}

void pd_neighbours_release(struct pd_matching *matching) {
    for (int side = 0; side < 2; side++) {
        for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES; direction++) {
            free(matching->neighbours[side][direction].starts);
            free(matching->neighbours[side][direction].items);
        }
    }
}

struct pd_neighbour_list pd_neighbours_of(const struct pd_matching *matching, int side, enum pd_direction direction,
                                          pd_function_id function) {
    const struct pd_neighbours *all = &matching->neighbours[side][direction];
    if (!all->starts) {
        return (struct pd_neighbour_list){0};
    }
    return (struct pd_neighbour_list){all->items + all->starts[function],
                                      all->starts[function + 1] - all->starts[function]};
}

/* A function's costliest neighbours, with labels that mean the same on both sides. */
struct labelled {
    size_t count;
    uint64_t labels[MOST_NEIGHBOURS];
    double portions[MOST_NEIGHBOURS];
    double known;
};

static struct labelled label_neighbours(const struct pd_matching *matching, const struct pd_families *families,
                                        int side, enum pd_direction direction, pd_function_id function) {
    struct pd_neighbour_list list = pd_neighbours_of(matching, side, direction, function);
    list.count = list.count < MOST_NEIGHBOURS ? list.count : MOST_NEIGHBOURS;
    double all = 0;
    for (size_t i = 0; i < list.count; i++) {
        all += list.items[i].share;
    }
    all = direction == PD_CALLEES ? fmax(all, TELLING_CALLEE_SHARE * matching->shares[side][function]) : all;
    struct labelled result = {0};
    for (size_t i = 0; i < list.count; i++) {
        pd_function_id neighbour = list.items[i].function;
        pd_function_id partner = matching->partners[side][neighbour];
        pd_id family = families->of_function[side][neighbour];
        if (partner != PD_NONE || family != PD_NONE) {
            result.labels[result.count] = partner == PD_NONE ? (uint64_t)1 << 32 | family : side ? partner : neighbour;
            result.portions[result.count++] = list.items[i].share / all;
            result.known += list.items[i].share / all;
        }
    }
    return result;
}

struct pd_agreement pd_compare_neighbours(const struct pd_matching *matching, const struct pd_families *families,
                                          enum pd_direction direction, pd_function_id first, pd_function_id second) {
    struct labelled a = label_neighbours(matching, families, 0, direction, first);
    struct labelled b = label_neighbours(matching, families, 1, direction, second);
    struct pd_agreement agreement = {.known = fmin(a.known, b.known)};
    for (size_t i = 0; i < a.count; i++) {
        for (size_t j = 0; j < b.count; j++) {
            if (a.labels[i] == b.labels[j]) {
                double shared = fmin(a.portions[i], b.portions[j]);
                a.portions[i] -= shared;
                b.portions[j] -= shared;
                agreement.shared += shared;
            }
        }
    }
    return agreement;
}
