/* The costs of both sides, charged to the nodes of causes/sites.h. */
#ifndef PD_CHARGED_H
#define PD_CHARGED_H

#include "causes/sites.h"
#include "query/run_costs.h"

/* Some of a node's cost on one side, and where it was really spent. */
struct pd_piece {
    pd_stack_id node;
    pd_id leaf; /* rows, as are the next two */
    pd_id library;
    pd_id newcomer;
    float cost; /* in a mean run */
    uint8_t side;
    bool allocates;
};

/* A run's costs by node. Those of stacks are read from the run's own list each time, since a copy for each of many runs
 * would double the memory. */
struct pd_charged_run {
    struct pd_packed costs;
    const pd_stack_id
        *nodes; /* by id in that list: its node or PD_NONE. NULL if the ids are nodes, and the list is ours */
    double scale;
};

/* Set `run`, and zero the rest. */
struct pd_node_cursor {
    const struct pd_charged_run *run;
    struct pd_unpacking at;
    pd_stack_id node;
    double cost;
};

/* Goes on to the run's next cost; false at the end. A node may come more than once. */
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
    pd_stack_id *sample_nodes[2]; /* what the runs of each side borrow */
    size_t run_counts[2];
    size_t run_count;
};

/* The arguments are those of pd_sites_new. */
struct pd_charged pd_charge(struct pd_selection selection, const struct pd_regex *own, double least_cost);
void pd_charged_release(struct pd_charged *charged);

static inline size_t pd_charged_nodes(const struct pd_charged *charged) {
    return charged->sites.tree.nodes.count;
}

/* Adds each node's costs to those of its group: `costs[groups[node] * run_count + run]`, unless that is PD_NONE. */
void pd_sum_by_group(const struct pd_charged *charged, const pd_id *groups, double *costs);

/* For the two ways of charging. The first returns the piece's node. The second zeroes `costs`, which is by node. */
pd_stack_id pd_add_piece(struct pd_charged *charged, int side, struct pd_site site, pd_id leaf, double cost);
void pd_set_run_costs(struct pd_charged *charged, size_t run, double *costs);

void pd_charge_graph(struct pd_charged *charged);

#endif
