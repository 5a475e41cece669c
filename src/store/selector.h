/* `store:KEY=VALUE,...`, and the tags that it matches. */
#ifndef PD_STORE_SELECTOR_H
#define PD_STORE_SELECTOR_H

#include "base/string_list.h"

#define PD_SELECTOR_PREFIX "store:"

/* It keeps the runs that meet all of its conditions. */
struct pd_selector {
    pd_string_list tags;  /* KEY=VALUE */
    char *commit;         /* NULL for any run; empty for those that are of no commit, or had edits beyond it */
    bool is_commit_short; /* it is the start of an id */
    char *host;           /* or NULL */
    int64_t since;        /* from this time on */
    int64_t until;        /* before this time */
    bool has_run;
    uint64_t run;   /* its id */
    uint64_t batch; /* or 0 */
    size_t last;    /* keeps only so many of the newest versions; or 0 */
};

#define PD_ANY_RUN ((struct pd_selector){.until = INT64_MAX})

/* False if a file has that name. */
bool pd_is_selector(const char *operand);

/* `operand` may be NULL for all runs. Release the selector even after a failure. */
PD_MUST_CHECK bool pd_selector_parse(struct pd_selector *selector, const char *operand, struct pd_error *error);
void pd_selector_release(struct pd_selector *selector);

/* An operand for the same runs, with all times fixed, and without `last`. The caller frees it. */
char *pd_selector_spell(const struct pd_selector *selector);

/* Takes the next KEY=VALUE off what follows the prefix. A comma is part of a value unless a KEY= follows it. */
struct pd_text pd_take_condition(struct pd_text *rest);

/* As much of the text as could be a key. */
struct pd_text pd_leading_key(struct pd_text text);

PD_MUST_CHECK bool pd_check_condition(struct pd_text condition, struct pd_error *error);

/* Whether a selector could name this KEY=VALUE. */
PD_MUST_CHECK bool pd_check_tag(const char *tag, struct pd_error *error);

#endif
