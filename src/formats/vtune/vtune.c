/* What `vtune -report hotspots|hw-events|top-down|gprof-cc` prints, as text or CSV. Log lines may come first. */
#include "formats/vtune/reports.h"
#include "model/graph.h"

enum { MOST_LINES_ABOVE = 200, LONGEST_HEADING = 32 << 10 };

static bool is_report(const struct pd_vtune_table *table) {
    bool has_figures = false;
    struct pd_vtune_column column;
    PD_EACH (title, table->titles) {
        /* Other tools' tables have a `Function` and a `Total Time` too. */
        struct pd_text text = pd_text_of(*title);
        has_figures |= pd_vtune_column_of(text, &column) &&
                       (column.unit != PD_UNIT_NANOSECONDS || pd_text_contains(text, "CPU Time") ||
                        pd_text_contains(text, "Wait Time") || pd_text_contains(text, "Time:"));
    }
    return pd_vtune_is_gprof_cc(table) || (has_figures && (pd_vtune_table_function_column(table) != PD_NONE ||
                                                           pd_vtune_table_stack_column(table) != PD_NONE));
}

/* The number of lines above the heading, or PD_NONE. */
static pd_id find_heading(struct pd_vtune_table *table, struct pd_text text) {
    struct pd_text line;
    for (pd_id above = 0; above <= MOST_LINES_ABOVE; above++) {
        struct pd_text from_here = text;
        if (!pd_text_take_line(&text, &line)) {
            break;
        }
        if (line.size <= LONGEST_HEADING && (pd_text_contains(line, "unction") || pd_text_contains(line, "Index"))) {
            if (pd_vtune_table_open(table, from_here) && is_report(table)) {
                return above;
            }
            pd_vtune_table_release(table);
        }
    }
    return PD_NONE;
}

static bool probe(struct pd_text start) {
    struct pd_vtune_table table = {0};
    bool found = find_heading(&table, start) != PD_NONE;
    pd_vtune_table_release(&table);
    return found;
}

static void skip_heading(struct pd_reading *reading, size_t above, size_t heading_lines) {
    struct pd_text line;
    for (size_t i = 0; i < above + heading_lines && pd_source_line(reading->source, &line); i++) {
        if (i < above && line.size && !pd_text_starts(line, "war:")) {
            pd_reading_skip_stray(reading, line);
        }
    }
}

static bool has_figures(const struct pd_vtune_columns *columns, const struct pd_vtune_table *table) {
    PD_EACH (column, columns->selves) {
        if (pd_csv_cell(&table->csv, column->position).size) {
            return true;
        }
    }
    return false;
}

/* A function has a row for each copy that was inlined. */
static bool add_flat_row(struct pd_reading *reading, struct pd_vtune_table *table,
                         const struct pd_vtune_columns *columns, struct pd_text line, double *sum) {
    struct pd_profile *profile = reading->profile;
    if (!has_figures(columns, table)) {
        if (!pd_csv_cell(&table->csv, columns->module).size) {
            pd_reading_skip_stray(reading, line);
        }
        return true;
    }
    double cost;
    if (!pd_vtune_row_cost(&columns->selves.items[0], table, reading, &cost)) {
        return false;
    }
    if (pd_csv_row_is_sum(pd_csv_cell(&table->csv, columns->name), cost, *sum)) {
        pd_reading_skip_stray(reading, line);
        return true;
    }
    *sum += cost;
    pd_id vertex = pd_graph_vertex(profile, pd_vtune_row_function(columns, table, profile), PD_EMPTY_CONTEXT);
    return pd_vtune_row_add_selves(columns, table, reading, profile->vertices.items[vertex].sample);
}

static bool read_flat(struct pd_reading *reading, struct pd_vtune_table *table,
                      const struct pd_vtune_columns *columns) {
    reading->profile->totals_unknown = true;
    double sum = 0;
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        enum pd_row_outcome outcome = pd_vtune_table_split(table, reading, line);
        done = outcome == PD_ROW_DATA ? add_flat_row(reading, table, columns, line, &sum) : outcome == PD_ROW_SKIPPED;
    }
    return done;
}

static bool read_rows(struct pd_reading *reading, struct pd_vtune_table *table) {
    if (pd_vtune_is_gprof_cc(table)) {
        return pd_vtune_read_gprof_cc(reading, table);
    }
    PD_EACH (title, table->titles) {
        if (pd_text_contains(pd_text_of(*title), "Difference")) {
            return pd_reading_fail(reading, "the report compares two results; expected a report of each on its own");
        }
    }
    pd_id function = pd_vtune_table_function_column(table);
    pd_id stack = pd_vtune_table_stack_column(table);
    if (function != PD_NONE && stack != PD_NONE) {
        return pd_reading_fail(reading, "a report of callers repeats costs; expected hotspots, top-down or gprof-cc");
    }
    struct pd_vtune_columns columns;
    bool done =
        pd_vtune_columns_find(&columns, table, reading, stack != PD_NONE ? stack : function) &&
        (stack != PD_NONE ? pd_vtune_read_top_down(reading, table, &columns) : read_flat(reading, table, &columns));
    reading->profile->default_metric = pd_profile_find_metric(reading->profile, pd_text_of("CPU Time"));
    PD_RELEASE(columns.selves);
    return done;
}

static bool read_vtune(struct pd_reading *reading) {
    struct pd_vtune_table table = {0};
    pd_id above = find_heading(&table, pd_source_peek(reading->source));
    if (above == PD_NONE) {
        return pd_reading_fail_file(reading,
                                    "expected the titles of a VTune report, such as 'Function' and 'CPU Time'");
    }
    skip_heading(reading, above, table.heading_lines);
    bool done = read_rows(reading, &table) && pd_csv_rows_finish(reading, &table.csv);
    pd_vtune_table_release(&table);
    return done;
}

const struct pd_format pd_format_vtune = {.name = "vtune", .probe = probe, .read = read_vtune};
