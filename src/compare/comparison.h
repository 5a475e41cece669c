/* A base against a head, in one metric: each row's figures and verdicts, and the verdict on the whole run. */
#ifndef PD_COMPARISON_H
#define PD_COMPARISON_H

#include "query/ranking.h"
#include "stats/noise.h"

/* Cost that only changed its name or place. */
struct pd_move {
    pd_ids from; /* rows */
    pd_ids to;
};

struct pd_row_change {
    struct pd_finding findings[2]; /* by pd_cost_part */
    pd_id move;                    /* an index into `moves`, or PD_NONE */
    pd_id replaces;                /* a removed row whose callers this added one has, at another cost; or PD_NONE */
    pd_id giver; /* for a regression that holds cost which another row lost: that row, or the largest; or PD_NONE */
    double taken_over;       /* how much of its estimate that cost is */
    bool speaks_for_callees; /* its total changed, and neither it nor any callee stands out enough to say why */
};

struct pd_comparison {
    const struct pd_study *study;
    size_t metric;
    struct pd_noise noise;         /* of the metric that this one is tested on */
    double unit_per_count;         /* turns that metric's costs into this one's */
    double common_factor;          /* by which everything moved together */
    double totals[2];              /* overall, per run */
    struct pd_finding overall;     /* its estimate is the raw change */
    struct pd_figures *figures;    /* by row */
    struct pd_row_change *changes; /* by row */
    struct pd_links links; /* pd_links_around the rows that stand out, or that are on one side only and not small */
    PD_ARRAY(struct pd_move) moves;
};

/* The study has two sides, and keeps the runs of the metric that this one is tested on. */
struct pd_comparison pd_compare(const struct pd_study *study, size_t metric);
void pd_comparison_release(struct pd_comparison *comparison);

/* The finding for these rows' costs added up. */
struct pd_finding pd_judge_rows(const struct pd_comparison *comparison, enum pd_cost_part part, const pd_id *rows,
                                size_t count);

/* Head minus base, net of the common factor. */
double pd_net_change(const struct pd_comparison *comparison, double base, double head);

/* By run, base first: what turns its figures into those at the base's mean speed, on which verdicts rest. NULL where
 * speed is not taken out. The caller frees the array. */
double *pd_equal_speed_factors(const struct pd_comparison *comparison);

/* Percentages of change of a row's self cost, and of its share of the run. Unknown from a base of 0. */
double pd_change_percent(const struct pd_comparison *comparison, pd_id row);
double pd_share_change_percent(const struct pd_comparison *comparison, pd_id row);

/* Why a row is listed. Later ones come first. */
enum pd_standing {
    PD_UNCHANGED,
    PD_CHANGED_BELOW, /* only its total or its calls differ */
    PD_MOVED_UNCONFIRMED,
    PD_CHANGED,
    PD_MOVED_AMONG_VERDICTS,
    PD_SUSPECTED,
    PD_CONFIRMED_BELOW, /* it speaks for its callees */
    PD_CONFIRMED_BETTER,
    PD_CONFIRMED_WORSE,
};

enum pd_standing pd_row_standing(const struct pd_comparison *comparison, pd_id row);

static inline enum pd_cost_part pd_part_at_stake(enum pd_standing standing) {
    return standing == PD_CONFIRMED_BELOW || standing == PD_CHANGED_BELOW ? PD_TOTAL : PD_SELF;
}

/* By standing, then by the weight of the evidence or the size of the change. `needed` is as for pd_rank_by_weights. */
struct pd_ranking pd_rank_changes(const struct pd_comparison *comparison, size_t needed);

#endif
