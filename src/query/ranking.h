/* The order in which rows are listed. Ties break by name, so it never depends on the order of the input. */
#ifndef PD_RANKING_H
#define PD_RANKING_H

#include "query/figures.h"

enum pd_sort_key { PD_SORT_SELF, PD_SORT_TOTAL, PD_SORT_CALLS, PD_SORT_NAME };

struct pd_ranking {
    pd_ids rows;  /* in order */
    pd_id *ranks; /* by row: its place in `rows`, which is its `id` in output */
};

/* A row's sort key. Within a tier, a larger size goes first, and an unknown size goes last. */
struct pd_weight {
    pd_id row;
    int tier; /* from 0 */
    double size;
};

/* One side's figure, or the magnitude of the change between two. */
double pd_figures_size(const struct pd_study *study, const struct pd_figures *figures, enum pd_sort_key key);

void pd_weights_sort(const struct pd_study *study, struct pd_weight *weights, size_t count);

/* Takes over `weights`, of which there is one for each row. In each tier, only the first `needed` rows are sure to be
 * in order; SIZE_MAX sorts all. */
struct pd_ranking pd_rank_by_weights(const struct pd_study *study, struct pd_weight *weights, size_t needed);

/* `figures` is by row. */
struct pd_ranking pd_rank_by_figures(const struct pd_study *study, const struct pd_figures *figures,
                                     enum pd_sort_key key, size_t needed);

void pd_ranking_release(struct pd_ranking *ranking);

#endif
