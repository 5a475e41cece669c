#include "causes/path.h"

enum { LONGEST_PATH = 200 };

/* An even split must not pass for one by rounding. */
static const double MAJORITY = 0.501;

/* A share of the change, on its way up the tree. */
struct climber {
    pd_stack_id node;
    double share;
};

typedef PD_ARRAY(struct climber) climbers;

/* Starts just above the blamed function's outermost frame, where the stack has one. */
static climbers start_climbers(const struct pd_node_groups *groups, pd_id group) {
    const struct pd_sites *sites = &groups->charged->sites;
    pd_id blamed = groups->all.items[group].blamed;
    pd_stack_id *above = pd_ids_new(sites->tree.nodes.count);
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        above[node] = above[parent] == PD_NONE && pd_node_frame(sites, node) == blamed ? parent : above[parent];
    }
    struct pd_tally changes = pd_tally_new(sites->tree.nodes.count);
    double sum = 0;
    PD_EACH (piece, groups->charged->pieces) {
        pd_stack_id start =
            above[piece->node] == PD_NONE && piece->newcomer == blamed ? piece->node : above[piece->node];
        if (groups->of_node[piece->node] == group && start != PD_NONE) {
            pd_tally_add(&changes, start, pd_piece_change(groups, piece));
            sum += pd_piece_change(groups, piece);
        }
    }
    climbers all = {0};
    PD_EACH (node, changes.touched) {
        PD_PUSH(all, (struct climber){*node, changes.sums[*node] / sum});
    }
    pd_tally_release(&changes);
    free(above);
    return all;
}

/* Keeps the climbers that are in the function which holds most of the change, and moves them up. Or gives PD_NONE. */
static pd_id climb_together(const struct pd_sites *sites, climbers *all, struct pd_tally *shares) {
    PD_EACH (each, *all) {
        if (pd_frame_is_own(sites, pd_node_frame(sites, each->node))) {
            pd_tally_add(shares, pd_node_frame(sites, each->node), each->share);
        }
    }
    pd_id leader = PD_NONE;
    for (double most = MAJORITY, share; shares->touched.count;) {
        pd_id row = pd_tally_take_last(shares, &share);
        leader = share > most ? row : leader;
        most = fmax(most, share);
    }
    size_t kept = 0;
    PD_EACH (each, *all) {
        if (pd_node_frame(sites, each->node) == leader) {
            all->items[kept++] = (struct climber){pd_node_parent(sites, each->node), each->share};
        }
    }
    all->count = kept;
    return leader;
}

pd_ids pd_path_to_blamed(const struct pd_node_groups *groups, pd_id group) {
    const struct pd_sites *sites = &groups->charged->sites;
    climbers all = start_climbers(groups, group);
    struct pd_tally shares = pd_tally_new(sites->row_count);
    pd_ids path = {0};
    for (pd_id row = groups->all.items[group].blamed; row != PD_NONE && path.count < LONGEST_PATH;
         row = climb_together(sites, &all, &shares)) {
        PD_PUSH(path, row);
    }
    pd_ids_reverse(path.items, path.count);
    pd_tally_release(&shares);
    PD_RELEASE(all);
    return path;
}
