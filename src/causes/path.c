#include "causes/path.h"

enum { LONGEST_PATH = 200 };

/* Slightly over a half, so that rounding cannot turn an even split into a majority. */
static const double MAJORITY = 0.501;

/* A climber carries a share of the change up the tree, one caller at a time. */
struct climber {
    pd_stack_id node;
    double share;
};

typedef PD_ARRAY(struct climber) climbers;

/* Starts each climber at the caller of the blamed function's outermost frame. A newcomer has no frame in the tree, so
 * its climbers start at the piece's node. */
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

/* Returns the own function whose climbers carry most of the change, or PD_NONE. Moves those climbers up to their
 * callers, and drops the others. */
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
