#include "formats/perf_script/syntax.h"

#include "base/number.h"
#include "read/frame_text.h"

enum { COMMAND_COLUMNS = 16 };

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

/* A command may hold spaces, digits and brackets, so its end is found from the right. */
static void parse_owner(struct pd_text text, struct pd_perf_header *header) {
    header->cpu = take_last_if(&text, is_cpu);
    header->thread_id = take_last_if(&text, is_thread_id);
    header->command = pd_text_trim(text);
}

static void parse_after_time(struct pd_text text, struct pd_perf_header *header) {
    struct pd_text rest = text;
    struct pd_text word = pd_text_take_word(&rest);
    struct pd_text after_next = rest;
    struct pd_text next = pd_text_take_word(&after_next);
    /* Digits followed by a symbol are an address. */
    if (pd_text_is_digits(word) && (!next.size || pd_text_ends(next, ":") || pd_text_is_hex_digits(next))) {
        header->period = word;
        text = rest;
        word = pd_text_take_word(&rest);
    }
    if (pd_text_drop_suffix(&word, ":")) {
        header->event = word;
        text = rest;
    }
    header->rest = text;
}

static bool parse_before_event(struct pd_text text, struct pd_perf_header *header) {
    struct pd_text before_number = text;
    struct pd_text number = take_last_if(&before_number, pd_text_is_digits);
    parse_owner(before_number, header);
    if (number.size && header->thread_id.size && header->command.size) {
        header->period = number;
    } else {
        parse_owner(text, header);
    }
    return header->thread_id.size > 0;
}

/* `COMM TID`, or with a frame after it, in which case perf pads the command to a fixed width. */
static bool parse_bare_header(struct pd_text line, struct pd_perf_header *header) {
    struct pd_text rest = pd_text_after(line, COMMAND_COLUMNS);
    struct pd_perf_frame frame;
    if (pd_text_starts(line, " ") && pd_text_starts(rest, " ") && is_thread_id(pd_text_take_word(&rest)) &&
        pd_perf_parse_frame(rest, &frame)) {
        header->rest = rest;
        line = pd_text_between(line.data, rest.data);
    } else if (pd_is_space(line.data[0])) {
        return false;
    }
    parse_owner(line, header);
    return header->thread_id.size && header->command.size;
}

bool pd_perf_parse_header(struct pd_text line, struct pd_perf_header *header) {
    *header = (struct pd_perf_header){0};
    if (!line.size || line.data[0] == '\t' || line.data[0] == '#') {
        return false;
    }
    for (struct pd_text rest = line; rest.size;) {
        struct pd_text word = pd_text_take_word(&rest);
        if (!pd_text_ends(word, ":")) {
            continue;
        }
        struct pd_text before = pd_text_between(line.data, word.data);
        if (is_time(word)) {
            *header = (struct pd_perf_header){.time = word};
            parse_owner(before, header);
            parse_after_time(rest, header);
            return true;
        }
        /* The command may end in a colon too, so a time further on still wins. */
        if (!header->event.size && parse_before_event(before, header)) {
            header->event = pd_text_first(word, word.size - 1);
            header->rest = rest;
        }
    }
    if (header->event.size) {
        return true;
    }
    *header = (struct pd_perf_header){0};
    return parse_bare_header(line, header);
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
