/* A study's cached results for each metric, so that each figure is computed once. Private to src/query. */
#ifndef PD_CACHE_H
#define PD_CACHE_H

#include "query/edges.h"
#include "query/lines.h"
#include "query/run_costs.h"

/* Each pointer is NULL until it is first asked for. */
struct pd_cached {
    size_t metric;
    double *overall[2];
    double *stack_totals[2];
    struct pd_cost *function_costs[2];
    struct pd_side_lines *lines[2];
    struct pd_figures *figures;
    struct pd_row_edges *edges;
    struct pd_row_edges *entries;
    bool *entries_around;
    struct pd_run_costs *run_costs;
};

struct pd_cache {
    PD_ARRAY(struct pd_cached *) selections;
};

/* Finds or adds the entry. Once it exists, two threads may use it at once, if each works on its own side. */
struct pd_cached *pd_cached(struct pd_selection selection);

void pd_cache_free(struct pd_cache *cache);

#endif
