/* A comparison as JSON or CSV. */
#include "output/data/diff.h"
#include "base/number.h"
#include "output/text/wording.h"

/* Estimates rest on costs of single precision, and say no more than this. */
static double rounded(double value) {
    double unit = pow(10, floor(log10(fabs(value))) - 6);
    return value == floor(value) || !isnormal(unit) ? value : pd_tidy(round(value / unit) * unit);
}

static void write_interval(struct pd_fields *fields, struct pd_test test) {
    double low = test.margin == 0 ? test.estimate : rounded(test.estimate - test.margin);
    double high = test.margin == 0 ? test.estimate : rounded(test.estimate + test.margin);
    if (!pd_fields_are_json(fields)) {
        pd_fields_number(fields, "interval_low", low);
        pd_fields_number(fields, "interval_high", high);
    } else if (isnan(low)) {
        pd_fields_string(fields, "interval", NULL);
    } else {
        pd_fields_open_list(fields, "interval");
        pd_fields_number(fields, NULL, low);
        pd_fields_number(fields, NULL, high);
        pd_fields_close_list(fields);
    }
}

void pd_document_overall(struct pd_fields *fields, const char *name, const struct pd_comparison *comparison,
                         struct pd_test test) {
    pd_fields_open(fields, name);
    pd_fields_number(fields, "delta", test.estimate);
    write_interval(fields, test);
    pd_fields_number(fields, "common_factor", rounded(comparison->machine.common_factor));
    pd_fields_string(fields, "verdict", pd_verdict_name(test.verdict));
    pd_fields_close(fields);
}

/* How rows are referred to. */
struct naming {
    const struct pd_study *study;
    const pd_id *ids; /* by row */
};

/* In CSV, the names in one cell. */
static void write_references(struct pd_fields *fields, const struct naming *naming, const char *name, pd_ids rows,
                             const char *separator) {
    const struct pd_study *study = naming->study;
    if (pd_fields_are_json(fields)) {
        pd_fields_open_list(fields, name);
        PD_EACH (row, rows) {
            pd_fields_open(fields, NULL);
            pd_document_reference(fields, study, naming->ids, *row);
            pd_fields_close(fields);
        }
        pd_fields_close_list(fields);
        return;
    }
    pd_buffer names = {0};
    PD_EACH (row, rows) {
        pd_buffer_add(&names, pd_text_of(row == rows.items ? "" : separator));
        pd_buffer_add(&names, pd_row_text(study, *row).name);
    }
    pd_fields_text(fields, name, pd_buffer_text(&names));
    PD_RELEASE(names);
}

static void write_caller(struct pd_fields *fields, const struct naming *naming, const char *name,
                         struct pd_caller_change caller) {
    pd_fields_open(fields, name);
    pd_document_reference(fields, naming->study, naming->ids, caller.row);
    pd_fields_number(fields, "delta", caller.delta);
    pd_fields_close(fields);
}

/* CSV has room for the largest only. */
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

static void write_moves(struct pd_fields *fields, const struct naming *naming, const struct pd_moves *moves,
                        pd_id row) {
    struct pd_attribution own = row == PD_NONE ? (struct pd_attribution){.move = PD_NONE} : moves->rows[row];
    struct pd_move move = own.move == PD_NONE ? (struct pd_move){0} : moves->all.items[own.move];
    bool is_source = false;
    PD_EACH (source, move.from) {
        is_source |= *source == row;
    }
    write_references(fields, naming, "moved_from", is_source ? (pd_ids){0} : move.from, ", ");
    write_references(fields, naming, "moved_to", is_source ? move.to : (pd_ids){0}, ", ");
    write_references(fields, naming, "replaces", (pd_ids){.items = &own.source, .count = own.replaces}, "");
}

void pd_document_finding(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids, pd_id row) {
    const struct pd_comparison *comparison = findings->comparison;
    const struct naming naming = {comparison->study, ids};
    bool is_header = row == PD_NONE;
    struct pd_finding finding = is_header ? (struct pd_finding){0} : comparison->findings[row];
    struct pd_explanation explanation = is_header ? (struct pd_explanation){0} : findings->explanations[row];
    pd_document_identity(fields, comparison->study, ids, row);
    pd_document_figures(fields, comparison->study, is_header ? &(struct pd_figures){0} : &comparison->figures[row],
                        true);
    pd_fields_number(fields, "change_percent", is_header ? 0 : pd_tidy(pd_change_percent(comparison, row)));
    pd_fields_number(fields, "share_change_percent", is_header ? 0 : pd_share_change_percent(comparison, row));
    struct pd_test self = finding.results[PD_SELF];
    pd_fields_string(fields, "verdict", pd_verdict_name(self.verdict));
    pd_fields_string(fields, "total_verdict", pd_verdict_name(finding.results[PD_TOTAL].verdict));
    pd_fields_number(fields, "estimate", self.margin == 0 ? self.estimate : rounded(self.estimate));
    write_interval(fields, self);
    write_through(fields, &naming, &explanation);
    write_references(fields, &naming, "path", explanation.rows, " > ");
    pd_fields_number(fields, "path_share", explanation.rows.count > 1 ? rounded(explanation.share) : PD_UNKNOWN);
    write_call_change(fields, explanation.calls[PD_SELF]);
    write_moves(fields, &naming, &comparison->moves, row);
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

static void write_gate(struct pd_fields *fields, const struct pd_findings *findings) {
    static const char *const STATUSES[] = {
        [PD_GATE_PASS] = "pass", [PD_GATE_FAIL] = "fail", [PD_GATE_CANNOT_JUDGE] = "cannot-judge"};
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_ids culprits = {0};
    pd_fields_open(fields, "gate");
    pd_fields_string(fields, "status", STATUSES[findings->gate.status]);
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
    write_references(fields, &(struct naming){findings->comparison->study, findings->ranking.ranks}, "functions",
                     culprits, "");
    pd_fields_close(fields);
    PD_RELEASE(culprits);
    pd_grid_release(&words);
}

static void write_row(struct pd_fields *fields, const struct pd_findings *findings, pd_id row) {
    pd_fields_open_row(fields);
    pd_document_finding(fields, findings, findings->ranking.ranks, row);
    pd_fields_close_row(fields);
}

void pd_write_findings_data(const struct pd_listing *listing, const struct pd_findings *findings) {
    const struct pd_study *study = findings->comparison->study;
    struct pd_fields fields = pd_document_start(listing, study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", pd_study_is_estimated(study));
        pd_document_overall(&fields, "overall", findings->comparison, findings->comparison->whole.test);
        if (pd_query_filters(&study->query)) {
            pd_document_overall(&fields, "filtered", findings->comparison, findings->comparison->kept.test);
        }
        write_metrics(&fields, study);
        if (findings->has_gate) {
            write_gate(&fields, findings);
        }
    } else {
        write_row(&fields, findings, PD_NONE);
    }
    pd_document_start_rows(&fields, "functions");
    PD_EACH (row, findings->listed) {
        write_row(&fields, findings, *row);
    }
    pd_document_finish(&fields);
}
