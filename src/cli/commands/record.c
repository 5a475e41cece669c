#include "cli/messages.h"
#include "cli/recorder_ui.h"
#include "cli/storing.h"
#include "output/quantity.h"

static const struct pd_option OPTIONS[] = {
    {"output", 'o', "DIR", "The directory for the runs: a new one, or a recording of the same command to add to",
     PD_TEXT(record.directory)},
    {0},
};

static bool record(const struct pd_settings *settings, const pd_operands *operands, struct pd_recorder *recorder,
                   struct pd_error *error) {
    pd_string_list words = {0};
    PD_EACH (operand, *operands) {
        PD_EACH (word, *operand) {
            pd_string_list_add(&words, *word);
        }
    }
    pd_warnings warnings = {0};
    bool done = pd_recorder_add(recorder, (struct pd_workload){.words = &words}, settings->record.directory, error) &&
                pd_measure_and_tell(recorder, &warnings, error) && pd_tell_warnings(settings, &warnings, error);
    if (done) {
        size_t count = recorder->sides[0].recording.manifest.runs.count;
        pd_tell("%s holds %zu run%s", settings->record.directory, count, pd_plural(count));
    }
    pd_warnings_release(&warnings);
    pd_string_list_release(&words);
    return done && pd_store_recording(settings, settings->record.directory, NULL, error);
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    if (!pd_expect_operands(settings->command, operands, 1, SIZE_MAX, error) || !pd_check_profiler(settings, error)) {
        return PD_FAILED;
    }
    if (settings->record.plan.runs == PD_AUTO_RUNS) {
        pd_error_set(error,
                     "--runs auto needs two commands to compare; use 'profdiff run', with --keep to save the runs");
        return PD_FAILED;
    }
    if (!pd_text_of(settings->record.directory).size) {
        pd_error_set(error, "record needs -o DIR, before the command");
        return PD_FAILED;
    }
    if (!pd_check_storing(settings, error)) {
        return PD_FAILED;
    }
    struct pd_recorder recorder;
    bool done =
        pd_start_recording(&recorder, &settings->record.plan, error) && record(settings, operands, &recorder, error);
    if (!done) {
        pd_tell_recording_failure(&recorder, true, error);
    }
    pd_recorder_release(&recorder);
    return done ? PD_DONE : PD_FAILED;
}

const struct pd_command pd_command_record = {
    .name = "record",
    .operands = "-o DIR -- COMMAND...",
    .summary = "Time a program, then profile it",
    .description = "Runs the command without a profiler to measure its true time, then under a profiler, and repeats "
                   "that several times. Give DIR to another command wherever it takes a profile; costs are then scaled "
                   "to the true time. The command's input is empty and its output is not shown.",
    .examples = "profdiff record -o before -- ./bench input\n"
                "profdiff record -o before --runs 10 --profiler yappi -- python3 app.py\n"
                "profdiff record -o before --profiler '{command} -test.cpuprofile={output}' -- ./app.test\n",
    .options = {OPTIONS, pd_recording_options, pd_store_writing_options},
    .ends_with_command = true,
    .run = run,
};
