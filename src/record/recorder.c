#include "record/recorder.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>

#include "record/files.h"

bool pd_recorder_init(struct pd_recorder *recorder, const struct pd_record_plan *plan, size_t subject_count,
                      struct pd_error *error) {
    *recorder = (struct pd_recorder){.plan = *plan, .subject_count = subject_count};
    recorder->scratch = pd_supervisor_init(&recorder->supervisor, error) ? pd_scratch_new(error) : NULL;
    if (!recorder->scratch) {
        return false;
    }
    recorder->folder = pd_path_in(recorder->scratch, "raw");
    recorder->output = pd_path_in(recorder->folder, "profile");
    return true;
}

void pd_recorder_release(struct pd_recorder *recorder) {
    /* The first store made the directory that both are in. */
    for (size_t i = recorder->subject_count; i-- > 0;) {
        pd_target_release(&recorder->subjects[i].target);
        pd_store_close(&recorder->subjects[i].store);
        pd_warnings_release(&recorder->subjects[i].harvest.warnings);
    }
    pd_remove_tree(recorder->scratch);
    free(recorder->scratch);
    free(recorder->folder);
    free(recorder->output);
    pd_supervisor_release(&recorder->supervisor);
}

static bool empty_folder(const struct pd_recorder *recorder, struct pd_error *error) {
    pd_remove_tree(recorder->folder);
    return mkdir(recorder->folder, 0700) == 0 ||
           pd_fail(error, "cannot make the directory %s: %s", recorder->folder, strerror(errno));
}

static bool describe_runs(struct pd_recorder *recorder, size_t index, struct pd_error *error) {
    struct pd_subject *subject = &recorder->subjects[index];
    struct utsname system;
    uname(&system);
    char *settings = pd_profiler_describe_settings(recorder->profiler, &recorder->profilings[index].settings);
    const char *traits[PD_TRAIT_COUNT] = {
        [PD_TRAIT_COMMAND] = subject->target.text,
        [PD_TRAIT_REVISION] = subject->revision,
        [PD_TRAIT_PROFILER] = recorder->profiler->name,
        [PD_TRAIT_SETTINGS] = settings,
        [PD_TRAIT_HOST] = system.nodename,
        /* Two builds of one revision differ in the paths of their worktrees. */
        [PD_TRAIT_PROGRAM_HASH] = subject->revision ? NULL : subject->target.program_hash,
    };
    bool agrees = pd_store_expect(&subject->store, traits, error);
    free(settings);
    return agrees;
}

bool pd_recorder_prepare(struct pd_recorder *recorder, struct pd_error *error) {
    snprintf(recorder->activity, sizeof recorder->activity, "Trying the profiler");
    for (size_t i = 0; i < recorder->subject_count; i++) {
        recorder->profilings[i] = (struct pd_profiling){&recorder->supervisor, &recorder->subjects[i].target,
                                                        recorder->plan.settings, recorder->folder, recorder->output};
    }
    if (!empty_folder(recorder, error)) {
        return false;
    }
    recorder->profiler =
        pd_profiler_choose(recorder->profilings, recorder->subject_count, &recorder->passed_over, error);
    return recorder->profiler && describe_runs(recorder, 0, error) &&
           (recorder->subject_count == 1 || describe_runs(recorder, 1, error));
}

/* Releases `launch`. */
static bool execute(struct pd_recorder *recorder, const struct pd_subject *subject, const char *name,
                    struct pd_launch *launch, struct pd_job_result *result, struct pd_error *error) {
    pd_target_redirect(&subject->target, launch);
    struct pd_job job = pd_target_job(&subject->target, name, launch);
    job.timeout_ns = recorder->plan.timeout_ns;
    bool done = pd_supervise(&recorder->supervisor, &job, result, error);
    pd_launch_release(launch);
    return done;
}

static bool run_plainly(struct pd_recorder *recorder, const struct pd_subject *subject, struct pd_job_result *result,
                        struct pd_error *error) {
    struct pd_launch launch = {0};
    pd_string_list_add_from(&launch.words, &subject->target.launch.words, 0);
    if (recorder->profiler->plain_variable) {
        pd_string_list_add(&launch.environment, recorder->profiler->plain_variable);
    }
    char *name = pd_format("%s (%.200s)", subject->name, subject->target.text);
    bool done = execute(recorder, subject, name, &launch, result, error);
    if (done && result->status != 0 && !recorder->plan.ignores_failure) {
        pd_blame_job(&recorder->supervisor, name, result, error);
        done = pd_fail(error, "%s; --ignore-failure records it anyway", error->message);
    }
    free(name);
    return done;
}

static void set_calibration(const struct pd_recorder *recorder, struct pd_subject *subject) {
    enum pd_clock clock = recorder->profiler == &pd_profiler_template ? recorder->plan.settings.template_clock
                                                                      : recorder->profiler->clock;
    bool stands_for_time = subject->harvest.kind != PD_KIND_EXACT && subject->harvest.unit != PD_UNIT_BYTES;
    subject->store.manifest.calibration = stands_for_time ? clock : PD_CLOCK_NONE;
}

/* Most profilers take no notice of a failed write. */
static bool has_room(const struct pd_recorder *recorder, struct pd_error *error) {
    return !pd_disk_is_full(recorder->scratch) ||
           pd_fail(error, "no space is left for the profiler's output in %s; set TMPDIR", recorder->scratch);
}

static bool save_profiles(struct pd_recorder *recorder, size_t index, struct pd_recorded_run *run,
                          struct pd_error *error) {
    const struct pd_profiler *profiler = recorder->profiler;
    const struct pd_profiling *profiling = &recorder->profilings[index];
    struct pd_subject *subject = &recorder->subjects[index];
    return (!profiler->finish || profiler->finish(profiling, error)) && has_room(recorder, error) &&
           pd_harvest_run(&subject->harvest, profiler, profiling, &subject->store, run, error);
}

/* Leaves `run` without profiles if it is to be left out. */
static bool run_profiled(struct pd_recorder *recorder, size_t index, struct pd_recorded_run *run,
                         struct pd_error *error) {
    const struct pd_profiler *profiler = recorder->profiler;
    const struct pd_subject *subject = &recorder->subjects[index];
    struct pd_launch launch = {0};
    profiler->launch(&recorder->profilings[index], &launch);
    PD_PUSH(launch.environment, pd_format("PROFDIFF_OUTPUT=%s", recorder->output));
    char name[512];
    snprintf(name, sizeof name, "%s (%.200s) under %s%s", subject->name, subject->target.text,
             profiler == &pd_profiler_template ? "the " : "", profiler->name);
    struct pd_job_result result;
    if (!execute(recorder, subject, name, &launch, &result, error) || !has_room(recorder, error)) {
        return false;
    }
    run->profiled = result.times;
    /* A profile of a run that ended otherwise is not of the work that was timed. Some profilers always exit with 0. */
    bool ended_alike = result.status == run->exit_status || result.status == 0 || profiler->hides_exit_status;
    if (ended_alike && !save_profiles(recorder, index, run, error)) {
        return false;
    }
    if (run->profiles.count || (recorder->plan.ignores_failure && (run->exit_status || result.status))) {
        return true;
    }
    if (result.status) {
        pd_blame_job(&recorder->supervisor, name, &result, error);
        return false;
    }
    recorder->supervisor.blames_last_job = true;
    return pd_fail(error, "%s left no profile with any cost in it; %s", name,
                   profiler->rate_hz ? "if it ends too soon to be sampled, give it more work or use another --profiler"
                                     : "check that the profiler can see the program, and where it writes");
}

static char *time_stamp(void) {
    time_t now = time(NULL);
    struct tm parts;
    char text[32];
    return pd_text_copy((struct pd_text){text, strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))});
}

static bool record_run(struct pd_recorder *recorder, size_t index, struct pd_error *error) {
    struct pd_subject *subject = &recorder->subjects[index];
    struct pd_job_result plain;
    recorder->run_start_ns = pd_monotonic_ns();
    struct pd_recorded_run run = {.started = time_stamp()};
    bool done = empty_folder(recorder, error) && run_plainly(recorder, subject, &plain, error);
    if (done) {
        run.plain = plain.times;
        run.exit_status = plain.status;
        done = run_profiled(recorder, index, &run, error);
    }
    bool is_added = done && run.profiles.count;
    if (is_added) {
        set_calibration(recorder, subject);
        is_added = done = pd_store_commit(&subject->store, &run, error);
    }
    subject->attempted_runs++;
    subject->added_runs += is_added;
    subject->failed_runs += is_added && run.exit_status;
    subject->spent_ns += pd_monotonic_ns() - recorder->run_start_ns;
    if (!is_added) {
        pd_store_abandon(&subject->store, &run);
    }
    return done;
}

static bool warm_up(struct pd_recorder *recorder, struct pd_error *error) {
    for (size_t turn = 0; turn < recorder->plan.warmups * recorder->subject_count; turn++) {
        const struct pd_subject *subject = &recorder->subjects[turn % recorder->subject_count];
        snprintf(recorder->activity, sizeof recorder->activity, "Warming up %s", subject->name);
        struct pd_job_result unused;
        if (!run_plainly(recorder, subject, &unused, error)) {
            return false;
        }
    }
    return true;
}

bool pd_recorder_record(struct pd_recorder *recorder, struct pd_error *error) {
    if (!warm_up(recorder, error)) {
        return false;
    }
    size_t count = recorder->subject_count;
    for (size_t turn = 0; turn < recorder->plan.runs * count; turn++) {
        /* Base, head, head, base: steady drift then hits both alike, and neither always follows the other. */
        size_t index = (turn + turn / count) % count;
        snprintf(recorder->activity, sizeof recorder->activity, "Run %zu of %zu", turn + 1,
                 recorder->plan.runs * count);
        if (!record_run(recorder, index, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!recorder->subjects[i].added_runs) {
            return pd_fail(error, "%s failed every time without leaving a profile", recorder->subjects[i].name);
        }
    }
    return true;
}

double pd_recorder_time_left_ns(const struct pd_recorder *recorder) {
    double left_ns = recorder->run_start_ns - pd_monotonic_ns();
    for (size_t i = 0; i < recorder->subject_count; i++) {
        const struct pd_subject *subject = &recorder->subjects[i];
        const struct pd_subject *model = subject->attempted_runs ? subject : &recorder->subjects[0];
        if (!model->attempted_runs) {
            return PD_UNKNOWN;
        }
        left_ns +=
            model->spent_ns / (double)model->attempted_runs * (double)(recorder->plan.runs - subject->attempted_runs);
    }
    return fmax(0, left_ns);
}
