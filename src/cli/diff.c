#include "cli/comparing.h"
#include "cli/loading.h"
#include "cli/tables.h"

static enum pd_status run(const struct pd_arguments *arguments, struct pd_error *error) {
    return pd_compare_operands(arguments, false, error);
}

const struct pd_command pd_command_diff = {
    .name = "diff",
    .operands = "BASE HEAD",
    .summary = "What changed, by how much, through which caller, and is it real",
    .description = "Compares two profiles, or two sets of runs, function by function. With several runs a side, or "
                   "with exact counts, each change gets a verdict and an explanation. The word diff may be left out.",
    .examples = "profdiff diff base.folded head.folded\n"
                "profdiff base-runs/ head-runs/\n"
                "profdiff --metric alloc_space { a1.pb.gz a2.pb.gz } { b1.pb.gz b2.pb.gz }\n",
    .options = {pd_row_options, pd_view_options, pd_style_options, pd_destination_options, pd_input_options,
                pd_side_options, pd_reading_options},
    .run = run,
};
