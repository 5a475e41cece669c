#include "cli/destination.h"
#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/verbatim.h"
#include "compat/lines.h"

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

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_verbatim input = {0};
    struct pd_text_stacks all;
    pd_text_stacks_init(&all);
    const char *default_event = NULL;
    bool done = pd_read_verbatim(settings, operands, pd_collapse_reading(&settings->collapse, &input.warnings), &input,
                                 error) &&
                pd_collapse(&all, &input.profiles, &settings->collapse, &default_event, error);
    if (default_event) {
        pd_tell("counting only the first event, %s; --event-filter picks another", default_event);
    }
    pd_verbatim_release(&input);
    struct pd_destination destination;
    done = done && pd_destination_open(&destination, settings->output.path, error);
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
