/* The report: one HTML file that holds web/report/ and all that it shows. It is written piece by piece, so that only
 * one graph need be in memory at a time. */
#ifndef PD_PAGE_H
#define PD_PAGE_H

#include <stdio.h>

#include "compare/findings.h"
#include "compare/flames.h"
#include "query/threads.h"

struct pd_page {
    FILE *out;
    const struct pd_study *study;
    pd_thread_costs threads; /* those that can be chosen */
    size_t threads_left_out;
};

/* Takes over `threads`, and keeps as many as the page offers. */
struct pd_page pd_page_start(FILE *out, const struct pd_study *study, pd_thread_costs threads, const char *title);

/* Once for each metric. `findings` is NULL for a lone side, and `ranking` is complete. */
void pd_page_add_metric(const struct pd_page *page, size_t metric, const struct pd_findings *findings,
                        const struct pd_ranking *ranking);

/* For each metric and thread: the costs once, and the graph in both directions. `thread` counts from 1; 0 is all. */
struct pd_selection pd_page_selection(const struct pd_page *page, size_t metric, size_t thread);
void pd_page_add_costs(const struct pd_page *page, size_t metric, size_t thread);
void pd_page_add_graph(const struct pd_page *page, size_t metric, size_t thread, const struct pd_flames *flames);

void pd_page_finish(struct pd_page *page);

#endif
