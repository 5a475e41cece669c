#include "read/v8_lines.h"

/* Each sample looks at all lines of its node. */
enum { MOST_LINES = 1000 };

void pd_v8_add_lines(struct pd_v8_lines *lines, struct pd_json position_ticks) {
    size_t first = lines->all.count;
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(position_ticks); pd_json_next_item(&items, &item);) {
        int64_t line;
        double ticks;
        if (pd_json_integer(pd_json_get(item, "line"), &line) && line > 0 && line < UINT32_MAX &&
            pd_json_number(pd_json_get(item, "ticks"), &ticks) && ticks > 0) {
            PD_PUSH(lines->all, (struct pd_v8_line){(uint32_t)line, ticks});
        }
    }
    lines->all.count = lines->all.count - first > MOST_LINES ? first : lines->all.count;
    PD_PUSH(lines->ends, (pd_id)lines->all.count);
}

/* Sainte-Laguë's order keeps the proportions over any number of samples. */
static double claim_of(const struct pd_v8_line *line) {
    return line->ticks / (2 * line->dealt + 1);
}

pd_stack_id pd_v8_stack_with_line(struct pd_v8_lines *lines, pd_id row, pd_stack_id stack, struct pd_profile *profile) {
    if (row >= lines->ends.count || stack == PD_ROOT) {
        return stack;
    }
    struct pd_v8_line *next = NULL;
    for (pd_id i = row ? lines->ends.items[row - 1] : 0; i < lines->ends.items[row]; i++) {
        next = !next || claim_of(&lines->all.items[i]) > claim_of(next) ? &lines->all.items[i] : next;
    }
    if (!next) {
        return stack;
    }
    next->dealt++;
    struct pd_frame frame = {.function = pd_profile_leaf_function(profile, stack), .line = next->line};
    return pd_stacks_push(&profile->stacks, profile->stacks.nodes.items[stack].parent,
                          pd_profile_frame(profile, frame));
}

void pd_v8_lines_release(struct pd_v8_lines *lines) {
    PD_RELEASE(lines->all);
    PD_RELEASE(lines->ends);
}
