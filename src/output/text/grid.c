#include "output/text/grid.h"

#include <stdarg.h>

#include "base/escape.h"

enum { GAP = 2, WIDEST_PADDED_NAMES = 56, NARROWEST_NAMES = 16, NOTE_INDENT = 2 };

static bool is_markdown(const struct pd_grid *grid) {
    return grid->listing->style == PD_STYLE_MARKDOWN;
}

void pd_grid_say(struct pd_grid *grid, const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    pd_buffer_add(&grid->text, pd_text_of(words));
}

void pd_grid_name(struct pd_grid *grid, struct pd_text name) {
    (is_markdown(grid) ? pd_escape_for_markdown : pd_escape_for_terminal)(&grid->text, name);
}

void pd_grid_indent(struct pd_grid *grid, size_t levels) {
    for (size_t level = 0; level < levels; level++) {
        pd_buffer_add(&grid->text, pd_text_of(is_markdown(grid) ? "&emsp;" : "  "));
    }
}

void pd_grid_column(struct pd_grid *grid, const char *title, enum pd_column_kind kind) {
    PD_PUSH(grid->columns, (struct pd_column){title, kind, strlen(title)});
}

static void end(struct pd_grid *grid, enum pd_tone tone, bool is_note) {
    size_t begin = grid->cells.count ? PD_LAST(grid->cells).end : 0;
    PD_RESERVE(grid->text, grid->text.count + 1);
    PD_PUSH(grid->cells, (struct pd_grid_cell){begin, grid->text.count, tone, is_note});
}

void pd_grid_end_cell(struct pd_grid *grid, enum pd_tone tone) {
    end(grid, tone, false);
}

void pd_grid_cell(struct pd_grid *grid, const char *words) {
    pd_buffer_add(&grid->text, pd_text_of(words));
    end(grid, PD_TONE_PLAIN, false);
}

void pd_grid_end_note(struct pd_grid *grid) {
    end(grid, PD_TONE_FAINT, true);
}

static struct pd_text text_of(const struct pd_grid *grid, const struct pd_grid_cell *cell) {
    return (struct pd_text){grid->text.items + cell->begin, cell->end - cell->begin};
}

static void add_toned(const struct pd_grid *grid, pd_buffer *line, struct pd_text text, enum pd_tone tone) {
    static const char *const COLORS[] = {"", "\033[1m", "\033[2m", "\033[1;31m", "\033[1;34m", "\033[33m"};
    bool is_bold = is_markdown(grid) && text.size && (tone == PD_TONE_STRONG || tone == PD_TONE_WORSE);
    bool is_colored = !is_markdown(grid) && grid->listing->has_color && text.size && tone != PD_TONE_PLAIN;
    pd_buffer_add(line, pd_text_of(is_bold ? "**" : is_colored ? COLORS[tone] : ""));
    pd_buffer_add(line, text);
    pd_buffer_add(line, pd_text_of(is_bold ? "**" : is_colored ? "\033[0m" : ""));
}

static void add_spaces(pd_buffer *line, size_t count) {
    for (size_t i = 0; i < count; i++) {
        PD_PUSH(*line, ' ');
    }
}

static void write_line(struct pd_grid *grid, pd_buffer *line) {
    line->count = pd_text_trim_end(pd_buffer_text(line)).size;
    PD_PUSH(*line, '\n');
    fwrite(line->items, 1, line->count, grid->listing->out);
    line->count = 0;
    grid->has_written = true;
}

/* Sets the columns' widths, and returns the width of all columns to the left of the names. */
static size_t fit_columns(struct pd_grid *grid) {
    size_t at = 0;
    PD_EACH (cell, grid->cells) {
        if (!cell->is_note) {
            struct pd_column *column = &grid->columns.items[at++ % grid->columns.count];
            size_t width = pd_display_width(text_of(grid, cell));
            column->width = width > column->width ? width : column->width;
        }
    }
    size_t others = 0;
    size_t left = 0;
    struct pd_column *names = NULL;
    PD_EACH (column, grid->columns) {
        names = column->kind == PD_COLUMN_NAMES ? column : names;
        size_t taken = column->width && column != names ? column->width + GAP : 0;
        others += taken;
        left += names ? 0 : taken;
    }
    size_t terminal = grid->listing->width;
    size_t room = terminal > others + NARROWEST_NAMES ? terminal - others : NARROWEST_NAMES;
    room = terminal ? room : WIDEST_PADDED_NAMES;
    if (names && names->width > room) {
        names->width = room;
    }
    return left;
}

static void add_cell(const struct pd_grid *grid, pd_buffer *line, const struct pd_column *column, struct pd_text text,
                     enum pd_tone tone) {
    if (is_markdown(grid)) {
        pd_buffer_add(line, pd_text_of(column == grid->columns.items ? "| " : " "));
        add_toned(grid, line, text, tone);
        pd_buffer_add(line, pd_text_of(" |"));
        return;
    }
    pd_buffer fitted = {0};
    pd_add_shortened(&fitted, text, grid->listing->width ? column->width : SIZE_MAX);
    size_t width = pd_display_width(pd_buffer_text(&fitted));
    size_t padding = column->width > width ? column->width - width : 0;
    add_spaces(line, column->kind == PD_COLUMN_FIGURES ? padding : 0);
    add_toned(grid, line, pd_buffer_text(&fitted), tone);
    add_spaces(line, (column->kind == PD_COLUMN_FIGURES ? 0 : padding) + (column->width ? GAP : 0));
    PD_RELEASE(fitted);
}

static void write_note(struct pd_grid *grid, pd_buffer *line, struct pd_text text, size_t left) {
    if (!is_markdown(grid)) {
        size_t indent = left + NOTE_INDENT;
        pd_buffer fitted = {0};
        pd_add_shortened(&fitted, text, grid->listing->width > indent ? grid->listing->width - indent : SIZE_MAX);
        add_spaces(line, indent);
        add_toned(grid, line, pd_buffer_text(&fitted), PD_TONE_FAINT);
        write_line(grid, line);
        PD_RELEASE(fitted);
    } else if (text.size) {
        PD_EACH (column, grid->columns) {
            add_cell(grid, line, column, column->kind == PD_COLUMN_NAMES ? text : pd_text_of(""), PD_TONE_PLAIN);
        }
        write_line(grid, line);
    }
}

static void write_titles(struct pd_grid *grid, pd_buffer *line) {
    if (grid->has_written) {
        write_line(grid, line);
    }
    PD_EACH (column, grid->columns) {
        add_cell(grid, line, column, pd_text_of(column->title), PD_TONE_FAINT);
    }
    write_line(grid, line);
    if (is_markdown(grid)) {
        PD_EACH (column, grid->columns) {
            add_cell(grid, line, column, pd_text_of(column->kind == PD_COLUMN_FIGURES ? "--:" : "---"), PD_TONE_PLAIN);
        }
        write_line(grid, line);
    }
}

void pd_grid_end_table(struct pd_grid *grid) {
    pd_buffer line = {0};
    if (grid->cells.count) {
        size_t left = fit_columns(grid);
        write_titles(grid, &line);
        size_t at = 0;
        PD_EACH (cell, grid->cells) {
            if (cell->is_note) {
                write_note(grid, &line, text_of(grid, cell), left);
                continue;
            }
            add_cell(grid, &line, &grid->columns.items[at++], text_of(grid, cell), cell->tone);
            if (at == grid->columns.count) {
                write_line(grid, &line);
                at = 0;
            }
        }
        grid->follows_table = true;
    }
    PD_RELEASE(line);
    grid->columns.count = grid->cells.count = grid->text.count = 0;
}

/* Takes as many words as fit the terminal, and at least one. */
static struct pd_text take_fitting_words(struct pd_text *rest, size_t width) {
    struct pd_text all = *rest;
    struct pd_text fitting = pd_text_take_word(rest);
    for (struct pd_text after = *rest; after.size; *rest = after) {
        struct pd_text longer = pd_text_between(all.data, pd_text_end(pd_text_take_word(&after)));
        if (width && pd_display_width(longer) > width) {
            break;
        }
        fitting = longer;
    }
    return fitting;
}

void pd_grid_end_paragraph(struct pd_grid *grid, enum pd_tone tone) {
    pd_buffer line = {0};
    if (grid->follows_table || (is_markdown(grid) && grid->has_written)) {
        write_line(grid, &line);
    }
    grid->follows_table = false;
    for (struct pd_text rest = pd_buffer_text(&grid->text); rest.size;) {
        add_toned(grid, &line, take_fitting_words(&rest, is_markdown(grid) ? 0 : grid->listing->width), tone);
        write_line(grid, &line);
    }
    PD_RELEASE(line);
    grid->text.count = 0;
}

void pd_grid_release(struct pd_grid *grid) {
    PD_RELEASE(grid->columns);
    PD_RELEASE(grid->cells);
    PD_RELEASE(grid->text);
}
