/* Where a file lists each stack from the leaf outwards, most lists end as an earlier one did. This finds the longest
 * such ending by hashing the list's bytes in pieces, counted from the end, so that the reader need not decode them. */
#ifndef PD_KNOWN_CALLERS_H
#define PD_KNOWN_CALLERS_H

#include "model/stacks.h"

/* Set `piece_size`, and zero the rest. Smaller pieces need more look-ups, and larger ones leave more to decode. */
struct pd_known_callers {
    size_t piece_size;
    struct pd_table stacks;       /* by the key of an ending of whole pieces */
    PD_ARRAY(struct pd_key) keys; /* of the last list's endings: one piece, two pieces, and so on */
};

/* The number of pieces in the longest ending of `list` that is known. `stack` is set to the stack that was remembered
 * for it, or to PD_ROOT. The reader decides which frames an ending stands for, but from the ending's bytes alone. */
size_t pd_known_callers_find(struct pd_known_callers *known, struct pd_text list, pd_stack_id *stack);

/* Remembers the stack for the last `pieces` pieces of the list that was last given to pd_known_callers_find. */
void pd_known_callers_add(struct pd_known_callers *known, size_t pieces, pd_stack_id stack);

void pd_known_callers_release(struct pd_known_callers *known);

#endif
