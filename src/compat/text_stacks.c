#include "compat/text_stacks.h"

void pd_text_stacks_init(struct pd_text_stacks *all) {
    *all = (struct pd_text_stacks){0};
    pd_stacks_init(&all->stacks);
}

void pd_text_stacks_release(struct pd_text_stacks *all) {
    pd_strings_release(&all->strings);
    pd_stacks_release(&all->stacks);
    PD_RELEASE(all->lines);
}

void pd_frame_texts_add(struct pd_frame_texts *texts, struct pd_text_stacks *all, const pd_buffer *text) {
    if (text) {
        struct pd_text rest = pd_buffer_text(text);
        for (struct pd_text piece; pd_text_split(rest, ";", &piece, &rest);) {
            PD_PUSH(texts->strings, pd_strings_intern(&all->strings, piece));
        }
        PD_PUSH(texts->strings, pd_strings_intern(&all->strings, rest));
    }
    PD_PUSH(texts->ends, (pd_id)texts->strings.count);
}

void pd_frame_texts_release(struct pd_frame_texts *texts) {
    PD_RELEASE(texts->strings);
    PD_RELEASE(texts->ends);
}

pd_id pd_text_stacks_push(struct pd_text_stacks *all, pd_id parent, const struct pd_frame_texts *texts, pd_id frame) {
    for (pd_id at = frame ? texts->ends.items[frame - 1] : 0; at < texts->ends.items[frame]; at++) {
        parent = pd_stacks_push(&all->stacks, parent, texts->strings.items[at]);
    }
    return parent;
}

void pd_text_stacks_count(struct pd_text_stacks *all, pd_id stack, int column, double count) {
    PD_EXTEND(all->lines, (size_t)stack + 1);
    all->lines.items[stack].counts[column] += count;
    all->lines.items[stack].exists = true;
}

/* A stack's own line and the lines of its callees need not be adjacent in the output: `a` < `a.b` < `a;c`. So each is a
 * separate step, and the steps are sorted. */
struct step {
    pd_id stack;
    bool descends;
    size_t prefix_size; /* of the text before its frame */
};

static struct pd_text frame_text(const struct pd_text_stacks *all, pd_id stack) {
    return pd_strings_text(&all->strings, all->stacks.nodes.items[stack].frame);
}

static int byte_at(struct pd_text text, bool descends, size_t at) {
    if (at < text.size) {
        return (unsigned char)text.data[at];
    }
    return descends ? ';' : -1;
}

static int last_first(const void *left, const void *right, void *all) {
    const struct step *a = left;
    const struct step *b = right;
    struct pd_text first = frame_text(all, a->stack);
    struct pd_text second = frame_text(all, b->stack);
    size_t shared = first.size < second.size ? first.size : second.size;
    int order = memcmp(second.data, first.data, shared);
    return order ? order : PD_ORDER(byte_at(second, b->descends, shared), byte_at(first, a->descends, shared));
}

static bool has_line(const struct pd_text_stacks *all, pd_id stack) {
    return stack < all->lines.count && all->lines.items[stack].exists;
}

void pd_text_stacks_walk(const struct pd_text_stacks *all,
                         void (*visit)(void *context, struct pd_text stack, const double counts[2]), void *context) {
    const struct pd_stack *nodes = all->stacks.nodes.items;
    pd_id *next_sibling = pd_stacks_next_siblings(&all->stacks);
    PD_ARRAY(struct step) pending = {0};
    pd_buffer text = {0};
    if (has_line(all, PD_ROOT)) {
        visit(context, pd_text_of(""), all->lines.items[PD_ROOT].counts);
    }
    PD_PUSH(pending, (struct step){PD_ROOT, true, 0});
    while (pending.count) {
        struct step step = pending.items[--pending.count];
        text.count = step.prefix_size;
        if (step.stack != PD_ROOT) {
            pd_buffer_add(&text, frame_text(all, step.stack));
            if (!step.descends) {
                visit(context, pd_buffer_text(&text), all->lines.items[step.stack].counts);
                continue;
            }
            PD_PUSH(text, ';');
        }
        size_t first = pending.count;
        for (pd_id child = nodes[step.stack].first_child; child != PD_ROOT; child = next_sibling[child]) {
            if (nodes[child].first_child != PD_ROOT) {
                PD_PUSH(pending, (struct step){child, true, text.count});
            }
            if (has_line(all, child)) {
                PD_PUSH(pending, (struct step){child, false, text.count});
            }
        }
        if (pending.count - first > 1) {
            pd_sort(pending.items + first, pending.count - first, sizeof(struct step), last_first, all);
        }
    }
    PD_RELEASE(text);
    PD_RELEASE(pending);
    free(next_sibling);
}
