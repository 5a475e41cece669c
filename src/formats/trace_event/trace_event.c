/* Chrome's Trace Event Format: an array of events, bare or under `traceEvents`, with times in microseconds.
 *
 *     {"ph": "B", "name": "f", "pid": 1, "tid": 2, "ts": 10}     begins a span
 *     {"ph": "E", "pid": 1, "tid": 2, "ts": 30}                  ends the thread's latest
 *     {"ph": "X", "name": "g", "pid": 1, "tid": 2, "ts": 12, "dur": 5}
 */
#include "formats/trace_event/sample_table.h"
#include "formats/trace_event/v8_events.h"
#include "read/spans.h"

static const char *const KEYS[] = {"args", "dur", "name", "ph", "pid", "tdur", "tid", "ts"};
enum { ARGS, DUR, NAME, PHASE, PID, TDUR, TID, TS, KEY_COUNT };

/* A B or E event. */
struct boundary {
    int64_t time_ns;
    int64_t index;
    pd_id thread;
    pd_id frame; /* PD_NONE for an end */
};

struct reader {
    struct pd_reading *reading;
    struct pd_trace_threads threads;
    PD_ARRAY(struct boundary) boundaries;
    pd_spans spans;
    pd_spans unended;
    size_t lengthless_count;
    pd_v8_events v8_events;
};

static struct pd_json events_of(struct pd_json document) {
    return pd_json_type(document) == PD_JSON_ARRAY ? document : pd_json_get(document, "traceEvents");
}

static bool probe_json(const struct pd_json *document) {
    struct pd_json event;
    for (struct pd_json_cursor events = pd_json_items(*document); pd_json_next_item(&events, &event);) {
        if (pd_json_text(pd_json_get(event, "ph")).size) {
            return true;
        }
    }
    return pd_json_type(pd_json_get(*document, "traceEvents")) == PD_JSON_ARRAY;
}

static pd_id frame_of(struct pd_profile *profile, const struct pd_json *fields) {
    static const char *const ARGUMENT_KEYS[] = {"filename", "line", "url"};
    enum { FILENAME, LINE, URL, ARGUMENT_COUNT };
    struct pd_json arguments[ARGUMENT_COUNT];
    pd_json_pick(fields[ARGS], ARGUMENT_KEYS, ARGUMENT_COUNT, arguments);
    struct pd_function_text function = {.name = pd_json_text(fields[NAME]), .file = pd_json_text(arguments[FILENAME])};
    function.name = function.name.size ? function.name : pd_text_of("(anonymous)");
    function.file = function.file.size ? function.file : pd_json_text(arguments[URL]);
    int64_t line;
    bool has_line = pd_json_integer(arguments[LINE], &line) && line > 0 && line <= UINT32_MAX;
    return pd_profile_frame(profile, (struct pd_frame){.function = pd_profile_function(profile, function),
                                                       .line = has_line ? (uint32_t)line : 0});
}

static bool refuse(struct reader *reader, int64_t index, const char *expected) {
    return pd_reading_fail_file(reader->reading, "traceEvents[%lld]: expected %s", (long long)index, expected);
}

static bool read_span_event(struct reader *reader, int64_t index, char phase, const struct pd_json *fields) {
    struct pd_span span = {.rank = index, .thread = pd_trace_thread(&reader->threads, fields[PID], fields[TID])};
    if (!pd_read_trace_time(fields[TS], &span.begin_ns)) {
        return refuse(reader, index, "microseconds in 'ts'");
    }
    span.frame = phase == 'E' ? PD_NONE : frame_of(reader->reading->profile, fields);
    struct pd_json length = pd_json_is_set(fields[DUR]) ? fields[DUR] : fields[TDUR];
    int64_t length_ns = 0;
    if ((phase == 'X' && pd_json_is_set(length) && !pd_read_trace_time(length, &length_ns)) ||
        __builtin_add_overflow(span.begin_ns, length_ns > 0 ? length_ns : 0, &span.end_ns)) {
        return refuse(reader, index, "microseconds in 'dur'");
    }
    int64_t *last_ns = &reader->threads.all.items[span.thread].last_ns;
    *last_ns = span.end_ns > *last_ns ? span.end_ns : *last_ns;
    if (phase != 'X') {
        PD_PUSH(reader->boundaries, (struct boundary){span.begin_ns, index, span.thread, span.frame});
    } else if (!pd_json_is_set(length)) {
        reader->lengthless_count++;
    } else if (length_ns < 0) {
        PD_PUSH(reader->unended, span); /* Perfetto marks an unfinished span with a negative length */
    } else {
        PD_PUSH(reader->spans, span);
    }
    return true;
}

/* `clang -ftime-trace` ends with a sum for each kind of span, drawn as a span on a thread of its own. */
static bool is_summary(const struct pd_json *fields) {
    return pd_text_starts(pd_json_text(fields[NAME]), "Total ") && pd_json_is_set(pd_json_get(fields[ARGS], "avg ms"));
}

static bool read_event(struct reader *reader, int64_t index, struct pd_json event) {
    if (pd_json_type(event) != PD_JSON_OBJECT) {
        return refuse(reader, index, "an object");
    }
    struct pd_json fields[KEY_COUNT];
    pd_json_pick(event, KEYS, KEY_COUNT, fields);
    struct pd_text phase = pd_json_text(fields[PHASE]);
    if (pd_text_is(phase, "X") || pd_text_is(phase, "B") || pd_text_is(phase, "E")) {
        return is_summary(fields) || read_span_event(reader, index, phase.data[0], fields);
    }
    struct pd_text name = pd_json_text(fields[NAME]);
    if (pd_text_is(phase, "M") && pd_text_is(name, "thread_name")) {
        pd_id thread = pd_trace_thread(&reader->threads, fields[PID], fields[TID]);
        reader->threads.all.items[thread].name = pd_json_text(pd_json_get(fields[ARGS], "name"));
    } else if (pd_text_is(phase, "M") && pd_text_is(name, "process_name")) {
        pd_name_trace_process(&reader->threads, fields[PID], pd_json_text(pd_json_get(fields[ARGS], "name")));
    } else if (pd_is_v8_event(phase, name)) {
        PD_PUSH(reader->v8_events, event);
    }
    /* Writers end the array with {} to absorb their last comma. */
    return phase.size || !pd_json_is_set(fields[TS]) || refuse(reader, index, "a phase in 'ph'");
}

static int compare_boundaries(const void *a, const void *b, void *unused) {
    (void)unused;
    const struct boundary *first = a;
    const struct boundary *second = b;
    int order = PD_ORDER(first->thread, second->thread);
    order = order ? order : PD_ORDER(first->time_ns, second->time_ns);
    return order ? order : PD_ORDER(first->index, second->index);
}

static void pair_boundaries(struct reader *reader) {
    pd_sort(reader->boundaries.items, reader->boundaries.count, sizeof(struct boundary), compare_boundaries, NULL);
    pd_spans *open = &reader->unended;
    size_t settled = open->count;
    PD_EACH (boundary, reader->boundaries) {
        if (boundary->frame != PD_NONE) {
            PD_PUSH(*open, (struct pd_span){boundary->time_ns, 0, boundary->index, boundary->frame, boundary->thread});
        } else if (open->count > settled && PD_LAST(*open).thread == boundary->thread) {
            PD_LAST(*open).end_ns = boundary->time_ns;
            PD_PUSH(reader->spans, PD_LAST(*open));
            open->count--;
        } else {
            reader->lengthless_count++;
        }
    }
    PD_EACH (span, reader->unended) {
        span->end_ns = reader->threads.all.items[span->thread].last_ns;
        PD_PUSH(reader->spans, *span);
    }
}

static bool charge_spans(struct reader *reader) {
    struct pd_profile *profile = reader->reading->profile;
    PD_EACH (span, reader->spans) {
        span->thread = pd_trace_thread_in_profile(&reader->threads, span->thread, profile);
    }
    pd_id time = pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
    return pd_nest_spans(reader->reading, &reader->spans, time, PD_NONE);
}

static void warn_of_unpaired_events(struct reader *reader) {
    if (reader->unended.count) {
        pd_reading_warn(reader->reading, PD_WARNING_CUT_SHORT, 0,
                        "spans that never end were closed at their thread's last event: %zu, such as traceEvents[%lld]",
                        reader->unended.count, (long long)reader->unended.items[0].rank);
    }
    if (reader->lengthless_count) {
        pd_reading_warn(reader->reading, PD_WARNING_DAMAGED, 0,
                        "skipped events without a length (an E with no B, an X with no dur): %zu",
                        reader->lengthless_count);
    }
}

static bool read_trace(struct reader *reader, struct pd_json events) {
    struct pd_json event;
    int64_t index = 0;
    for (struct pd_json_cursor items = pd_json_items(events); pd_json_next_item(&items, &event); index++) {
        if (!read_event(reader, index, event)) {
            return false;
        }
    }
    pair_boundaries(reader);
    /* A browser's recording always starts and stops in the middle of some task. That does not affect its samples, so
     * there is no warning. */
    if (!reader->v8_events.count) {
        warn_of_unpaired_events(reader);
    }
    /* Hermes writes a span of no length for each thread, which only marks it. */
    bool has_spans = false;
    PD_EACH (span, reader->spans) {
        has_spans |= span->end_ns > span->begin_ns;
    }
    return (!has_spans || charge_spans(reader)) &&
           pd_read_v8_events(reader->reading, &reader->v8_events, &reader->threads, has_spans ? "js-time" : "time");
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    struct reader reader = {reading};
    bool done = read_trace(&reader, events_of(*document)) && pd_read_sample_table(reading, *document, &reader.threads);
    pd_trace_threads_release(&reader.threads);
    PD_RELEASE(reader.boundaries);
    PD_RELEASE(reader.spans);
    PD_RELEASE(reader.unended);
    PD_RELEASE(reader.v8_events);
    return done;
}

const struct pd_format pd_format_trace_event = {
    .name = "trace-event", .probe_json = probe_json, .read_json = read_json};
