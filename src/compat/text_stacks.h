/* Folded stacks as the FlameGraph scripts see them: plain text, with one count or two. */
#ifndef PD_TEXT_STACKS_H
#define PD_TEXT_STACKS_H

#include "base/buffer.h"
#include "model/profile.h"

struct pd_text_stacks {
    struct pd_strings strings;
    struct pd_stacks stacks; /* a frame is a string without `;` */
    PD_ARRAY(struct pd_text_line {
        double counts[2];
        bool exists;
    })
    lines; /* by stack; it may be shorter than the list of stacks */
};

void pd_text_stacks_init(struct pd_text_stacks *all);
void pd_text_stacks_release(struct pd_text_stacks *all);

/* What each frame of a profile turns into: any number of strings. */
struct pd_frame_texts {
    pd_ids strings;
    pd_ids ends; /* by frame: where its strings end */
};

/* Adds the next frame. `text` is split at each `;`, and NULL stands for no frame at all. */
void pd_frame_texts_add(struct pd_frame_texts *texts, struct pd_text_stacks *all, const pd_buffer *text);
void pd_frame_texts_release(struct pd_frame_texts *texts);

/* Returns the stack `parent`, extended by the strings that `frame` turns into. */
pd_id pd_text_stacks_push(struct pd_text_stacks *all, pd_id parent, const struct pd_frame_texts *texts, pd_id frame);

void pd_text_stacks_count(struct pd_text_stacks *all, pd_id stack, int column, double count);

/* Calls `visit` for each line, in the bytewise order of the stacks' text. */
void pd_text_stacks_walk(const struct pd_text_stacks *all,
                         void (*visit)(void *context, struct pd_text stack, const double counts[2]), void *context);

#endif
