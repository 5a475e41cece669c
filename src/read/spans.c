#include "read/spans.h"

#include "base/bounds.h"

struct open_span {
    int64_t end_ns;
    int64_t first_end_ns; /* of this span and those outside it */
    pd_id frame;
    pd_id stack;
};

struct sweep {
    struct pd_profile *profile;
    pd_id time_metric;
    pd_id thread;
    int64_t now_ns;
    PD_ARRAY(struct open_span) open;
    size_t ongoing; /* how many of the open spans were open when time last passed */
    size_t overlaps;
    size_t most_overlaps;
};

static int compare_spans(const void *a, const void *b, void *unused) {
    (void)unused;
    const struct pd_span *first = a;
    const struct pd_span *second = b;
    int order = PD_ORDER(first->thread, second->thread);
    order = order ? order : PD_ORDER(first->begin_ns, second->begin_ns);
    order = order ? order : PD_ORDER(second->end_ns, first->end_ns);
    return order ? order : PD_ORDER(first->rank, second->rank);
}

static void open_span(struct sweep *sweep, pd_id frame, int64_t end_ns) {
    struct open_span outer = {.first_end_ns = INT64_MAX, .stack = PD_ROOT};
    if (sweep->open.count) {
        outer = PD_LAST(sweep->open);
    }
    PD_PUSH(sweep->open, (struct open_span){end_ns, end_ns < outer.first_end_ns ? end_ns : outer.first_end_ns, frame,
                                            pd_stacks_push(&sweep->profile->stacks, outer.stack, frame)});
}

static void charge(struct sweep *sweep, pd_id metric, double cost, uint64_t length_ns) {
    pd_id ongoing = sweep->ongoing ? sweep->open.items[sweep->ongoing - 1].stack : PD_ROOT;
    pd_profile_add_sample(sweep->profile,
                          (struct pd_new_sample){PD_LAST(sweep->open).stack, sweep->thread, PD_VALUES({metric, cost}),
                                                 .has_time = true, .time_ns = sweep->now_ns, .length_ns = length_ns,
                                                 .is_traced = true, .ongoing = ongoing});
}

static void pass_time(struct sweep *sweep, int64_t until_ns) {
    if (sweep->open.count && until_ns > sweep->now_ns) {
        uint64_t length_ns = (uint64_t)until_ns - (uint64_t)sweep->now_ns;
        charge(sweep, sweep->time_metric, (double)length_ns, length_ns);
        sweep->ongoing = sweep->open.count;
    }
    sweep->now_ns = until_ns;
}

/* When a span ends before the spans inside it, those move up to take its place in the stack. */
static void close_ended_spans(struct sweep *sweep) {
    size_t count = sweep->open.count;
    while (sweep->open.count && PD_LAST(sweep->open).first_end_ns <= sweep->now_ns) {
        sweep->open.count--;
    }
    sweep->ongoing = sweep->ongoing < sweep->open.count ? sweep->ongoing : sweep->open.count;
    for (size_t i = sweep->open.count; i < count; i++) {
        struct open_span span = sweep->open.items[i];
        if (span.end_ns > sweep->now_ns) {
            open_span(sweep, span.frame, span.end_ns);
            sweep->overlaps++;
        }
    }
}

static bool advance(struct sweep *sweep, int64_t until_ns) {
    while (sweep->open.count && PD_LAST(sweep->open).first_end_ns <= until_ns) {
        pass_time(sweep, PD_LAST(sweep->open).first_end_ns);
        close_ended_spans(sweep);
        if (sweep->overlaps > sweep->most_overlaps) {
            return false;
        }
    }
    pass_time(sweep, until_ns);
    return true;
}

static size_t most_overlaps(size_t span_count) {
    size_t share = span_count * PD_MAX_OVERLAPS_PER_SPAN;
    return share < PD_ANY_SPAN_OVERLAPS   ? PD_ANY_SPAN_OVERLAPS
           : share < PD_MAX_SPAN_OVERLAPS ? share
                                          : PD_MAX_SPAN_OVERLAPS;
}

bool pd_nest_spans(struct pd_reading *reading, pd_spans *spans, pd_id time_metric, pd_id calls_metric) {
    pd_sort(spans->items, spans->count, sizeof *spans->items, compare_spans, NULL);
    struct sweep sweep = {reading->profile, time_metric, .most_overlaps = most_overlaps(spans->count)};
    bool done = true;
    for (size_t i = 0; i < spans->count && done; i++) {
        struct pd_span span = spans->items[i];
        done = (span.thread == sweep.thread || advance(&sweep, INT64_MAX)) && advance(&sweep, span.begin_ns);
        sweep.thread = span.thread;
        open_span(&sweep, span.frame, span.end_ns);
        if (calls_metric != PD_NONE) {
            charge(&sweep, calls_metric, 1, 0);
        }
    }
    done = done && advance(&sweep, INT64_MAX);
    PD_RELEASE(sweep.open);
    return done || pd_reading_fail_file(reading,
                                        "spans of one thread overlap without nesting more often than the limit of %zu "
                                        "times; expected each to end within the one around it",
                                        sweep.most_overlaps);
}
