#include "output/data/document.h"

/* `runs` and `total`; for two sides, `base` and `head` with those. */
static void write_sides(struct pd_fields *fields, struct pd_selection selection) {
    const struct pd_study *study = selection.study;
    for (size_t side = 0; side < study->side_count; side++) {
        if (study->side_count == 2) {
            pd_fields_open(fields, side == PD_BASE ? "base" : "head");
            pd_fields_string(fields, "format", study->sides[side].sum->format);
        }
        pd_fields_number(fields, "runs", (double)study->sides[side].runs);
        pd_fields_number(fields, "total", pd_overall_figure(selection, side));
        if (study->side_count == 2) {
            pd_fields_close(fields);
        }
    }
}

struct pd_fields pd_document_start(const struct pd_listing *listing, const struct pd_study *study) {
    if (listing->style == PD_STYLE_CSV) {
        return (struct pd_fields){.out = listing->out, .mode = PD_FIELDS_CSV_HEADER};
    }
    struct pd_fields fields = {.out = listing->out, .mode = PD_FIELDS_JSON};
    const struct pd_study_metric *metric = &study->metrics.items[study->chosen];
    pd_fields_open(&fields, NULL);
    pd_fields_number(&fields, "schema", PD_JSON_SCHEMA);
    if (study->side_count == 1) {
        pd_fields_string(&fields, "format", study->sides[0].sum->format);
    }
    pd_fields_string(&fields, "metric", metric->name);
    pd_fields_string(&fields, "unit", pd_unit_name(metric->unit));
    pd_fields_string(&fields, "kind", pd_kind_name(metric->kind));
    pd_fields_string(&fields, "per", pd_study_per(study));
    write_sides(&fields, pd_study_chosen(study));
    pd_document_warnings(&fields, &study->warnings);
    return fields;
}

void pd_document_start_rows(struct pd_fields *fields, const char *name) {
    if (pd_fields_are_json(fields)) {
        pd_fields_open_list(fields, name);
    }
}

void pd_document_finish(struct pd_fields *fields) {
    if (pd_fields_are_json(fields)) {
        pd_fields_close_list(fields);
        pd_fields_close(fields);
    }
    pd_fields_finish(fields);
}

void pd_document_warnings(struct pd_fields *fields, const pd_warnings *warnings) {
    pd_fields_open_list(fields, "warnings");
    PD_EACH (warning, *warnings) {
        pd_fields_open_row(fields);
        pd_fields_string(fields, "code", pd_warning_name(warning->code));
        pd_fields_string(fields, "message", warning->message);
        pd_fields_string(fields, "file", warning->file);
        pd_fields_number(fields, "line", warning->line ? (double)warning->line : PD_UNKNOWN);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

void pd_document_reference(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids, pd_id row) {
    pd_fields_number(fields, "id", row == PD_NONE ? PD_UNKNOWN : ids[row]);
    pd_fields_text(fields, "name", row == PD_NONE ? pd_text_of("") : pd_row_text(study, row).name);
}

void pd_document_function(struct pd_fields *fields, pd_id id, struct pd_function_text function) {
    pd_fields_number(fields, "id", id);
    pd_fields_text(fields, "name", function.name);
    pd_fields_optional_text(fields, "file", function.file);
    pd_fields_number(fields, "line", function.line ? function.line : PD_UNKNOWN);
    pd_fields_optional_text(fields, "module", function.module);
}

void pd_document_identity(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids, pd_id row) {
    pd_document_function(fields, row == PD_NONE ? 0 : ids[row],
                         row == PD_NONE ? (struct pd_function_text){0} : pd_row_text(study, row));
    if (study->side_count == 2) {
        pd_fields_string(fields, "presence", row == PD_NONE ? NULL : pd_row_presence(study, row));
    }
}

void pd_document_edit(struct pd_fields *fields, const char *name, enum pd_edit edit) {
    if (edit == PD_EDIT_UNKNOWN) {
        pd_fields_string(fields, name, NULL);
    } else {
        pd_fields_bool(fields, name, edit == PD_EDITED);
    }
}

static void write_cost(struct pd_fields *fields, struct pd_cost cost, bool with_calls) {
    pd_fields_number(fields, "self", cost.self);
    pd_fields_number(fields, "total", cost.total);
    if (with_calls) {
        pd_fields_number(fields, "calls", cost.calls);
    }
}

void pd_document_figures(struct pd_fields *fields, const struct pd_study *study, const struct pd_figures *figures,
                         bool with_calls) {
    if (study->side_count == 1) {
        write_cost(fields, figures->sides[0], with_calls);
        return;
    }
    static const char *const NAMES[] = {"base", "head", "delta"};
    const struct pd_cost costs[] = {figures->sides[PD_BASE], figures->sides[PD_HEAD], pd_figures_delta(figures)};
    for (size_t i = 0; i < PD_COUNT_OF(NAMES); i++) {
        pd_fields_open(fields, NAMES[i]);
        write_cost(fields, costs[i], with_calls);
        pd_fields_close(fields);
    }
}
