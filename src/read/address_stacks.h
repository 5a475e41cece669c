/* What the readers of formats that hold addresses share. */
#ifndef PD_ADDRESS_STACKS_H
#define PD_ADDRESS_STACKS_H

#include "read/reading.h"
#include "symbols/symbolise.h"

/* Where to look for this input's binaries. The file's modification time stands for that of the recording. */
struct pd_symbol_search pd_reading_symbol_search(const struct pd_reading *reading);

/* pd_symbolise, with the warning about what stays unresolved. */
void pd_reading_symbolise(struct pd_reading *reading, const struct pd_addresses *addresses,
                          const struct pd_symbol_search *search, enum pd_symbol_style style,
                          struct pd_frame_lists *named);

/* For a reader that built the profile's stacks from ids of places, in lieu of frames: replaces each place by its
 * frames, and adds up the samples that become equal. */
void pd_replace_places_by_frames(struct pd_profile *profile, const struct pd_frame_lists *named);

#endif
