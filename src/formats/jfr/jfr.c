/* Java Flight Recorder files, as the JDK and async-profiler write them. There is no specification; the JDK's reader is
 * in jdk.jfr.internal.consumer. A file is a sequence of chunks, and each chunk can be read without the others. */
#include "base/parallel.h"
#include "formats/jfr/events.h"
#include "formats/jfr/header.h"

/* Takes the source's next chunk and decodes its constants. This does not touch the profile. */
static enum pd_jfr_outcome open_chunk(struct pd_jfr_chunk *chunk) {
    enum pd_jfr_outcome outcome = pd_jfr_take_chunk(chunk);
    return outcome == PD_JFR_WHOLE && !pd_jfr_chunk_open(chunk) ? PD_JFR_REFUSED : outcome;
}

static enum pd_jfr_outcome add_chunk(const struct pd_jfr_chunk *chunk, struct pd_jfr_metrics *metrics) {
    if (!pd_jfr_read_events(chunk, metrics)) {
        return PD_JFR_REFUSED;
    }
    struct pd_interval interval = {chunk->header.start_ns};
    if (!__builtin_add_overflow(interval.start_ns, chunk->header.length_ns, &interval.end_ns)) {
        pd_interval_include(&chunk->reading->profile->covered, interval);
    }
    /* The JDK updates the header about once a second, and the bytes that it covers are complete.
     * The bytes after those may stop in the middle of an event. */
    if (!chunk->header.is_finished) {
        pd_reading_warn(chunk->reading, PD_WARNING_CUT_SHORT, 0,
                        "its JVM was killed or is still recording; it was read up to the last flush");
        return pd_jfr_starts_chunk(pd_source_peek(chunk->reading->source)) ? PD_JFR_WHOLE : PD_JFR_ENDED;
    }
    return PD_JFR_WHOLE;
}

static enum pd_jfr_outcome read_in_turn(struct pd_reading *reading, struct pd_jfr_metrics *metrics) {
    uint64_t start = pd_source_offset(reading->source);
    enum pd_jfr_outcome outcome;
    do {
        struct pd_jfr_chunk chunk = {reading, .offset = pd_source_offset(reading->source) - start};
        outcome = open_chunk(&chunk);
        outcome = outcome == PD_JFR_WHOLE ? add_chunk(&chunk, metrics) : outcome;
        pd_jfr_chunk_release(&chunk);
    } while (outcome == PD_JFR_WHOLE);
    return outcome;
}

/* A chunk that some thread opens before its turn. It has its own source, warnings and error. */
struct task {
    struct pd_jfr_chunk chunk;
    struct pd_reading reading;
    struct pd_error error;
    enum pd_jfr_outcome outcome;
};

struct read_ahead {
    struct pd_reading *whole;
    struct pd_jfr_metrics *metrics;
    PD_ARRAY(uint64_t) offsets;  /* of the chunks */
    struct task **tasks;         /* by chunk; NULL unless it is open */
    enum pd_jfr_outcome outcome; /* of the chunk that was added last */
};

/* Follows the sizes in the headers. The last offset is that of the last chunk, or of whatever is wrong. */
static void find_chunks(struct read_ahead *ahead) {
    const struct pd_source *source = ahead->whole->source;
    for (uint64_t offset = pd_source_offset(source);;) {
        PD_PUSH(ahead->offsets, offset);
        uint64_t size = pd_jfr_chunk_size_at(source->fd, offset);
        if (size < PD_JFR_HEADER_SIZE || size >= source->file_size - offset) {
            return;
        }
        offset += size;
    }
}

static void open_task(void *context, size_t index) {
    struct read_ahead *ahead = context;
    const struct pd_reading *whole = ahead->whole;
    uint64_t offset = ahead->offsets.items[index];
    struct task *task = ahead->tasks[index] = PD_NEW(struct task, 1);
    task->reading = (struct pd_reading){.name = whole->name,
                                        .source = pd_source_of_range(whole->source, offset, whole->source->file_size),
                                        .profile = whole->profile,
                                        .error = &task->error};
    task->chunk = (struct pd_jfr_chunk){&task->reading, .offset = offset - ahead->offsets.items[0]};
    task->outcome = open_chunk(&task->chunk);
}

static void close_task(struct read_ahead *ahead, size_t index) {
    struct task *task = ahead->tasks[index];
    if (task) {
        pd_jfr_chunk_release(&task->chunk);
        task->reading.profile = NULL; /* it was borrowed */
        pd_reading_release(&task->reading);
        free(task);
        ahead->tasks[index] = NULL;
    }
}

static bool add_task(void *context, size_t index) {
    struct read_ahead *ahead = context;
    struct task *task = ahead->tasks[index];
    ahead->outcome = task->outcome == PD_JFR_WHOLE ? add_chunk(&task->chunk, ahead->metrics) : task->outcome;
    PD_EACH (warning, task->reading.warnings) {
        pd_reading_warn(ahead->whole, warning->code, 0, "%s", warning->message);
    }
    if (task->reading.source->failed) {
        pd_reading_set_error(ahead->whole, PD_AT_FILE, 0, "%s", task->reading.source->error.message);
        ahead->outcome = PD_JFR_REFUSED;
    } else if (ahead->outcome == PD_JFR_REFUSED) {
        *ahead->whole->error = task->error;
    }
    close_task(ahead, index);
    return ahead->outcome == PD_JFR_WHOLE;
}

/* Opens chunks on several threads, but adds them one at a time and in order. The result is that of read_in_turn. */
static enum pd_jfr_outcome read_in_parallel(struct pd_reading *reading, struct pd_jfr_metrics *metrics) {
    enum { MOST_JOBS = 3 }; /* more would only hold more chunks in memory until their turn */
    struct read_ahead ahead = {reading, metrics};
    find_chunks(&ahead);
    ahead.tasks = PD_NEW(struct task *, ahead.offsets.count);
    unsigned jobs = reading->options->jobs < MOST_JOBS ? reading->options->jobs : MOST_JOBS;
    pd_parallel_for(ahead.offsets.count, jobs, open_task, add_task, &ahead);
    for (size_t i = 0; i < ahead.offsets.count; i++) {
        close_task(&ahead, i);
    }
    free(ahead.tasks);
    PD_RELEASE(ahead.offsets);
    return ahead.outcome;
}

static bool read_chunks(struct pd_reading *reading) {
    struct pd_jfr_metrics metrics = {reading};
    bool is_parallel = reading->source->is_plain_file && reading->options->jobs > 1;
    enum pd_jfr_outcome outcome = is_parallel ? read_in_parallel(reading, &metrics) : read_in_turn(reading, &metrics);
    pd_jfr_finish_metrics(&metrics);
    return outcome != PD_JFR_REFUSED;
}

const struct pd_format pd_format_jfr = {.name = "jfr", .probe = pd_jfr_starts_chunk, .read = read_chunks};
