/* The metric can only be chosen once each side's first run is known. So those are read first, and the rest after. */
#include "runs/load.h"

#include "base/parallel.h"
#include "model/merge.h"
#include "read/read.h"
#include "runs/comparable.h"
#include "runs/metrics.h"
#include "runs/runs.h"
#include "runs/waiting.h"

/* The reading of one input. */
struct task {
    const struct pd_input *input;
    size_t side;
    PD_ARRAY(struct pd_run) runs;
    pd_warnings warnings;
    struct pd_error *error; /* NULL if all went well */
};

struct loading {
    struct pd_study *study;
    const struct pd_study_plan *plan;
    struct pd_error *error;
    PD_ARRAY(struct task) tasks;
    size_t started[2];            /* how many of each side's inputs have a task */
    struct pd_profile *firsts[2]; /* like each side's first run, but without its costs */
    const char *first_name;
    unsigned known_differences;
};

static bool has_paired_inputs(const struct pd_study_plan *plan) {
    return plan->side_count == 2 && !plan->sides[PD_HEAD].inputs.count;
}

static const char *input_name(const struct pd_input *input) {
    return strcmp(input->path, "-") == 0 ? "standard input" : input->path;
}

static void keep_run(const struct pd_study_plan *plan, struct task *task, size_t side, struct pd_profile *profile) {
    double length_ns = plan->sides[side].length_ns > 0 ? plan->sides[side].length_ns : task->input->length_ns;
    profile->length_ns = length_ns > 0 ? length_ns : profile->length_ns;
    pd_calibrate(profile);
    PD_PUSH(task->runs, (struct pd_run){pd_view_apply(&plan->view, profile), side, input_name(task->input)});
}

static bool keep_runs(const struct pd_study_plan *plan, struct task *task, pd_profiles *runs, struct pd_error *error) {
    const char *name = input_name(task->input);
    bool is_pair = has_paired_inputs(plan);
    if (plan->selected_run > runs->count) {
        return pd_fail(error, "%s: there is no run %zu; it holds %zu", name, plan->selected_run, runs->count);
    }
    size_t empty = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (plan->selected_run && plan->selected_run != i + 1 && !is_pair) {
            continue;
        }
        if (pd_profile_has_cost(runs->items[i])) {
            keep_run(plan, task, is_pair ? i % 2 : task->side, runs->items[i]);
            runs->items[i] = NULL;
        } else if (plan->selected_run || is_pair) {
            return pd_fail(error, "%s: %s %zu holds no cost", name, is_pair ? "column" : "run", i + 1);
        } else {
            empty++;
        }
    }
    if (empty) {
        pd_warn(&task->warnings, PD_WARNING_SKIPPED_INPUT, name, 0, "left out %zu of its %zu runs for holding no cost",
                empty, runs->count);
    }
    return true;
}

static void measure_runs(const struct loading *loading, struct task *task) {
    PD_EACH (run, task->runs) {
        pd_scale_to_periods(run->profile, loading->firsts[PD_BASE]);
        pd_run_measure(run, loading->study, loading->firsts[run->side]);
    }
}

static void read_input(void *context, size_t index) {
    struct loading *loading = context;
    struct task *task = &loading->tasks.items[index];
    struct pd_read_options options = loading->plan->sides[task->side].options;
    options.jobs = loading->tasks.count < loading->plan->jobs ? loading->plan->jobs / loading->tasks.count : 1;
    pd_profiles runs = {0};
    struct pd_error error;
    enum pd_read_outcome outcome = pd_input_read(task->input, &options, &runs, &task->warnings, &error);
    if (outcome == PD_READ_UNKNOWN_FORMAT && task->input->is_optional) {
        pd_warn(&task->warnings, PD_WARNING_SKIPPED_INPUT, task->input->path, 0, "skipped, as it is no known profile");
    } else if (outcome != PD_READ_DONE || !keep_runs(loading->plan, task, &runs, &error)) {
        task->error = PD_NEW(struct pd_error, 1);
        *task->error = error;
    } else if (loading->study->metrics.count) {
        measure_runs(loading, task);
    }
    PD_EACH (run, runs) {
        pd_profile_free(*run);
    }
    PD_RELEASE(runs);
}

static bool report_task(struct loading *loading, struct task *task) {
    pd_warnings_take(&loading->study->warnings, &task->warnings);
    if (task->error) {
        *loading->error = *task->error;
    }
    return !task->error;
}

static bool check_run(struct loading *loading, const struct pd_run *run) {
    const struct pd_study *study = loading->study;
    const struct pd_profile *first = loading->firsts[run->side];
    if (run->profile->shape != first->shape) {
        return pd_fail(loading->error, "%s: its format, %s, cannot be added to %s: one has stacks, the other calls",
                       run->name, run->profile->format, first->format);
    }
    const struct pd_study_metric *chosen = &study->metrics.items[study->chosen];
    size_t needed = isnan(run->costs.items[study->chosen].overall) ? study->chosen : chosen->tested_on;
    if (isnan(run->costs.items[needed].overall)) {
        char *names = pd_metric_names(run->profile);
        pd_error_set(loading->error, "%s: it lacks the metric '%s' of the runs before it; it has %s. Try --metric",
                     run->name, study->metrics.items[needed].name, names);
        free(names);
        return false;
    }
    if (!loading->plan->metric && run->profile->length_ns > 0 && !(first->length_ns > 0) &&
        chosen->kind != PD_KIND_EXACT) {
        return pd_fail(loading->error, "%s: it has a real length, but the first run of its side has none. Try --metric",
                       run->name);
    }
    pd_id metric = pd_find_like_metric(run->profile, &first->metrics.items[chosen->ids[run->side]]);
    pd_check_comparable((struct pd_named_run){loading->firsts[PD_BASE], loading->first_name, chosen->ids[PD_BASE]},
                        (struct pd_named_run){run->profile, run->name, metric}, &loading->known_differences,
                        &loading->study->warnings);
    return true;
}

static bool join_runs(void *context, size_t index) {
    struct loading *loading = context;
    struct task *task = &loading->tasks.items[index];
    if (!report_task(loading, task)) {
        return false;
    }
    PD_EACH (run, task->runs) {
        if (!check_run(loading, run)) {
            return false;
        }
        pd_run_join(run, loading->study);
        pd_run_release(run);
    }
    return true;
}

static void clear_tasks(struct loading *loading) {
    PD_EACH (task, loading->tasks) {
        PD_EACH (run, task->runs) {
            pd_run_release(run);
        }
        PD_RELEASE(task->runs);
        pd_warnings_release(&task->warnings);
        free(task->error);
    }
    PD_RELEASE(loading->tasks);
}

static bool add_next_task(struct loading *loading, size_t side) {
    const pd_inputs *inputs = &loading->plan->sides[side].inputs;
    if (loading->started[side] == inputs->count) {
        return false;
    }
    PD_PUSH(loading->tasks, (struct task){.input = &inputs->items[loading->started[side]++], .side = side});
    return true;
}

/* Leaves one task for each side that has inputs, and each has a run. */
static bool read_first_runs(struct loading *loading) {
    for (size_t side = 0; side < loading->plan->side_count; side++) {
        add_next_task(loading, side);
    }
    pd_parallel_for(loading->tasks.count, loading->plan->jobs, read_input, NULL, loading);
    for (size_t side = 0; side < loading->tasks.count; side++) {
        struct task *task = &loading->tasks.items[side];
        while (report_task(loading, task) && !task->runs.count) {
            const pd_inputs *inputs = &loading->plan->sides[side].inputs;
            if (loading->started[side] == inputs->count) {
                char *formats = pd_format_names();
                pd_error_set(loading->error, "%s: neither it nor a file beside it is a profile; profdiff reads %s",
                             task->input->path, formats);
                free(formats);
                return false;
            }
            task->input = &inputs->items[loading->started[side]++];
            read_input(loading, side);
        }
        if (task->error) {
            return false;
        }
    }
    return true;
}

static bool choose_metrics(struct loading *loading) {
    struct pd_study *study = loading->study;
    const struct pd_study_plan *plan = loading->plan;
    const struct pd_profile *firsts[2] = {NULL, NULL};
    PD_EACH (task, loading->tasks) {
        PD_EACH (run, task->runs) {
            if (!firsts[run->side]) {
                firsts[run->side] = run->profile;
                loading->firsts[run->side] = pd_profile_new_like(run->profile);
                loading->first_name = loading->first_name ? loading->first_name : run->name;
            }
        }
    }
    firsts[PD_HEAD] = firsts[plan->side_count - 1];
    if (!pd_choose_metrics(study, firsts, plan->metric, loading->error)) {
        return false;
    }
    struct pd_study_metric *chosen = &study->metrics.items[study->chosen];
    if (plan->overrides_kind) {
        chosen->kind = study->metrics.items[chosen->tested_on].kind = plan->kind;
    }
    PD_EACH (metric, study->metrics) {
        bool is_kept =
            plan->kept_runs == PD_KEEP_ALL_RUNS || (plan->kept_runs == PD_KEEP_CHOSEN_RUNS && metric == chosen);
        study->metrics.items[metric->tested_on].keeps_run_rows |= is_kept;
    }
    return true;
}

static void measure_task(void *context, size_t index) {
    struct loading *loading = context;
    measure_runs(loading, &loading->tasks.items[index]);
}

static bool is_in_every_run(const struct pd_study_metric *metric) {
    for (int side = 0; side < 2; side++) {
        PD_EACH (run, metric->runs[side]) {
            if (isnan(run->overall)) {
                return false;
            }
        }
    }
    return true;
}

static void drop_partial_metrics(struct pd_study *study) {
    pd_id *new_index = pd_ids_new(study->metrics.count);
    pd_id kept = 0;
    for (size_t i = 0; i < study->metrics.count; i++) {
        const struct pd_study_metric *metric = &study->metrics.items[i];
        if (is_in_every_run(metric) && is_in_every_run(&study->metrics.items[metric->tested_on])) {
            new_index[i] = kept++;
        }
    }
    for (size_t i = 0; i < study->metrics.count; i++) {
        struct pd_study_metric metric = study->metrics.items[i];
        if (new_index[i] == PD_NONE) {
            pd_study_metric_release(&metric);
        } else {
            metric.tested_on = new_index[metric.tested_on];
            study->metrics.items[new_index[i]] = metric;
        }
    }
    study->chosen = new_index[study->chosen];
    study->metrics.count = kept;
    free(new_index);
}

static bool check_filtered_sides(struct pd_study *study, struct pd_error *error) {
    bool has_base = pd_profile_has_cost(study->sides[0].sum);
    bool has_head = pd_profile_has_cost(study->sides[study->side_count - 1].sum);
    if (has_base != has_head) {
        pd_warn(&study->warnings, PD_WARNING_NOT_COMPARABLE, NULL, 0, "the filters leave nothing of the %s",
                has_base ? "head" : "base");
    }
    return has_base || has_head || pd_fail(error, "the filters (--thread, --focus, --ignore) leave no cost");
}

bool pd_study_load(struct pd_study *study, const struct pd_study_plan *plan, struct pd_error *error) {
    *study = (struct pd_study){.side_count = plan->side_count,
                               .per_run = plan->per_run || plan->side_count == 2,
                               .grouping = plan->view.grouping,
                               .split = plan->view.split,
                               .jobs = plan->jobs};
    struct loading loading = {
        .study = study, .plan = plan, .error = error, .known_differences = plan->commands_may_differ ? 1U << 2 : 0};
    bool done = read_first_runs(&loading) && choose_metrics(&loading) &&
                pd_parallel_for(loading.tasks.count, plan->jobs, measure_task, join_runs, &loading);
    clear_tasks(&loading);
    for (size_t side = 0; done && side < plan->side_count; side++) {
        while (add_next_task(&loading, side)) {
        }
    }
    done = done && pd_parallel_for(loading.tasks.count, plan->jobs, read_input, join_runs, &loading) &&
           check_filtered_sides(study, error);
    clear_tasks(&loading);
    pd_profile_free(loading.firsts[PD_BASE]);
    pd_profile_free(loading.firsts[PD_HEAD]);
    if (done) {
        pd_check_waiting(&plan->sides[PD_BASE].inputs, &plan->sides[PD_HEAD].inputs, &study->warnings);
        drop_partial_metrics(study);
        pd_study_pair_rows(study);
    }
    return done;
}
