/* `Profile` starts a profile on the thread that it samples. Each `ProfileChunk` with the same pid and id, written from
 * the profiler's own thread, adds nodes and samples. In older traces, one `CpuProfile` event held a whole profile. */
#include "formats/trace_event/v8_events.h"

#include "read/v8_profile.h"

struct embedded {
    struct pd_reading *reading;
    struct pd_trace_threads *threads;
    const char *time_metric;
    PD_ARRAY(struct pd_v8_profile) profiles;
    struct pd_table index; /* by pid and id */
};

bool pd_is_v8_event(struct pd_text phase, struct pd_text name) {
    return pd_text_is(phase, "P")
               ? pd_text_is(name, "Profile") || pd_text_is(name, "ProfileChunk")
               : (pd_text_is(phase, "I") || pd_text_is(phase, "i")) && pd_text_is(name, "CpuProfile");
}

static struct pd_v8_profile *start_profile(struct embedded *embedded, struct pd_json event) {
    pd_id thread = pd_trace_thread(embedded->threads, pd_json_get(event, "pid"), pd_json_get(event, "tid"));
    thread = pd_trace_thread_in_profile(embedded->threads, thread, embedded->reading->profile);
    PD_PUSH(embedded->profiles,
            (struct pd_v8_profile){embedded->reading, embedded->time_metric, thread, .may_lack_nodes = true});
    return &PD_LAST(embedded->profiles);
}

static bool read_event(struct embedded *embedded, struct pd_json event) {
    struct pd_text name = pd_json_text(pd_json_get(event, "name"));
    struct pd_json data = pd_json_get(pd_json_get(event, "args"), "data");
    if (pd_text_is(name, "CpuProfile")) {
        return pd_v8_add_whole(start_profile(embedded, event), pd_json_get(data, "cpuProfile"));
    }
    struct pd_key key = pd_key_of_trace_ids(pd_json_get(event, "pid"), pd_json_get(event, "id"));
    pd_id index = pd_table_intern(&embedded->index, key, embedded->profiles.count);
    if (index == embedded->profiles.count) {
        start_profile(embedded, event);
    }
    struct pd_v8_profile *v8 = &embedded->profiles.items[index];
    if (!v8->samples.count) {
        pd_json_number(pd_json_get(data, "startTime"), &v8->clock_us);
    }
    pd_json_number(pd_json_get(data, "endTime"), &v8->end_us);
    return pd_v8_add_chunk(v8, pd_json_get(data, "cpuProfile"), pd_json_get(data, "timeDeltas"));
}

/* Two profilers can sample one thread at once, as under `node --cpu-prof` with tracing on. The time that an earlier
 * profile covers, up to `*covered_us`, is not counted again. */
static bool charge_uncovered(struct pd_v8_profile *v8, double *covered_us) {
    double last_us = *covered_us;
    size_t kept = 0;
    PD_EACH (sample, v8->samples) {
        last_us = fmax(last_us, fmax(sample->time_us, v8->end_us));
        if (sample->time_us > *covered_us || v8->lacks_times) {
            v8->samples.items[kept++] = *sample;
        }
    }
    bool is_covered = v8->samples.count && !kept;
    v8->samples.count = kept;
    *covered_us = last_us;
    return is_covered || pd_v8_charge(v8);
}

struct timed_event {
    double time_us;
    size_t index;
};

static int compare_events(const void *a, const void *b, void *unused) {
    (void)unused;
    const struct timed_event *first = a;
    const struct timed_event *second = b;
    int order = PD_ORDER(first->time_us, second->time_us);
    return order ? order : PD_ORDER(first->index, second->index);
}

bool pd_read_v8_events(struct pd_reading *reading, const pd_v8_events *events, struct pd_trace_threads *threads,
                       const char *time_metric) {
    /* Each thread's events are flushed on their own, so chunks may come before their profile's start. */
    struct timed_event *by_time = PD_NEW(struct timed_event, events->count);
    for (size_t i = 0; i < events->count; i++) {
        by_time[i].index = i;
        pd_json_number(pd_json_get(events->items[i], "ts"), &by_time[i].time_us);
    }
    pd_sort(by_time, events->count, sizeof *by_time, compare_events, NULL);
    struct embedded embedded = {reading, threads, time_metric};
    bool done = true;
    for (size_t i = 0; i < events->count && done; i++) {
        done = read_event(&embedded, events->items[by_time[i].index]);
    }
    double *covered_us = PD_NEW(double, reading->profile->contexts.count);
    for (size_t thread = 0; thread < reading->profile->contexts.count; thread++) {
        covered_us[thread] = -INFINITY;
    }
    PD_EACH (v8, embedded.profiles) {
        done = done && charge_uncovered(v8, &covered_us[v8->thread]);
        pd_v8_release(v8);
    }
    free(covered_us);
    PD_RELEASE(embedded.profiles);
    pd_table_release(&embedded.index);
    free(by_time);
    return done;
}
