#include "cli/destination.h"
#include "cli/loading.h"
#include "cli/verbatim.h"
#include "compat/columns.h"
#include "compat/lines.h"

static const struct pd_option OPTIONS[] = {
    {"normalize", 'n', NULL, "Scale A's counts so that both files have the same total", PD_FLAG(difffolded.normalises)},
    {"strip-hex", 's', NULL, "Replace hexadecimal numbers such as addresses by 0x...",
     PD_FLAG(difffolded.strips_addresses)},
    {"unified", 'u', NULL, "Print only the stacks that differ, as: stack |B-A| sign", PD_FLAG(difffolded.is_unified)},
    {0},
};

static void write_columns(FILE *out, const struct pd_settings *settings, struct pd_profile *const profiles[2]) {
    struct pd_text_stacks all;
    pd_text_stacks_init(&all);
    double totals[2];
    double lengths_ns[2];
    for (int column = 0; column < 2; column++) {
        pd_add_column(&all, column, profiles[column], settings->difffolded.strips_addresses);
        totals[column] = pd_metric_total(&profiles[column]->metrics.items[0]);
        lengths_ns[column] = profiles[column]->length_ns;
    }
    if (settings->difffolded.normalises) {
        pd_normalise_columns(&all, totals);
    }
    enum pd_line_layout layout = settings->difffolded.is_unified ? PD_DIFFERENCE : PD_TWO_COUNTS;
    if (lengths_ns[0] > 0 && lengths_ns[1] > 0) {
        pd_write_lengths(out, lengths_ns, layout);
    }
    pd_write_text_stacks(out, &all, layout);
    pd_text_stacks_release(&all);
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    pd_profiles profiles = {0};
    struct pd_destination destination;
    bool done = pd_expect_operands(settings->command, operands, 2, 2, error) &&
                pd_read_verbatim(settings, operands, "folded", (struct pd_detail){.text = true}, &profiles, error) &&
                pd_destination_open(&destination, settings->output.path, error);
    if (done) {
        write_columns(destination.out, settings, profiles.items);
        done = pd_destination_close(&destination, error);
    }
    pd_profiles_release(&profiles);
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
