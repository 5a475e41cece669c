/* Text from a profile, made to stay text wherever it goes. Invalid UTF-8 becomes U+FFFD. Each function appends. */
#ifndef PD_ESCAPE_H
#define PD_ESCAPE_H

#include "base/buffer.h"

/* Control characters, and those that reorder text, are spelled out as `\x1b` or `\u202e`. */
void pd_escape_for_terminal(pd_buffer *into, struct pd_text text);

/* A quoted string that may also stand inside a page's script element. */
void pd_escape_for_json(pd_buffer *into, struct pd_text text);

/* A cell that a spreadsheet does not take for a formula: those that start like one get a leading apostrophe. */
void pd_escape_for_csv(pd_buffer *into, struct pd_text text);

/* Inline code, safe in a table's cell, that links to nothing and mentions nobody. */
void pd_escape_for_markdown(pd_buffer *into, struct pd_text text);

/* Character data or a quoted attribute's value, in XML or HTML. */
void pd_escape_for_markup(pd_buffer *into, struct pd_text text);

/* The terminal columns that valid UTF-8 takes. */
size_t pd_display_width(struct pd_text text);

/* Appends valid UTF-8, with its middle cut out if it takes more than `width` columns. */
void pd_add_shortened(pd_buffer *into, struct pd_text text, size_t width);

#endif
