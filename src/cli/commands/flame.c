#include "cli/comparing.h"
#include "cli/loading.h"
#include "cli/pictures.h"
#include "cli/tables.h"
#include "output/svg/svg.h"

static bool parse_pixels(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_typed_amount *amount = field;
    return (pd_parse_amount(text, amount) && amount->unit == PD_UNIT_COUNT) ||
           pd_fail(error, "--%s takes pixels such as 0.5 or a percentage such as 1%%, not '%s'", option->name, text);
}

static const struct pd_option_type PIXELS_TYPE = {parse_pixels};

static const struct pd_option OPTIONS[] = {
    {"view", 0, "all|head|base|delta",
     "With a HEAD, the graphs to draw: all three (default), the head, the base, or only what changed",
     PD_CHOICE(flame.view)},
    {"minwidth", 0, "PIXELS",
     "Leave out boxes narrower than this many pixels, or than a percentage of the width such as 0.5% (default: 0.1)",
     PD_BIND(PIXELS_TYPE, flame.least_box_width, struct pd_typed_amount)},
    {"depth", 0, "N", "Show N levels at a time; zooming shows deeper ones (default: what fits two screens); 0 for all",
     PD_COUNT(flame.depth, 0, UINT_MAX), PD_GIVEN(flame.has_depth)},
    {"inverted", 0, NULL, "Put the root at the top, as in an icicle graph", PD_FLAG(flame.is_inverted)},
    {"reverse", 'r', NULL, "Start from the functions that have self cost, and go up through their callers",
     PD_FLAG(tree.is_reversed)},
    {0},
};

static bool can_draw(const struct pd_flames *flames, const struct pd_svg_options *options, struct pd_error *error) {
    if (!flames->comparison && options->view != PD_VIEW_ALL) {
        return pd_fail(error, "--view chooses among the graphs of two profiles; give a HEAD");
    }
    return flames->run_size > 0 ||
           pd_fail(error, "there is nothing to draw: no function has a self cost in the metric '%s'",
                   pd_selected_metric(pd_study_chosen(flames->study))->name);
}

static enum pd_status draw(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_typed_amount least = settings->flame.least_box_width;
    struct pd_svg_options options = {.title = settings->output.title,
                                     .view = settings->flame.view,
                                     .width = settings->flame.width,
                                     .least_box_width = least.value * (least.is_share ? settings->flame.width : 1),
                                     .is_inverted = settings->flame.is_inverted};
    if (settings->flame.has_depth) {
        options.most_rows = settings->flame.depth ? settings->flame.depth + 1.0 : INFINITY;
    }
    struct pd_comparison *comparison =
        study->side_count == 2 ? pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings)) : NULL;
    struct pd_flames flames = pd_flames_build(pd_study_chosen(study), comparison, settings->tree.is_reversed,
                                              options.least_box_width / options.width);
    struct pd_destination destination;
    bool done = can_draw(&flames, &options, error) && pd_destination_open(&destination, settings->output.path, error);
    if (done) {
        pd_write_flame_svg(destination.out, &flames, &options);
        done = pd_destination_close(&destination, error);
    }
    pd_flames_release(&flames);
    pd_comparison_free(comparison);
    return done ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    return pd_with_titled_study(settings, operands, (struct pd_reading_rules){PD_ONE_OR_TWO_SIDES}, draw, "flame.svg",
                                error);
}

const struct pd_command pd_command_flame = {
    .name = "flame",
    .operands = "PROFILE [HEAD]",
    .summary = "A flame graph, or a differential one",
    .description =
        "Writes a standalone SVG with tooltips, zoom and search. With a HEAD it draws the base, the head and "
        "their difference on one scale, coloured by the change in total cost. Where there are enough runs "
        "for verdicts, noise stays grey.",
    .examples = "profdiff flame perf.data -o flame.svg\n"
                "profdiff flame base-runs/ head-runs/ -o change.svg\n"
                "profdiff flame --view delta --inverted base.folded head.folded -o change.svg\n",
    .options = {OPTIONS, pd_width_options, pd_title_options, pd_mean_options, pd_cause_options, pd_view_options,
                pd_part_options, pd_work_options, pd_side_work_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_side_options, pd_reading_options},
    .run = run,
};
