/* A command line, taken apart. getopt_long would accept abbreviations, and reorder what stands between braces. */
#ifndef PD_ARGUMENTS_H
#define PD_ARGUMENTS_H

#include "base/regex.h"
#include "cli/command.h"

typedef PD_ARRAY(const char *) pd_words;

struct pd_given_option {
    const struct pd_option *option;
    const char *value; /* "" for a flag */
};

struct pd_arguments {
    const struct pd_command *command;
    PD_ARRAY(struct pd_given_option) options;
    PD_ARRAY(pd_words) operands; /* each is one word, or those between `{` and `}` */
};

/* Borrows the words, which end with NULL. Release the arguments even after a failure. */
PD_MUST_CHECK bool pd_arguments_parse(struct pd_arguments *arguments, const struct pd_command *command,
                                      char *const *words, struct pd_error *error);
void pd_arguments_release(struct pd_arguments *arguments);

/* Fails with the command's usage unless it has that many operands. */
PD_MUST_CHECK bool pd_arguments_expect(const struct pd_arguments *arguments, size_t least, size_t most,
                                       struct pd_error *error);

/* The option's last value, "" for a flag, or NULL if it was not given. */
const char *pd_option_value(const struct pd_arguments *arguments, const char *name);

/* Adds each of the option's values. */
void pd_option_values(const struct pd_arguments *arguments, const char *name, pd_words *values);

/* The place of the value among the option's choices; 0 if it was not given. */
size_t pd_option_choice(const struct pd_arguments *arguments, const char *name);

/* These leave the result alone if the option was not given. */
PD_MUST_CHECK bool pd_option_count(const struct pd_arguments *arguments, const char *name, size_t least, size_t *count,
                                   struct pd_error *error);
PD_MUST_CHECK bool pd_option_duration(const struct pd_arguments *arguments, const char *name, double *duration_ns,
                                      struct pd_error *error);

/* Matches what any of the option's values matches. */
PD_MUST_CHECK bool pd_option_regex(const struct pd_arguments *arguments, const char *name, struct pd_regex **regex,
                                   struct pd_error *error);

#endif
