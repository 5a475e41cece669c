/* Pairs the lines of two versions of a file, using git diff. */
#ifndef PD_SOURCE_DIFF_H
#define PD_SOURCE_DIFF_H

#include "source/file.h"

/* Arrays of two are by side, base first. */
struct pd_source_diff {
    const struct pd_source_file *files[2]; /* NULL on a side that lacks the file */

    /* By line, from 1: a line of the other side, or 0. */
    uint32_t *partners[2];     /* the same text apart from white space, in place or in a moved block */
    uint32_t *counterparts[2]; /* the partner, or else the line's edited version */
};

/* NULL if git cannot be run. */
struct pd_source_diff *pd_source_diff_new(const struct pd_source_file *const files[2], struct pd_error *error);
void pd_source_diff_free(struct pd_source_diff *diff);

static inline uint32_t pd_partner_line(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    return pd_has_line(diff->files[side], line) ? diff->partners[side][line] : 0;
}

static inline uint32_t pd_counterpart_line(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    return pd_has_line(diff->files[side], line) ? diff->counterparts[side][line] : 0;
}

/* Whether the line was added, removed, changed or re-indented. */
bool pd_line_is_edited(const struct pd_source_diff *diff, size_t side, uint32_t line);

/* Where a line belongs in a listing of both sides: the number of the head's line that it is at or comes after. */
uint32_t pd_head_position(const struct pd_source_diff *diff, size_t side, uint32_t line);

#endif
