/* The page's one list of functions. Each subset and each timed run is a study with rows of its own, and this list lets
 * a function stay chosen from one to the other. */
#ifndef PD_PAGE_FUNCTIONS_H
#define PD_PAGE_FUNCTIONS_H

#include "output/page/blocks.h"
#include "query/study.h"

struct pd_page_functions {
    struct pd_block block;
    struct pd_table index; /* by side and description */
    size_t count;
};

/* `functions` must stay where it is until it is written. */
void pd_page_functions_start(struct pd_page_functions *functions);

/* By row: its place in the list, to which it is added if it is new. `lone_side` is the page's side that a study of one
 * side stands for. `own` may be NULL. The caller frees the array. */
pd_id *pd_page_function_ids(struct pd_page_functions *functions, const struct pd_study *study, size_t lone_side,
                            const struct pd_regex *own);

void pd_page_functions_write(struct pd_page_functions *functions, FILE *out);

#endif
