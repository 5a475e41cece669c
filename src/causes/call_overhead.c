#include "causes/call_overhead.h"

/* The functions that only the head has mostly do old work. */
static bool is_overhead(double change, double new_cost, double most) {
    return change > 0 && change < new_cost / 2 && change < most;
}

double pd_excuse_call_overhead(struct pd_node_groups *groups) {
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_parameters *parameters = groups->noises->parameters;
    double most = parameters->most_call_overhead * groups->noises->base_total;

    /* By group, and after those by frame, for rises that are too small a part of their function to make a group. */
    size_t count = groups->all.count + (parameters->is_exact ? pd_frame_count(sites) : 0);
    double *changes = PD_NEW(double, count);
    double *new_costs = PD_NEW(double, count);
    PD_EACH (piece, groups->charged->pieces) {
        pd_id group = groups->of_node[piece->node];
        size_t place =
            pd_group_has_changed(groups, group) ? group : groups->all.count + pd_node_frame(sites, piece->node);
        if (place < count) {
            changes[place] += pd_piece_change(groups, piece);
            new_costs[place] += piece->side == PD_HEAD && piece->newcomer == piece->leaf ? piece->cost : 0;
        }
    }
    double overhead = 0;
    for (size_t place = 0; place < count; place++) {
        if (is_overhead(changes[place], new_costs[place], most)) {
            overhead += changes[place];
            if (place < groups->all.count) {
                groups->all.items[place].test.verdict = PD_NO_EVIDENCE;
            }
        }
    }
    free(new_costs);
    free(changes);
    return fmin(overhead, most);
}
