/* A cache for formats that list each stack from the leaf to the root. Most stacks end with the same callers as an
 * earlier one. This finds the longest ending that has been seen, so that the reader need not decode it again. It hashes
 * the stack's bytes in pieces of a fixed size, counted from the end. */
#ifndef PD_KNOWN_CALLERS_H
#define PD_KNOWN_CALLERS_H

#include "model/stacks.h"

/* Set `piece_size`, and zero the rest. Smaller pieces need more look-ups, and larger ones leave more to decode. */
struct pd_known_callers {
    size_t piece_size;
    struct pd_table stacks;       /* by the key of an ending of whole pieces */
    PD_ARRAY(struct pd_key) keys; /* of the last list's endings: one piece, two pieces, and so on */
};

/* Returns the number of pieces in the longest known ending of `list`. Sets `stack` to the stack that was stored for
 * that ending, or to PD_ROOT. The reader decides which frames an ending stands for, and must decide it from the
 * ending's bytes alone. */
size_t pd_known_callers_find(struct pd_known_callers *known, struct pd_text list, pd_stack_id *stack);

/* Remembers the stack for the last `pieces` pieces of the list that was last given to pd_known_callers_find. */
void pd_known_callers_add(struct pd_known_callers *known, size_t pieces, pd_stack_id stack);

void pd_known_callers_release(struct pd_known_callers *known);

#endif
