#include "output/page/timeline.h"

static void write_contexts(struct pd_fields *fields, const struct pd_profile *run, const struct pd_subsets *subsets) {
    pd_fields_open_list(fields, "contexts");
    for (pd_context_id context = 0; context < run->contexts.count; context++) {
        pd_fields_open(fields, NULL);
        pd_block_text(fields, "thread", pd_thread_label(run, context));
        pd_block_text(fields, "thread_id", pd_context_thread(run, context).id);
        pd_fields_open_list(fields, "subsets");
        for (size_t i = 0; i < subsets->offered.count; i++) {
            if (pd_subset_holds(subsets->offered.items[i], run, context)) {
                pd_fields_number(fields, NULL, (double)i + 1);
            }
        }
        pd_fields_close_list(fields);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

static void write_stacks(struct pd_fields *fields, const struct pd_side *side, const pd_id *ids) {
    pd_ids rows = {0};
    pd_ids parents = {0};
    for (pd_stack_id stack = 0; stack < side->sum->stacks.nodes.count; stack++) {
        PD_PUSH(rows, stack ? side->row_of[pd_profile_leaf_function(side->sum, stack)] : PD_NONE);
        PD_PUSH(parents, stack ? side->sum->stacks.nodes.items[stack].parent : PD_ROOT);
    }
    pd_fields_open(fields, "stacks");
    pd_block_ids(fields, "id", rows, ids);
    pd_block_ids(fields, "parent", parents, NULL);
    pd_fields_close(fields);
    PD_RELEASE(rows);
    PD_RELEASE(parents);
}

enum column { STACK, CONTEXT, STEP, LENGTH, COLUMN_COUNT };

/* A step is the time since the occurrence before, which compresses better than the time itself. */
static double value_of(const struct pd_profile *run, size_t index, enum column column) {
    const struct pd_occurrence *occurrence = &run->occurrences.items[index];
    switch (column) {
    case STACK:
        return run->samples.items[occurrence->sample].stack;
    case CONTEXT:
        return run->samples.items[occurrence->sample].context;
    case STEP:
        return index ? pd_ns_between(occurrence[-1].time_ns, occurrence->time_ns)
                     : pd_ns_between(run->covered.start_ns, occurrence->time_ns) + run->cut_ns;
    default:
        return (double)occurrence->length_ns;
    }
}

static void write_occurrences(struct pd_fields *fields, const struct pd_study *study) {
    static const char *const NAMES[COLUMN_COUNT] = {"stack", "context", "step", "length"};
    const struct pd_profile *run = study->sides[0].sum;
    for (enum column column = STACK; column < COLUMN_COUNT; column++) {
        pd_fields_open_list(fields, NAMES[column]);
        for (size_t i = 0; i < run->occurrences.count; i++) {
            pd_fields_number(fields, NULL, value_of(run, i, column));
        }
        pd_fields_close_list(fields);
    }
    pd_fields_open_list(fields, "metrics");
    PD_EACH (metric, study->metrics) {
        if (metric->is_peak) {
            continue;
        }
        pd_fields_open(fields, NULL);
        pd_block_text(fields, "name", pd_text_of(metric->name));
        pd_fields_open_list(fields, "cost");
        for (size_t i = 0; i < run->occurrences.count; i++) {
            pd_fields_number(fields, NULL, pd_metric_occurrence_cost(&run->metrics.items[metric->ids[0]], i));
        }
        pd_fields_close_list(fields);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

void pd_describe_timed_run(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids,
                           const struct pd_subsets *subsets) {
    const struct pd_profile *run = study->sides[0].sum;
    pd_block_text(fields, "name", pd_text_basename(pd_text_of(study->sides[0].set->runs.items->name)));
    pd_fields_number(fields, "start", run->cut_ns);
    pd_fields_number(fields, "end", run->cut_ns + pd_profile_duration_ns(run));
    write_contexts(fields, run, subsets);
    write_stacks(fields, &study->sides[0], ids);
    write_occurrences(fields, study);
}
