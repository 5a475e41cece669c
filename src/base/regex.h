/* Perl-style regular expressions that search anywhere in a text. One may be shared between threads. */
#ifndef PD_REGEX_H
#define PD_REGEX_H

#include "base/error.h"
#include "base/text.h"

struct pd_regex;

/* NULL, with the place and the cause, if the pattern is malformed. */
struct pd_regex *pd_regex_new(const char *pattern, struct pd_error *error);
void pd_regex_free(struct pd_regex *regex);

bool pd_regex_matches(const struct pd_regex *regex, struct pd_text text);

#endif
