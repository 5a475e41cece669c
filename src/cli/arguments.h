/* Parses a command line into settings and operands. getopt_long does not fit: it would accept abbreviations, and
 * reorder the words between braces. */
#ifndef PD_ARGUMENTS_H
#define PD_ARGUMENTS_H

#include "cli/command.h"

struct pd_arguments {
    struct pd_settings settings;
    pd_operands operands;
};

/* Borrows `words`, which ends with NULL. If --help is among them, it succeeds and binds no other option. Release the
 * arguments even after a failure. */
PD_MUST_CHECK bool pd_arguments_parse(struct pd_arguments *arguments, const struct pd_command *command,
                                      char *const *words, struct pd_error *error);
void pd_arguments_release(struct pd_arguments *arguments);

#endif
