/* From a chunk's stack traces to the profile's stacks. A trace enters the profile only if an event uses it. */
#ifndef PD_JFR_STACKS_H
#define PD_JFR_STACKS_H

#include "formats/jfr/chunk.h"

enum { PD_JFR_BATCH_SIZE = 32 };

struct pd_jfr_stack {
    pd_stack_id id;
    bool is_truncated;  /* its outer frames were not recorded */
    bool is_incomplete; /* the chunk lacks it, or one of its methods */
};

struct pd_jfr_stacks;

struct pd_jfr_stacks *pd_jfr_stacks_new(const struct pd_jfr_chunk *chunk, struct pd_profile *profile);
void pd_jfr_stacks_free(struct pd_jfr_stacks *stacks);

/* Finds or adds the stacks of up to PD_JFR_BATCH_SIZE events. An event without a stack gets the root. */
void pd_jfr_stacks_of(struct pd_jfr_stacks *stacks, const struct pd_jfr_record *events, size_t count,
                      struct pd_jfr_stack *found);

#endif
