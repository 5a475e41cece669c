/* Telling a function's change from noise. docs/verdicts.md gives the method and its measured rates. */
#ifndef PD_NOISE_H
#define PD_NOISE_H

#include "stats/speed.h"

/* No cost is believed to be steadier than this, relatively. */
#define PD_LEAST_SPREAD 0.02

enum pd_verdict { PD_NO_EVIDENCE, PD_SUSPECT, PD_MOVED, PD_IMPROVED, PD_REGRESSED };

const char *pd_verdict_name(enum pd_verdict verdict);

static inline bool pd_verdict_is_confirmed(enum pd_verdict verdict) {
    return verdict == PD_IMPROVED || verdict == PD_REGRESSED;
}

struct pd_finding {
    enum pd_verdict verdict;
    bool is_tested;   /* it is large enough for a verdict */
    bool has_samples; /* enough of them, however small its share */
    double estimate;  /* the change, net of what all functions share */
    double margin;    /* half the width of its 95% interval */
    double score;     /* the change in standard errors */
};

/* What the runs show of their own noise, in one metric. */
struct pd_noise {
    const struct pd_study *study;
    size_t metric;
    bool is_exact;
    bool can_confirm;   /* exact counts, or at least two runs on each side */
    double sample_cost; /* the cost of one sample, or 0 */
    struct pd_speed speed;
    double common_factor; /* the head's mean scale */
    double common_error;  /* how far, relatively, changed functions may have pulled it */
    bool is_guarded;      /* so much changed that the common factor may be wrong */
    double base_total;    /* with speed taken out, as is the next */
    double mean_total;
    double degrees;
    double critical_t;
    struct pd_family {
        double dispersion; /* the variance of a typical function, per unit of cost */
        double tested_share;
    } families[2]; /* by pd_cost_part */
};

/* Of the metric that `shown` is tested on, which must keep its runs' rows. */
struct pd_noise pd_noise_fit(const struct pd_study *study, size_t shown);
void pd_noise_release(struct pd_noise *noise);

/* `costs` is by run, base first: those of one function, or of several added up. */
struct pd_finding pd_noise_judge(const struct pd_noise *noise, enum pd_cost_part part, const double *costs);

/* Room for one value per run. The caller frees it. */
double *pd_noise_new_costs(const struct pd_noise *noise);

#endif
