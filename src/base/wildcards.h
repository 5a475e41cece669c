/* Matches a text against many patterns, each of which is an exact text or a prefix. A zeroed set is empty. */
#ifndef PD_WILDCARDS_H
#define PD_WILDCARDS_H

#include "base/table.h"

enum { PD_WILDCARD_INITIALS = 64 };

struct pd_wildcards {
    struct pd_table values; /* by pattern */

    /* Indexed by the low bits of a pattern's first byte. Bit n is set if such a pattern has n bytes. Only those lengths
     * are looked up. */
    uint64_t whole_sizes[PD_WILDCARD_INITIALS];
    uint64_t prefix_sizes[PD_WILDCARD_INITIALS];
};

/* Spaces separate the patterns. Each has 1 to 63 bytes, and then a `*` if it is a prefix. `~` stands for a space. */
void pd_wildcards_add(struct pd_wildcards *set, const char *patterns, pd_id value);

/* The value of the longest pattern that matches, or PD_NONE. */
pd_id pd_wildcards_find(const struct pd_wildcards *set, struct pd_text text);

void pd_wildcards_release(struct pd_wildcards *set);

#endif
