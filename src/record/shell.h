/* Shell command lines that the user typed. Only the user's own text is ever parsed by a shell. */
#ifndef PD_SHELL_H
#define PD_SHELL_H

#include "base/string_list.h"

/* Fails for an empty line or an open quote. */
PD_MUST_CHECK bool pd_shell_check(const char *line, struct pd_error *error);

/* Expands a simple command in `directory` (NULL for the current one) into `words`, and points `redirections` at the
 * rest of the line. False, adding nothing, for a line that needs a shell: a pipeline, a list, a substitution. */
bool pd_shell_split(const char *line, const char *directory, pd_string_list *words, const char **redirections);

/* Whether any command of a pipeline or list starts a program with this base name. */
bool pd_shell_starts(const char *line, const char *program);

/* A line that a shell would split into these words. The caller frees it. */
char *pd_shell_join(const pd_string_list *words);

/* Turns a --profiler template into a shell script, which takes the command to profile as its arguments. In the
 * template, {output} stands for $PROFDIFF_OUTPUT, {command} for the command, and {program} and {arguments} for its
 * parts. The caller frees the script. */
char *pd_shell_script_of_template(const char *template);

#endif
