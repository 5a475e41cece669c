#include "cli/loading.h"
#include "cli/tables.h"

enum { DEFAULT_ROWS = 20 };

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_ROWS);
    struct pd_destination destination;
    struct pd_listed_rows rows;
    bool done = pd_list_rows(settings, &listing, study, PD_SORT_SELF, &rows, error) &&
                pd_listing_open(settings, &listing, &destination, error);
    if (done) {
        (pd_listing_is_for_people(&listing) ? pd_write_top_table : pd_write_top_data)(&listing, &rows);
        done = pd_destination_close(&destination, error);
    }
    pd_listed_rows_release(&rows);
    return done ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_ONE_SIDE}, show, error);
}

const struct pd_command pd_command_top = {
    .name = "top",
    .operands = "PROFILE...",
    .summary = "Where the cost goes: self, total and calls per function",
    .description = "Lists functions by their own cost (self), with their cost including callees (total) and their "
                   "calls where known. Several profiles are added up.",
    .examples = "profdiff top perf.data\n"
                "profdiff top --sort total --metric alloc_space heap.pb.gz\n"
                "profdiff top --mean --by file runs/\n",
    .options = {pd_row_options, pd_mean_options, pd_view_options, pd_work_options, pd_style_options,
                pd_destination_options, pd_input_options, pd_store_reading_options, pd_reading_options},
    .run = run,
};
