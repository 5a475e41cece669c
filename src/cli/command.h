/* A command and its options. The same tables feed parsing, help, the manual page and completions. */
#ifndef PD_COMMAND_H
#define PD_COMMAND_H

#include "cli/option.h"

enum pd_status { PD_DONE = 0, PD_FOUND_REGRESSION = 1, PD_FAILED = 2, PD_CANNOT_JUDGE = 3 };

/* An operand is one word, or all the words between `{` and `}`. */
typedef PD_ARRAY(pd_words) pd_operands;

enum { PD_MOST_OPTION_TABLES = 16 };

struct pd_command {
    const char *name;
    const char *operands;    /* as help shows them */
    const char *summary;     /* one line */
    const char *description; /* sentences, which help wraps */
    const char *examples;    /* command lines, each ending with a newline */
    const struct pd_option *options[PD_MOST_OPTION_TABLES];
    bool ends_with_command; /* the first operand starts another program's command line, and ends our options */

    /* With PD_FAILED it sets `error`. The message is empty if the command has already printed it. */
    enum pd_status (*run)(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error);
};

/* The commands in the order that help lists them; NULL past the last. */
const struct pd_command *pd_command_at(size_t index);

/* NULL if there is none of that name. */
const struct pd_command *pd_command_named(const char *name);

/* The command's options, with --help at the end; NULL past the last. */
const struct pd_option *pd_command_option_at(const struct pd_command *command, size_t index);

/* Fails with the command's usage unless there are from `least` to `most` operands. */
PD_MUST_CHECK bool pd_expect_operands(const struct pd_command *command, const pd_operands *operands, size_t least,
                                      size_t most, struct pd_error *error);

#endif
