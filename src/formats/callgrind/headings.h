/* The `key: value` lines of a callgrind file: who wrote it, what its columns mean, and whether it is complete. */
#ifndef PD_CALLGRIND_HEADINGS_H
#define PD_CALLGRIND_HEADINGS_H

#include "base/bounds.h"
#include "read/reading.h"

enum pd_callgrind_producer { PD_CALLGRIND_OTHER, PD_CALLGRIND_VALGRIND, PD_CALLGRIND_XDEBUG, PD_CALLGRIND_PROFDIFF };

struct pd_callgrind_event {
    pd_id metric;
    double scale;    /* from the file's unit to the metric's */
    double part_sum; /* of the self costs since the `events:` line, in the file's unit */
};

struct pd_callgrind_formula {
    pd_id text; /* a string: `NAME = 2 * A + B` */
    uint64_t line;
};

/* The headings of one run. */
struct pd_callgrind_headings {
    enum pd_callgrind_producer producer;
    pd_id thread;
    size_t position_count;
    bool last_position_is_line;
    bool names_end_in_place; /* `fib a.py:12` */
    size_t event_count;
    struct pd_callgrind_event events[PD_MAX_METRICS];
    PD_ARRAY(struct pd_callgrind_formula) formulas;
    struct pd_table long_names; /* events' names to strings */

    /* Only profdiff's own files say these; see dialect.h. */
    bool is_from_stacks;
    bool calls_unknown;
    bool call_costs_unknown;

    bool has_format_mark;
    bool has_version; /* or any other heading that Cachegrind does not write */
    bool has_command;
    bool has_summary; /* these three are of the current part */
    bool has_totals;
    double summary; /* of the first event */
};

void pd_callgrind_headings_init(struct pd_callgrind_headings *headings);

/* Takes a heading or a comment; anything else is a stray line. The events' sums must be up to date. */
bool pd_callgrind_read_heading(struct pd_reading *reading, struct pd_callgrind_headings *headings, struct pd_text line);

/* One cell of a cost line: decimal, hexadecimal, or old Cachegrind's `.` for 0. */
bool pd_callgrind_parse_cost(struct pd_text cell, double *cost);

/* Warns if the part lacks the closing line that its producer always writes. */
void pd_callgrind_check_ending(struct pd_reading *reading, const struct pd_callgrind_headings *headings);

#endif
