#include "cli/loading.h"
#include "cli/tables.h"

enum { DEFAULT_NODES = 50 };

static const struct pd_option OPTIONS[] = {
    {"reverse", 'r', NULL, "Start from the functions that have self cost, and go up through their callers",
     PD_FLAG(tree.is_reversed)},
    {"sort", 0, "total|name", "Order siblings by total cost (or the size of its change), or by name",
     PD_CHOICE(tree.order)},
    {0},
};

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_NODES);
    struct pd_destination destination;
    if (!pd_listing_open(settings, &listing, &destination, error)) {
        return PD_FAILED;
    }
    struct pd_listed_rows rows = {.study = study, .figures = pd_row_figures(pd_study_chosen(study))};
    rows.ranking = pd_rank_by_figures(study, rows.figures, PD_SORT_SELF, SIZE_MAX);
    struct pd_tree tree =
        pd_tree_build(pd_study_chosen(study), (struct pd_tree_plan){settings->tree.is_reversed, settings->tree.order});
    bool *kept = pd_tree_largest(study, &tree, listing.limit);
    (pd_listing_is_for_people(&listing) ? pd_write_tree_table : pd_write_tree_data)(&listing, &rows, &tree, kept);
    free(kept);
    pd_tree_release(&tree);
    pd_listed_rows_release(&rows);
    return pd_destination_close(&destination, error) ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_ONE_OR_TWO_SIDES}, show, error);
}

const struct pd_command pd_command_tree = {
    .name = "tree",
    .operands = "PROFILE [HEAD]",
    .summary = "The call tree, top-down or bottom-up",
    .description = "Shows the largest branches of the call tree, or with a HEAD those that changed most. A tree made "
                   "from a call graph is an estimate, and is labelled so.",
    .examples = "profdiff tree cpu.pb.gz\n"
                "profdiff tree --reverse --limit 100 base.folded head.folded\n",
    .options = {OPTIONS, pd_mean_options, pd_view_options, pd_part_options, pd_work_options, pd_side_work_options,
                pd_style_options, pd_destination_options, pd_input_options, pd_store_reading_options, pd_side_options,
                pd_reading_options},
    .run = run,
};
