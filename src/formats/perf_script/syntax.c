#include "formats/perf_script/syntax.h"

#include "base/number.h"
#include "formats/perf_script/fields.h"
#include "read/frame_text.h"

/* perf pads the period to this width. A thread's id is at most 7 wide, so the width tells the two apart. */
enum { PERIOD_WIDTH = 10 };

static bool is_id(struct pd_text word) {
    return pd_text_is_digits(word) || pd_text_is(word, "-1");
}

static bool is_thread_id(struct pd_text word) {
    struct pd_text process;
    struct pd_text thread;
    return is_id(word) || (pd_text_split(word, "/", &process, &thread) && is_id(process) && is_id(thread));
}

static bool is_cpu(struct pd_text word) {
    return pd_text_drop_prefix(&word, "[") && pd_text_drop_suffix(&word, "]") && is_id(word);
}

static bool is_time(struct pd_text word) {
    struct pd_text seconds;
    struct pd_text fraction;
    return pd_text_drop_suffix(&word, ":") && pd_text_split(word, ".", &seconds, &fraction) &&
           pd_text_is_digits(seconds) && pd_text_is_digits(fraction);
}

bool pd_perf_parse_time(struct pd_text time, int64_t *time_ns) {
    enum { SECOND_DIGITS = 9 };
    uint64_t value = 0;
    size_t at = 0;
    for (; at < time.size && at <= SECOND_DIGITS && time.data[at] != '.'; at++) {
        value = 10 * value + (uint64_t)(time.data[at] - '0');
    }
    bool is_whole = at < time.size && time.data[at] == '.';
    for (size_t place = 1; place <= SECOND_DIGITS; place++) {
        value = 10 * value + (at + place + 1 < time.size ? (uint64_t)(time.data[at + place] - '0') : 0);
    }
    *time_ns = (int64_t)value;
    return is_whole && value <= INT64_MAX;
}

/* Takes the last word off `text` if it passes the test. */
static struct pd_text take_last_if(struct pd_text *text, bool (*test)(struct pd_text)) {
    struct pd_text rest = *text;
    struct pd_text word = pd_text_take_last_word(&rest);
    if (!test(word)) {
        return (struct pd_text){0};
    }
    *text = rest;
    return word;
}

static bool is_time_of_day(struct pd_text word) {
    return word.size > strlen("12:00:00") && word.data[2] == ':' && pd_text_is_made_of(word, "0123456789:.");
}

/* Strips the date and time of the field `tod`, and then the letters of `misc`, which are padded on the right. */
static struct pd_text without_misc_and_tod(struct pd_text text) {
    const char *end = pd_text_end(text);
    if (take_last_if(&text, is_time_of_day).size) {
        pd_text_take_last_word(&text);
    }
    struct pd_text rest = text;
    struct pd_text word = pd_text_take_last_word(&rest);
    if (!pd_text_is_made_of(word, "KUHGgMESp")) {
        return text;
    }
    struct pd_text before = rest;
    struct pd_text previous = pd_text_take_last_word(&before);
    bool is_misc =
        is_thread_id(previous) || is_cpu(previous) || pd_text_starts(pd_text_between(pd_text_end(word), end), "   ");
    return is_misc ? rest : text;
}

/* A guest's samples start with `VM: 4100 VCPU:001`. */
static struct pd_text without_machine(struct pd_text text) {
    static const char *const PREFIXES[] = {"VM:", "VCPU:"};
    for (size_t i = 0; i < PD_COUNT_OF(PREFIXES); i++) {
        struct pd_text rest = text;
        if (pd_text_drop_prefix(&rest, PREFIXES[i]) && pd_text_is_digits(pd_text_take_word(&rest))) {
            text = rest;
        }
    }
    return text;
}

/* A command may hold spaces, digits and brackets, so its end is found from the right. */
static void parse_owner(struct pd_text text, struct pd_perf_header *header) {
    text = without_misc_and_tod(without_machine(text));
    header->cpu = take_last_if(&text, is_cpu);
    header->thread_id = take_last_if(&text, is_thread_id);
    header->command = pd_text_trim(text);
}

/* Tells a period from an address, which is wider or has a symbol after it. `width` includes the space after the
 * time. */
static bool is_period(struct pd_text word, size_t width, struct pd_text next) {
    bool is_column = width > PD_PERF_COLUMN_WIDTH && width > word.size + 1;
    return pd_text_is_digits(word) && (pd_text_ends(next, ":") || width == PERIOD_WIDTH + 1 ||
                                       (!is_column && (!next.size || pd_text_is_hex_digits(next))));
}

static void parse_after_time(struct pd_text text, struct pd_perf_header *header) {
    struct pd_text rest = text;
    struct pd_text word = pd_text_take_word(&rest);
    struct pd_text after_next = rest;
    struct pd_text next = pd_text_take_word(&after_next);
    if (word.size && is_period(word, (size_t)(pd_text_end(word) - pd_text_end(header->time)), next)) {
        header->period = word;
        text = rest;
        word = next;
        rest = after_next;
    }
    if (!pd_text_starts(word, PD_PERF_SIDE_RECORD) && pd_text_drop_suffix(&word, ":")) {
        header->event = word;
        text = rest;
    }
    header->rest = text;
}

static bool parse_with_time(struct pd_text line, struct pd_perf_header *header) {
    for (struct pd_text rest = line; rest.size;) {
        struct pd_text word = pd_text_take_word(&rest);
        if (is_time(word)) {
            header->time = word;
            parse_owner(pd_text_between(line.data, word.data), header);
            parse_after_time(rest, header);
            return true;
        }
    }
    return false;
}

/* A last number is the period if it is padded as one, or stands between a thread's id and an event. */
static void parse_owner_and_period(struct pd_text text, bool has_event, struct pd_perf_header *header) {
    struct pd_text before = text;
    header->period = take_last_if(&before, pd_text_is_digits);
    if (header->period.size) {
        parse_owner(pd_text_between(text.data, header->period.data), header);
        if (pd_perf_width_of(header->period, text) >= PERIOD_WIDTH ||
            (has_event && header->thread_id.size && header->command.size)) {
            return;
        }
    }
    header->period.size = 0;
    parse_owner(text, header);
}

/* The command may end in a colon too, so an event that follows a thread's id wins over an earlier one. */
static bool parse_with_event(struct pd_text start, struct pd_text line, struct pd_perf_header *header) {
    for (struct pd_text rest = start; rest.size && !header->thread_id.size;) {
        struct pd_text word = pd_text_take_word(&rest);
        if (!pd_text_ends(word, ":")) {
            continue;
        }
        struct pd_perf_header found = {.event = pd_text_first(word, word.size - 1),
                                       .rest = pd_text_trim(pd_text_between(pd_text_end(word), pd_text_end(line)))};
        parse_owner_and_period(pd_text_between(line.data, word.data), true, &found);
        *header = found.thread_id.size || !header->event.size ? found : *header;
    }
    return header->thread_id.size > 0;
}

static bool parse_without_time(struct pd_text line, struct pd_perf_header *header) {
    struct pd_text start;
    if (pd_text_split(line, PD_PERF_SIDE_RECORD, &start, NULL)) {
        header->rest = pd_text_after(line, start.size);
        return true;
    }
    start = pd_perf_without_trailing_fields(line);
    struct pd_text columns = pd_perf_from_first_column(start);
    start.size -= columns.size;
    if (parse_with_event(start, line, header)) {
        return true;
    }
    struct pd_perf_header bare = {.rest = columns};
    parse_owner_and_period(start, false, &bare);
    /* perf pads the command only where the frame is on the same line. */
    bool is_sure = bare.thread_id.size && bare.command.size && (columns.size || !pd_is_space(line.data[0]));
    *header = is_sure || !header->event.size ? bare : *header;
    return is_sure;
}

bool pd_perf_parse_header(struct pd_text line, struct pd_perf_header *header) {
    *header = (struct pd_perf_header){0};
    return line.size && line.data[0] != '\t' && line.data[0] != '#' &&
           (parse_with_time(line, header) || parse_without_time(line, header));
}

/* The module is the last balanced group in parentheses, if a space precedes it. */
static struct pd_text take_module(struct pd_text *text) {
    if (!pd_text_ends(*text, ")")) {
        return (struct pd_text){0};
    }
    size_t open = text->size - 1;
    size_t depth = 1;
    while (depth && open) {
        char c = text->data[--open];
        depth += (size_t)(c == ')') - (size_t)(c == '(');
    }
    if (depth || (open && !pd_is_space(text->data[open - 1]))) {
        return (struct pd_text){0};
    }
    struct pd_text module = {text->data + open + 1, text->size - open - 2};
    *text = pd_text_trim_end(pd_text_first(*text, open));
    return module;
}

bool pd_perf_parse_frame(struct pd_text line, struct pd_perf_frame *frame) {
    bool is_tabbed = pd_text_starts(line, "\t");
    frame->address = pd_text_take_word(&line);
    if (!pd_text_is_hex_digits(frame->address) || !(line.size || is_tabbed)) {
        return false;
    }
    frame->module = take_module(&line);
    frame->symbol = pd_without_offset(line);
    frame->has_offset = frame->symbol.size < line.size;
    return true;
}

static bool parse_place(struct pd_text text, struct pd_perf_place *place) {
    struct pd_text digits;
    bool is_place = pd_text_split_last(text, ":", &place->file, &digits) && pd_parse_u32(digits, &place->line);
    if (!is_place) {
        *place = (struct pd_perf_place){0};
    } else if (pd_text_is(place->file, "??")) {
        place->file.size = 0;
    }
    return is_place;
}

bool pd_perf_parse_source_line(struct pd_text line, struct pd_perf_place *place, struct pd_perf_place *definition) {
    if (!line.size || !pd_is_space(line.data[0])) {
        return false;
    }
    line = pd_text_trim_start(line);
    struct pd_text addition = {0};
    if (pd_text_ends(line, "]") && pd_text_split_last(line, PD_PERF_DEFINITION, &line, &addition)) {
        addition.size--;
    }
    parse_place(addition, definition);
    pd_text_drop_suffix(&line, " (inlined)");
    pd_text_split_last(line, " (discriminator ", &line, NULL);
    return parse_place(line, place) || pd_text_ends(line, "]") || pd_text_ends(line, ":?");
}
