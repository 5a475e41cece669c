/* Escapes text from a profile, so that no terminal, page or spreadsheet interprets it. Invalid UTF-8 becomes U+FFFD.
 * Each function appends to the buffer. */
#ifndef PD_ESCAPE_H
#define PD_ESCAPE_H

#include "base/buffer.h"

/* Control characters, and those that reorder text, are spelled out as `\x1b` or `\u202e`. */
void pd_escape_for_terminal(pd_buffer *into, struct pd_text text);

/* A quoted string that is also safe inside an HTML script element. */
void pd_escape_for_json(pd_buffer *into, struct pd_text text);

/* A cell that a spreadsheet does not take for a formula: those that start like one get a leading apostrophe. */
void pd_escape_for_csv(pd_buffer *into, struct pd_text text);

/* Inline code that is safe in a table cell, and cannot become a link or an @mention. */
void pd_escape_for_markdown(pd_buffer *into, struct pd_text text);

/* Character data or a quoted attribute's value, in XML or HTML. */
void pd_escape_for_markup(pd_buffer *into, struct pd_text text);

/* The width of valid UTF-8 text, in terminal columns. */
size_t pd_display_width(struct pd_text text);

/* Appends valid UTF-8, with its middle cut out if it takes more than `width` columns. */
void pd_add_shortened(pd_buffer *into, struct pd_text text, size_t width);

#endif
