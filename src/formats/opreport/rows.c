#include "formats/opreport/rows.h"

#include "base/number.h"

enum { IMAGE_WIDTH = 25 };

static bool take_title(struct pd_text *line, const char *title) {
    bool is_next = pd_text_drop_prefix(line, title);
    *line = pd_text_trim_start(*line);
    return is_next;
}

bool pd_opreport_parse_titles(struct pd_text line, struct pd_opreport_columns *columns) {
    struct pd_opreport_columns found = {0};
    line = pd_text_trim_start(line);
    found.has_address = take_title(&line, "vma");
    while (take_title(&line, "samples")) {
        found.lists_images = take_title(&line, "|");
        found.has_running_sums = take_title(&line, "cum. samples");
        if (!take_title(&line, found.lists_images ? "%|" : "%")) {
            return false;
        }
        take_title(&line, "cum. %");
        found.has_difference = take_title(&line, "diff %");
        found.class_count++;
    }
    found.has_place = take_title(&line, "linenr info");
    found.has_image = take_title(&line, "image name");
    found.has_application = take_title(&line, "app name");
    if (!found.class_count || !pd_text_is(line, found.lists_images ? "" : "symbol name")) {
        return false;
    }
    *columns = found;
    return true;
}

static bool take_count(struct pd_text *line, const struct pd_opreport_columns *columns, struct pd_opreport_row *row,
                       struct pd_opreport_count *count) {
    uint64_t samples;
    row->bad_cell = pd_text_take_word(line);
    if (!pd_parse_u64(row->bad_cell, &samples)) {
        return false;
    }
    *count = (struct pd_opreport_count){.samples = (double)samples};
    if (columns->has_running_sums) {
        pd_text_take_word(line);
    }
    row->bad_cell = pd_text_take_word(line);
    if (pd_text_is(row->bad_cell, "---")) {
        row->is_gone = true;
    } else if (!pd_parse_number(row->bad_cell, &count->percent)) {
        return false;
    }
    for (int skipped = columns->has_running_sums + columns->has_difference; skipped > 0; skipped--) {
        pd_text_take_word(line);
    }
    return true;
}

/* `FILE:LINE`, where the file may hold blanks. */
static bool take_place(struct pd_text *line, struct pd_function_text *function) {
    if (take_title(line, "(no location information)")) {
        return true;
    }
    const char *begin = line->data;
    while (line->size) {
        struct pd_text before;
        struct pd_text digits;
        if (pd_text_split_last(pd_text_take_word(line), ":", &before, &digits) &&
            pd_parse_u32(digits, &function->line)) {
            function->file = pd_text_between(begin, pd_text_end(before));
            return true;
        }
    }
    return false;
}

/* A short name ends at its padding, so it may contain spaces. A name that fills its cell is followed by a single space,
 * and is assumed to be one word, apart from the notes in `anon (tgid:1 range:0x1-0x2)` and `libc.so (deleted)`. */
static struct pd_text take_image(struct pd_text *line) {
    struct pd_text image;
    if (!pd_text_split(pd_text_first(*line, IMAGE_WIDTH), "  ", &image, NULL)) {
        struct pd_text rest = *line;
        struct pd_text note;
        image = pd_text_take_word(&rest);
        if ((pd_text_starts(rest, "(tgid:") || pd_text_starts(rest, "(deleted)")) &&
            pd_text_split(rest, ")", &note, NULL)) {
            image = pd_text_between(image.data, pd_text_end(note) + 1);
        }
    }
    *line = pd_text_trim_start(pd_text_after(*line, image.size));
    return image;
}

bool pd_opreport_parse_row(struct pd_text line, const struct pd_opreport_columns *columns, struct pd_opreport_row *row,
                           struct pd_opreport_count *counts) {
    *row = (struct pd_opreport_row){0};
    if (columns->has_address && !pd_text_is_hex_digits(pd_text_take_word(&line))) {
        return false;
    }
    for (size_t i = 0; i < columns->class_count; i++) {
        if (!take_count(&line, columns, row, &counts[i])) {
            return false;
        }
    }
    row->bad_cell = (struct pd_text){0};
    if (columns->has_place && !take_place(&line, &row->function)) {
        return false;
    }
    /* Where every application is a single image, only its column is there. */
    if (columns->has_image || columns->has_application) {
        row->function.module = take_image(&line);
    }
    if (columns->has_image && columns->has_application) {
        take_image(&line);
    }
    row->function.name = line;
    if (columns->lists_images) {
        row->function.module = line;
    }
    return line.size > 0;
}
