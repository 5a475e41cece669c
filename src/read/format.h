/* The interface of a format. It has a probe and a read function for each kind of input that it supports: a stream of
 * bytes, JSON or a directory. */
#ifndef PD_FORMAT_H
#define PD_FORMAT_H

#include "base/text.h"

struct pd_json;
struct pd_reading;

struct pd_format {
    const char *name;    /* for --input-format and in output */
    bool has_parameters; /* its own tools print C++ parameters, so demangled names keep them */

    /* Whether the start of the input (pd_source_peek) is in this format, even if the input is broken further on. The
     * last line of `start` may be incomplete, and a text format's first lines may be a title or log lines. NULL for a
     * format that must be chosen by name. */
    bool (*probe)(struct pd_text start);
    bool (*read)(struct pd_reading *reading);

    /* For JSON. The probe sees the first document; the read function is called for each. */
    bool (*probe_json)(const struct pd_json *document);
    bool (*read_json)(struct pd_reading *reading, const struct pd_json *document);

    /* For a directory that is one run. `reading->source` is not set. */
    bool (*probe_directory)(const char *path);
    bool (*read_directory)(struct pd_reading *reading);

    /* For a line format with independent records: whether reading can begin at this line. A large file is then read in
     * parts, on several threads. `finish` is called once after reading, on the sum of the parts if there were any. */
    bool (*starts_record)(struct pd_text line);
    bool (*finish)(struct pd_reading *reading);
};

/* In the order in which they are probed, ending with NULL. */
const struct pd_format *pd_format_at(size_t index);

/* NULL if there is none of that name. */
const struct pd_format *pd_format_named(const char *name);

/* All names, for help and messages. The caller frees the string. */
char *pd_format_names(void);

#endif
