/* Reading one large file of a line format on several threads. */
#ifndef PD_PARTS_H
#define PD_PARTS_H

#include "read/reading.h"

/* Cuts the file where records start, reads the parts side by side, and adds them up in order. Ids are in order of first
 * appearance and whole costs add exactly, so the profile is the very one that a single thread builds.
 *
 * Returns false, with `reading` untouched, where that cannot be promised: the input is small or not a plain file, or a
 * part failed or asked for the whole file. The caller then reads it in one piece. */
bool pd_read_in_parts(struct pd_reading *reading);

#endif
