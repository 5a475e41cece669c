/* The frames of a Firefox Profiler file, as frames of the profile. */
#ifndef PD_FIREFOX_FRAMES_H
#define PD_FIREFOX_FRAMES_H

#include "formats/firefox/tables.h"
#include "read/reading.h"

/* What the threads of one process have in common. */
struct pd_firefox_shared {
    pd_json_column strings; /* empty where each thread has its own */
    pd_json_column source_names;
    pd_json_column libraries;
};

/* Adds a frame to `frames` for each row of the `frameTable` in `owner`, and PD_NONE for `(root)`.
 * `place` names `owner` in errors. */
bool pd_firefox_read_frames(struct pd_reading *reading, const struct pd_firefox_shared *shared, struct pd_json owner,
                            const char *place, pd_ids *frames);

#endif
