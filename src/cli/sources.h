/* Decides from the options and the recordings where each side's source code is. */
#ifndef PD_CLI_SOURCES_H
#define PD_CLI_SOURCES_H

#include "cli/option.h"
#include "query/study.h"
#include "runs/load.h"

/* What a command does with source. */
enum pd_source_use {
    PD_NO_SOURCE,       /* none, except to pair lines for --by line */
    PD_OPTIONAL_SOURCE, /* for a comparison, if the options or the recordings say where it is */
    PD_QUOTED_SOURCE,   /* the same, but also for a single profile */
    PD_SHOWN_SOURCE,    /* always; by default from the current directory */
};

extern const struct pd_option pd_git_source_options[]; /* --git */

struct pd_source_choice {
    struct pd_source_plan plan;
    char *commits[2];
};

/* `choice` starts zeroed. Release it even after a failure. */
PD_MUST_CHECK bool pd_choose_source(const struct pd_settings *settings, enum pd_source_use use,
                                    const struct pd_set_source *sides, size_t side_count,
                                    struct pd_source_choice *choice, struct pd_error *error);
void pd_source_choice_release(struct pd_source_choice *choice);

#endif
