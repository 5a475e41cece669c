/* Applies a query to a run set's sum. Merging aliases, filtering and regrouping are done in one rewrite into a new
 * profile, the view, so later steps need not know about them. After regrouping, the view's "functions" are lines, files
 * and so on. */
#ifndef PD_VIEW_H
#define PD_VIEW_H

#include "model/merge.h"
#include "query/query.h"
#include "runs/run_set.h"

/* Returns NULL if the sum needs no rewrite. Otherwise the caller frees the profile, and releases `map`. If the view has
 * only self costs, `map` has no vertices. `other` is the set that this one is compared with, or NULL. `line_keys` may
 * be NULL. It gives each frame the `variant` of its row under `--by line`. */
struct pd_profile *pd_view_of(const struct pd_run_set *set, const struct pd_query *query, size_t side,
                              const struct pd_run_set *other, const uint32_t *line_keys, struct pd_merge_map *map);

/* The thread's name, else its id, else "(unnamed)". Threads with the same label form one row, also across runs. */
struct pd_text pd_thread_label(const struct pd_profile *profile, pd_context_id context);

bool pd_subset_holds(struct pd_subset subset, const struct pd_profile *profile, pd_context_id context);

#endif
