#include "cli/loading.h"
#include "cli/tables.h"

enum { DEFAULT_THREADS = 20 };

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_THREADS);
    struct pd_destination destination;
    if (!pd_listing_open(settings, &listing, &destination, error)) {
        return PD_FAILED;
    }
    pd_thread_costs threads = pd_study_threads(pd_study_chosen(study), study->sides[0].runs == 1);
    (pd_listing_is_for_people(&listing) ? pd_write_info_table : pd_write_info_data)(&listing, study, &threads);
    PD_RELEASE(threads);
    return pd_destination_close(&destination, error) ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_ONE_SIDE, .wants_labels = true}, show, error);
}

const struct pd_command pd_command_info = {
    .name = "info",
    .operands = "PROFILE",
    .summary = "A profile's format, runs, metrics, threads, labels and warnings",
    .description =
        "Says what a profile holds: its format, its runs, each metric with its total, its threads and its labels.",
    .examples = "profdiff info perf.data\n"
                "profdiff info --json runs/\n",
    .options = {pd_mean_options, pd_view_options, pd_work_options, pd_style_options, pd_destination_options,
                pd_input_options, pd_store_reading_options, pd_reading_options},
    .run = run,
};
