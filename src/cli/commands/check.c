#include "cli/comparing.h"
#include "cli/loading.h"
#include "cli/tables.h"

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_settings gated = *settings;
    gated.gate.is_on = true;
    return pd_with_study(&gated, operands, (struct pd_reading_rules){PD_TWO_SIDES, .source = PD_OPTIONAL_SOURCE},
                         pd_show_comparison, error);
}

const struct pd_command pd_command_check = {
    .name = "check",
    .operands = "BASE HEAD",
    .summary = "Compare like diff, and exit 1 on a regression; for CI",
    .description =
        "Compares like diff, and gives the result as an exit status. It exits 0 if nothing regressed, and 1 if a cause "
        "in your code regressed, or the run as a whole did. It exits 2 if an input is unreadable, cut short or "
        "damaged. It exits 3 if it cannot judge: noisy data has too few runs or samples, or the head looks much slower "
        "but the runs cannot confirm it. With --function, only matching functions can fail the check.",
    .examples = "profdiff check base-runs/ head-runs/\n"
                "profdiff check --threshold 2% --allow '^log_' --markdown -o comment.md base/ head/\n",
    .options = {pd_gate_options, pd_row_options, pd_cause_options, pd_view_options, pd_part_options, pd_work_options,
                pd_side_work_options, pd_style_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_git_source_options, pd_reading_options},
    .run = run,
};
