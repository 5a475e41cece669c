#include "formats/perf_script/layout.h"

#include "formats/perf_script/fields.h"
#include "formats/perf_script/syntax.h"

enum { PROBED_LINES = 200 };

/* A long line that is not indented is cut at its first semicolon, which comes after a header's fields. Parsing the
 * whole lines of a folded file as headers would take milliseconds. */
static bool take_line(struct pd_text *rest, struct pd_text *line) {
    enum { LONG_LINE = 512 };
    bool has_line = pd_text_take_line(rest, line);
    if (has_line && line->size > LONG_LINE && !pd_is_space(line->data[0])) {
        pd_text_split(*line, ";", line, NULL);
    }
    return has_line;
}

static bool has_full_headers(struct pd_text start) {
    struct pd_perf_header header;
    struct pd_perf_frame frame;
    bool follows_header = false;
    struct pd_text line;
    for (size_t lines = 0; lines < PROBED_LINES && take_line(&start, &line);) {
        if (!line.size || line.data[0] == '#') {
            continue;
        }
        bool is_header = pd_perf_parse_header(line, &header);
        /* Under --show-mmap-events, many of these come first. */
        if (pd_text_starts(header.rest, PD_PERF_SIDE_RECORD)) {
            continue;
        }
        lines++;
        if (is_header && (pd_perf_parse_frame(pd_perf_frame_among_fields(header.rest), &frame) ||
                          (header.thread_id.size && header.event.size &&
                           (header.time.size || pd_text_contains(header.event, ":"))))) {
            return true;
        }
        if (!is_header && follows_header && pd_perf_parse_frame(line, &frame) &&
            (pd_is_space(line.data[0]) || frame.module.size)) {
            return true;
        }
        follows_header = is_header;
    }
    return false;
}

/* Whether the line has a frame that is padded exactly as perf pads it. */
static bool shows_frame(struct pd_text line) {
    struct pd_perf_frame frame;
    struct pd_text rest = line;
    struct pd_text address = pd_text_take_word(&rest);
    bool is_in_stack = pd_text_starts(line, "\t") && pd_text_end(address) == line.data + 1 + PD_PERF_COLUMN_WIDTH;
    return pd_perf_parse_frame(is_in_stack ? line : pd_perf_frame_among_fields(pd_perf_from_first_column(line)),
                               &frame) &&
           frame.symbol.size && !pd_is_digit(frame.symbol.data[0]);
}

static bool says_nothing(struct pd_text line) {
    return !line.size || line.data[0] == '#' || pd_text_contains(line, PD_PERF_SIDE_RECORD) || pd_perf_is_listing(line);
}

/* A third of the lines is enough, since each frame may come with a header and a source line. */
static bool has_many_frames(struct pd_text start) {
    size_t lines = 0;
    size_t frames = 0;
    struct pd_text line;
    while (lines < PROBED_LINES && take_line(&start, &line)) {
        if (!says_nothing(line)) {
            lines++;
            frames += shows_frame(line);
        }
    }
    return frames && frames * 3 >= lines;
}

/* Whether the stacks have no headers. A title can look like a header, so the end of the first stack decides. Without
 * headers, two blank lines and another frame follow it. */
static bool has_blank_headers(struct pd_text start) {
    size_t blanks = 0;
    bool follows_frame = false;
    bool has_other_lines = false;
    struct pd_text line;
    for (size_t lines = 0; lines < PROBED_LINES && take_line(&start, &line);) {
        if (says_nothing(line) || pd_perf_is_trailing_fields(line)) {
            blanks++;
            continue;
        }
        lines++;
        bool is_frame = line.data[0] == '\t' && shows_frame(line);
        struct pd_perf_header header;
        if (pd_perf_parse_header(line, &header) && (follows_frame || header.time.size)) {
            return false;
        }
        if (follows_frame && blanks >= 2) {
            return is_frame;
        }
        follows_frame |= is_frame;
        has_other_lines |= !is_frame;
        blanks = 0;
    }
    return follows_frame && !has_other_lines;
}

enum pd_perf_layout pd_perf_layout_of(struct pd_text start) {
    if (has_blank_headers(start)) {
        return PD_PERF_NO_HEADERS;
    }
    return has_full_headers(start)  ? PD_PERF_FULL_HEADERS
           : has_many_frames(start) ? PD_PERF_SPARSE_HEADERS
                                    : PD_NOT_PERF_SCRIPT;
}
