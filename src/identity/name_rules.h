/* The table of what compilers, runtimes and bundlers add to names and paths.
 * docs/contributing.md says how to add a row. */
#ifndef PD_NAME_RULES_H
#define PD_NAME_RULES_H

#include "base/buffer.h"

enum pd_rule_stage { PD_CANONICAL_NAME, PD_CANONICAL_MODULE, PD_NAME_STEM, PD_PATH_STEM, PD_RULE_STAGE_COUNT };

enum { PD_MOST_CUES = 8, PD_LONGEST_CUE = 4 };

struct pd_name_rule {
    const char *form; /* unique; the tests file their examples under it */
    const char *producer;
    uint64_t stages; /* a bit for each stage that applies it */

    /* Short strings. The pattern is tried only on text that contains one of them. A `0` stands for any digit, and a
     * leading `^` for the start of the text. */
    const char *cues[PD_MOST_CUES];
    /* A PCRE2 pattern, matched on bytes. The groups `file`, `line` and `column` set the function's source location. */
    const char *pattern;

    /* `becomes` replaces each match, in PCRE2's extended syntax. Alternatively, `rewrite` rewrites the whole text. A
     * rule with neither leaves the name unchanged, and sets the location only if the function has no file. */
    const char *becomes;
    void (*rewrite)(struct pd_text text, pd_buffer *into);

    bool varies_between_runs;
    bool is_clone; /* it matches a copy or piece of a function that a native compiler made */
};

enum { PD_MOST_NAME_RULES = 128 };

/* In the order in which they apply. */
extern const struct pd_name_rule pd_name_rules[];
extern const size_t pd_name_rule_count;

#endif
