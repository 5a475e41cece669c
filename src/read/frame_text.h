/* Parses frames whose name, file, line and module a profiler packed into one string. */
#ifndef PD_FRAME_TEXT_H
#define PD_FRAME_TEXT_H

#include "model/profile.h"

/* Parses the forms in docs/formats/stacks.md, such as `name (file:line[:column])`, `file:name:line` and
 * module`name. Any other text is taken as the name. A final annotation such as `_[j]` and a final offset such as
 * `+0x1c` are removed from the name. `line` is the line in the text, and `variant` is the column. The result points
 * into `text`. */
struct pd_function_text pd_unpack_frame(struct pd_text text);

/* The frame for packed text whose line number is the line that was running, not the start of the function. All lines
 * with the same name and file then belong to one function. */
pd_id pd_packed_frame(struct pd_profile *profile, struct pd_text text);

/* Moves a final `:12` or `:12:5` from `file` to `line` and `variant`, if there is one. */
bool pd_take_line_and_column(struct pd_function_text *function);

/* Where a format cannot tell apart functions with the same name, file and module, profdiff adds this mark and the line
 * to the name: `__init__'line:12`, or with a variant `f'line:1:480`. */
#define PD_NAMESAKE_MARK "'line:"

/* Moves the mark from the name to `line` and `variant`, if there is one. */
void pd_take_namesake_mark(struct pd_function_text *function);

/* Like pd_is_file_name, but also true for `src/Makefile` and `<string>`. */
bool pd_is_path(struct pd_text text);

/* `app.py` or `src/app.py`, but not `anonymous namespace`, `int, ...` or `java.lang.String`. */
bool pd_is_file_name(struct pd_text text);

/* `symbol` without a final `+0x1c`. */
struct pd_text pd_without_offset(struct pd_text symbol);

#endif
