/* One input as readers see it: decompressed, and in UTF-8 without a byte order mark. A reader takes it by lines, in
 * pieces or all at once.
 *
 * Returned text is valid until the next call. After a failure, every call behaves as at the end of the input, and
 * `failed` and `error` say why. The code that opened the source checks those, so a reader need not. */
#ifndef PD_SOURCE_H
#define PD_SOURCE_H

#include "base/bounds.h"
#include "base/buffer.h"
#include "input/bombs.h"
#include "input/stream.h"

/* This many bytes after any returned text may be read, which lets scanners load whole words and vectors. */
enum { PD_SOURCE_PADDING = 64 };

struct pd_source {
    const char *cursor;   /* buffered bytes that have not been taken */
    const char *end;      /* a zero byte stands here */
    uint64_t line_number; /* of the line taken last, from 1 */
    bool line_is_open;    /* that line is the input's last and has no line end */
    bool ends_in_indent;  /* after the last line comes a tab, and then only blanks */
    uint64_t zeroed_line; /* the number of the first line that held a zero byte, or 0 */
    bool cut_short;       /* the compressed data ended early */
    bool failed;
    struct pd_error error;

    /* A plain file can also be read at any offset, with pread. */
    bool is_plain_file;
    int fd;
    uint64_t file_size;

    struct pd_stream *stream;
    pd_buffer buffer;
    uint64_t buffer_offset; /* of the buffer's first byte in the input */
    bool is_unpacked;
    struct pd_bomb_guard guard;
    bool owns_fd;
    bool ended;
};

/* `path` is a file, or "-" for standard input. Failure to open shows in `failed`, like any other. */
struct pd_source *pd_source_open(const char *path);

/* What messages call such a path. */
static inline const char *pd_source_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Takes ownership of `stream`. */
struct pd_source *pd_source_of_stream(struct pd_stream *stream);

/* Borrows the bytes, and decompresses them if they are compressed. No text encoding is detected or converted. */
struct pd_source *pd_source_of_packed_bytes(struct pd_text bytes);

/* Part of a plain file, as it is: no unpacking or decoding. `whole` must outlive it. */
struct pd_source *pd_source_of_range(const struct pd_source *whole, uint64_t begin, uint64_t end);

void pd_source_free(struct pd_source *source);

/* The next bytes, without consuming them: 256 KiB, or more if a few whole lines need more, or all that is left. */
struct pd_text pd_source_peek(struct pd_source *source);

/* Takes the next `size` bytes, or what is left if that is less. */
struct pd_text pd_source_take(struct pd_source *source, size_t size);

/* Takes all that is left. */
struct pd_text pd_source_take_rest(struct pd_source *source);

/* Reads to the end, so that a checksum there is verified. */
void pd_source_finish(struct pd_source *source);

/* The offset of the next byte in the unpacked input. */
uint64_t pd_source_offset(const struct pd_source *source);

bool pd_source_line_slowly(struct pd_source *source, struct pd_text *line);
bool pd_source_buffered_line_slowly(struct pd_source *source, struct pd_text *line);

/* Takes the next line if all of it is buffered. Lines taken before it stay valid. */
static inline bool pd_source_buffered_line(struct pd_source *source, struct pd_text *line) {
    const char *line_end = strchrnul(source->cursor, '\n');
    if (*line_end != '\n' || (size_t)(line_end - source->cursor) > PD_MAX_LINE_BYTES) {
        return pd_source_buffered_line_slowly(source, line);
    }
    *line = pd_text_trim_end(pd_text_between(source->cursor, line_end));
    source->cursor = line_end + 1;
    source->line_number++;
    return true;
}

/* A crash or a full disk can leave zero bytes in place of any number of lines. The text before and after them comes
 * from different lines, so such a line is returned as a single zero byte. */
static inline bool pd_is_zeroed_line(struct pd_text line) {
    return line.size == 1 && !line.data[0];
}

/* Takes the next line, without its LF or CRLF and trailing blanks. False at the end. */
static inline bool pd_source_line(struct pd_source *source, struct pd_text *line) {
    return pd_source_buffered_line(source, line) || pd_source_line_slowly(source, line);
}

#endif
