/* perf's samples as stacks of addresses. */
#ifndef PD_PERF_DATA_SAMPLES_H
#define PD_PERF_DATA_SAMPLES_H

#include "formats/perf_data/machine.h"

/* Reads the span's records. The profile's stacks then hold ids of the machine's addresses, instead of frames. */
PD_MUST_CHECK bool pd_perf_read_samples(struct pd_perf_machine *machine, struct pd_perf_span span);

#endif
