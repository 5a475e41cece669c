/* Command lines that the user typed in the shell's language. Nothing but the user's own text becomes shell text. */
#ifndef PD_SHELL_H
#define PD_SHELL_H

#include "base/string_list.h"

/* Fails for an empty line or an open quote. */
PD_MUST_CHECK bool pd_shell_check(const char *line, struct pd_error *error);

/* Expands a simple command in `directory` (NULL for ours) into `words`, and points `redirections` at the rest of the
 * line. False, adding nothing, for a line that needs a shell: a pipeline, a list, a substitution. */
bool pd_shell_split(const char *line, const char *directory, pd_string_list *words, const char **redirections);

/* Whether any command of a pipeline or list starts the program of this name, from whichever directory. */
bool pd_shell_starts(const char *line, const char *program);

/* A line that a shell would split into these words. The caller frees it. */
char *pd_shell_join(const pd_string_list *words);

/* A script that takes a command as its arguments and runs a profiler's template, in which {output} stands for
 * $PROFDIFF_OUTPUT, {command} for the command, and {program} and {arguments} for its parts. The caller frees it. */
char *pd_shell_script_of_template(const char *template);

#endif
