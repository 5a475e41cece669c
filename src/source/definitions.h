/* Where a function's text begins and ends. Profiles give at most its first line, so the rest is inferred from the
 * indentation, which works alike for all languages. */
#ifndef PD_SOURCE_DEFINITIONS_H
#define PD_SOURCE_DEFINITIONS_H

#include "source/diff.h"

/* The definition that contains `line`. It is the one that begins at `start`, or else the one with `word` in its first
 * line, or else the outermost one inside any classes and namespaces. `start` may be 0. */
struct pd_line_span pd_definition_around(const struct pd_source_file *file, uint32_t line, uint32_t start,
                                         struct pd_text word);

/* The next statement of a script, from `line` on, that is not a definition. Empty at the end. */
struct pd_line_span pd_next_top_level_statement(const struct pd_source_file *file, uint32_t line);

/* Whether the text of this span differs on the other side, or is missing there. */
bool pd_span_is_edited(const struct pd_source_diff *diff, size_t side, struct pd_line_span span);

/* Whether `text` contains `word` as a whole identifier. */
bool pd_has_word(struct pd_text text, struct pd_text word);

#endif
