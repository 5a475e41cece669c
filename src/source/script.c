#include "source/script.h"

enum { BYTES_BETWEEN_MARKS = 128 };

/* Counts all of a character's UTF-16 units at its first UTF-8 byte. */
static uint32_t utf16_units(char byte) {
    unsigned value = (unsigned char)byte;
    return value >= 0xf0 ? 2 : (value & 0xc0) != 0x80;
}

uint32_t pd_utf16_length(struct pd_text text) {
    uint32_t length = 0;
    for (size_t i = 0; i < text.size; i++) {
        length += utf16_units(text.data[i]);
    }
    return length;
}

static size_t line_end_size(struct pd_text rest) {
    switch (rest.data[0]) {
    case '\n':
        return 1;
    case '\r':
        return pd_text_starts(rest, "\r\n") ? 2 : 1;
    case '\xe2':
        return pd_text_starts(rest, "\u2028") || pd_text_starts(rest, "\u2029") ? 3 : 0;
    default:
        return 0;
    }
}

/* Moves past one character or line end. */
static void advance(struct pd_text text, struct pd_script_mark *mark) {
    size_t line_end = line_end_size(pd_text_after(text, mark->offset));
    if (line_end) {
        *mark = (struct pd_script_mark){mark->offset + line_end, {mark->position.line + 1, 0}};
        return;
    }
    mark->position.column += utf16_units(text.data[mark->offset++]);
    while (mark->offset < text.size && !utf16_units(text.data[mark->offset])) {
        mark->offset++;
    }
}

static void make_marks(struct pd_script *script) {
    struct pd_script_mark mark = {0};
    PD_PUSH(script->marks, mark);
    while (mark.offset < script->text.size) {
        advance(script->text, &mark);
        if (mark.offset - PD_LAST(script->marks).offset >= BYTES_BETWEEN_MARKS) {
            PD_PUSH(script->marks, mark);
        }
    }
}

static bool is_before(const void *first, const void *second) {
    const struct pd_script_mark *mark = first;
    const struct pd_script_mark *goal = second;
    return mark->offset < goal->offset && pd_position_compare(mark->position, goal->position) < 0;
}

/* Goes to the goal's offset or its position, whichever comes first. */
static struct pd_script_mark seek(struct pd_script *script, struct pd_script_mark goal) {
    if (!script->marks.count) {
        make_marks(script);
    }
    size_t passed = PD_COUNT_BEFORE(script->marks, is_before, &goal);
    struct pd_script_mark mark = script->marks.items[passed ? passed - 1 : 0];
    while (is_before(&mark, &goal)) {
        advance(script->text, &mark);
    }
    return mark;
}

const char *pd_script_at(struct pd_script *script, struct pd_position position) {
    struct pd_script_mark mark = seek(script, (struct pd_script_mark){script->text.size, position});
    return script->text.size && !pd_position_compare(mark.position, position) ? script->text.data + mark.offset : NULL;
}

struct pd_position pd_script_position(struct pd_script *script, const char *byte) {
    return seek(script, (struct pd_script_mark){(size_t)(byte - script->text.data), {UINT32_MAX, UINT32_MAX}}).position;
}

/* Only comments may follow the link. One with code after it may be part of a string, or of a bundled file. */
struct pd_text pd_script_map_link(struct pd_text text) {
    while ((text = pd_text_trim_end(text)).size) {
        const char *line_end = memrchr(text.data, '\n', text.size);
        struct pd_text line = pd_text_between(line_end ? line_end + 1 : text.data, pd_text_end(text));
        text.size -= line.size;
        struct pd_text before;
        struct pd_text link;
        if (pd_text_split_last(line, "sourceMappingURL=", &before, &link)) {
            before = pd_text_trim_end(before);
            pd_text_drop_suffix(&link, "*/");
            link = pd_text_trim(link);
            bool is_comment = (pd_text_drop_suffix(&before, "#") || pd_text_drop_suffix(&before, "@")) &&
                              (pd_text_ends(before, "//") || pd_text_ends(before, "/*"));
            if (is_comment && !pd_text_contains(link, "\"") && !pd_text_contains(link, "'") &&
                !pd_text_contains(link, "`")) {
                return link;
            }
        }
        if (!pd_text_starts(pd_text_trim_start(line), "//")) {
            break;
        }
    }
    return (struct pd_text){0};
}
