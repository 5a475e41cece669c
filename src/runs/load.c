#include "runs/load.h"

#include <sys/stat.h>

#include "base/parallel.h"
#include "model/contexts.h"
#include "model/merge.h"
#include "runs/intake.h"
#include "source/mapping.h"

struct loading {
    struct pd_run_set *sets;
    struct pd_seen_runs *seen;  /* by set */
    struct pd_work_list *works; /* by set, and then the plan's */
    const struct pd_load_plan *plan;
    struct pd_mapping *mapping;
    PD_ARRAY(struct pd_intake) tasks;
    pd_warnings *warnings;
    struct pd_error *error;
};

static void read_input(void *context, size_t index) {
    const struct loading *loading = context;
    unsigned jobs = loading->plan->jobs;
    pd_take_in(&loading->tasks.items[index], loading->plan,
               loading->tasks.count < jobs ? jobs / loading->tasks.count : 1);
}

/* A copy of exact counts cannot mislead a test, so it is kept. */
static bool is_left_out_as_copy(struct loading *loading, const struct pd_intake *task, const struct pd_read_run *run) {
    const char *path = task->input->path;
    const char *original = pd_may_have_copies(loading->plan, task)
                               ? pd_find_original(&loading->seen[run->set], run->fingerprint, path)
                               : NULL;
    if (original) {
        pd_warn(loading->warnings, PD_WARNING_DUPLICATE_RUN, pd_input_name(task->input), 0,
                "it holds the same run as %s%s", pd_source_name(original),
                run->is_exact ? "" : ", which is counted once");
    }
    return original && !run->is_exact;
}

/* Takes over the profile. */
static struct pd_profile *with_source_maps(const struct loading *loading, const struct pd_input *input, size_t set,
                                           struct pd_profile *profile) {
    if (loading->plan->ignores_source_maps) {
        return profile;
    }
    /* Many versions count as the runs of one side. */
    struct pd_run_origin origin = {loading->plan->set_count == 2 ? set : 0, pd_input_file(input),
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

static double next_work(struct loading *loading, size_t set) {
    bool has_own = loading->works[set].counts.count;
    if (!has_own && set && loading->plan->sharing == PD_SHARED_RUNS) {
        loading->works[set] = loading->plan->work; /* the same runs again, so the list starts anew */
    }
    return pd_work_list_next(&loading->works[loading->works[set].counts.count ? set : loading->plan->set_count]);
}

/* Removes the timestamps from the profile, since a sum of many runs cannot hold them. */
static bool set_times_aside(const struct loading *loading, const struct pd_intake *task, struct pd_read_run *run) {
    struct pd_run_set *set = &loading->sets[run->set];
    const struct pd_input *typical = loading->plan->sources[task->set].typical;
    const char *name = pd_input_name(task->input);
    bool done = true;
    if (!set->timed_run && (!typical || typical == task->input) &&
        pd_expect_times(run->profile, name, "", &(struct pd_error){0})) {
        set->timed_run = PD_NEW(struct pd_run_set, 1);
        done = pd_run_set_add(set->timed_run, pd_profile_copy(run->profile), name, loading->error);
    }
    run->profile->detail.times = false;
    PD_RELEASE(run->profile->occurrences);
    PD_EACH (metric, run->profile->metrics) {
        PD_RELEASE(metric->occurrence_costs);
    }
    return done;
}

/* Takes over the run's profile, unless it is left out. */
static bool add_run(struct loading *loading, const struct pd_intake *task, struct pd_read_run *run) {
    const struct pd_load_plan *plan = loading->plan;
    struct pd_run_set *set = &loading->sets[run->set];
    double work = next_work(loading, run->set);
    if (!run->profile || (plan->wants_one_timed_run && set->sum) || is_left_out_as_copy(loading, task, run)) {
        return true;
    }
    run->profile = with_source_maps(loading, task->input, run->set, run->profile);
    if (plan->keeps_timed_run && !set_times_aside(loading, task, run)) {
        return false;
    }
    double divisor = pd_divide_run(run->profile, task->input, plan->per, work, loading->error);
    if (divisor == 0) {
        return false;
    }
    struct pd_profile *profile = run->profile;
    run->profile = NULL;
    /* Every run has new thread ids. Kept apart, they would make the sum grow with the number of runs. */
    if (set->sum && !plan->keeps_thread_ids && profile->shape == PD_SHAPE_STACKS) {
        pd_profile_forget_thread_ids(profile);
    }
    if (!pd_run_set_add(set, profile, pd_input_name(task->input), loading->error)) {
        return false;
    }
    PD_LAST(set->runs).divisor = divisor;
    return true;
}

static bool add_runs(void *context, size_t index) {
    struct loading *loading = context;
    struct pd_intake *task = &loading->tasks.items[index];
    pd_warnings_take(loading->warnings, &task->warnings);
    if (task->error) {
        *loading->error = *task->error;
        return false;
    }
    PD_EACH (run, task->runs) {
        if (!add_run(loading, task, run)) {
            return false;
        }
        pd_profile_free(run->profile);
        run->profile = NULL;
    }
    return true;
}

static bool check_has_runs(const struct loading *loading, size_t set) {
    if (loading->sets[set].runs.count) {
        return true;
    }
    PD_EACH (task, loading->tasks) {
        PD_EACH (run, task->runs) {
            if (run->set == set && run->why_idle) {
                return pd_fail(loading->error, "%s", run->why_idle);
            }
        }
    }
    return pd_fail(loading->error, "%s: neither it nor a file beside it is a profile; " PD_FORMATS_HINT,
                   PD_LAST(loading->plan->sources[loading->plan->sharing == PD_OWN_FILES ? set : 0].inputs).path);
}

/* Called once it is known that each idle run's side has other runs. */
static void warn_of_idle_runs(const struct loading *loading) {
    PD_EACH (task, loading->tasks) {
        PD_EACH (run, task->runs) {
            if (run->why_idle) {
                pd_warn(loading->warnings, PD_WARNING_IDLE_RUN, NULL, 0, "%s; left out as an idle run", run->why_idle);
            }
        }
    }
}

static bool read_sets(struct pd_run_set *sets, const struct pd_load_plan *plan, struct pd_mapping *mapping,
                      pd_warnings *warnings, struct pd_error *error) {
    struct loading loading = {.sets = sets,
                              .seen = PD_NEW(struct pd_seen_runs, plan->set_count),
                              .works = PD_NEW(struct pd_work_list, plan->set_count + 1),
                              .plan = plan,
                              .mapping = mapping,
                              .warnings = warnings,
                              .error = error};
    loading.works[plan->set_count] = plan->work;
    for (size_t set = 0; set < plan->set_count; set++) {
        loading.works[set] = plan->sources[set].work;
        PD_EACH (input, plan->sources[set].inputs) {
            PD_PUSH(loading.tasks, (struct pd_intake){.input = input, .set = set});
        }
    }
    bool done = pd_parallel_for(loading.tasks.count, plan->jobs, read_input, add_runs, &loading);
    for (size_t set = 0; set < plan->set_count; set++) {
        done = done && check_has_runs(&loading, set) && pd_work_list_check(&loading.works[set], error);
        pd_seen_runs_release(&loading.seen[set]);
    }
    done = done && pd_work_list_check(&loading.works[plan->set_count], error);
    if (done) {
        warn_of_idle_runs(&loading);
    }
    PD_EACH (task, loading.tasks) {
        pd_intake_release(task);
    }
    free(loading.works);
    PD_RELEASE(loading.tasks);
    free(loading.seen);
    return done;
}

static bool can_read_again(const struct pd_load_plan *plan) {
    for (size_t set = 0; set < plan->set_count; set++) {
        PD_EACH (input, plan->sources[set].inputs) {
            struct stat status;
            bool is_on_disk = pd_input_file(input) && stat(input->path, &status) == 0 &&
                              (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
            if (!is_on_disk && input->origin != PD_FROM_STORE) {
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
        for (size_t set = 0; set < plan->set_count; set++) {
            pd_profile_drop_indexes(sets[set].sum);
        }
        pd_run_sets_finish(sets, plan->set_count, plan->renames, plan->jobs);
    }
    if (done && plan->renames && !sets[0].aliases.was_renamed && !sets[plan->set_count - 1].aliases.was_renamed) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--rename matches no function");
    }
    return done;
}
