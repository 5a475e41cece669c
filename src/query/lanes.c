#include "query/lanes.h"

#include "model/contexts.h"

/* A sample without a length lasts until its thread's next sample, if that comes within this many typical intervals. */
static const double LATEST_NEXT_SAMPLE = 2.5;

/* A shorter gap between samples is mostly a wait for a CPU, so spans continue across it. */
static const double LONGEST_PREEMPTION_NS = 10e6;

/* On a busy machine the waits are longer. So spans also continue across this many intervals, if the gap is at most this
 * share of the run. */
static const double MOST_MISSED_SAMPLES = 25;
static const double LONGEST_WAIT_SHARE = 0.02;

/* The rounding error of a time that is given in whole microseconds. */
static const double ROUNDING_NS = 1e3;

/* An occurrence, in the timeline's terms. */
struct step {
    double start_ns;
    double length_ns;
    double cost;
    pd_id path;
    pd_id ongoing; /* a path, or PD_NONE for a sample */
};

struct thread {
    struct pd_lane lane;
    PD_ARRAY(struct step) steps;
    bool is_unordered;
};

typedef PD_ARRAY(struct thread) thread_list;

struct sweep {
    const struct pd_call_path *paths;
    struct pd_lane *lane;
    pd_ids open; /* by depth: indices of spans */
    double now_ns;
};

pd_id pd_path_below(struct pd_timeline *timeline, pd_id parent, pd_id row) {
    pd_id path = pd_table_intern(&timeline->path_index, pd_key_of_ids(parent, row, 0), timeline->paths.count);
    if (path == timeline->paths.count) {
        struct pd_call_path above = timeline->paths.items[parent];
        PD_PUSH(timeline->paths, (struct pd_call_path){parent, row, above.parent == PD_NONE ? 0 : above.depth + 1});
    }
    return path;
}

/* By context: its thread, whatever its other labels. The caller frees the array. */
static pd_id *list_threads(const struct pd_profile *run, size_t metric, thread_list *threads) {
    pd_id *of_context = pd_ids_new(run->contexts.count);
    struct pd_table index = {0};
    for (pd_context_id context = 0; context < run->contexts.count; context++) {
        struct pd_thread thread = pd_context_thread(run, context);
        of_context[context] = pd_table_intern(&index, pd_key_of_texts(thread.name, thread.id), threads->count);
        if (of_context[context] == threads->count) {
            PD_PUSH(*threads, (struct thread){{pd_thread_label(run, context),
                                               thread.name.size ? thread.id : pd_text_of(""), metric}});
        }
    }
    pd_table_release(&index);
    return of_context;
}

static int by_start(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct step *)left)->start_ns, ((const struct step *)right)->start_ns);
}

static thread_list gather_steps(const struct pd_timeline *timeline, size_t side, size_t metric, const pd_id *paths) {
    const struct pd_profile *run = timeline->study->sides[side].sum;
    const struct pd_metric *costs = &run->metrics.items[timeline->study->metrics.items[metric].ids[side]];
    thread_list threads = {0};
    pd_id *of_context = list_threads(run, metric, &threads);
    for (size_t i = 0; i < run->occurrences.count && threads.count; i++) {
        struct pd_occurrence occurrence = run->occurrences.items[i];
        struct pd_sample sample = run->samples.items[occurrence.sample];
        struct step step = {pd_ns_between(timeline->sides[side].origin_ns, occurrence.time_ns),
                            (double)occurrence.length_ns, pd_metric_occurrence_cost(costs, i), paths[sample.stack],
                            occurrence.ongoing == PD_NONE ? PD_NONE : paths[occurrence.ongoing]};
        struct thread *thread = &threads.items[of_context[sample.context]];
        if (step.cost != 0 && (step.length_ns > 0 || step.ongoing == PD_NONE)) {
            thread->is_unordered |= thread->steps.count && step.start_ns < PD_LAST(thread->steps).start_ns;
            step.cost = costs->unit == PD_UNIT_NANOSECONDS ? step.cost : 0;
            PD_PUSH(thread->steps, step);
        }
    }
    PD_EACH (thread, threads) {
        if (thread->is_unordered) {
            pd_sort(thread->steps.items, thread->steps.count, sizeof(struct step), by_start, NULL);
        }
    }
    free(of_context);
    return threads;
}

static bool is_lone_frame(const struct pd_timeline *timeline, size_t side, pd_id path, const char *name) {
    return timeline->paths.items[path].depth == 0 && pd_text_is(pd_path_name(timeline, side, path), name);
}

static bool is_script(const struct pd_timeline *timeline, size_t side, pd_id path) {
    return timeline->paths.items[path].row != PD_NONE && !is_lone_frame(timeline, side, path, "(idle)") &&
           !is_lone_frame(timeline, side, path, "(program)") &&
           !is_lone_frame(timeline, side, path, "(garbage collector)");
}

/* V8 records garbage collection without a stack, and names a sample `(program)` if it could not walk the stack. Such
 * samples are put inside the running call. At the top level, each would cut all running calls in two. */
static void put_interruptions_inside(struct pd_timeline *timeline, size_t side, struct thread *thread) {
    pd_id interrupted = PD_NONE;
    PD_EACH (step, thread->steps) {
        if (step->ongoing != PD_NONE || is_script(timeline, side, step->path)) {
            interrupted = step->path;
            continue;
        }
        bool is_slip = is_lone_frame(timeline, side, step->path, "(program)") && step != &PD_LAST(thread->steps) &&
                       is_script(timeline, side, step[1].path);
        if (interrupted != PD_NONE && (is_slip || is_lone_frame(timeline, side, step->path, "(garbage collector)"))) {
            step->path = pd_path_below(timeline, interrupted, timeline->paths.items[step->path].row);
        } else {
            interrupted = PD_NONE;
        }
    }
}

/* The median time from a sample to its thread's next; 0 if there are none. */
static double usual_interval(const thread_list *threads) {
    enum { ENOUGH = 20000 };
    pd_doubles intervals = {0};
    PD_EACH (thread, *threads) {
        for (size_t i = 1; i < thread->steps.count; i += 1 + thread->steps.count / ENOUGH) {
            const struct step *step = &thread->steps.items[i];
            if (step->ongoing == PD_NONE && step->start_ns > step[-1].start_ns) {
                PD_PUSH(intervals, step->start_ns - step[-1].start_ns);
            }
        }
    }
    pd_sort_doubles(&intervals);
    double median = intervals.count ? intervals.items[(intervals.count - 1) / 2] : 0;
    PD_RELEASE(intervals);
    return median;
}

static uint32_t rows_of(const struct sweep *sweep, pd_id path) {
    return sweep->paths[path].parent == PD_NONE ? 0 : sweep->paths[path].depth + 1;
}

static void close_spans(struct sweep *sweep, size_t kept) {
    for (; sweep->open.count > kept; sweep->open.count--) {
        struct pd_timed_span *span = &sweep->lane->spans.items[PD_LAST(sweep->open)];
        span->end_ns = sweep->now_ns;
        sweep->lane->busy_ns += sweep->open.count == 1 ? pd_span_length(span) : 0;
    }
}

/* At most `most_kept` of the open spans continue. */
static void enter(struct sweep *sweep, pd_id path, size_t most_kept, double start_ns) {
    struct pd_lane *lane = sweep->lane;
    pd_id shared = path;
    for (size_t rows;
         (rows = rows_of(sweep, shared)) && (rows > most_kept || rows > sweep->open.count ||
                                             lane->spans.items[sweep->open.items[rows - 1]].path != shared);) {
        shared = sweep->paths[shared].parent;
    }
    close_spans(sweep, rows_of(sweep, shared));
    size_t first = lane->spans.count;
    size_t added = rows_of(sweep, path) - sweep->open.count;
    PD_EXTEND(lane->spans, first + added);
    for (size_t i = 0; i < added; i++, path = sweep->paths[path].parent) {
        lane->spans.items[first + added - 1 - i] = (struct pd_timed_span){start_ns, start_ns, path};
        PD_PUSH(sweep->open, (pd_id)(first + i));
    }
    lane->rows = sweep->open.count > lane->rows ? (uint32_t)sweep->open.count : lane->rows;
}

/* `end_ns` is the end of the run. Returns the end of the last span, which may be later because of the last sample. */
static double sweep_thread(const struct pd_timeline *timeline, struct thread *thread, double interval_ns,
                           double end_ns) {
    struct sweep sweep = {timeline->paths.items, &thread->lane, .now_ns = -INFINITY};
    double bridged_ns = 0;
    PD_EACH (step, thread->steps) {
        double until_ns = step->start_ns + step->length_ns;
        size_t most_kept = step->ongoing == PD_NONE ? SIZE_MAX : rows_of(&sweep, step->ongoing);
        most_kept = step->start_ns - sweep.now_ns > bridged_ns ? 0 : most_kept;
        bridged_ns = step->ongoing == PD_NONE ? ROUNDING_NS : 0;
        if (step->length_ns == 0) {
            /* A few samples that are far apart do not show the sampling interval. But their cost does, if it is a
             * time. */
            double usual_ns = step->cost > 0 && interval_ns > step->cost + LONGEST_PREEMPTION_NS
                                  ? step->cost
                                  : fmax(step->cost, interval_ns);
            double next_ns = step == &PD_LAST(thread->steps) ? INFINITY : step[1].start_ns;
            until_ns = next_ns - step->start_ns <= LATEST_NEXT_SAMPLE * usual_ns ? next_ns : step->start_ns + usual_ns;
            until_ns = step->start_ns < end_ns ? fmin(until_ns, end_ns) : until_ns;
            double crowded_ns = fmin(MOST_MISSED_SAMPLES * usual_ns, LONGEST_WAIT_SHARE * end_ns);
            bridged_ns = fmax(0, fmax(LONGEST_PREEMPTION_NS, crowded_ns) - usual_ns);
        }
        thread->lane.sample_ns = step->ongoing == PD_NONE ? interval_ns : 0;
        if (until_ns > fmax(step->start_ns, sweep.now_ns)) {
            enter(&sweep, step->path, most_kept, fmax(step->start_ns, sweep.now_ns));
            sweep.now_ns = until_ns;
        }
    }
    close_spans(&sweep, 0);
    PD_RELEASE(sweep.open);
    return sweep.now_ns;
}

void pd_add_lanes(struct pd_timeline *timeline, size_t side, size_t metric, const pd_id *paths) {
    struct pd_timeline_side *own = &timeline->sides[side];
    thread_list threads = gather_steps(timeline, side, metric, paths);
    double interval_ns = usual_interval(&threads);
    double end_ns = own->start_ns + own->length_ns;
    PD_EACH (thread, threads) {
        put_interruptions_inside(timeline, side, thread);
        own->length_ns = fmax(own->length_ns, sweep_thread(timeline, thread, interval_ns, end_ns) - own->start_ns);
        PD_RELEASE(thread->steps);
        if (thread->lane.spans.count) {
            PD_PUSH(own->lanes, thread->lane);
        } else {
            PD_RELEASE(thread->lane.spans);
        }
    }
    PD_RELEASE(threads);
}
