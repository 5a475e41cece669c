#include "stats/noise.h"

#include "stats/student.h"
#include "stats/summary.h"

static const double LEAST_SAMPLES = 10;
static const double FALSE_ALARM_RATE = 0.03; /* for all functions together, shared out by their cost */
static const double LEAST_CHANGE = 0.03;     /* of the function */
static const double LEAST_EXACT_CHANGE = 0.01;
static const double LEAST_EXACT_SHARE = 0.001;
static const double PRIOR_DEGREES = 4;

const char *pd_verdict_name(enum pd_verdict verdict) {
    static const char *const NAMES[] = {"no-evidence", "suspect", "moved", "improved", "regressed"};
    return NAMES[verdict];
}

double *pd_noise_new_costs(const struct pd_noise *noise) {
    return PD_NEW(double, noise->speed.runs[PD_BASE] + noise->speed.runs[PD_HEAD]);
}

static struct pd_summary summarise(const struct pd_noise *noise, const double *costs) {
    return pd_summarise(costs, noise->speed.scales, noise->speed.runs);
}

static bool has_samples(const struct pd_noise *noise, const struct pd_summary *summary) {
    return summary->size > 0 &&
           summary->size * (summary->runs[PD_BASE] + summary->runs[PD_HEAD]) >= LEAST_SAMPLES * noise->sample_cost;
}

static bool is_tested(const struct pd_noise *noise, const struct pd_summary *summary) {
    if (noise->is_exact) {
        double larger = fmax(summary->sizes[PD_BASE], summary->sizes[PD_HEAD]);
        return larger > 0 && larger >= LEAST_EXACT_SHARE * noise->base_total;
    }
    return summary->size >= PD_LEAST_SHARE * noise->mean_total && has_samples(noise, summary);
}

static int ascending(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(*(const double *)left, *(const double *)right);
}

static double median(pd_doubles *values) {
    pd_sort(values->items, values->count, sizeof(double), ascending, NULL);
    return values->count ? (values->items[values->count / 2] + values->items[(values->count - 1) / 2]) / 2 : 0;
}

static struct pd_family fit_family(const struct pd_noise *noise, enum pd_cost_part part) {
    struct pd_family family = {0};
    pd_doubles dispersions = {0};
    double *costs = pd_noise_new_costs(noise);
    for (pd_id row = 0; row < noise->study->rows.count; row++) {
        pd_row_run_costs(noise->study, noise->metric, row, part, costs);
        struct pd_summary summary = summarise(noise, costs);
        if (is_tested(noise, &summary)) {
            /* Two lone runs have only their difference to show, and most functions did not change. */
            double degrees = pd_summary_degrees(&summary);
            double variance = degrees > 0 ? pd_summary_squares(&summary) / degrees : pow(summary.change, 2) / 2;
            double median_of_chi_square = pow(1 - 2 / (9 * fmax(degrees, 1)), 3);
            PD_PUSH(dispersions, variance / summary.size / median_of_chi_square);
            family.tested_share += summary.size / noise->mean_total;
        }
    }
    family.dispersion = median(&dispersions);
    PD_RELEASE(dispersions);
    free(costs);
    return family;
}

/* A function's own spread, drawn towards what is typical for its size. */
static double moderated_variance(const struct pd_noise *noise, enum pd_cost_part part,
                                 const struct pd_summary *summary) {
    double degrees = pd_summary_degrees(summary);
    if (noise->is_exact) {
        return degrees > 0 ? pd_summary_squares(summary) / degrees : 0;
    }
    double prior = fmax(noise->families[part].dispersion, noise->sample_cost / 2) * summary->size +
                   pow(PD_LEAST_SPREAD * summary->size, 2);
    if (degrees == 0) {
        return 3 * prior;
    }
    /* A periodic timer counts more evenly than chance would, so the floor is a quarter of Poisson's variance. */
    return fmax((PRIOR_DEGREES * prior + pd_summary_squares(summary)) / (PRIOR_DEGREES + degrees),
                noise->sample_cost * summary->size / 4);
}

/* The test asks how two unchanged sides could differ. The size of a real change is less certain: a side's variance
 * follows its own mean, and an error in the common factor falls on all of the head's cost. */
static double margin_of(const struct pd_noise *noise, const struct pd_summary *summary, double variance) {
    if (!(summary->size > 0)) {
        return 0;
    }
    double weight = PD_DRIFT;
    for (int side = 0; side < 2; side++) {
        weight += (noise->is_exact ? 1 : summary->sizes[side] / summary->size) / summary->runs[side];
    }
    return noise->critical_t * sqrt(variance * weight + pow(noise->common_error * summary->means[PD_HEAD], 2));
}

static bool stands_out(const struct pd_noise *noise, enum pd_cost_part part, const struct pd_summary *summary,
                       double score) {
    double least = fmax((noise->is_exact ? LEAST_EXACT_CHANGE : LEAST_CHANGE) * fabs(summary->means[PD_BASE]),
                        (noise->is_exact ? LEAST_EXACT_SHARE : PD_LEAST_SHARE) * noise->base_total);
    if (summary->change == 0 || !(fabs(summary->change) >= least * (1 - 1e-9))) {
        return false;
    }
    double share = fmin(1, summary->size / noise->mean_total / noise->families[part].tested_share);
    return pd_student_p(score, noise->degrees) < FALSE_ALARM_RATE * share;
}

/* After a broad change, untouched functions seem to move against it. Their raw costs do not. */
static bool may_be_an_echo(const struct pd_noise *noise, const double *costs, double change) {
    if (!noise->is_guarded || (change > 0 ? noise->common_factor >= 1 : noise->common_factor <= 1)) {
        return false;
    }
    struct pd_summary raw = pd_summarise(costs, NULL, noise->speed.runs);
    return copysign(1, change) * pd_summary_welch(&raw) < 2;
}

struct pd_finding pd_noise_judge(const struct pd_noise *noise, enum pd_cost_part part, const double *costs) {
    struct pd_summary summary = summarise(noise, costs);
    summary.change =
        fabs(summary.change) <= 1e-9 * summary.size ? 0 : summary.change; /* what dividing by scales leaves */
    double variance = moderated_variance(noise, part, &summary);
    struct pd_finding finding = {.is_tested = is_tested(noise, &summary),
                                 .has_samples = has_samples(noise, &summary),
                                 .estimate = summary.change,
                                 .margin = margin_of(noise, &summary, variance),
                                 .score = pd_score(summary.change, pd_summary_error(&summary, variance))};
    if (finding.is_tested && stands_out(noise, part, &summary, finding.score)) {
        enum pd_verdict direction = summary.change > 0 ? PD_REGRESSED : PD_IMPROVED;
        finding.verdict = noise->can_confirm && !may_be_an_echo(noise, costs, summary.change) ? direction : PD_SUSPECT;
    }
    return finding;
}

static void fit_self_costs(struct pd_noise *noise) {
    pd_speed_estimate(&noise->speed);
    struct pd_summary totals = summarise(noise, noise->speed.totals);
    noise->base_total = totals.means[PD_BASE];
    noise->mean_total = totals.size;
    noise->common_factor = pd_summarise(noise->speed.scales, NULL, noise->speed.runs).means[PD_HEAD];
    noise->families[PD_SELF] = fit_family(noise, PD_SELF);
}

/* Gives weight only to the witnesses whose raw cost changed by about this ratio. */
static void keep_witnesses_near(struct pd_speed *speed, double ratio) {
    double kept = 0;
    PD_EACH (witness, speed->witnesses) {
        struct pd_summary raw = pd_summarise(witness->costs, NULL, speed->runs);
        bool is_near = fabs(log(raw.means[PD_HEAD] / raw.means[PD_BASE] / ratio)) <= log(1.25);
        witness->weight = is_near ? witness->weight : -witness->weight;
        kept += is_near ? witness->weight : 0;
    }
    PD_EACH (witness, speed->witnesses) {
        witness->weight = kept > 0 ? fmax(0, witness->weight) / kept : -witness->weight;
    }
}

enum { FASTER, STEADY, SLOWER, GROUPS };

/* The witnesses that moved alike, once speed is taken out. */
struct group {
    double weight;
    double share;
    double *costs; /* by run, added up */
    struct pd_summary raw;
};

static double raw_ratio(struct group group) {
    return group.raw.means[PD_HEAD] / group.raw.means[PD_BASE];
}

/* A function that dominates the run has little weight, so it seems to move when really all the others did. */
static bool is_outvoted(const struct group *groups, int group) {
    return groups[group].share >= 0.2 && fabs(pd_summary_welch(&groups[STEADY].raw)) >= 3 &&
           fabs(log(raw_ratio(groups[group]))) < fabs(log(raw_ratio(groups[STEADY]))) / 3;
}

/* Returns the weight of the witnesses that moved by two standard errors. */
static double form_groups(const struct pd_noise *noise, struct group *groups) {
    for (int group = 0; group < GROUPS; group++) {
        groups[group] = (struct group){.costs = pd_noise_new_costs(noise)};
    }
    double stirred = 0;
    PD_EACH (witness, noise->speed.witnesses) {
        double score = pd_noise_judge(noise, PD_SELF, witness->costs).score;
        struct group *group = &groups[STEADY + (score >= 3) - (score <= -3)];
        group->weight += witness->weight;
        group->share += witness->share;
        for (size_t run = 0; run < noise->speed.runs[PD_BASE] + noise->speed.runs[PD_HEAD]; run++) {
            group->costs[run] += witness->costs[run];
        }
        stirred += fabs(score) >= 2 ? witness->weight : 0;
    }
    for (int group = 0; group < GROUPS; group++) {
        groups[group].raw = pd_summarise(groups[group].costs, NULL, noise->speed.runs);
        free(groups[group].costs);
    }
    return stirred;
}

/* When much of the program changes one way, the scales follow it. The part that stayed nearest its raw cost is then the
 * better witness. */
static void allow_for_broad_change(struct pd_noise *noise) {
    struct group groups[GROUPS];
    double stirred = form_groups(noise, groups);
    bool is_broad = groups[FASTER].weight + groups[SLOWER].weight >= 0.2 || is_outvoted(groups, FASTER) ||
                    is_outvoted(groups, SLOWER);
    if (is_broad) {
        double nearest = INFINITY;
        for (int group = 0; group < GROUPS; group++) {
            double ratio = raw_ratio(groups[group]);
            bool has_a_say = groups[group].weight >= 0.1 || is_outvoted(groups, group);
            nearest = has_a_say && fabs(log(ratio)) < fabs(log(nearest)) ? ratio : nearest;
        }
        keep_witnesses_near(&noise->speed, nearest);
        fit_self_costs(noise);
    }
    noise->is_guarded = is_broad || stirred >= 0.3;
}

/* A witness that really changed still pulls the scales a little its way. Doing without those shows how far. */
static double find_common_error(const struct pd_noise *noise) {
    struct pd_speed without = noise->speed;
    without.scales = pd_noise_new_costs(noise);
    without.witnesses = (__typeof__(without.witnesses)){0};
    PD_EACH (witness, noise->speed.witnesses) {
        if (witness->weight > 0 && pd_noise_judge(noise, PD_SELF, witness->costs).verdict == PD_NO_EVIDENCE) {
            PD_PUSH(without.witnesses, *witness);
        }
    }
    pd_speed_estimate(&without);
    double factor = pd_summarise(without.scales, NULL, without.runs).means[PD_HEAD];
    PD_RELEASE(without.witnesses);
    free(without.scales);
    return factor > 0 ? fabs(noise->common_factor / factor - 1) : 0;
}

static double largest_sample_cost(const struct pd_study_metric *metric) {
    double largest = 0;
    for (int side = 0; side < 2; side++) {
        double mean = 0;
        PD_EACH (run, metric->runs[side]) {
            mean += run->sample_cost / (double)metric->runs[side].count;
        }
        largest = fmax(largest, mean);
    }
    return largest > 0 ? largest : 1; /* --kind may call anything sampled */
}

struct pd_noise pd_noise_fit(const struct pd_study *study, size_t shown) {
    size_t metric = study->metrics.items[shown].tested_on;
    const struct pd_study_metric *tested = &study->metrics.items[metric];
    size_t degrees = study->sides[PD_BASE].runs + study->sides[PD_HEAD].runs - 2;
    struct pd_noise noise = {.study = study,
                             .metric = metric,
                             .is_exact = tested->kind == PD_KIND_EXACT,
                             .sample_cost = tested->kind == PD_KIND_SAMPLED ? largest_sample_cost(tested) : 0};
    noise.can_confirm = noise.is_exact || (study->sides[PD_BASE].runs > 1 && study->sides[PD_HEAD].runs > 1);
    noise.degrees = degrees ? (double)degrees + (noise.is_exact ? 0 : PRIOR_DEGREES) : 20;
    noise.critical_t = pd_student_critical(0.05, noise.degrees);
    /* A slow machine does not make a program use more memory. */
    noise.speed = pd_speed_new(study, metric, !noise.is_exact && tested->unit != PD_UNIT_BYTES);
    if (metric != shown && !noise.is_exact && !noise.speed.witnesses.count) {
        pd_speed_follow_lengths(&noise.speed, &study->metrics.items[shown]);
    }
    fit_self_costs(&noise);
    allow_for_broad_change(&noise);
    noise.common_error = find_common_error(&noise);
    noise.families[PD_TOTAL] = fit_family(&noise, PD_TOTAL);
    return noise;
}

void pd_noise_release(struct pd_noise *noise) {
    pd_speed_release(&noise->speed);
}
