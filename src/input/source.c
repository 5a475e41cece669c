#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/decompress.h"
#include "input/files_read.h"

enum {
    WINDOW_SIZE = 256 << 10, /* stays in the second-level cache between the kernel's copy and our scan */
    MAGIC_SIZE = 16,
    PEEKED_LINES = 4,
};

#define fail(source, ...) (pd_error_set(&(source)->error, __VA_ARGS__), stop(source))

static void stop(struct pd_source *source) {
    source->failed = source->ended = true;
    source->cursor = source->end;
    source->buffer.items[source->end - source->buffer.items] = 0;
}

static struct pd_text buffered(const struct pd_source *source) {
    return pd_text_between(source->cursor, source->end);
}

/* Drops what was taken, and makes the buffer hold at least `size` bytes. */
static void make_room(struct pd_source *source, size_t size) {
    struct pd_text kept = buffered(source);
    if (kept.data != source->buffer.items) {
        source->buffer_offset = pd_source_offset(source);
        memmove(source->buffer.items, kept.data, kept.size);
    }
    PD_RESERVE(source->buffer, size + PD_SOURCE_PADDING);
    source->cursor = source->buffer.items;
    source->end = source->cursor + kept.size;
}

/* Buffers `wanted` bytes, or all that is left. Memory grows with the bytes that arrive, not with `wanted`. */
static void fill(struct pd_source *source, size_t wanted) {
    while (buffered(source).size < wanted && !source->ended) {
        size_t held = buffered(source).size;
        make_room(source, held + WINDOW_SIZE / 2);
        size_t room = source->buffer.capacity - PD_SOURCE_PADDING - held;
        size_t asked = wanted - held > WINDOW_SIZE ? wanted - held : WINDOW_SIZE;
        char *into = source->buffer.items + held;
        ssize_t got = source->stream->read(source->stream, into, asked < room ? asked : room, &source->error);
        if (got < 0 ||
            (source->is_unpacked && !pd_bomb_guard_admit(&source->guard, source->stream,
                                                         (struct pd_text){into, (size_t)got}, &source->error))) {
            stop(source);
            return;
        }
        memset(into + got, 0, PD_SOURCE_PADDING);
        source->end += got;
        source->ended = got == 0;
        source->cut_short = source->stream->cut_short;
    }
}

static struct pd_source *new_source(struct pd_stream *stream) {
    struct pd_source *source = PD_NEW(struct pd_source, 1);
    source->stream = stream;
    PD_RESERVE(source->buffer, WINDOW_SIZE + PD_SOURCE_PADDING);
    source->cursor = source->end = source->buffer.items;
    source->buffer.items[0] = 0;
    return source;
}

static void decode_utf16(struct pd_source *source) {
    struct pd_text wide = pd_source_take_rest(source);
    if (source->failed) {
        return;
    }
    pd_buffer narrow = {0};
    size_t room = wide.size / 2 * 3;
    PD_EXTEND(narrow, room + PD_SOURCE_PADDING);
    char *from = (char *)wide.data;
    char *to = narrow.items;
    size_t left = wide.size;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool valid = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    source->cut_short |= !valid && errno == EINVAL;
    iconv_close(converter);
    PD_RELEASE(source->buffer);
    source->buffer = narrow;
    source->buffer_offset = 0;
    source->cursor = narrow.items;
    source->end = to;
    source->is_plain_file = false;
    if (!valid && !source->cut_short) {
        fail(source, "offset %zu: expected UTF-16, as the byte order mark announces", wide.size - left);
    }
}

static void unpack(struct pd_source *source) {
    fill(source, MAGIC_SIZE);
    struct pd_stream *unpacked = pd_decompress(source->stream, buffered(source));
    if (unpacked) {
        source->stream = unpacked;
        source->end = source->cursor;
        source->is_unpacked = true;
        source->is_plain_file = source->ended = false;
        fill(source, MAGIC_SIZE);
    }
}

static void unwrap(struct pd_source *source) {
    unpack(source);
    struct pd_text start = buffered(source);
    if (pd_text_drop_prefix(&start, "\xef\xbb\xbf")) {
        source->cursor = start.data;
    } else if (pd_text_starts(start, "\xff\xfe") || pd_text_starts(start, "\xfe\xff")) {
        decode_utf16(source);
    }
}

struct pd_source *pd_source_open(const char *path) {
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int cause = errno;
    struct pd_source *source = new_source(pd_stream_of_fd(fd));
    if (fd < 0) {
        fail(source, "%s", strerror(cause));
        return source;
    }
    pd_files_read_add(path);
    struct stat status;
    source->fd = fd;
    source->owns_fd = !is_stdin;
    source->is_plain_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && lseek(fd, 0, SEEK_CUR) == 0;
    source->file_size = source->is_plain_file ? (uint64_t)status.st_size : 0;
    unwrap(source);
    return source;
}

struct pd_source *pd_source_of_stream(struct pd_stream *stream) {
    struct pd_source *source = new_source(stream);
    unwrap(source);
    return source;
}

struct pd_source *pd_source_of_packed_bytes(struct pd_text bytes) {
    struct pd_source *source = new_source(pd_stream_of_memory(bytes));
    unpack(source);
    return source;
}

struct pd_source *pd_source_of_range(const struct pd_source *whole, uint64_t begin, uint64_t end) {
    struct pd_source *source = new_source(pd_stream_of_range(whole->fd, begin, end));
    source->buffer_offset = begin;
    return source;
}

void pd_source_free(struct pd_source *source) {
    if (!source) {
        return;
    }
    source->stream->free(source->stream);
    if (source->owns_fd) {
        close(source->fd);
    }
    PD_RELEASE(source->buffer);
    free(source);
}

static bool holds_lines(struct pd_text text, int wanted) {
    while (wanted && pd_text_split(text, "\n", NULL, &text)) {
        wanted--;
    }
    return !wanted;
}

struct pd_text pd_source_peek(struct pd_source *source) {
    fill(source, WINDOW_SIZE);
    while (!source->ended && buffered(source).size <= PD_MAX_LINE_BYTES &&
           !holds_lines(buffered(source), PEEKED_LINES)) {
        fill(source, buffered(source).size * 2);
    }
    return buffered(source);
}

struct pd_text pd_source_take(struct pd_source *source, size_t size) {
    fill(source, source->is_unpacked && size > PD_MAX_UNPACKED_BYTES ? PD_MAX_UNPACKED_BYTES + 1 : size);
    if (source->is_unpacked && size > PD_MAX_UNPACKED_BYTES && buffered(source).size > PD_MAX_UNPACKED_BYTES) {
        fail(source, "unpacks to more than %zu MiB, the limit for a format that is read whole; unpack it first",
             PD_MAX_UNPACKED_BYTES >> 20);
    }
    struct pd_text taken = pd_text_first(buffered(source), size);
    source->cursor += taken.size;
    return taken;
}

struct pd_text pd_source_take_rest(struct pd_source *source) {
    if (source->is_plain_file && !source->ended) {
        make_room(source, source->file_size + WINDOW_SIZE);
    }
    return pd_source_take(source, SIZE_MAX);
}

void pd_source_finish(struct pd_source *source) {
    while (!source->is_plain_file && pd_source_take(source, WINDOW_SIZE).size) {
    }
}

uint64_t pd_source_offset(const struct pd_source *source) {
    return source->buffer_offset + (uint64_t)(source->cursor - source->buffer.items);
}

static struct pd_text take_line(struct pd_source *source, struct pd_text line) {
    source->line_number++;
    const char *zero = memchr(line.data, 0, line.size);
    if (!zero) {
        return pd_text_trim_end(line);
    }
    source->zeroed_line = source->zeroed_line ? source->zeroed_line : source->line_number;
    return (struct pd_text){zero, 1};
}

static bool refuse_long_line(struct pd_source *source) {
    fail(source, "line %llu: longer than the limit of %zu MiB", (unsigned long long)source->line_number + 1,
         PD_MAX_LINE_BYTES >> 20);
    return false;
}

bool pd_source_buffered_line_slowly(struct pd_source *source, struct pd_text *line) {
    struct pd_text whole;
    if (!pd_text_split(buffered(source), "\n", &whole, NULL)) {
        return false;
    }
    if (whole.size > PD_MAX_LINE_BYTES) {
        return refuse_long_line(source);
    }
    source->cursor += whole.size + 1;
    *line = take_line(source, whole);
    return true;
}

bool pd_source_line_slowly(struct pd_source *source, struct pd_text *line) {
    while (!source->ended && buffered(source).size <= PD_MAX_LINE_BYTES) {
        size_t searched = buffered(source).size;
        fill(source, searched + 1);
        if (pd_text_contains(pd_text_after(buffered(source), searched), "\n")) {
            return pd_source_buffered_line(source, line);
        }
    }
    struct pd_text last = buffered(source);
    if (last.size > PD_MAX_LINE_BYTES) {
        return refuse_long_line(source);
    }
    source->cursor = source->end;
    bool is_blank = !pd_text_trim_end(last).size;
    source->ends_in_indent |= is_blank && pd_text_starts(last, "\t");
    /* Where the compressed data broke off, the last line is known to be incomplete. */
    if (is_blank || source->cut_short) {
        return false;
    }
    *line = take_line(source, last);
    source->line_is_open = true;
    return true;
}
