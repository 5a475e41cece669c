/* A profile with `raw`, a flat list that repeats: a depth, that many ids from the root on, and a count of samples in a
 * row. `raw_lines`, from stackprof 0.2.26, has a line in place of each id. The lists of times have one for each sample.
 */
#include "formats/stackprof/frames.h"
#include "read/line_shares.h"

/* A stack's samples are dealt out to lines one by one, up to this many. After that the batches double, so that a huge
 * count takes little work. */
enum { MOST_DEALT_SINGLY = 16 };

struct reader {
    struct pd_stackprof *stackprof;
    struct pd_profile *profile;
    struct pd_json_cursor raw;
    struct pd_json_cursor raw_lines;
    size_t position; /* of the next item in both */
    pd_ids plain_frames;
    struct pd_line_shares shares; /* without `raw_lines` */
    pd_doubles times_us;
    size_t timed; /* how many samples have been given their time */
};

/* Older releases give only the time since the sample before. The times are dropped unless each sample has one. */
static void read_times(struct reader *reader, struct pd_json document) {
    struct pd_json list = pd_json_get(document, "raw_sample_timestamps");
    bool are_deltas = !pd_json_is_set(list);
    struct pd_json_cursor items = pd_json_items(are_deltas ? pd_json_get(document, "raw_timestamp_deltas") : list);
    double now = 0;
    double value;
    for (struct pd_json item; pd_json_next_item(&items, &item) && pd_json_number(item, &value);) {
        now = are_deltas ? now + value : value;
        PD_PUSH(reader->times_us, now);
    }
    if ((double)reader->times_us.count != reader->stackprof->stored) {
        reader->times_us.count = 0;
    }
}

static void list_frames(struct reader *reader, bool shares_lines) {
    PD_EACH (frame, reader->stackprof->frames) {
        PD_PUSH(reader->plain_frames, pd_profile_plain_frame(reader->profile, frame->function));
        struct pd_json_cursor lines = pd_json_members(frame->lines);
        for (struct pd_stackprof_line line; shares_lines && pd_stackprof_next_line(&lines, &line);) {
            pd_line_shares_add(&reader->shares, line.number, line.self);
        }
        pd_line_shares_end_row(&reader->shares);
    }
}

/* False at the end of the list, and for an item that is not a non-negative integer. */
static bool take_number(struct reader *reader, int64_t *number, int64_t *line) {
    struct pd_json item;
    reader->position++;
    if (!pd_json_next_item(&reader->raw_lines, &item) || !pd_json_integer(item, line)) {
        *line = 0;
    }
    return pd_json_next_item(&reader->raw, &item) && pd_json_integer(item, number) && *number >= 0;
}

static bool refuse(const struct reader *reader, const char *expected) {
    return pd_reading_fail_file(reader->stackprof->reading, "raw[%zu]: expected %s", reader->position - 1, expected);
}

static void add_samples(struct reader *reader, pd_stack_id stack, pd_id leaf, int64_t count) {
    for (int64_t added = 0; added < count;) {
        bool has_time = reader->timed < reader->times_us.count;
        int64_t size = has_time || added < MOST_DEALT_SINGLY ? 1 : added < count - added ? added : count - added;
        struct pd_new_sample sample = {pd_line_shares_deal(&reader->shares, leaf, stack, reader->profile),
                                       PD_EMPTY_CONTEXT, PD_VALUES({reader->stackprof->metric, (double)size})};
        if (has_time) {
            pd_new_sample_set_time(&sample, 1e3 * reader->times_us.items[reader->timed++], 0);
        }
        pd_profile_add_sample(reader->profile, sample);
        added += size;
    }
}

static bool read_entry(struct reader *reader) {
    int64_t depth;
    int64_t number;
    int64_t line;
    if (!take_number(reader, &depth, &line)) {
        return refuse(reader, "the depth of a stack");
    }
    pd_stack_id stack = PD_ROOT;
    pd_id row = PD_NONE;
    for (; depth; depth--) {
        row = take_number(reader, &number, &line) ? pd_stackprof_frame_of_number(reader->stackprof, number) : PD_NONE;
        if (row >= reader->plain_frames.count) {
            return refuse(reader, "the id of one of the frames");
        }
        pd_frame_id frame = reader->plain_frames.items[row];
        if (line > 0 && line <= UINT32_MAX) {
            pd_function_id function = reader->stackprof->frames.items[row].function;
            frame = pd_profile_frame(reader->profile, (struct pd_frame){function, .line = (uint32_t)line});
        }
        stack = pd_stacks_push(&reader->profile->stacks, stack, frame);
    }
    if (!take_number(reader, &number, &line)) {
        return refuse(reader, "a count of samples");
    }
    add_samples(reader, stack, row, stack == PD_ROOT ? 0 : number);
    return true;
}

static void check_sum(const struct reader *reader) {
    double sum = pd_metric_total(&reader->profile->metrics.items[reader->stackprof->metric]);
    if (sum != reader->stackprof->stored) {
        pd_reading_warn(reader->stackprof->reading, PD_WARNING_DAMAGED, 0,
                        "its stacks hold %.0f samples, but its frames hold %.0f", sum, reader->stackprof->stored);
    }
}

bool pd_stackprof_read_stacks(struct pd_stackprof *stackprof, struct pd_json document, double frameless) {
    struct pd_profile *profile = stackprof->reading->profile;
    struct pd_json raw = pd_json_get(document, "raw");
    struct pd_json raw_lines = profile->detail.lines ? pd_json_get(document, "raw_lines") : (struct pd_json){0};
    size_t length = pd_json_length(raw);
    bool has_lines = pd_json_length(raw_lines) == length;
    struct reader reader = {stackprof, profile, pd_json_items(raw),
                            pd_json_items(has_lines ? raw_lines : (struct pd_json){0})};
    list_frames(&reader, profile->detail.lines && !has_lines);
    read_times(&reader, document);
    bool done = true;
    while (done && reader.position < length) {
        done = read_entry(&reader);
    }
    check_sum(&reader);
    if (frameless > 0) {
        struct pd_new_sample sample = {PD_ROOT, PD_EMPTY_CONTEXT, PD_VALUES({stackprof->metric, frameless})};
        pd_new_sample_set_time(&sample, reader.times_us.count ? 1e3 * reader.times_us.items[0] : PD_UNKNOWN, 0);
        pd_profile_add_sample(profile, sample);
    }
    PD_RELEASE(reader.plain_frames);
    PD_RELEASE(reader.times_us);
    pd_line_shares_release(&reader.shares);
    return done;
}
