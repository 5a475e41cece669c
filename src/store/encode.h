/* From a run to its rows (store/rows.h). */
#ifndef PD_STORE_ENCODE_H
#define PD_STORE_ENCODE_H

#include "base/string_list.h"
#include "base/warnings.h"
#include "model/profile.h"

/* What comes with a run besides its profile. A zeroed one is empty. */
struct pd_run_notes {
    pd_warnings warnings;
    pd_string_list mapped_scripts;
};

void pd_run_notes_release(struct pd_run_notes *notes);

/* Appends the rows of the costs to `costs`, and those of the occurrences, if there are any, to `times`.
 * Gives a hash that is the same for runs whose rows can be added up. */
uint64_t pd_encode_run(const struct pd_profile *profile, const struct pd_run_notes *notes, pd_buffer *costs,
                       pd_buffer *times);

#endif
