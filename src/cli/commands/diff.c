#include "cli/comparing.h"
#include "cli/graphing.h"
#include "cli/tables.h"

static const struct pd_option OPTIONS[] = {
    {"dot", 0, NULL, "Write the call graph for Graphviz, coloured by change; --limit defaults to 30 functions",
     PD_FLAG(output.is_dot)},
    {0},
};

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    static const char *const STYLES[] = {
        [PD_STYLE_MARKDOWN] = "markdown", [PD_STYLE_JSON] = "json", [PD_STYLE_CSV] = "csv"};
    const char *style = STYLES[settings->output.style];
    if (settings->output.is_dot && (style || settings->rows.has_sort)) {
        pd_error_set(error, "--%s and --dot exclude each other", style ? style : "sort");
        return PD_FAILED;
    }
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_TWO_SIDES, .source = PD_OPTIONAL_SOURCE},
                         settings->output.is_dot ? pd_show_graph : pd_show_comparison, error);
}

const struct pd_command pd_command_diff = {
    .name = "diff",
    .operands = "BASE HEAD",
    .summary = "What changed, by how much, through which caller, and is it real",
    .description = "Compares two profiles, or two sets of runs, function by function. With several runs a side, or "
                   "with exact counts, each change gets a verdict and an explanation. The word diff may be left out.",
    .examples = "profdiff diff base.folded head.folded\n"
                "profdiff base-runs/ head-runs/\n"
                "profdiff --metric alloc_space { a1.pb.gz a2.pb.gz } { b1.pb.gz b2.pb.gz }\n"
                "profdiff diff --dot base-runs/ head-runs/ | dot -Tsvg > change.svg\n",
    .options = {pd_row_options, pd_cause_options, pd_view_options, pd_part_options, pd_work_options,
                pd_side_work_options, pd_style_options, OPTIONS, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_git_source_options, pd_reading_options},
    .run = run,
};
