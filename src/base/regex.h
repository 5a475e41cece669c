/* Perl-style regular expressions that search anywhere in a text. One may be shared between threads. */
#ifndef PD_REGEX_H
#define PD_REGEX_H

#include "base/buffer.h"
#include "base/error.h"

/* One or more patterns. They are compiled separately, since joining them would renumber their groups. */
struct pd_regex;

/* `*regex` is NULL before its first pattern. Fails with the place and the cause if the pattern is malformed. */
PD_MUST_CHECK bool pd_regex_add(struct pd_regex **regex, const char *pattern, struct pd_error *error);
void pd_regex_free(struct pd_regex *regex);

/* Whether any of the patterns matches. */
bool pd_regex_matches(const struct pd_regex *regex, struct pd_text text);

/* Finds the last match in a text of many lines. `found` is the first group that took part in it, or else the whole
 * match. `found->data` is NULL if nothing matches. Fails if the pattern is malformed. */
PD_MUST_CHECK bool pd_find_last_match(const char *pattern, struct pd_text text, struct pd_text *found,
                                      struct pd_error *error);

/* The patterns, quoted for a message: 'a' or 'b'. */
const char *pd_regex_quoted(const struct pd_regex *regex);

/* Rules of the form REGEX=REPLACEMENT, split at the last `=` that no backslash escapes. In a replacement, `$1` and `\1`
 * stand for a group. */
struct pd_replacements;

/* `*rules` is NULL before its first rule. */
PD_MUST_CHECK bool pd_replacements_add(struct pd_replacements **rules, const char *rule, struct pd_error *error);
void pd_replacements_free(struct pd_replacements *rules);

/* Applies each rule in turn, to every match. If any rule matched, overwrites `result` and returns true. `text` must not
 * point into `result`. */
bool pd_replace(const struct pd_replacements *rules, struct pd_text text, pd_buffer *result);

#endif
