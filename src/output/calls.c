/* Each function between its callers and its callees. */
#include "output/data/document.h"
#include "output/text/phrases.h"

enum { MOST_LINKS_IN_TABLE = 12 };

enum relation { CALLERS, CALLEES };

struct sheet {
    const struct pd_listed_rows *rows;
    const struct pd_links *links;
    enum relation relation;
    pd_ids sorted; /* the links of one row and relation, largest first */
};

static pd_id other_row(const struct sheet *sheet, pd_id link) {
    return sheet->relation == CALLERS ? sheet->links->all.items[link].caller : sheet->links->all.items[link].callee;
}

static int largest_first(const void *left, const void *right, void *context) {
    const struct sheet *sheet = context;
    const pd_id ids[] = {*(const pd_id *)left, *(const pd_id *)right};
    double sizes[2];
    for (int i = 0; i < 2; i++) {
        sizes[i] = pd_figures_size(sheet->rows->study, &sheet->links->all.items[ids[i]].figures, PD_SORT_TOTAL);
        sizes[i] = isnan(sizes[i]) ? -INFINITY : sizes[i];
    }
    int order = PD_ORDER(sizes[1], sizes[0]);
    return order ? order : pd_row_compare(sheet->rows->study, other_row(sheet, ids[0]), other_row(sheet, ids[1]));
}

static void sort_links(struct sheet *sheet, pd_id row, enum relation relation) {
    sheet->relation = relation;
    sheet->sorted.count = 0;
    PD_EACH_LINK (link, relation == CALLERS ? sheet->links->callers : sheet->links->callees, row) {
        PD_PUSH(sheet->sorted, *link);
    }
    pd_sort(sheet->sorted.items, sheet->sorted.count, sizeof(pd_id), largest_first, sheet);
}

static void add_link_rows(struct pd_grid *grid, const struct pd_figure_columns *columns, struct sheet *sheet, pd_id row,
                          enum relation relation) {
    sort_links(sheet, row, relation);
    bool lists_all = grid->listing->limit == SIZE_MAX || sheet->rows->shown.count == 1;
    size_t count = lists_all || sheet->sorted.count < MOST_LINKS_IN_TABLE ? sheet->sorted.count : MOST_LINKS_IN_TABLE;
    const char *noun = relation == CALLERS ? "caller" : "callee";
    for (size_t i = 0; i < count; i++) {
        pd_add_figure_cells(grid, columns, &sheet->links->all.items[sheet->sorted.items[i]].figures);
        pd_grid_indent(grid, 1);
        pd_grid_say(grid, "%s  ", noun);
        pd_say_distinct_row(grid, sheet->rows->study, other_row(sheet, sheet->sorted.items[i]));
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
    }
    if (count < sheet->sorted.count) {
        pd_grid_say(grid, "%zu more %s%s", sheet->sorted.count - count, noun, pd_plural(sheet->sorted.count - count));
        pd_grid_end_note(grid);
    }
}

static void write_table(const struct pd_listing *listing, struct sheet *sheet, size_t count) {
    const struct pd_study *study = sheet->rows->study;
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, pd_study_is_estimated(study));
    pd_grid_say(&grid,
                "A caller's row gives the function's cost when called from there; a callee's, that callee's cost.");
    pd_grid_end_paragraph(&grid, PD_TONE_FAINT);
    struct pd_figure_columns columns = pd_add_figure_columns(&grid, study, sheet->rows->figures);
    pd_grid_column(&grid, pd_row_noun(study), PD_COLUMN_NAMES);
    for (size_t i = 0; i < count; i++) {
        pd_id row = sheet->rows->shown.items[i];
        if (i) {
            pd_grid_end_note(&grid);
        }
        add_link_rows(&grid, &columns, sheet, row, CALLERS);
        pd_add_figure_cells(&grid, &columns, &sheet->rows->figures[row]);
        pd_say_row(&grid, study, row, true);
        pd_grid_end_cell(&grid, PD_TONE_STRONG);
        add_link_rows(&grid, &columns, sheet, row, CALLEES);
    }
    pd_grid_end_table(&grid);
    pd_write_left_out(&grid, study, sheet->rows->shown.count - count, NULL);
    pd_grid_release(&grid);
}

static void write_json_row(struct pd_fields *fields, struct sheet *sheet, pd_id row) {
    const struct pd_listed_rows *rows = sheet->rows;
    pd_fields_open_row(fields);
    pd_document_identity(fields, rows->study, rows->ranking.ranks, row);
    pd_document_figures(fields, rows->study, &rows->figures[row], true);
    for (enum relation relation = CALLERS; relation <= CALLEES; relation++) {
        sort_links(sheet, row, relation);
        pd_fields_open_list(fields, relation == CALLERS ? "callers" : "callees");
        PD_EACH (link, sheet->sorted) {
            pd_fields_open(fields, NULL);
            pd_document_reference(fields, rows->study, rows->ranking.ranks, other_row(sheet, *link));
            pd_document_figures(fields, rows->study, &sheet->links->all.items[*link].figures, true);
            pd_fields_close(fields);
        }
        pd_fields_close_list(fields);
    }
    pd_fields_close_row(fields);
}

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

static void write_csv_rows(struct pd_fields *fields, struct sheet *sheet, pd_id row) {
    write_csv_line(fields, sheet->rows, row, "function", PD_NONE, &sheet->rows->figures[row]);
    for (enum relation relation = CALLERS; relation <= CALLEES; relation++) {
        sort_links(sheet, row, relation);
        PD_EACH (link, sheet->sorted) {
            write_csv_line(fields, sheet->rows, row, relation == CALLERS ? "caller" : "callee", other_row(sheet, *link),
                           &sheet->links->all.items[*link].figures);
        }
    }
}

void pd_write_calls(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_links *links) {
    struct sheet sheet = {.rows = rows, .links = links};
    size_t count = rows->shown.count < listing->limit ? rows->shown.count : listing->limit;
    if (pd_listing_is_for_people(listing)) {
        write_table(listing, &sheet, count);
    } else {
        struct pd_fields fields = pd_document_start(listing, rows->study);
        if (pd_fields_are_json(&fields)) {
            pd_fields_bool(&fields, "estimated", pd_study_is_estimated(rows->study));
        } else {
            write_csv_line(&fields, rows, PD_NONE, NULL, PD_NONE, &(struct pd_figures){0});
        }
        pd_document_start_rows(&fields, "functions");
        for (size_t i = 0; i < count; i++) {
            (pd_fields_are_json(&fields) ? write_json_row : write_csv_rows)(&fields, &sheet, rows->shown.items[i]);
        }
        pd_document_finish(&fields);
    }
    PD_RELEASE(sheet.sorted);
}
