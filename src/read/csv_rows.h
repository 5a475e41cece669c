/* Helpers for readers of CSV tables. They decide which lines below the header are data, and name the cell in errors. */
#ifndef PD_CSV_ROWS_H
#define PD_CSV_ROWS_H

#include "input/csv.h"
#include "read/reading.h"

enum pd_row_outcome { PD_ROW_DATA, PD_ROW_SKIPPED, PD_ROW_FAILED };

/* Splits the line just taken. Skips an empty row, a stray line, and a cut-off last line with fewer than `width` cells.
 * The caller must check for a row with too many cells. */
enum pd_row_outcome pd_csv_row_split(struct pd_reading *reading, struct pd_csv *csv, struct pd_text line, size_t width);

/* Fails if the row has content beyond the header's `width` columns. */
PD_MUST_CHECK bool pd_csv_row_fits(struct pd_reading *reading, const struct pd_csv *csv, size_t width);

/* Reads a number that is not negative. An empty cell is 0. For PD_UNIT_NANOSECONDS, the cell is in seconds. */
PD_MUST_CHECK bool pd_csv_row_cost(struct pd_reading *reading, struct pd_csv *csv, struct pd_text cell,
                                   const char *title, enum pd_unit unit, enum pd_csv_quantity quantity, double *cost);

/* Whether a row is the sum of those above it, which someone added in a spreadsheet. */
bool pd_csv_row_is_sum(struct pd_text name, double cost, double sum_above);

/* Call this after the last row. Fails if the numbers did not show whether a comma is a decimal mark. */
PD_MUST_CHECK bool pd_csv_rows_finish(struct pd_reading *reading, const struct pd_csv *csv);

#endif
