#include "formats/vtune/columns.h"

/* Reports do not state their sampling interval. This is the default for user-mode sampling, and longer than that for
 * hardware sampling, so noise is not underrated. */
static const double USUAL_PERIOD_NS = 1e7;

static bool find_unit(struct pd_text name, enum pd_unit *unit) {
    static const char *const COUNTS[] = {"Instructions Retired", "Clockticks", "Allocations", "Loads", "Stores"};
    struct pd_text family = name;
    pd_text_split(name, ":", &family, NULL);
    bool is_count = pd_text_ends(family, " Count");
    for (size_t i = 0; i < PD_COUNT_OF(COUNTS); i++) {
        is_count |= pd_text_is(name, COUNTS[i]);
    }
    bool is_time = pd_text_ends(family, " Time") || pd_text_ends(family, " Time by Utilization");
    bool is_size = pd_text_ends(family, "llocation Size");
    *unit = is_time ? PD_UNIT_NANOSECONDS : is_size ? PD_UNIT_BYTES : PD_UNIT_COUNT;
    return (is_count || is_time || is_size) && !pd_text_contains(name, "%") && !pd_text_contains(name, "Average");
}

bool pd_vtune_column_of(struct pd_text title, struct pd_vtune_column *column) {
    *column = (struct pd_vtune_column){.name = title, .metric = PD_NONE};
    column->is_total = pd_text_drop_suffix(&column->name, ":Total");
    pd_text_drop_suffix(&column->name, ":Self");
    return find_unit(column->name, &column->unit);
}

bool pd_vtune_add_metric(struct pd_reading *reading, struct pd_vtune_column *column) {
    bool is_sampled = column->unit == PD_UNIT_NANOSECONDS && !pd_text_contains(column->name, "Wait") &&
                      !pd_text_contains(column->name, "Inactive");
    column->metric =
        pd_reading_metric(reading, column->name, column->unit, is_sampled ? PD_KIND_SAMPLED : PD_KIND_TRACED);
    if (column->metric != PD_NONE && is_sampled) {
        reading->profile->metrics.items[column->metric].sample_cost = USUAL_PERIOD_NS;
    }
    return column->metric != PD_NONE;
}

bool pd_vtune_columns_find(struct pd_vtune_columns *columns, const struct pd_vtune_table *table,
                           struct pd_reading *reading, pd_id name_column) {
    *columns = (struct pd_vtune_columns){.name = name_column,
                                         .module = pd_csv_find(&table->csv, "Module"),
                                         .file = pd_csv_find(&table->csv, "Source File"),
                                         .total = {.position = PD_NONE}};
    struct pd_vtune_column column;
    for (pd_id position = 0; position < table->titles.count; position++) {
        /* Some analyses repeat a column. */
        if (pd_vtune_column_of(pd_text_of(table->titles.items[position]), &column) && !column.is_total &&
            pd_profile_find_metric(reading->profile, column.name) == PD_NONE) {
            column.position = position;
            if (!pd_vtune_add_metric(reading, &column)) {
                return false;
            }
            PD_PUSH(columns->selves, column);
        }
    }
    for (pd_id position = 0; position < table->titles.count; position++) {
        if (pd_vtune_column_of(pd_text_of(table->titles.items[position]), &column) && column.is_total &&
            (!columns->selves.count || pd_text_equal(column.name, columns->selves.items[0].name))) {
            column.position = position;
            columns->total = column;
            break;
        }
    }
    return true;
}

static struct pd_text known_cell(const struct pd_vtune_table *table, pd_id column) {
    struct pd_text cell = pd_csv_cell(&table->csv, column);
    return pd_text_is(cell, "[Unknown]") ? (struct pd_text){0} : cell;
}

pd_id pd_vtune_row_function(const struct pd_vtune_columns *columns, const struct pd_vtune_table *table,
                            struct pd_profile *profile) {
    struct pd_text name = pd_csv_cell(&table->csv, columns->name);
    return pd_profile_function(profile, (struct pd_function_text){.name = name.size ? name : pd_text_of("[Unknown]"),
                                                                  .file = known_cell(table, columns->file),
                                                                  .module = known_cell(table, columns->module)});
}

bool pd_vtune_row_cost(const struct pd_vtune_column *column, struct pd_vtune_table *table, struct pd_reading *reading,
                       double *cost) {
    struct pd_text cell = pd_csv_cell(&table->csv, column->position);
    if (column->is_total) {
        pd_text_drop_suffix(&cell, "%");
    }
    if (column->unit == PD_UNIT_NANOSECONDS) {
        pd_text_drop_suffix(&cell, "s");
    }
    /* Totals may be percentages, and a title such as `Loads (K)` announces a scale. */
    bool is_whole = column->unit != PD_UNIT_NANOSECONDS && !column->is_total && !pd_text_ends(column->name, ")");
    return pd_csv_row_cost(reading, &table->csv, pd_text_trim_end(cell), table->titles.items[column->position],
                           column->unit, is_whole ? PD_CSV_WHOLE : PD_CSV_FRACTION, cost);
}

bool pd_vtune_row_add_selves(const struct pd_vtune_columns *columns, struct pd_vtune_table *table,
                             struct pd_reading *reading, pd_id sample) {
    PD_EACH (column, columns->selves) {
        double cost;
        if (!pd_vtune_row_cost(column, table, reading, &cost)) {
            return false;
        }
        pd_profile_add_cost(reading->profile, sample, column->metric, cost);
    }
    return true;
}
