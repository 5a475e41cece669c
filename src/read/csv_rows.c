#include "read/csv_rows.h"

#include <strings.h>

#include "base/number.h"

static bool holds_a_number(const struct pd_csv *csv) {
    for (size_t i = 1; i < csv->cells.count; i++) {
        if (pd_csv_looks_like_number(csv->cells.items[i])) {
            return true;
        }
    }
    return false;
}

enum pd_row_outcome pd_csv_row_split(struct pd_reading *reading, struct pd_csv *csv, struct pd_text line,
                                     size_t width) {
    struct pd_error cause;
    bool is_split = pd_csv_split(csv, line, &cause);
    if (is_split && !pd_csv_filled_width(csv)) {
        return PD_ROW_SKIPPED;
    }
    if (is_split && csv->cells.count >= width) {
        return PD_ROW_DATA;
    }
    if (reading->source->line_is_open || (is_split && !holds_a_number(csv))) {
        pd_reading_skip_stray(reading, line);
        return PD_ROW_SKIPPED;
    }
    /* The source trims trailing whitespace from a line, which also removes the tabs before empty last cells. */
    if (is_split && csv->separator == '\t') {
        return PD_ROW_DATA;
    }
    if (is_split) {
        pd_error_set(&cause, "expected %zu cells, found %zu", width, csv->cells.count);
    }
    pd_reading_set_error(reading, PD_AT_LINE, reading->source->line_number, "%s", cause.message);
    return PD_ROW_FAILED;
}

bool pd_csv_row_fits(struct pd_reading *reading, const struct pd_csv *csv, size_t width) {
    return pd_csv_filled_width(csv) <= width ||
           pd_reading_fail(
               reading, "the row has %zu cells, but the header has %zu; %s", pd_csv_filled_width(csv), width,
               csv->separator == ',' ? "a name or number with a comma needs quotes, or the file needs another separator"
                                     : "a name that holds the separator needs quotes");
}

bool pd_csv_row_cost(struct pd_reading *reading, struct pd_csv *csv, struct pd_text cell, const char *title,
                     enum pd_unit unit, enum pd_csv_quantity quantity, double *cost) {
    struct pd_error cause;
    *cost = 0;
    if (cell.size && !pd_csv_number(csv, cell, quantity, reading->source->line_number, cost, &cause)) {
        return pd_reading_fail(reading, "column '%s': %s", title, cause.message);
    }
    *cost = unit == PD_UNIT_NANOSECONDS ? pd_seconds_to_ns(*cost) : *cost;
    return (*cost >= 0 && pd_is_sane_cost(*cost)) ||
           pd_reading_fail(reading, "column '%s': '%.*s' is %s", title, PD_SHOW(cell),
                           *cost < 0 ? "negative; expected the cost in a single run" : "too large");
}

bool pd_csv_row_is_sum(struct pd_text name, double cost, double sum_above) {
    return name.size == strlen("Total") && strncasecmp(name.data, "Total", name.size) == 0 &&
           fabs(cost - sum_above) < 0.001 * cost;
}

bool pd_csv_rows_finish(struct pd_reading *reading, const struct pd_csv *csv) {
    struct pd_error cause;
    return pd_csv_check_marks(csv, &cause) || pd_reading_fail_file(reading, "%s", cause.message);
}
