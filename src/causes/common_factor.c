#include "causes/common_factor.h"

#include "stats/scales.h"
#include "stats/speed.h"

/* A group is steady if its raw change is less than this share of the change in the common factor. */
static const double STEADY_CLOSENESS = 1.0 / 3;

/* The share of the run that steady groups need to overrule the common factor. The first applies if the factor stands
 * out from the noise between runs, and the second if it does not. */
static const double LEAST_STEADY_SHARE = 0.1;
static const double DOMINANT_SHARE = 0.5;

/* From this share of a side on, memory management has enough functions to bias the first estimate of the speed. */
static const double SWAYING_MEMORY_SHARE = 0.25;

bool pd_memory_sways_speed(const struct pd_charged *charged) {
    double in_memory[2] = {0};
    double totals[2] = {0};
    PD_EACH (piece, charged->pieces) {
        in_memory[piece->side] += piece->allocates ? piece->cost : 0;
        totals[piece->side] += piece->cost;
    }
    return fmax(in_memory[PD_BASE] / totals[PD_BASE], in_memory[PD_HEAD] / totals[PD_HEAD]) >= SWAYING_MEMORY_SHARE;
}

void pd_refit_common_factor(const struct pd_node_groups *groups, struct pd_speed *speed) {
    const struct pd_sites *sites = &groups->charged->sites;
    double(*costs)[2] = pd_allocate(pd_frame_count(sites), sizeof *costs);
    bool skips_memory = pd_memory_sways_speed(groups->charged);
    PD_EACH (piece, groups->charged->pieces) {
        pd_id group = groups->of_node[piece->node];
        if (skips_memory && piece->allocates) {
            continue;
        }
        if (group == PD_NONE || groups->all.items[group].test.verdict == PD_NO_EVIDENCE) {
            /* Library functions count separately. Own functions count by node, since they may be inlined on one
             * side. */
            costs[piece->library != PD_NONE ? piece->library : pd_node_frame(sites, piece->node)][piece->side] +=
                piece->cost;
        }
    }
    double factor =
        pd_typical_ratio(costs, pd_frame_count(sites), groups->noises->mean_total, groups->noises->parameters);
    if (factor > 0 && isfinite(factor)) {
        pd_speed_set_factor(speed, factor, groups->charged->run_counts);
    }
    free(costs);
}

bool pd_follow_steady_groups(const struct pd_node_groups *groups, struct pd_speed *speed) {
    double shift = log(speed->factor / speed->rate);
    double steady[2] = {0};
    PD_EACH (group, groups->all) {
        double raw_shift = log(group->raw[PD_HEAD] / group->raw[PD_BASE] / speed->rate);
        if (group->test.verdict != PD_NO_EVIDENCE && group->test.estimate * shift < 0 &&
            fabs(raw_shift) < STEADY_CLOSENESS * fabs(shift)) {
            steady[PD_BASE] += group->raw[PD_BASE];
            steady[PD_HEAD] += group->raw[PD_HEAD];
        }
    }
    double share = fmax(steady[PD_BASE] / groups->noises->base_total,
                        steady[PD_HEAD] / pd_summarise_totals(groups->noises->sides, NULL).means[PD_HEAD]);
    if (share < (speed->shift >= groups->noises->parameters->clear_shift ? LEAST_STEADY_SHARE : DOMINANT_SHARE)) {
        return false;
    }
    pd_speed_set_factor(speed, steady[PD_HEAD] / steady[PD_BASE], groups->charged->run_counts);
    return true;
}
