/* What a profile holds: its format, runs, metrics and threads. */
#include "output/data/document.h"
#include "output/text/phrases.h"

static const char *const KEYS[] = {PD_KEY_EVENT, PD_KEY_HOST, PD_KEY_COMMAND, PD_KEY_URL};

static const char *shape_name(const struct pd_profile *profile) {
    if (profile->shape == PD_SHAPE_STACKS) {
        return "stacks";
    }
    return profile->edges.count ? "call-graph" : "flat";
}

static double metric_total(const struct pd_study *study, size_t metric) {
    return pd_overall_figure((struct pd_selection){.study = study, .metric = metric}, 0);
}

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

static void write_table(const struct pd_listing *listing, const struct pd_study *study,
                        const pd_thread_costs *threads) {
    const struct pd_profile *sum = study->sides[0].sum;
    struct pd_grid grid = {.listing = listing};
    pd_grid_say(&grid, "%s (%s), %zu run%s, %s %s%s", sum->format, shape_name(sum), study->sides[0].runs,
                pd_plural(study->sides[0].runs), pd_amount((double)study->rows.count, PD_UNIT_COUNT).text,
                pd_row_noun(study), pd_plural(study->rows.count));
    pd_grid_end_paragraph(&grid, PD_TONE_STRONG);
    for (size_t i = 0; i < PD_COUNT_OF(KEYS); i++) {
        if (pd_metadata_get(&sum->metadata, KEYS[i]).size) {
            pd_grid_say(&grid, "%s: ", KEYS[i]);
            pd_grid_name(&grid, pd_metadata_get(&sum->metadata, KEYS[i]));
            pd_grid_end_paragraph(&grid, PD_TONE_PLAIN);
        }
    }
    pd_grid_column(&grid, "metric", PD_COLUMN_NAMES);
    pd_grid_column(&grid, "total", PD_COLUMN_FIGURES);
    pd_grid_column(&grid, "unit", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "kind", PD_COLUMN_WORDS);
    for (size_t i = 0; i < study->metrics.count; i++) {
        const struct pd_study_metric *metric = &study->metrics.items[i];
        pd_grid_name(&grid, pd_text_of(metric->name));
        pd_grid_say(&grid, "%s", i == study->chosen ? " (default)" : "");
        pd_grid_end_cell(&grid, PD_TONE_PLAIN);
        pd_grid_cell(&grid, pd_amount(metric_total(study, i), metric->unit).text);
        pd_grid_cell(&grid, pd_unit_name(metric->unit));
        pd_grid_cell(&grid, pd_kind_name(metric->kind));
    }
    pd_grid_end_table(&grid);
    write_thread_table(&grid, study, threads);
    if (study->warnings.count) {
        pd_grid_say(&grid, "Warnings:");
        PD_EACH (warning, study->warnings) {
            pd_grid_say(&grid, " %s", pd_warning_name(warning->code));
        }
        pd_grid_end_paragraph(&grid, PD_TONE_DOUBTFUL);
    }
    pd_grid_release(&grid);
}

static void write_metric(struct pd_fields *fields, const struct pd_study *study, size_t index) {
    const struct pd_study_metric *metric = &study->metrics.items[index];
    double period = study->sides[0].sum->metrics.items[metric->ids[0]].period;
    pd_fields_open_row(fields);
    pd_fields_string(fields, "name", metric->name);
    pd_fields_string(fields, "unit", pd_unit_name(metric->unit));
    pd_fields_string(fields, "kind", pd_kind_name(metric->kind));
    pd_fields_number(fields, "total", metric_total(study, index));
    pd_fields_number(fields, "period", period > 0 ? period : PD_UNKNOWN);
    pd_fields_bool(fields, "default", index == study->chosen);
    pd_fields_close_row(fields);
}

static void write_details(struct pd_fields *fields, const struct pd_study *study, const pd_thread_costs *threads) {
    const struct pd_profile *sum = study->sides[0].sum;
    pd_fields_string(fields, "shape", shape_name(sum));
    pd_fields_number(fields, "function_count", (double)study->rows.count);
    for (size_t i = 0; i < PD_COUNT_OF(KEYS); i++) {
        pd_fields_optional_text(fields, KEYS[i], pd_metadata_get(&sum->metadata, KEYS[i]));
    }
    pd_fields_open_list(fields, "threads");
    PD_EACH (thread, *threads) {
        pd_fields_open_row(fields);
        pd_fields_text(fields, "name", thread->label);
        pd_fields_optional_text(fields, "id", thread->id);
        pd_fields_number(fields, "total", thread->cost);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

void pd_write_info(const struct pd_listing *listing, const struct pd_study *study, const pd_thread_costs *threads) {
    if (pd_listing_is_for_people(listing)) {
        write_table(listing, study, threads);
        return;
    }
    struct pd_fields fields = pd_document_start(listing, study);
    if (pd_fields_are_json(&fields)) {
        write_details(&fields, study, threads);
    } else {
        write_metric(&fields, study, 0);
    }
    pd_document_start_rows(&fields, "metrics");
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        write_metric(&fields, study, metric);
    }
    pd_document_finish(&fields);
}
