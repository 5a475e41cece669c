/* DTrace's printout of an aggregation keyed by stacks, such as `@[stack(), ustack()] = count()`:
 *
 *     CPU     ID                    FUNCTION:NAME
 *       0  64091                        :tick-60s
 *
 *       postgres                                     another key, indented less
 *                   genunix`fop_read+0x5d            innermost first
 *                                                    a blank line may part the kernel's frames from the program's
 *                   libc.so.1`__read+0xa
 *                    12                              only the count ends a stack */
#include "base/number.h"
#include "read/frame_text.h"
#include "read/reading.h"

enum {
    KEY_INDENT = 2,
    COUNT_WIDTH = 17, /* a count is right-aligned to this column, a process id to an earlier one */
};

struct aggregation {
    struct pd_reading *reading;
    pd_id metric;
    struct pd_table frame_by_text;
    size_t count_width; /* of the line with the latest count */

    pd_ids frames; /* of the record that is being read */
    pd_buffer label;
    pd_buffer process;
};

static bool is_heading(struct pd_text line) {
    return pd_text_ends(line, "FUNCTION:NAME") && pd_text_is(pd_text_take_word(&line), "CPU");
}

/* The CPU, id and name of the probe that printed. */
static bool is_probe_line(struct pd_text line) {
    struct pd_text cpu = pd_text_take_word(&line);
    struct pd_text id = pd_text_take_word(&line);
    return pd_text_is_digits(cpu) && pd_text_is_digits(id) && pd_text_contains(pd_text_take_word(&line), ":");
}

static bool is_indented(struct pd_text line) {
    return line.size && pd_is_space(line.data[0]);
}

static bool is_surely_frame(struct pd_text text) {
    return pd_text_contains(text, "`") || pd_text_starts(text, "0x");
}

/* Keys that follow the last stack share the count's line, at least two blanks before it. */
static bool split_count(struct pd_text text, struct pd_text *keys, struct pd_text *count) {
    *keys = text;
    *count = pd_text_take_last_word(keys);
    return pd_looks_like_number(*count) && (!keys->size || count->data - pd_text_end(*keys) >= 2);
}

static bool probe(struct pd_text start) {
    bool has_frame = false;
    struct pd_text line;
    while (pd_text_take_line(&start, &line)) {
        struct pd_text keys;
        struct pd_text count;
        if (is_heading(line) || (has_frame && is_indented(line) && split_count(pd_text_trim(line), &keys, &count))) {
            return true;
        }
        has_frame = is_indented(line) ? has_frame || is_surely_frame(pd_text_trim(line)) : has_frame && !line.size;
    }
    return false;
}

static void add_keys(struct aggregation *aggregation, struct pd_text keys) {
    while (keys.size) {
        struct pd_text word = pd_text_take_word(&keys);
        pd_buffer *into = pd_text_is_digits(word) ? &aggregation->process : &aggregation->label;
        pd_buffer_add(into, pd_text_of(into->count ? " " : ""));
        pd_buffer_add(into, word);
    }
}

static void add_frame(struct aggregation *aggregation, struct pd_text text) {
    struct pd_key key = pd_key_of_text(text);
    pd_id frame = pd_table_find(&aggregation->frame_by_text, key);
    if (frame == PD_NONE) {
        frame = pd_packed_frame(aggregation->reading->profile, text);
        pd_table_set(&aggregation->frame_by_text, key, frame);
    }
    PD_PUSH(aggregation->frames, frame);
}

static bool end_record(struct aggregation *aggregation, struct pd_text count_text) {
    struct pd_profile *profile = aggregation->reading->profile;
    uint64_t count;
    if (!pd_parse_u64(count_text, &count)) {
        return pd_reading_fail(aggregation->reading, "expected a count, found '%.*s'", PD_SHOW(count_text));
    }
    pd_id stack =
        pd_stacks_of_leaf_first(&profile->stacks, PD_ROOT, aggregation->frames.items, aggregation->frames.count);
    pd_id thread =
        pd_profile_thread(profile, pd_buffer_text(&aggregation->label), pd_buffer_text(&aggregation->process));
    pd_profile_add_sample(profile,
                          (struct pd_new_sample){stack, thread, PD_VALUES({aggregation->metric, (double)count})});
    aggregation->frames.count = aggregation->label.count = aggregation->process.count = 0;
    return true;
}

static bool read_indented(struct aggregation *aggregation, struct pd_text line) {
    struct pd_text text = pd_text_trim_start(line);
    bool is_key = (line.size - text.size == KEY_INDENT || pd_is_digit(text.data[0])) && !is_surely_frame(text);
    struct pd_text keys;
    struct pd_text count;
    if (pd_text_contains(text, "- Distribution -")) {
        return pd_reading_fail(aggregation->reading, "found a histogram; expected the values of count() or sum()");
    }
    if (!split_count(text, &keys, &count)) {
        (is_key ? add_keys : add_frame)(aggregation, text);
        return true;
    }
    /* A number before the stack is a key, unless it stands where the count of an empty stack does. */
    if (!aggregation->frames.count && (keys.size || line.size < COUNT_WIDTH)) {
        add_keys(aggregation, text);
        return true;
    }
    if (aggregation->reading->source->line_is_open && !keys.size && line.size < aggregation->count_width) {
        pd_reading_skip_damaged(aggregation->reading);
        return true;
    }
    aggregation->count_width = line.size == COUNT_WIDTH ? COUNT_WIDTH : 0;
    add_keys(aggregation, keys);
    return end_record(aggregation, count);
}

static void read_unindented(struct pd_reading *reading, struct pd_text line) {
    if (!pd_text_starts(line, "dtrace: ") && !pd_text_is(line, "^C")) {
        pd_reading_skip_stray(reading, line);
    } else if (pd_text_contains(line, " drop")) {
        pd_reading_warn(reading, PD_WARNING_LOST_SAMPLES, reading->source->line_number, "%.*s", PD_SHOW(line));
    }
}

static bool read_dtrace(struct pd_reading *reading) {
    struct aggregation aggregation = {
        .reading = reading,
        .metric = pd_profile_metric(reading->profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED)};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        if (!line.size || is_heading(line) || is_probe_line(line)) {
            continue;
        }
        if (is_indented(line)) {
            done = read_indented(&aggregation, line);
        } else {
            read_unindented(reading, line);
        }
    }
    if (done && aggregation.frames.count) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                        "the last stack has no count, and was skipped");
    }
    pd_table_release(&aggregation.frame_by_text);
    PD_RELEASE(aggregation.frames);
    PD_RELEASE(aggregation.label);
    PD_RELEASE(aggregation.process);
    return done;
}

const struct pd_format pd_format_dtrace = {.name = "dtrace", .probe = probe, .read = read_dtrace};
