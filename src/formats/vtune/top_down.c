/* A call tree with one blank of indent per level, under a root named `Total`:
 *
 *     Function Stack,CPU Time:Total,CPU Time:Self,Module
 *     Total,100.0,0.0,[Unknown]
 *      main,100.0,0.25,app
 *       "hash<int, char>",75.0,0.75,app
 *
 * Totals are percentages, unless the report was made with -show-as values. */
#include "formats/vtune/reports.h"

struct row {
    pd_id stack;
    double total;
    double sum_above; /* of the self costs in earlier rows */
};

struct tree {
    struct pd_reading *reading;
    struct pd_vtune_table *table;
    struct pd_vtune_columns *columns;
    PD_ARRAY(struct row) path; /* the latest row and its ancestors */
    double root_total;
    double sum; /* of self costs so far */
};

static bool is_share(const struct tree *tree) {
    return tree->root_total == (tree->columns->total.unit == PD_UNIT_NANOSECONDS ? 100e9 : 100);
}

/* Without a Self column, a row's self cost is its total minus its children's totals. */
static bool add_total_only(struct tree *tree, pd_id stack, double total) {
    struct pd_profile *profile = tree->reading->profile;
    struct pd_vtune_column *column = &tree->columns->total;
    if (column->metric == PD_NONE && is_share(tree)) {
        char *name = pd_format("%.*s (%%)", PD_SHOW(column->name));
        column->metric = pd_profile_metric(profile, pd_text_of(name), PD_UNIT_COUNT, PD_KIND_TRACED);
        free(name);
    } else if (column->metric == PD_NONE && !pd_vtune_add_metric(tree->reading, column)) {
        return false;
    }
    pd_profile_add_sample(profile, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, PD_VALUES({column->metric, total})});
    if (stack != PD_ROOT) {
        pd_id parent = profile->stacks.nodes.items[stack].parent;
        pd_profile_add_sample(profile,
                              (struct pd_new_sample){parent, PD_EMPTY_CONTEXT, PD_VALUES({column->metric, -total})});
    }
    return true;
}

static bool finish_total_only(struct tree *tree) {
    struct pd_reading *reading = tree->reading;
    struct pd_vtune_column column = tree->columns->total;
    if (column.metric == PD_NONE) {
        return true;
    }
    PD_EACH (cost, reading->profile->metrics.items[column.metric].sample_costs) {
        if (*cost < -0.05 * tree->root_total) {
            return pd_reading_fail_file(reading, "the totals of a row's children exceed its own; expected a call tree");
        }
        /* Rounded children may come to a little more than their parent. */
        *cost = fmax(*cost, 0) / (is_share(tree) && column.unit == PD_UNIT_NANOSECONDS ? 1e9 : 1);
    }
    return true;
}

/* -limit drops the last rows. The totals of their ancestors then disagree with the self costs below them. */
static void check_completeness(const struct tree *tree) {
    double rounding = tree->columns->total.unit == PD_UNIT_NANOSECONDS ? 1e6 : 0;
    PD_EACH (row, tree->path) {
        double expected = row->total / tree->root_total * tree->sum;
        if (fabs(tree->sum - row->sum_above - expected) > 0.01 * tree->sum + rounding) {
            pd_reading_warn(
                tree->reading, PD_WARNING_PARTIAL_LISTING, 0,
                "the totals include rows that are missing from the report; it was cut short or made with -limit");
        }
    }
}

static bool find_stack(struct tree *tree, pd_id *stack) {
    struct pd_profile *profile = tree->reading->profile;
    size_t depth = tree->table->indent;
    if (depth > tree->path.count) {
        return pd_reading_fail(tree->reading, "the row is indented by %zu, but the row above allows at most %zu", depth,
                               tree->path.count);
    }
    bool is_root = !depth && pd_text_is(pd_csv_cell(&tree->table->csv, tree->columns->name), "Total");
    if (!depth && tree->path.count && (is_root || tree->path.items[0].stack == PD_ROOT)) {
        return pd_reading_fail(tree->reading, "expected an indented row under 'Total'; the leading blanks give the "
                                              "tree its shape, so save the file with them");
    }
    *stack = PD_ROOT;
    if (!is_root) {
        pd_id frame = pd_profile_plain_frame(profile, pd_vtune_row_function(tree->columns, tree->table, profile));
        *stack = pd_stacks_push(&profile->stacks, depth ? tree->path.items[depth - 1].stack : PD_ROOT, frame);
    }
    return true;
}

static bool add_row(struct tree *tree) {
    struct pd_reading *reading = tree->reading;
    struct pd_vtune_columns *columns = tree->columns;
    struct row row = {.sum_above = tree->sum};
    if (!find_stack(tree, &row.stack) ||
        (columns->total.position != PD_NONE && !pd_vtune_row_cost(&columns->total, tree->table, reading, &row.total))) {
        return false;
    }
    tree->path.count = tree->table->indent;
    PD_PUSH(tree->path, row);
    tree->root_total = row.stack == PD_ROOT ? row.total : tree->root_total;
    if (!columns->selves.count) {
        return (tree->path.items[0].stack == PD_ROOT || pd_reading_fail(reading, "expected the root, 'Total'")) &&
               add_total_only(tree, row.stack, row.total);
    }
    double self;
    if (!pd_vtune_row_cost(&columns->selves.items[0], tree->table, reading, &self)) {
        return false;
    }
    tree->sum += self;
    return pd_vtune_row_add_selves(columns, tree->table, reading,
                                   pd_profile_sample(reading->profile, row.stack, PD_EMPTY_CONTEXT));
}

bool pd_vtune_read_top_down(struct pd_reading *reading, struct pd_vtune_table *table,
                            struct pd_vtune_columns *columns) {
    if (columns->name != 0) {
        return pd_reading_fail(reading, "expected 'Function Stack' in the first column, as in a top-down report");
    }
    struct tree tree = {.reading = reading, .table = table, .columns = columns};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        enum pd_row_outcome outcome = pd_vtune_table_split(table, reading, line);
        done = outcome == PD_ROW_DATA ? add_row(&tree) : outcome == PD_ROW_SKIPPED;
    }
    if (done && columns->selves.count && tree.root_total > 0) {
        check_completeness(&tree);
    }
    PD_RELEASE(tree.path);
    return done && (columns->selves.count || finish_total_only(&tree));
}
