/* Paragraphs and tables for people, on a terminal or in Markdown.
 *
 * Text is gathered with pd_grid_say and pd_grid_name, and then ends as a cell, a note or a paragraph. */
#ifndef PD_GRID_H
#define PD_GRID_H

#include "base/buffer.h"
#include "output/listing.h"

enum pd_tone { PD_TONE_PLAIN, PD_TONE_STRONG, PD_TONE_FAINT, PD_TONE_WORSE, PD_TONE_BETTER, PD_TONE_DOUBTFUL };

enum pd_column_kind {
    PD_COLUMN_FIGURES, /* aligned right */
    PD_COLUMN_WORDS,
    PD_COLUMN_NAMES, /* is shortened on a narrow terminal; a table has one such column */
};

struct pd_column {
    const char *title; /* static */
    enum pd_column_kind kind;
    size_t width;
};

struct pd_grid_cell {
    size_t begin; /* in `text` */
    size_t end;
    enum pd_tone tone;
    bool is_note; /* a note takes a whole row */
};

/* Set `listing`, and zero the rest. */
struct pd_grid {
    const struct pd_listing *listing;
    PD_ARRAY(struct pd_column) columns;
    PD_ARRAY(struct pd_grid_cell) cells;
    pd_buffer text;
    bool has_written;
    bool follows_table;
};

/* Adds profdiff's own text, which is not escaped. */
PD_PRINTF(2) void pd_grid_say(struct pd_grid *grid, const char *format, ...);

/* Adds text from a profile, escaped for the terminal or for Markdown. */
void pd_grid_name(struct pd_grid *grid, struct pd_text name);

void pd_grid_indent(struct pd_grid *grid, size_t levels);

void pd_grid_column(struct pd_grid *grid, const char *title, enum pd_column_kind kind);

/* Cells fill the columns from left to right, row after row. */
void pd_grid_end_cell(struct pd_grid *grid, enum pd_tone tone);
void pd_grid_cell(struct pd_grid *grid, const char *words);

/* Ends a note: a line between rows, under the column of names. Without text it is a blank line. */
void pd_grid_end_note(struct pd_grid *grid);

/* Writes the table, if it has rows, and forgets its columns. */
void pd_grid_end_table(struct pd_grid *grid);

/* Writes the gathered text as a paragraph. Do not call it while a table is being gathered. */
void pd_grid_end_paragraph(struct pd_grid *grid, enum pd_tone tone);

void pd_grid_release(struct pd_grid *grid);

#endif
