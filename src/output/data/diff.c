/* A comparison as JSON or CSV. */
#include "output/data/diff.h"
#include "base/number.h"
#include "output/text/causes.h"
#include "output/text/source.h"
#include "output/text/wording.h"

double pd_rounded(double value) {
    double unit = pow(10, floor(log10(fabs(value))) - 6);
    return value == floor(value) || !isnormal(unit) ? value : pd_tidy(round(value / unit) * unit);
}

/* An exact figure keeps all of its digits. */
static double estimate_plus(struct pd_test test, double offset) {
    return test.margin == 0 ? test.estimate : pd_rounded(test.estimate + offset);
}

static void write_interval(struct pd_fields *fields, const char *name, struct pd_test test) {
    double low = estimate_plus(test, -test.margin);
    double high = estimate_plus(test, test.margin);
    if (!pd_fields_are_json(fields)) {
        pd_fields_number(fields, "interval_low", low);
        pd_fields_number(fields, "interval_high", high);
    } else if (isnan(low)) {
        pd_fields_string(fields, name, NULL);
    } else {
        pd_fields_open_list(fields, name);
        pd_fields_number(fields, NULL, low);
        pd_fields_number(fields, NULL, high);
        pd_fields_close_list(fields);
    }
}

void pd_document_interval(struct pd_fields *fields, struct pd_test test) {
    write_interval(fields, "interval", test);
}

void pd_document_overall(struct pd_fields *fields, const char *name, const struct pd_comparison *comparison,
                         struct pd_test test) {
    pd_fields_open(fields, name);
    pd_fields_number(fields, "delta", test.estimate);
    pd_document_interval(fields, test);
    pd_fields_number(fields, "common_factor", pd_rounded(comparison->machine.common_factor));
    pd_fields_string(fields, "verdict", pd_verdict_name(test.verdict));
    pd_fields_close(fields);
}

/* How rows are referred to. A renamed row makes two records, as if one function had gone and another had come. */
struct naming {
    const struct pd_study *study;
    const pd_id *ids;        /* by row */
    const pd_id *former_ids; /* by row: the id of the record with the old name. NULL if renamed rows are not split */
};

static bool is_split(const struct naming *naming, pd_id row) {
    return naming->former_ids && naming->study->rows.items[row].is_renamed;
}

/* A list of references to rows; in CSV, their names in one cell. `former` is PD_NONE, or one more row, which is listed
 * under its old name. */
static void write_references(struct pd_fields *fields, const struct naming *naming, const char *name, pd_ids rows,
                             pd_id former, const char *separator) {
    bool is_json = pd_fields_are_json(fields);
    pd_buffer names = {0};
    if (is_json) {
        pd_fields_open_list(fields, name);
    }
    for (size_t i = 0; i < rows.count + (former != PD_NONE); i++) {
        struct pd_text text =
            (i < rows.count ? pd_row_text(naming->study, rows.items[i]) : pd_former_text(naming->study, former)).name;
        if (is_json) {
            pd_fields_open(fields, NULL);
            pd_fields_number(fields, "id", i < rows.count ? naming->ids[rows.items[i]] : naming->former_ids[former]);
            pd_fields_text(fields, "name", text);
            pd_fields_close(fields);
        } else {
            pd_buffer_add(&names, pd_text_of(i ? separator : ""));
            pd_buffer_add(&names, text);
        }
    }
    if (is_json) {
        pd_fields_close_list(fields);
    } else {
        pd_fields_text(fields, name, pd_buffer_text(&names));
    }
    PD_RELEASE(names);
}

static void write_caller(struct pd_fields *fields, const struct naming *naming, const char *name,
                         struct pd_caller_change caller) {
    pd_fields_open(fields, name);
    pd_document_reference(fields, naming->study, naming->ids, caller.row);
    pd_fields_number(fields, "delta", caller.delta);
    pd_fields_close(fields);
}

/* CSV has room for only the caller with the largest change. */
static void write_through(struct pd_fields *fields, const struct naming *naming, const struct pd_explanation *path) {
    if (!pd_fields_are_json(fields)) {
        struct pd_caller_change none = {PD_NONE, PD_UNKNOWN};
        write_caller(fields, naming, "through", path->callers.count ? path->callers.items[0] : none);
        return;
    }
    pd_fields_open_list(fields, "through");
    PD_EACH (caller, path->callers) {
        write_caller(fields, naming, NULL, *caller);
    }
    pd_fields_close_list(fields);
}

static void write_call_change(struct pd_fields *fields, struct pd_call_change change) {
    static const char *const NAMES[2][4] = {{NULL, "fewer-calls", "cheaper-calls", "both"},
                                            {NULL, "more-calls", "costlier-calls", "both"}};
    pd_fields_string(fields, "cause", NAMES[change.is_rise][change.by_calls + 2 * change.by_cost]);
    pd_fields_open(fields, "self_per_call");
    pd_fields_number(fields, "base", change.per_call[PD_BASE]);
    pd_fields_number(fields, "head", change.per_call[PD_HEAD]);
    pd_fields_close(fields);
}

/* The fields of one record in `functions`. */
struct record {
    pd_id id;
    struct pd_function_text function;
    const char *presence;
    struct pd_figures figures;
    struct pd_test results[2];
    struct pd_explanation explanation;
    pd_ids moved_from;
    pd_ids moved_to;
    pd_id renamed; /* its own row if there is a record with its old name, else PD_NONE */
};

static void write_record(struct pd_fields *fields, const struct pd_comparison *comparison, const struct naming *naming,
                         const struct record *record) {
    pd_document_function(fields, record->id, record->function);
    pd_fields_string(fields, "presence", record->presence);
    pd_document_figures(fields, comparison->study, &record->figures, true);
    pd_fields_number(fields, "change_percent", pd_tidy(pd_change_percent(&record->figures)));
    pd_fields_number(fields, "share_change_percent", pd_share_change_percent(comparison, &record->figures));
    struct pd_test self = record->results[PD_SELF];
    pd_fields_string(fields, "verdict", pd_verdict_name(self.verdict));
    pd_fields_string(fields, "total_verdict", pd_verdict_name(record->results[PD_TOTAL].verdict));
    pd_fields_number(fields, "estimate", estimate_plus(self, 0));
    pd_document_interval(fields, self);
    if (pd_fields_are_json(fields)) {
        struct pd_test total = record->results[PD_TOTAL];
        pd_fields_number(fields, "total_estimate", estimate_plus(total, 0));
        write_interval(fields, "total_interval", total);
    }
    const struct pd_explanation *explanation = &record->explanation;
    write_through(fields, naming, explanation);
    write_references(fields, naming, "path", explanation->rows, PD_NONE, " > ");
    pd_fields_number(fields, "path_share", explanation->rows.count > 1 ? pd_rounded(explanation->share) : PD_UNKNOWN);
    write_call_change(fields, explanation->calls[PD_SELF]);
    write_references(fields, naming, "moved_from", record->moved_from, record->renamed, ", ");
    write_references(fields, naming, "moved_to", record->moved_to, PD_NONE, ", ");
    write_references(fields, naming, "replaces", (pd_ids){0}, self.verdict == PD_MOVED ? PD_NONE : record->renamed, "");
}

static struct pd_figures one_side_of(struct pd_figures figures, size_t side) {
    struct pd_cost known = PD_UNKNOWN_COST;
    pd_note_known(&known, figures.sides[!side]);
    pd_fill_absent_side(&figures, !side, known);
    return figures;
}

static struct record record_of(const struct pd_findings *findings, const struct naming *naming, pd_id row) {
    const struct pd_comparison *comparison = findings->comparison;
    const struct pd_test *results = comparison->findings[row].results;
    struct record record = {
        naming->ids[row],         pd_row_text(naming->study, row),       pd_row_presence(naming->study, row),
        comparison->figures[row], {results[PD_SELF], results[PD_TOTAL]}, findings->explanations[row],
        .renamed = PD_NONE};
    if (is_split(naming, row)) {
        record.presence = "added";
        record.figures = one_side_of(record.figures, PD_HEAD);
        record.renamed = row;
    }
    if (comparison->moves.rows[row].move != PD_NONE) {
        struct pd_move move = comparison->moves.all.items[comparison->moves.rows[row].move];
        bool is_source = false;
        PD_EACH (source, move.from) {
            is_source |= *source == row;
        }
        *(is_source ? &record.moved_to : &record.moved_from) = is_source ? move.to : move.from;
    }
    return record;
}

/* The record for a renamed row's old name. Any change is reported on the record with the new name. */
static struct record former_record_of(const struct pd_comparison *comparison, const struct naming *naming, pd_id *row) {
    bool has_interval = !isnan(comparison->findings[*row].results[PD_SELF].margin);
    const struct pd_test moved = {.verdict = PD_MOVED, .margin = has_interval ? 0 : PD_UNKNOWN};
    const struct pd_call_change no_calls = {.per_call = {PD_UNKNOWN, PD_UNKNOWN}};
    return (struct record){naming->former_ids[*row],
                           pd_former_text(naming->study, *row),
                           "removed",
                           one_side_of(comparison->figures[*row], PD_BASE),
                           {moved, moved},
                           {.calls = {no_calls, no_calls}},
                           .moved_to = {.items = row, .count = 1},
                           .renamed = PD_NONE};
}

void pd_document_finding(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids, pd_id row) {
    const struct naming naming = {findings->comparison->study, ids};
    struct record record = record_of(findings, &naming, row);
    write_record(fields, findings->comparison, &naming, &record);
}

static void write_parts(struct pd_fields *fields, const struct naming *naming, const char *name,
                        const struct pd_cause *cause, const pd_parts *parts) {
    pd_fields_open_list(fields, name);
    for (size_t i = 0; i < pd_count_leading_parts(cause, parts); i++) {
        pd_fields_open(fields, NULL);
        pd_document_reference(fields, naming->study, naming->ids, parts->items[i].row);
        pd_fields_number(fields, "estimate", pd_rounded(parts->items[i].change));
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

static void write_optional_reference(struct pd_fields *fields, const struct naming *naming, const char *name,
                                     pd_id row) {
    if (row == PD_NONE) {
        pd_fields_string(fields, name, NULL);
        return;
    }
    pd_fields_open(fields, name);
    pd_document_reference(fields, naming->study, naming->ids, row);
    pd_fields_close(fields);
}

static void write_sides(struct pd_fields *fields, const char *name, const double values[2]) {
    pd_fields_open(fields, name);
    pd_fields_number(fields, "base", pd_rounded(values[PD_BASE]));
    pd_fields_number(fields, "head", pd_rounded(values[PD_HEAD]));
    pd_fields_close(fields);
}

static void write_source_line(struct pd_fields *fields, struct pd_source_line line) {
    pd_fields_string(fields, "file", line.pair.files[line.side]->path);
    pd_fields_number(fields, "line", line.number);
    pd_fields_string(fields, "side", line.side == PD_BASE ? "base" : "head");
}

static void write_source(struct pd_fields *fields, const struct pd_study *study, const struct pd_cause *cause,
                         struct pd_grid *words) {
    const struct pd_cause_source *source = &cause->source;
    if (!pd_cause_file(source)) {
        pd_fields_string(fields, "source", NULL);
        return;
    }
    pd_fields_open(fields, "source");
    write_source_line(fields, source->line);
    pd_document_edit(fields, "edited", source->edit);
    pd_document_edit(fields, "path_edited", source->edit == PD_UNEDITED ? source->path_edit : source->edit);
    words->text.count = 0;
    pd_say_path_edit(words, study, cause);
    pd_fields_optional_text(fields, "note", pd_buffer_text(&words->text));
    pd_fields_open_list(fields, "lines");
    PD_EACH (line, source->quote) {
        pd_fields_open(fields, NULL);
        write_source_line(fields, *line);
        pd_fields_text(fields, "text", pd_source_line_text(*line));
        pd_fields_bool(fields, "edited", pd_source_line_is_edited(*line));
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_close(fields);
}

void pd_document_cause(struct pd_fields *fields, const struct pd_comparison *comparison, const pd_id *ids,
                       const struct pd_cause *cause) {
    const struct naming naming = {comparison->study, ids};
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_document_reference(fields, naming.study, ids, cause->row);
    pd_fields_string(fields, "verdict", pd_verdict_name(cause->test.verdict));
    pd_fields_number(fields, "estimate", pd_rounded(cause->test.estimate));
    pd_document_interval(fields, cause->test);
    write_sides(fields, "cost", cause->raw);
    pd_fields_string(fields, "kind", pd_cause_kind_name(cause));
    pd_say_where_cost_went(&words, comparison, cause);
    pd_fields_text(fields, "summary", pd_buffer_text(&words.text));
    write_references(fields, &naming, "path", cause->path, PD_NONE, "");
    write_parts(fields, &naming, "rows", cause, &cause->rows);
    write_optional_reference(fields, &naming, "callee", cause->callee);
    write_optional_reference(fields, &naming, "allocator", cause->allocator);
    write_source(fields, naming.study, cause, &words);
    pd_grid_release(&words);
}

static void write_causes(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids) {
    pd_fields_open_list(fields, "causes");
    PD_EACH (cause, findings->comparison->causes.all) {
        pd_fields_open_row(fields);
        pd_document_cause(fields, findings->comparison, ids, cause);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

static void write_metrics(struct pd_fields *fields, const struct pd_study *study) {
    pd_fields_open_list(fields, "metrics");
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        struct pd_selection selection = {.study = study, .metric = metric};
        pd_fields_open_row(fields);
        pd_fields_string(fields, "name", pd_selected_metric(selection)->name);
        pd_fields_string(fields, "unit", pd_unit_name(pd_selected_metric(selection)->unit));
        pd_fields_number(fields, "base", pd_overall_figure(selection, PD_BASE));
        pd_fields_number(fields, "head", pd_overall_figure(selection, PD_HEAD));
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

void pd_document_gate(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids) {
    static const char *const STATUSES[] = {
        [PD_GATE_PASS] = "pass", [PD_GATE_FAIL] = "fail", [PD_GATE_CANNOT_JUDGE] = "cannot-judge"};
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_ids culprits = {0};
    pd_fields_open(fields, "gate");
    pd_fields_string(fields, "status", STATUSES[findings->gate.status]);
    pd_fields_number(fields, "could_hide", pd_rounded(pd_could_hide(findings->gate.overall)));
    pd_fields_open_list(fields, "reasons");
    PD_EACH (reason, findings->gate.reasons) {
        words.text.count = 0;
        pd_say_gate_reason(&words, findings->comparison, *reason);
        pd_fields_text(fields, NULL, pd_buffer_text(&words.text));
        if (reason->row != PD_NONE) {
            PD_PUSH(culprits, reason->row);
        }
    }
    pd_fields_close_list(fields);
    write_references(fields, &(struct naming){findings->comparison->study, ids}, "functions", culprits, PD_NONE, "");
    pd_fields_close(fields);
    PD_RELEASE(culprits);
    pd_grid_release(&words);
}

static void write_row(struct pd_fields *fields, const struct pd_comparison *comparison, const struct naming *naming,
                      struct record record) {
    pd_fields_open_row(fields);
    write_record(fields, comparison, naming, &record);
    pd_fields_close_row(fields);
}

/* The records with old names come after all others. */
static pd_id *number_former_records(const struct pd_findings *findings) {
    const struct pd_study *study = findings->comparison->study;
    pd_id *ids = pd_ids_new(study->rows.count);
    pd_id next = (pd_id)study->rows.count;
    PD_EACH (row, findings->ranking.rows) {
        ids[*row] = study->rows.items[*row].is_renamed ? next++ : PD_NONE;
    }
    return ids;
}

void pd_document_findings(struct pd_fields *fields, const struct pd_listing *listing,
                          const struct pd_findings *findings) {
    const struct pd_study *study = findings->comparison->study;
    pd_id *former_ids = number_former_records(findings);
    const struct naming naming = {study, findings->ranking.ranks, former_ids};
    if (pd_fields_are_json(fields)) {
        pd_fields_bool(fields, "estimated", pd_study_is_estimated(study));
        pd_document_overall(fields, "overall", findings->comparison, findings->comparison->whole.test);
        if (pd_query_filters(&study->query)) {
            pd_document_overall(fields, "filtered", findings->comparison, findings->comparison->kept.test);
        }
        write_metrics(fields, study);
        if (findings->has_gate) {
            pd_document_gate(fields, findings, findings->ranking.ranks);
        }
        write_causes(fields, findings, findings->ranking.ranks);
    } else {
        write_row(fields, findings->comparison, &naming, (struct record){.renamed = PD_NONE});
    }
    pd_document_start_rows(fields, "functions");
    PD_EACH (row, findings->listed) {
        write_row(fields, findings->comparison, &naming, record_of(findings, &naming, *row));
    }
    size_t written = findings->listed.count;
    PD_EACH (row, findings->listed) {
        if (is_split(&naming, *row) && written++ < listing->limit) {
            write_row(fields, findings->comparison, &naming, former_record_of(findings->comparison, &naming, row));
        }
    }
    free(former_ids);
    pd_document_finish(fields);
}

void pd_write_findings_data(const struct pd_listing *listing, const struct pd_findings *findings) {
    struct pd_fields fields = pd_document_start(listing, findings->comparison->study);
    pd_document_findings(&fields, listing, findings);
}
