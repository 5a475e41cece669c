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

pd_node_costs pd_take_node_costs(struct pd_tally *tally, double scale) {
    pd_node_costs costs = {0};
    PD_RESERVE(costs, tally->touched.count);
    while (tally->touched.count) {
        double cost;
        pd_stack_id node = pd_tally_take_last(tally, &cost);
        PD_PUSH(costs, (struct pd_node_cost){node, (float)(cost * scale)});
    }
    return costs;
}

/* By sample of the side's sum: its node, or PD_NONE. */
static pd_stack_id *charge_samples(struct pd_charged *charged, int side) {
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
    pd_stack_id *by_sample = PD_NEW(pd_stack_id, own->sum->samples.count);
    for (size_t sample = 0; own->runs > 1 && sample < own->sum->samples.count; sample++) {
        by_sample[sample] = nodes[own->sum->samples.items[sample].stack];
    }
    free(nodes);
    free(sites);
    free(costs);
    pd_slice_release(&slice);
    return by_sample;
}

struct counting {
    struct pd_charged *charged;
    pd_stack_id *nodes[2]; /* by side, then by sample */
};

static void count_side(void *context, size_t side) {
    const struct counting *counting = context;
    const struct pd_charged *charged = counting->charged;
    const struct pd_side *own = &charged->selection.study->sides[side];
    pd_node_costs *runs = charged->runs + side * charged->run_counts[PD_BASE];
    struct pd_tally tally = pd_tally_new(pd_charged_nodes(charged));
    for (size_t run = 0; own->runs > 1 && run < own->runs; run++) {
        const struct pd_run *each = &own->set->runs.items[run];
        const struct pd_run_metric *metric = pd_run_metric(each, pd_selected_metric(charged->selection)->ids[side]);
        for (struct pd_unpacking at = {pd_run_metric(each, metric->stored_in)->samples}; pd_unpack_next(&at);) {
            pd_id sample = own->map.samples ? own->map.samples[at.id] : at.id;
            if (sample != PD_NONE && counting->nodes[side][sample] != PD_NONE) {
                pd_tally_add(&tally, counting->nodes[side][sample], at.cost);
            }
        }
        runs[run] = pd_take_node_costs(&tally, metric->scale);
    }
    if (own->runs == 1) {
        PD_EACH (piece, charged->pieces) {
            if (piece->side == side) {
                pd_tally_add(&tally, piece->node, piece->cost);
            }
        }
        runs[0] = pd_take_node_costs(&tally, 1);
    }
    pd_tally_release(&tally);
}

static void charge_stacks(struct pd_charged *charged) {
    struct counting counting = {charged};
    counting.nodes[PD_BASE] = charge_samples(charged, PD_BASE);
    counting.nodes[PD_HEAD] = charge_samples(charged, PD_HEAD);
    pd_parallel_for(2, charged->selection.study->jobs, count_side, NULL, &counting);
    free(counting.nodes[PD_BASE]);
    free(counting.nodes[PD_HEAD]);
}

struct pd_charged pd_charge(struct pd_selection selection, const struct pd_regex *own, double least_cost) {
    const struct pd_side *sides = selection.study->sides;
    struct pd_charged charged = {selection, pd_sites_new(selection, own, least_cost),
                                 .run_counts = {sides[PD_BASE].runs, sides[PD_HEAD].runs},
                                 .run_count = pd_study_runs(selection.study)};
    charged.runs = PD_NEW(pd_node_costs, charged.run_count);
    if (sides[PD_BASE].outermost && sides[PD_HEAD].outermost) {
        charge_stacks(&charged);
    } else {
        pd_charge_graph(&charged);
    }
    return charged;
}

void pd_charged_release(struct pd_charged *charged) {
    for (size_t run = 0; run < charged->run_count; run++) {
        PD_RELEASE(charged->runs[run]);
    }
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
        PD_EACH (each, charged->runs[run]) {
            if (summing->groups[each->node] != PD_NONE) {
                summing->costs[summing->groups[each->node] * charged->run_count + run] += each->cost;
            }
        }
    }
}

void pd_sum_by_group(const struct pd_charged *charged, const pd_id *groups, double *costs) {
    unsigned jobs = charged->run_count > MOST_RUNS_FOR_ONE_THREAD ? charged->selection.study->jobs : 1;
    pd_parallel_for(2, jobs, sum_side, NULL, &(struct summing){charged, groups, costs});
}
