/* JavaScript text, addressed as engines and source maps address it: by line, and by column in UTF-16 code units. */
#ifndef PD_SCRIPT_H
#define PD_SCRIPT_H

#include "base/array.h"
#include "base/text.h"

/* Both count from 0. */
struct pd_position {
    uint32_t line;
    uint32_t column;
};

static inline int pd_position_compare(struct pd_position a, struct pd_position b) {
    return a.line != b.line ? PD_ORDER(a.line, b.line) : PD_ORDER(a.column, b.column);
}

struct pd_script_mark {
    size_t offset;
    struct pd_position position;
};

/* Set `text`, which is borrowed, and zero the rest. */
struct pd_script {
    struct pd_text text;
    PD_ARRAY(struct pd_script_mark) marks; /* an index, built at the first look-up, since one line may hold megabytes */
};

/* The byte at that position, or NULL if the text has no such position. It may be the end of the text. */
const char *pd_script_at(struct pd_script *script, struct pd_position position);

/* `byte` points into the text. */
struct pd_position pd_script_position(struct pd_script *script, const char *byte);

uint32_t pd_utf16_length(struct pd_text text);

/* The URL in a final `//# sourceMappingURL=` comment; else empty. */
struct pd_text pd_script_map_link(struct pd_text text);

#endif
