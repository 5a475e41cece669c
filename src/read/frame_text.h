/* Frames that a producer packed into one string. */
#ifndef PD_FRAME_TEXT_H
#define PD_FRAME_TEXT_H

#include "base/buffer.h"
#include "model/profile.h"

/* Takes apart `name (file:line[:column])`, `name (file.ext)`, `file:name:line` and module`name, after dropping a final
 * `_[k]`, `_[j]`, `_[i]` or `_[w]`. Anything else is all name. The name loses a final `+0x1c` and is demangled.
 * `line` is the one in the text and `variant` the column. The result points into `text` and `scratch`. */
struct pd_function_text pd_unpack_frame(struct pd_text text, pd_buffer *scratch);

/* The frame for packed text whose line is the one running, so that all lines of a name and file are one function. */
pd_id pd_packed_frame(struct pd_profile *profile, struct pd_text text, pd_buffer *scratch);

/* `app.py` or `src/app.py`, but not `anonymous namespace`, `int, ...` or `java.lang.String`. */
bool pd_is_file_name(struct pd_text text);

/* `symbol` without a final `+0x1c`. */
struct pd_text pd_without_offset(struct pd_text symbol);

#endif
