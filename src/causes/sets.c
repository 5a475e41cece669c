#include "causes/sets.h"

#include "base/parallel.h"

/* Nodes with the same label start the same set. */
struct labelling {
    pd_id *labels; /* by node. PD_NONE for a node that starts no set */
    size_t count;
};

static struct labelling label_nodes(const struct pd_sites *sites, enum pd_set_kind kind) {
    size_t count = sites->tree.nodes.count;
    struct labelling labelling = {PD_NEW(pd_id, count), pd_frame_count(sites)};
    struct pd_table calls = {0};
    for (pd_stack_id node = 1; node < count; node++) {
        pd_id frame = pd_node_frame(sites, node);
        pd_id caller = pd_node_frame(sites, pd_node_parent(sites, node));
        labelling.labels[node] =
            kind == PD_SET_CALL ? pd_table_intern(&calls, pd_key_of_ids(caller, frame, 0), calls.count) : frame;
    }
    labelling.count = kind == PD_SET_CALL ? calls.count + 1 : labelling.count;
    pd_table_release(&calls);
    if (kind == PD_SET_SELF) {
        return labelling;
    }
    pd_id *outermost = memcpy(pd_reallocate(NULL, count, sizeof(pd_id)), labelling.labels, count * sizeof(pd_id));
    pd_find_outermost(&sites->tree, outermost, labelling.count);
    for (pd_stack_id node = 1; node < count; node++) {
        bool opens =
            outermost[node] == node &&
            (kind == PD_SET_TOTAL || pd_frame_is_own(sites, pd_node_frame(sites, pd_node_parent(sites, node))));
        labelling.labels[node] = opens ? labelling.labels[node] : PD_NONE;
    }
    free(outermost);
    return labelling;
}

/* Newcomers without a known caller have nothing in common, so the total of their stand-in is not a candidate. */
static bool can_be_cause(const struct pd_sites *sites, enum pd_set_kind kind, pd_id frame) {
    return frame != pd_stand_in_frame(sites, PD_IN_NO_PLACE) &&
           (kind == PD_SET_SELF || frame != pd_stand_in_frame(sites, PD_IN_ONE_SIDED_CODE));
}

struct finding {
    struct pd_sets *sets;
    double least_cost;
    struct labelling calls;
    double *costs[2]; /* by side, then by node: self costs until the self sets are added, and then totals */
    uint32_t *depths; /* by node */
};

/* Takes ownership of the labels. */
static void add_sets(struct finding *finding, enum pd_set_kind kind, struct labelling labelling) {
    struct pd_sets *sets = finding->sets;
    const struct pd_sites *sites = &sets->charged->sites;
    size_t count = sites->tree.nodes.count;
    pd_id *opened = sets->opened[kind] = labelling.labels; /* each label is overwritten with the id of its set */
    opened[PD_ROOT] = PD_NONE;
    double(*sizes)[2] = pd_allocate(labelling.count, sizeof *sizes);
    for (pd_stack_id node = 1; node < count; node++) {
        for (int side = 0; opened[node] != PD_NONE && side < 2; side++) {
            sizes[opened[node]][side] += finding->costs[side][node];
        }
    }
    pd_id *set_of_label = pd_ids_new(labelling.count);
    for (pd_stack_id node = 1; node < count; node++) {
        const double *size = opened[node] == PD_NONE ? NULL : sizes[opened[node]];
        if (!size || !(size[PD_BASE] > finding->least_cost || size[PD_HEAD] > finding->least_cost)) {
            opened[node] = PD_NONE;
            continue;
        }
        pd_id *id = &set_of_label[opened[node]];
        if (*id == PD_NONE) {
            *id = (pd_id)sets->all.count;
            pd_id frame = pd_node_frame(sites, kind == PD_SET_CALL ? pd_node_parent(sites, node) : node);
            PD_PUSH(sets->all,
                    (struct pd_set){kind, frame, kind == PD_SET_CALL ? pd_node_frame(sites, node) : PD_NONE,
                                    (size[PD_BASE] + size[PD_HEAD]) / 2, UINT32_MAX, can_be_cause(sites, kind, frame)});
        }
        struct pd_set *set = &sets->all.items[*id];
        set->depth = finding->depths[node] < set->depth ? finding->depths[node] : set->depth;
        opened[node] = *id;
    }
    free(set_of_label);
    free(sizes);
}

static void add_sets_of_functions(struct finding *finding) {
    const struct pd_charged *charged = finding->sets->charged;
    finding->costs[PD_BASE] = PD_NEW(double, pd_charged_nodes(charged));
    finding->costs[PD_HEAD] = PD_NEW(double, pd_charged_nodes(charged));
    PD_EACH (piece, charged->pieces) {
        finding->costs[piece->side][piece->node] += fabs((double)piece->cost);
    }
    finding->depths = pd_stacks_depths(&charged->sites.tree);
    add_sets(finding, PD_SET_SELF, label_nodes(&charged->sites, PD_SET_SELF));
    pd_stacks_accumulate(&charged->sites.tree, finding->costs[PD_BASE]);
    pd_stacks_accumulate(&charged->sites.tree, finding->costs[PD_HEAD]);
    add_sets(finding, PD_SET_TOTAL, label_nodes(&charged->sites, PD_SET_TOTAL));
}

/* Labelling the calls takes about as long as all the work on functions, so the two run side by side. */
static void find_half(void *context, size_t half) {
    struct finding *finding = context;
    if (half) {
        finding->calls = label_nodes(&finding->sets->charged->sites, PD_SET_CALL);
    } else {
        add_sets_of_functions(finding);
    }
}

/* A function's total set contains its self set and each set of calls to it. If two such sets are equal in size, they
 * hold the same cost, and only the simpler one stays a candidate. */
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
    PD_RESERVE(sets.all, 1);
    struct finding finding = {&sets, least_cost};
    pd_parallel_for(2, charged->selection.study->jobs, find_half, NULL, &finding);
    add_sets(&finding, PD_SET_CALL, finding.calls);
    drop_duplicates(&sets);
    free(finding.depths);
    free(finding.costs[PD_BASE]);
    free(finding.costs[PD_HEAD]);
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
    float *const *weights;
    double *costs;
};

/* This many runs are summed up the tree in one pass, which takes little longer than for one run. */
enum { LANES = 4 };

struct lanes {
    float runs[LANES];
};

static void add_lanes(struct lanes *sums, pd_id id, const struct lanes *added) {
    for (size_t lane = 0; id != PD_NONE && lane < LANES; lane++) {
        sums[id].runs[lane] += added->runs[lane];
    }
}

/* `totals` is by node, and `sums` by set. Both are all 0 before and after. */
static void add_runs(const struct adding *adding, size_t first, size_t count, struct lanes *totals,
                     struct lanes *sums) {
    const struct pd_sets *sets = adding->sets;
    const struct pd_charged *charged = sets->charged;
    bool *is_touched = PD_NEW(bool, pd_charged_nodes(charged));
    for (size_t lane = 0; lane < count; lane++) {
        const float *weights = adding->weights[first + lane >= charged->run_counts[PD_BASE]];
        for (struct pd_node_cursor at = {&charged->runs[first + lane]}; pd_next_node_cost(&at);) {
            float cost = (float)(at.cost * weights[at.node]);
            if (cost != 0) {
                is_touched[at.node] = true;
                totals[at.node].runs[lane] += cost;
            }
            if (cost != 0 && sets->opened[PD_SET_SELF][at.node] != PD_NONE) {
                sums[sets->opened[PD_SET_SELF][at.node]].runs[lane] += cost;
            }
        }
    }
    for (pd_stack_id node = (pd_stack_id)pd_charged_nodes(charged) - 1; node != PD_ROOT; node--) {
        if (is_touched[node]) {
            struct lanes total = totals[node];
            totals[node] = (struct lanes){0};
            is_touched[pd_node_parent(&charged->sites, node)] = true;
            add_lanes(totals, pd_node_parent(&charged->sites, node), &total);
            add_lanes(sums, sets->opened[PD_SET_TOTAL][node], &total);
            add_lanes(sums, sets->opened[PD_SET_CALL][node], &total);
        }
    }
    for (size_t set = 0; set < sets->all.count; set++) {
        for (size_t lane = 0; lane < count; lane++) {
            adding->costs[set * charged->run_count + first + lane] += sums[set].runs[lane];
        }
        sums[set] = (struct lanes){0};
    }
    free(is_touched);
}

/* Each of two threads takes every other batch of runs. */
static void add_batches(void *context, size_t thread) {
    const struct adding *adding = context;
    size_t run_count = adding->sets->charged->run_count;
    struct lanes *totals = PD_NEW(struct lanes, pd_charged_nodes(adding->sets->charged));
    struct lanes *sums = PD_NEW(struct lanes, adding->sets->all.count);
    for (size_t first = thread * LANES; first < run_count; first += (size_t)2 * LANES) {
        add_runs(adding, first, run_count - first < LANES ? run_count - first : LANES, totals, sums);
    }
    free(sums);
    free(totals);
}

void pd_add_to_sets(const struct pd_sets *sets, float *const weights[2], double *costs) {
    pd_parallel_for(sets->charged->run_count > LANES ? 2 : 1, sets->charged->selection.study->jobs, add_batches, NULL,
                    &(struct adding){sets, weights, costs});
}

void pd_set_members(const struct pd_sets *sets, pd_id set, bool *members) {
    enum pd_set_kind kind = sets->all.items[set].kind;
    members[PD_ROOT] = false;
    for (pd_stack_id node = 1; node < pd_charged_nodes(sets->charged); node++) {
        members[node] = sets->opened[kind][node] == set ||
                        (kind != PD_SET_SELF && members[pd_node_parent(&sets->charged->sites, node)]);
    }
}
