#include "causes/sets.h"

#include "base/parallel.h"

/* Nodes with the same label open the same set. */
struct labelling {
    pd_id *labels; /* by node */
    size_t count;
};

static struct labelling label_nodes(const struct pd_sites *sites, enum pd_set_kind kind) {
    struct labelling labelling = {PD_NEW(pd_id, sites->tree.nodes.count)};
    struct pd_table index = {0};
    for (pd_stack_id node = 0; node < sites->tree.nodes.count; node++) {
        pd_id caller = kind == PD_SET_CALL ? pd_node_frame(sites, pd_node_parent(sites, node)) : PD_NONE;
        labelling.labels[node] =
            pd_table_intern(&index, pd_key_of_ids(caller, pd_node_frame(sites, node), 0), index.count);
    }
    labelling.count = index.count;
    pd_table_release(&index);
    return labelling;
}

/* New functions without a known caller have nothing in common. */
static bool can_be_cause(const struct pd_sites *sites, enum pd_set_kind kind, pd_id frame) {
    return frame != pd_stand_in_frame(sites, PD_IN_NO_PLACE) &&
           (kind == PD_SET_SELF || frame != pd_stand_in_frame(sites, PD_IN_ONE_SIDED_CODE));
}

/* `costs` is by side, then by node: self costs for self sets, else totals. */
static void add_sets(struct pd_sets *sets, enum pd_set_kind kind, double *const costs[2], double least_cost) {
    const struct pd_sites *sites = &sets->charged->sites;
    size_t count = sites->tree.nodes.count;
    struct labelling labelling = label_nodes(sites, kind);
    pd_id *outermost = memcpy(PD_NEW(pd_id, count), labelling.labels, count * sizeof(pd_id));
    pd_find_outermost(&sites->tree, outermost, labelling.count);
    double(*sizes)[2] = pd_allocate(labelling.count, sizeof *sizes);
    for (pd_stack_id node = 1; node < count; node++) {
        bool has_caller = pd_frame_is_own(sites, pd_node_frame(sites, pd_node_parent(sites, node)));
        bool opens = kind == PD_SET_SELF || (outermost[node] == node && (kind == PD_SET_TOTAL || has_caller));
        outermost[node] = opens ? node : PD_NONE;
        for (int side = 0; opens && side < 2; side++) {
            sizes[labelling.labels[node]][side] += costs[side][node];
        }
    }
    pd_id *set_of_label = pd_ids_new(labelling.count);
    uint32_t *depths = pd_stacks_depths(&sites->tree);
    sets->opened[kind] = pd_ids_new(count);
    for (pd_stack_id node = 1; node < count; node++) {
        const double *size = sizes[labelling.labels[node]];
        pd_id *id = &set_of_label[labelling.labels[node]];
        if (outermost[node] == PD_NONE || !(fmax(size[PD_BASE], size[PD_HEAD]) > least_cost)) {
            continue;
        }
        if (*id == PD_NONE) {
            *id = (pd_id)sets->all.count;
            pd_id frame = pd_node_frame(sites, kind == PD_SET_CALL ? pd_node_parent(sites, node) : node);
            PD_PUSH(sets->all,
                    (struct pd_set){kind, frame, kind == PD_SET_CALL ? pd_node_frame(sites, node) : PD_NONE,
                                    (size[PD_BASE] + size[PD_HEAD]) / 2, UINT32_MAX, can_be_cause(sites, kind, frame)});
        }
        struct pd_set *set = &sets->all.items[*id];
        set->depth = depths[node] < set->depth ? depths[node] : set->depth;
        sets->opened[kind][node] = *id;
    }
    free(depths);
    free(set_of_label);
    free(sizes);
    free(outermost);
    free(labelling.labels);
}

/* A function's self set lies within its total, and so does each call of it. Of equal size, they are the same. */
static void drop_duplicates(struct pd_sets *sets) {
    for (pd_stack_id node = 1; node < pd_charged_nodes(sets->charged); node++) {
        for (enum pd_set_kind kind = PD_SET_TOTAL; kind <= PD_SET_CALL; kind++) {
            pd_id simpler = sets->opened[kind - 1][node];
            pd_id id = sets->opened[kind][node];
            if (simpler != PD_NONE && id != PD_NONE &&
                fabs(sets->all.items[id].size / sets->all.items[simpler].size - 1) < 1e-6) {
                sets->all.items[id].is_candidate = false;
            }
        }
    }
}

struct pd_sets pd_find_sets(const struct pd_charged *charged, double least_cost) {
    struct pd_sets sets = {charged};
    double *costs[] = {PD_NEW(double, pd_charged_nodes(charged)), PD_NEW(double, pd_charged_nodes(charged))};
    PD_EACH (piece, charged->pieces) {
        costs[piece->side][piece->node] += fabs((double)piece->cost);
    }
    add_sets(&sets, PD_SET_SELF, costs, least_cost);
    pd_stacks_accumulate(&charged->sites.tree, costs[PD_BASE]);
    pd_stacks_accumulate(&charged->sites.tree, costs[PD_HEAD]);
    add_sets(&sets, PD_SET_TOTAL, costs, least_cost);
    add_sets(&sets, PD_SET_CALL, costs, least_cost);
    drop_duplicates(&sets);
    free(costs[PD_BASE]);
    free(costs[PD_HEAD]);
    return sets;
}

void pd_sets_release(struct pd_sets *sets) {
    PD_RELEASE(sets->all);
    for (int kind = 0; kind < PD_SET_KIND_COUNT; kind++) {
        free(sets->opened[kind]);
    }
}

struct adding {
    const struct pd_sets *sets;
    double *const *weights;
    double *costs;
};

static void add_to_set(const struct adding *adding, enum pd_set_kind kind, pd_stack_id node, size_t run, double cost) {
    pd_id set = adding->sets->opened[kind][node];
    if (set != PD_NONE) {
        adding->costs[set * adding->sets->charged->run_count + run] += cost;
    }
}

/* A run touches few of the nodes, so only those and their callers are visited. */
static void add_side(void *context, size_t side) {
    const struct adding *adding = context;
    const struct pd_charged *charged = adding->sets->charged;
    struct pd_tally totals = pd_tally_new(pd_charged_nodes(charged));
    totals.is_touched[PD_ROOT] = true;
    size_t first_run = side * charged->run_counts[PD_BASE];
    for (size_t run = first_run; run < first_run + charged->run_counts[side]; run++) {
        PD_EACH (each, charged->runs[run]) {
            double cost = each->cost * adding->weights[side][each->node];
            size_t first = totals.touched.count;
            for (pd_stack_id at = each->node; cost != 0 && !totals.is_touched[at];
                 at = pd_node_parent(&charged->sites, at)) {
                pd_tally_add(&totals, at, 0);
            }
            pd_ids_reverse(totals.touched.items + first, totals.touched.count - first);
            totals.sums[each->node] += cost;
            add_to_set(adding, PD_SET_SELF, each->node, run, cost);
        }
        while (totals.touched.count) {
            double total;
            pd_stack_id node = pd_tally_take_last(&totals, &total);
            totals.sums[pd_node_parent(&charged->sites, node)] += total;
            add_to_set(adding, PD_SET_TOTAL, node, run, total);
            add_to_set(adding, PD_SET_CALL, node, run, total);
        }
    }
    pd_tally_release(&totals);
}

void pd_add_to_sets(const struct pd_sets *sets, double *const weights[2], double *costs) {
    pd_parallel_for(2, sets->charged->selection.study->jobs, add_side, NULL, &(struct adding){sets, weights, costs});
}

void pd_set_members(const struct pd_sets *sets, pd_id set, bool *members) {
    enum pd_set_kind kind = sets->all.items[set].kind;
    members[PD_ROOT] = false;
    for (pd_stack_id node = 1; node < pd_charged_nodes(sets->charged); node++) {
        members[node] = sets->opened[kind][node] == set ||
                        (kind != PD_SET_SELF && members[pd_node_parent(&sets->charged->sites, node)]);
    }
}
