/* A command to record, split into words so that a profiler can be inserted. */
#ifndef PD_TARGET_H
#define PD_TARGET_H

#include "record/supervisor.h"

enum pd_language { PD_NATIVE, PD_PYTHON, PD_JAVASCRIPT, PD_PHP, PD_JAVA };

/* The arguments and environment of a process to start. */
struct pd_launch {
    pd_string_list words;
    pd_string_list environment; /* NAME=VALUE, or a bare NAME to unset it */
};

struct pd_target {
    char *text;                /* as the user would type it */
    struct pd_launch launch;   /* a script of a known language has its interpreter put before it */
    const char *redirections;  /* shell text, the end of `text`; or NULL */
    const char *directory;     /* NULL for the current directory */
    enum pd_language language; /* of the interpreter in the first word */
    char *program_hash;        /* of the executable or script; or NULL */
};

/* Both fail if there is no such program. Release the target even then. `directory` is borrowed. */
PD_MUST_CHECK bool pd_target_of_words(struct pd_target *target, const pd_string_list *words, struct pd_error *error);
PD_MUST_CHECK bool pd_target_of_line(struct pd_target *target, const char *line, const char *directory,
                                     struct pd_error *error);
void pd_target_release(struct pd_target *target);

/* The variable as the command would see it, or NULL. */
const char *pd_target_variable(const struct pd_target *target, const char *name);

/* The executable that the command would find under this name, which the caller frees; or NULL. */
char *pd_target_find_program(const struct pd_target *target, const char *name);

/* A job that runs `launch` in the target's directory. It adds the target's variables to `launch`, and borrows it. */
struct pd_job pd_target_job(const struct pd_target *target, const char *name, struct pd_launch *launch);

/* Makes `launch` apply the target's redirections. */
void pd_target_redirect(const struct pd_target *target, struct pd_launch *launch);

void pd_launch_release(struct pd_launch *launch);

#endif
