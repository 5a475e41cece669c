#include "query/lengths.h"

#include "query/run_costs.h"

/* A busy machine makes a fixed task take longer too, so lengths must differ by at least this ratio. */
static const double LEAST_RATIO = 1.9;

/* A smaller ratio is enough if the user seems to have chosen the lengths: a side's runs have the same length, or its
 * only run has a round one. */
static const double LEAST_RATIO_IF_SET = 1.1;
static const double MOST_SPREAD_IF_SET = 1.02;
static const double ROUND_LENGTH_NS = 5e9;
static const double MOST_OVERRUN_NS = 0.3e9;

/* Two ratios agree if their logarithms differ by at most this fraction. */
static const double TOLERANCE = 1.0 / 3;
static const double MOST_CHANGE_OF_LOAD = 1.15;
static const double MOST_COST_THAT_STRAYS = 0.4; /* in either direction */

struct lengths {
    double shortest;
    double longest;
    double mean;
    bool look_set;
};

/* False if a run states no length, or was timed as a whole, as `record` does. */
static bool find_lengths(const struct pd_run_set *set, struct lengths *lengths) {
    *lengths = (struct lengths){INFINITY, 0, pd_run_set_duration_ns(set) / (double)set->runs.count};
    PD_EACH (run, set->runs) {
        if (run->length_ns > 0) {
            return false;
        }
        lengths->shortest = fmin(lengths->shortest, run->duration_ns);
        lengths->longest = fmax(lengths->longest, run->duration_ns);
    }
    lengths->look_set = set->runs.count > 1 ? lengths->longest <= MOST_SPREAD_IF_SET * lengths->shortest
                                            : lengths->mean > ROUND_LENGTH_NS / 2 &&
                                                  fabs(remainder(lengths->mean, ROUND_LENGTH_NS)) <= MOST_OVERRUN_NS;
    return lengths->mean > 0;
}

static bool goes_along(double ratio, double other) {
    return fabs(log(other / ratio)) <= fmin(TOLERANCE * fabs(log(ratio)), log(MOST_CHANGE_OF_LOAD));
}

/* A program with a fixed task also keeps the same cost per second when it gets slower. But then only a few functions
 * grow. In a longer recording of a steady load, most functions do. */
static bool typical_function_follows(struct pd_selection selection, double ratio) {
    const struct pd_figures *figures = pd_row_figures(selection);
    double slack = exp(TOLERANCE * fabs(log(ratio)));
    size_t shorter = ratio > 1 ? PD_BASE : PD_HEAD;
    double below = 0;
    double above = 0;
    for (size_t row = 0; row < selection.study->rows.count; row++) {
        const struct pd_cost *sides = figures[row].sides;
        below += sides[PD_HEAD].self < sides[PD_BASE].self * ratio / slack ? sides[shorter].self : 0;
        above += sides[PD_HEAD].self > sides[PD_BASE].self * ratio * slack ? sides[shorter].self : 0;
    }
    return fmax(below, above) <= MOST_COST_THAT_STRAYS * pd_overall_figure(selection, shorter);
}

static bool is_load_level(const struct pd_study *study, double spread) {
    double *totals = pd_run_overalls(study, study->chosen);
    double *total = totals;
    double lowest = INFINITY;
    double highest = 0;
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (run, study->sides[side].set->runs) {
            lowest = fmin(lowest, *total / run->duration_ns);
            highest = fmax(highest, *total++ / run->duration_ns);
        }
    }
    free(totals);
    return goes_along(spread, spread * highest / lowest);
}

void pd_check_lengths(const struct pd_study *whole, pd_warnings *warnings) {
    struct pd_selection selection = pd_study_chosen(whole);
    struct lengths base;
    struct lengths head;
    if (!find_lengths(whole->sides[PD_BASE].set, &base) || !find_lengths(whole->sides[PD_HEAD].set, &head)) {
        return;
    }
    static const char ADVICE[] = "but their cost per second is about the same. If they were recorded under a steady "
                                 "load, compare with --per second, or per request with --work";
    double ratio = head.mean / base.mean;
    double spread = fmax(base.longest / base.shortest, head.longest / head.shortest);
    if (fmax(head.shortest / base.longest, base.shortest / head.longest) >=
        (base.look_set && head.look_set ? LEAST_RATIO_IF_SET : LEAST_RATIO)) {
        if (goes_along(ratio, pd_overall_figure(selection, PD_HEAD) / pd_overall_figure(selection, PD_BASE)) &&
            typical_function_follows(selection, ratio)) {
            pd_warn(warnings, PD_WARNING_UNEQUAL_LENGTHS, NULL, 0,
                    "the base's profiles last %.3g s and the head's %.3g s, %s", base.mean / 1e9, head.mean / 1e9,
                    ADVICE);
        }
    } else if (spread >= LEAST_RATIO && is_load_level(whole, spread)) {
        pd_warn(warnings, PD_WARNING_UNEQUAL_LENGTHS, NULL, 0, "the profiles last from %.3g s to %.3g s, %s",
                fmin(base.shortest, head.shortest) / 1e9, fmax(base.longest, head.longest) / 1e9, ADVICE);
    }
}
