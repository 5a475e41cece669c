#include "stats/speed.h"

/* No function weighs more than the fifth largest, so that no few of them can pass their change off as the machine's. */
enum { LEAST_WITNESSES = 5 };

static int largest_share_first(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_witness *)right)->share, ((const struct pd_witness *)left)->share);
}

static void release_witnesses(struct pd_speed *speed) {
    PD_EACH (witness, speed->witnesses) {
        free(witness->costs);
    }
    PD_RELEASE(speed->witnesses);
}

static void find_witnesses(struct pd_speed *speed, const struct pd_study *study, size_t metric) {
    size_t count = speed->runs[PD_BASE] + speed->runs[PD_HEAD];
    double *costs = PD_NEW(double, count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        pd_row_run_costs(study, metric, row, PD_SELF, costs);
        double share = 0;
        for (size_t run = 0; run < count; run++) {
            share += speed->totals[run] > 0 ? costs[run] / speed->totals[run] / (double)count : 0;
        }
        if (share >= PD_LEAST_SHARE) {
            PD_PUSH(speed->witnesses, (struct pd_witness){share, 0, costs});
            costs = PD_NEW(double, count);
        }
    }
    free(costs);
    if (speed->witnesses.count < LEAST_WITNESSES) {
        release_witnesses(speed);
        return;
    }
    pd_sort(speed->witnesses.items, speed->witnesses.count, sizeof(struct pd_witness), largest_share_first, NULL);
    double sum = 0;
    PD_EACH (witness, speed->witnesses) {
        witness->weight = fmin(witness->share, speed->witnesses.items[LEAST_WITNESSES - 1].share);
        sum += witness->weight;
    }
    PD_EACH (witness, speed->witnesses) {
        witness->weight /= sum;
    }
}

struct pd_speed pd_speed_new(const struct pd_study *study, size_t metric, bool matters) {
    size_t count = study->sides[PD_BASE].runs + study->sides[PD_HEAD].runs;
    struct pd_speed speed = {.runs = {study->sides[PD_BASE].runs, study->sides[PD_HEAD].runs},
                             .totals = PD_NEW(double, count),
                             .scales = PD_NEW(double, count)};
    size_t at = 0;
    for (int side = 0; side < 2; side++) {
        PD_EACH (run, study->metrics.items[metric].runs[side]) {
            bool is_signed = run->magnitude > run->overall * (1 + 1e-3);
            matters &= run->overall > 0 && !is_signed;
            speed.totals[at] = run->magnitude;
            speed.scales[at++] = 1;
        }
    }
    if (matters) {
        find_witnesses(&speed, study, metric);
    }
    return speed;
}

struct vote {
    double scale;
    double weight;
};

static int by_scale(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct vote *)left)->scale, ((const struct vote *)right)->scale);
}

/* The weighted mean over the middle half of the weight. */
static double middle_mean(struct vote *votes, size_t count) {
    pd_sort(votes, count, sizeof *votes, by_scale, NULL);
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        all += votes[i].weight;
    }
    double before = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += votes[i].scale * fmax(0, fmin(before + votes[i].weight, 0.75 * all) - fmax(before, 0.25 * all));
        before += votes[i].weight;
    }
    return all > 0 ? sum / (all / 2) : 0;
}

static void normalise(struct pd_speed *speed) {
    double base_mean = 0;
    for (size_t run = 0; run < speed->runs[PD_BASE]; run++) {
        base_mean += speed->scales[run] / (double)speed->runs[PD_BASE];
    }
    for (size_t run = 0; run < speed->runs[PD_BASE] + speed->runs[PD_HEAD]; run++) {
        speed->scales[run] /= base_mean;
    }
}

void pd_speed_follow_lengths(struct pd_speed *speed, const struct pd_study_metric *lengths) {
    size_t at = 0;
    double last_known = 0;
    for (int side = 0; side < 2; side++) {
        PD_EACH (run, lengths->runs[side]) {
            speed->scales[at] = run->magnitude > 0 ? speed->totals[at] / run->magnitude : 0;
            last_known = speed->scales[at] > 0 ? speed->scales[at] : last_known;
            at++;
        }
    }
    /* A filter may have left a run empty, and then any scale does. */
    while (at--) {
        speed->scales[at] = speed->scales[at] > 0 ? speed->scales[at] : last_known > 0 ? last_known : 1;
    }
    normalise(speed);
}

void pd_speed_estimate(struct pd_speed *speed) {
    if (!speed->witnesses.count) {
        return;
    }
    size_t count = speed->runs[PD_BASE] + speed->runs[PD_HEAD];
    struct vote *votes = PD_NEW(struct vote, speed->witnesses.count);
    bool all_positive = true;
    for (size_t run = 0; run < count; run++) {
        for (size_t i = 0; i < speed->witnesses.count; i++) {
            const struct pd_witness *witness = &speed->witnesses.items[i];
            votes[i] = (struct vote){witness->costs[run] / witness->share, witness->weight};
        }
        speed->scales[run] = middle_mean(votes, speed->witnesses.count);
        all_positive &= speed->scales[run] > 1e-9 * speed->totals[run];
    }
    free(votes);
    if (!all_positive) {
        memcpy(speed->scales, speed->totals, count * sizeof(double));
    }
    normalise(speed);
}

void pd_speed_release(struct pd_speed *speed) {
    release_witnesses(speed);
    free(speed->totals);
    free(speed->scales);
}
