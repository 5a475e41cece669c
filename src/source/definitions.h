/* Where a function's text begins and ends. Profiles tell at most its first line, so the rest is read from the
 * indentation, which works alike for all languages. */
#ifndef PD_SOURCE_DEFINITIONS_H
#define PD_SOURCE_DEFINITIONS_H

#include "source/diff.h"

/* The definition in which `line` lies: the one that begins at `start`, or has `word` in its head, or else the outermost
 * within classes and namespaces. `start` may be 0. */
struct pd_line_span pd_definition_around(const struct pd_source_file *file, uint32_t line, uint32_t start,
                                         struct pd_text word);

/* The next statement of a script, from `line` on, that is no definition. Empty at the end. */
struct pd_line_span pd_next_top_level_statement(const struct pd_source_file *file, uint32_t line);

/* Whether the other side lacks this text. */
bool pd_span_is_edited(const struct pd_source_diff *diff, size_t side, struct pd_line_span span);

/* Whether `text` has it as a whole identifier. */
bool pd_has_word(struct pd_text text, struct pd_text word);

#endif
