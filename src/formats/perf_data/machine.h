/* The state of the recorded machine, updated record by record: its threads, their names, and the code that each process
 * has mapped. */
#ifndef PD_PERF_DATA_MACHINE_H
#define PD_PERF_DATA_MACHINE_H

#include "formats/perf_data/recording.h"
#include "symbols/addresses.h"
#include "symbols/memory_map.h"

/* A thread. The main thread, whose id is the process id, also holds the process's memory map. */
struct pd_perf_task {
    pd_id name;   /* a string of the profile, or 0 */
    pd_id thread; /* of the profile, or PD_NONE until a sample needs it */
    pd_memory_map map;
};

struct pd_perf_machine {
    struct pd_perf_recording *recording;
    struct pd_addresses addresses;
    pd_id kernel; /* modules */
    pd_id unknown;
    PD_ARRAY(struct pd_perf_task) tasks;
    struct pd_table task_index;
    uint64_t map_version; /* changes whenever any map does */
    size_t inherited_mappings;
};

void pd_perf_machine_init(struct pd_perf_machine *machine, struct pd_perf_recording *recording);
void pd_perf_machine_release(struct pd_perf_machine *machine);

/* Applies a record about mappings, names or forks, and ignores others. */
PD_MUST_CHECK bool pd_perf_machine_update(struct pd_perf_machine *machine, const struct pd_perf_record *record);

/* The profile's thread, under the name that it has now. */
pd_id pd_perf_machine_thread(struct pd_perf_machine *machine, uint32_t pid, uint32_t tid);

/* The name that a thread or process has now, as a string of the profile, or 0. */
pd_id pd_perf_machine_name(struct pd_perf_machine *machine, uint32_t tid);

/* Lasts until the next call on the machine. */
const pd_memory_map *pd_perf_machine_map(struct pd_perf_machine *machine, uint32_t pid);

/* Call after the last record: in a pipe, build ids follow the mappings that they describe. */
void pd_perf_machine_apply_build_ids(struct pd_perf_machine *machine);

#endif
