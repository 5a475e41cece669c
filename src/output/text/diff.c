/* A comparison for people: the heading, the verdicts with their explanations, and then the largest other changes. */
#include "output/diff.h"
#include "output/text/phrases.h"

enum { LONGEST_PATH_SHOWN = 6, MOST_CALLERS_SHOWN = 3, MOST_MOVED_SHOWN = 3 };

struct table {
    struct pd_grid grid;
    const struct pd_diff *diff;
    const struct pd_comparison *comparison;
    const struct pd_study *study;
    enum pd_unit unit;
    bool has_intervals; /* if not, changes are raw, and come with percentages */
    bool *is_move_shown;
};

static enum pd_tone tone_of(enum pd_verdict verdict) {
    static const enum pd_tone TONES[] = {[PD_NO_EVIDENCE] = PD_TONE_FAINT,
                                         [PD_SUSPECT] = PD_TONE_DOUBTFUL,
                                         [PD_MOVED] = PD_TONE_PLAIN,
                                         [PD_IMPROVED] = PD_TONE_BETTER,
                                         [PD_REGRESSED] = PD_TONE_WORSE};
    return TONES[verdict];
}

static void write_heading(struct table *table) {
    const struct pd_comparison *comparison = table->comparison;
    struct pd_grid *grid = &table->grid;
    pd_say_totals(grid, table->study);
    pd_say_overall_verdict(grid, comparison);
    pd_grid_end_paragraph(grid, table->diff->gate ? PD_TONE_PLAIN : PD_TONE_STRONG);
    pd_write_other_metrics(grid, table->study);
    if (table->has_intervals && fabs(comparison->common_factor - 1) >= 0.0005) {
        pd_grid_say(
            grid,
            "Everything moved together by %+.1f%% (the machine, or the whole program); changes below are net of "
            "that.",
            100 * (comparison->common_factor - 1));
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
    pd_grid_column(&table->grid, table->has_intervals ? "95% interval" : "in cost", PD_COLUMN_FIGURES);
    if (!table->has_intervals) {
        pd_grid_column(&table->grid, "in share", PD_COLUMN_FIGURES);
    }
    pd_grid_column(&table->grid, table->has_intervals ? "raw base" : "base", PD_COLUMN_FIGURES);
    pd_grid_column(&table->grid, table->has_intervals ? "raw head" : "head", PD_COLUMN_FIGURES);
}

static void say_path(struct table *table, const struct pd_path *path) {
    pd_grid_say(&table->grid, "%.0f%% of it through %s", 100 * path->share, path->is_cut ? "... > " : "");
    for (size_t i = 0; i < path->rows.count; i++) {
        if (i == 1 && path->rows.count > LONGEST_PATH_SHOWN) {
            i += path->rows.count - LONGEST_PATH_SHOWN + 1;
            pd_grid_say(&table->grid, " > ...");
        }
        pd_grid_say(&table->grid, "%s", i ? " > " : "");
        pd_grid_name(&table->grid, pd_row_text(table->study, path->rows.items[i]).name);
    }
}

static void explain_callers(struct table *table, const struct pd_path *path) {
    if (path->rows.count > 1) {
        say_path(table, path);
        pd_grid_end_note(&table->grid);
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

static void explain_calls(struct table *table, pd_id row, enum pd_cost_part part) {
    static const char *const WORDS[2][4] = {{NULL, "fewer calls", "cheaper calls", "fewer and cheaper calls"},
                                            {NULL, "more calls", "costlier calls", "more and costlier calls"}};
    struct pd_cause cause = pd_find_cause(table->comparison, row, part);
    const struct pd_cost *sides = table->comparison->figures[row].sides;
    if (cause.by_calls || cause.by_cost) {
        pd_grid_say(
            &table->grid, "%s: %s -> %s calls, at %s -> %s each",
            WORDS[cause.is_rise][cause.by_calls + 2 * cause.by_cost],
            pd_amount(sides[PD_BASE].calls, PD_UNIT_COUNT).text, pd_amount(sides[PD_HEAD].calls, PD_UNIT_COUNT).text,
            pd_amount(cause.per_call[PD_BASE], table->unit).text, pd_amount(cause.per_call[PD_HEAD], table->unit).text);
        pd_grid_end_note(&table->grid);
    }
}

static void explain(struct table *table, pd_id row, enum pd_cost_part part) {
    pd_id replaced = table->comparison->changes[row].replaces;
    if (part == PD_TOTAL) {
        pd_grid_say(&table->grid, "through callees, none of which stands out alone");
        pd_grid_end_note(&table->grid);
    }
    if (replaced != PD_NONE) {
        pd_grid_say(&table->grid, "takes the place of ");
        pd_say_distinct_row(&table->grid, table->study, replaced);
        pd_grid_say(&table->grid, ", which cost %s",
                    pd_amount(table->comparison->figures[replaced].sides[PD_BASE].self, table->unit).text);
        pd_grid_end_note(&table->grid);
    }
    explain_callers(table, &table->diff->paths[row]);
    explain_calls(table, row, part);
}

static void add_figures(struct table *table, pd_id row, enum pd_cost_part part, enum pd_tone tone) {
    struct pd_grid *grid = &table->grid;
    const struct pd_cost *sides = table->comparison->figures[row].sides;
    const double costs[] = {part == PD_SELF ? sides[PD_BASE].self : sides[PD_BASE].total,
                            part == PD_SELF ? sides[PD_HEAD].self : sides[PD_HEAD].total};
    struct pd_finding finding = table->comparison->changes[row].findings[part];
    double change = table->has_intervals ? finding.estimate : pd_difference(costs[PD_BASE], costs[PD_HEAD]);
    pd_grid_say(grid, "%s", pd_change(change, table->unit).text);
    pd_grid_end_cell(grid, tone == PD_TONE_FAINT ? PD_TONE_PLAIN : tone);
    if (table->has_intervals) {
        pd_grid_cell(grid, pd_interval(change - finding.margin, change + finding.margin, table->unit).text);
    } else {
        pd_grid_cell(grid, pd_percent_change(100 * change / fabs(costs[PD_BASE])).text);
        pd_grid_cell(
            grid,
            pd_percent_change(part == PD_SELF ? pd_share_change_percent(table->comparison, row) : PD_UNKNOWN).text);
    }
    for (int side = 0; side < 2; side++) {
        bool is_absent = table->study->rows.items[row].functions[side] == PD_NONE;
        pd_grid_cell(grid, !is_absent ? pd_amount(costs[side], table->unit).text : side == PD_BASE ? "new" : "gone");
    }
}

static const char *label_of(const struct table *table, enum pd_verdict verdict, enum pd_standing standing) {
    if (verdict != PD_NO_EVIDENCE) {
        return pd_verdict_name(verdict);
    }
    if (!table->comparison->noise.can_confirm || standing == PD_UNCHANGED) {
        return "";
    }
    return table->has_intervals ? "unconfirmed" : "small";
}

static void add_row(struct table *table, pd_id row, enum pd_standing standing, bool is_first) {
    enum pd_cost_part part = pd_part_at_stake(standing);
    enum pd_verdict verdict = table->comparison->changes[row].findings[part].verdict;
    /* A total that merely follows its callees would repeat their verdicts. */
    verdict = standing == PD_CHANGED_BELOW ? PD_NO_EVIDENCE : verdict;
    pd_grid_say(&table->grid, "%s", standing == PD_CHANGED_BELOW ? "" : label_of(table, verdict, standing));
    pd_grid_end_cell(&table->grid, tone_of(verdict));
    pd_say_distinct_row(&table->grid, table->study, row);
    pd_grid_say(&table->grid, "%s", part == PD_TOTAL ? " with callees" : "");
    pd_grid_end_cell(&table->grid, PD_TONE_PLAIN);
    add_figures(table, row, part, tone_of(verdict));
    if (verdict != PD_NO_EVIDENCE || (is_first && standing == PD_CHANGED && !table->comparison->noise.can_confirm)) {
        explain(table, row, part);
    }
}

static void say_moved_rows(struct table *table, pd_ids rows, double sums[2]) {
    for (size_t i = 0; i < rows.count; i++) {
        if (i < MOST_MOVED_SHOWN) {
            pd_grid_say(&table->grid, "%s", i ? ", " : "");
            pd_say_distinct_row(&table->grid, table->study, rows.items[i]);
        }
        sums[PD_BASE] += table->comparison->figures[rows.items[i]].sides[PD_BASE].self;
        sums[PD_HEAD] += table->comparison->figures[rows.items[i]].sides[PD_HEAD].self;
    }
    pd_grid_say(&table->grid, "%s", rows.count > MOST_MOVED_SHOWN ? ", ..." : "");
}

static void add_move(struct table *table, pd_id index) {
    if (table->is_move_shown[index]) {
        return;
    }
    table->is_move_shown[index] = true;
    double sums[2] = {0, 0};
    pd_grid_cell(&table->grid, pd_verdict_name(PD_MOVED));
    say_moved_rows(table, table->comparison->moves.items[index].from, sums);
    pd_grid_say(&table->grid, " -> ");
    say_moved_rows(table, table->comparison->moves.items[index].to, sums);
    pd_grid_end_cell(&table->grid, PD_TONE_PLAIN);
    for (int empty = table->has_intervals ? 2 : 3; empty > 0; empty--) {
        pd_grid_cell(&table->grid, "");
    }
    pd_grid_cell(&table->grid, pd_amount(sums[PD_BASE], table->unit).text);
    pd_grid_cell(&table->grid, pd_amount(sums[PD_HEAD], table->unit).text);
}

static void write_rows(struct table *table) {
    add_columns(table);
    enum pd_standing previous = PD_UNCHANGED;
    PD_EACH (row, table->diff->shown) {
        enum pd_standing standing = pd_row_standing(table->comparison, *row);
        if (previous > PD_CHANGED && standing <= PD_CHANGED) {
            pd_grid_end_note(&table->grid);
        }
        previous = standing;
        if (table->comparison->changes[*row].move != PD_NONE) {
            add_move(table, table->comparison->changes[*row].move);
        } else {
            add_row(table, *row, standing, row == table->diff->shown.items);
        }
    }
    pd_grid_end_table(&table->grid);
}

static void write_ending(struct table *table) {
    struct pd_grid *grid = &table->grid;
    const pd_ids *ranked = &table->diff->ranking.rows;
    bool any_differs = false;
    PD_EACH (row, *ranked) {
        any_differs = any_differs || pd_row_standing(table->comparison, *row) != PD_UNCHANGED;
    }
    if (!any_differs) {
        pd_grid_say(grid, "No %s differs.", pd_row_noun(table->study));
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    } else if (!table->comparison->noise.can_confirm && !table->diff->gate) {
        pd_grid_say(grid, "One run on a side cannot tell change from noise. For verdicts, give several runs a side "
                          "({ a b c } or a directory), or use 'profdiff run'.");
        pd_grid_end_paragraph(grid, PD_TONE_DOUBTFUL);
    }
    pd_write_left_out(grid, table->study, any_differs ? table->diff->left_out : 0, NULL);
}

static bool has_intervals(const struct pd_comparison *comparison) {
    bool any = false;
    for (size_t row = 0; row < comparison->study->rows.count && !any; row++) {
        any = comparison->changes[row].findings[PD_SELF].margin > 0 ||
              comparison->changes[row].findings[PD_TOTAL].margin > 0;
    }
    return any && comparison->noise.can_confirm;
}

void pd_write_diff_table(const struct pd_listing *listing, const struct pd_diff *diff) {
    const struct pd_comparison *comparison = diff->comparison;
    struct table table = {.grid = {.listing = listing},
                          .diff = diff,
                          .comparison = comparison,
                          .study = comparison->study,
                          .unit = comparison->study->metrics.items[comparison->metric].unit,
                          .has_intervals = has_intervals(comparison),
                          .is_move_shown = PD_NEW(bool, comparison->moves.count)};
    /* A comment is read from its top, and a log from its end. */
    bool gate_goes_first = listing->style == PD_STYLE_MARKDOWN;
    if (diff->gate && gate_goes_first) {
        pd_write_gate(&table.grid, diff);
    }
    write_heading(&table);
    write_rows(&table);
    write_ending(&table);
    if (diff->gate && !gate_goes_first) {
        pd_write_gate(&table.grid, diff);
    }
    free(table.is_move_shown);
    pd_grid_release(&table.grid);
}
