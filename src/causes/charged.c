#include "causes/charged.h"

#include "base/parallel.h"

enum { MOST_RUNS_FOR_ONE_THREAD = 32 };

pd_stack_id pd_add_piece(struct pd_charged *charged, int side, struct pd_site site, pd_id leaf, double cost) {
    pd_stack_id node = pd_site_node(&charged->sites, site, leaf);
    if (fabs(cost) > 0) {
        PD_PUSH(charged->pieces,
                (struct pd_piece){node, leaf, site.library, site.newcomer, (float)cost, (uint8_t)side, site.allocates});
    }
    return node;
}

void pd_set_run_costs(struct pd_charged *charged, size_t run, double *costs) {
    charged->runs[run] =
        (struct pd_charged_run){pd_pack(costs, sizeof *costs, NULL, pd_charged_nodes(charged)), .scale = 1};
    memset(costs, 0, pd_charged_nodes(charged) * sizeof *costs);
}

struct frame_role {
    pd_id row;
    struct pd_role role;
};

/* The row and role of each frame in the side's summed profile. The caller frees the array. */
static struct frame_role *roles_of_frames(const struct pd_sites *sites, const struct pd_side *side) {
    struct frame_role *frames = PD_NEW(struct frame_role, side->sum->frames.count);
    for (size_t frame = 0; frame < side->sum->frames.count; frame++) {
        pd_id row = side->row_of[side->sum->frames.items[frame].function];
        frames[frame] = (struct frame_role){row, row == PD_NONE ? (struct pd_role){0} : sites->roles[row]};
    }
    return frames;
}

/* What pd_site_of_call would give for each stack of a side. Listing the calls of kept rows first, and finding their
 * nodes afterwards, is twice as fast as calling it for each stack. */
struct side_sites {
    struct pd_site *of_stack; /* `node` holds an index into `calls`, not a node */
    struct kept_call {
        pd_id node; /* while the list is built, this is the index of the caller's entry */
        pd_id row;
    } * calls;
};

/* The caller frees both arrays. */
static struct side_sites find_sites(struct pd_sites *shared, const struct pd_side *side) {
    const struct pd_stack *stacks = side->sum->stacks.nodes.items;
    size_t count = side->sum->stacks.nodes.count;
    struct frame_role *frames = roles_of_frames(shared, side);
    struct pd_site *sites = pd_reallocate(NULL, count, sizeof *sites);
    struct kept_call *calls = pd_reallocate(NULL, count, sizeof *calls);
    sites[PD_ROOT] = PD_ROOT_SITE;
    calls[0].node = PD_ROOT;
    pd_id call_count = 1;
    for (size_t stack = 1; stack < count; stack++) {
        struct frame_role frame = frames[stacks[stack].frame];
        struct pd_site site = pd_site_in_callee(sites[stacks[stack].parent], frame.role, frame.row);
        /* The entry is always written, but counts only if the row is kept. A branch would often be mispredicted. */
        calls[call_count] = (struct kept_call){site.node, frame.row};
        site.node += (call_count - site.node) * frame.role.is_kept;
        call_count += frame.role.is_kept;
        sites[stack] = site;
    }
    free(frames);
    calls = pd_reallocate(calls, call_count, sizeof *calls);
    for (struct kept_call *call = calls + 1; call < calls + call_count; call++) {
        call->node = pd_node_of_call(shared, calls[call->node].node, call->row);
    }
    return (struct side_sites){sites, calls};
}

/* Adds the side's pieces. Unless `nodes` is NULL, sets `nodes[stack]` for each stack that has a cost. */
static void charge_side(struct pd_charged *charged, int side, pd_stack_id *nodes) {
    const struct pd_side *own = &charged->selection.study->sides[side];
    struct side_sites found = find_sites(&charged->sites, own);
    double *costs = pd_stack_costs(pd_slice_of(charged->selection, side, own->sum));
    for (pd_stack_id stack = 1; stack < own->sum->stacks.nodes.count; stack++) {
        pd_id row = costs[stack] == 0 ? PD_NONE : own->row_of[pd_profile_leaf_function(own->sum, stack)];
        if (row != PD_NONE) {
            struct pd_site site = found.of_stack[stack];
            site.node = found.calls[site.node].node;
            pd_stack_id node = pd_add_piece(charged, side, site, row, costs[stack] / (double)own->runs);
            if (nodes) {
                nodes[stack] = node;
            }
        }
    }
    free(costs);
    free(found.calls);
    free(found.of_stack);
}

/* Points the side's charged runs at the runs' own lists of samples. `nodes` is by stack. */
static void borrow_runs(struct pd_charged *charged, int side, const pd_stack_id *nodes) {
    const struct pd_side *own = &charged->selection.study->sides[side];
    pd_stack_id *by_sample = charged->sample_nodes[side] = pd_ids_new(own->set->sum->samples.count);
    for (pd_id stored = 0; stored < own->set->sum->samples.count; stored++) {
        pd_id sample = own->map.samples ? own->map.samples[stored] : stored;
        by_sample[stored] = sample == PD_NONE ? PD_NONE : nodes[own->sum->samples.items[sample].stack];
    }
    for (size_t run = 0; run < own->runs; run++) {
        const struct pd_run *each = &own->set->runs.items[run];
        const struct pd_run_metric *metric = pd_run_metric(each, pd_selected_metric(charged->selection)->ids[side]);
        charged->runs[side * charged->run_counts[PD_BASE] + run] =
            (struct pd_charged_run){pd_run_metric(each, metric->stored_in)->samples, by_sample, metric->scale};
    }
}

/* A side's only run has no list of samples to borrow, so its costs are summed from the pieces, starting at
 * `first_piece`. */
static void sum_lone_run(struct pd_charged *charged, int side, size_t first_piece) {
    double *costs = PD_NEW(double, pd_charged_nodes(charged));
    for (size_t i = first_piece; i < charged->pieces.count; i++) {
        costs[charged->pieces.items[i].node] += charged->pieces.items[i].cost;
    }
    pd_set_run_costs(charged, side * charged->run_counts[PD_BASE], costs);
    free(costs);
}

static void charge_stacks(struct pd_charged *charged) {
    const struct pd_side *sides = charged->selection.study->sides;
    PD_RESERVE(charged->pieces, sides[PD_BASE].sum->samples.count + sides[PD_HEAD].sum->samples.count);
    for (int side = 0; side < 2; side++) {
        size_t first_piece = charged->pieces.count;
        pd_stack_id *nodes = charged->run_counts[side] > 1 ? pd_ids_new(sides[side].sum->stacks.nodes.count) : NULL;
        charge_side(charged, side, nodes);
        if (nodes) {
            borrow_runs(charged, side, nodes);
        } else {
            sum_lone_run(charged, side, first_piece);
        }
        free(nodes);
    }
    PD_SHRINK(charged->pieces);
}

struct pd_charged pd_charge(struct pd_selection selection, const struct pd_regex *own, double least_cost) {
    const struct pd_side *sides = selection.study->sides;
    struct pd_charged charged = {selection, pd_sites_new(selection, own, least_cost),
                                 .run_counts = {sides[PD_BASE].runs, sides[PD_HEAD].runs},
                                 .run_count = pd_study_runs(selection.study)};
    charged.runs = PD_NEW(struct pd_charged_run, charged.run_count);
    if (sides[PD_BASE].outermost && sides[PD_HEAD].outermost) {
        charge_stacks(&charged);
    } else {
        pd_charge_graph(&charged);
    }
    pd_stacks_freeze(&charged.sites.tree);
    return charged;
}

void pd_charged_release(struct pd_charged *charged) {
    for (size_t run = 0; run < charged->run_count; run++) {
        free(charged->runs[run].nodes ? NULL : charged->runs[run].costs.bytes);
    }
    free(charged->sample_nodes[PD_BASE]);
    free(charged->sample_nodes[PD_HEAD]);
    free(charged->runs);
    PD_RELEASE(charged->pieces);
    pd_sites_release(&charged->sites);
}

struct summing {
    const struct pd_charged *charged;
    const pd_id *groups;
    double *costs;
};

static void sum_side(void *context, size_t side) {
    const struct summing *summing = context;
    const struct pd_charged *charged = summing->charged;
    size_t first = side * charged->run_counts[PD_BASE];
    for (size_t run = first; run < first + charged->run_counts[side]; run++) {
        for (struct pd_node_cursor at = {&charged->runs[run]}; pd_next_node_cost(&at);) {
            if (summing->groups[at.node] != PD_NONE) {
                summing->costs[summing->groups[at.node] * charged->run_count + run] += at.cost;
            }
        }
    }
}

void pd_sum_by_group(const struct pd_charged *charged, const pd_id *groups, double *costs) {
    unsigned jobs = charged->run_count > MOST_RUNS_FOR_ONE_THREAD ? charged->selection.study->jobs : 1;
    pd_parallel_for(2, jobs, sum_side, NULL, &(struct summing){charged, groups, costs});
}
