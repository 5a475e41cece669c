#include "cli/loading.h"
#include "cli/tables.h"

enum { DEFAULT_ROWS = 20 };

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_ROWS);
    struct pd_destination destination;
    struct pd_study study = {0};
    struct pd_listed_rows rows = {0};
    bool done = pd_load_operands(settings, operands, (struct pd_needs){PD_ONE_SIDE}, &study, error) &&
                pd_list_rows(settings, &listing, &study, PD_SORT_SELF, &rows, error) &&
                pd_listing_open(settings, &listing, &destination, error);
    if (done) {
        pd_write_top(&listing, &rows);
        done = pd_destination_close(&destination, error);
    }
    pd_listed_rows_release(&rows);
    pd_study_release(&study);
    return done ? PD_DONE : PD_FAILED;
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
    .options = {pd_row_options, pd_mean_options, pd_view_options, pd_style_options, pd_destination_options,
                pd_input_options, pd_reading_options},
    .run = run,
};
