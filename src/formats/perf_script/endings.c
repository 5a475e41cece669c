#include "formats/perf_script/endings.h"

enum { PIECE_SIZE = 768 }; /* about seven lines */

/* The start of the lines that an ending of so many pieces stands for. It is just after the first line feed in those
 * pieces. */
static const char *first_line_in(struct pd_text lines, size_t pieces) {
    size_t size = pieces * PIECE_SIZE;
    return size ? (const char *)memchr(pd_text_end(lines) - size, '\n', size) + 1 : pd_text_end(lines);
}

struct pd_ending pd_endings_find(struct pd_endings *endings, struct pd_text lines) {
    struct pd_ending ending;
    endings->known.piece_size = PIECE_SIZE;
    size_t known = pd_known_callers_find(&endings->known, lines, &ending.stack);
    ending.size = (uint32_t)(pd_text_end(lines) - first_line_in(lines, known));

    endings->lines_before.count = 0;
    const char *line = lines.data;
    pd_id passed = 0;
    for (size_t pieces = lines.size / PIECE_SIZE; pieces > known; pieces--) {
        for (; line <= pd_text_end(lines) - pieces * PIECE_SIZE; passed++) {
            line = (const char *)rawmemchr(line, '\n') + 1;
        }
        PD_PUSH(endings->lines_before, passed);
    }
    return ending;
}

void pd_endings_learn(struct pd_endings *endings, const struct pd_stacks *stacks, pd_id stack) {
    pd_id passed = 0;
    for (size_t i = 0; i < endings->lines_before.count; i++) {
        for (; passed < endings->lines_before.items[i]; passed++) {
            stack = stacks->nodes.items[stack].parent;
        }
        pd_known_callers_add(&endings->known, endings->known.keys.count - i, stack);
    }
    endings->lines_before.count = 0;
}

void pd_endings_release(struct pd_endings *endings) {
    pd_known_callers_release(&endings->known);
    PD_RELEASE(endings->lines_before);
}
