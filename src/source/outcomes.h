/* Tracks whether each script was mapped in each run, and gives the warnings about that. */
#ifndef PD_OUTCOMES_H
#define PD_OUTCOMES_H

#include "base/string_list.h"
#include "base/warnings.h"
#include "source/map_files.h"

/* A zeroed one is empty. */
struct pd_map_outcomes {
    struct pd_strings urls; /* id - 1 is the index in `scripts` */
    PD_ARRAY(struct pd_script_outcome) scripts;
};

/* Each of these notes what happened to a script in one run. Maps and paths must outlive the outcomes. */
void pd_note_mapped(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const struct pd_map_file *map);
void pd_note_refused(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const struct pd_map_file *map,
                     const char *reason);
void pd_note_without_map(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side);
void pd_note_recorded(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const char *run_path);

void pd_list_mapped(const struct pd_map_outcomes *outcomes, pd_string_list *urls);

/* See pd_mapping_retract. */
bool pd_retract_uneven(struct pd_map_outcomes *outcomes);
bool pd_is_retracted(struct pd_map_outcomes *outcomes, struct pd_text url);

void pd_warn_of_outcomes(const struct pd_map_outcomes *outcomes, pd_warnings *warnings);
void pd_map_outcomes_release(struct pd_map_outcomes *outcomes);

#endif
