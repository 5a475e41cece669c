#include "output/export/callgrind_lines.h"

#include "model/costs.h"
#include "output/export/whole.h"

static const struct pd_activation NOBODY = {PD_NONE, false};

/* The cost line for a stack's self cost, and the one for the call to its last frame. */
struct stack_lines {
    pd_id self;
    pd_id call;
};

struct search {
    const struct pd_profile *profile;
    struct pd_cost_lines lines;
    struct pd_table index;
    pd_id *outermost; /* by stack */
};

static pd_id find_line(struct search *search, struct pd_cost_place place) {
    struct pd_cost_lines *lines = &search->lines;
    pd_id id = pd_table_intern(&search->index, pd_key_of_bytes(&place, sizeof place), lines->all.count);
    if (id == lines->all.count) {
        PD_PUSH(lines->all, (struct pd_cost_line){place, 0, lines->costs.count});
        size_t cost_count = lines->all.count * search->profile->metrics.count;
        PD_EXTEND(lines->costs, cost_count);
    }
    return id;
}

static void add_cost(struct search *search, pd_id line, pd_id metric, int64_t cost) {
    int64_t *sum = &search->lines.costs.items[line * search->profile->metrics.count + metric];
    /* The sum saturates, since the calls in a deep recursion count the same cost many times. */
    if (__builtin_add_overflow(*sum, cost, sum)) {
        *sum = cost < 0 ? INT64_MIN : INT64_MAX;
    }
}

static struct pd_cost_place self_place(const struct search *search, pd_id stack) {
    const struct pd_profile *profile = search->profile;
    if (stack == PD_ROOT) {
        return (struct pd_cost_place){NOBODY, NOBODY};
    }
    struct pd_frame frame = profile->frames.items[profile->stacks.nodes.items[stack].frame];
    uint32_t line = frame.line || frame.file ? frame.line : profile->functions.items[frame.function].line;
    return (struct pd_cost_place){{frame.function, search->outermost[stack] != stack}, NOBODY, frame.file, line};
}

/* A call is always written in its caller's own file. callgrind_annotate would take another file for another
 * function. */
static struct pd_cost_place call_place(const struct search *search, pd_id stack) {
    struct pd_cost_place place = self_place(search, search->profile->stacks.nodes.items[stack].parent);
    return (struct pd_cost_place){place.owner, self_place(search, stack).owner, 0, place.file ? 0 : place.line};
}

static void add_stack_metric(struct search *search, pd_id metric, double unit, const struct stack_lines *of_stacks) {
    const struct pd_profile *profile = search->profile;
    int64_t *costs = pd_whole_costs(profile, metric, unit);
    int64_t *inclusive = PD_NEW(int64_t, profile->stacks.nodes.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        pd_id stack = profile->samples.items[i].stack;
        add_cost(search, of_stacks[stack].self, metric, costs[i]);
        inclusive[stack] += costs[i];
        if (profile->metrics.items[metric].counts_calls && of_stacks[stack].call != PD_NONE) {
            search->lines.all.items[of_stacks[stack].call].calls += (double)costs[i];
        }
    }
    for (size_t stack = profile->stacks.nodes.count - 1; stack > 0; stack--) {
        if (of_stacks[stack].call != PD_NONE) {
            add_cost(search, of_stacks[stack].call, metric, inclusive[stack]);
            inclusive[profile->stacks.nodes.items[stack].parent] += inclusive[stack];
        }
    }
    free(inclusive);
    free(costs);
}

/* For a call graph, whose stacks have one frame, this adds only the self costs. */
static void add_stacks(struct search *search, const double *units) {
    const struct pd_profile *profile = search->profile;
    const struct pd_stack *nodes = profile->stacks.nodes.items;
    struct stack_lines *of_stacks = PD_NEW(struct stack_lines, profile->stacks.nodes.count);
    for (pd_id stack = 0; stack < profile->stacks.nodes.count; stack++) {
        of_stacks[stack].call = nodes[stack].parent == PD_ROOT ? PD_NONE : find_line(search, call_place(search, stack));
    }
    PD_EACH (sample, profile->samples) {
        of_stacks[sample->stack].self = find_line(search, self_place(search, sample->stack));
    }
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        add_stack_metric(search, metric, units[metric], of_stacks);
    }
    free(of_stacks);
}

/* A call's cost is the cost that entered the callee through it, so that the calls to a function add up to its total. */
static void add_edges(struct search *search, pd_id metric, double unit) {
    const struct pd_profile *profile = search->profile;
    struct pd_slice slice = pd_slice_new(profile, metric);
    pd_function_edges calls = pd_edge_costs(slice);
    pd_slice_release(&slice);
    PD_EACH (call, calls) {
        struct pd_cost_place place = {.owner = {call->caller}, .callee = {call->callee}};
        place.line = profile->functions.items[call->caller].line;
        pd_id line = find_line(search, place);
        double cost = round((isnan(call->entry) ? call->cost.total : call->entry) / unit);
        bool is_known = fabs(cost) < 0x1p63 && !profile->metrics.items[metric].counts_calls;
        add_cost(search, line, metric, is_known ? (int64_t)cost : 0);
        search->lines.all.items[line].calls = call->cost.calls;
        search->lines.call_costs_unknown |= !is_known;
        search->lines.calls_unknown |= isnan(call->cost.calls);
    }
    PD_RELEASE(calls);
}

static int in_file_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_cost_line *a = left;
    const struct pd_cost_line *b = right;
    int order = PD_ORDER(a->place.owner.function, b->place.owner.function);
    order = order ? order : PD_ORDER(a->place.owner.is_nested, b->place.owner.is_nested);
    order = order ? order : PD_ORDER(a->place.file, b->place.file);
    order = order ? order : PD_ORDER(a->place.line, b->place.line);
    return order ? order : PD_ORDER(a->first_cost, b->first_cost);
}

struct pd_cost_lines pd_cost_lines_find(const struct pd_profile *profile, const double *units) {
    struct search search = {.profile = profile, .outermost = pd_outermost_stacks(profile)};
    PD_RESERVE(search.lines.costs, profile->frames.count * profile->metrics.count);
    add_stacks(&search, units);
    search.lines.calls_unknown = profile->shape == PD_SHAPE_STACKS;
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        if (profile->shape == PD_SHAPE_GRAPH) {
            add_edges(&search, metric, units[metric]);
        } else if (profile->metrics.items[metric].counts_calls && !profile->is_estimated) {
            search.lines.calls_unknown = false;
        }
    }
    pd_sort(search.lines.all.items, search.lines.all.count, sizeof(struct pd_cost_line), in_file_order, NULL);
    pd_table_release(&search.index);
    free(search.outermost);
    return search.lines;
}

void pd_cost_lines_release(struct pd_cost_lines *lines) {
    PD_RELEASE(lines->all);
    PD_RELEASE(lines->costs);
}
