#include "formats/perf_data/events.h"

#include <inttypes.h>

static size_t count_fields(const struct pd_perf_event *event, uint64_t fields) {
    size_t count = 0;
    for (uint64_t present = event->sample_type & fields; present; present &= present - 1) {
        count++;
    }
    return count;
}

/* Reads a 64-bit field such as the time or the id. A sample has such fields at its start, and any other record at its
 * end. The two masks list the fields that lie between that start or end and the wanted field. */
static uint64_t word_among(const struct pd_perf_event *event, const struct pd_perf_record *record,
                           uint64_t before_in_sample, uint64_t after_in_others) {
    size_t at = record->type == PERF_RECORD_SAMPLE ? 8 * count_fields(event, before_in_sample)
                                                   : record->body.size - 8 * (count_fields(event, after_in_others) + 1);
    bool is_there = record->type == PERF_RECORD_SAMPLE || event->stamps_all_records;
    return is_there ? pd_fields_u64(&(struct pd_fields){pd_text_after(record->body, at)}) : 0;
}

struct pd_perf_event *pd_perf_event_of(const struct pd_perf_recording *recording, const struct pd_perf_record *record) {
    struct pd_perf_event *first = recording->events.items;
    if (recording->events.count <= 1) {
        return first;
    }
    /* perf makes sure that all events keep their id in the same place. */
    uint64_t id = 0;
    if (first->sample_type & PERF_SAMPLE_IDENTIFIER) {
        id = word_among(first, record, 0, 0);
    } else if (first->sample_type & PERF_SAMPLE_ID) {
        id = word_among(first, record, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
                        PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
    }
    /* The records that perf synthesises have id 0. */
    pd_id index = id ? pd_table_find(&recording->events_by_id, pd_key_of_number(id, 0)) : 0;
    return index == PD_NONE ? NULL : first + index;
}

uint64_t pd_perf_time_of(const struct pd_perf_recording *recording, const struct pd_perf_record *record) {
    const struct pd_perf_event *event = pd_perf_event_of(recording, record);
    if (!event || !(event->sample_type & PERF_SAMPLE_TIME)) {
        return 0;
    }
    uint64_t time = word_among(event, record, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID,
                               PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    return time == UINT64_MAX ? 0 : time;
}

char *pd_perf_event_spelling(const struct pd_perf_recording *recording, const struct pd_perf_event *event) {
    /* Fallback names for a truncated file, whose event names were at its end. In the order of perf_hw_id and
     * perf_sw_ids. */
    static const char *const HARDWARE[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const SOFTWARE[] = {"cpu-clock",      "task-clock",   "page-faults", "context-switches",
                                           "cpu-migrations", "minor-faults", "major-faults"};
    if (event->name) {
        return pd_text_copy(pd_strings_text(&recording->strings, event->name));
    }
    if (event->type == PERF_TYPE_HARDWARE && event->config < PD_COUNT_OF(HARDWARE)) {
        return pd_format("%s", HARDWARE[event->config]);
    }
    if (event->type == PERF_TYPE_SOFTWARE && event->config < PD_COUNT_OF(SOFTWARE)) {
        return pd_format("%s", SOFTWARE[event->config]);
    }
    return pd_format("event-%" PRIu32 "-0x%" PRIx64, event->type, event->config);
}
