/* The source text of a row's function, and whether it differs between the sides. */
#ifndef PD_EDITS_H
#define PD_EDITS_H

#include "query/row_files.h"

/* The lines of a definition in which the row has cost: its own function, or one that was inlined into it. */
struct pd_row_span {
    struct pd_file_pair pair;
    size_t side;
    struct pd_line_span lines;
    bool is_inlined;
};

typedef PD_ARRAY(struct pd_row_span) pd_row_spans;

/* The row's definitions on all sides that have source, the head's first. The caller releases them. */
pd_row_spans pd_spans_of_row(struct pd_selection selection, pd_id row);

enum pd_edit { PD_EDIT_UNKNOWN, PD_UNEDITED, PD_EDITED };

enum pd_edit pd_row_edit(struct pd_selection selection, pd_id row);

/* A line of source. It stands for no line if `pair` has no file on its side. */
struct pd_source_line {
    struct pd_file_pair pair;
    size_t side;
    uint32_t number;
};

typedef PD_ARRAY(struct pd_source_line) pd_source_lines;

static inline struct pd_text pd_source_line_text(struct pd_source_line line) {
    return pd_line_text(line.pair.files[line.side], line.number);
}

static inline bool pd_source_line_is_edited(struct pd_source_line line) {
    return line.pair.diff && pd_line_is_edited(line.pair.diff, line.side, line.number);
}

/* The function's added lines, and then its removed lines, without blank ones. The caller releases them. */
pd_source_lines pd_edited_lines(struct pd_selection selection, pd_id row);

/* The first of `lines` that contains the name of `callee`, or NULL. */
const struct pd_source_line *pd_line_naming(const struct pd_study *study, const pd_source_lines *lines, pd_id callee);

#endif
