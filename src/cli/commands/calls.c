#include "cli/loading.h"
#include "cli/tables.h"

enum { DEFAULT_ROWS = 10 };

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_ROWS);
    struct pd_destination destination;
    struct pd_listed_rows rows;
    bool done = pd_list_rows(settings, &listing, study, PD_SORT_TOTAL, &rows, error) &&
                pd_listing_open(settings, &listing, &destination, error);
    if (done) {
        (pd_listing_is_for_people(&listing) ? pd_write_calls_table : pd_write_calls_data)(
            &listing, &rows, pd_row_edges(pd_study_chosen(study)));
        done = pd_destination_close(&destination, error);
    }
    pd_listed_rows_release(&rows);
    return done ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_ONE_OR_TWO_SIDES}, show, error);
}

const struct pd_command pd_command_calls = {
    .name = "calls",
    .operands = "PROFILE [HEAD]",
    .summary = "Each function's callers and callees, with calls and cost",
    .description = "Shows each function with its callers above it and its callees below, and the calls and cost on "
                   "each edge. Given a HEAD, it shows how they changed.",
    .examples = "profdiff calls --function '^parse$' callgrind.out\n"
                "profdiff calls --function hash base/ head/\n",
    .options = {pd_row_options, pd_mean_options, pd_view_options, pd_part_options, pd_work_options,
                pd_side_work_options, pd_style_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_reading_options},
    .run = run,
};
