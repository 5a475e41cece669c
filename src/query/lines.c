#include "query/lines.h"

/* Adds an entry for each distinct line after one for all frames without a line. Returns each frame's entry. */
static pd_id *list_lines(const struct pd_side *side, pd_line_costs *lines) {
    const struct pd_profile *profile = side->sum;
    pd_id *entries = PD_NEW(pd_id, profile->frames.count);
    struct pd_table index = {0};
    PD_PUSH(*lines, (struct pd_line_cost){.row = PD_NONE});
    for (size_t i = 0; i < profile->frames.count; i++) {
        struct pd_frame frame = profile->frames.items[i];
        pd_id row = side->row_of[frame.function];
        if (frame.line && row != PD_NONE) {
            entries[i] = pd_table_intern(&index, pd_key_of_ids(row, frame.file, frame.line), lines->count);
        }
        if (entries[i] == lines->count) {
            PD_PUSH(*lines, (struct pd_line_cost){row, pd_profile_text(profile, frame.file), frame.line});
        }
    }
    pd_table_release(&index);
    return entries;
}

static void add_costs(struct pd_slice slice, const pd_id *entries, pd_line_costs *lines) {
    const struct pd_stacks *stacks = &slice.profile->stacks;
    double *selves = pd_stack_costs(slice);
    const double *totals = pd_stack_totals(slice);
    pd_id *outermost = PD_NEW(pd_id, stacks->nodes.count);
    for (pd_id stack = 1; stack < stacks->nodes.count; stack++) {
        outermost[stack] = entries[stacks->nodes.items[stack].frame];
    }
    pd_find_outermost(stacks, outermost, lines->count);
    for (pd_id stack = 1; stack < stacks->nodes.count; stack++) {
        struct pd_line_cost *line = &lines->items[entries[stacks->nodes.items[stack].frame]];
        line->self += selves[stack];
        line->total += outermost[stack] == stack ? totals[stack] : 0;
    }
    free(outermost);
    free(selves);
}

static int source_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_line_cost *a = left;
    const struct pd_line_cost *b = right;
    int order = PD_ORDER(a->row, b->row);
    order = order ? order : pd_text_compare(a->file, b->file);
    return order ? order : PD_ORDER(a->line, b->line);
}

pd_line_costs pd_find_line_costs(struct pd_selection selection, size_t side) {
    const struct pd_study *study = selection.study;
    struct pd_slice slice = pd_slice_of(selection, side, study->sides[side].sum);
    pd_line_costs lines = {0};
    pd_id *entries = list_lines(&study->sides[side], &lines);
    if (lines.count > 1) {
        add_costs(slice, entries, &lines);
    }
    size_t kept = 0;
    PD_EACH (line, lines) {
        if (line->row != PD_NONE && (fabs(line->self) > 0 || fabs(line->total) > 0)) {
            bool has_total = slice.profile->shape == PD_SHAPE_STACKS;
            line->self = pd_figure_of_sum(study, side, line->self);
            line->total = has_total ? pd_figure_of_sum(study, side, line->total) : PD_UNKNOWN;
            lines.items[kept++] = *line;
        }
    }
    lines.count = kept;
    pd_sort(lines.items, lines.count, sizeof *lines.items, source_order, NULL);
    free(entries);
    pd_slice_release(&slice);
    return lines;
}
