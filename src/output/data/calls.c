/* Each function with its callers and its callees. */
#include "output/data/document.h"

static void write_csv_line(struct pd_fields *fields, const struct pd_listed_rows *rows, pd_id row, const char *relation,
                           pd_id other, const struct pd_figures *figures) {
    pd_document_identity(fields, rows->study, rows->ranking.ranks, row);
    pd_fields_string(fields, "relation", relation);
    pd_fields_open(fields, "other");
    pd_document_reference(fields, rows->study, rows->ranking.ranks, other);
    pd_fields_close(fields);
    pd_document_figures(fields, rows->study, figures, true);
    pd_fields_close_row(fields);
}

static void write_edges(struct pd_fields *fields, const struct pd_listed_rows *rows, const struct pd_row_edges *edges,
                        pd_id row, bool to_callers) {
    pd_ids sorted = {0};
    pd_sort_edges(rows->study, edges, row, to_callers, &sorted);
    PD_EACH (id, sorted) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        pd_id other = to_callers ? edge->caller : edge->callee;
        if (pd_fields_are_json(fields)) {
            pd_fields_open(fields, NULL);
            pd_document_reference(fields, rows->study, rows->ranking.ranks, other);
            pd_document_figures(fields, rows->study, &edge->figures, true);
            pd_fields_close(fields);
        } else {
            write_csv_line(fields, rows, row, to_callers ? "caller" : "callee", other, &edge->figures);
        }
    }
    PD_RELEASE(sorted);
}

static void write_json_row(struct pd_fields *fields, const struct pd_listed_rows *rows,
                           const struct pd_row_edges *edges, pd_id row) {
    pd_fields_open_row(fields);
    pd_document_identity(fields, rows->study, rows->ranking.ranks, row);
    pd_document_figures(fields, rows->study, &rows->figures[row], true);
    pd_fields_open_list(fields, "callers");
    write_edges(fields, rows, edges, row, true);
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "callees");
    write_edges(fields, rows, edges, row, false);
    pd_fields_close_list(fields);
    pd_fields_close_row(fields);
}

static void write_csv_rows(struct pd_fields *fields, const struct pd_listed_rows *rows,
                           const struct pd_row_edges *edges, pd_id row) {
    write_csv_line(fields, rows, row, "function", PD_NONE, &rows->figures[row]);
    write_edges(fields, rows, edges, row, true);
    write_edges(fields, rows, edges, row, false);
}

void pd_write_calls_data(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                         const struct pd_row_edges *edges) {
    struct pd_fields fields = pd_document_start(listing, rows->study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", pd_study_is_estimated(rows->study));
    } else {
        write_csv_line(&fields, rows, PD_NONE, NULL, PD_NONE, &(struct pd_figures){0});
    }
    pd_document_start_rows(&fields, "functions");
    PD_EACH (row, rows->shown) {
        (pd_fields_are_json(&fields) ? write_json_row : write_csv_rows)(&fields, rows, edges, *row);
    }
    pd_document_finish(&fields);
}
