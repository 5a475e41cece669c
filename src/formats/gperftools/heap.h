/* gperftools' heap profiles, which are text. */
#ifndef PD_GPERFTOOLS_HEAP_H
#define PD_GPERFTOOLS_HEAP_H

#include "read/reading.h"

bool pd_gperftools_is_heap(struct pd_text start);
PD_MUST_CHECK bool pd_gperftools_read_heap(struct pd_reading *reading);

#endif
