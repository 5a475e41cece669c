/* Selectors, such as `store:branch=main,last=5`, which choose stored runs by their tags, commit, host and time. */
#ifndef PD_STORE_SELECTOR_H
#define PD_STORE_SELECTOR_H

#include "base/string_list.h"

#define PD_SELECTOR_PREFIX "store:"

/* A run must meet all of the conditions. */
struct pd_selector {
    pd_string_list tags;  /* KEY=VALUE */
    char *commit;         /* NULL for any run; empty for runs with no commit or with uncommitted edits */
    bool is_commit_short; /* `commit` is a prefix of an id */
    char *host;           /* or NULL */
    int64_t since;        /* from this time on */
    int64_t until;        /* before this time */
    bool has_run;
    uint64_t run;   /* its id */
    uint64_t batch; /* or 0 */
    size_t last;    /* keeps only this many of the newest versions; 0 for all */
};

#define PD_ANY_RUN ((struct pd_selector){.until = INT64_MAX})

/* Whether the operand starts with the prefix and is not the name of an existing file. */
bool pd_is_selector(const char *operand);

/* `operand` may be NULL for all runs. Release the selector even after a failure. */
PD_MUST_CHECK bool pd_selector_parse(struct pd_selector *selector, const char *operand, struct pd_error *error);
void pd_selector_release(struct pd_selector *selector);

/* Writes the selector as an operand, with ages replaced by absolute times and without `last`. The caller frees it. */
char *pd_selector_spell(const struct pd_selector *selector);

/* Takes the next KEY=VALUE off what follows the prefix. A comma is part of a value unless a KEY= follows it. */
struct pd_text pd_take_condition(struct pd_text *rest);

/* The longest prefix of `text` that is a valid key. */
struct pd_text pd_leading_key(struct pd_text text);

PD_MUST_CHECK bool pd_check_condition(struct pd_text condition, struct pd_error *error);

/* Fails unless a selector could match this KEY=VALUE as one tag. */
PD_MUST_CHECK bool pd_check_tag(const char *tag, struct pd_error *error);

#endif
