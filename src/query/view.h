/* A run set's sum as a query sees it. Joining aliases, filtering and regrouping are one rewrite into another profile,
 * so nothing after this step knows of them. After regrouping, that profile's "functions" are lines, files and so on. */
#ifndef PD_VIEW_H
#define PD_VIEW_H

#include "model/merge.h"
#include "query/query.h"
#include "runs/run_set.h"

/* NULL if the sum needs no rewrite; else the caller frees the profile, and releases `map`. A list that was made of self
 * costs alone maps no vertices. `other` is the set that this one is compared with, or NULL. `line_keys` is
 * NULL, or by frame what becomes the `variant` of its line's row. */
struct pd_profile *pd_view_of(const struct pd_run_set *set, const struct pd_query *query, size_t side,
                              const struct pd_run_set *other, const uint32_t *line_keys, struct pd_merge_map *map);

/* The thread's name, else its id, else "(unnamed)". Threads of one label are one row, and are matched across runs. */
struct pd_text pd_thread_label(const struct pd_profile *profile, pd_context_id context);

bool pd_subset_holds(struct pd_subset subset, const struct pd_profile *profile, pd_context_id context);

#endif
