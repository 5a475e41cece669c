/* Folded stacks, the input of FlameGraph's flamegraph.pl, as written by pyflame, py-spy, async-profiler and others:
 *
 *     REALTIME: 0.701
 *     main;load;parse 12
 *
 * difffolded's output has two counts on each line, and two lengths in the header. It is read as two runs. */
#include "base/number.h"
#include "formats/folded_austin.h"
#include "input/scan.h"
#include "read/frame_text.h"
#include "read/reading.h"
#include "read/thread_frames.h"
#include "read/titles.h"

enum { PROBED_LINES = 40, MOST_COLUMNS = 2 };

/* One frame of the line that was read last. */
struct step {
    size_t end; /* the offset of the `;` after it, or the end of the stack */
    struct pd_key key;
    pd_id stack;
};

/* Builds one run from one column of counts. Files are mostly sorted, so each line reuses the frames that it shares with
 * the line before. */
struct column {
    struct pd_profile *profile;
    struct pd_table frames; /* by their text */
    pd_buffer previous;
    PD_ARRAY(struct step) steps;
};

struct parser {
    struct pd_reading *reading;
    struct column columns[MOST_COLUMNS];
    size_t column_count;
    uint64_t stack_lines;
    uint64_t two_number_lines;
    struct pd_austin austin;
    pd_buffer start; /* the start of the file, for recognising titles. Emptied at the first stack with callers */
};

static pd_id find_frame(struct column *column, struct pd_text text, struct pd_key key) {
    pd_id frame = pd_table_find(&column->frames, key);
    if (frame == PD_NONE) {
        frame = pd_packed_frame(column->profile, text);
        pd_table_set(&column->frames, key, frame);
    }
    return frame;
}

static pd_id find_stack(struct column *column, struct pd_text text) {
    if (!text.size) {
        return PD_ROOT;
    }
    size_t shared = pd_shared_prefix(text, pd_buffer_text(&column->previous));
    while (column->steps.count && PD_LAST(column->steps).end >= shared) {
        column->steps.count--;
    }
    column->previous.count = shared;
    pd_buffer_add(&column->previous, pd_text_after(text, shared));

    /* Prefetch the hash slots of all the line's frames before using the first. */
    size_t kept = column->steps.count;
    size_t resume = kept ? PD_LAST(column->steps).end + 1 : 0;
    for (size_t start = resume; start <= text.size;) {
        const char *separator = memchr(text.data + start, ';', text.size - start);
        size_t end = separator ? (size_t)(separator - text.data) : text.size;
        struct pd_key key = pd_key_of_bytes(text.data + start, end - start);
        pd_table_prefetch(&column->frames, key);
        PD_PUSH(column->steps, (struct step){end, key, PD_ROOT});
        start = end + 1;
    }
    pd_id stack = kept ? column->steps.items[kept - 1].stack : PD_ROOT;
    for (size_t i = kept, start = resume; i < column->steps.count; i++) {
        struct step *step = &column->steps.items[i];
        /* Skip empty frames, since heaptrack ends every stack with a semicolon. */
        if (step->end > start || column->profile->detail.text) {
            pd_id frame = find_frame(column, (struct pd_text){text.data + start, step->end - start}, step->key);
            stack = pd_stacks_push(&column->profile->stacks, stack, frame);
        }
        step->stack = stack;
        start = step->end + 1;
    }
    return stack;
}

static void add_stack(struct column *column, struct pd_text text, const struct pd_value *values, size_t value_count) {
    struct pd_profile *profile = column->profile;
    pd_id thread = PD_EMPTY_CONTEXT;
    if (!profile->detail.text) {
        text = pd_text_trim_start(text);
        thread = pd_take_thread_frames(profile, &text);
    }
    pd_profile_add_sample(profile, (struct pd_new_sample){find_stack(column, text), thread, values, value_count});
}

static bool read_lengths(struct parser *parser, struct pd_text rest) {
    parser->reading->needs_whole_file |= parser->reading->is_later_part;
    for (size_t i = 0; i < parser->column_count; i++) {
        struct pd_text word = pd_text_take_word(&rest);
        double seconds;
        if (!pd_parse_number(word, &seconds) || seconds <= 0) {
            return pd_reading_fail(parser->reading,
                                   "expected the run's length in seconds after REALTIME:, found '%.*s'", PD_SHOW(word));
        }
        /* Concatenated files have several headers, whose lengths add up. */
        parser->columns[i].profile->length_ns += pd_tidy(seconds * 1e9);
    }
    return !rest.size ||
           pd_reading_fail(parser->reading, "expected %s after REALTIME:",
                           parser->column_count == 1 ? "one length (difffolded's two need --input-format diff-folded)"
                                                     : "two lengths");
}

static void skip_line(struct parser *parser, struct pd_text line) {
    struct pd_text first = line;
    /* A stack that lost its count, as opposed to prose with a semicolon in it. */
    if (pd_text_contains(line, ";") && !pd_text_contains(line, "; ") &&
        !pd_text_starts(pd_text_take_word(&first), "#") && parser->stack_lines + parser->reading->is_later_part > 0) {
        pd_reading_skip_damaged(parser->reading);
    } else {
        pd_reading_skip_stray(parser->reading, line);
    }
}

static enum pd_title_guess guess_title(struct pd_text frame, struct pd_text start) {
    if (pd_is_thread_frame(frame)) {
        return PD_NO_TITLE;
    }
    if (pd_is_log_line(frame)) {
        return PD_TITLE;
    }
    return start.size ? pd_guess_title(frame, start) : PD_NO_TITLE;
}

/* Whether the line is skipped as a title or log line. The drop-in tools never skip one, like the scripts that they
 * replace. */
static bool skip_title(struct parser *parser, struct pd_text stack, struct pd_text line) {
    struct pd_reading *reading = parser->reading;
    if (pd_has_callers(stack) || reading->options->detail.text) {
        parser->start.count = 0;
        return false;
    }
    bool is_near_start = reading->source->line_number <= PD_TITLE_LINES;
    enum pd_title_guess guess = guess_title(stack, is_near_start ? pd_buffer_text(&parser->start) : pd_text_of(""));
    if (guess == PD_TITLE) {
        pd_reading_count_stray(reading, reading->source->line_number);
    } else if (guess == PD_PERHAPS_TITLE && !reading->options->format) {
        pd_reading_warn(reading, PD_WARNING_DOUBTFUL_LINE, reading->source->line_number,
                        "'%.*s' was counted as a stack; remove it if it is a title, or else say --input-format folded",
                        PD_SHOW(line));
    }
    return guess == PD_TITLE;
}

static bool refuse_count(struct parser *parser, struct pd_text word) {
    return pd_reading_fail(parser->reading, "expected a finite count below 2^64, found '%.*s'", PD_SHOW(word));
}

static bool read_line(struct parser *parser, struct pd_text line) {
    struct pd_text stack = line;
    if (pd_text_drop_prefix(&stack, "REALTIME:") && !pd_text_contains(stack, ";")) {
        return read_lengths(parser, stack);
    }
    stack = line;
    double counts[MOST_COLUMNS] = {0};
    for (size_t i = parser->column_count; i-- > 0;) {
        struct pd_text word = pd_text_take_last_word(&stack);
        if (word.data == line.data || !pd_looks_like_number(word) || pd_text_starts(line, "# ")) {
            skip_line(parser, line);
            return true;
        }
        if (!pd_parse_number(word, &counts[i])) {
            return refuse_count(parser, word);
        }
        if (parser->reading->options->detail.text) {
            stack = pd_text_between(line.data, word.data - 1); /* further blanks belong to the last frame */
        }
        /* Reading in parts would change the order of the sum, and with it the rounding of fractions. */
        parser->reading->needs_whole_file |= counts[i] != floor(counts[i]);
    }
    if (skip_title(parser, stack, line)) {
        return true;
    }
    for (size_t i = 0; i < parser->column_count; i++) {
        if (parser->column_count == 1 || counts[i] != 0) {
            add_stack(&parser->columns[i], stack, &(struct pd_value){0, counts[i]}, 1);
        }
    }
    if (parser->two_number_lines == parser->stack_lines++) {
        parser->two_number_lines += pd_looks_like_number(pd_text_take_last_word(&stack)) && stack.size;
    }
    return true;
}

static bool read_austin_line(struct parser *parser, struct pd_text line) {
    if (pd_text_starts(line, "# ")) {
        return pd_austin_read_comment(&parser->austin, parser->reading, line);
    }
    struct pd_text stack = line;
    struct pd_text word = pd_text_take_last_word(&stack);
    struct pd_value values[PD_AUSTIN_MOST_VALUES];
    /* Without Austin's -o, the program's own output is mixed in with the samples. */
    bool is_sample = pd_has_callers(stack);
    size_t value_count = is_sample ? pd_austin_read_values(&parser->austin, word, values) : 0;
    if (value_count) {
        add_stack(parser->columns, stack, values, value_count);
        parser->stack_lines++;
    } else if (is_sample && parser->austin.mode != PD_AUSTIN_FULL && pd_looks_like_number(word)) {
        return refuse_count(parser, word);
    } else {
        skip_line(parser, line);
    }
    return true;
}

static bool read_columns(struct pd_reading *reading, size_t column_count) {
    struct parser parser = {.reading = reading, .column_count = column_count};
    if (!reading->is_later_part) {
        pd_buffer_add(&parser.start, pd_text_first(pd_source_peek(reading->source), PD_TITLE_CONTEXT_BYTES));
    }
    if (column_count == 1 && !reading->options->detail.text) {
        parser.austin.mode = pd_austin_mode_of(pd_buffer_text(&parser.start));
        reading->needs_whole_file |= parser.austin.mode != PD_NOT_AUSTIN;
    }
    for (size_t i = 0; i < column_count; i++) {
        if (i) {
            pd_reading_next_run(reading);
        }
        parser.columns[i].profile = reading->profile;
        if (parser.austin.mode) {
            pd_austin_add_metrics(&parser.austin, reading->profile);
        } else {
            pd_profile_metric(reading->profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
        }
    }
    bool valid = true;
    struct pd_text line;
    while (valid && !pd_reading_is_abandoned(reading) && pd_source_line(reading->source, &line)) {
        valid = !line.size || (parser.austin.mode ? read_austin_line(&parser, line) : read_line(&parser, line));
    }
    if (parser.austin.mode) {
        pd_austin_finish(&parser.austin, reading->profile);
    }
    if (column_count == 1 && parser.stack_lines && parser.two_number_lines == parser.stack_lines) {
        reading->needs_whole_file = true;
        pd_reading_warn(reading, PD_WARNING_TWO_COLUMNS, 0,
                        "every line ends in two numbers; for difffolded's output, use --input-format diff-folded");
    }
    for (size_t i = 0; i < column_count; i++) {
        pd_table_release(&parser.columns[i].frames);
        PD_RELEASE(parser.columns[i].previous);
        PD_RELEASE(parser.columns[i].steps);
    }
    PD_RELEASE(parser.start);
    return valid;
}

static bool read_folded(struct pd_reading *reading) {
    return read_columns(reading, 1);
}

static bool read_diff_folded(struct pd_reading *reading) {
    return read_columns(reading, 2);
}

/* At least half of the lines must end in a count. To allow for a short file under a long title, it is also enough that
 * the last probed line has semicolons and a count. */
static bool probe(struct pd_text start) {
    size_t lines = 0;
    size_t counted = 0;
    bool last_is_stack = false;
    struct pd_text rest = start;
    struct pd_text line;
    while (lines < PROBED_LINES && pd_text_take_line(&rest, &line)) {
        if (!line.size || pd_text_starts(line, "# ")) {
            continue;
        }
        struct pd_text stack = line;
        struct pd_text count = pd_text_take_last_word(&stack);
        bool has_count = count.data != line.data && pd_looks_like_number(count) && !memchr(line.data, 0, line.size);
        if (has_count && !pd_has_callers(stack) && !pd_text_starts(line, "REALTIME:")) {
            has_count = guess_title(stack, pd_text_first(start, PD_TITLE_CONTEXT_BYTES)) != PD_TITLE;
        }
        counted += has_count;
        last_is_stack = has_count && pd_text_contains(stack, ";");
        lines++;
    }
    return (counted && (counted * 2 >= lines || last_is_stack)) || pd_austin_mode_of(start);
}

static bool starts_record(struct pd_text line) {
    (void)line;
    return true;
}

const struct pd_format pd_format_folded = {
    .name = "folded", .probe = probe, .read = read_folded, .starts_record = starts_record};

const struct pd_format pd_format_diff_folded = {.name = "diff-folded", .read = read_diff_folded};
