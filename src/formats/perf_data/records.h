/* The kernel's records in a perf.data file, unpacked and in order of time. */
#ifndef PD_PERF_DATA_RECORDS_H
#define PD_PERF_DATA_RECORDS_H

#include "formats/perf_data/recording.h"

/* Returns false with an error to stop. The record lasts only for the call. */
typedef bool pd_perf_consumer(void *context, const struct pd_perf_record *record);

/* perf's own records go to the recording. Reading ends early, without an error, at one that sets `needs_perf`. */
PD_MUST_CHECK bool pd_perf_read_records(struct pd_perf_recording *recording, struct pd_perf_span span,
                                        pd_perf_consumer *consume, void *context);

#endif
