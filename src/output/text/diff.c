/* A comparison for people: the heading, the causes, the rows with verdicts, and then the largest other changes. */
#include "compare/advice.h"
#include "output/text/causes.h"
#include "output/text/phrases.h"
#include "output/text/wording.h"

enum { MOST_CALLERS_SHOWN = 3, MOST_MOVED_SHOWN = 3 };

struct table {
    struct pd_grid grid;
    const struct pd_findings *findings;
    const struct pd_comparison *comparison;
    const struct pd_study *study;
    enum pd_unit unit;
    bool *is_move_shown;
};

static void write_heading(struct table *table) {
    const struct pd_comparison *comparison = table->comparison;
    struct pd_grid *grid = &table->grid;
    pd_say_totals(grid, table->study);
    pd_say_overall_verdict(grid, comparison);
    pd_grid_end_paragraph(grid, table->findings->has_gate ? PD_TONE_PLAIN : PD_TONE_STRONG);
    if (pd_say_whole_run(grid, comparison)) {
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    pd_write_other_metrics(grid, table->study);
    if ((comparison->has_intervals || table->findings->causes.count) &&
        pd_is_drift_worth_telling(comparison->machine.common_factor)) {
        pd_grid_say(
            grid, "Everything moved together by %+.1f%% (the machine, or the whole program); %s below are net of that.",
            100 * (comparison->machine.common_factor - 1), comparison->has_intervals ? "changes" : "the causes");
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    if (pd_study_is_estimated(table->study)) {
        pd_write_estimate_note(grid, table->study);
    }
    /* A comment on a pull request is read without the log that has the warnings. */
    for (size_t i = 0; grid->listing->style == PD_STYLE_MARKDOWN && i < table->study->warnings.count && i < 3; i++) {
        pd_grid_say(grid, "Warning: ");
        if (table->study->warnings.items[i].file) {
            pd_grid_name(grid, pd_text_of(table->study->warnings.items[i].file));
            pd_grid_say(grid, ": ");
        }
        pd_grid_name(grid, pd_text_of(table->study->warnings.items[i].message));
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
}

static void add_columns(struct table *table) {
    pd_grid_column(&table->grid, "", PD_COLUMN_WORDS);
    pd_grid_column(&table->grid, pd_row_noun(table->study), PD_COLUMN_NAMES);
    pd_grid_column(&table->grid, "change", PD_COLUMN_FIGURES);
    pd_grid_column(&table->grid, table->comparison->has_intervals ? "95% interval" : "in cost", PD_COLUMN_FIGURES);
    if (!table->comparison->has_intervals) {
        pd_grid_column(&table->grid, "in share", PD_COLUMN_FIGURES);
    }
    pd_grid_column(&table->grid, table->comparison->has_intervals ? "raw base" : "base", PD_COLUMN_FIGURES);
    pd_grid_column(&table->grid, table->comparison->has_intervals ? "raw head" : "head", PD_COLUMN_FIGURES);
}

/* Adds nothing, and returns false, if none of the callers is the user's own code. */
static bool say_own_path(struct table *table, const struct pd_explanation *path) {
    pd_ids own = {0};
    PD_EACH (row, path->rows) {
        if (table->comparison->causes.is_own[*row] || row == &PD_LAST(path->rows)) {
            PD_PUSH(own, *row);
        }
    }
    bool has_callers = own.count > 1;
    if (has_callers) {
        pd_grid_say(&table->grid, "%.0f%% of it through %s", 100 * path->share, path->is_cut ? "... > " : "");
        pd_say_path(&table->grid, table->study, own);
    }
    PD_RELEASE(own);
    return has_callers;
}

static void explain_callers(struct table *table, const struct pd_explanation *path) {
    if (path->rows.count > 1) {
        if (say_own_path(table, path)) {
            pd_grid_end_note(&table->grid);
        }
        return;
    }
    if (!path->is_spread) {
        return;
    }
    for (size_t i = 0; i < path->callers.count && i < MOST_CALLERS_SHOWN; i++) {
        pd_grid_say(&table->grid, i ? ", " : "spread over callers: ");
        pd_say_distinct_row(&table->grid, table->study, path->callers.items[i].row);
        pd_grid_say(&table->grid, " %s", pd_change(path->callers.items[i].delta, table->unit).text);
    }
    pd_grid_say(&table->grid, "%s", path->callers.count > MOST_CALLERS_SHOWN ? ", ..." : "");
    pd_grid_end_note(&table->grid);
}

static void explain(struct table *table, pd_id row) {
    const struct pd_explanation *explanation = &table->findings->explanations[row];
    if (explanation->rows.count <= 1 || !pd_is_told_by_cause(table->comparison, row)) {
        explain_callers(table, explanation);
    }
    if (pd_say_call_change(&table->grid, table->findings, row)) {
        pd_grid_end_note(&table->grid);
    }
}

static void add_figures(struct table *table, pd_id row, enum pd_scope scope, enum pd_tone tone) {
    struct pd_grid *grid = &table->grid;
    const struct pd_cost *sides = table->comparison->figures[row].sides;
    const double costs[] = {pd_cost_in(sides[PD_BASE], scope), pd_cost_in(sides[PD_HEAD], scope)};
    struct pd_test test = table->comparison->findings[row].results[scope];
    double change = table->comparison->has_intervals ? test.estimate : pd_difference(costs[PD_BASE], costs[PD_HEAD]);
    pd_grid_say(grid, "%s", pd_change(change, table->unit).text);
    pd_grid_end_cell(grid, tone == PD_TONE_FAINT ? PD_TONE_PLAIN : tone);
    if (table->comparison->has_intervals) {
        pd_grid_cell(grid, pd_interval(change - test.margin, change + test.margin, table->unit).text);
    } else {
        pd_grid_cell(grid, pd_percent_change(100 * change / fabs(costs[PD_BASE])).text);
        pd_grid_cell(grid, pd_percent_change(scope == PD_SELF ? pd_share_change_percent(
                                                                    table->comparison, &table->comparison->figures[row])
                                                              : PD_UNKNOWN)
                               .text);
    }
    for (int side = 0; side < 2; side++) {
        bool is_absent = table->study->rows.items[row].functions[side] == PD_NONE;
        pd_grid_cell(grid, !is_absent ? pd_amount(costs[side], table->unit).text : side == PD_BASE ? "new" : "gone");
    }
}

static void add_row(struct table *table, pd_id row) {
    const struct pd_finding *finding = &table->comparison->findings[row];
    bool shows_totals = table->findings->shows_totals;
    enum pd_scope scope = shows_totals ? PD_TOTAL : finding->scope;
    enum pd_verdict verdict =
        shows_totals ? finding->results[PD_TOTAL].verdict : pd_shown_verdict(table->comparison, row);
    enum pd_tone tone = pd_tone_of(verdict);
    pd_grid_say(&table->grid, "%s",
                !shows_totals               ? pd_finding_label(table->comparison, row)
                : verdict == PD_NO_EVIDENCE ? ""
                                            : pd_verdict_name(verdict));
    pd_grid_end_cell(&table->grid, tone);
    pd_say_distinct_row(&table->grid, table->study, row);
    pd_grid_say(&table->grid, "%s", scope == PD_TOTAL && !shows_totals ? " with callees" : "");
    pd_grid_end_cell(&table->grid, PD_TONE_PLAIN);
    add_figures(table, row, scope, tone);
    if (table->study->rows.items[row].is_renamed) {
        pd_grid_say(&table->grid, "was ");
        pd_say_former_row(&table->grid, table->study, row);
        pd_grid_end_note(&table->grid);
    }
    if (table->findings->explanations[row].is_given && !shows_totals) {
        explain(table, row);
    }
}

static void say_moved_rows(struct table *table, pd_ids rows, size_t side, double sums[2]) {
    for (size_t i = 0; i < rows.count; i++) {
        if (i < MOST_MOVED_SHOWN) {
            pd_grid_say(&table->grid, "%s", i ? ", " : "");
            bool is_former = side == PD_BASE && table->study->rows.items[rows.items[i]].is_renamed;
            (is_former ? pd_say_former_row : pd_say_distinct_row)(&table->grid, table->study, rows.items[i]);
        }
        sums[PD_BASE] += table->comparison->figures[rows.items[i]].sides[PD_BASE].self;
        sums[PD_HEAD] += table->comparison->figures[rows.items[i]].sides[PD_HEAD].self;
    }
    pd_grid_say(&table->grid, "%s", rows.count > MOST_MOVED_SHOWN ? ", ..." : "");
}

/* Finishes a table row after its names have been added. */
static void add_moved_figures(struct table *table, const double sums[2]) {
    pd_grid_end_cell(&table->grid, PD_TONE_PLAIN);
    for (int empty = table->comparison->has_intervals ? 2 : 3; empty > 0; empty--) {
        pd_grid_cell(&table->grid, "");
    }
    pd_grid_cell(&table->grid, pd_amount(sums[PD_BASE], table->unit).text);
    pd_grid_cell(&table->grid, pd_amount(sums[PD_HEAD], table->unit).text);
}

static void add_move(struct table *table, pd_id index) {
    if (table->is_move_shown[index]) {
        return;
    }
    table->is_move_shown[index] = true;
    double sums[2] = {0, 0};
    pd_grid_cell(&table->grid, pd_verdict_name(PD_MOVED));
    say_moved_rows(table, table->comparison->moves.all.items[index].from, PD_BASE, sums);
    pd_grid_say(&table->grid, " -> ");
    say_moved_rows(table, table->comparison->moves.all.items[index].to, PD_HEAD, sums);
    add_moved_figures(table, sums);
}

static void add_rename(struct table *table, pd_id row) {
    const struct pd_cost *sides = table->comparison->figures[row].sides;
    pd_grid_cell(&table->grid, pd_verdict_name(PD_MOVED));
    pd_say_former_row(&table->grid, table->study, row);
    pd_grid_say(&table->grid, " -> ");
    pd_say_distinct_row(&table->grid, table->study, row);
    add_moved_figures(table, (double[]){sides[PD_BASE].self, sides[PD_HEAD].self});
}

static void write_caption(struct table *table, bool follows_causes) {
    bool has_excused_rise = false;
    PD_EACH (row, table->findings->listed) {
        has_excused_rise |= pd_shown_verdict(table->comparison, *row) == PD_REGRESSED;
    }
    PD_EACH (cause, table->comparison->causes.all) {
        has_excused_rise &= cause->test.verdict != PD_REGRESSED;
    }
    if (table->findings->shows_totals) {
        pd_grid_say(&table->grid, "Total cost, with callees:");
    } else if (has_excused_rise) {
        pd_grid_say(
            &table->grid,
            "Self cost. No cause regressed, so the rises below are offset by savings elsewhere, or are too uncertain:");
    } else if (follows_causes) {
        pd_grid_say(&table->grid, "Self cost:");
    } else {
        return;
    }
    pd_grid_end_paragraph(&table->grid, PD_TONE_PLAIN);
}

static void write_rows(struct table *table, bool follows_causes) {
    if (table->findings->listed.count) {
        write_caption(table, follows_causes);
    }
    add_columns(table);
    bool follows_leading = false;
    PD_EACH (row, table->findings->listed) {
        if (follows_leading && !table->comparison->findings[*row].is_leading && !table->findings->shows_totals) {
            pd_grid_end_note(&table->grid);
        }
        follows_leading = table->comparison->findings[*row].is_leading;
        if (pd_shown_verdict(table->comparison, *row) != PD_MOVED || table->findings->shows_totals) {
            add_row(table, *row);
        } else if (table->comparison->moves.rows[*row].move != PD_NONE) {
            add_move(table, table->comparison->moves.rows[*row].move);
        } else {
            add_rename(table, *row);
        }
    }
    pd_grid_end_table(&table->grid);
}

static void write_ending(struct table *table) {
    struct pd_grid *grid = &table->grid;
    bool any_differs = table->findings->any_differs;
    if (!any_differs) {
        pd_grid_say(grid, "No %s differs.", pd_row_noun(table->study));
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    } else if (!table->comparison->can_confirm && !table->findings->has_gate) {
        pd_grid_say(grid, "One run on a side cannot tell change from noise. For verdicts, give several runs a side "
                          "({ a b c } or a directory), or use 'profdiff run'.");
        pd_grid_end_paragraph(grid, PD_TONE_DOUBTFUL);
    } else if (!table->findings->has_gate && pd_lacks_samples(table->comparison)) {
        pd_grid_say(grid, "These runs are too short to tell change from noise: ");
        pd_say_gate_reason(
            grid, table->comparison,
            (struct pd_gate_reason){PD_GATE_TOO_FEW_SAMPLES, PD_NONE, pd_fewest_samples(table->comparison)});
        pd_grid_say(grid, ".");
        pd_grid_end_paragraph(grid, PD_TONE_DOUBTFUL);
    }
    pd_write_left_out(grid, table->study, any_differs ? table->findings->left_out : 0, NULL);
}

void pd_write_findings_table(const struct pd_listing *listing, const struct pd_findings *findings) {
    const struct pd_comparison *comparison = findings->comparison;
    struct table table = {.grid = {.listing = listing},
                          .findings = findings,
                          .comparison = comparison,
                          .study = comparison->study,
                          .unit = comparison->study->metrics.items[comparison->metric].unit,
                          .is_move_shown = PD_NEW(bool, comparison->moves.all.count)};
    /* People read a pull request's comment from the top, but a CI log from the end. */
    bool gate_goes_first = listing->style == PD_STYLE_MARKDOWN;
    if (findings->has_gate && gate_goes_first) {
        pd_write_gate(&table.grid, findings);
    }
    write_heading(&table);
    write_rows(&table, pd_write_causes(&table.grid, findings));
    write_ending(&table);
    if (findings->has_gate && !gate_goes_first) {
        pd_write_gate(&table.grid, findings);
    }
    free(table.is_move_shown);
    pd_grid_release(&table.grid);
}
