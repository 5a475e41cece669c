#include "cli/comparing.h"
#include "cli/loading.h"
#include "cli/pictures.h"
#include "cli/reporting.h"
#include "cli/tables.h"

static enum pd_status save(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    return pd_save_report(settings, study, settings->output.path, error) ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_titled_study(
        settings, operands,
        (struct pd_reading_rules){PD_ONE_OR_TWO_SIDES, .wants_page = true, .source = PD_QUOTED_SOURCE}, save,
        "report.html", error);
}

const struct pd_command pd_command_report = {
    .name = "report",
    .operands = "PROFILE [HEAD]",
    .summary = "One interactive HTML page that works offline",
    .description = "Writes one HTML file with the causes, and for each function its callers, callees, source and runs. "
                   "Flame graphs, a timeline and a table of all functions follow. The file holds every metric, and "
                   "makes no network requests.",
    .examples = "profdiff report cpu.pb.gz -o report.html\n"
                "profdiff report base-runs/ head-runs/ --title 'Faster parser' -o report.html\n",
    .options = {pd_title_options, pd_page_options, pd_mean_options, pd_cause_options, pd_view_options, pd_part_options,
                pd_work_options, pd_side_work_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_git_source_options, pd_reading_options},
    .run = run,
};
