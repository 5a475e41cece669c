#include "formats/vtune/table.h"

enum { MOST_TITLE_LINES = 3 };

/* The last is that of gprof-cc. */
static const char *const KEY_TITLES[] = {"Function", "Source Function", "Function Stack", "Source Function Stack",
                                         "Index"};

static pd_id find_either(const struct pd_vtune_table *table, const char *title, const char *other) {
    pd_id column = pd_csv_find(&table->csv, title);
    return column != PD_NONE ? column : pd_csv_find(&table->csv, other);
}

pd_id pd_vtune_table_function_column(const struct pd_vtune_table *table) {
    return find_either(table, "Function", "Source Function");
}

pd_id pd_vtune_table_stack_column(const struct pd_vtune_table *table) {
    return find_either(table, "Function Stack", "Source Function Stack");
}

static bool read_extents(struct pd_vtune_table *table, struct pd_text line) {
    table->extents.count = 0;
    for (size_t at = 0; at < line.size; at++) {
        if (line.data[at] == '-' && (!at || line.data[at - 1] == ' ')) {
            PD_PUSH(table->extents, (struct pd_vtune_extent){at, at + 1});
        } else if (line.data[at] == '-') {
            PD_LAST(table->extents).end++;
        } else if (line.data[at] != ' ') {
            table->extents.count = 0;
            break;
        }
    }
    return table->extents.count > 1;
}

static struct pd_text cut(struct pd_text line, struct pd_vtune_extent extent) {
    return pd_text_trim(pd_text_after(pd_text_first(line, extent.end), extent.begin));
}

/* A long title goes on in the next line, after a colon or a word. */
static char *join_title(struct pd_text heading, struct pd_vtune_extent extent) {
    pd_buffer title = {0};
    struct pd_text line;
    while (pd_text_take_line(&heading, &line)) {
        struct pd_text part = cut(line, extent);
        if (part.size && title.count && PD_LAST(title) != ':') {
            PD_PUSH(title, ' ');
        }
        pd_buffer_add(&title, part);
    }
    pd_buffer_string(&title);
    return title.items;
}

static bool open_text(struct pd_vtune_table *table, struct pd_text text) {
    struct pd_text rest = text;
    struct pd_text line;
    for (size_t filled = 0; filled <= MOST_TITLE_LINES && pd_text_take_line(&rest, &line); filled += line.size > 0) {
        table->heading_lines++;
        if (read_extents(table, line)) {
            table->csv.cells.count = 0;
            PD_EACH (extent, table->extents) {
                PD_PUSH(table->titles, join_title(pd_text_between(text.data, line.data), *extent));
                PD_PUSH(table->csv.cells, pd_text_of(PD_LAST(table->titles)));
            }
            return true;
        }
    }
    return false;
}

static void take_csv_titles(struct pd_vtune_table *table) {
    table->heading_lines = 1;
    for (size_t i = 0; i < table->csv.cells.count; i++) {
        PD_PUSH(table->titles, pd_text_copy(table->csv.cells.items[i]));
        table->csv.cells.items[i] = pd_text_of(PD_LAST(table->titles));
    }
}

bool pd_vtune_table_open(struct pd_vtune_table *table, struct pd_text text) {
    struct pd_text rest = text;
    struct pd_text line;
    if (!pd_text_take_line(&rest, &line)) {
        return false;
    }
    for (size_t i = 0; i < PD_COUNT_OF(KEY_TITLES); i++) {
        if (pd_csv_split_titles(&table->csv, line, KEY_TITLES[i])) {
            take_csv_titles(table);
            return true;
        }
    }
    for (size_t i = 0; i < PD_COUNT_OF(KEY_TITLES); i++) {
        if (pd_text_starts(line, KEY_TITLES[i])) {
            return open_text(table, text);
        }
    }
    return false;
}

/* Cells are separated by two spaces. Unlike column positions, that also works for names with multi-byte characters. */
static bool split_at_blanks(struct pd_vtune_table *table, struct pd_text line) {
    table->csv.cells.count = 0;
    for (bool more = true; more;) {
        struct pd_text cell = pd_text_trim_start(line);
        more = pd_text_split(cell, "  ", &cell, &line);
        PD_PUSH(table->csv.cells, cell);
    }
    return table->csv.cells.count == table->extents.count;
}

/* For a row with empty cells. */
static bool split_at_extents(struct pd_vtune_table *table, struct pd_text line) {
    table->csv.cells.count = 0;
    size_t end = 0;
    PD_EACH (extent, table->extents) {
        if (cut(line, (struct pd_vtune_extent){end, extent->begin}).size) {
            return false;
        }
        PD_PUSH(table->csv.cells, cut(line, *extent));
        end = extent->end;
    }
    return line.size <= end;
}

static enum pd_row_outcome split_text(struct pd_vtune_table *table, struct pd_reading *reading, struct pd_text line) {
    if (!line.size) {
        return PD_ROW_SKIPPED;
    }
    if (split_at_blanks(table, line)) {
        return PD_ROW_DATA;
    }
    bool is_prose = table->csv.cells.count == 1;
    bool is_cut = reading->source->line_is_open && line.size <= PD_LAST(table->extents).begin;
    if (is_prose || is_cut) {
        pd_reading_skip_stray(reading, line);
        return PD_ROW_SKIPPED;
    }
    if (split_at_extents(table, line)) {
        return PD_ROW_DATA;
    }
    pd_reading_set_error(reading, PD_AT_LINE, reading->source->line_number,
                         "the row does not fit the %zu columns that the dashes mark out; write the report with "
                         "-format csv",
                         table->extents.count);
    return PD_ROW_FAILED;
}

/* VTune indents outside the quotes, and a spreadsheet moves the blanks inside. */
static size_t measure_indent(struct pd_text line) {
    size_t indent = 0;
    pd_text_drop_prefix(&line, "\"");
    while (pd_text_drop_prefix(&line, " ")) {
        indent++;
    }
    return indent;
}

enum pd_row_outcome pd_vtune_table_split(struct pd_vtune_table *table, struct pd_reading *reading,
                                         struct pd_text line) {
    table->indent = measure_indent(line);
    if (table->extents.count) {
        return split_text(table, reading, line);
    }
    enum pd_row_outcome outcome = pd_csv_row_split(reading, &table->csv, line, table->titles.count);
    return outcome == PD_ROW_DATA && !pd_csv_row_fits(reading, &table->csv, table->titles.count) ? PD_ROW_FAILED
                                                                                                 : outcome;
}

void pd_vtune_table_release(struct pd_vtune_table *table) {
    pd_csv_release(&table->csv);
    PD_EACH (title, table->titles) {
        free(*title);
    }
    PD_RELEASE(table->titles);
    PD_RELEASE(table->extents);
    *table = (struct pd_vtune_table){0};
}
