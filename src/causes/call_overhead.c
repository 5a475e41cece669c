#include "causes/call_overhead.h"

/* The most that one call may cost: in counts such as instructions, and in nanoseconds under a tracing profiler. */
static const double MOST_COUNTS_PER_CALL = 50;
static const double MOST_TIME_PER_CALL = 1000;

/* The largest share of a new function's self cost that can be call overhead, with call counts and without them. */
static const double MOST_SHARE = 0.5;
static const double MOST_UNCOUNTED_SHARE = 0.05;

/* How much of the piece's cost may be call overhead. It is 0 unless the piece is the self cost of a new function. */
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

    /* The arrays have an entry for each group. For exact counts, an entry for each frame follows. Those catch a rise
     * that is too small a share of its function to form a group. */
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
