/* A timeline as an outline of each thread's longest spans. */
#include "output/timeline.h"

#include "output/text/phrases.h"

enum { MOST_NAMED = 3 };

void pd_say_timeline_totals(struct pd_grid *grid, const struct pd_timeline *timeline) {
    double base = timeline->sides[PD_BASE].length_ns;
    double head = timeline->sides[PD_HEAD].length_ns;
    if (timeline->study->side_count == 1) {
        pd_grid_say(grid, "%s timeline: ", timeline->study->sides[0].sum->format);
        pd_say_side_of_timeline(grid, timeline, 0);
        return;
    }
    pd_grid_say(grid, "elapsed time:  %s -> %s  (%s, %s)", pd_time_amount(base).text, pd_time_amount(head).text,
                pd_change(head - base, PD_UNIT_NANOSECONDS).text, pd_percent_change(100 * (head - base) / base).text);
}

bool pd_say_self_changes(struct pd_grid *grid, const struct pd_study *study, bool rises) {
    pd_row_changes rows = pd_changes_of_self_cost(study);
    size_t count = 0;
    for (; count < rows.count && count < MOST_NAMED; count++) {
        struct pd_row_change each = rows.items[rises ? count : rows.count - 1 - count];
        if ((each.change > 0) != rises) {
            break;
        }
        pd_grid_say(grid, "%s", count ? ", " : rises ? "Self cost grew in " : "Self cost shrank in ");
        pd_say_distinct_row(grid, study, each.row);
        pd_grid_say(grid, " %s", pd_change(each.change, study->metrics.items[study->chosen].unit).text);
    }
    PD_RELEASE(rows);
    return count;
}

void pd_say_side_of_timeline(struct pd_grid *grid, const struct pd_timeline *timeline, size_t side) {
    const struct pd_timeline_side *own = &timeline->sides[side];
    size_t lanes = own->lanes.count + own->lanes_left_out;
    pd_grid_say(grid, "%s", pd_time_amount(own->length_ns).text);
    if (own->start_ns > 0) {
        pd_grid_say(grid, " from %s", pd_time_amount(own->start_ns).text);
    }
    pd_grid_say(grid, " %s %zu %s%s", timeline->mixes_metrics ? "in" : "on", lanes,
                timeline->mixes_metrics ? "lane" : "thread", pd_plural(lanes));
}

void pd_say_lane(struct pd_grid *grid, const struct pd_timeline *timeline, const struct pd_lane *lane) {
    pd_grid_say(grid, "%s", pd_is_digit(lane->name.data[0]) ? "thread " : "");
    pd_grid_name(grid, lane->name);
    if (lane->id.size) {
        pd_grid_say(grid, " ");
        pd_grid_name(grid, lane->id);
    }
    if (timeline->mixes_metrics && lane->sample_ns > 0) {
        pd_grid_say(grid, ", samples");
    }
}

bool pd_say_trimmed(struct pd_grid *grid, const struct pd_timeline *timeline) {
    const struct pd_timeline_side *sides = timeline->sides;
    size_t lanes = sides[PD_BASE].lanes_left_out + sides[PD_HEAD].lanes_left_out;
    bool is_deeper = sides[PD_BASE].is_deeper || sides[PD_HEAD].is_deeper;
    if (lanes) {
        pd_grid_say(grid, "Left out: %zu less busy thread%s, which --limit 0 shows. ", lanes, pd_plural(lanes));
    }
    if (is_deeper) {
        pd_grid_say(grid, "Deeper spans are left out; --depth 0 shows them.");
    }
    return lanes || is_deeper;
}

/* The spans that are listed: those longer than `length_ns`, and the first `ties` of exactly that length. A span's
 * parents come before it and are at least as long, so they are always listed too. */
struct cutoff {
    double length_ns;
    size_t ties;
    size_t left_out;
};

static struct cutoff find_cutoff(const struct pd_timeline_side *side, size_t limit) {
    pd_doubles lengths = {0};
    PD_EACH (lane, side->lanes) {
        PD_EACH (span, lane->spans) {
            PD_PUSH(lengths, pd_span_length(span));
        }
    }
    struct cutoff cutoff = {-1};
    if (lengths.count > limit) {
        pd_sort_doubles(&lengths);
        size_t left_out = lengths.count - limit;
        cutoff = (struct cutoff){lengths.items[left_out], 0, left_out};
        while (cutoff.ties < limit && lengths.items[left_out + cutoff.ties] == cutoff.length_ns) {
            cutoff.ties++;
        }
    }
    PD_RELEASE(lengths);
    return cutoff;
}

static void add_change(struct pd_grid *grid, struct pd_span_change change) {
    if (change.shade) {
        pd_grid_say(grid, "%s%s", change.is_of_all ? "in all " : "",
                    pd_change(change.lengths[PD_HEAD] - change.lengths[PD_BASE], PD_UNIT_NANOSECONDS).text);
    }
    pd_grid_end_cell(grid, change.shade > 0 ? PD_TONE_WORSE : change.shade < 0 ? PD_TONE_BETTER : PD_TONE_PLAIN);
}

static void add_lane_row(struct pd_grid *grid, const struct pd_shown_timeline *shown, const struct pd_lane *lane) {
    for (int empty = shown->changes ? 3 : 2; empty > 0; empty--) {
        pd_grid_cell(grid, "");
    }
    pd_say_lane(grid, shown->timeline, lane);
    pd_grid_end_cell(grid, PD_TONE_STRONG);
}

static void write_side(struct pd_grid *grid, const struct pd_shown_timeline *shown, size_t side) {
    const struct pd_timeline *timeline = shown->timeline;
    struct cutoff cutoff = find_cutoff(&timeline->sides[side], grid->listing->limit);
    size_t *seen = PD_NEW(size_t, timeline->paths.count);
    pd_grid_column(grid, "start", PD_COLUMN_FIGURES);
    pd_grid_column(grid, "length", PD_COLUMN_FIGURES);
    if (shown->changes) {
        pd_grid_column(grid, "change", PD_COLUMN_FIGURES);
    }
    pd_grid_column(grid, pd_row_noun(timeline->study), PD_COLUMN_NAMES);
    PD_EACH (lane, timeline->sides[side].lanes) {
        bool is_named = false;
        PD_EACH (span, lane->spans) {
            size_t place = seen[span->path]++;
            bool is_tie = pd_span_length(span) == cutoff.length_ns && cutoff.ties;
            cutoff.ties -= is_tie;
            if (!is_tie && pd_span_length(span) <= cutoff.length_ns) {
                continue;
            }
            if (!is_named) {
                add_lane_row(grid, shown, lane);
                is_named = true;
            }
            pd_grid_cell(grid, pd_time_amount(span->start_ns).text);
            pd_grid_cell(grid, pd_time_amount(pd_span_length(span)).text);
            if (shown->changes) {
                add_change(grid, pd_change_of_span(shown->changes, span->path, place));
            }
            pd_grid_indent(grid, timeline->paths.items[span->path].depth + 1);
            pd_say_name(grid, pd_path_name(timeline, side, span->path));
            pd_grid_end_cell(grid, PD_TONE_PLAIN);
        }
    }
    free(seen);
    pd_grid_end_table(grid);
    pd_write_left_out(grid, timeline->study, cutoff.left_out, "span");
}

void pd_write_timeline_table(const struct pd_listing *listing, const struct pd_shown_timeline *shown) {
    const struct pd_timeline *timeline = shown->timeline;
    struct pd_grid grid = {.listing = listing};
    pd_say_timeline_totals(&grid, timeline);
    pd_grid_end_paragraph(&grid, PD_TONE_STRONG);
    for (int rises = 1; shown->changes && rises >= 0; rises--) {
        if (pd_say_self_changes(&grid, timeline->study, rises)) {
            pd_grid_end_paragraph(&grid, rises ? PD_TONE_WORSE : PD_TONE_BETTER);
        }
    }
    for (size_t side = 0; side < timeline->study->side_count; side++) {
        if (shown->changes) {
            pd_grid_say(&grid, side == PD_BASE ? "Base: " : "Head: ");
            pd_say_side_of_timeline(&grid, timeline, side);
            pd_grid_end_paragraph(&grid, PD_TONE_STRONG);
        }
        write_side(&grid, shown, side);
    }
    if (pd_say_trimmed(&grid, timeline)) {
        pd_grid_end_paragraph(&grid, PD_TONE_FAINT);
    }
    if (shown->changes) {
        pd_grid_say(&grid, "One run on a side cannot tell change from noise, so these are raw changes.");
        pd_grid_end_paragraph(&grid, PD_TONE_DOUBTFUL);
    }
    pd_grid_release(&grid);
}
