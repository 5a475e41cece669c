/* Makes labels of a record's header: the thread, the process, the CPU, and the thread's state after a context
 * switch. */
#ifndef PD_PERF_SCRIPT_LABELS_H
#define PD_PERF_SCRIPT_LABELS_H

#include "formats/perf_script/syntax.h"
#include "read/reading.h"

/* `process_names` starts empty, and learns the name of each process from the records of its main thread. */
pd_context_id pd_perf_labelled_context(struct pd_reading *reading, struct pd_table *process_names,
                                       const struct pd_perf_header *header);

#endif
