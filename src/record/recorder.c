#include "record/recorder.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>

#include "record/blocking.h"
#include "record/files.h"
#include "record/review.h"
#include "record/saved_settings.h"
#include "record/work.h"

const char *pd_note_on_worktree(const struct pd_workload *workload) {
    if (!workload->commit) {
        return "";
    }
    return workload->snapshot_of ? "; its worktree has no files that git ignores, unless --build makes them"
                                 : "; its worktree has only committed files and what --build makes";
}

bool pd_recorder_init(struct pd_recorder *recorder, const struct pd_record_plan *plan, struct pd_error *error) {
    *recorder = (struct pd_recorder){.plan = *plan};
    recorder->plan.settings.has_work_pattern = plan->work_pattern != NULL;
    recorder->scratch = pd_supervisor_init(&recorder->supervisor, error) ? pd_scratch_new(error) : NULL;
    if (!recorder->scratch) {
        return false;
    }
    recorder->folder = pd_path_in(recorder->scratch, "raw");
    recorder->output = pd_path_in(recorder->folder, "profile");
    recorder->printed = pd_path_in(recorder->scratch, "printed");
    recorder->checkout = pd_checkout_read();
    return true;
}

bool pd_recorder_add(struct pd_recorder *recorder, struct pd_workload workload, const char *directory,
                     struct pd_error *error) {
    struct pd_recorded_side *side = &recorder->sides[recorder->side_count++];
    side->workload = workload;
    side->name = workload.role     ? pd_format("the %s command", workload.role)
                 : workload.commit ? pd_format("the command at %.12s", workload.commit)
                                   : pd_format("the command");
    return pd_recording_open(&side->recording, directory, error);
}

void pd_recorder_clear(struct pd_recorder *recorder) {
    /* In reverse order, since the first recording may have made the parent directory of both, and removes it if it is
     * empty. */
    for (size_t i = recorder->side_count; i-- > 0;) {
        if (recorder->profilings[i].state) {
            recorder->profiler->release(recorder->profilings[i].state);
            recorder->profilings[i].state = NULL;
        }
        free(recorder->sides[i].name);
        pd_target_release(&recorder->sides[i].target);
        pd_recording_close(&recorder->sides[i].recording);
        pd_warnings_release(&recorder->sides[i].summary.warnings);
        recorder->sides[i] = (struct pd_recorded_side){0};
    }
    recorder->side_count = 0;
    recorder->culprit = NULL;
    recorder->run_start_ns = 0;
}

void pd_recorder_release(struct pd_recorder *recorder) {
    pd_recorder_clear(recorder);
    pd_remove_tree(recorder->scratch);
    free(recorder->scratch);
    free(recorder->folder);
    free(recorder->output);
    free(recorder->printed);
    pd_checkout_release(&recorder->checkout);
    pd_supervisor_release(&recorder->supervisor);
}

static bool empty_folder(const struct pd_recorder *recorder, struct pd_error *error) {
    pd_remove_tree(recorder->folder);
    return mkdir(recorder->folder, 0700) == 0 ||
           pd_fail(error, "cannot make the directory %s: %s", recorder->folder, strerror(errno));
}

static bool describe_runs(struct pd_recorder *recorder, size_t index, struct pd_error *error) {
    struct pd_recorded_side *side = &recorder->sides[index];
    struct utsname system;
    uname(&system);
    char *settings = pd_profiler_describe_settings(recorder->profiler, &recorder->profilings[index].settings);
    const char *traits[PD_TRAIT_COUNT] = {
        [PD_TRAIT_COMMAND] = side->target.text,
        [PD_TRAIT_REVISION] = side->workload.commit,
        [PD_TRAIT_PROFILER] = recorder->profiler->name,
        [PD_TRAIT_SETTINGS] = settings,
        [PD_TRAIT_HOST] = system.nodename,
        /* No hash for a revision: two builds of it differ, because their worktrees have different paths. */
        [PD_TRAIT_PROGRAM_HASH] = side->workload.commit ? NULL : side->target.program_hash,
    };
    if (recorder->side_count == 2) {
        free(side->recording.manifest.other_command);
        side->recording.manifest.other_command = pd_format("%s", recorder->sides[1 - index].target.text);
    }
    bool agrees = pd_recording_expect(&side->recording, traits, error) &&
                  pd_recording_count_work(&side->recording, recorder->plan.work_pattern, error);
    free(settings);
    return agrees;
}

/* A line's cost is a mean over all runs, so either all runs of a recording have lines, or none has. */
static void decide_on_lines(struct pd_recorder *recorder, size_t index) {
    struct pd_recording *recording = &recorder->sides[index].recording;
    struct pd_profiler_settings *settings = &recorder->profilings[index].settings;
    if (!recording->manifest.runs.count) {
        recording->manifest.has_added_lines =
            recorder->profiler->adds_lines && settings->unwinding != PD_UNWIND_PERFS_OWN_DWARF;
    }
    settings->omits_lines = recorder->profiler->adds_lines && !recording->manifest.has_added_lines;
    if (settings->omits_lines && recorder->tell) {
        char *note = pd_format("%s was recorded without source lines, so the added runs have none; to get lines, "
                               "record into a new directory",
                               recording->directory);
        recorder->tell(recorder, note);
        free(note);
    }
}

static bool choose_profiler(struct pd_recorder *recorder, struct pd_error *error) {
    snprintf(recorder->activity, sizeof recorder->activity, "Trying the profiler");
    for (size_t i = 0; i < recorder->side_count; i++) {
        pd_adopt_saved_settings(&recorder->plan.settings, &recorder->sides[i].recording.manifest,
                                recorder->sides[i].target.text);
    }
    for (size_t i = 0; i < recorder->side_count; i++) {
        struct pd_recorded_side *side = &recorder->sides[i];
        const struct pd_manifest *saved = &side->recording.manifest;
        recorder->profilings[i] =
            (struct pd_profiling){.supervisor = &recorder->supervisor,
                                  .target = &side->target,
                                  .settings = recorder->plan.settings,
                                  .scratch = recorder->scratch,
                                  .folder = recorder->folder,
                                  .output = recorder->output,
                                  .timeout_ns = recorder->plan.timeout_ns,
                                  .warnings = &side->summary.warnings,
                                  .saved_work = saved->runs.count ? PD_LAST(saved->runs).plain.work : 0};
    }
    if (!empty_folder(recorder, error)) {
        return false;
    }
    struct pd_error passed_over = {""};
    recorder->profiler = pd_profiler_choose(recorder->profilings, recorder->side_count, &passed_over, error);
    bool done = recorder->profiler && describe_runs(recorder, 0, error) &&
                (recorder->side_count == 1 || describe_runs(recorder, 1, error));
    for (size_t i = 0; done && i < recorder->side_count; i++) {
        decide_on_lines(recorder, i);
    }
    if (done && passed_over.message[0] && recorder->tell) {
        char *note = pd_format("using %s, since %s", recorder->profiler->name, passed_over.message);
        recorder->tell(recorder, note);
        free(note);
    }
    return done;
}

/* Releases `launch`. `profiling` is NULL for a plain execution, which is one without the profiler. */
static bool execute(struct pd_recorder *recorder, const struct pd_recorded_side *side, const char *name,
                    struct pd_launch *launch, const struct pd_profiling *profiling, struct pd_job_result *result,
                    struct pd_error *error) {
    pd_target_redirect(&side->target, launch);
    struct pd_job job = pd_target_job(&side->target, name, launch);
    job.timeout_ns = recorder->plan.timeout_ns;
    if (side->recording.manifest.work_pattern || recorder->profiler->read_report) {
        job.output_path = recorder->printed;
    }
    bool done;
    if (!profiling) {
        done = pd_supervise_with_blocking(&recorder->supervisor, &job, result, error);
    } else if (recorder->profiler->supervise) {
        done = recorder->profiler->supervise(profiling, &job, result, error);
    } else {
        done = pd_supervise(&recorder->supervisor, &job, result, error);
    }
    pd_launch_release(launch);
    return done;
}

/* Reads the count of work from the output of the last execution. */
static bool count_work(const struct pd_recorder *recorder, const struct pd_recorded_side *side, const char *name,
                       bool is_plain, struct pd_job_result *result, struct pd_error *error) {
    if (recorder->profiler->read_report) {
        const struct pd_profiling *profiling = &recorder->profilings[side - recorder->sides];
        return recorder->profiler->read_report(profiling, recorder->printed, is_plain, result, error) ||
               pd_fail(error, "%s: %s", name, error->message);
    }
    const char *pattern = side->recording.manifest.work_pattern;
    return !pattern || pd_read_work(pattern, recorder->printed, pd_buffer_text(&recorder->supervisor.error_output),
                                    name, &result->times.work, error);
}

static bool run_plainly(struct pd_recorder *recorder, const struct pd_recorded_side *side, struct pd_job_result *result,
                        struct pd_error *error) {
    struct pd_launch launch = {0};
    pd_string_list_add_from(&launch.words, &side->target.launch.words, 0);
    if (recorder->profiler->plain_variable) {
        pd_string_list_add(&launch.environment, recorder->profiler->plain_variable);
    }
    char *name = pd_format("%s (%.200s)", side->name, side->target.text);
    bool done = execute(recorder, side, name, &launch, NULL, result, error);
    if (done && result->status != 0 && !recorder->plan.ignores_failure) {
        pd_blame_job(&recorder->supervisor, name, result, error);
        /* A missing file would have made the first run fail too. */
        done = pd_fail(error, "%s; --ignore-failure records it anyway%s", error->message,
                       side->added_runs ? "" : pd_note_on_worktree(&side->workload));
    }
    done = done && count_work(recorder, side, name, true, result, error);
    free(name);
    return done;
}

static void set_calibration(const struct pd_recorder *recorder, struct pd_recorded_side *side) {
    enum pd_clock clock = recorder->profilings->settings.clock;
    bool stands_for_time = side->summary.kind != PD_KIND_EXACT && side->summary.unit != PD_UNIT_BYTES;
    side->recording.manifest.calibration = stands_for_time ? clock : PD_CLOCK_NONE;
}

/* Most profilers ignore a failed write, so a full disk would go unnoticed. */
static bool has_room(const struct pd_recorder *recorder, struct pd_error *error) {
    return !pd_disk_is_full(recorder->scratch) ||
           pd_fail(error, "no space is left for the profiler's output in %s; set TMPDIR", recorder->scratch);
}

static bool save_profiles(struct pd_recorder *recorder, size_t index, struct pd_recorded_run *run,
                          struct pd_error *error) {
    const struct pd_profiler *profiler = recorder->profiler;
    const struct pd_profiling *profiling = &recorder->profilings[index];
    struct pd_recorded_side *side = &recorder->sides[index];
    return (!profiler->finish || profiler->finish(profiling, error)) && has_room(recorder, error) &&
           pd_collect_profiles(&side->summary, profiler, profiling, &side->recording, run, error);
}

/* If this succeeds and `run` has no profiles, the run is to be left out. */
static bool run_profiled(struct pd_recorder *recorder, size_t index, struct pd_recorded_run *run,
                         struct pd_error *error) {
    const struct pd_profiler *profiler = recorder->profiler;
    const struct pd_recorded_side *side = &recorder->sides[index];
    struct pd_launch launch = {0};
    profiler->launch(&recorder->profilings[index], &launch);
    PD_PUSH(launch.environment, pd_format("PROFDIFF_OUTPUT=%s", recorder->output));
    char name[512];
    snprintf(name, sizeof name, "%s (%.200s) under %s%s", side->name, side->target.text,
             profiler == &pd_profiler_template ? "the " : "", profiler->name);
    struct pd_job_result result;
    if (!execute(recorder, side, name, &launch, &recorder->profilings[index], &result, error) ||
        !has_room(recorder, error)) {
        return false;
    }
    /* If the profiled execution ended differently from the plain one, it did not do the work that was timed. Status 0
     * is accepted, since some profilers always exit with it. */
    bool ended_alike = result.status == run->exit_status || result.status == 0 || profiler->hides_exit_status;
    if (ended_alike &&
        !(count_work(recorder, side, name, false, &result, error) && save_profiles(recorder, index, run, error))) {
        return false;
    }
    run->profiled = result.times;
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

/* Both sides switch to frame pointers, so that their stacks stay comparable. */
static bool repeat_with_frame_pointers(struct pd_recorder *recorder, size_t index, struct pd_recorded_run *run,
                                       struct pd_error *error) {
    struct pd_recorded_side *side = &recorder->sides[index];
    pd_recording_remove_profiles(&side->recording, run);
    side->summary = (struct pd_profile_summary){.warnings = side->summary.warnings};
    if (recorder->tell) {
        recorder->tell(recorder, "using --call-graph fp, since dwarf finds no callers in most of this program");
    }
    bool done = empty_folder(recorder, error);
    for (size_t i = 0; done && i < recorder->side_count; i++) {
        recorder->profilings[i].settings.unwinding = PD_UNWIND_FRAME_POINTERS;
        done = describe_runs(recorder, i, error);
    }
    return done && run_profiled(recorder, index, run, error);
}

static char *time_stamp(void) {
    time_t now = time(NULL);
    struct tm parts;
    char text[32];
    return pd_text_copy((struct pd_text){text, strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))});
}

/* Untracked files that appeared since the start do not count as edits, since the command may have written them. */
static void note_commit(const struct pd_recorder *recorder, const struct pd_workload *workload,
                        struct pd_recorded_run *run) {
    if (workload->commit) {
        const char *edited = workload->snapshot_of ? workload->snapshot_of->commit : workload->commit;
        run->commit = pd_text_copy(pd_text_of(edited));
        run->is_clean =
            !workload->snapshot_of || !(workload->snapshot_of->has_edits || workload->snapshot_of->has_new_text);
    } else if (recorder->checkout.commit) {
        struct pd_checkout now = pd_checkout_read();
        run->commit = now.commit ? pd_text_copy(pd_text_of(now.commit)) : NULL;
        run->is_clean = !now.has_edits && !recorder->checkout.has_new_text;
        pd_checkout_release(&now);
    }
}

static bool record_run(struct pd_recorder *recorder, size_t index, struct pd_error *error) {
    struct pd_recorded_side *side = &recorder->sides[index];
    struct pd_job_result plain;
    recorder->run_start_ns = pd_monotonic_ns();
    struct pd_recorded_run run = {.started = time_stamp()};
    note_commit(recorder, &side->workload, &run);
    bool done = empty_folder(recorder, error) && run_plainly(recorder, side, &plain, error);
    if (done) {
        run.plain = plain.times;
        run.blocked_ns = plain.blocked_ns;
        run.exit_status = plain.status;
        side->resident_bytes = fmax(side->resident_bytes, plain.resident_bytes);
        done = run_profiled(recorder, index, &run, error) &&
               (!pd_needs_frame_pointers(recorder, index) || repeat_with_frame_pointers(recorder, index, &run, error));
    }
    bool is_added = done && run.profiles.count;
    if (is_added) {
        set_calibration(recorder, side);
        is_added = done = pd_recording_commit(&side->recording, &run, error);
    }
    side->attempted_runs++;
    side->added_runs += is_added;
    side->failed_runs += is_added && run.exit_status;
    side->spent_ns += pd_monotonic_ns() - recorder->run_start_ns;
    if (!is_added) {
        pd_recording_abandon(&side->recording, &run);
    }
    return done;
}

/* Notes the side as the culprit if its job caused the failure. Always returns false. */
static bool note_culprit(struct pd_recorder *recorder, const struct pd_recorded_side *side) {
    recorder->culprit = recorder->supervisor.blames_last_job ? side : NULL;
    return false;
}

static bool warm_up(struct pd_recorder *recorder, struct pd_error *error) {
    for (size_t turn = 0; turn < recorder->plan.warmups * recorder->side_count; turn++) {
        const struct pd_recorded_side *side = &recorder->sides[turn % recorder->side_count];
        snprintf(recorder->activity, sizeof recorder->activity, "Warming up %s", side->name);
        struct pd_job_result unused;
        if (!run_plainly(recorder, side, &unused, error)) {
            return note_culprit(recorder, side);
        }
    }
    return true;
}

bool pd_recorder_record(struct pd_recorder *recorder, struct pd_error *error) {
    if (!choose_profiler(recorder, error) || !warm_up(recorder, error)) {
        return false;
    }
    size_t count = recorder->side_count;
    double deadline_ns = recorder->plan.most_time_ns > 0 ? pd_monotonic_ns() + recorder->plan.most_time_ns : INFINITY;
    for (size_t turn = 0; turn < recorder->plan.runs * count; turn++) {
        /* Base, head, head, base: steady drift then hits both alike, and neither always follows the other. */
        size_t index = (turn + turn / count) % count;
        snprintf(recorder->activity, sizeof recorder->activity, "Run %zu of %zu", turn + 1,
                 recorder->plan.runs * count);
        if (!record_run(recorder, index, error)) {
            return note_culprit(recorder, &recorder->sides[index]);
        }
        bool is_late = (turn + 1) % count == 0 && pd_monotonic_ns() >= deadline_ns;
        if (is_late) {
            break;
        }
        bool is_done = turn + 1 == recorder->plan.runs * count;
        if (is_done && recorder->review_plan && !recorder->review_plan(recorder, recorder->review_context, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!recorder->sides[i].added_runs) {
            recorder->culprit = &recorder->sides[i];
            return pd_fail(error, "%s failed every time without leaving a profile", recorder->sides[i].name);
        }
    }
    return true;
}

double pd_recorder_time_left_ns(const struct pd_recorder *recorder) {
    double left_ns = recorder->run_start_ns - pd_monotonic_ns();
    for (size_t i = 0; i < recorder->side_count; i++) {
        const struct pd_recorded_side *side = &recorder->sides[i];
        const struct pd_recorded_side *model = side->attempted_runs ? side : &recorder->sides[0];
        if (!model->attempted_runs) {
            return PD_UNKNOWN;
        }
        left_ns +=
            model->spent_ns / (double)model->attempted_runs * (double)(recorder->plan.runs - side->attempted_runs);
    }
    return recorder->side_count ? fmax(0, left_ns) : PD_UNKNOWN;
}
