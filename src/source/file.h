/* One file of source code. */
#ifndef PD_SOURCE_FILE_H
#define PD_SOURCE_FILE_H

#include <time.h>

#include "base/bits.h"
#include "base/buffer.h"
#include "base/table.h"
#include "input/source.h"

struct pd_source_file {
    char *path;       /* relative to its source directory, or its path in the commit */
    char *address;    /* its path on disk, or the id of its blob */
    size_t directory; /* which of its tree's directories it lies in */
    time_t modified;  /* 0 in a commit */
    bool is_wanted;   /* its text is to be read */
    bool is_text;     /* its text has been read */
    bool is_misfit;   /* the profile's line numbers do not fit this file */
    pd_buffer text;   /* each line has its trailing white space removed, and ends with a newline */
    pd_ids line_ends;
    pd_bits in_strings; /* the lines that begin inside a string, as far as one can tell without parsing */
    const struct pd_source_file *twin; /* the other side's version of it, or NULL */
};

/* The lines from `first` up to, but not including, `end`. */
struct pd_line_span {
    uint32_t first;
    uint32_t end;
};

/* Takes ownership of `input`. `is_text` is false for binary and huge files. */
void pd_source_file_read(struct pd_source_file *file, struct pd_source *input);
void pd_source_file_release(struct pd_source_file *file);

/* NULL has no lines. */
static inline uint32_t pd_line_count(const struct pd_source_file *file) {
    return file ? (uint32_t)file->line_ends.count : 0;
}

static inline bool pd_has_line(const struct pd_source_file *file, uint32_t line) {
    return line && line <= pd_line_count(file);
}

/* Lines count from 1. One that the file lacks is empty. */
struct pd_text pd_line_text(const struct pd_source_file *file, uint32_t line);

#endif
