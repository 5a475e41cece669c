#include "cli/comparing.h"
#include "cli/tables.h"
#include "compare/annotated_rows.h"

enum { DEFAULT_FUNCTIONS = 5, DEFAULT_CONTEXT = 2 };

static const struct pd_option OPTIONS[] = {
    {"function", 'f', "REGEX", "Only functions whose name matches", PD_REGEX(rows.function)},
    {"context", 'C', "N", "Show N lines of context around each costly or edited line (default: 2)",
     PD_COUNT(annotate.context, 0, UINT_MAX), PD_GIVEN(annotate.has_context)},
    {0},
};

static bool write_rows(const struct pd_settings *settings, struct pd_listed_source *listed,
                       struct pd_annotated_rows chosen, struct pd_error *error) {
    size_t usual = settings->rows.function ? 0 : chosen.cause_count ? chosen.cause_count : DEFAULT_FUNCTIONS;
    struct pd_listing listing = pd_listing_plan(settings, usual);
    struct pd_annotation_plan plan = {pd_study_chosen(listed->study), chosen.rows,
                                      settings->annotate.has_context ? settings->annotate.context : DEFAULT_CONTEXT,
                                      !pd_listing_is_for_people(&listing)};
    plan.rows.count = plan.rows.count < listing.limit ? plan.rows.count : listing.limit;
    listed->left_out = chosen.rows.count - plan.rows.count;
    listed->files = pd_annotate(&plan);
    struct pd_destination destination;
    bool done = pd_listing_open(settings, &listing, &destination, error);
    if (done) {
        (pd_listing_is_for_people(&listing) ? pd_write_annotation_table : pd_write_annotation_data)(&listing, listed);
        done = pd_destination_close(&destination, error);
    }
    pd_annotation_release(&listed->files);
    return done;
}

static bool refuse_without_lines(const struct pd_settings *settings, const struct pd_study *study,
                                 struct pd_error *error) {
    if (pd_study_is_estimated(study)) {
        return pd_fail(error, "--focus, --ignore and --hide cannot keep the lines of a profile that has a call graph "
                              "and no stacks; choose functions with --function instead");
    }
    return pd_fail(error, "%s no files and lines; build with debug information (-g), and record with lines",
                   settings->rows.function ? "what --function matches has" : "the profile has");
}

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_selection selection = pd_study_chosen(study);
    struct pd_comparison *comparison =
        study->side_count == 2 ? pd_compare(selection, pd_comparison_options_of(settings)) : NULL;
    bool *wanted;
    bool done = pd_wanted_rows(settings, study, &wanted, error);
    if (done) {
        struct pd_annotated_rows chosen = pd_choose_annotated_rows(selection, comparison, wanted);
        done = chosen.rows.count ? write_rows(settings, &(struct pd_listed_source){study, comparison}, chosen, error)
                                 : refuse_without_lines(settings, study, error);
        PD_RELEASE(chosen.rows);
    }
    free(wanted);
    pd_comparison_free(comparison);
    return done ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    if (settings->query.grouping.by != PD_BY_FUNCTION) {
        pd_error_set(error, "annotate shows the lines of functions, so it does not go with --by");
        return PD_FAILED;
    }
    return pd_with_study(settings, operands, (struct pd_reading_rules){PD_ONE_OR_TWO_SIDES, .source = PD_SHOWN_SOURCE},
                         show, error);
}

const struct pd_command pd_command_annotate = {
    .name = "annotate",
    .operands = "PROFILE [HEAD]",
    .summary = "Source lines with their costs; with a HEAD, as a diff",
    .description =
        "Shows the source of the costliest functions, with the self and total cost of each line. With a HEAD, it shows "
        "the functions that caused the change, as a diff. --limit counts functions. The source is looked for under "
        "--source, in the commits of --git, in a recording's own commit, or else under the current directory.",
    .examples = "profdiff annotate callgrind.out\n"
                "profdiff annotate --function '^parse$' --source ~/work/parser perf.data\n"
                "profdiff annotate --git main..HEAD base-runs/ head-runs/\n",
    .options = {OPTIONS, pd_mean_options, pd_cause_options, pd_view_options, pd_part_options, pd_work_options,
                pd_side_work_options, pd_style_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_git_source_options, pd_reading_options},
    .run = run,
};
