/* When much of a program changes one way, the scales follow it, and the rest seems to move the other way. The
 * references are then grouped by how they moved, and the group that stayed nearest its raw cost sets the speed. */
#include "stats/speed.h"

#include <math.h>

#include "stats/scales.h"

enum { FASTER, STEADY, SLOWER, GROUP_COUNT };

/* References that moved alike, once speed is taken out. */
struct group {
    double weight;
    double share;
    double raw_change; /* the logarithm of head over base */
    double raw_score;
};

static struct pd_speed speed_of(double *scales, const size_t runs[2], bool is_estimated) {
    return (struct pd_speed){
        .scales = scales, .factor = pd_summarise(scales, NULL, runs).means[PD_HEAD], .is_estimated = is_estimated};
}

static struct pd_speed speed_from(const struct pd_matrix sides[2], const pd_references *references) {
    const size_t runs[] = {sides[PD_BASE].run_count, sides[PD_HEAD].run_count};
    return speed_of(pd_estimate_scales(sides, references), runs, true);
}

static double log_ratio(struct pd_summary summary) {
    return log(summary.means[PD_HEAD] / summary.means[PD_BASE]);
}

static struct group gather_group(const struct pd_noise *noise, const pd_references *references, int wanted) {
    struct group group = {0};
    pd_ids members = {0};
    PD_EACH (reference, *references) {
        double score = pd_test_feature(noise, reference->feature).score / noise->parameters->moved_score;
        if (STEADY + (score >= 1) - (score <= -1) == wanted) {
            group.weight += reference->weight;
            group.share += reference->share;
            PD_PUSH(members, reference->feature);
        }
    }
    double *costs = pd_sum_features(noise->sides, members.items, members.count);
    struct pd_summary raw =
        pd_summarise(costs, NULL, (size_t[]){noise->sides[PD_BASE].run_count, noise->sides[PD_HEAD].run_count});
    group.raw_change = log_ratio(raw);
    group.raw_score = pd_summary_welch(&raw);
    free(costs);
    PD_RELEASE(members);
    return group;
}

/* A feature that dominates the run has little weight, so it seems to move when really all the others did. */
static bool is_steady_alone(const struct pd_parameters *parameters, const struct group *groups, int group) {
    return groups[group].share >= parameters->broad_weight &&
           fabs(groups[STEADY].raw_score) >= parameters->moved_score &&
           fabs(groups[group].raw_change) < parameters->dominant_closeness * fabs(groups[STEADY].raw_change);
}

/* Whether the change is broad. If so, it gives the raw change of the group that should set the speed. */
static bool find_broad_change(const struct pd_noise *noise, const pd_references *references, double *raw_change) {
    const struct pd_parameters *parameters = noise->parameters;
    struct group groups[GROUP_COUNT];
    for (int group = 0; group < GROUP_COUNT; group++) {
        groups[group] = gather_group(noise, references, group);
    }
    bool is_broad = groups[FASTER].weight + groups[SLOWER].weight >= parameters->broad_weight;
    *raw_change = INFINITY;
    for (int group = 0; group < GROUP_COUNT; group++) {
        bool is_alone = is_steady_alone(parameters, groups, group);
        is_broad |= is_alone;
        if ((is_alone || groups[group].weight >= parameters->least_group_weight) &&
            fabs(groups[group].raw_change) < fabs(*raw_change)) {
            *raw_change = groups[group].raw_change;
        }
    }
    return is_broad;
}

/* Keeps all if none is near. */
static void keep_references_near(const struct pd_noise *noise, pd_references *references, double raw_change) {
    size_t kept = 0;
    PD_EACH (reference, *references) {
        double own_change = log_ratio(pd_summarise_feature(noise->sides, reference->feature, NULL));
        if (fabs(own_change - raw_change) <= log(noise->parameters->group_width)) {
            references->items[kept++] = *reference;
        }
    }
    references->count = kept ? kept : references->count;
}

static bool is_unsteady(const struct pd_noise *noise, const pd_references *references) {
    double weight = 0;
    PD_EACH (reference, *references) {
        bool has_moved = fabs(pd_test_feature(noise, reference->feature).score) >= noise->parameters->unsteady_score;
        weight += has_moved ? reference->weight : 0;
    }
    return weight >= noise->parameters->unsteady_weight;
}

/* A reference that really changed still pulls the scales a little its way. Doing without those shows how far. */
static double find_error(const struct pd_noise *noise, const pd_references *references) {
    pd_references unchanged = {0};
    PD_EACH (reference, *references) {
        if (pd_test_feature(noise, reference->feature).verdict == PD_NO_EVIDENCE) {
            PD_PUSH(unchanged, *reference);
        }
    }
    struct pd_speed without = speed_from(noise->sides, &unchanged);
    double error = unchanged.count ? fabs(noise->speed->factor / without.factor - 1) : 0;
    free(without.scales);
    PD_RELEASE(unchanged);
    return error;
}

bool pd_speed_estimate(struct pd_speed *speed, const struct pd_matrix sides[2],
                       const struct pd_parameters *parameters) {
    pd_references references = pd_find_references(sides, parameters);
    bool can_tell = references.count > 0;
    if (can_tell) {
        *speed = speed_from(sides, &references);
        struct pd_noise noise = pd_noise_fit(sides, speed, parameters);
        double raw_change;
        bool is_broad = find_broad_change(&noise, &references, &raw_change);
        if (is_broad) {
            keep_references_near(&noise, &references, raw_change);
            free(speed->scales);
            *speed = speed_from(sides, &references);
            noise = pd_noise_fit(sides, speed, parameters);
        }
        speed->is_doubtful = is_broad || is_unsteady(&noise, &references);
        speed->error = find_error(&noise, &references);
    }
    PD_RELEASE(references);
    return can_tell;
}

struct pd_speed pd_speed_assume(const double *values, const size_t runs[2]) {
    double *scales = PD_NEW(double, runs[PD_BASE] + runs[PD_HEAD]);
    for (size_t run = 0; run < runs[PD_BASE] + runs[PD_HEAD]; run++) {
        scales[run] = values ? values[run] : 1;
    }
    pd_normalise_scales(scales, runs);
    return speed_of(scales, runs, false);
}
