/* The rows under a line of titles, for readers of tables: which lines are data, and errors that name the cell. */
#ifndef PD_CSV_ROWS_H
#define PD_CSV_ROWS_H

#include "input/csv.h"
#include "read/reading.h"

enum pd_row_outcome { PD_ROW_DATA, PD_ROW_SKIPPED, PD_ROW_FAILED };

/* Splits the line just taken. Skips an empty row, a stray line, and a last line that is cut short of `width` cells.
 * A longer row is left to the caller. */
enum pd_row_outcome pd_csv_row_split(struct pd_reading *reading, struct pd_csv *csv, struct pd_text line, size_t width);

/* Fails if the row has content beyond the titles' `width` cells. */
PD_MUST_CHECK bool pd_csv_row_fits(struct pd_reading *reading, const struct pd_csv *csv, size_t width);

/* A cell that is empty, for 0, or holds a number that is not negative. For PD_UNIT_NANOSECONDS it holds seconds. */
PD_MUST_CHECK bool pd_csv_row_cost(struct pd_reading *reading, struct pd_csv *csv, struct pd_text cell,
                                   const char *title, enum pd_unit unit, enum pd_csv_quantity quantity, double *cost);

/* Whether a row is the sum of those above it, which someone added in a spreadsheet. */
bool pd_csv_row_is_sum(struct pd_text name, double cost, double sum_above);

/* After the last row: fails if the numbers left their decimal mark in doubt. */
PD_MUST_CHECK bool pd_csv_rows_finish(struct pd_reading *reading, const struct pd_csv *csv);

#endif
