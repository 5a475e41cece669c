/* Annotated source as JSON, or as CSV with a row for each line. */
#include "output/data/document.h"

static void write_line(struct pd_fields *fields, const struct pd_study *study, const struct pd_annotated_file *file,
                       const struct pd_annotated_line *line) {
    static const char *const NUMBERS[2][2] = {{"line"}, {"base_line", "head_line"}};
    pd_fields_open_row(fields);
    if (!pd_fields_are_json(fields)) {
        pd_fields_text(fields, "file", pd_annotated_name(file));
    }
    for (size_t side = 0; side < study->side_count; side++) {
        pd_fields_number(fields, NUMBERS[study->side_count - 1][side],
                         line->numbers[side] ? line->numbers[side] : PD_UNKNOWN);
    }
    if (line->has_text) {
        pd_fields_text(fields, "text", line->text);
    } else {
        pd_fields_string(fields, "text", NULL);
    }
    if (study->side_count == 2) {
        pd_document_edit(fields, "edited", line->edit);
    }
    pd_document_figures(fields, study, &line->figures, false);
    pd_fields_close_row(fields);
}

static void write_lines(struct pd_fields *fields, const struct pd_study *study, const struct pd_annotated_file *file) {
    PD_EACH (line, file->lines) {
        write_line(fields, study, file, line);
    }
}

void pd_document_annotated_file(struct pd_fields *fields, const struct pd_study *study,
                                const struct pd_annotated_file *file) {
    pd_fields_text(fields, "file", pd_annotated_name(file));
    if (study->side_count == 2) {
        pd_fields_optional_text(fields, "base_file", pd_annotated_path(file, PD_BASE));
    }
    pd_fields_open_list(fields, "functions");
    PD_EACH (row, file->rows) {
        pd_fields_text(fields, NULL, pd_row_text(study, *row).name);
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "lines");
    write_lines(fields, study, file);
    pd_fields_close_list(fields);
}

void pd_write_annotation_data(const struct pd_listing *listing, const struct pd_listed_source *listed) {
    struct pd_fields fields = pd_document_start(listing, listed->study);
    if (!pd_fields_are_json(&fields)) {
        write_line(&fields, listed->study, &(struct pd_annotated_file){0}, &(struct pd_annotated_line){0});
    }
    pd_document_start_rows(&fields, "files");
    PD_EACH (file, listed->files) {
        if (pd_fields_are_json(&fields)) {
            pd_fields_open_row(&fields);
            pd_document_annotated_file(&fields, listed->study, file);
            pd_fields_close_row(&fields);
        } else {
            write_lines(&fields, listed->study, file);
        }
    }
    pd_document_finish(&fields);
}
