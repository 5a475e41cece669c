/* A timeline's spans, by side and thread. In CSV each row names its side and thread. */
#include "output/timeline.h"

#include "output/data/document.h"

static void write_span(struct pd_fields *fields, const struct pd_timeline *timeline, size_t side,
                       const struct pd_timed_span *span) {
    pd_fields_text(fields, "name", pd_path_name(timeline, side, span->path));
    pd_fields_number(fields, "depth", timeline->paths.items[span->path].depth);
    pd_fields_number(fields, "start", span->start_ns);
    pd_fields_number(fields, "end", span->end_ns);
}

static void write_csv_row(struct pd_fields *fields, const struct pd_timeline *timeline, size_t side,
                          const struct pd_lane *lane, const struct pd_timed_span *span) {
    pd_fields_open_row(fields);
    pd_fields_string(fields, "side", timeline->study->side_count == 1 ? NULL : side == PD_BASE ? "base" : "head");
    pd_fields_text(fields, "thread", lane->name);
    pd_fields_optional_text(fields, "thread_id", lane->id);
    pd_fields_string(fields, "metric", timeline->study->metrics.items[lane->metric].name);
    write_span(fields, timeline, side, span);
    pd_fields_close_row(fields);
}

static void write_csv(FILE *out, const struct pd_timeline *timeline) {
    struct pd_fields fields = {.out = out, .mode = PD_FIELDS_CSV_HEADER};
    write_csv_row(&fields, timeline, 0, &(struct pd_lane){0}, &(struct pd_timed_span){0});
    for (size_t side = 0; side < timeline->study->side_count; side++) {
        PD_EACH (lane, timeline->sides[side].lanes) {
            PD_EACH (span, lane->spans) {
                write_csv_row(&fields, timeline, side, lane, span);
            }
        }
    }
    pd_fields_finish(&fields);
}

static void write_lane(struct pd_fields *fields, const struct pd_timeline *timeline, size_t side,
                       const struct pd_lane *lane) {
    pd_fields_open(fields, NULL);
    pd_fields_text(fields, "name", lane->name);
    pd_fields_optional_text(fields, "id", lane->id);
    pd_fields_string(fields, "metric", timeline->study->metrics.items[lane->metric].name);
    pd_fields_open_list(fields, "spans");
    PD_EACH (span, lane->spans) {
        pd_fields_open_row(fields);
        write_span(fields, timeline, side, span);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_close(fields);
}

static void write_side(struct pd_fields *fields, const struct pd_shown_timeline *shown, size_t side) {
    const struct pd_timeline_side *own = &shown->timeline->sides[side];
    pd_fields_open(fields, NULL);
    pd_fields_string(fields, "format", shown->timeline->study->sides[side].sum->format);
    pd_fields_number(fields, "start", own->start_ns);
    pd_fields_number(fields, "length", own->length_ns);
    pd_fields_open_list(fields, "threads");
    PD_EACH (lane, own->lanes) {
        write_lane(fields, shown->timeline, side, lane);
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "readings");
    PD_EACH (reading, shown->readings[side]) {
        pd_fields_open_row(fields);
        pd_fields_number(fields, "time", reading->time_ns);
        pd_fields_number(fields, "cpu_percent", reading->cpu_percent);
        pd_fields_number(fields, "resident_bytes", round(reading->resident_bytes));
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_close(fields);
}

void pd_write_timeline_data(const struct pd_listing *listing, const struct pd_shown_timeline *shown) {
    if (listing->style == PD_STYLE_CSV) {
        write_csv(listing->out, shown->timeline);
        return;
    }
    struct pd_fields fields = {.out = listing->out, .mode = PD_FIELDS_JSON};
    pd_fields_open(&fields, NULL);
    pd_fields_number(&fields, "schema", PD_JSON_SCHEMA);
    pd_document_warnings(&fields, &shown->timeline->study->warnings);
    pd_document_start_rows(&fields, "sides");
    for (size_t side = 0; side < shown->timeline->study->side_count; side++) {
        write_side(&fields, shown, side);
    }
    pd_document_finish(&fields);
}
