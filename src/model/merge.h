/* Adds one profile to another, optionally rewriting it on the way. Summing runs, filtering and regrouping all use
 * this. */
#ifndef PD_MERGE_H
#define PD_MERGE_H

#include "model/profile.h"

/* Maps each id of the added profile to its id in the receiving profile, or to PD_NONE. An array that does not apply is
 * NULL. */
struct pd_merge_map {
    pd_function_id *functions; /* NULL if the rewrite gave `frames` */
    pd_frame_id *frames;       /* the merge leaves this NULL. The caller may hand over the rewrite's `frames` here */
    pd_sample_id *samples;
    pd_vertex_id *vertices;
    pd_edge_id *edges;
};

void pd_merge_map_release(struct pd_merge_map *map);

/* Each array is indexed by the ids of the profile that is being added. NULL means no change. */
struct pd_rewrite {
    const pd_function_id *functions; /* the function in the receiving profile */
    const pd_frame_id *frames;       /* the frame in the receiving profile, or PD_NONE to charge its caller */
    const bool *keep_samples;        /* in a graph, must be the same for all samples of a context */
    bool fold_repeats;               /* equal frames that follow each other after the rewrite become one */

    /* By function: the representative of its aliases, which are one function as named in different runs. Aliases never
     * run inside each other, so their totals can be added. */
    const pd_function_id *alias_leaders;

    struct pd_merge_map *map; /* if not NULL, the merge fills it in, and the caller releases it */
};

/* A profile without functions or costs that is otherwise like `model`, with the same metrics in the same order. */
struct pd_profile *pd_profile_new_like(const struct pd_profile *model);

/* Adds the contexts of `from` to `into`, and returns the new id of each. The caller frees the array. */
pd_context_id *pd_profile_merge_contexts(struct pd_profile *into, const struct pd_profile *from);

/* Adds the costs of `from` to `into`, which must have the same shape. Metrics are paired by name, and missing ones are
 * added. If `into` keeps times, occurrences are appended with their times unchanged. `rewrite` may be NULL.
 *
 * A rewrite may join several vertices into one. Calls between them then do not count as calls of the joined vertex, nor
 * a second time in its total. If that vertex can be re-entered through other functions, its total is unknown. */
void pd_profile_merge(struct pd_profile *into, const struct pd_profile *from, const struct pd_rewrite *rewrite);

/* pd_profile_merge for another process of the same run. Two processes need not peak at the same moment, so peaks are
 * not added. The higher peak is kept with its stacks. The lower one is zeroed, which may modify `process`. */
void pd_profile_add_process(struct pd_profile *run, struct pd_profile *process);

struct pd_profile *pd_profile_copy(const struct pd_profile *profile);

/* Returns a copy in which equal contexts are joined, and frees `profile`. */
struct pd_profile *pd_profile_join_contexts(struct pd_profile *profile);

/* Divides costs and calls by `divisor`, but the real length and the costs calibrated to it by `length_divisor`.
 * Peaks stay as they are. */
void pd_profile_divide(struct pd_profile *profile, double divisor, double length_divisor);

/* These turn a sum of runs into their mean. The second divides only the peaks. */
void pd_profile_average(struct pd_profile *sum, double runs);
void pd_profile_average_peaks(struct pd_profile *sum, double runs);

#endif
