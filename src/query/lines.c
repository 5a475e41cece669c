#include "query/lines.h"

#include "query/cache.h"

/* A frame with a copy of its sort keys, so that sorting need not look them up in the profile. */
struct placed_frame {
    pd_frame_id id;
    pd_string_id file;
    uint32_t line;
};

static int by_file_and_line(const void *left, const void *right, void *profile) {
    const struct placed_frame *a = left;
    const struct placed_frame *b = right;
    return a->file == b->file ? PD_ORDER(a->line, b->line)
                              : pd_text_compare(pd_profile_text(profile, a->file), pd_profile_text(profile, b->file));
}

/* Those of row r end at `ends[r]`, where the next row's start. The caller frees the array. */
static struct placed_frame *frames_by_row(const struct pd_side *side, size_t row_count, pd_id *ends) {
    PD_EACH (frame, side->sum->frames) {
        if (side->row_of[frame->function] != PD_NONE) {
            ends[side->row_of[frame->function] + 1]++;
        }
    }
    for (size_t row = 0; row < row_count; row++) {
        ends[row + 1] += ends[row];
    }
    struct placed_frame *placed = PD_NEW(struct placed_frame, ends[row_count]);
    for (pd_frame_id id = 0; id < side->sum->frames.count; id++) {
        struct pd_frame frame = side->sum->frames.items[id];
        if (side->row_of[frame.function] != PD_NONE) {
            placed[ends[side->row_of[frame.function]]++] =
                (struct placed_frame){id, frame.line ? frame.file : 0, frame.line};
        }
    }
    return placed;
}

static void list_lines(const struct pd_side *side, size_t row_count, struct pd_side_lines *lines) {
    pd_id *ends = PD_NEW(pd_id, row_count + 1);
    struct placed_frame *placed = frames_by_row(side, row_count, ends);
    lines->of_frame = pd_ids_new(side->sum->frames.count);
    lines->starts = PD_NEW(pd_id, row_count + 1);
    PD_RESERVE(lines->all, ends[row_count]);
    for (pd_id row = 0, first = 0; row < row_count; first = ends[row++]) {
        pd_sort(placed + first, ends[row] - first, sizeof *placed, by_file_and_line, side->sum);
        for (pd_id at = first; at < ends[row]; at++) {
            if (at == first || by_file_and_line(&placed[at - 1], &placed[at], (void *)side->sum) != 0) {
                PD_PUSH(lines->all,
                        (struct pd_line_cost){row, placed[at].line, pd_profile_text(side->sum, placed[at].file)});
            }
            lines->of_frame[placed[at].id] = (pd_id)lines->all.count - 1;
        }
        lines->starts[row + 1] = (pd_id)lines->all.count;
    }
    free(placed);
    free(ends);
}

/* `sets` is by line, or NULL if each line is a set. The array has one more item, for frames of no row. */
static struct pd_cost *costs_in_stacks(struct pd_selection selection, size_t side, const struct pd_side_lines *lines,
                                       const pd_id *sets, size_t count) {
    struct pd_slice slice = pd_slice_of(selection, side, selection.study->sides[side].sum);
    const struct pd_stacks *stacks = &slice.profile->stacks;
    struct pd_cost *costs = PD_NEW(struct pd_cost, count + 1);
    double *selves = pd_stack_costs(slice);
    const double *totals = pd_stack_totals(slice);
    pd_id *set_of_stack = PD_NEW(pd_id, stacks->nodes.count);
    pd_id *outermost = PD_NEW(pd_id, stacks->nodes.count);
    for (pd_id stack = 1; stack < stacks->nodes.count; stack++) {
        pd_id line = lines->of_frame[stacks->nodes.items[stack].frame];
        outermost[stack] = set_of_stack[stack] = line == PD_NONE ? (pd_id)count : sets ? sets[line] : line;
    }
    pd_find_outermost(stacks, outermost, count + 1);
    for (pd_id stack = 1; stack < stacks->nodes.count; stack++) {
        costs[set_of_stack[stack]].self += selves[stack];
        costs[set_of_stack[stack]].total += outermost[stack] == stack ? totals[stack] : 0;
    }
    for (size_t set = 0; set < count; set++) {
        costs[set] = pd_cost_of_sum(selection, side, costs[set]);
    }
    free(outermost);
    free(set_of_stack);
    free(selves);
    return costs;
}

static void add_graph_samples(struct pd_selection selection, size_t side, struct pd_side_lines *lines) {
    struct pd_slice slice = pd_slice_of(selection, side, selection.study->sides[side].sum);
    const struct pd_profile *profile = slice.profile;
    const struct pd_metric *metric = &profile->metrics.items[slice.metric];
    for (pd_sample_id id = 0; id < profile->samples.count; id++) {
        struct pd_sample sample = profile->samples.items[id];
        pd_id line =
            sample.stack != PD_ROOT ? lines->of_frame[profile->stacks.nodes.items[sample.stack].frame] : PD_NONE;
        if (line != PD_NONE) {
            double self = profile->self_unknown ? PD_UNKNOWN : pd_metric_sample_cost(metric, id);
            lines->all.items[line].cost.self += self;
            lines->all.items[line].cost.total +=
                metric->line_call_costs.count ? self + pd_column_at(&metric->line_call_costs, id) : PD_UNKNOWN;
        }
    }
    PD_EACH (line, lines->all) {
        line->cost = pd_cost_of_sum(selection, side, line->cost);
    }
}

/* A call graph counts recursive calls twice, so a line's total is capped at its function's total. Cost that belongs to
 * no line goes to line 0. */
static void fit_totals(struct pd_line_cost *lines, size_t count, double function_total) {
    double rest = function_total;
    for (size_t i = count; i-- > 0;) {
        struct pd_cost *cost = &lines[i].cost;
        if (!lines[i].line) {
            cost->total = rest < cost->self ? cost->self : rest;
        } else if (cost->total > cost->self && !(cost->total <= function_total)) {
            cost->total = function_total;
        }
        rest = pd_difference(cost->total, rest);
    }
}

const struct pd_side_lines *pd_side_lines(struct pd_selection selection, size_t side) {
    struct pd_side_lines *lines = pd_cached(selection)->lines[side];
    if (lines) {
        return lines;
    }
    const struct pd_study *study = selection.study;
    lines = pd_cached(selection)->lines[side] = PD_NEW(struct pd_side_lines, 1);
    list_lines(&study->sides[side], study->rows.count, lines);
    if (study->sides[side].sum->shape == PD_SHAPE_STACKS) {
        struct pd_cost *costs = costs_in_stacks(selection, side, lines, NULL, lines->all.count);
        for (size_t i = 0; i < lines->all.count; i++) {
            lines->all.items[i].cost = costs[i];
        }
        free(costs);
    } else if (lines->all.count) {
        add_graph_samples(selection, side, lines);
        for (pd_id row = 0; row < study->rows.count; row++) {
            fit_totals(lines->all.items + lines->starts[row], lines->starts[row + 1] - lines->starts[row],
                       pd_row_figures(selection)[row].sides[side].total);
        }
    }
    return lines;
}

void pd_side_lines_free(struct pd_side_lines *lines) {
    if (lines) {
        PD_RELEASE(lines->all);
        free(lines->starts);
        free(lines->of_frame);
        free(lines);
    }
}

struct pd_line_range pd_lines_of_row(struct pd_selection selection, size_t side, pd_id row) {
    const struct pd_side_lines *lines = pd_side_lines(selection, side);
    size_t count = lines->starts[row + 1] - lines->starts[row];
    return (struct pd_line_range){count ? lines->all.items + lines->starts[row] : NULL, count};
}

struct pd_line_range pd_take_lines_of_file(struct pd_line_range *rest) {
    struct pd_line_range taken = {rest->items};
    for (; rest->count && pd_text_equal(rest->items->file, taken.items->file); rest->count--) {
        rest->items++;
        taken.count++;
    }
    return taken;
}

struct pd_cost *pd_costs_of_line_sets(struct pd_selection selection, size_t side, const pd_id *sets, size_t count) {
    const struct pd_side_lines *lines = pd_side_lines(selection, side);
    if (selection.study->sides[side].sum->shape == PD_SHAPE_STACKS) {
        return costs_in_stacks(selection, side, lines, sets, count);
    }
    struct pd_cost *costs = PD_NEW(struct pd_cost, count);
    for (size_t i = 0; i < lines->all.count; i++) {
        if (pd_has_cost(lines->all.items[i].cost)) {
            costs[sets[i]].self += lines->all.items[i].cost.self;
            costs[sets[i]].total += lines->all.items[i].cost.total;
        }
    }
    return costs;
}
