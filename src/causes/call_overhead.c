#include "causes/call_overhead.h"

/* What one call may cost: in instructions or the like, and in nanoseconds under a tracing profiler. */
static const double MOST_COUNTS_PER_CALL = 50;
static const double MOST_TIME_PER_CALL = 1000;

/* Of the new function's self cost: the most in any case, and the most where its calls are unknown. */
static const double MOST_SHARE = 0.5;
static const double MOST_UNCOUNTED_SHARE = 0.05;

/* The piece's part of what calling its function may cost, if only the head has that. */
static double allowance_of(const struct pd_charged *charged, const struct pd_piece *piece) {
    if (piece->side != PD_HEAD || piece->newcomer != piece->leaf) {
        return 0;
    }
    struct pd_cost cost = pd_row_figures(charged->selection)[piece->leaf].sides[PD_HEAD];
    enum pd_unit unit = pd_selected_metric(charged->selection)->unit;
    double per_call = unit == PD_UNIT_NANOSECONDS ? MOST_TIME_PER_CALL : MOST_COUNTS_PER_CALL;
    double share = isnan(cost.calls) ? MOST_UNCOUNTED_SHARE : fmin(MOST_SHARE, per_call * cost.calls / cost.self);
    return unit == PD_UNIT_BYTES ? 0 : share * piece->cost;
}

double pd_excuse_call_overhead(struct pd_node_groups *groups) {
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_parameters *parameters = groups->noises->parameters;

    /* By group, and after those by frame, for rises that are too small a part of their function to make a group. */
    size_t count = groups->all.count + (parameters->is_exact ? pd_frame_count(sites) : 0);
    double *changes = PD_NEW(double, count);
    double *allowances = PD_NEW(double, count);
    PD_EACH (piece, groups->charged->pieces) {
        pd_id group = groups->of_node[piece->node];
        size_t place =
            pd_group_has_changed(groups, group) ? group : groups->all.count + pd_node_frame(sites, piece->node);
        if (place < count) {
            changes[place] += pd_piece_change(groups, piece);
            allowances[place] += allowance_of(groups->charged, piece);
        }
    }
    double overhead = 0;
    for (size_t place = 0; place < count; place++) {
        changes[place] = changes[place] > 0 && changes[place] <= allowances[place] ? changes[place] : 0;
        overhead += changes[place];
    }
    bool is_excused = overhead < parameters->most_call_overhead * groups->noises->base_total;
    for (size_t group = 0; is_excused && group < groups->all.count; group++) {
        if (changes[group] > 0) {
            groups->all.items[group].test.verdict = PD_NO_EVIDENCE;
        }
    }
    free(allowances);
    free(changes);
    return is_excused && pd_reaches(overhead, parameters->least_share / 2 * groups->noises->base_total) ? overhead : 0;
}
