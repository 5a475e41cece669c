/* Writes a timeline as a table, JSON, CSV or an SVG. */
#ifndef PD_OUTPUT_TIMELINE_H
#define PD_OUTPUT_TIMELINE_H

#include "compare/spans.h"
#include "formats/mantid_readings.h"
#include "output/text/grid.h"

struct pd_shown_timeline {
    const struct pd_timeline *timeline;
    const struct pd_span_changes *changes; /* NULL for one side */
    pd_usage_readings readings[2];         /* in order, with times from the run's start; may be empty */
};

/* The table has the longest spans of each side, up to the listing's limit. */
void pd_write_timeline_table(const struct pd_listing *listing, const struct pd_shown_timeline *shown);
void pd_write_timeline_data(const struct pd_listing *listing, const struct pd_shown_timeline *shown);
void pd_write_timeline_svg(FILE *out, const struct pd_shown_timeline *shown, const char *title, double width);

/* Phrases that the table and the SVG share. Those that return bool return false if they added nothing. */
void pd_say_timeline_totals(struct pd_grid *grid, const struct pd_timeline *timeline);
bool pd_say_self_changes(struct pd_grid *grid, const struct pd_study *study, bool rises);
void pd_say_side_of_timeline(struct pd_grid *grid, const struct pd_timeline *timeline, size_t side);
void pd_say_lane(struct pd_grid *grid, const struct pd_timeline *timeline, const struct pd_lane *lane);
bool pd_say_trimmed(struct pd_grid *grid, const struct pd_timeline *timeline);

#endif
