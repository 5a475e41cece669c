#include "output/text/source.h"

#include "base/escape.h"
#include "output/text/phrases.h"

enum { TAB_WIDTH = 4, LONGEST_CODE = 160 };

static pd_buffer without_tabs(struct pd_text code) {
    pd_buffer spaced = {0};
    for (size_t i = 0; i < code.size; i++) {
        do {
            PD_PUSH(spaced, (char)(code.data[i] == '\t' ? ' ' : code.data[i]));
        } while (code.data[i] == '\t' && spaced.count % TAB_WIDTH);
    }
    return spaced;
}

void pd_say_code(struct pd_grid *grid, struct pd_text code, size_t dedent) {
    pd_buffer spaced = without_tabs(code);
    pd_buffer escaped = {0};
    pd_escape_for_terminal(&escaped, pd_text_after(pd_buffer_text(&spaced), dedent));
    pd_add_shortened(&grid->text, pd_buffer_text(&escaped), LONGEST_CODE);
    PD_RELEASE(escaped);
    PD_RELEASE(spaced);
}

/* Source code cannot close the block with ```, since each line has a number before its code. */
void pd_write_code_block(struct pd_grid *grid, struct pd_text lines) {
    fputs("\n```diff\n", grid->listing->out);
    fwrite(lines.data, 1, lines.size, grid->listing->out);
    fputs("```\n", grid->listing->out);
}

void pd_say_cause_place(struct pd_grid *grid, const struct pd_cause *cause) {
    static const char *const EDITS[] = {
        [PD_EDIT_UNKNOWN] = "", [PD_UNEDITED] = ", not edited", [PD_EDITED] = ", edited"};
    char *place = pd_format("%s:%u", pd_cause_file(&cause->source)->path, cause->source.line.number);
    pd_grid_say(grid, "  (");
    pd_grid_name(grid, pd_text_basename(pd_text_of(place)));
    pd_grid_say(grid, "%s%s)", cause->source.line.side == PD_BASE ? " in the base" : "", EDITS[cause->source.edit]);
    free(place);
}

bool pd_say_path_edit(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause) {
    const struct pd_cause_source *source = &cause->source;
    if (source->path_edit == PD_EDITED) {
        pd_grid_say(grid, "the nearest edit on its path is in ");
        pd_say_row(grid, study, source->edited_row, false);
    } else if (source->path_edit == PD_UNEDITED) {
        pd_grid_say(grid, "nothing on its path was edited%s: look at its inputs, at inlining, or at code layout",
                    pd_is_shared_file(source->line.pair) ? ", if both sides were built from this source" : "");
    }
    return source->path_edit != PD_EDIT_UNKNOWN;
}

static size_t common_indentation(const pd_source_lines *lines) {
    size_t least = SIZE_MAX;
    PD_EACH (line, *lines) {
        pd_buffer spaced = without_tabs(pd_source_line_text(*line));
        size_t indentation = spaced.count - pd_text_trim_start(pd_buffer_text(&spaced)).size;
        least = indentation < least ? indentation : least;
        PD_RELEASE(spaced);
    }
    return least;
}

static void say_quoted_line(struct pd_grid *grid, const pd_source_lines *quote, const struct pd_source_line *line) {
    int digits = 0;
    PD_EACH (each, *quote) {
        int own = snprintf(NULL, 0, "%u", each->number);
        digits = own > digits ? own : digits;
    }
    pd_grid_say(grid, "%c %*u  ", pd_diff_mark(pd_source_line_is_edited(*line), line->side == PD_HEAD), digits,
                line->number);
    pd_say_code(grid, pd_source_line_text(*line), common_indentation(quote));
}

void pd_note_quote(struct pd_grid *grid, const struct pd_cause *cause) {
    PD_EACH (line, cause->source.quote) {
        say_quoted_line(grid, &cause->source.quote, line);
        pd_grid_end_note(grid);
    }
}

void pd_write_quote(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause) {
    struct pd_grid block = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    PD_EACH (line, cause->source.quote) {
        say_quoted_line(&block, &cause->source.quote, line);
        pd_grid_say(&block, "\n");
    }
    if (block.text.count) {
        pd_say_row(grid, study, cause->row, false);
        pd_grid_say(grid, ", in ");
        pd_grid_name(grid, pd_text_of(pd_cause_file(&cause->source)->path));
        pd_grid_say(grid, ":");
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
        pd_write_code_block(grid, pd_buffer_text(&block.text));
    }
    pd_grid_release(&block);
}
