#include <strings.h>

#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/pictures.h"
#include "cli/readings.h"
#include "cli/tables.h"
#include "output/timeline.h"

enum { DEFAULT_SPANS = 40, DEFAULT_LANES = 24 };

static const struct pd_option OPTIONS[] = {
    {"svg", 0, NULL, "Draw an SVG; implied if the output file ends in .svg", PD_FLAG(timeline.is_drawn)},
    {"depth", 0, "N",
     "Show at most N levels of spans (default for an SVG: the levels wide enough for labels); 0 for all",
     PD_COUNT(timeline.depth, 0, UINT_MAX), PD_GIVEN(timeline.has_depth)},
    {0},
};

static bool write_timeline(const struct pd_settings *settings, struct pd_timeline *timeline,
                           const struct pd_shown_timeline *shown, struct pd_error *error) {
    bool is_drawn = settings->timeline.is_drawn;
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_SPANS);
    size_t rows = settings->timeline.depth                    ? settings->timeline.depth
                  : is_drawn && !settings->timeline.has_depth ? PD_READABLE_ROWS
                                                              : SIZE_MAX;
    size_t lanes = is_drawn                             ? pd_row_limit(settings, DEFAULT_LANES)
                   : pd_listing_is_for_people(&listing) ? SIZE_MAX
                                                        : listing.limit;
    pd_timeline_trim(timeline, lanes, rows);
    struct pd_destination destination;
    if (!pd_listing_open(settings, &listing, &destination, error)) {
        return false;
    }
    if (is_drawn) {
        pd_write_timeline_svg(destination.out, shown, settings->output.title, settings->flame.width);
    } else {
        (pd_listing_is_for_people(&listing) ? pd_write_timeline_table : pd_write_timeline_data)(&listing, shown);
    }
    return pd_destination_close(&destination, error);
}

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    struct pd_timeline timeline = pd_timeline_build(study);
    struct pd_span_changes changes = study->side_count == 2 ? pd_compare_spans(&timeline) : (struct pd_span_changes){0};
    struct pd_shown_timeline shown = {&timeline, study->side_count == 2 ? &changes : NULL};
    pd_warnings warnings = {0};
    bool done = timeline.sides[PD_BASE].lanes.count || timeline.sides[PD_HEAD].lanes.count ||
                pd_fail(error, "there is nothing to show: no span has a length in the metric '%s'",
                        study->metrics.items[study->chosen].name);
    for (size_t side = 0; done && side < study->side_count; side++) {
        done = pd_load_readings(&timeline, side, settings->timeline.readings[side], &shown.readings[side], &warnings,
                                error);
    }
    done = done && pd_tell_warnings(settings, &warnings, error) && write_timeline(settings, &timeline, &shown, error);
    pd_warnings_release(&warnings);
    PD_RELEASE(shown.readings[PD_BASE]);
    PD_RELEASE(shown.readings[PD_HEAD]);
    pd_span_changes_release(&changes);
    pd_timeline_release(&timeline);
    return done ? PD_DONE : PD_FAILED;
}

static bool check_options(const struct pd_settings *settings, struct pd_error *error) {
    enum pd_grouping grouping = settings->query.grouping.by;
    if (grouping == PD_BY_THREAD || grouping == PD_BY_LABEL) {
        return pd_fail(error, "a timeline's spans are code, so it cannot be --by thread or --by label; to filter them, "
                              "use --thread or --label");
    }
    if (settings->timeline.is_drawn && settings->output.style != PD_STYLE_TABLE) {
        return pd_fail(error, "--json, --csv and --markdown do not go with a picture");
    }
    return settings->timeline.is_drawn || !(settings->output.title || settings->flame.has_width) ||
           pd_fail(error, "--title and --width are for a picture; give -o FILE.svg");
}

static enum pd_status run(const struct pd_settings *given, const pd_operands *operands, struct pd_error *error) {
    struct pd_settings settings = *given;
    const char *ending = settings.output.path ? strrchr(settings.output.path, '.') : NULL;
    settings.timeline.is_drawn |= ending && strcasecmp(ending, ".svg") == 0;
    if (!check_options(&settings, error)) {
        return PD_FAILED;
    }
    pd_operands profiles = pd_take_readings(operands, settings.timeline.readings);
    struct pd_reading_rules rules = {PD_ONE_OR_TWO_SIDES, .wants_one_timed_run = true};
    enum pd_status status = settings.timeline.is_drawn
                                ? pd_with_titled_study(&settings, &profiles, rules, show, "timeline.svg", error)
                                : pd_with_study(&settings, &profiles, rules, show, error);
    PD_EACH (operand, profiles) {
        PD_RELEASE(*operand);
    }
    PD_RELEASE(profiles);
    return status;
}

const struct pd_command pd_command_timeline = {
    .name = "timeline",
    .operands = "PROFILE [HEAD]",
    .summary = "What ran when, on each thread",
    .description = "Lists each thread's longest spans in order of time, or draws them all as a standalone SVG with "
                   "tooltips, zoom and search. With a HEAD, both runs share one time scale, and spans are coloured by "
                   "their change. --limit counts spans in the table, and threads in an SVG, JSON or CSV. After "
                   "Mantid's timing file, you can name mantid-profiler's file of CPU and memory readings.",
    .examples = "profdiff timeline trace.json\n"
                "profdiff timeline base.data head.data -o timeline.svg\n"
                "profdiff timeline --from 2s --to 2.5s app.cpuprofile -o stretch.svg\n"
                "profdiff timeline algotimeregister.out mantidprofile.txt -o reduction.svg\n",
    .options = {OPTIONS, pd_title_options, pd_width_options, pd_view_options, pd_part_options, pd_style_options,
                pd_destination_options, pd_input_options, pd_store_reading_options, pd_side_options,
                pd_reading_options},
    .run = run,
};
