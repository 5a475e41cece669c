/* Perl-style regular expressions that search anywhere in a text. One may be shared between threads. */
#ifndef PD_REGEX_H
#define PD_REGEX_H

#include "base/error.h"
#include "base/text.h"

/* One pattern or several. They are compiled apart, since joining them would renumber their groups. */
struct pd_regex;

/* `*regex` is NULL before its first pattern. Fails with the place and the cause if the pattern is malformed. */
PD_MUST_CHECK bool pd_regex_add(struct pd_regex **regex, const char *pattern, struct pd_error *error);
void pd_regex_free(struct pd_regex *regex);

/* Whether any of the patterns does. */
bool pd_regex_matches(const struct pd_regex *regex, struct pd_text text);

/* For messages: 'a' or 'b'. */
const char *pd_regex_quoted(const struct pd_regex *regex);

#endif
