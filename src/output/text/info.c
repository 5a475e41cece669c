/* What a profile holds: its format, runs, metrics, threads and labels. */
#include "output/text/phrases.h"

static void write_thread_table(struct pd_grid *grid, const struct pd_study *study, const pd_thread_costs *threads) {
    pd_grid_column(grid, "thread", PD_COLUMN_NAMES);
    pd_grid_column(grid, "id", PD_COLUMN_WORDS);
    pd_grid_column(grid, "cost", PD_COLUMN_FIGURES);
    size_t count = threads->count < grid->listing->limit ? threads->count : grid->listing->limit;
    for (size_t i = 0; i < count; i++) {
        const struct pd_thread_cost *thread = &threads->items[i];
        pd_grid_name(grid, thread->label);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        if (thread->id.size) {
            pd_grid_name(grid, thread->id);
        }
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_grid_cell(grid, pd_amount(thread->cost, study->metrics.items[study->chosen].unit).text);
    }
    pd_grid_end_table(grid);
    pd_write_left_out(grid, study, threads->count - count, "thread");
}

/* The limit applies to each key separately. */
static void write_label_table(struct pd_grid *grid, const struct pd_study *study) {
    const struct pd_study_metric *metric = &study->metrics.items[study->chosen];
    pd_label_costs labels = pd_profile_labels(study->sides[0].sum, metric->ids[0]);
    pd_grid_column(grid, "label", PD_COLUMN_WORDS);
    pd_grid_column(grid, "value", PD_COLUMN_NAMES);
    pd_grid_column(grid, "cost", PD_COLUMN_FIGURES);
    size_t left_out = 0;
    for (size_t i = 0, first = 0; i < labels.count; i++) {
        first = pd_text_equal(labels.items[i].key, labels.items[first].key) ? first : i;
        if (i - first >= grid->listing->limit) {
            left_out++;
            continue;
        }
        pd_grid_name(grid, labels.items[i].key);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_grid_name(grid, labels.items[i].value);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_grid_cell(grid,
                     pd_amount(pd_figure_of_sum(pd_study_chosen(study), 0, labels.items[i].cost), metric->unit).text);
    }
    pd_grid_end_table(grid);
    pd_write_left_out(grid, study, left_out, "label");
    PD_RELEASE(labels);
}

void pd_write_info_table(const struct pd_listing *listing, const struct pd_study *study,
                         const pd_thread_costs *threads) {
    const struct pd_profile *sum = study->sides[0].sum;
    struct pd_grid grid = {.listing = listing};
    pd_grid_say(&grid, "%s (%s), %zu run%s, %s %s%s", sum->format, pd_profile_shape_name(sum), study->sides[0].runs,
                pd_plural(study->sides[0].runs), pd_amount((double)study->rows.count, PD_UNIT_COUNT).text,
                pd_row_noun(study), pd_plural(study->rows.count));
    pd_grid_end_paragraph(&grid, PD_TONE_STRONG);
    for (size_t i = 0; i < PD_COUNT_OF(PD_COMMON_KEYS); i++) {
        if (pd_metadata_get(&sum->metadata, PD_COMMON_KEYS[i]).size) {
            pd_grid_say(&grid, "%s: ", PD_COMMON_KEYS[i]);
            pd_grid_name(&grid, pd_metadata_get(&sum->metadata, PD_COMMON_KEYS[i]));
            pd_grid_end_paragraph(&grid, PD_TONE_PLAIN);
        }
    }
    double duration_ns = pd_run_set_duration_ns(study->sides[0].set);
    if (duration_ns > 0) {
        pd_grid_say(&grid, "length: %s",
                    pd_amount(pd_figure_of_sum(pd_study_chosen(study), 0, duration_ns), PD_UNIT_NANOSECONDS).text);
        pd_grid_end_paragraph(&grid, PD_TONE_PLAIN);
    }
    pd_grid_column(&grid, "metric", PD_COLUMN_NAMES);
    pd_grid_column(&grid, "total", PD_COLUMN_FIGURES);
    pd_grid_column(&grid, "unit", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "kind", PD_COLUMN_WORDS);
    for (size_t i = 0; i < study->metrics.count; i++) {
        const struct pd_study_metric *metric = &study->metrics.items[i];
        pd_grid_name(&grid, pd_text_of(metric->name));
        pd_grid_say(&grid, "%s%s", pd_metric_per_phrase(study, i), i == study->chosen ? " (default)" : "");
        pd_grid_end_cell(&grid, PD_TONE_PLAIN);
        pd_grid_cell(&grid, pd_amount(pd_overall_figure((struct pd_selection){study, i}, 0), metric->unit).text);
        pd_grid_cell(&grid, pd_unit_name(metric->unit));
        pd_grid_cell(&grid, pd_kind_name(metric->kind));
    }
    pd_grid_end_table(&grid);
    write_thread_table(&grid, study, threads);
    write_label_table(&grid, study);
    if (study->warnings.count) {
        pd_grid_say(&grid, "Warnings:");
        PD_EACH (warning, study->warnings) {
            pd_grid_say(&grid, " %s", pd_warning_name(warning->code));
        }
        pd_grid_end_paragraph(&grid, PD_TONE_DOUBTFUL);
    }
    pd_grid_release(&grid);
}
