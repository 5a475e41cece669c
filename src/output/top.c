/* Self, total and calls per function. */
#include "output/data/document.h"
#include "output/text/phrases.h"

static void write_table(const struct pd_listing *listing, const struct pd_listed_rows *rows, size_t count) {
    const struct pd_study *study = rows->study;
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, pd_study_is_estimated(study));
    struct pd_figure_columns columns = pd_add_figure_columns(&grid, study, rows->figures);
    pd_grid_column(&grid, pd_row_noun(study), PD_COLUMN_NAMES);
    for (size_t i = 0; i < count; i++) {
        pd_add_figure_cells(&grid, &columns, &rows->figures[rows->shown.items[i]]);
        pd_say_row(&grid, study, rows->shown.items[i], true);
        pd_grid_end_cell(&grid, PD_TONE_PLAIN);
    }
    pd_grid_end_table(&grid);
    pd_write_left_out(&grid, study, rows->shown.count - count, NULL);
    pd_grid_release(&grid);
}

static void write_row(struct pd_fields *fields, const struct pd_listed_rows *rows, pd_id row) {
    pd_fields_open_row(fields);
    pd_document_identity(fields, rows->study, rows->ranking.ranks, row);
    pd_document_figures(fields, rows->study, row == PD_NONE ? &(struct pd_figures){0} : &rows->figures[row], true);
    pd_fields_close_row(fields);
}

void pd_write_top(const struct pd_listing *listing, const struct pd_listed_rows *rows) {
    size_t count = rows->shown.count < listing->limit ? rows->shown.count : listing->limit;
    if (pd_listing_is_for_people(listing)) {
        write_table(listing, rows, count);
        return;
    }
    struct pd_fields fields = pd_document_start(listing, rows->study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", pd_study_is_estimated(rows->study));
    } else {
        write_row(&fields, rows, PD_NONE);
    }
    pd_document_start_rows(&fields, "functions");
    for (size_t i = 0; i < count; i++) {
        write_row(&fields, rows, rows->shown.items[i]);
    }
    pd_document_finish(&fields);
}
