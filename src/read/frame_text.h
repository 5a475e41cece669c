/* Frames that a producer packed into one string. */
#ifndef PD_FRAME_TEXT_H
#define PD_FRAME_TEXT_H

#include "model/profile.h"

/* Takes apart the forms in docs/formats/stacks.md, such as `name (file:line[:column])`, `file:name:line` and
 * module`name. Anything else is all name. The name loses a final `_[j]` or the like, and a final `+0x1c`. `line` is the
 * one in the text and `variant` the column. The result points into `text`. */
struct pd_function_text pd_unpack_frame(struct pd_text text);

/* The frame for packed text whose line is the one running, so that all lines of a name and file are one function. */
pd_id pd_packed_frame(struct pd_profile *profile, struct pd_text text);

/* Moves a final `:12` or `:12:5` from `file` to `line` and `variant`, if there is one. */
bool pd_take_line_and_column(struct pd_function_text *function);

/* How profdiff tells apart functions of one name, file and module where a format cannot: `__init__'line:12`, and with a
 * variant `f'line:1:480`. */
#define PD_NAMESAKE_MARK "'line:"

/* Moves the mark from the name to `line` and `variant`, if there is one. */
void pd_take_namesake_mark(struct pd_function_text *function);

/* Looser than the next: `src/Makefile` and `<string>` pass too. */
bool pd_is_path(struct pd_text text);

/* `app.py` or `src/app.py`, but not `anonymous namespace`, `int, ...` or `java.lang.String`. */
bool pd_is_file_name(struct pd_text text);

/* `symbol` without a final `+0x1c`. */
struct pd_text pd_without_offset(struct pd_text symbol);

#endif
