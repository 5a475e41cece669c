/* How a run is stored: as rows that can be added up. A row has a key, which says what it describes, and a list of
 * figures. Adding the figures of equal keys over many runs gives the rows of the runs' sum. A database can do that
 * without knowing what the rows mean.
 *
 * A key starts with its kind. It refers to other rows by the hashes of their keys, which are the same in every run. A
 * row comes after the rows that it refers to. The empty stack has the hash 0. Trailing figures that are 0 are left out.
 * Below, M means "for each metric".
 *
 *     kind        the rest of the key                          figures
 *     HEADER      format, shape, event and metrics             1, length, duration; M: those of pd_metric_figure
 *     METADATA    key, value
 *     WARNING     code, line, message
 *     FUNCTION    name, file, module, line, variant
 *     FRAME       function, file, line, whether inlined
 *     STACK       parent, frame
 *     CONTEXT     labels: key, value, whether a number, unit
 *     SAMPLE      stack, context                               M: cost; M: cost of its line's calls
 *     VERTEX      function, context                            1 if calls are known, calls; M: total
 *     EDGE        caller, callee                               1 if calls are known, calls; M: self, total, entry
 *     CLOCK       start, end, stated duration
 *     OCCURRENCE  index, time, length, sample, ongoing stack   M: cost
 *     END                                                      1, the number of rows before it
 *
 * Users have these rows in their stores, so their meaning must never change. A change needs a new kind, or a new
 * PD_ROWS_VERSION. */
#ifndef PD_STORE_ROWS_H
#define PD_STORE_ROWS_H

#include "store/wire.h"

enum { PD_ROWS_VERSION = 1 };

enum pd_row_kind {
    PD_ROW_HEADER,
    PD_ROW_METADATA,
    PD_ROW_WARNING,
    PD_ROW_FUNCTION,
    PD_ROW_FRAME,
    PD_ROW_STACK,
    PD_ROW_CONTEXT,
    PD_ROW_SAMPLE,
    PD_ROW_VERTEX,
    PD_ROW_EDGE,
    PD_ROW_CLOCK,
    PD_ROW_OCCURRENCE,
    PD_ROW_END,
};

enum pd_header_figure { PD_FIGURE_RUNS, PD_FIGURE_LENGTH, PD_FIGURE_DURATION, PD_HEADER_FIGURES };

enum pd_metric_figure {
    PD_FIGURE_PERIOD,
    PD_FIGURE_SAMPLE_COST,
    PD_FIGURE_STATED_SAMPLES, /* the metric's `sample_count` */
    PD_FIGURE_SAMPLES,        /* its total over its `sample_cost` */
    PD_METRIC_FIGURES,
};

struct pd_stored_row {
    struct pd_text key;
    struct pd_text figures; /* doubles */
    uint64_t count;         /* how many rows were added up to make this one */
};

static inline struct pd_stored_row pd_wire_row(struct pd_wire *wire) {
    struct pd_stored_row row = {pd_wire_text(wire), .count = 1};
    row.figures = pd_wire_bytes(wire, (pd_wire_count(wire) & UINT32_MAX) * sizeof(double));
    return row;
}

#endif
