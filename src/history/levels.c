#include "history/levels.h"

#include "stats/segments.h"
#include "stats/student.h"
#include "stats/verdict.h"

/* A change counts as reverted if no more than this share of it is left. */
static const double MOST_LEFT = 1.0 / 3;

/* Steps are far more common than slopes, so where both fit about as well, it is a step. */
static const double SLOPE_HANDICAP = 6;

double pd_least_change(const struct pd_parameters *parameters, double cost, double overall) {
    return fmax(parameters->least_change * fabs(cost), parameters->least_share * fabs(overall));
}

static bool counts(const struct pd_level_plan *plan, size_t at, double before, double after) {
    return after != before &&
           pd_reaches(fabs(after - before), pd_least_change(plan->parameters, before, plan->overalls[at - 1]));
}

/* For a gate, a speed-up that lasted two versions is the new level. If the newest version loses it, that is a
 * regression and not a revert. */
static bool may_revert(const struct pd_level_plan *plan, size_t at, size_t until, double size) {
    return !(plan->judges_newest && until + 1 == plan->versions->count && until > at + 1 && size < 0);
}

/* The version in which an exact cost is back at the level that it left at `at`, or 0. */
static size_t exact_return(const struct pd_level_plan *plan, const double *costs, size_t at) {
    for (size_t until = at + 1; until <= at + PD_LONGEST_REVERTED && until < plan->versions->count; until++) {
        if (!counts(plan, at, costs[at - 1], costs[until]) &&
            fabs(costs[until] - costs[at - 1]) <= MOST_LEFT * fabs(costs[at] - costs[at - 1])) {
            return may_revert(plan, at, until, costs[at] - costs[at - 1]) ? until : 0;
        }
    }
    return 0;
}

static void find_exact_levels(const struct pd_level_plan *plan, struct pd_cost_series *series) {
    const double *costs = series->costs;
    memcpy(series->levels, costs, plan->versions->count * sizeof *costs);
    for (size_t at = 1; at < plan->versions->count; at++) {
        if (counts(plan, at, costs[at - 1], costs[at])) {
            struct pd_jump jump = {at,     exact_return(plan, costs, at), {at, at}, costs[at] - costs[at - 1], INFINITY,
                                   PD_NONE};
            PD_PUSH(series->jumps, jump);
            for (; at < jump.until; at++) {
                series->levels[at] = costs[jump.at - 1];
            }
        }
    }
}

struct fitting {
    const struct pd_level_plan *plan;
    struct pd_cost_series *series;
    struct pd_even_scale scale;
    struct pd_sequence sequence;
    double *weights;
};

static double cost_at(const struct fitting *fitting, const struct pd_fitted_segment *segment, size_t version) {
    return pd_from_even_scale(fitting->scale, pd_segment_value(segment, (double)version));
}

/* The jump from the end of segment `a` to the start of the later segment `b`. */
static struct pd_jump jump_between(const struct fitting *fitting, const struct pd_fitted_segment *a,
                                   const struct pd_fitted_segment *b) {
    double middle = (double)(a->end + b->first - 1) / 2;
    /* Machines also change slowly over time. More versions do not average that away. */
    double variance = pd_segment_variance(a, middle) + pd_segment_variance(b, middle) +
                      fitting->plan->parameters->drift * fitting->series->noise.factor;
    double score = fabs(pd_segment_value(b, middle) - pd_segment_value(a, middle)) / sqrt(variance);
    return (struct pd_jump){
        a->end, 0,      {b->range[0], b->range[1]}, cost_at(fitting, b, b->first) - cost_at(fitting, a, a->end - 1),
        score,  PD_NONE};
}

static bool is_jump(const struct fitting *fitting, const struct pd_fitted_segment *before, struct pd_jump jump) {
    double level = cost_at(fitting, before, jump.at - 1);
    return jump.score * jump.score >= fitting->sequence.penalties[jump.at] &&
           counts(fitting->plan, jump.at, level, level + jump.size);
}

/* Finds changes after which the cost soon returns to its earlier level. Records them as reverted jumps, and gives their
 * versions a weight of 0. Returns whether there were any. */
static bool leave_out_reverted(const struct fitting *fitting, pd_fitted_segments segments) {
    bool any = false;
    for (size_t i = 0; i + 2 < segments.count; i++) {
        const struct pd_fitted_segment *before = &segments.items[i];
        struct pd_jump jump = jump_between(fitting, before, before + 1);
        for (size_t j = i + 2; j < segments.count && segments.items[j].first <= jump.at + PD_LONGEST_REVERTED; j++) {
            struct pd_jump left = jump_between(fitting, before, &segments.items[j]);
            if ((fabs(left.size) > MOST_LEFT * fabs(jump.size) && left.score > 2) ||
                !may_revert(fitting->plan, jump.at, segments.items[j].first, jump.size)) {
                continue;
            }
            jump.until = segments.items[j].first;
            if (is_jump(fitting, before, jump)) {
                PD_PUSH(fitting->series->jumps, jump);
            }
            memset(fitting->weights + jump.at, 0, (jump.until - jump.at) * sizeof(double));
            any = true;
            i = j - 1;
            break;
        }
    }
    return any;
}

static void adopt_segments(const struct fitting *fitting, pd_fitted_segments segments) {
    struct pd_cost_series *series = fitting->series;
    PD_EACH (segment, segments) {
        for (size_t version = segment->first; version < segment->end; version++) {
            series->levels[version] = cost_at(fitting, segment, version);
        }
        double unit = pd_even_unit(fitting->scale, pd_from_even_scale(fitting->scale, segment->mean));
        if (segment->moment > 0) {
            series->drift_variance += pow(unit * (double)(segment->end - 1 - segment->first), 2) / segment->moment;
        }
        struct pd_jump jump =
            segment == segments.items ? (struct pd_jump){0} : jump_between(fitting, segment - 1, segment);
        if (jump.at && is_jump(fitting, segment - 1, jump)) {
            PD_PUSH(series->jumps, jump);
        } else if (jump.at) {
            series->drift_variance +=
                unit * unit *
                (pd_segment_variance(segment - 1, (double)jump.at - 1) + pd_segment_variance(segment, (double)jump.at));
        }
    }
}

/* Bonferroni's correction, once over all versions and once over the expected ones. */
static double *find_penalties(const struct pd_level_plan *plan, double degrees, double rate, double *usual) {
    size_t count = plan->versions->count;
    double expected = 0;
    for (size_t at = 1; plan->is_expected && at < count; at++) {
        expected += plan->is_expected[at];
    }
    *usual = pow(pd_student_critical(rate / (double)(count - 1), degrees), 2);
    double each = plan->expected_rate > 0 ? plan->expected_rate : rate / fmax(1, expected);
    double lower = pow(pd_student_critical(each, degrees), 2);
    double *penalties = PD_NEW(double, count);
    for (size_t at = 1; at < count; at++) {
        penalties[at] = plan->is_expected && plan->is_expected[at] ? lower : *usual;
    }
    return penalties;
}

static int in_order(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_jump *)left)->at, ((const struct pd_jump *)right)->at);
}

void pd_find_levels(const struct pd_level_plan *plan, struct pd_cost_series *series, double false_alarm_rate) {
    series->jumps.count = 0;
    series->drift_variance = 0;
    if (plan->parameters->is_exact) {
        find_exact_levels(plan, series);
        return;
    }
    size_t count = plan->versions->count;
    double *values = PD_NEW(double, count);
    double *weights = PD_NEW(double, count);
    pd_even_out(plan->versions, plan->noise, series, values, weights);
    double usual;
    double *penalties = find_penalties(plan, series->noise.degrees, false_alarm_rate, &usual);
    struct fitting fitting = {plan,
                              series,
                              pd_even_scale_of(plan->noise, series),
                              {values, weights, penalties, usual + SLOPE_HANDICAP, count},
                              weights};
    pd_fitted_segments segments = pd_fit_segments(fitting.sequence);
    if (leave_out_reverted(&fitting, segments)) {
        PD_RELEASE(segments);
        segments = pd_fit_segments(fitting.sequence);
    }
    adopt_segments(&fitting, segments);
    pd_sort(series->jumps.items, series->jumps.count, sizeof *series->jumps.items, in_order, NULL);
    PD_RELEASE(segments);
    free(penalties);
    free(weights);
    free(values);
}
