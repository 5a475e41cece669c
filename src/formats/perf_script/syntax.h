/* The lines of `perf script` (tools/perf/builtin-script.c in Linux), any of whose fields may be switched off:
 *
 *     COMM [PID/]TID [[CPU]] [MISC] [DATE TIME_OF_DAY] [TIME:] [PERIOD] [EVENT:] [FRAME]
 *         ADDRESS SYMBOL[+0xOFFSET] [(MODULE[+0xOFFSET])]
 *       FILE:LINE
 *
 * fields.h has the fields around the frame. `record` adds where the function starts, as in `add.h:8 [defined at
 * add.c:5]`. */
#ifndef PD_PERF_SCRIPT_SYNTAX_H
#define PD_PERF_SCRIPT_SYNTAX_H

#include <stdint.h>

#include "base/text.h"

#define PD_PERF_DEFINITION " [defined at "

/* Starts the `rest` of a line that is no sample, as under --show-task-events. */
#define PD_PERF_SIDE_RECORD "PERF_RECORD_"

/* A field that the line lacks is empty. */
struct pd_perf_header {
    struct pd_text command;
    struct pd_text thread_id;
    struct pd_text cpu; /* in brackets */
    struct pd_text time;
    struct pd_text period;
    struct pd_text event;
    struct pd_text rest; /* other fields, with the frame of a record that has no stack */
};

struct pd_perf_frame {
    struct pd_text address;
    struct pd_text symbol; /* without its offset */
    struct pd_text module;
    bool has_offset;
};

struct pd_perf_place {
    struct pd_text file;
    uint32_t line;
};

/* Returns true if the line has a time, or has a thread's id together with a command or an event. Otherwise `header`
 * holds the line's fields read as a sparse header (see layout.h), which almost any line could be. */
bool pd_perf_parse_header(struct pd_text line, struct pd_perf_header *header);

/* Parses a header's `time`. Returns false if it is empty or too large. */
bool pd_perf_parse_time(struct pd_text time, int64_t *time_ns);

bool pd_perf_parse_frame(struct pd_text line, struct pd_perf_frame *frame);

/* Parses a line such as `add.c:8`. It also accepts `??:0` and `lib.so[1a49]`, which give neither file nor line. */
bool pd_perf_parse_source_line(struct pd_text line, struct pd_perf_place *place, struct pd_perf_place *definition);

#endif
