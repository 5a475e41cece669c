/* A title or log line that ends in a number looks just like a folded stack with one frame. These functions tell the two
 * apart. Each takes the line without its number. */
#ifndef PD_TITLES_H
#define PD_TITLES_H

#include "base/text.h"

/* How much of a file's start is searched for titles, and for stacks that show a possible title to be a frame. */
enum { PD_TITLE_LINES = 200, PD_TITLE_CONTEXT_BYTES = 128 << 10 };

enum pd_title_guess { PD_NO_TITLE, PD_PERHAPS_TITLE, PD_TITLE };

/* Whether it has several frames. A semicolon followed by a space is taken as prose. */
bool pd_has_callers(struct pd_text stack);

/* Whether it is a log line, wherever it is in the file: it has a date or a time of day, or ends in a colon. */
bool pd_is_log_line(struct pd_text frame);

/* For a line above the first stack that has callers. `start` is the start of the file. */
enum pd_title_guess pd_guess_title(struct pd_text frame, struct pd_text start);

#endif
