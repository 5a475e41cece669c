/* From operands and settings to a study. */
#ifndef PD_LOADING_H
#define PD_LOADING_H

#include "cli/command.h"
#include "cli/loading_options.h"
#include "cli/sources.h"
#include "cli/storing.h"
#include "query/study.h"

enum pd_sides {
    PD_ONE_SIDE, /* any number of profiles, added up */
    PD_ONE_OR_TWO_SIDES,
    PD_TWO_SIDES,
};

/* How a command reads its operands. */
struct pd_reading_rules {
    enum pd_sides sides;
    bool wants_lines;
    bool wants_labels;
    bool wants_one_timed_run;      /* one run of each side, with its timestamps */
    bool wants_page;               /* load all that the HTML report shows: lines, labels and a timed run */
    bool is_silent;                /* print no warnings, because the same runs will be read again */
    pd_warnings *earlier_warnings; /* NULL, or warnings that are moved into the study */
    enum pd_source_use source;
};

typedef enum pd_status pd_study_action(const struct pd_settings *settings, const struct pd_study *study,
                                       struct pd_error *error);

/* Loads the operands with a progress line, prints the warnings, and gives the study to `action`. */
enum pd_status pd_with_study(const struct pd_settings *settings, const pd_operands *operands,
                             struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error);

/* Fails unless the side's --binary paths and --source directories exist. */
PD_MUST_CHECK bool pd_check_search_paths(const struct pd_side_settings *side, struct pd_error *error);

/* --jobs, or the number of processors. */
unsigned pd_job_count(const struct pd_settings *settings);

/* The steps of pd_with_study, for commands such as history that load any number of run sets. */
struct pd_query pd_query_of(const struct pd_settings *settings);
PD_MUST_CHECK bool pd_find_stretch(const struct pd_settings *settings, size_t side, struct pd_stretch *stretch,
                                   struct pd_error *error);

/* Adds operand i to source i. If `count` is 1, all operands go to that one source. */
PD_MUST_CHECK bool pd_find_inputs(const struct pd_settings *settings, const pd_operands *operands,
                                  struct pd_set_source *sources, size_t count, struct pd_error *error);

/* The plan borrows the query. */
struct pd_load_plan pd_load_plan_of(const struct pd_settings *settings, const struct pd_query *query,
                                    const struct pd_set_source *sources, size_t count);

/* The total size of the input files, for the progress line; 0 if any size is unknown. */
uint64_t pd_planned_bytes(const struct pd_set_source *sources, size_t count);

#endif
