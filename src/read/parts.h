/* Reading one large file of a line format on several threads. */
#ifndef PD_PARTS_H
#define PD_PARTS_H

#include "read/reading.h"

/* Splits the file at the starts of records, reads the parts in parallel, and merges them in order. Ids are given in
 * order of first appearance, and integer costs add exactly, so the profile is identical to the one that a single thread
 * builds.
 *
 * Returns false, with `reading` unchanged, if the input is small or not a plain file, or if a part failed or set
 * `needs_whole_file`. The caller then reads the file in one piece. */
bool pd_read_in_parts(struct pd_reading *reading);

#endif
