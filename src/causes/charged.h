/* The costs of both sides, charged to the nodes of causes/sites.h. */
#ifndef PD_CHARGED_H
#define PD_CHARGED_H

#include "base/tally.h"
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

struct pd_node_cost {
    pd_stack_id node;
    float cost;
};

typedef PD_ARRAY(struct pd_node_cost) pd_node_costs;

struct pd_charged {
    struct pd_selection selection;
    struct pd_sites sites;
    PD_ARRAY(struct pd_piece) pieces;
    pd_node_costs *runs; /* by run */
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

/* For the two ways of charging. The first returns the piece's node. The second empties the tally, which is by node. */
pd_stack_id pd_add_piece(struct pd_charged *charged, int side, struct pd_site site, pd_id leaf, double cost);
pd_node_costs pd_take_node_costs(struct pd_tally *tally, double scale);

void pd_charge_graph(struct pd_charged *charged);

#endif
