/* The options that say how profiles are read, and what of them is looked at. */
#ifndef PD_LOADING_OPTIONS_H
#define PD_LOADING_OPTIONS_H

#include "cli/option.h"

extern const struct pd_option pd_input_options[]; /* what files are, and how to read them */
extern const struct pd_option pd_side_options[];  /* the same for base or head alone */
extern const struct pd_option pd_view_options[];  /* metric, filters and regrouping */
extern const struct pd_option pd_part_options[];  /* labels and stretches for base or head alone */
extern const struct pd_option pd_work_options[];  /* what runs are divided by */
extern const struct pd_option pd_stored_work_options[];
extern const struct pd_option pd_side_work_options[]; /* the same for base or head alone */
extern const struct pd_option pd_reading_options[];   /* --jobs and --strict */

/* The source directories of those, for run, which needs no other option about files. */
extern const struct pd_option pd_recorded_source_options[];

#endif
