/* What a reader works with: its input, the profile that it fills, and functions for warnings and errors.
 *
 * A reader leaves to the model whatever the model can compute. It leaves to read.c what all formats share: I/O errors,
 * truncated compressed data, the warning about stray lines, the `calls` metric, input without cost, and the depth
 * limit. A "stray" line is one that is not part of the format, such as a log message. */
#ifndef PD_READING_H
#define PD_READING_H

#include "base/warnings.h"
#include "input/source.h"
#include "model/contexts.h"
#include "model/profile.h"
#include "model/samples.h"
#include "read/format.h"

struct pd_read_options {
    const struct pd_format *format; /* NULL to detect it */
    struct pd_detail detail;
    const char *const *binaries; /* files or directories in which to look for symbols */
    size_t binary_count;
    unsigned jobs; /* the threads that one input may use */
};

typedef PD_ARRAY(struct pd_profile *) pd_profiles;

/* Lines that were skipped for one reason. */
struct pd_skipped_lines {
    uint64_t count;
    uint64_t first;
};

struct pd_reading {
    const char *path; /* "-" for standard input */
    const char *name; /* the input's name in messages */
    const struct pd_read_options *options;
    const struct pd_format *format;
    struct pd_source *source;
    struct pd_profile *profile; /* the run that is being read */
    pd_profiles runs;           /* the runs that have been read already */
    pd_warnings warnings;
    struct pd_error *error;
    struct pd_skipped_lines stray;
    struct pd_skipped_lines damaged;
    bool is_later_part;    /* the source starts in the middle of the file */
    bool has_more_parts;   /* it ends before the file does */
    bool needs_whole_file; /* set by a reader that met something that it cannot handle in a part */
};

/* Whether this is a part of a file (see parts.h) that will be discarded, because the file must be read again in one
 * piece. */
static inline bool pd_reading_is_abandoned(const struct pd_reading *reading) {
    return reading->needs_whole_file && (reading->is_later_part || reading->has_more_parts);
}

/* For a file with several runs: moves `profile` to `runs`, even if it is empty, and starts a new one. A last run to
 * which nothing was added is dropped. So a reader may call this after each run, or before each run but the first. */
void pd_reading_next_run(struct pd_reading *reading);

/* Like pd_profile_metric, for a name that comes from the file. Beyond PD_MAX_METRICS, it sets an error and returns
 * PD_NONE. */
pd_id pd_reading_metric(struct pd_reading *reading, struct pd_text name, enum pd_unit unit, enum pd_kind kind);

/* Ignores the tabs, form feeds, line ends and colour escapes that occur in logs. */
bool pd_holds_control_bytes(struct pd_text text);

/* Skips the line just taken as stray. A line that is cut off or has control bytes counts as damage instead. */
void pd_reading_skip_stray(struct pd_reading *reading, struct pd_text line);

/* Counts an earlier line that has turned out to be stray. */
void pd_reading_count_stray(struct pd_reading *reading, uint64_t line_number);

/* Skips the line just taken, which was meant as data but is unreadable. */
void pd_reading_skip_damaged(struct pd_reading *reading);

/* Warns if the source has given a line with zero bytes. */
void pd_reading_warn_of_zeros(struct pd_reading *reading);

/* Warns once for each code. `line` may be 0. The message need not name the file. */
PD_PRINTF(4)
void pd_reading_warn(struct pd_reading *reading, enum pd_warning_code code, uint64_t line, const char *format, ...);

enum pd_place { PD_AT_FILE, PD_AT_LINE, PD_AT_OFFSET };

PD_PRINTF(4)
void pd_reading_set_error(struct pd_reading *reading, enum pd_place place, uint64_t position, const char *format, ...);

/* Each sets the error and evaluates to false, as in
 * `return pd_reading_fail(reading, "expected a count, found '%.*s'", PD_SHOW(word))`. pd_reading_fail reports the line
 * just taken. With pd_reading_fail_file, the message itself must name the place, as in "nodes[3].id: expected". */
#define pd_reading_fail(reading, ...) pd_reading_fail_at_line(reading, (reading)->source->line_number, __VA_ARGS__)
#define pd_reading_fail_at_line(reading, line, ...)                                                                    \
    (pd_reading_set_error(reading, PD_AT_LINE, line, __VA_ARGS__), false)
#define pd_reading_fail_at_offset(reading, offset, ...)                                                                \
    (pd_reading_set_error(reading, PD_AT_OFFSET, offset, __VA_ARGS__), false)
#define pd_reading_fail_file(reading, ...) (pd_reading_set_error(reading, PD_AT_FILE, 0, __VA_ARGS__), false)

/* Frees the source, the profiles and the warnings that the reading still holds. */
void pd_reading_release(struct pd_reading *reading);

#endif
