/* A comparison as JSON or CSV. */
#include "output/diff.h"
#include "base/number.h"
#include "output/data/document.h"

/* Estimates rest on costs of single precision, and say no more than this. */
static double rounded(double value) {
    double unit = pow(10, floor(log10(fabs(value))) - 6);
    return value == floor(value) || !isnormal(unit) ? value : pd_tidy(round(value / unit) * unit);
}

static void write_interval(struct pd_fields *fields, struct pd_finding finding) {
    double low = finding.margin == 0 ? finding.estimate : rounded(finding.estimate - finding.margin);
    double high = finding.margin == 0 ? finding.estimate : rounded(finding.estimate + finding.margin);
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

void pd_document_overall(struct pd_fields *fields, const struct pd_comparison *comparison) {
    pd_fields_open(fields, "overall");
    pd_fields_number(fields, "delta", comparison->overall.estimate);
    write_interval(fields, comparison->overall);
    pd_fields_number(fields, "common_factor", rounded(comparison->common_factor));
    pd_fields_string(fields, "verdict", pd_verdict_name(comparison->overall.verdict));
    pd_fields_close(fields);
}

/* In CSV, the names in one cell. */
static void write_references(struct pd_fields *fields, const struct pd_diff *diff, const char *name, pd_ids rows,
                             const char *separator) {
    const struct pd_study *study = diff->comparison->study;
    if (pd_fields_are_json(fields)) {
        pd_fields_open_list(fields, name);
        PD_EACH (row, rows) {
            pd_fields_open(fields, NULL);
            pd_document_reference(fields, study, diff->ranking.ranks, *row);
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

static void write_caller(struct pd_fields *fields, const struct pd_diff *diff, const char *name,
                         struct pd_caller_change caller) {
    pd_fields_open(fields, name);
    pd_document_reference(fields, diff->comparison->study, diff->ranking.ranks, caller.row);
    pd_fields_number(fields, "delta", caller.delta);
    pd_fields_close(fields);
}

/* CSV has room for the largest only. */
static void write_through(struct pd_fields *fields, const struct pd_diff *diff, const struct pd_path *path) {
    if (!pd_fields_are_json(fields)) {
        struct pd_caller_change none = {PD_NONE, PD_UNKNOWN};
        write_caller(fields, diff, "through", path->callers.count ? path->callers.items[0] : none);
        return;
    }
    pd_fields_open_list(fields, "through");
    PD_EACH (caller, path->callers) {
        write_caller(fields, diff, NULL, *caller);
    }
    pd_fields_close_list(fields);
}

const char *pd_cause_name(struct pd_cause cause) {
    static const char *const NAMES[2][4] = {{NULL, "fewer-calls", "cheaper-calls", "both"},
                                            {NULL, "more-calls", "costlier-calls", "both"}};
    return NAMES[cause.is_rise][cause.by_calls + 2 * cause.by_cost];
}

static void write_cause(struct pd_fields *fields, const struct pd_comparison *comparison, pd_id row) {
    struct pd_cause cause = row == PD_NONE ? (struct pd_cause){0} : pd_find_cause(comparison, row, PD_SELF);
    pd_fields_string(fields, "cause", pd_cause_name(cause));
    pd_fields_open(fields, "self_per_call");
    pd_fields_number(fields, "base", cause.per_call[PD_BASE]);
    pd_fields_number(fields, "head", cause.per_call[PD_HEAD]);
    pd_fields_close(fields);
}

static void write_moves(struct pd_fields *fields, const struct pd_diff *diff, pd_id row,
                        const struct pd_row_change *change) {
    struct pd_move move = change->move == PD_NONE ? (struct pd_move){0} : diff->comparison->moves.items[change->move];
    bool is_source = false;
    PD_EACH (source, move.from) {
        is_source |= *source == row;
    }
    write_references(fields, diff, "moved_from", is_source ? (pd_ids){0} : move.from, ", ");
    write_references(fields, diff, "moved_to", is_source ? move.to : (pd_ids){0}, ", ");
    pd_id replaced = change->replaces;
    write_references(fields, diff, "replaces", (pd_ids){.items = &replaced, .count = replaced != PD_NONE}, "");
}

void pd_document_change(struct pd_fields *fields, const struct pd_diff *diff, pd_id row) {
    static const struct pd_row_change NO_CHANGE = {.move = PD_NONE, .replaces = PD_NONE};
    const struct pd_comparison *comparison = diff->comparison;
    bool is_header = row == PD_NONE;
    const struct pd_row_change *change = is_header ? &NO_CHANGE : &comparison->changes[row];
    struct pd_path path = is_header ? (struct pd_path){0} : diff->paths[row];
    pd_document_identity(fields, comparison->study, diff->ranking.ranks, row);
    pd_document_figures(fields, comparison->study, is_header ? &(struct pd_figures){0} : &comparison->figures[row],
                        true);
    pd_fields_number(fields, "change_percent", is_header ? 0 : pd_tidy(pd_change_percent(comparison, row)));
    pd_fields_number(fields, "share_change_percent", is_header ? 0 : pd_share_change_percent(comparison, row));
    pd_fields_string(fields, "verdict", pd_verdict_name(change->findings[PD_SELF].verdict));
    pd_fields_string(fields, "total_verdict", pd_verdict_name(change->findings[PD_TOTAL].verdict));
    struct pd_finding self = change->findings[PD_SELF];
    pd_fields_number(fields, "estimate", self.margin == 0 ? self.estimate : rounded(self.estimate));
    write_interval(fields, self);
    write_through(fields, diff, &path);
    write_references(fields, diff, "path", path.rows, " > ");
    pd_fields_number(fields, "path_share", path.rows.count > 1 ? rounded(path.share) : PD_UNKNOWN);
    write_cause(fields, comparison, row);
    write_moves(fields, diff, row, change);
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

static void write_gate(struct pd_fields *fields, const struct pd_diff *diff) {
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_ids culprits = {0};
    pd_fields_open(fields, "gate");
    pd_fields_string(fields, "status", pd_gate_status_name(diff->gate->status));
    pd_fields_open_list(fields, "reasons");
    PD_EACH (reason, diff->gate->reasons) {
        words.text.count = 0;
        pd_say_gate_reason(&words, diff->comparison, *reason);
        pd_fields_text(fields, NULL, pd_buffer_text(&words.text));
        if (reason->row != PD_NONE) {
            PD_PUSH(culprits, reason->row);
        }
    }
    pd_fields_close_list(fields);
    write_references(fields, diff, "functions", culprits, "");
    pd_fields_close(fields);
    PD_RELEASE(culprits);
    pd_grid_release(&words);
}

static void write_row(struct pd_fields *fields, const struct pd_diff *diff, pd_id row) {
    pd_fields_open_row(fields);
    pd_document_change(fields, diff, row);
    pd_fields_close_row(fields);
}

void pd_write_diff_fields(const struct pd_listing *listing, const struct pd_diff *diff) {
    const struct pd_study *study = diff->comparison->study;
    struct pd_fields fields = pd_document_start(listing, study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", pd_study_is_estimated(study));
        pd_document_overall(&fields, diff->comparison);
        write_metrics(&fields, study);
        if (diff->gate) {
            write_gate(&fields, diff);
        }
    } else {
        write_row(&fields, diff, PD_NONE);
    }
    pd_document_start_rows(&fields, "functions");
    PD_EACH (row, diff->shown) {
        write_row(&fields, diff, *row);
    }
    pd_document_finish(&fields);
}
