/* Adding one profile to another, as it is or rewritten. Summing runs, filtering and regrouping are all this. */
#ifndef PD_MERGE_H
#define PD_MERGE_H

#include "model/profile.h"

/* Where the rows of one profile went in another: by id in the first, the id in the second or PD_NONE. An array that
 * does not apply is NULL. */
struct pd_merge_map {
    pd_function_id *functions; /* unless frames were rewritten */
    pd_frame_id *frames;       /* the rewrite's, if its maker keeps them here */
    pd_sample_id *samples;
    pd_vertex_id *vertices;
    pd_edge_id *edges;
};

void pd_merge_map_release(struct pd_merge_map *map);

/* Each array is indexed by ids of the profile that is being added, and may be NULL for "as it is". */
struct pd_rewrite {
    const pd_function_id *functions; /* the function in the receiving profile */
    const pd_frame_id *frames;       /* the frame in the receiving profile, or PD_NONE to charge its caller */
    const bool *keep_samples;        /* in a graph, must be the same for all samples of a context */
    bool fold_repeats;               /* a frame that follows itself, once rewritten, stands once */

    /* Functions with one leader come from different runs, so neither can run inside the other. */
    const pd_function_id *alias_leaders;

    struct pd_merge_map *map; /* if not NULL, is filled in, and must be released */
};

/* A profile without functions or costs that is otherwise like `model`, with the same metrics in the same order. */
struct pd_profile *pd_profile_new_like(const struct pd_profile *model);

/* Adds the contexts of `from`, and gives each one's id in `into`. The caller frees the array. */
pd_context_id *pd_profile_merge_contexts(struct pd_profile *into, const struct pd_profile *from);

/* Metrics are paired by name, and missing ones added. `rewrite` may be NULL. Both profiles have the same shape.
 * All costs add up. Occurrences are appended with their times as they are, if `into` keeps times.
 *
 * Where a rewrite makes one vertex of several, calls between them are neither calls to it nor counted again in its
 * total. If it can also be re-entered through other functions, its total is unknown. */
void pd_profile_merge(struct pd_profile *into, const struct pd_profile *from, const struct pd_rewrite *rewrite);

/* pd_profile_merge for another process of the same run. Their peaks need not have come at one moment, so the higher one
 * stands with all its stacks, and the lower is cleared, in `process` too. */
void pd_profile_add_process(struct pd_profile *run, struct pd_profile *process);

struct pd_profile *pd_profile_copy(const struct pd_profile *profile);

/* Contexts that have become equal are one in the result. Takes over `profile`. */
struct pd_profile *pd_profile_join_contexts(struct pd_profile *profile);

/* Divides costs and calls by `divisor`, but the real length and the costs calibrated to it by `length_divisor`.
 * Peaks stay as they are. */
void pd_profile_divide(struct pd_profile *profile, double divisor, double length_divisor);

/* Turn a sum of runs into their mean: all of it, or only its peaks. */
void pd_profile_average(struct pd_profile *sum, double runs);
void pd_profile_average_peaks(struct pd_profile *sum, double runs);

#endif
