/* The costs of both sides, each assigned ("charged") to a node of the tree in causes/sites.h. */
#ifndef PD_CHARGED_H
#define PD_CHARGED_H

#include "causes/sites.h"
#include "query/run_costs.h"

/* A piece is a part of a node's cost on one side. It keeps what the node leaves out: the function that was running, and
 * the details of the site (see struct pd_site). */
struct pd_piece {
    pd_stack_id node;
    pd_id leaf; /* the row whose self cost this is */
    pd_id library;
    pd_id newcomer;
    float cost; /* the mean over the side's runs */
    uint8_t side;
    bool allocates;
};

/* One run's costs, by node. For runs with stacks, `costs` borrows the run's own list of samples, and `nodes` translates
 * the list's ids. A copy for each of many runs would double the memory. */
struct pd_charged_run {
    struct pd_packed costs;
    const pd_stack_id
        *nodes; /* by id in `costs`: its node or PD_NONE. NULL if the ids are nodes and `costs` is owned here */
    double scale;
};

/* Iterates over a run's costs. To start, set `run` and zero the other fields. */
struct pd_node_cursor {
    const struct pd_charged_run *run;
    struct pd_unpacking at;
    pd_stack_id node;
    double cost;
};

/* Moves to the run's next cost, and returns false at the end. The same node may come up more than once. */
static inline bool pd_next_node_cost(struct pd_node_cursor *cursor) {
    cursor->at.packed = cursor->run->costs;
    do {
        if (!pd_unpack_next(&cursor->at)) {
            return false;
        }
        cursor->node = cursor->run->nodes ? cursor->run->nodes[cursor->at.id] : cursor->at.id;
    } while (cursor->node == PD_NONE);
    cursor->cost = cursor->at.cost * cursor->run->scale;
    return true;
}

struct pd_charged {
    struct pd_selection selection;
    struct pd_sites sites;
    PD_ARRAY(struct pd_piece) pieces;
    struct pd_charged_run *runs;  /* by run */
    pd_stack_id *sample_nodes[2]; /* by side: the array that its runs share as their `nodes` */
    size_t run_counts[2];
    size_t run_count;
};

/* The arguments are those of pd_sites_new. */
struct pd_charged pd_charge(struct pd_selection selection, const struct pd_regex *own, double least_cost);
void pd_charged_release(struct pd_charged *charged);

static inline size_t pd_charged_nodes(const struct pd_charged *charged) {
    return charged->sites.tree.nodes.count;
}

/* Adds each node's cost in each run to `costs[groups[node] * run_count + run]`. Nodes whose group is PD_NONE are
 * skipped. */
void pd_sum_by_group(const struct pd_charged *charged, const pd_id *groups, double *costs);

/* These two are shared by the code for stacks and for call graphs. pd_add_piece returns the piece's node.
 * pd_set_run_costs stores `costs`, which is by node, and then zeroes the array for the next run. */
pd_stack_id pd_add_piece(struct pd_charged *charged, int side, struct pd_site site, pd_id leaf, double cost);
void pd_set_run_costs(struct pd_charged *charged, size_t run, double *costs);

void pd_charge_graph(struct pd_charged *charged);

#endif
