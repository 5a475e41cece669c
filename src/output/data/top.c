/* Self, total and calls per function. */
#include "output/data/document.h"

static void write_row(struct pd_fields *fields, const struct pd_listed_rows *rows, pd_id row) {
    pd_fields_open_row(fields);
    pd_document_identity(fields, rows->study, rows->ranking.ranks, row);
    pd_document_figures(fields, rows->study, row == PD_NONE ? &(struct pd_figures){0} : &rows->figures[row], true);
    pd_fields_close_row(fields);
}

void pd_write_top_data(const struct pd_listing *listing, const struct pd_listed_rows *rows) {
    struct pd_fields fields = pd_document_start(listing, rows->study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", pd_study_is_estimated(rows->study));
    } else {
        write_row(&fields, rows, PD_NONE);
    }
    pd_document_start_rows(&fields, "functions");
    PD_EACH (row, rows->shown) {
        write_row(&fields, rows, *row);
    }
    pd_document_finish(&fields);
}
