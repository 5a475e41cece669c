/* What a perf.data file says about its recording: the events, the machine and the build ids. In a file this is stored
 * before and after the records; in a pipe it comes as records. See tools/perf/Documentation/perf.data-file-format.txt
 * in Linux, and perf_event_open(2). */
#ifndef PD_PERF_DATA_RECORDING_H
#define PD_PERF_DATA_RECORDING_H

#include <linux/perf_event.h>

#include "formats/perf_data/fields.h"
#include "read/reading.h"

#define PD_PERF_MAGIC "PERFILE2"
#define PD_PERF_KERNEL "[kernel.kallsyms]"

/* The records that perf itself adds to the kernel's. */
enum {
    PD_PERF_RECORD_ATTR = 64,
    PD_PERF_RECORD_TRACING_DATA = 66,
    PD_PERF_RECORD_BUILD_ID = 67,
    PD_PERF_RECORD_FINISHED_ROUND = 68,
    PD_PERF_RECORD_AUXTRACE_INFO = 70,
    PD_PERF_RECORD_AUXTRACE = 71,
    PD_PERF_RECORD_EVENT_UPDATE = 78,
    PD_PERF_RECORD_FEATURE = 80,
    PD_PERF_RECORD_COMPRESSED = 81,
    PD_PERF_RECORD_COMPRESSED2 = 83,
};

enum { PD_PERF_RECORD_HEADER_SIZE = 8, PD_PERF_BUILD_ID_SIZE = 20 };

struct pd_perf_record {
    uint32_t type;
    uint16_t misc;
    struct pd_text body;
    uint64_t offset; /* in the file; for a compressed record, of the block in which it ends */
};

struct pd_perf_event {
    uint32_t type;
    uint64_t config;
    uint64_t period; /* 0 when sampling by frequency */
    uint64_t sample_type;
    bool stamps_all_records;
    pd_id name;   /* a string, or 0 */
    pd_id metric; /* PD_NONE until its first sample */
};

/* Part of a plain file. */
struct pd_perf_span {
    const struct pd_source *file;
    uint64_t begin;
    uint64_t end;
};

struct pd_perf_recording {
    struct pd_reading *reading;
    struct pd_source *file; /* plain, so that it can be read at any offset */
    struct pd_perf_span records;
    PD_ARRAY(struct pd_perf_event) events;
    struct pd_table events_by_id;
    struct pd_table build_ids; /* paths to strings */
    struct pd_strings strings;
    bool ran_on_this_kernel;
    bool is_directory;      /* the records are in files beside this one */
    const char *needs_perf; /* why `perf script` is needed, worded to follow "holds"; or NULL */
};

/* Reads all but the records. Release the recording even after a failure. */
PD_MUST_CHECK bool pd_perf_recording_open(struct pd_perf_recording *recording);
void pd_perf_recording_release(struct pd_perf_recording *recording);

/* Takes in a record that describes the recording, and ignores others. */
PD_MUST_CHECK bool pd_perf_recording_describe(struct pd_perf_recording *recording, const struct pd_perf_record *record);

/* Empty if there is none. */
struct pd_text pd_perf_build_id_of(const struct pd_perf_recording *recording, const char *path);

#endif
