/* Shows source code as text: lines, and a cause's place and edits. */
#ifndef PD_TEXT_SOURCE_H
#define PD_TEXT_SOURCE_H

#include "output/text/grid.h"

/* Adds a line of code, without its first `dedent` columns. It is escaped for a terminal, not for Markdown. */
void pd_say_code(struct pd_grid *grid, struct pd_text code, size_t dedent);

/* Writes lines that are laid out for a terminal as a block of Markdown, coloured as a diff. */
void pd_write_code_block(struct pd_grid *grid, struct pd_text lines);

/* "  (parse.c:31, edited)". The cause must have source. */
void pd_say_cause_place(struct pd_grid *grid, const struct pd_cause *cause);

/* For a cause that was not edited, names the nearest edit on its call path, or says that there is none. Returns false,
 * and adds nothing, in other cases or if that is unknown. */
bool pd_say_path_edit(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause);

/* The cause's quoted lines: as notes in a terminal's table, or in Markdown after the table. */
void pd_note_quote(struct pd_grid *grid, const struct pd_cause *cause);
void pd_write_quote(struct pd_grid *grid, const struct pd_study *study, const struct pd_cause *cause);

/* `+` for a line that the head gained or changed, `-` for one that it lost, else a blank. */
static inline char pd_diff_mark(bool is_edited, bool is_in_head) {
    return (char)(!is_edited ? ' ' : is_in_head ? '+' : '-');
}

#endif
