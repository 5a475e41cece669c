#include "read/titles.h"

bool pd_has_callers(struct pd_text stack) {
    const char *end = pd_text_end(stack);
    const char *at = stack.data;
    while (at != end && (at = memchr(at, ';', (size_t)(end - at)))) {
        if (++at == end || *at != ' ') {
            return true;
        }
    }
    return false;
}

/* In `pattern`, 9 stands for any digit. */
static bool starts_like(struct pd_text word, const char *pattern) {
    size_t i = 0;
    while (pattern[i] && i < word.size &&
           (pattern[i] == '9' ? pd_is_digit(word.data[i]) : pattern[i] == word.data[i])) {
        i++;
    }
    return !pattern[i];
}

static bool is_date_or_time(struct pd_text word) {
    pd_text_drop_prefix(&word, "[");
    return starts_like(word, "9999-99-99") || starts_like(word, "9999/99/99") || starts_like(word, "99:99:99");
}

static bool ends_with_colon(struct pd_text word) {
    return pd_text_ends(word, ":");
}

static bool has_word(struct pd_text text, bool (*is_wanted)(struct pd_text word)) {
    while (text.size) {
        if (is_wanted(pd_text_take_word(&text))) {
            return true;
        }
    }
    return false;
}

bool pd_is_log_line(struct pd_text frame) {
    return ends_with_colon(frame) || has_word(frame, is_date_or_time);
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_small_letter(char c) {
    return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
}

/* `run`, `Run`, `RUN` or `25,`, as opposed to `runAll`, `run_all` or `run()`. */
static bool is_plain_word(struct pd_text word) {
    pd_text_drop_suffix(&word, ",");
    bool had_small_letter = false;
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];
        had_small_letter |= is_small_letter(c);
        if (!is_small_letter(c) && !pd_is_digit(c) && c != '-' && (!is_capital(c) || had_small_letter)) {
            return false;
        }
    }
    return word.size > 0;
}

/* `Results of run`. Names of threads, such as `GC Thread` or `VM Periodic Task`, are shorter or have more capitals. */
static bool is_sentence(struct pd_text text) {
    struct pd_text first = pd_text_take_word(&text);
    struct pd_text second = pd_text_take_word(&text);
    return text.size && is_plain_word(first) && is_capital(first.data[0]) && is_plain_word(second) &&
           is_small_letter(second.data[0]);
}

static bool is_in_a_stack(struct pd_text frame, struct pd_text start) {
    const char *end = pd_text_end(start);
    for (const char *at = start.data; (at = memmem(at, (size_t)(end - at), frame.data, frame.size)); at += frame.size) {
        const char *after = at + frame.size;
        bool has_caller = at > start.data && at[-1] == ';';
        bool starts_frame = has_caller || at == start.data || at[-1] == '\n';
        if (starts_frame && after < end && (*after == ';' || (has_caller && *after == ' '))) {
            return true;
        }
    }
    return false;
}

enum pd_title_guess pd_guess_title(struct pd_text frame, struct pd_text start) {
    frame = pd_text_trim(frame);
    if (!frame.size || is_in_a_stack(frame, start)) {
        return PD_NO_TITLE;
    }
    if (has_word(frame, ends_with_colon) || is_sentence(frame)) {
        return PD_TITLE;
    }
    /* If no stack has callers, a line with one frame is normal. */
    struct pd_text before = frame;
    bool reads_as_words = is_plain_word(pd_text_take_last_word(&before)) && (before.size || is_capital(frame.data[0]));
    return reads_as_words && pd_has_callers(start) ? PD_PERHAPS_TITLE : PD_NO_TITLE;
}
