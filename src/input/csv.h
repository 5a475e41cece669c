/* Parses CSV rows, as a profiler writes them or as a spreadsheet saves them. A row is one line. */
#ifndef PD_CSV_H
#define PD_CSV_H

#include "base/buffer.h"

#define PD_CSV_SEPARATORS ",;\t|^"

/* A zeroed scanner is ready once it has a separator. */
struct pd_csv {
    char separator;
    PD_ARRAY(struct pd_text) cells; /* without quotes and outer blanks; they point into the line or into `unquoted` */
    pd_buffer unquoted;

    char decimal_mark;    /* `.` or `,` once a number has shown which, else 0 */
    char assumed_mark;    /* the mark of the first ambiguous number, such as 1,234, before that */
    char assumed_for[64]; /* that number and its line */
};

/* A quote is special only at the start of a cell. Fails if a quote is never closed. */
PD_MUST_CHECK bool pd_csv_split(struct pd_csv *csv, struct pd_text line, struct pd_error *error);

/* The number of cells without the empty ones at the end, with which spreadsheets pad rows. */
size_t pd_csv_filled_width(const struct pd_csv *csv);

/* Whether the line is a header with `title` as one of several cells, under any separator. If so, `csv` keeps that
 * separator and the line's cells. */
bool pd_csv_split_titles(struct pd_csv *csv, struct pd_text line, const char *title);

/* The first cell that equals `title` in any letter case, or PD_NONE. */
pd_id pd_csv_find(const struct pd_csv *csv, const char *title);

/* Empty for a column that the row lacks, such as PD_NONE. */
static inline struct pd_text pd_csv_cell(const struct pd_csv *csv, size_t column) {
    return column < csv->cells.count ? csv->cells.items[column] : (struct pd_text){0};
}

/* Whether the cell was meant as a number, whatever its decimal and thousands separators. */
bool pd_csv_looks_like_number(struct pd_text cell);

enum pd_csv_quantity {
    PD_CSV_FRACTION,
    PD_CSV_WHOLE, /* 1,234 and 1.234 are thousands, unless that mark is known to be the decimal one */
};

/* Reads a number with a decimal point or comma, and perhaps thousands separators. All numbers of a file must use the
 * same decimal mark. Call pd_csv_check_marks at the end: it fails if a comma stayed ambiguous. */
PD_MUST_CHECK bool pd_csv_number(struct pd_csv *csv, struct pd_text cell, enum pd_csv_quantity quantity, uint64_t line,
                                 double *value, struct pd_error *error);
PD_MUST_CHECK bool pd_csv_check_marks(const struct pd_csv *csv, struct pd_error *error);

void pd_csv_release(struct pd_csv *csv);

#endif
