#include "output/text/phrases.h"

#include "base/escape.h"

enum { LONGEST_NAME = 120, MOST_OTHER_METRICS = 16 };

static void say_sides(struct pd_grid *grid, const struct pd_study *study, size_t metric) {
    struct pd_selection selection = {.study = study, .metric = metric};
    enum pd_unit unit = pd_selected_metric(selection)->unit;
    double base = pd_overall_figure(selection, 0);
    pd_grid_say(grid, "%s", pd_amount(base, unit).text);
    if (study->side_count == 2) {
        pd_grid_say(grid, " -> %s", pd_amount(pd_overall_figure(selection, PD_HEAD), unit).text);
    }
}

static void say_change(struct pd_grid *grid, struct pd_selection selection) {
    say_sides(grid, selection.study, selection.metric);
    double base = pd_overall_figure(selection, PD_BASE);
    double delta = pd_difference(base, pd_overall_figure(selection, PD_HEAD));
    pd_grid_say(grid, "  (%s", pd_change(delta, pd_selected_metric(selection)->unit).text);
    if (base != 0 && delta != 0) {
        pd_grid_say(grid, ", %s", pd_percent_change(100 * delta / fabs(base)).text);
    }
}

const char *pd_metric_per_phrase(const struct pd_study *study, size_t metric) {
    static const char *const PHRASES[] = {
        [PD_PER_RUN] = "", [PD_PER_SECOND] = " per second", [PD_PER_WORK] = " per unit of work"};
    return PHRASES[pd_metric_per(study, metric)];
}

const char *pd_per_phrase(const struct pd_study *study) {
    return pd_metric_per_phrase(study, study->chosen);
}

void pd_say_totals(struct pd_grid *grid, const struct pd_study *study) {
    const struct pd_study_metric *metric = &study->metrics.items[study->chosen];
    size_t runs = study->sides[0].runs;
    pd_grid_name(grid, pd_text_of(metric->name));
    pd_grid_say(grid, "%s", pd_per_phrase(study));
    if (study->side_count == 1) {
        const char *how = study->query.per_run ? "mean of " : "sum of ";
        pd_grid_say(grid, ", %s%zu %s run%s:  ", runs == 1 ? "" : how, runs, study->sides[0].sum->format,
                    pd_plural(runs));
        say_sides(grid, study, study->chosen);
        return;
    }
    size_t head_runs = study->sides[PD_HEAD].runs;
    pd_grid_say(grid, ", %s%zu run%s against %zu:  ", runs + head_runs > 2 ? "mean of " : "", runs, pd_plural(runs),
                head_runs);
    say_change(grid, pd_study_chosen(study));
}

static void say_verdict(struct pd_grid *grid, struct pd_test test) {
    static const char *const WORDS[] = {[PD_NO_EVIDENCE] = "no evidence of a change overall",
                                        [PD_SUSPECT] = "unconfirmed",
                                        [PD_IMPROVED] = "improved",
                                        [PD_REGRESSED] = "regressed"};
    bool is_judged = test.is_tested || test.verdict != PD_NO_EVIDENCE;
    pd_grid_say(grid, "%s%s)", is_judged ? ", " : "", is_judged ? WORDS[test.verdict] : "");
}

void pd_say_overall_verdict(struct pd_grid *grid, const struct pd_comparison *comparison) {
    say_verdict(grid, comparison->kept.test);
}

bool pd_say_whole_run(struct pd_grid *grid, const struct pd_comparison *comparison) {
    if (!pd_query_filters(&comparison->study->query)) {
        return false;
    }
    pd_grid_say(grid, "The whole run, without the filters:  ");
    say_change(grid, (struct pd_selection){comparison->study->whole, comparison->metric});
    say_verdict(grid, comparison->whole.test);
    return true;
}

void pd_write_other_metrics(struct pd_grid *grid, const struct pd_study *study) {
    size_t listed = 0;
    for (size_t metric = 0; metric < study->metrics.count && listed < MOST_OTHER_METRICS; metric++) {
        if (metric != study->chosen) {
            pd_grid_say(grid, listed++ ? "; " : "Other metrics: ");
            pd_grid_name(grid, pd_text_of(study->metrics.items[metric].name));
            pd_grid_say(grid, " ");
            say_sides(grid, study, metric);
        }
    }
    if (listed) {
        pd_grid_say(grid, listed + 1 < study->metrics.count ? "; and more, which info lists" : ".");
        pd_grid_end_paragraph(grid, PD_TONE_FAINT);
    }
}

void pd_say_estimate_note(struct pd_grid *grid, const struct pd_study *study) {
    pd_grid_say(grid,
                "An estimate: the profile has calls, not stacks. A shared callee is divided among its callers %s.",
                study->query.split == PD_SPLIT_EQUAL ? "evenly" : "by their cost");
}

void pd_write_estimate_note(struct pd_grid *grid, const struct pd_study *study) {
    pd_say_estimate_note(grid, study);
    pd_grid_end_paragraph(grid, PD_TONE_DOUBTFUL);
}

void pd_write_heading(struct pd_grid *grid, const struct pd_study *study, bool is_estimated) {
    pd_say_totals(grid, study);
    pd_grid_say(grid, "%s", study->side_count == 2 ? ")" : "");
    pd_grid_end_paragraph(grid, PD_TONE_STRONG);
    pd_write_other_metrics(grid, study);
    if (is_estimated) {
        pd_write_estimate_note(grid, study);
    }
}

/* `file:line`, else the module. Directories are included only if `is_whole`. */
static void say_place(struct pd_grid *grid, struct pd_function_text function, bool is_whole) {
    struct pd_text place = function.file.size ? function.file : function.module;
    pd_buffer text = {0};
    pd_buffer_add(&text, is_whole ? place : pd_text_basename(place));
    if (function.line) {
        pd_buffer_format(&text, ":%u", function.line);
    }
    if (text.count) {
        pd_grid_say(grid, "  (");
        pd_grid_name(grid, pd_buffer_text(&text));
        pd_grid_say(grid, ")");
    }
    PD_RELEASE(text);
}

static bool rows_have_places(const struct pd_study *study) {
    return study->query.grouping == PD_BY_FUNCTION || study->query.grouping == PD_BY_LINE;
}

void pd_say_name(struct pd_grid *grid, struct pd_text name) {
    pd_buffer shortened = {0};
    pd_add_shortened(&shortened, name, LONGEST_NAME);
    pd_grid_name(grid, name.size > LONGEST_NAME ? pd_buffer_text(&shortened) : name);
    PD_RELEASE(shortened);
}

void pd_say_row(struct pd_grid *grid, const struct pd_study *study, pd_id row, bool with_place) {
    struct pd_function_text function = pd_row_text(study, row);
    pd_say_name(grid, function.name);
    if (with_place && rows_have_places(study)) {
        say_place(grid, function, study->rows.items[row].needs_whole_path);
    }
}

void pd_say_function(struct pd_grid *grid, const struct pd_study *study, struct pd_function_text function) {
    pd_say_name(grid, function.name);
    if (rows_have_places(study)) {
        say_place(grid, function, false);
    }
}

void pd_say_former_row(struct pd_grid *grid, const struct pd_study *study, pd_id row) {
    struct pd_function_text former = pd_former_text(study, row);
    pd_say_name(grid, former.name);
    if (pd_text_equal(former.name, pd_row_text(study, row).name) && rows_have_places(study)) {
        say_place(grid, former,
                  pd_text_equal(pd_text_basename(former.file), pd_text_basename(pd_row_text(study, row).file)));
    }
}

void pd_say_distinct_row(struct pd_grid *grid, const struct pd_study *study, pd_id row) {
    const struct pd_row *own = &study->rows.items[row];
    bool changed_file = own->is_renamed && pd_text_equal(pd_former_text(study, row).name, pd_row_text(study, row).name);
    pd_say_row(grid, study, row, study->query.grouping == PD_BY_LINE || own->has_namesake || changed_file);
}

struct pd_figure_columns pd_add_figure_columns(struct pd_grid *grid, const struct pd_study *study,
                                               const struct pd_figures *figures) {
    struct pd_figure_columns columns = {study, study->metrics.items[study->chosen].unit,
                                        pd_overall_figure(pd_study_chosen(study), 0), false};
    for (size_t row = 0; figures && row < study->rows.count && !columns.has_calls; row++) {
        columns.has_calls = !isnan(figures[row].sides[0].calls);
    }
    static const char *const TITLES[2][6] = {
        {"self", "self %", "total", "total %", "calls", NULL},
        {"self change", "base total", "head total", "total change", "base calls", "head calls"}};
    const char *const *titles = TITLES[study->side_count - 1];
    for (size_t i = 0; i < (columns.has_calls ? 6 : 4) && titles[i]; i++) {
        pd_grid_column(grid, titles[i], PD_COLUMN_FIGURES);
    }
    return columns;
}

void pd_add_figure_cells(struct pd_grid *grid, const struct pd_figure_columns *columns,
                         const struct pd_figures *figures) {
    const struct pd_cost *sides = figures->sides;
    if (columns->study->side_count == 1) {
        pd_grid_cell(grid, pd_amount(sides->self, columns->unit).text);
        pd_grid_cell(grid, pd_share(sides->self / columns->overall).text);
        pd_grid_cell(grid, pd_amount(sides->total, columns->unit).text);
        pd_grid_cell(grid, pd_share(sides->total / columns->overall).text);
    } else {
        pd_grid_cell(grid, pd_change(pd_figures_delta(figures).self, columns->unit).text);
        pd_grid_cell(grid, pd_amount(sides[PD_BASE].total, columns->unit).text);
        pd_grid_cell(grid, pd_amount(sides[PD_HEAD].total, columns->unit).text);
        pd_grid_cell(grid, pd_change(pd_figures_delta(figures).total, columns->unit).text);
    }
    for (size_t side = 0; columns->has_calls && side < columns->study->side_count; side++) {
        pd_grid_cell(grid, pd_amount(sides[side].calls, PD_UNIT_COUNT).text);
    }
}

const char *pd_row_noun(const struct pd_study *study) {
    static const char *const NOUNS[] = {"function", "line", "file", "module", "thread", "package", "label"};
    return NOUNS[study->query.grouping];
}

void pd_write_left_out(struct pd_grid *grid, const struct pd_study *study, size_t count, const char *noun) {
    if (count) {
        pd_grid_say(grid, "%s more %s%s; --limit 0 lists %s.", pd_amount((double)count, PD_UNIT_COUNT).text,
                    noun ? noun : pd_row_noun(study), pd_plural(count), count == 1 ? "it" : "them");
        pd_grid_end_paragraph(grid, PD_TONE_FAINT);
    }
}
