/* What a mistyped word was probably meant to be. */
#ifndef PD_SPELLING_H
#define PD_SPELLING_H

#include "base/text.h"

/* Set `typed`, and zero the rest. */
struct pd_suggestion {
    struct pd_text typed;
    const char *best; /* NULL while no candidate was close */
    size_t distance;
};

void pd_suggestion_consider(struct pd_suggestion *suggestion, const char *candidate);

#endif
