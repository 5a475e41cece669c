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

/* By stack of the side's sum: its node, or PD_NONE without cost. */
static pd_stack_id *charge_side(struct pd_charged *charged, int side) {
    const struct pd_study *study = charged->selection.study;
    const struct pd_side *own = &study->sides[side];
    size_t count = own->sum->stacks.nodes.count;
    struct pd_slice slice = pd_slice_of(charged->selection, side, own->sum);
    double *costs = pd_stack_costs(slice);
    struct pd_site *sites = PD_NEW(struct pd_site, count);
    pd_stack_id *nodes = pd_ids_new(count);
    sites[PD_ROOT] = PD_ROOT_SITE;
    for (pd_stack_id stack = 1; stack < count; stack++) {
        pd_id row = own->row_of[pd_profile_leaf_function(own->sum, stack)];
        sites[stack] = sites[own->sum->stacks.nodes.items[stack].parent];
        if (row != PD_NONE) {
            sites[stack] = pd_site_of_call(&charged->sites, sites[stack], row);
        }
        if (row != PD_NONE && costs[stack] != 0) {
            nodes[stack] = pd_add_piece(charged, side, sites[stack], row, costs[stack] / (double)own->runs);
        }
    }
    free(sites);
    free(costs);
    return nodes;
}

/* `nodes` is by stack. */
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

/* A lone run has no list of its own. */
static void sum_lone_run(struct pd_charged *charged, int side) {
    double *costs = PD_NEW(double, pd_charged_nodes(charged));
    PD_EACH (piece, charged->pieces) {
        costs[piece->node] += piece->side == side ? piece->cost : 0;
    }
    pd_set_run_costs(charged, side * charged->run_counts[PD_BASE], costs);
    free(costs);
}

static void charge_stacks(struct pd_charged *charged) {
    for (int side = 0; side < 2; side++) {
        pd_stack_id *nodes = charge_side(charged, side);
        if (charged->run_counts[side] > 1) {
            borrow_runs(charged, side, nodes);
        } else {
            sum_lone_run(charged, side);
        }
        free(nodes);
    }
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
