/* Collects the lines of one record, which is a header and its frames, and adds the record as a sample. */
#ifndef PD_PERF_SCRIPT_RECORDS_H
#define PD_PERF_SCRIPT_RECORDS_H

#include "formats/perf_script/endings.h"
#include "formats/perf_script/layout.h"
#include "read/reading.h"

/* The "meaning" of a line is the cached result of parsing it. It is a frame's id, perhaps with INLINED set, or an index
 * into `source_lines` with SOURCE_LINE set. Within a record, an inlined frame also gets SHARES_ADDRESS if the next
 * frame has the same address. */
enum { SHARES_ADDRESS = 1 << 28, INLINED = 1 << 29, SOURCE_LINE = 1 << 30, INDEX_MASK = SHARES_ADDRESS - 1 };

/* The fields of a header line. If the file's last line lacks a field that the previous header had, it was cut off. */
enum { HAS_TIME = 1, HAS_THREAD = 2, HAS_PERIOD = 4, HAS_EVENT = 8, HAS_FRAME = 16 };

struct source_line {
    pd_string_id file;
    uint32_t line;
    pd_string_id function_file; /* 0 unless the line also says where the function starts */
    uint32_t function_line;
};

struct record {
    bool is_open;
    bool saw_blank; /* since its last line */
    bool saw_two_blanks;
    bool is_cut;
    bool has_inlined;
    uint64_t inlined_address; /* of the last inlined frame */
    unsigned fields;
    uint64_t line_number;
    double period;
    bool has_time;
    int64_t time_ns;
    pd_id labelled; /* its context, if the profile keeps labels */
    pd_id header_frame;
    pd_buffer event;
    pd_buffer owner; /* command, then thread id */
    size_t command_size;
    pd_ids frames;
    struct pd_ending ending; /* the known outer frames. They are not in `frames` */
    bool is_regular;         /* it has one line for each frame, so its endings can be remembered */
};

/* A record's sample is added only when the next record closes. That gives the prefetch time to finish. */
struct waiting_sample {
    bool is_set;
    struct pd_new_sample sample;
    pd_id metric;
    double period;
};

struct parser {
    struct pd_reading *reading;
    struct pd_profile *profile;
    struct record record;
    struct pd_table meanings; /* by the text of a line. Nearly all frame lines repeat, and are parsed only once */
    struct pd_table symbols;  /* maps a symbol and its module to their meaning */
    struct pd_endings endings;
    struct waiting_sample waiting;
    uint64_t irregular_until; /* the input has no empty line before this offset */
    struct pd_table threads;
    struct pd_table process_names;
    struct pd_table metrics;
    PD_ARRAY(struct source_line) source_lines;
    struct pd_table placed_frames; /* maps a frame and a source line to the frame at that line */
    unsigned previous_fields;
    unsigned frame_parts;  /* of the last new frame line; private to cuts.c */
    bool may_end_in_frame; /* the last line is a frame with neither a module nor a line end */
    enum pd_perf_layout layout;
    bool records_have_stacks;
};

/* Starts a record that has no fields yet, at the line just taken. */
void pd_perf_open_record(struct parser *parser);

/* Adds a frame or a source line to the open record. */
void pd_perf_add_meaning(struct parser *parser, pd_id meaning, struct pd_text line);

/* Gives the open record its known outer frames, whose lines are `text`. */
void pd_perf_add_ending(struct parser *parser, struct pd_ending ending, struct pd_text text);

/* Turns the open record, if there is one, into a sample. */
bool pd_perf_close_record(struct parser *parser);

/* Call this after the last record is closed. */
void pd_perf_add_waiting_sample(struct parser *parser);

#endif
