#include "cli/destination.h"
#include "cli/loading.h"
#include "cli/verbatim.h"

static const struct pd_option OPTIONS[] = {
    {"normalize", 'n', NULL, "Scale A's counts so that both files have the same total", PD_FLAG(difffolded.normalises)},
    {"strip-hex", 's', NULL, "Replace hexadecimal numbers such as addresses by 0x...",
     PD_FLAG(difffolded.strips_addresses)},
    {"unified", 'u', NULL, "Print only the stacks that differ, as: stack |B-A| sign", PD_FLAG(difffolded.is_unified)},
    {0},
};

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_verbatim input = {0};
    struct pd_destination destination;
    bool done = pd_expect_operands(settings->command, operands, 2, 2, error) &&
                pd_read_verbatim(settings, operands, pd_difffolded_reading(), &input, error) &&
                pd_destination_open(&destination, settings->output.path, error);
    if (done) {
        pd_write_difffolded(destination.out, input.profiles.items, settings->difffolded);
        done = pd_destination_close(&destination, error);
    }
    pd_verbatim_release(&input);
    return done ? PD_DONE : PD_FAILED;
}

const struct pd_command pd_command_difffolded = {
    .name = "difffolded",
    .operands = "A B",
    .summary = "A drop-in for FlameGraph's difffolded.pl",
    .description = "Prints each stack of two folded files with its count in both. If both start with REALTIME:, so "
                   "does the output; with -u it starts with TIMEDELTA: and B's time minus A's.",
    .examples = "profdiff difffolded -n base.folded head.folded | flamegraph.pl > diff.svg\n"
                "profdiff difffolded -u base.folded head.folded\n",
    .options = {OPTIONS, pd_destination_options, pd_reading_options},
    .run = run,
};
