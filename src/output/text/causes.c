#include "output/text/causes.h"

#include "output/text/phrases.h"
#include "output/text/source.h"
#include "output/text/wording.h"

enum { LONGEST_PATH_SHOWN = 6, MOST_PARTS_SHOWN = 3 };

void pd_say_path(struct pd_grid *grid, const struct pd_study *study, pd_ids rows) {
    for (size_t i = 0; i < rows.count; i++) {
        if (i == 1 && rows.count > LONGEST_PATH_SHOWN) {
            i += rows.count - LONGEST_PATH_SHOWN + 1;
            pd_grid_say(grid, " > ...");
        }
        pd_grid_say(grid, "%s", i ? " > " : "");
        pd_say_row(grid, study, rows.items[i], false);
    }
}

static bool is_on_path(const struct pd_cause *cause, pd_id row) {
    PD_EACH (each, cause->path) {
        if (*each == row) {
            return true;
        }
    }
    return false;
}

static void say_place(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause, pd_id row) {
    if (row == cause->row && cause->kind != PD_CAUSE_UNKNOWN_CALLER) {
        pd_grid_say(grid, "its own code");
        return;
    }
    pd_grid_say(grid, "%s", row != cause->row && is_on_path(cause, row) ? "its caller " : "");
    pd_say_row(grid, study, row, false);
}

/* Names the functions where the cost went, until they cover most of the change. */
static void say_places(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause) {
    const pd_parts *parts = &cause->places;
    size_t count = 0;
    double share = 0;
    for (; count < pd_count_leading_parts(cause, parts) && count < MOST_PARTS_SHOWN && share < 0.8; count++) {
        share += parts->items[count].change / (cause->test.estimate - cause->collector);
    }
    bool has_others = share < 0.5 && count < parts->count;
    for (size_t i = 0; i < count; i++) {
        pd_grid_say(grid, "%s", i == 0 ? "" : i + 1 == count && !has_others ? " and " : ", ");
        say_place(grid, study, cause, parts->items[i].row);
    }
    pd_grid_say(grid, "%s", has_others ? " and others" : "");
}

static void say_calls(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause, pd_id callee) {
    const double *calls = cause->calls;
    pd_grid_say(grid, calls[PD_BASE] == 0   ? "it now calls "
                      : calls[PD_HEAD] == 0 ? "it no longer calls "
                                            : "it calls ");
    pd_say_row(grid, study, callee, false);
    if (calls[PD_HEAD] > 0) {
        pd_grid_say(grid, " %s times", pd_amount(calls[PD_HEAD], PD_UNIT_COUNT).text);
    }
    if (calls[PD_BASE] > 0 && calls[PD_HEAD] > 0) {
        pd_grid_say(grid, " instead of %s", pd_amount(calls[PD_BASE], PD_UNIT_COUNT).text);
    }
}

static void say_in_callees(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause) {
    if (cause->callee != PD_NONE) {
        pd_grid_say(grid, "in its calls of ");
        pd_say_row(grid, study, cause->callee, false);
    } else {
        pd_grid_say(grid, "in ");
        say_places(grid, study, cause);
    }
}

void pd_say_where_cost_went(struct pd_grid *grid, const struct pd_comparison *comparison,
                            const struct pd_cause *cause) {
    const struct pd_study *study = comparison->study;
    enum pd_unit unit = study->metrics.items[comparison->metric].unit;
    switch (cause->kind) {
    case PD_CAUSE_OWN_CODE:
        pd_grid_say(grid, "in ");
        say_places(grid, study, cause);
        break;
    case PD_CAUSE_CALLEES:
        say_in_callees(grid, study, cause);
        break;
    case PD_CAUSE_CALL_COUNT:
        say_calls(grid, study, cause, cause->callee);
        break;
    case PD_CAUSE_LIBRARY:
        pd_grid_say(grid, "in ");
        say_places(grid, study, cause);
        if ((cause->calls[PD_HEAD] - cause->calls[PD_BASE]) * cause->test.estimate > 0) {
            pd_grid_say(grid, "; ");
            say_calls(grid, study, cause, cause->places.items[0].row);
        }
        break;
    case PD_CAUSE_NEW_CODE:
    case PD_CAUSE_REMOVED_CODE:
        pd_grid_say(grid, "absent from the %s's profile; in ", cause->kind == PD_CAUSE_NEW_CODE ? "base" : "head");
        say_places(grid, study, cause);
        break;
    case PD_CAUSE_COLLECTOR:
        pd_grid_say(grid, "in garbage collection");
        if (cause->allocator != PD_NONE) {
            pd_grid_say(grid, ", likely of what ");
            pd_say_distinct_row(grid, study, cause->allocator);
            pd_grid_say(grid, " allocates");
        }
        break;
    case PD_CAUSE_UNKNOWN_CALLER:
        pd_grid_say(grid, "in ");
        say_places(grid, study, cause);
        pd_grid_say(grid, ", a library whose caller is unknown");
        pd_grid_say(grid, "%s",
                    cause->test.estimate > 0 ? "; to see it, record whole stacks, as with perf's --call-graph dwarf"
                                             : "");
        break;
    }
    /* A trade is a rise and a fall counted as one cause. Its figure is their sum, so name the opposite part too, or it
     * would seem to contradict the rows below. */
    struct pd_part opposite = cause->rows.count ? PD_LAST(cause->rows) : (struct pd_part){0};
    if (opposite.change / cause->test.estimate <= -0.25) {
        pd_grid_say(grid, "; net of %s in ", pd_change(opposite.change, unit).text);
        if (opposite.change < 0 && opposite.row != cause->row && study->rows.items[opposite.row].is_renamed) {
            /* The cost that fell was the base's, and the head's name may be of another function altogether. */
            pd_say_former_row(grid, study, opposite.row);
        } else {
            say_place(grid, study, cause, opposite.row);
        }
    }
    if (cause->collector != 0) {
        pd_grid_say(grid, "; with %s of garbage collection", pd_change(cause->collector, unit).text);
    }
}

/* A bound above 10% is not reassuring, so it is worded as a warning. */
static void say_bound(struct pd_grid *grid, const struct pd_comparison *comparison, const char *article, double share) {
    pd_grid_say(grid,
                share > 0.1 ? "these runs cannot rule out %s regression of up to %s of %s"
                            : "%s regression of more than %s of %s is unlikely",
                article, pd_share(share).text, pd_name_of_whole(comparison));
}

void pd_say_what_could_hide(struct pd_grid *grid, const struct pd_comparison *comparison, struct pd_test overall) {
    double share = pd_could_hide(overall) / fabs(comparison->kept.totals[PD_BASE]);
    const char *whole = pd_name_of_whole(comparison);
    if (share == 0) {
        pd_grid_say(grid, "%s as a whole is no costlier", whole);
    } else if (overall.margin == 0) {
        pd_grid_say(grid, "%s as a whole rose by %s", whole, pd_share(share).text);
    } else {
        say_bound(grid, comparison, "a", share);
    }
}

bool pd_say_the_rest(struct pd_grid *grid, const struct pd_comparison *comparison) {
    struct pd_test rest = comparison->kept.test;
    size_t confirmed = 0;
    bool has_regression = false;
    PD_EACH (cause, comparison->causes.all) {
        if (pd_verdict_is_confirmed(cause->test.verdict)) {
            rest.estimate -= cause->test.estimate * comparison->machine.common_factor;
            confirmed++;
            has_regression |= cause->test.verdict == PD_REGRESSED;
        }
    }
    double whole = fabs(comparison->kept.totals[PD_BASE]);
    if (!(rest.margin / whole > 0 && whole > 0)) {
        return false;
    }
    if (fabs(rest.estimate) > rest.margin || (!confirmed && rest.verdict != PD_NO_EVIDENCE)) {
        pd_grid_say(grid, "No cause explains %s%s of %s: that is spread over the program, or comes from the machine.",
                    confirmed ? "the other " : "", pd_percent_change(100 * rest.estimate / whole).text,
                    pd_name_of_whole(comparison));
    } else {
        pd_grid_say(grid, "%s within noise: ", confirmed ? "The rest is" : "The change is");
        say_bound(grid, comparison, has_regression ? "a further" : "a", pd_could_hide(rest) / whole);
        pd_grid_say(grid, ".");
    }
    return true;
}

bool pd_say_caveats(struct pd_grid *grid, const struct pd_comparison *comparison) {
    const struct pd_study *study = comparison->study;
    bool has_overhead = comparison->causes.call_overhead > 0;
    bool may_be_inlined = comparison->causes.all.count && strcmp(study->sides[PD_HEAD].sum->format, "heapprofile") == 0;
    if (has_overhead) {
        pd_grid_say(grid,
                    "Calls to functions that were split out of others add %s, which is not counted as a regression.%s",
                    pd_amount(comparison->causes.call_overhead, study->metrics.items[comparison->metric].unit).text,
                    may_be_inlined ? " " : "");
    }
    if (may_be_inlined) {
        pd_grid_say(grid, "V8 charges an inlined function's allocations to its caller, so a cause may be the caller of "
                          "the function that changed, unless node ran with --no-turbo-inlining.");
    }
    return has_overhead || may_be_inlined;
}

/* Source is quoted only for a rise, since an improvement needs no fix. */
static bool is_quoted(const struct pd_cause *cause) {
    return cause->test.estimate > 0;
}

void pd_add_change_columns(struct pd_grid *grid, bool has_intervals) {
    pd_grid_column(grid, "change", PD_COLUMN_FIGURES);
    if (has_intervals) {
        pd_grid_column(grid, "95% interval", PD_COLUMN_FIGURES);
    }
    pd_grid_column(grid, "of the run", PD_COLUMN_FIGURES);
}

void pd_add_change_cells(struct pd_grid *grid, struct pd_test test, enum pd_unit unit, double whole,
                         bool has_intervals) {
    pd_grid_say(grid, "%s", pd_change(test.estimate, unit).text);
    pd_grid_end_cell(grid, pd_tone_of(test.verdict));
    if (has_intervals) {
        pd_grid_cell(grid, pd_interval(test.estimate - test.margin, test.estimate + test.margin, unit).text);
    }
    double share = fabs(test.estimate / whole);
    pd_grid_cell(grid, isfinite(share) ? pd_share(share).text : "-");
}

void pd_add_cause_columns(struct pd_grid *grid, bool has_intervals) {
    pd_grid_column(grid, "", PD_COLUMN_WORDS);
    pd_grid_column(grid, "cause", PD_COLUMN_NAMES);
    pd_add_change_columns(grid, has_intervals);
}

void pd_add_cause(struct pd_grid *grid, const struct pd_comparison *comparison, const struct pd_cause *cause,
                  bool has_intervals) {
    const struct pd_study *study = comparison->study;
    enum pd_unit unit = study->metrics.items[comparison->metric].unit;
    struct pd_test test = cause->test;
    pd_grid_say(grid, "%s", pd_verdict_name(test.verdict));
    pd_grid_end_cell(grid, pd_tone_of(test.verdict));
    pd_say_row(grid, study, cause->row, !pd_cause_file(&cause->source));
    if (pd_cause_file(&cause->source)) {
        pd_say_cause_place(grid, cause);
    }
    pd_grid_end_cell(grid, PD_TONE_PLAIN);
    pd_add_change_cells(grid, test, unit, comparison->kept.totals[PD_BASE], has_intervals);
    pd_say_where_cost_went(grid, comparison, cause);
    pd_grid_end_note(grid);
    if (cause->path.count > 1) {
        pd_say_path(grid, study, cause->path);
        pd_grid_end_note(grid);
    }
    if (pd_say_path_edit(grid, study, cause)) {
        pd_grid_end_note(grid);
    }
    if (grid->listing->style != PD_STYLE_MARKDOWN && is_quoted(cause)) {
        pd_note_quote(grid, cause);
    }
}

void pd_write_cause_quotes(struct pd_grid *grid, const struct pd_findings *findings) {
    const struct pd_comparison *comparison = findings->comparison;
    PD_EACH (id, findings->causes) {
        if (grid->listing->style == PD_STYLE_MARKDOWN && is_quoted(&comparison->causes.all.items[*id])) {
            pd_write_quote(grid, comparison->study, &comparison->causes.all.items[*id]);
        }
    }
}

bool pd_write_causes(struct pd_grid *grid, const struct pd_findings *findings) {
    const struct pd_comparison *comparison = findings->comparison;
    pd_add_cause_columns(grid, comparison->has_intervals);
    PD_EACH (cause, findings->causes) {
        pd_add_cause(grid, comparison, &comparison->causes.all.items[*cause], comparison->has_intervals);
    }
    pd_grid_end_table(grid);
    pd_write_cause_quotes(grid, findings);
    size_t left_out = findings->causes_left_out;
    if (left_out) {
        pd_grid_say(grid, "%zu more cause%s; --limit 0 lists them.", left_out, pd_plural(left_out));
        pd_grid_end_paragraph(grid, PD_TONE_FAINT);
    }
    if (pd_say_caveats(grid, comparison)) {
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    /* If the check passes with no causes, its own sentence already gives the same bound. */
    bool is_told_by_gate = findings->has_gate && findings->gate.status == PD_GATE_PASS && !findings->causes.count;
    if (!is_told_by_gate && pd_say_the_rest(grid, comparison)) {
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    return findings->causes.count;
}
