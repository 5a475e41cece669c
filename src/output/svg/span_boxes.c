/* A lane's spans as boxes. Neighbouring spans that are too thin to see share one box. */
#include "base/escape.h"
#include "output/svg/lanes.h"
#include "output/svg/palette.h"

enum { LONGEST_NAME = 300 };

/* A box that merges different stacks ends at this multiple of `thinnest_ns`, so that a busy period still shows its
 * pattern. */
static const double WIDEST_MIXED = 2;

/* Neighbouring spans in one row, which are drawn as one box. */
struct group {
    size_t count;
    double start_ns;
    double end_ns;
    double busy_ns;
    const struct pd_timed_span *longest;
    size_t place; /* the index of the longest among the spans with its call path */
    bool is_mixed;
};

struct walk {
    const struct pd_lane_drawing *drawing;
    struct pd_lane_drawing *target; /* NULL to count only */
    size_t side;
    size_t boxes;
    pd_buffer name;
};

static void add_change(pd_buffer *into, struct pd_span_change change) {
    const double *lengths = change.lengths;
    if (lengths[PD_BASE] == 0 || lengths[PD_HEAD] == 0) {
        pd_buffer_format(into, "\nonly in the %s", lengths[PD_BASE] == 0 ? "head" : "base");
        return;
    }
    double delta = lengths[PD_HEAD] - lengths[PD_BASE];
    pd_buffer_format(into, "\n%s%s → %s (%s, %s)", change.is_of_all ? "all with this stack: " : "",
                     pd_time_amount(lengths[PD_BASE]).text, pd_time_amount(lengths[PD_HEAD]).text,
                     pd_change(delta, PD_UNIT_NANOSECONDS).text,
                     pd_percent_change(100 * delta / lengths[PD_BASE]).text);
}

static void add_tooltip(pd_buffer *into, struct pd_text name, const struct group *group) {
    pd_buffer_add(into, pd_text_of("<title>"));
    pd_escape_for_markup(into, name);
    if (group->count == 1) {
        pd_buffer_format(into, "\n%s, from %s", pd_time_amount(group->busy_ns).text,
                         pd_time_amount(group->start_ns).text);
    } else {
        pd_buffer_format(into, "\n%s%s merged spans: %s, from %s", group->is_mixed ? "the longest of " : "",
                         pd_amount((double)group->count, PD_UNIT_COUNT).text, pd_time_amount(group->busy_ns).text,
                         pd_time_amount(group->start_ns).text);
    }
}

/* V8 makes up these frames for the time in which no JavaScript ran. */
static unsigned plain_color(struct pd_text name) {
    return pd_text_is(name, "(idle)") || pd_text_is(name, "(program)") ? PD_STRONGEST_SHADE : pd_color_of_name(name);
}

static void draw_group(struct walk *walk, const struct group *group) {
    struct pd_lane_drawing *drawing = walk->target;
    const struct pd_shown_timeline *shown = drawing->shown;
    const struct pd_call_path *path = &shown->timeline->paths.items[group->longest->path];
    struct pd_text name = pd_path_name(shown->timeline, walk->side, group->longest->path);
    if (name.size > LONGEST_NAME) {
        walk->name.count = 0;
        pd_add_shortened(&walk->name, name, LONGEST_NAME);
        name = pd_buffer_text(&walk->name);
    }
    struct pd_label figure = group->count == 1 ? pd_time_amount(group->busy_ns) : (struct pd_label){""};
    struct pd_box box = {pd_x_of_time(drawing, walk->side, group->start_ns),
                         drawing->canvas.y + (double)path->depth * PD_SVG_ROW_HEIGHT,
                         fmax(1e-4, (group->end_ns - group->start_ns) * drawing->scale),
                         plain_color(name),
                         name,
                         figure.text};
    struct pd_span_change change = {{0}};
    size_t used = strlen(figure.text);
    if (shown->changes) {
        change = pd_change_of_span(shown->changes, group->longest->path, group->place);
        box.color = (unsigned)(PD_STRONGEST_SHADE + change.shade);
    }
    if (group->count > 1) {
        snprintf(figure.text, sizeof figure.text, group->is_mixed ? "and others" : "x%zu", group->count);
    } else if (change.shade && !change.is_of_all) {
        snprintf(figure.text + used, sizeof figure.text - used, " (%.40s)",
                 pd_change(change.lengths[PD_HEAD] - change.lengths[PD_BASE], PD_UNIT_NANOSECONDS).text);
    }
    pd_buffer *into = &drawing->canvas.markup;
    pd_add_attribute(into, "<g class=\"c", box.color);
    pd_buffer_format(into, "%s\" data-path=\"%u\" data-figure=\"%s\">", box.width < 3 ? " thin" : "",
                     group->longest->path, figure.text);
    add_tooltip(into, name, group);
    if (shown->changes) {
        add_change(into, change);
    }
    pd_buffer_add(into, pd_text_of("</title>"));
    pd_finish_box(&drawing->canvas, box);
    drawing->merged += group->count > 1 ? group->count : 0;
}

static void end_group(struct walk *walk, struct group *group) {
    walk->boxes += group->count > 0;
    if (group->count && walk->target) {
        draw_group(walk, group);
    }
    group->count = 0;
}

static bool can_join(const struct group *group, const struct pd_timed_span *span, double thinnest_ns) {
    return group->count && pd_span_length(span) < thinnest_ns && pd_span_length(group->longest) < thinnest_ns &&
           span->start_ns - group->end_ns < thinnest_ns &&
           ((!group->is_mixed && span->path == group->longest->path) ||
            group->end_ns - group->start_ns < WIDEST_MIXED * thinnest_ns);
}

static void walk_lane(struct walk *walk, const struct pd_lane *lane) {
    const struct pd_timeline *timeline = walk->drawing->shown->timeline;
    struct group *groups = PD_NEW(struct group, lane->rows);
    size_t *seen = walk->target ? PD_NEW(size_t, timeline->paths.count) : NULL;
    PD_EACH (span, lane->spans) {
        struct group *group = &groups[timeline->paths.items[span->path].depth];
        size_t place = seen ? seen[span->path]++ : 0;
        if (!can_join(group, span, walk->drawing->thinnest_ns)) {
            end_group(walk, group);
            *group = (struct group){.start_ns = span->start_ns, .longest = span, .place = place};
        }
        group->is_mixed |= span->path != group->longest->path;
        if (pd_span_length(span) > pd_span_length(group->longest)) {
            group->longest = span;
            group->place = place;
        }
        group->count++;
        group->end_ns = span->end_ns;
        group->busy_ns += pd_span_length(span);
    }
    for (size_t row = 0; row < lane->rows; row++) {
        end_group(walk, &groups[row]);
    }
    free(seen);
    free(groups);
}

size_t pd_count_span_boxes(const struct pd_lane_drawing *drawing) {
    struct walk walk = {drawing};
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (lane, drawing->shown->timeline->sides[side].lanes) {
            walk_lane(&walk, lane);
        }
    }
    return walk.boxes;
}

void pd_draw_spans(struct pd_lane_drawing *drawing, size_t side, const struct pd_lane *lane) {
    struct walk walk = {drawing, drawing, side};
    pd_buffer_add(&drawing->canvas.markup, pd_text_of("<g class=\"graph\">\n"));
    walk_lane(&walk, lane);
    pd_buffer_add(&drawing->canvas.markup, pd_text_of("</g>\n"));
    drawing->canvas.y += (double)lane->rows * PD_SVG_ROW_HEIGHT;
    PD_RELEASE(walk.name);
}
