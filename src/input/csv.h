/* Rows of separated values, as a profiler writes them or a spreadsheet saves them again. A row is one line. */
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
    char assumed_mark;    /* the mark in the first number, such as 1,234, that came before that */
    char assumed_for[64]; /* that number and its line */
};

/* A quote has its meaning only at the start of a cell. Fails if one is never closed. */
PD_MUST_CHECK bool pd_csv_split(struct pd_csv *csv, struct pd_text line, struct pd_error *error);

/* The number of cells without the empty ones at the end, with which spreadsheets pad rows. */
size_t pd_csv_filled_width(const struct pd_csv *csv);

/* Whether some separator makes `title` one of several cells of the line. If so, the line is left split by it. */
bool pd_csv_split_titles(struct pd_csv *csv, struct pd_text line, const char *title);

/* The first cell that equals `title` in any letter case, or PD_NONE. */
pd_id pd_csv_find(const struct pd_csv *csv, const char *title);

/* Empty for a column that the row lacks, such as PD_NONE. */
static inline struct pd_text pd_csv_cell(const struct pd_csv *csv, size_t column) {
    return column < csv->cells.count ? csv->cells.items[column] : (struct pd_text){0};
}

/* Whether the cell was meant as a number, with any marks. */
bool pd_csv_looks_like_number(struct pd_text cell);

enum pd_csv_quantity {
    PD_CSV_FRACTION,
    PD_CSV_WHOLE, /* 1,234 and 1.234 are thousands, unless that mark is known to be the decimal one */
};

/* Reads a number with a decimal point or comma, and perhaps marks between its thousands. All numbers of a file must
 * agree on the decimal mark, and some must show it: pd_csv_check_marks tells at the end. */
PD_MUST_CHECK bool pd_csv_number(struct pd_csv *csv, struct pd_text cell, enum pd_csv_quantity quantity, uint64_t line,
                                 double *value, struct pd_error *error);
PD_MUST_CHECK bool pd_csv_check_marks(const struct pd_csv *csv, struct pd_error *error);

void pd_csv_release(struct pd_csv *csv);

#endif
