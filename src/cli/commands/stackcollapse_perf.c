#include "cli/destination.h"
#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/verbatim.h"
#include "compat/collapse.h"
#include "compat/lines.h"
#include "model/merge.h"
#include "runs/metrics.h"

static const struct pd_option OPTIONS[] = {
    {"pid", 0, NULL, "Add the process id to the process name", PD_FLAG(collapse.with_process_id)},
    {"tid", 0, NULL, "Add the process id and the thread id", PD_FLAG(collapse.with_thread_id)},
    {"kernel", 0, NULL, "Mark kernel functions with _[k]", PD_FLAG(collapse.marks_kernel)},
    {"jit", 0, NULL, "Mark JIT-compiled functions with _[j]", PD_FLAG(collapse.marks_jit)},
    {"all", 0, NULL, "Both marks", PD_FLAG(collapse.marks_all)},
    {"addrs", 0, NULL, "Show the addresses that have no symbol", PD_FLAG(collapse.with_addresses)},
    {"inline", 0, NULL, "Add inlined functions, found by addr2line", PD_FLAG(collapse.with_inlined)},
    {"context", 0, NULL, "With --inline, add their files and lines", PD_FLAG(collapse.with_context)},
    {"srcline", 0, NULL, "Add the lines that 'perf script -F +srcline' printed", PD_FLAG(collapse.with_source_lines)},
    {"event-filter", 0, "EVENT", "The event to count (default: the first in the input)", PD_TEXT(collapse.event)},
    {0},
};

static bool choose_event(const struct pd_settings *settings, const struct pd_profile *profile, pd_id *metric,
                         struct pd_error *error) {
    const char *event = settings->collapse.event;
    *metric = event && event[0] ? pd_collapse_find_event(profile, event) : 0;
    if (*metric == PD_NONE) {
        char *names = pd_metric_names(profile);
        pd_error_set(error, "there is no event '%s'; the input has %s", event, names);
        free(names);
    } else if (!event && profile->metrics.count > 2) {
        pd_tell("counting only the first event, %s; --event-filter picks another", profile->metrics.items[0].name);
    }
    return *metric != PD_NONE;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_collapse_options options = settings->collapse;
    pd_profiles profiles = {0};
    struct pd_text_stacks all;
    pd_text_stacks_init(&all);
    bool done = pd_read_verbatim(settings, operands, "perf-script", pd_collapse_detail(&options), &profiles, error);
    for (size_t i = 1; done && i < profiles.count; i++) {
        pd_profile_merge(profiles.items[0], profiles.items[i], NULL);
    }
    pd_id metric;
    struct pd_destination destination;
    done = done && choose_event(settings, profiles.items[0], &metric, error) &&
           pd_collapse(&all, profiles.items[0], metric, &options, error) &&
           pd_destination_open(&destination, settings->output.path, error);
    pd_profiles_release(&profiles);
    if (done) {
        pd_write_text_stacks(destination.out, &all, PD_ONE_COUNT);
        done = pd_destination_close(&destination, error);
    }
    pd_text_stacks_release(&all);
    return done ? PD_DONE : PD_FAILED;
}

const struct pd_command pd_command_stackcollapse_perf = {
    .name = "stackcollapse-perf",
    .operands = "[FILE...]",
    .summary = "A drop-in for FlameGraph's stackcollapse-perf.pl",
    .description = "Folds the text of 'perf script' into one line for each stack. Without a FILE it reads standard "
                   "input.",
    .examples = "perf script | profdiff stackcollapse-perf --all > out.folded\n"
                "profdiff stackcollapse-perf --tid --event-filter cycles out.perf.gz\n",
    .options = {OPTIONS, pd_destination_options, pd_reading_options},
    .run = run,
};
