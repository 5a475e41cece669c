/* The gprof-cc report: gprof's call graph without calls, and with blank lines between the entries. */
#include "formats/gprof/listing.h"
#include "formats/vtune/reports.h"

enum { INDEX, PERCENT, SELF, CHILDREN, NAME, CLOSING_INDEX, WIDTH };

bool pd_vtune_is_gprof_cc(const struct pd_vtune_table *table) {
    return pd_csv_find(&table->csv, "Index") == INDEX && table->titles.count > CHILDREN &&
           pd_text_ends(pd_text_of(table->titles.items[CHILDREN]), ":Children");
}

/* Rewrites a row of CSV as the text report has it. */
static bool respell(struct pd_reading *reading, struct pd_vtune_table *table, struct pd_text line, pd_buffer *text) {
    struct pd_error cause;
    if (!pd_csv_split(&table->csv, line, &cause)) {
        return pd_reading_fail(reading, "%s", cause.message);
    }
    text->count = 0;
    for (size_t column = 0; column < table->csv.cells.count; column++) {
        struct pd_text cell = table->csv.cells.items[column];
        double figure;
        if (column < PERCENT || column > CHILDREN || !pd_csv_looks_like_number(cell)) {
            pd_buffer_add(text, cell);
        } else if (pd_csv_number(&table->csv, cell, PD_CSV_FRACTION, reading->source->line_number, &figure, &cause)) {
            pd_buffer_format(text, "%.9f", figure);
        } else {
            return pd_reading_fail(reading, "column '%s': %s", table->titles.items[column], cause.message);
        }
        PD_PUSH(*text, ' ');
    }
    return pd_csv_row_fits(reading, &table->csv, WIDTH);
}

/* `Index by function name`, or in some versions only the titles `Index  Function`. */
static bool starts_index(struct pd_text line) {
    return pd_text_is(pd_text_take_word(&line), "Index");
}

bool pd_vtune_read_gprof_cc(struct pd_reading *reading, struct pd_vtune_table *table) {
    struct pd_vtune_column self;
    if (table->titles.count != WIDTH || !pd_vtune_column_of(pd_text_of(table->titles.items[SELF]), &self) ||
        self.unit != PD_UNIT_NANOSECONDS) {
        return pd_reading_fail(reading, "expected a gprof-cc report with six columns and one time metric");
    }
    if (!pd_vtune_add_metric(reading, &self)) {
        return false;
    }
    struct pd_gprof_listing *listing = pd_gprof_listing_new(reading, self.metric);
    pd_buffer respelled = {0};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        if (!table->extents.count) {
            done = respell(reading, table, line, &respelled);
            line = pd_buffer_text(&respelled);
        }
        if (!done || starts_index(line)) {
            break;
        }
        if (!pd_gprof_listing_take(listing, line)) {
            pd_gprof_skip_line(reading, line);
        }
    }
    pd_gprof_listing_finish(listing);
    PD_RELEASE(respelled);
    return done;
}
