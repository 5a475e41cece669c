/* The options that say how profiles are read, and which parts of them are used. */
#ifndef PD_LOADING_OPTIONS_H
#define PD_LOADING_OPTIONS_H

#include "cli/option.h"

extern const struct pd_option pd_input_options[]; /* what files are, and how to read them */
extern const struct pd_option pd_side_options[];  /* the same for base or head alone */
extern const struct pd_option pd_view_options[];  /* metric, filters and regrouping */
extern const struct pd_option pd_part_options[];  /* labels and time ranges for base or head alone */
extern const struct pd_option pd_work_options[];  /* what runs are divided by */
extern const struct pd_option pd_stored_work_options[];
extern const struct pd_option pd_side_work_options[]; /* the same for base or head alone */
extern const struct pd_option pd_reading_options[];   /* --jobs and --strict */

/* Only --source and its forms for one side. run needs no other option about input files. */
extern const struct pd_option pd_recorded_source_options[];

#endif
