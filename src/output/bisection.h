/* What a bisection found, and how it is written. */
#ifndef PD_OUTPUT_BISECTION_H
#define PD_OUTPUT_BISECTION_H

#include "base/string_list.h"
#include "output/listing.h"

/* Which cost is followed from commit to commit. */
enum pd_followed_cost {
    PD_FOLLOW_CHARGED, /* a function's own code, with the libraries and the small or new functions below it */
    PD_FOLLOW_SUBTREE, /* the function and all that it calls, except for other causes */
    PD_FOLLOW_SELF,
    PD_FOLLOW_TOTAL,
    PD_FOLLOW_RUN,
};

enum pd_bisection_outcome {
    PD_BISECT_COMMIT,  /* one commit, confirmed against its parent */
    PD_BISECT_SKIPPED, /* commits that cannot be measured leave a range */
    PD_BISECT_MASKED,  /* a far larger rise that did not last leaves a range */
    PD_BISECT_UNSURE,  /* noise leaves a range */

    /* These apply only to the whole bisection, never to a step. */
    PD_BISECT_SPREAD, /* steps hold less than half of the regression */
    PD_BISECT_NO_REGRESSION,
    PD_BISECT_UNCONFIRMED, /* a regression could be neither confirmed nor ruled out */
};

struct pd_commit {
    char *id;
    char *subject;
    char *author;
    char *date;
    bool is_merge;
};

typedef PD_ARRAY(struct pd_commit) pd_commits;

/* A rise of the followed cost that the search could not divide further. */
struct pd_bisection_step {
    enum pd_bisection_outcome outcome;
    char *before; /* the commits that were compared */
    char *after;
    pd_commits suspects; /* newest first; one for PD_BISECT_COMMIT */
    struct pd_test change;
};

typedef PD_ARRAY(struct pd_bisection_step) pd_bisection_steps;

struct pd_skipped_commit {
    char *id;
    char *reason;
};

typedef PD_ARRAY(struct pd_skipped_commit) pd_skipped_commits;

static inline bool pd_is_skipped(const pd_skipped_commits *skipped, const char *commit) {
    PD_EACH (each, *skipped) {
        if (strcmp(each->id, commit) == 0) {
            return true;
        }
    }
    return false;
}

/* The struct owns nothing that it points to. */
struct pd_bisection {
    enum pd_bisection_outcome outcome; /* that of the leading step, if there is one */
    const char *good;
    const char *bad;
    const char *followed; /* the function's name in the bad commit; NULL for the whole run, or without a regression */
    enum pd_followed_cost cost;
    struct pd_test change;    /* in that cost, from good to bad; without a regression, of the whole run */
    double good_total;        /* the whole run's cost */
    double could_hide;        /* without a regression, the largest that is still possible */
    const char *wanted;       /* the --function as it is quoted, or NULL */
    size_t excused;           /* regressions that --threshold or --allow let pass */
    pd_bisection_steps steps; /* largest first */
    double rest;              /* the part of the change that no step explains; 0 if it is small or within the noise */
    pd_string_list files;     /* the files that the commit changes, if a commit is named */
    pd_skipped_commits skipped;
    size_t commit_count; /* in the range */
};

static inline bool pd_bisection_has_regression(const struct pd_bisection *bisection) {
    return bisection->outcome < PD_BISECT_NO_REGRESSION;
}

/* The step that the result is about, or NULL. */
static inline const struct pd_bisection_step *pd_leading_step(const struct pd_bisection *bisection) {
    return bisection->outcome < PD_BISECT_SPREAD ? bisection->steps.items : NULL;
}

/* `findings` compare the two ends of the leading step, or without one, of the whole range. */
void pd_write_bisection_table(const struct pd_listing *listing, const struct pd_bisection *bisection,
                              const struct pd_findings *findings);
void pd_write_bisection_data(const struct pd_listing *listing, const struct pd_bisection *bisection,
                             const struct pd_findings *findings);

#endif
