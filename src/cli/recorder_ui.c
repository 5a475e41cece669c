#include "cli/recorder_ui.h"

#include <unistd.h>

#include "base/escape.h"
#include "cli/messages.h"
#include "output/quantity.h"
#include "record/measure.h"
#include "record/review.h"
#include "record/work.h"

enum { MOST_RATE_HZ = 100000, LEAST_STACK_BYTES = 256, MOST_SHOWN_LINES = 40 };

const struct pd_option pd_recording_options[] = {
    {"runs", 'r', "N",
     "Runs of each command (default: 5). For run, 'auto' adds runs until the check can pass or fail. For bisect, the "
     "runs that each comparison starts with (default: 6, or 1 for exact counts)",
     PD_RUNS(record.plan.runs), PD_GIVEN(record.has_runs)},
    {"warmup", 'w', "N", "Warm-up runs of each command, which are not recorded (default: 1)",
     PD_COUNT(record.plan.warmups, 0, UINT_MAX)},
    {"profiler", 'p', "NAME",
     "perf, callgrind, gperftools, py-spy, cprofile, yappi, node, xdebug, jfr, go, heaptrack, or a command with "
     "{output} in it (default: chosen from the command and what is installed)",
     PD_PROFILER(record.plan.settings.choice)},
    {"rate", 0, "HZ", "Samples a second, for a sampling profiler",
     PD_COUNT(record.plan.settings.rate_hz, 1, MOST_RATE_HZ)},
    {"call-graph", 0, "fp|dwarf",
     "How perf finds callers: by frame pointers, or by unwind tables (default: dwarf, or fp if dwarf finds no callers)",
     PD_CHOICE(record.plan.settings.unwinding), PD_GIVEN(record.plan.settings.has_unwinding)},
    {"stack-size", 0, "BYTES", "How much of the stack perf copies with each sample, for dwarf (default: 16384)",
     PD_COUNT(record.plan.settings.stack_bytes, LEAST_STACK_BYTES, PD_MOST_STACK_BYTES)},
    {"clock", 0, "cpu|wall",
     "Measure CPU time or wall time under node, cprofile and go (default: wall). For your own --profiler command, says "
     "which of them it measures (default: cpu)",
     PD_CHOICE(record.plan.settings.clock), PD_GIVEN(record.plan.settings.has_clock)},
    {"work-pattern", 0, "REGEX",
     "Read the count of requests, iterations or items from the command's output, as in '(\\d+) requests'",
     PD_TEXT(record.plan.work_pattern)},
    {"timeout", 0, "TIME", "Stop if one execution of a command takes longer, profiled or not",
     PD_DURATION(record.plan.timeout_ns)},
    {"ignore-failure", 'i', NULL, "Go on when a command exits with a status other than 0",
     PD_FLAG(record.plan.ignores_failure)},
    {"no-source-maps", 0, NULL, "Do not apply source maps to JavaScript",
     PD_FLAG(record.plan.settings.ignores_source_maps)},
    {0},
};

bool pd_check_profiler(const struct pd_settings *settings, struct pd_error *error) {
    const struct pd_record_plan *plan = &settings->record.plan;
    return pd_profiler_check_settings(&plan->settings, error) &&
           (!plan->work_pattern || pd_check_work_pattern(plan->work_pattern, error));
}

static void draw_progress(void *context) {
    const struct pd_recorder *recorder = context;
    double seconds = ceil(pd_recorder_time_left_ns(recorder) / 1e9);
    char left[64] = "";
    if (seconds >= 120) {
        snprintf(left, sizeof left, ", about %.0f min left", seconds / 60);
    } else if (seconds >= 0) {
        snprintf(left, sizeof left, ", about %.0f s left", fmax(1, seconds));
    }
    fprintf(stderr, "\r\033[K%s%s", recorder->activity, left);
}

static void tell_note(const struct pd_recorder *recorder, const char *note) {
    pd_erase_recording_progress(recorder);
    pd_tell("%s", note);
}

bool pd_start_recording(struct pd_recorder *recorder, const struct pd_record_plan *plan, struct pd_error *error) {
    bool started = pd_recorder_init(recorder, plan, error);
    recorder->tell = tell_note;
    if (isatty(STDERR_FILENO) && !pd_text_is(pd_text_of(getenv("TERM")), "dumb")) {
        recorder->supervisor.tick = draw_progress;
        recorder->supervisor.tick_context = recorder;
    }
    return started;
}

void pd_erase_recording_progress(const struct pd_recorder *recorder) {
    if (recorder->supervisor.tick) {
        fputs("\r\033[K", stderr);
    }
}

static void tell_times(const struct pd_recorder *recorder, const struct pd_recorded_side *side) {
    static const char *const CALIBRATIONS[] = {[PD_CLOCK_CPU] = "costs are scaled to the plain CPU time",
                                               [PD_CLOCK_WALL] = "costs are scaled to the plain wall time",
                                               [PD_CLOCK_NONE] = "costs are not scaled"};
    struct pd_mean_times means = pd_side_mean_times(side);
    pd_tell("%s takes %s, with %s of CPU time (mean of %zu); under %s, %.1f times that CPU time; %s", side->name,
            pd_amount(means.plain.wall_ns, PD_UNIT_NANOSECONDS).text,
            pd_amount(means.plain.cpu_ns, PD_UNIT_NANOSECONDS).text, side->added_runs, recorder->profiler->name,
            means.profiled.cpu_ns / means.plain.cpu_ns, CALIBRATIONS[side->recording.manifest.calibration]);
    if (means.plain.work > 0) {
        pd_tell("%s does %s units of work, and %s under %s", side->name,
                pd_amount(means.plain.work, PD_UNIT_COUNT).text, pd_amount(means.profiled.work, PD_UNIT_COUNT).text,
                recorder->profiler->name);
    }
    if (side->failed_runs) {
        pd_tell("%s failed in %zu of those runs", side->name, side->failed_runs);
    }
    size_t left_out = side->attempted_runs - side->added_runs;
    if (left_out) {
        pd_tell("left out %zu run%s in which %s failed without a usable profile", left_out, pd_plural(left_out),
                side->name);
    }
}

bool pd_measure_and_tell(struct pd_recorder *recorder, pd_warnings *warnings, struct pd_error *error) {
    if (!pd_measure(recorder, warnings, error)) {
        return false;
    }
    pd_erase_recording_progress(recorder);
    for (size_t i = 0; i < recorder->side_count; i++) {
        tell_times(recorder, &recorder->sides[i]);
    }
    return true;
}

void pd_tell_job_output(const struct pd_supervisor *supervisor, size_t most_lines) {
    if (!supervisor->blames_last_job || supervisor->stop_signal) {
        return;
    }
    struct pd_text output = pd_text_trim_end(pd_buffer_text(&supervisor->error_output));
    struct pd_text line;
    size_t count = 0;
    for (struct pd_text rest = output; pd_text_take_line(&rest, &line);) {
        count++;
    }
    pd_buffer safe = {0};
    for (; pd_text_take_line(&output, &line); count--) {
        if (count <= most_lines) {
            pd_buffer_add(&safe, pd_text_of("  | "));
            for (struct pd_text cell; pd_text_split(line, "\t", &cell, &line);) {
                pd_escape_for_terminal(&safe, cell);
                PD_PUSH(safe, '\t');
            }
            pd_escape_for_terminal(&safe, line);
            PD_PUSH(safe, '\n');
        }
    }
    fputs(pd_buffer_string(&safe), stderr);
    PD_RELEASE(safe);
}

void pd_tell_recording_failure(const struct pd_recorder *recorder, bool is_kept, struct pd_error *error) {
    const struct pd_supervisor *supervisor = &recorder->supervisor;
    pd_erase_recording_progress(recorder);
    if (supervisor->stop_signal != SIGPIPE) {
        pd_tell("%s", supervisor->stop_signal ? "interrupted" : error->message);
    }
    error->message[0] = 0;
    pd_tell_job_output(supervisor, MOST_SHOWN_LINES);
    for (size_t i = 0; is_kept && i < recorder->side_count; i++) {
        const struct pd_recorded_side *side = &recorder->sides[i];
        size_t count = side->recording.manifest.runs.count;
        if (side->added_runs) {
            pd_tell("%s holds %zu finished run%s", side->recording.directory, count, pd_plural(count));
        }
    }
}
