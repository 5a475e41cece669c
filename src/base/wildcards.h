/* Many patterns matched at once, in a time that depends on the text alone. A zeroed set is empty. */
#ifndef PD_WILDCARDS_H
#define PD_WILDCARDS_H

#include "base/table.h"

struct pd_wildcards {
    struct pd_table steps; /* a trie: node and byte to node, or node and ending to value */
};

/* Spaces part the patterns. Each is a whole text, or its beginning if it ends in `*`; `~` stands for a space. */
void pd_wildcards_add(struct pd_wildcards *set, const char *patterns, pd_id value);

/* The value of the longest pattern that matches, or PD_NONE. */
pd_id pd_wildcards_find(const struct pd_wildcards *set, struct pd_text text);

void pd_wildcards_release(struct pd_wildcards *set);

#endif
