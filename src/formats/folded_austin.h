/* Austin's folded stacks. Each line is one sample, and comments around them say what its number is:
 *
 *     # austin: 3.6.0
 *     # interval: 100
 *     # mode: wall                        or cpu: microseconds. memory: bytes. full: `MICROSECONDS,IS_IDLE,BYTES`
 *     P41;T0:41;app.py:main:3 162
 *     # duration: 80000
 */
#ifndef PD_FOLDED_AUSTIN_H
#define PD_FOLDED_AUSTIN_H

#include "read/reading.h"

enum { PD_AUSTIN_MOST_VALUES = 3 };

enum pd_austin_mode { PD_NOT_AUSTIN, PD_AUSTIN_WALL, PD_AUSTIN_CPU, PD_AUSTIN_MEMORY, PD_AUSTIN_FULL };

struct pd_austin {
    enum pd_austin_mode mode;
    double interval_ns;
    double lines;
    double busy_lines;
};

/* The mode that the comments at the start of a file give. */
enum pd_austin_mode pd_austin_mode_of(struct pd_text start);

void pd_austin_add_metrics(const struct pd_austin *austin, struct pd_profile *profile);

/* Takes a line that starts with `# `. */
bool pd_austin_read_comment(struct pd_austin *austin, struct pd_reading *reading, struct pd_text line);

/* Parses a line's last word into `values`. Returns their number, or 0 if the word does not fit the mode. */
size_t pd_austin_read_values(struct pd_austin *austin, struct pd_text word, struct pd_value *values);

/* Sets the period and the number of samples of each time metric. */
void pd_austin_finish(const struct pd_austin *austin, struct pd_profile *profile);

#endif
