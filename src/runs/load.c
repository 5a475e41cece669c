#include "runs/load.h"

#include <sys/stat.h>

#include "base/parallel.h"
#include "model/contexts.h"
#include "runs/calibrate.h"
#include "runs/copies.h"
#include "source/mapping.h"

struct read_run {
    struct pd_profile *profile;
    size_t set;
    bool is_exact;
    struct pd_fingerprint fingerprint;
};

/* The reading of one input. */
struct task {
    const struct pd_input *input;
    size_t set;
    PD_ARRAY(struct read_run) runs;
    pd_warnings warnings;
    struct pd_error *error; /* NULL if all went well */
};

struct loading {
    struct pd_run_set *sets;
    struct pd_seen_runs *seen; /* by set */
    const struct pd_load_plan *plan;
    struct pd_mapping *mapping;
    PD_ARRAY(struct task) tasks;
    pd_warnings *warnings;
    struct pd_error *error;
};

static const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool may_have_copies(const struct pd_load_plan *plan, const struct task *task) {
    return plan->sources[task->set].inputs.count > 1;
}

/* Does all that needs no other run. `index` is the run's place in its file. */
static void prepare_run(const struct pd_load_plan *plan, struct task *task, struct pd_profile *profile, size_t index) {
    struct read_run run = {.set = plan->splits_columns ? index % 2 : task->set};
    double length_ns = plan->sources[run.set].length_ns > 0 ? plan->sources[run.set].length_ns : task->input->length_ns;
    profile->length_ns = length_ns > 0 ? length_ns : profile->length_ns;
    enum pd_kind kind = profile->metrics.items[pd_profile_default_metric(profile)].kind;
    run.is_exact = (plan->kind ? *plan->kind : kind) == PD_KIND_EXACT;
    if (may_have_copies(plan, task)) {
        run.fingerprint = pd_run_fingerprint(profile, index, run.is_exact);
    }
    pd_calibrate(profile);
    run.profile = profile;
    if (plan->estimates_stacks && profile->shape == PD_SHAPE_GRAPH) {
        run.profile = pd_estimate_stacks(profile, PD_NONE, *plan->estimates_stacks);
        pd_profile_free(profile);
    }
    PD_PUSH(task->runs, run);
}

static bool take_runs(const struct pd_load_plan *plan, struct task *task, pd_profiles *runs, struct pd_error *error) {
    const char *name = input_name(task->input->path);
    size_t selected = plan->splits_columns ? 0 : plan->selected_run;
    if (selected > runs->count) {
        return pd_fail(error, "%s: there is no run %zu; it holds %zu", name, selected, runs->count);
    }
    size_t empty = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (selected && selected != i + 1) {
            continue;
        }
        if (pd_profile_has_cost(runs->items[i])) {
            prepare_run(plan, task, runs->items[i], i);
            runs->items[i] = NULL;
        } else if (selected || plan->splits_columns) {
            return pd_fail(error, "%s: %s %zu holds no cost", name, selected ? "run" : "column", i + 1);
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

static void read_input(void *context, size_t index) {
    const struct loading *loading = context;
    const struct pd_load_plan *plan = loading->plan;
    struct task *task = &loading->tasks.items[index];
    struct pd_read_options options = plan->sources[task->set].options;
    options.jobs = loading->tasks.count < plan->jobs ? plan->jobs / loading->tasks.count : 1;
    pd_profiles runs = {0};
    struct pd_error error;
    enum pd_read_outcome outcome = pd_input_read(task->input, &options, &runs, &task->warnings, &error);
    if (outcome == PD_READ_UNKNOWN_FORMAT && task->input->is_optional) {
        pd_warn(&task->warnings, PD_WARNING_SKIPPED_INPUT, task->input->path, 0, "skipped, as it is no known profile");
    } else if (outcome != PD_READ_DONE || !take_runs(plan, task, &runs, &error)) {
        task->error = PD_NEW(struct pd_error, 1);
        *task->error = error;
    }
    PD_EACH (run, runs) {
        pd_profile_free(*run);
    }
    PD_RELEASE(runs);
}

/* A copy of exact counts misleads no test, so it stays. */
static bool is_left_out_as_copy(struct loading *loading, const struct task *task, const struct read_run *run) {
    const char *path = task->input->path;
    const char *original = may_have_copies(loading->plan, task)
                               ? pd_find_original(&loading->seen[run->set], run->fingerprint, path)
                               : NULL;
    if (original) {
        pd_warn(loading->warnings, PD_WARNING_DUPLICATE_RUN, input_name(path), 0, "it holds the same run as %s%s",
                input_name(original), run->is_exact ? "" : ", which is counted once");
    }
    return original && !run->is_exact;
}

/* Takes over the profile. */
static struct pd_profile *with_source_maps(const struct loading *loading, const struct pd_input *input, size_t set,
                                           struct pd_profile *profile) {
    if (loading->plan->ignores_source_maps) {
        return profile;
    }
    struct pd_run_origin origin = {set, strcmp(input->path, "-") == 0 ? NULL : input->path,
                                   loading->plan->sources[set].directories};
    PD_EACH (url, input->mapped_scripts) {
        pd_mapping_add_recorded(loading->mapping, *url, origin);
    }
    struct pd_profile *mapped = pd_map_profile(loading->mapping, profile, origin);
    if (mapped) {
        pd_profile_free(profile);
    }
    return mapped ? mapped : profile;
}

static bool add_runs(void *context, size_t index) {
    struct loading *loading = context;
    struct task *task = &loading->tasks.items[index];
    pd_warnings_take(loading->warnings, &task->warnings);
    if (task->error) {
        *loading->error = *task->error;
        return false;
    }
    PD_EACH (run, task->runs) {
        bool is_left_out = is_left_out_as_copy(loading, task, run);
        struct pd_profile *profile = run->profile;
        struct pd_run_set *set = &loading->sets[run->set];
        run->profile = NULL;
        if (is_left_out) {
            pd_profile_free(profile);
            continue;
        }
        profile = with_source_maps(loading, task->input, run->set, profile);
        /* Every run has new thread ids. Kept apart, they would make the sum grow with the number of runs. */
        if (set->sum && !loading->plan->keeps_thread_ids && profile->shape == PD_SHAPE_STACKS) {
            pd_profile_forget_thread_ids(profile);
        }
        if (!pd_run_set_add(set, profile, input_name(task->input->path), loading->error)) {
            return false;
        }
    }
    return true;
}

static bool check_has_runs(const struct loading *loading, size_t set) {
    if (loading->sets[set].runs.count) {
        return true;
    }
    char *formats = pd_format_names();
    pd_error_set(loading->error, "%s: neither it nor a file beside it is a profile; profdiff reads %s",
                 PD_LAST(loading->plan->sources[set].inputs).path, formats);
    free(formats);
    return false;
}

static bool read_sets(struct pd_run_set *sets, const struct pd_load_plan *plan, struct pd_mapping *mapping,
                      pd_warnings *warnings, struct pd_error *error) {
    struct loading loading = {.sets = sets,
                              .seen = PD_NEW(struct pd_seen_runs, plan->set_count),
                              .plan = plan,
                              .mapping = mapping,
                              .warnings = warnings,
                              .error = error};
    for (size_t set = 0; set < plan->set_count; set++) {
        PD_EACH (input, plan->sources[set].inputs) {
            PD_PUSH(loading.tasks, (struct task){.input = input, .set = set});
        }
    }
    bool done = pd_parallel_for(loading.tasks.count, plan->jobs, read_input, add_runs, &loading);
    PD_EACH (task, loading.tasks) {
        PD_EACH (run, task->runs) {
            pd_profile_free(run->profile);
        }
        PD_RELEASE(task->runs);
        pd_warnings_release(&task->warnings);
        free(task->error);
    }
    for (size_t set = 0; set < plan->set_count; set++) {
        done = done && check_has_runs(&loading, set);
        pd_seen_runs_release(&loading.seen[set]);
    }
    PD_RELEASE(loading.tasks);
    free(loading.seen);
    return done;
}

static bool can_read_again(const struct pd_load_plan *plan) {
    for (size_t set = 0; set < plan->set_count; set++) {
        PD_EACH (input, plan->sources[set].inputs) {
            struct stat status;
            if (strcmp(input->path, "-") == 0 || stat(input->path, &status) != 0 ||
                !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
                return false;
            }
        }
    }
    return true;
}

bool pd_load_run_sets(struct pd_run_set *sets, const struct pd_load_plan *plan, pd_warnings *warnings,
                      struct pd_error *error) {
    struct pd_mapping *mapping = pd_mapping_new();
    pd_warnings of_reading = {0};
    bool done = read_sets(sets, plan, mapping, &of_reading, error);
    if (done && can_read_again(plan) && pd_mapping_retract(mapping)) {
        for (size_t set = 0; set < plan->set_count; set++) {
            pd_run_set_release(&sets[set]);
            sets[set] = (struct pd_run_set){0};
        }
        pd_warnings_release(&of_reading);
        done = read_sets(sets, plan, mapping, &of_reading, error);
    }
    pd_warnings_take(warnings, &of_reading);
    pd_mapping_warn(mapping, warnings);
    pd_mapping_free(mapping);
    if (done) {
        pd_run_sets_finish(sets, plan->set_count, plan->renames, plan->jobs);
    }
    if (done && plan->renames && !sets[0].aliases.was_renamed && !sets[plan->set_count - 1].aliases.was_renamed) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--rename matches no function");
    }
    return done;
}
