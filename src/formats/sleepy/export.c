/* Very Sleepy's CSV export of its function list:
 *
 *     Name,Exclusive secs,Inclusive secs,% Exclusive,% Inclusive,Module,Source File,Source Line
 *     "hash",3.000000,3.000000,52.630702,52.630702,"app","C:\src\hash.cpp",7
 *
 * Release 0.90 writes neither titles nor quotes, so a name or path with commas spreads over several cells. */
#include "formats/sleepy/sleepy.h"
#include "model/graph.h"
#include "read/csv_rows.h"

enum field { NAME, SELF, TOTAL, SELF_PERCENT, TOTAL_PERCENT, MODULE, FILE_NAME, LINE, FIELD_COUNT };
static const char *const TITLES[] = {"Name",        "Exclusive secs", "Inclusive secs", "% Exclusive",
                                     "% Inclusive", "Module",         "Source File",    "Source Line"};
enum { MOST_LINES_ABOVE = 20, LONGEST_FIRST_LINE = 32 << 10 };

struct table {
    struct pd_reading *reading;
    struct pd_csv csv;
    bool has_titles;
    size_t width;
    pd_id columns[FIELD_COUNT];
    pd_id metric;
    double sum_ns;
    double percent;
    size_t row_count;
    pd_buffer name;
    pd_buffer file;
};

static bool is_figure(struct pd_text cell) {
    pd_text_drop_suffix(&cell, "%");
    return pd_csv_looks_like_number(pd_text_trim_end(cell));
}

/* For a table without titles: the column of the first of the four figures, or 0. It searches from the right, because
 * C++ template names can hold numbers too. */
static size_t find_figures(const struct pd_csv *csv) {
    size_t run = 0;
    size_t width = pd_csv_filled_width(csv);
    size_t end = width >= FIELD_COUNT ? width - (FIELD_COUNT - MODULE) : 0;
    for (size_t column = end; column > SELF; column--) {
        run = is_figure(csv->cells.items[column - 1]) ? run + 1 : 0;
        if (run == MODULE - SELF) {
            return column - 1;
        }
    }
    return 0;
}

static bool split_untitled(struct pd_csv *csv, struct pd_text line) {
    struct pd_error ignored;
    for (const char *separator = PD_CSV_SEPARATORS; *separator; separator++) {
        csv->separator = *separator;
        size_t first = pd_csv_split(csv, line, &ignored) ? find_figures(csv) : 0;
        size_t width = pd_csv_filled_width(csv);
        if (first && pd_text_is_digits(csv->cells.items[width - 1]) && !is_figure(csv->cells.items[NAME]) &&
            !is_figure(csv->cells.items[width - 2])) {
            return true;
        }
    }
    return false;
}

/* Whether the table starts with this line. If so, `table->csv` holds its cells. */
static bool starts_table(struct table *table, struct pd_text line) {
    if (line.size > LONGEST_FIRST_LINE) {
        return false;
    }
    table->has_titles = pd_csv_split_titles(&table->csv, line, TITLES[SELF]);
    return table->has_titles || split_untitled(&table->csv, line);
}

bool pd_sleepy_is_export(struct pd_text start) {
    struct table table = {0};
    bool found = false;
    struct pd_text line;
    start = pd_text_first(start, (size_t)2 * LONGEST_FIRST_LINE);
    for (int i = 0; !found && i <= MOST_LINES_ABOVE && pd_text_take_line(&start, &line); i++) {
        found = starts_table(&table, line);
        /* The rows of a VTune report can have the shape of untitled ones. */
        if (!found && pd_text_contains(line, "Function")) {
            break;
        }
    }
    pd_csv_release(&table.csv);
    return found;
}

static bool find_columns(struct table *table) {
    table->width = table->has_titles ? table->csv.cells.count : FIELD_COUNT;
    for (enum field field = NAME; field < FIELD_COUNT && table->has_titles; field++) {
        table->columns[field] = pd_csv_find(&table->csv, TITLES[field]);
        if (table->columns[field] == PD_NONE && field <= TOTAL) {
            return pd_reading_fail(table->reading, "expected a column '%s'", TITLES[field]);
        }
    }
    return true;
}

/* Puts together a name or path that its commas spread over several cells. */
static struct pd_text join_cells(const struct pd_csv *csv, size_t first, size_t end, pd_buffer *joined) {
    joined->count = 0;
    for (size_t column = first; column < end; column++) {
        struct pd_text cell = csv->cells.items[column];
        if (column > first) {
            bool was_trimmed = cell.size && cell.data != csv->unquoted.items && cell.data[-1] == ' ';
            pd_buffer_add(joined, pd_text_of(was_trimmed ? ", " : ","));
        }
        pd_buffer_add(joined, cell);
    }
    return pd_buffer_text(joined);
}

static bool find_fields(struct table *table, struct pd_text fields[static FIELD_COUNT]) {
    const struct pd_csv *csv = &table->csv;
    size_t first = table->has_titles ? 0 : find_figures(csv);
    for (enum field field = NAME; field < FIELD_COUNT; field++) {
        fields[field] = pd_csv_cell(csv, table->has_titles ? table->columns[field] : first + field - SELF);
    }
    if (table->has_titles) {
        return pd_csv_row_fits(table->reading, csv, table->width);
    }
    if (first > SELF && is_figure(csv->cells.items[first - 1])) {
        return pd_reading_fail(table->reading, "more than four numbers follow the name; numbers with a decimal comma "
                                               "need quotes, or the file another separator");
    }
    if (!first) {
        return pd_reading_fail(table->reading, "expected a name, four numbers, a module, a file and a line");
    }
    fields[NAME] = join_cells(csv, NAME, first, &table->name);
    fields[FILE_NAME] = join_cells(csv, first + FILE_NAME - SELF, pd_csv_filled_width(csv) - 1, &table->file);
    return true;
}

static bool add_row(struct table *table, struct pd_text line) {
    struct pd_text fields[FIELD_COUNT];
    if (!find_fields(table, fields)) {
        return false;
    }
    if (!fields[SELF].size && !fields[TOTAL].size) {
        pd_reading_skip_stray(table->reading, line);
        return true;
    }
    for (enum field field = NAME; field <= TOTAL; field++) {
        if (!fields[field].size) {
            return pd_reading_fail(table->reading, "column '%s' is empty", TITLES[field]);
        }
    }
    pd_text_drop_suffix(&fields[SELF_PERCENT], "%");
    double figures[FIELD_COUNT];
    for (enum field field = SELF; field <= SELF_PERCENT; field++) {
        if (!pd_csv_row_cost(table->reading, &table->csv, pd_text_trim_end(fields[field]), TITLES[field],
                             field == SELF_PERCENT ? PD_UNIT_COUNT : PD_UNIT_NANOSECONDS, PD_CSV_FRACTION,
                             &figures[field])) {
            return false;
        }
    }
    struct pd_profile *profile = table->reading->profile;
    if (pd_csv_row_is_sum(fields[NAME], figures[SELF], table->sum_ns)) {
        pd_reading_skip_stray(table->reading, line);
        return true;
    }
    pd_id function = pd_sleepy_function(profile, fields[NAME], fields[MODULE], fields[FILE_NAME]);
    pd_id vertex = pd_graph_vertex(profile, function, PD_EMPTY_CONTEXT);
    pd_graph_add_self(profile, vertex, table->metric, figures[SELF]);
    pd_graph_add_total(profile, vertex, table->metric, figures[TOTAL]);
    table->percent += figures[SELF_PERCENT];
    table->sum_ns += figures[SELF];
    table->row_count++;
    return true;
}

static bool read_rows(struct table *table) {
    struct pd_reading *reading = table->reading;
    struct pd_text line;
    bool found = false;
    while (!found && pd_source_line(reading->source, &line)) {
        found = starts_table(table, line);
        if (!found && line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    if (!found) {
        return pd_reading_fail_file(reading, "expected a Very Sleepy capture or the rows of its CSV export");
    }
    bool done = find_columns(table) && (table->has_titles || add_row(table, line));
    while (done && pd_source_line(reading->source, &line)) {
        enum pd_row_outcome outcome = pd_csv_row_split(reading, &table->csv, line, table->width);
        done = outcome == PD_ROW_DATA ? add_row(table, line) : outcome == PD_ROW_SKIPPED;
    }
    return done && pd_csv_rows_finish(reading, &table->csv);
}

bool pd_sleepy_read_export(struct pd_reading *reading) {
    /* The number of samples is not exported, so the times count as measured. */
    pd_id metric = pd_profile_metric(reading->profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
    struct table table = {.reading = reading, .metric = metric};
    bool done = read_rows(&table);
    double rounding = 0.5 + 0.005 * (double)table.row_count;
    if (done && table.percent > 0 && table.percent + rounding < 100) {
        pd_reading_warn(reading, PD_WARNING_PARTIAL_LISTING, 0, "the rows add up to only %.1f%% of the time",
                        table.percent);
    }
    pd_csv_release(&table.csv);
    PD_RELEASE(table.name);
    PD_RELEASE(table.file);
    return done;
}
