#include "formats/jfr/events.h"

#include "base/number.h"
#include "formats/jfr/labels.h"
#include "formats/jfr/stacks.h"
#include "read/units.h"

/* What an event is used for. Uses before PARK always give a sample, PARK sometimes does, and later ones never do. */
enum use { COST, SAMPLED_ALLOCATION, BUFFER_ALLOCATION, PARK, SETTING, JVM, LOST_SAMPLES, LOST_BYTES };

static const struct event_kind {
    const char *name;
    enum use use;
    enum pd_jfr_metric metric;
    enum pd_jfr_role cost; /* PD_JFR_UNUSED if each event costs 1. A time is in ticks */
} KINDS[] = {
    {"jdk.ExecutionSample", COST, PD_JFR_SAMPLES},
    {"jdk.NativeMethodSample", COST, PD_JFR_NATIVE_SAMPLES},
    {"jdk.CPUTimeSample", COST, PD_JFR_CPU, PD_JFR_AMOUNT},
    {"profiler.WallClockSample", COST, PD_JFR_WALL_SAMPLES, PD_JFR_AMOUNT},
    {"jdk.ObjectAllocationSample", SAMPLED_ALLOCATION, PD_JFR_ALLOC_SPACE, PD_JFR_AMOUNT},
    {"jdk.ObjectAllocationInNewTLAB", BUFFER_ALLOCATION, PD_JFR_ALLOC_SPACE, PD_JFR_AMOUNT},
    {"jdk.ObjectAllocationOutsideTLAB", BUFFER_ALLOCATION, PD_JFR_ALLOC_SPACE, PD_JFR_OBJECT_SIZE},
    {"jdk.JavaMonitorEnter", COST, PD_JFR_LOCK_TIME, PD_JFR_DURATION},
    {"jdk.ThreadPark", PARK, PD_JFR_LOCK_TIME, PD_JFR_DURATION},
    {"profiler.NativeLock", COST, PD_JFR_LOCK_TIME, PD_JFR_DURATION},
    {"profiler.LiveObject", COST, PD_JFR_LIVE_SPACE, PD_JFR_OBJECT_SIZE},
    {"profiler.Malloc", COST, PD_JFR_MALLOC_SPACE, PD_JFR_AMOUNT},
    {"jdk.ActiveSetting", SETTING},
    {"jdk.JVMInformation", JVM},
    {"jdk.CPUTimeSamplesLost", LOST_SAMPLES},
    {"jdk.DataLoss", LOST_BYTES},
};

struct reader {
    const struct pd_jfr_chunk *chunk;
    struct pd_jfr_metrics *metrics;
    struct pd_profile *profile;
    struct pd_jfr_labels labels;
    struct pd_jfr_stacks *stacks;
    pd_id *kinds;                        /* by type: its row in KINDS, or PD_NONE if it is not read */
    double events[PD_JFR_METRIC_COUNT];  /* in this chunk */
    double periods[PD_JFR_METRIC_COUNT]; /* by this chunk's settings, or 0 */
    struct pd_table sampled_threads;     /* those whose allocations were sampled in the first second */
    pd_buffer name;
    pd_buffer value;

    /* Events that wait to become samples, because stacks are found faster in batches. */
    struct pd_jfr_record waiting[PD_JFR_BATCH_SIZE];
    const struct event_kind *waiting_kinds[PD_JFR_BATCH_SIZE];
    size_t waiting_count;
};

/* Both kinds of allocation event estimate the same bytes. The events for each new buffer (TLAB) are not throttled, so
 * the sampled ones are ignored if a chunk has both. */
static pd_id *choose_kinds(const struct pd_jfr_chunk *chunk) {
    pd_id *kinds = pd_ids_new(chunk->types.all.count);
    bool has_buffers = false;
    for (size_t type = 0; type < chunk->types.all.count; type++) {
        for (pd_id kind = 0; kind < PD_COUNT_OF(KINDS); kind++) {
            if (pd_text_is(chunk->types.all.items[type].name, KINDS[kind].name)) {
                kinds[type] = kind;
                has_buffers |= KINDS[kind].use == BUFFER_ALLOCATION && KINDS[kind].cost == PD_JFR_AMOUNT &&
                               chunk->has_events[type];
            }
        }
    }
    for (size_t type = 0; type < chunk->types.all.count; type++) {
        kinds[type] = has_buffers && kinds[type] != PD_NONE && KINDS[kinds[type]].use == SAMPLED_ALLOCATION
                          ? PD_NONE
                          : kinds[type];
    }
    return kinds;
}

static const struct event_kind *kind_of(const struct reader *reader, pd_id type) {
    return type == PD_NONE || reader->kinds[type] == PD_NONE ? NULL : &KINDS[reader->kinds[type]];
}

/* Threads also park to wait for work, a condition or a result. That is not lock contention. */
static bool parks_on_lock(struct reader *reader, const struct pd_jfr_record *event) {
    struct pd_text class = pd_profile_text(reader->profile, pd_jfr_class_of(&reader->labels, event));
    return pd_text_drop_prefix(&class, "java.util.concurrent.") &&
           (pd_text_starts(class, "locks.Reentrant") || pd_text_starts(class, "locks.StampedLock") ||
            pd_text_starts(class, "Semaphore"));
}

/* Negative amounts count as 0. A duration is negative if the clock went back. */
static double amount_of(const struct pd_jfr_record *event, enum pd_jfr_role role) {
    return fmax((double)(int64_t)event->values[role], 0);
}

/* The event's start, counted from the start of its chunk. Negative for a wait that began in an earlier chunk. */
static double start_ns_of(const struct pd_jfr_header *header, const struct pd_jfr_record *event) {
    return (double)(int64_t)(event->values[PD_JFR_START] - header->start_ticks) * header->ns_per_tick;
}

static void set_time(const struct pd_jfr_header *header, const struct pd_jfr_record *event,
                     struct pd_new_sample *sample) {
    pd_new_sample_set_time(sample, start_ns_of(header, event), amount_of(event, PD_JFR_DURATION) * header->ns_per_tick);
    /* The chunk's start is added as an integer, because a double cannot hold nanoseconds since 1970 exactly. */
    int64_t end_ns;
    sample->has_time &= !__builtin_add_overflow(sample->time_ns, header->start_ns, &sample->time_ns) &&
                        !__builtin_add_overflow(sample->time_ns, sample->length_ns, &end_ns);
}

/* A sample's weight is what its thread allocated since its previous sample. So a thread's first sample includes all
 * that it allocated before the recording. If that sample comes after the first second, the thread is probably new. */
static bool may_weigh_earlier_allocations(struct reader *reader, const struct pd_jfr_record *event) {
    struct pd_key thread = pd_key_of_number(event->values[PD_JFR_THREAD], 0);
    if (reader->chunk->offset || start_ns_of(&reader->chunk->header, event) >= PD_JFR_OPENING_SECONDS * 1e9 ||
        pd_table_find(&reader->sampled_threads, thread) != PD_NONE) {
        return false;
    }
    pd_table_set(&reader->sampled_threads, thread, 0);
    return true;
}

static void add_sample(struct reader *reader, const struct event_kind *kind, const struct pd_jfr_record *event,
                       struct pd_jfr_stack stack, pd_context_id context) {
    struct pd_jfr_tally *tally = &reader->metrics->tallies[kind->metric];
    double cost = kind->cost == PD_JFR_UNUSED ? 1 : amount_of(event, kind->cost);
    if (reader->profile->metrics.items[tally->id].unit == PD_UNIT_NANOSECONDS) {
        cost = round(cost * reader->chunk->header.ns_per_tick);
    }
    struct pd_new_sample sample = {stack.id, context, PD_VALUES({tally->id, cost})};
    set_time(&reader->chunk->header, event, &sample);
    pd_profile_add_sample(reader->profile, sample);
    reader->events[kind->metric]++;
    /* The JVM writes a wait's stack to the chunk in which the wait began. If that is an earlier chunk, the missing
     * stack is not damage. */
    reader->metrics->incomplete_events += stack.is_incomplete && start_ns_of(&reader->chunk->header, event) >= 0;
    tally->incomplete_cost += stack.is_incomplete ? cost : 0;
    tally->truncated_cost += stack.is_truncated ? cost : 0;
    if (kind->use == SAMPLED_ALLOCATION && may_weigh_earlier_allocations(reader, event)) {
        reader->metrics->first_sample_bytes += cost;
    }
}

static void add_waiting_samples(struct reader *reader) {
    size_t count = reader->waiting_count;
    struct pd_jfr_stack stacks[PD_JFR_BATCH_SIZE];
    pd_jfr_stacks_of(reader->stacks, reader->waiting, count, stacks);
    pd_context_id contexts[PD_JFR_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        contexts[i] = pd_jfr_context_of(&reader->labels, &reader->waiting[i]);
        pd_profile_prefetch_sample(reader->profile, stacks[i].id, contexts[i]);
    }
    for (size_t i = 0; i < count; i++) {
        add_sample(reader, reader->waiting_kinds[i], &reader->waiting[i], stacks[i], contexts[i]);
    }
    reader->waiting_count = 0;
}

static void queue_sample(struct reader *reader, const struct event_kind *kind, const struct pd_jfr_record *event) {
    pd_jfr_use_metric(reader->metrics, kind->metric);
    reader->waiting[reader->waiting_count] = *event;
    reader->waiting_kinds[reader->waiting_count++] = kind;
    if (reader->waiting_count == PD_JFR_BATCH_SIZE) {
        add_waiting_samples(reader);
    }
}

/* The JDK writes a period as `10 ms`, and async-profiler as bare nanoseconds or events. Other text gives 0. */
static double period_of(struct pd_text text) {
    uint64_t number;
    return pd_parse_u64(pd_text_take_word(&text), &number) ? (double)number * pd_unit_spelled(text).scale : 0;
}

static void read_setting(struct reader *reader, const struct pd_jfr_record *event) {
    struct pd_text name = pd_jfr_text(reader->chunk, event, PD_JFR_NAME, &reader->name);
    struct pd_text value = pd_jfr_text(reader->chunk, event, PD_JFR_VALUE, &reader->value);
    const struct event_kind *kind = kind_of(reader, pd_jfr_find_type(&reader->chunk->types, event->values[PD_JFR_ID]));
    if (pd_text_is(name, "event")) {
        pd_metadata_set(&reader->profile->metadata, PD_KEY_EVENT, value);
    }
    if (!kind || kind->use >= SETTING) {
        return;
    }
    if (pd_text_is(name, "period") || pd_text_is(name, "interval")) {
        reader->periods[kind->metric] = period_of(value);
    } else if (pd_text_is(name, "wall")) {
        reader->periods[PD_JFR_WALL_SAMPLES] = period_of(value);
    } else if (pd_text_is(name, "enabled") && pd_text_is(value, "true") && kind->metric == PD_JFR_LOCK_TIME) {
        /* A run in which no thread waited has the metric too, at 0. */
        pd_jfr_use_metric(reader->metrics, kind->metric);
    }
}

static void read_event(struct reader *reader, const struct event_kind *kind, const struct pd_jfr_record *event) {
    if (kind->use == SETTING) {
        read_setting(reader, event);
    } else if (kind->use == JVM) {
        pd_metadata_set(&reader->profile->metadata, PD_KEY_COMMAND,
                        pd_jfr_text(reader->chunk, event, PD_JFR_ARGUMENTS, &reader->value));
    } else if (kind->use == LOST_SAMPLES) {
        reader->metrics->lost_samples += amount_of(event, PD_JFR_AMOUNT);
    } else if (kind->use == LOST_BYTES) {
        reader->metrics->lost_bytes += amount_of(event, PD_JFR_AMOUNT);
    } else if (kind->use != PARK || parks_on_lock(reader, event)) {
        queue_sample(reader, kind, event);
    }
}

/* Adds the chunk's metrics before its samples, so that their order does not depend on which event came first. */
static void add_metrics(struct reader *reader) {
    for (enum pd_jfr_metric metric = 0; metric < PD_JFR_METRIC_COUNT; metric++) {
        for (pd_id type = 0; type < reader->chunk->types.all.count; type++) {
            const struct event_kind *kind = kind_of(reader, type);
            if (kind && kind->use < PARK && kind->metric == metric && reader->chunk->has_events[type]) {
                pd_jfr_use_metric(reader->metrics, metric);
            }
        }
    }
}

static void add_to_tallies(struct reader *reader) {
    /* With `event=wall`, async-profiler files the interval under the execution samples. */
    if (reader->events[PD_JFR_SAMPLES] == 0 && reader->periods[PD_JFR_WALL_SAMPLES] == 0) {
        reader->periods[PD_JFR_WALL_SAMPLES] = reader->periods[PD_JFR_SAMPLES];
    }
    for (size_t metric = 0; metric < PD_JFR_METRIC_COUNT; metric++) {
        struct pd_jfr_tally *tally = &reader->metrics->tallies[metric];
        double period = reader->events[metric] > 0 ? reader->periods[metric] : 0;
        tally->events += reader->events[metric];
        tally->period = tally->period > 0 ? tally->period : period;
        tally->other_period = period > 0 && period != tally->period ? period : tally->other_period;
    }
    reader->metrics->samples_without_cpu += reader->events[PD_JFR_CPU] > 0 ? 0 : reader->events[PD_JFR_SAMPLES];
}

bool pd_jfr_read_events(const struct pd_jfr_chunk *chunk, struct pd_jfr_metrics *metrics) {
    struct pd_profile *profile = chunk->reading->profile;
    struct reader reader = {
        chunk, metrics, profile, {chunk, profile}, pd_jfr_stacks_new(chunk, profile), choose_kinds(chunk)};
    add_metrics(&reader);
    struct pd_jfr_cursor rest = pd_jfr_cursor_at(chunk, chunk->body.data);
    bool done = true;
    for (struct pd_jfr_event event; done && pd_jfr_next_event(&rest, &event);) {
        pd_id type = pd_jfr_find_type(&chunk->types, event.type_id);
        const struct event_kind *kind = kind_of(&reader, type);
        if (kind) {
            struct pd_jfr_record record = {&chunk->types.all.items[type]};
            pd_jfr_take_record(chunk, &event.fields, &record);
            done = !event.fields.is_broken || pd_jfr_refuse(chunk, event.start, "an event whose fields fit its size");
            if (done) {
                read_event(&reader, kind, &record);
            }
        }
    }
    add_waiting_samples(&reader);
    add_to_tallies(&reader);
    pd_jfr_labels_release(&reader.labels);
    pd_jfr_stacks_free(reader.stacks);
    free(reader.kinds);
    pd_table_release(&reader.sampled_threads);
    PD_RELEASE(reader.name);
    PD_RELEASE(reader.value);
    return done;
}
