/* One XHProf run: the map that xhprof_disable() or xhprof_sample_disable() returns. */
#ifndef PD_XHPROF_ENTRIES_H
#define PD_XHPROF_ENTRIES_H

#include "input/json.h"
#include "read/reading.h"

bool pd_is_xhprof_map(struct pd_json map);

/* Fills `reading->profile`, which must be empty. */
bool pd_read_xhprof_map(struct pd_reading *reading, struct pd_json map);

#endif
