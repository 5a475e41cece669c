/* Annotated source for people. */
#include "output/text/phrases.h"
#include "output/text/source.h"
#include "output/text/wording.h"

enum { MOST_ROWS_NAMED = 4 };

struct table {
    const struct pd_listed_source *listed;
    const struct pd_study *study;
    enum pd_unit unit;
};

static void say_verdict(struct pd_grid *grid, const struct table *table, pd_id row) {
    const struct pd_comparison *comparison = table->listed->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.all.count; i++) {
        struct pd_test test = comparison->causes.all.items[i].test;
        if (comparison->causes.all.items[i].row == row) {
            pd_grid_say(grid, " (%s, %s)", pd_verdict_name(test.verdict), pd_change(test.estimate, table->unit).text);
        }
    }
}

static void write_title(struct pd_grid *grid, const struct table *table, const struct pd_annotated_file *file) {
    const struct pd_source_file *const *sources = file->pair.files;
    if (sources[PD_BASE] && sources[PD_HEAD] && strcmp(sources[PD_BASE]->path, sources[PD_HEAD]->path) != 0) {
        pd_grid_name(grid, pd_annotated_path(file, PD_BASE));
        pd_grid_say(grid, " -> ");
    }
    pd_grid_name(grid, pd_annotated_name(file));
    for (size_t i = 0; i < file->rows.count && i < MOST_ROWS_NAMED; i++) {
        pd_grid_say(grid, i ? ", " : ": ");
        pd_say_row(grid, table->study, file->rows.items[i], false);
        say_verdict(grid, table, file->rows.items[i]);
    }
    if (file->rows.count > MOST_ROWS_NAMED) {
        pd_grid_say(grid, " and %zu more", file->rows.count - MOST_ROWS_NAMED);
    }
    grid->follows_table = true; /* for a blank line above */
    pd_grid_end_paragraph(grid, PD_TONE_STRONG);
}

static void add_columns(struct pd_grid *grid, const struct table *table) {
    static const char *const TITLES[2][7] = {{"line", "self", "total", "total %"},
                                             {"base", "head", "base total", "head total", "change", "in self"}};
    pd_grid_column(grid, "", PD_COLUMN_WORDS);
    for (const char *const *title = TITLES[table->study->side_count - 1]; *title; title++) {
        pd_grid_column(grid, *title, PD_COLUMN_FIGURES);
    }
    pd_grid_column(grid, "", PD_COLUMN_NAMES);
}

/* Most lines cost nothing, and zeros would hide the others. */
static void add_cost(struct pd_grid *grid, double cost, struct pd_label label, enum pd_tone tone) {
    pd_grid_say(grid, "%s", cost == 0 ? "" : label.text);
    pd_grid_end_cell(grid, tone);
}

static void add_figures(struct pd_grid *grid, const struct table *table, const struct pd_figures *figures) {
    const struct pd_cost *sides = figures->sides;
    if (table->study->side_count == 1) {
        double share = sides->total / pd_overall_figure(pd_study_chosen(table->study), 0);
        add_cost(grid, sides->self, pd_amount(sides->self, table->unit), PD_TONE_PLAIN);
        add_cost(grid, sides->total, pd_amount(sides->total, table->unit), PD_TONE_PLAIN);
        add_cost(grid, share, pd_share(share), PD_TONE_PLAIN);
        return;
    }
    struct pd_cost delta = pd_figures_delta(figures);
    bool has_cost = pd_has_cost(sides[PD_BASE]) || pd_has_cost(sides[PD_HEAD]);
    for (size_t side = 0; side < 2; side++) {
        add_cost(grid, has_cost ? sides[side].total : 0, pd_amount(sides[side].total, table->unit), PD_TONE_PLAIN);
    }
    add_cost(grid, has_cost ? delta.total : 0, pd_change(delta.total, table->unit), PD_TONE_STRONG);
    add_cost(grid, has_cost ? delta.self : 0, pd_change(delta.self, table->unit), PD_TONE_PLAIN);
}

static void add_line(struct pd_grid *grid, const struct table *table, const struct pd_annotated_line *line) {
    bool is_edited = line->edit == PD_EDITED;
    enum pd_tone tone = is_edited ? PD_TONE_DOUBTFUL : PD_TONE_PLAIN;
    if (table->study->side_count == 2) {
        pd_grid_say(grid, "%c", pd_diff_mark(is_edited, line->numbers[PD_HEAD]));
    }
    pd_grid_end_cell(grid, tone);
    for (size_t side = 0; side < table->study->side_count; side++) {
        if (line->numbers[side]) {
            pd_grid_say(grid, "%u", line->numbers[side]);
        }
        pd_grid_end_cell(grid, PD_TONE_FAINT);
    }
    add_figures(grid, table, &line->figures);
    pd_say_code(grid, line->text, 0);
    pd_grid_end_cell(grid, tone);
}

static void write_lines(const struct pd_listing *listing, const struct table *table,
                        const struct pd_annotated_file *file) {
    struct pd_grid grid = {.listing = listing};
    uint32_t last[] = {0, 0};
    add_columns(&grid, table);
    PD_EACH (line, file->lines) {
        size_t side = line->numbers[PD_HEAD] ? PD_HEAD : PD_BASE;
        if (line->has_text && last[side] && line->numbers[side] > last[side] + 1) {
            pd_grid_say(&grid, "...");
            pd_grid_end_note(&grid);
        }
        add_line(&grid, table, line);
        for (size_t each = 0; each < 2; each++) {
            last[each] = line->numbers[each] ? line->numbers[each] : last[each];
        }
    }
    pd_grid_end_table(&grid);
    pd_grid_release(&grid);
}

/* A table of Markdown would lose the code's indentation. */
static void write_lines_as_block(struct pd_grid *grid, const struct table *table,
                                 const struct pd_annotated_file *file) {
    char *text = NULL;
    size_t size = 0;
    struct pd_listing plain = {open_memstream(&text, &size), PD_STYLE_TABLE};
    if (!plain.out) {
        pd_out_of_memory();
    }
    write_lines(&plain, table, file);
    fclose(plain.out);
    pd_write_code_block(grid, (struct pd_text){text, size});
    free(text);
}

void pd_write_annotation_table(const struct pd_listing *listing, const struct pd_listed_source *listed) {
    const struct pd_study *study = listed->study;
    const struct table table = {listed, study, study->metrics.items[study->chosen].unit};
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, false);
    if (listed->comparison && !listed->comparison->is_exact) {
        pd_grid_say(&grid, "The changes of lines are raw: they include noise, and the machine's speed.");
        pd_grid_end_paragraph(&grid, PD_TONE_FAINT);
    }
    PD_EACH (file, listed->files) {
        write_title(&grid, &table, file);
        if (listing->style == PD_STYLE_MARKDOWN) {
            write_lines_as_block(&grid, &table, file);
        } else {
            write_lines(listing, &table, file);
        }
    }
    grid.follows_table = true;
    pd_write_left_out(&grid, study, listed->left_out, NULL);
    pd_grid_release(&grid);
}
