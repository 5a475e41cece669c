/* The result of a statistical test. */
#ifndef PD_VERDICT_H
#define PD_VERDICT_H

#include <stdbool.h>

/* No test gives PD_MOVED; only a finding can have it. The order matters: causes are listed in descending order of
 * verdict, starting at PD_REGRESSED. */
enum pd_verdict { PD_NO_EVIDENCE, PD_SUSPECT, PD_IMPROVED, PD_REGRESSED, PD_MOVED };

static inline const char *pd_verdict_name(enum pd_verdict verdict) {
    static const char *const NAMES[] = {[PD_NO_EVIDENCE] = "no-evidence",
                                        [PD_SUSPECT] = "suspect",
                                        [PD_IMPROVED] = "improved",
                                        [PD_REGRESSED] = "regressed",
                                        [PD_MOVED] = "moved"};
    return NAMES[verdict];
}

static inline bool pd_verdict_is_confirmed(enum pd_verdict verdict) {
    return verdict == PD_IMPROVED || verdict == PD_REGRESSED;
}

static inline enum pd_verdict pd_verdict_of_change(double change) {
    return change > 0 ? PD_REGRESSED : PD_IMPROVED;
}

/* Whether `value` is at least `least`, allowing for rounding errors. False for NaN. */
static inline bool pd_reaches(double value, double least) {
    return value >= least * (1 - 1e-9);
}

struct pd_test {
    enum pd_verdict verdict;
    bool is_tested;   /* there was enough data for a verdict */
    bool has_samples; /* there were enough samples, whatever the feature's share of the run */
    double estimate;  /* of the change */
    double margin;    /* half the width of its 95% interval */
    double score;     /* the change in standard errors */
};

/* The largest rise within the confidence interval. NaN if there is no interval. */
static inline double pd_could_hide(struct pd_test test) {
    return test.estimate + test.margin < 0 ? 0 : test.estimate + test.margin;
}

#endif
