/* The page's one list of functions. Each subset (a thread or label) and each timed run is a study with its own rows.
 * Shared ids let a function stay selected when the reader switches between them. */
#ifndef PD_PAGE_FUNCTIONS_H
#define PD_PAGE_FUNCTIONS_H

#include "output/page/blocks.h"
#include "query/study.h"

struct pd_page_functions {
    struct pd_block block;
    struct pd_table index; /* by side and description */
    size_t count;
};

/* The struct must not move in memory until pd_page_functions_write. */
void pd_page_functions_start(struct pd_page_functions *functions);

/* By row: its index in the list, to which it is added if it is new. For a study with one side, `lone_side` says whether
 * that is the page's base or head. `own` may be NULL. The caller frees the array. */
pd_id *pd_page_function_ids(struct pd_page_functions *functions, const struct pd_study *study, size_t lone_side,
                            const struct pd_regex *own);

void pd_page_functions_write(struct pd_page_functions *functions, FILE *out);

#endif
