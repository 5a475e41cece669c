/* What a profile holds: its format, runs, metrics, threads and labels. */
#include "output/data/document.h"

static void write_metric(struct pd_fields *fields, const struct pd_study *study, size_t index) {
    const struct pd_study_metric *metric = &study->metrics.items[index];
    double period = study->sides[0].sum->metrics.items[metric->ids[0]].period;
    pd_fields_open_row(fields);
    pd_fields_string(fields, "name", metric->name);
    pd_fields_string(fields, "unit", pd_unit_name(metric->unit));
    pd_fields_string(fields, "kind", pd_kind_name(metric->kind));
    pd_fields_number(fields, "total", pd_overall_figure((struct pd_selection){study, index}, 0));
    pd_fields_number(fields, "period", period > 0 ? period : PD_UNKNOWN);
    pd_fields_bool(fields, "default", index == study->chosen);
    pd_fields_close_row(fields);
}

static void write_labels(struct pd_fields *fields, const struct pd_study *study) {
    pd_label_costs labels = pd_profile_labels(study->sides[0].sum, study->metrics.items[study->chosen].ids[0]);
    pd_fields_open_list(fields, "labels");
    PD_EACH (label, labels) {
        pd_fields_open_row(fields);
        pd_fields_text(fields, "key", label->key);
        pd_fields_text(fields, "value", label->value);
        pd_fields_number(fields, "total", pd_figure_of_sum(pd_study_chosen(study), 0, label->cost));
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
    PD_RELEASE(labels);
}

static void write_details(struct pd_fields *fields, const struct pd_study *study, const pd_thread_costs *threads) {
    const struct pd_profile *sum = study->sides[0].sum;
    pd_fields_string(fields, "shape", pd_profile_shape_name(sum));
    pd_fields_number(fields, "function_count", (double)study->rows.count);
    double duration_ns = pd_run_set_duration_ns(study->sides[0].set);
    pd_fields_number(fields, "length",
                     duration_ns > 0 ? pd_figure_of_sum(pd_study_chosen(study), 0, duration_ns) : PD_UNKNOWN);
    for (size_t i = 0; i < PD_COUNT_OF(PD_COMMON_KEYS); i++) {
        pd_fields_optional_text(fields, PD_COMMON_KEYS[i], pd_metadata_get(&sum->metadata, PD_COMMON_KEYS[i]));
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
    write_labels(fields, study);
}

void pd_write_info_data(const struct pd_listing *listing, const struct pd_study *study,
                        const pd_thread_costs *threads) {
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
