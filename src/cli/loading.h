/* From operands and settings to a study. */
#ifndef PD_LOADING_H
#define PD_LOADING_H

#include "cli/command.h"
#include "runs/load.h"

extern const struct pd_option pd_input_options[];   /* what files are, and how to read them */
extern const struct pd_option pd_side_options[];    /* the same for base or head alone */
extern const struct pd_option pd_view_options[];    /* metric, filters and regrouping */
extern const struct pd_option pd_reading_options[]; /* --jobs and --strict */

enum pd_sides {
    PD_ONE_SIDE, /* any number of profiles, added up */
    PD_ONE_OR_TWO_SIDES,
    PD_TWO_SIDES,
};

/* What a command needs of its study, beyond what options say. */
struct pd_needs {
    enum pd_sides sides;
    enum pd_kept_runs kept_runs; /* with two sides; PD_KEEP_ALL_RUNS also with one */
    bool wants_lines;
    bool commands_may_differ;
    pd_warnings *earlier_warnings; /* NULL, or some that the study takes over */
};

/* Shows progress, and prints the warnings. Release the study even after a failure. */
PD_MUST_CHECK bool pd_load_operands(const struct pd_settings *settings, const pd_operands *operands,
                                    struct pd_needs needs, struct pd_study *study, struct pd_error *error);

/* --jobs, or the number of processors. */
unsigned pd_job_count(const struct pd_settings *settings);

#endif
