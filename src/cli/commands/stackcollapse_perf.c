#include "cli/destination.h"
#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/verbatim.h"
#include "compat/collapse.h"
#include "compat/lines.h"
#include "model/merge.h"
#include "runs/metrics.h"

static const struct pd_option OPTIONS[] = {
    {"pid", 0, NULL, "Add the process id to the process name"},
    {"tid", 0, NULL, "Add the process id and the thread id"},
    {"kernel", 0, NULL, "Mark kernel functions with _[k]"},
    {"jit", 0, NULL, "Mark JIT-compiled functions with _[j]"},
    {"all", 0, NULL, "Both marks"},
    {"addrs", 0, NULL, "Show the addresses that have no symbol"},
    {"inline", 0, NULL, "Add inlined functions, found by addr2line"},
    {"context", 0, NULL, "With --inline, add their files and lines"},
    {"srcline", 0, NULL, "Add the lines that 'perf script -F +srcline' printed"},
    {"event-filter", 0, "EVENT", "The event to count (default: the first in the input)"},
    {0},
};

static struct pd_collapse_options read_options(const struct pd_arguments *arguments) {
    bool marks_all = pd_option_value(arguments, "all");
    return (struct pd_collapse_options){.with_process_id = pd_option_value(arguments, "pid"),
                                        .with_thread_id = pd_option_value(arguments, "tid"),
                                        .marks_kernel = marks_all || pd_option_value(arguments, "kernel"),
                                        .marks_jit = marks_all || pd_option_value(arguments, "jit"),
                                        .with_addresses = pd_option_value(arguments, "addrs"),
                                        .with_inlined = pd_option_value(arguments, "inline"),
                                        .with_context = pd_option_value(arguments, "context"),
                                        .with_source_lines = pd_option_value(arguments, "srcline")};
}

static bool choose_event(const struct pd_arguments *arguments, const struct pd_profile *profile, pd_id *metric,
                         struct pd_error *error) {
    const char *event = pd_option_value(arguments, "event-filter");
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

static enum pd_status run(const struct pd_arguments *arguments, struct pd_error *error) {
    struct pd_collapse_options options = read_options(arguments);
    pd_profiles profiles = {0};
    struct pd_text_stacks all;
    pd_text_stacks_init(&all);
    bool done = pd_read_verbatim(arguments, "perf-script", pd_collapse_detail(&options), &profiles, error);
    for (size_t i = 1; done && i < profiles.count; i++) {
        pd_profile_merge(profiles.items[0], profiles.items[i], NULL);
    }
    pd_id metric;
    struct pd_destination destination;
    done = done && choose_event(arguments, profiles.items[0], &metric, error) &&
           pd_collapse(&all, profiles.items[0], metric, &options, error) &&
           pd_destination_open(&destination, pd_option_value(arguments, "output"), error);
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
