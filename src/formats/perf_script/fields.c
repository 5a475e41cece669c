#include "formats/perf_script/fields.h"

#include "base/memory.h"

size_t pd_perf_width_of(struct pd_text word, struct pd_text text) {
    const char *start = word.data;
    while (start > text.data && start[-1] == ' ') {
        start--;
    }
    return (size_t)(word.data - start) + word.size;
}

static bool is_column(struct pd_text word, struct pd_text text) {
    return word.size <= PD_PERF_COLUMN_WIDTH && pd_perf_width_of(word, text) >= PD_PERF_COLUMN_WIDTH &&
           pd_text_is_hex_digits(word);
}

struct pd_text pd_perf_from_first_column(struct pd_text text) {
    struct pd_text rest = text;
    for (size_t index = 0; rest.size; index++) {
        struct pd_text word = pd_text_take_word(&rest);
        if (is_column(word, text) && (index || pd_perf_width_of(word, text) > PD_PERF_COLUMN_WIDTH)) {
            return pd_text_between(word.data, pd_text_end(text));
        }
    }
    return rest;
}

static bool is_one_of(char c, const char *choices) {
    return c && strchr(choices, c);
}

/* Each branch is `FROM/TO/P/-/-/CYCLES`. This finds the flags for a transaction and its abort. */
static const char *find_branch_flags(struct pd_text text) {
    enum { SIZE = sizeof "P/-/-/" - 1 };
    for (size_t at = 0; at + SIZE <= text.size; at++) {
        const char *c = text.data + at;
        if (c[1] == '/' && c[3] == '/' && c[5] == '/' && is_one_of(c[0], "PMN-") && is_one_of(c[2], "X-") &&
            is_one_of(c[4], "A-")) {
            return c;
        }
    }
    return NULL;
}

/* With symbols, the first branch follows the frame's module without a space. */
static struct pd_text without_branches(struct pd_text text) {
    const char *flags = find_branch_flags(text);
    if (!flags) {
        return text;
    }
    struct pd_text before = pd_text_between(text.data, flags);
    struct pd_text frame = before;
    struct pd_text rest;
    pd_text_split(frame, " (/", &frame, NULL);
    pd_text_split(frame, " ([", &frame, NULL);
    if (pd_text_split(pd_text_after(before, frame.size), ")", NULL, &rest)) {
        return pd_text_between(text.data, rest.data);
    }
    pd_text_take_last_word(&before);
    return before;
}

static bool is_page_size(struct pd_text word) {
    return pd_text_is(word, "N/A") || (word.size && is_one_of(word.data[word.size - 1], "BKMG") &&
                                       pd_text_is_digits(pd_text_first(word, word.size - 1)));
}

struct pd_text pd_perf_without_trailing_fields(struct pd_text text) {
    static const char *const STARTS[] = {" ABI:", " BPF output:", " ilen: ", " insn: ", "\t\t", "\t IPC: "};
    for (size_t i = 0; i < PD_COUNT_OF(STARTS); i++) {
        pd_text_split(text, STARTS[i], &text, NULL);
    }
    text = pd_text_trim_end(without_branches(text));
    struct pd_text rest = text;
    struct pd_text word = pd_text_take_last_word(&rest);
    for (; is_page_size(word); word = pd_text_take_last_word(&rest)) {
        text = rest;
    }
    return is_column(word, text) ? rest : text;
}

struct pd_text pd_perf_frame_among_fields(struct pd_text fields) {
    struct pd_text rest = fields;
    if (!pd_text_is_hex_digits(pd_text_take_word(&rest)) && !pd_perf_from_first_column(fields).size) {
        return pd_text_first(fields, 0);
    }
    struct pd_text frame = pd_perf_without_trailing_fields(fields);
    for (struct pd_text later; (later = pd_perf_from_first_column(frame)).size;) {
        /* A hardware trace prints where a branch leads: `FRAME => FRAME`. */
        struct pd_text before = pd_text_trim_end(pd_text_between(frame.data, later.data));
        if (pd_text_drop_suffix(&before, " =>")) {
            return before;
        }
        if (later.data == frame.data) {
            break;
        }
        frame = later;
    }
    /* data_src's text, as in `1e05080021 |OP LOAD|LVL L1 hit`, has the form of a frame. */
    return pd_text_contains(frame, " |OP ") ? pd_text_first(frame, 0) : frame;
}

bool pd_perf_is_trailing_fields(struct pd_text line) {
    if (!pd_text_starts(line, "\t")) {
        return find_branch_flags(line) || !pd_text_trim(pd_perf_without_trailing_fields(line)).size;
    }
    /* An instruction such as `add` looks like a hexadecimal address, but is not one. */
    struct pd_text rest = line;
    struct pd_text word = pd_text_starts(line, "\t\t") ? pd_text_take_word(&rest) : pd_text_of("");
    return word.size && word.data[0] >= 'a' && (word.size <= strlen("fadd") || !pd_text_is_hex_digits(word));
}

bool pd_perf_is_listing(struct pd_text line) {
    if (pd_text_drop_prefix(&line, "|")) {
        return pd_text_is_digits(pd_text_take_word(&line));
    }
    if (!pd_text_drop_prefix(&line, "\t") || pd_text_starts(line, " ")) {
        return false;
    }
    /* brstackinsn prints labels, and addresses that are padded with zeros and followed by a tab. */
    bool is_instruction = line.size > PD_PERF_COLUMN_WIDTH && line.data[PD_PERF_COLUMN_WIDTH] == '\t' &&
                          pd_text_is_hex_digits(pd_text_first(line, PD_PERF_COLUMN_WIDTH));
    return is_instruction || pd_text_ends(line, ":") || pd_text_starts(line, "...") || pd_text_starts(line, "\t[") ||
           (pd_text_starts(line, "\t ") && pd_text_ends(line, "]"));
}
