/* Mantid's algorithm profiler (Framework/API/src/AlgoTimeRegister.cpp) writes a line as each algorithm ends:
 *
 *     START_POINT: 1728507650978221781 MAX_THREAD: 12
 *     ThreadID=138583991714880, AlgorithmName=Rebin, StartTime=154046, EndTime=1818067
 *
 * Its timers (Framework/Kernel/src/Timer.cpp) print among other log output, and give no start times:
 *
 *     Elapsed time (sec) in "NAME": 5
 *     Elapsed time (sec) in "NAME": 15; Number of entrances: 3
 */
#include "base/number.h"
#include "model/graph.h"
#include "read/spans.h"

#define HEADER_START "START_POINT:"
#define RECORD_START "ThreadID="
#define NAME_START ", AlgorithmName="
#define TIMER_START "Elapsed time (sec) in \""

struct timer_figures {
    double time_ns;
    double calls;
};

struct timer {
    struct timer_figures settled;
    struct timer_figures accumulator; /* as last printed; each print includes the one before */
};

typedef PD_ARRAY(struct timer) timers_by_vertex;

static bool is_record(struct pd_text line) {
    return pd_text_starts(line, RECORD_START) && pd_text_contains(line, NAME_START);
}

static bool is_header(struct pd_text line) {
    return pd_text_starts(line, HEADER_START) && pd_text_contains(line, "MAX_THREAD:");
}

static bool is_timing_file(struct pd_text start) {
    for (struct pd_text line; pd_text_take_line(&start, &line);) {
        line = pd_text_trim_start(line);
        if (is_header(line) || is_record(line)) {
            return true;
        }
    }
    return false;
}

static bool probe(struct pd_text start) {
    enum { EXAMINED_BYTES = 256 << 10 };
    start = pd_text_first(start, EXAMINED_BYTES);
    return pd_text_contains(start, TIMER_START) || is_timing_file(start);
}

/* Returns the start in Unix time, to match mantid-profiler's readings; or 0 if the header has no number. */
static int64_t read_start(struct pd_profile *profile, struct pd_text header) {
    struct pd_text rest = pd_text_after(header, strlen(HEADER_START));
    int64_t start_ns;
    if (!pd_parse_i64(pd_text_take_word(&rest), &start_ns)) {
        start_ns = 0;
    }
    profile->covered = (struct pd_interval){start_ns, start_ns};
    return start_ns;
}

static bool read_record(struct pd_reading *reading, struct pd_text line, int64_t start_ns, pd_spans *spans) {
    struct pd_text thread;
    struct pd_text name;
    struct pd_text begin;
    struct pd_text end;
    /* Children are written before their parent. */
    struct pd_span span = {.rank = -(int64_t)spans->count};
    if (!pd_text_split(pd_text_after(line, strlen(RECORD_START)), NAME_START, &thread, &name) ||
        !pd_text_split_last(name, ", StartTime=", &name, &begin) || !pd_text_split(begin, ", EndTime=", &begin, &end) ||
        !name.size || !pd_parse_i64(begin, &span.begin_ns) || !pd_parse_i64(end, &span.end_ns) ||
        span.end_ns < span.begin_ns || __builtin_add_overflow(span.begin_ns, start_ns, &span.begin_ns) ||
        __builtin_add_overflow(span.end_ns, start_ns, &span.end_ns)) {
        return false;
    }
    struct pd_profile *profile = reading->profile;
    span.frame = pd_profile_plain_frame(profile, pd_profile_function(profile, (struct pd_function_text){.name = name}));
    span.thread = pd_profile_thread(profile, pd_text_of(""), thread);
    PD_PUSH(*spans, span);
    return true;
}

static pd_id add_time_metric(struct pd_profile *profile) {
    return pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
}

static bool finish_run(struct pd_reading *reading, pd_spans *spans) {
    if (!spans->count) {
        return true;
    }
    pd_id time = add_time_metric(reading->profile);
    pd_id calls = pd_profile_metric(reading->profile, pd_text_of("calls"), PD_UNIT_COUNT, PD_KIND_EXACT);
    reading->profile->metrics.items[calls].counts_calls = true;
    bool done = pd_nest_spans(reading, spans, time, calls);
    pd_reading_next_run(reading);
    spans->count = 0;
    return done;
}

static bool read_timing_file(struct pd_reading *reading) {
    pd_spans spans = {0};
    int64_t start_ns = 0;
    bool done = true;
    for (struct pd_text line; done && pd_source_line(reading->source, &line);) {
        line = pd_text_trim_start(line);
        if (is_header(line)) {
            /* Times are relative to their header, so each header starts a new run. */
            done = finish_run(reading, &spans);
            start_ns = read_start(reading->profile, line);
        } else if (!pd_text_starts(line, RECORD_START)) {
            if (line.size) {
                pd_reading_skip_stray(reading, line);
            }
        } else if (!read_record(reading, line, start_ns, &spans)) {
            pd_reading_skip_damaged(reading);
        }
    }
    done = done && finish_run(reading, &spans);
    PD_RELEASE(spans);
    return done;
}

/* `text` is what follows TIMER_START. */
static bool read_timer(struct pd_profile *profile, struct pd_text text, timers_by_vertex *timers) {
    struct pd_text name;
    struct pd_text seconds;
    struct pd_text entrances = pd_text_of("1");
    if (!pd_text_split_last(text, "\": ", &name, &seconds) || !name.size) {
        return false;
    }
    bool accumulates = pd_text_split(seconds, "; Number of entrances: ", &seconds, &entrances);
    double time;
    uint64_t calls;
    if (!pd_parse_number(seconds, &time) || time < 0 || !pd_parse_u64(entrances, &calls)) {
        return false;
    }
    struct timer_figures printed = {pd_seconds_to_ns(time), (double)calls};
    pd_id function = pd_profile_function(profile, (struct pd_function_text){.name = name});
    pd_id vertex = pd_graph_vertex(profile, function, PD_EMPTY_CONTEXT);
    PD_EXTEND(*timers, profile->vertices.count);
    struct timer *timer = &timers->items[vertex];
    struct timer_figures ended = printed;
    if (accumulates) {
        /* If a figure falls, or the time changes without new entrances, a new accumulator has reused the name. */
        struct timer_figures before = timer->accumulator;
        bool continues = printed.calls > before.calls
                             ? printed.time_ns >= before.time_ns
                             : printed.calls == before.calls && printed.time_ns == before.time_ns;
        ended = continues ? (struct timer_figures){0} : before;
        timer->accumulator = printed;
    }
    timer->settled.time_ns += ended.time_ns;
    timer->settled.calls += ended.calls;
    return true;
}

/* Timers are normally printed among other log lines, so those get no warning. */
static bool read_timer_log(struct pd_reading *reading) {
    struct pd_profile *profile = reading->profile;
    timers_by_vertex timers = {0};
    for (struct pd_text line; pd_source_line(reading->source, &line);) {
        if (pd_text_split(line, TIMER_START, NULL, &line) && !read_timer(profile, line, &timers)) {
            pd_reading_skip_damaged(reading);
        }
    }
    pd_id metric = add_time_metric(profile);
    profile->self_unknown = true;
    for (pd_id vertex = 0; vertex < timers.count; vertex++) {
        struct timer timer = timers.items[vertex];
        pd_graph_add_total(profile, vertex, metric, timer.settled.time_ns + timer.accumulator.time_ns);
        pd_graph_add_calls(profile, vertex, timer.settled.calls + timer.accumulator.calls);
    }
    PD_RELEASE(timers);
    return true;
}

static bool read_mantid(struct pd_reading *reading) {
    return is_timing_file(pd_source_peek(reading->source)) ? read_timing_file(reading) : read_timer_log(reading);
}

const struct pd_format pd_format_mantid = {.name = "mantid", .probe = probe, .read = read_mantid};
