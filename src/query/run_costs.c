#include "query/run_costs.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/tally.h"
#include "query/cache.h"

/* The data needed for one stack, kept together so that a visit costs one cache miss. */
struct visit {
    pd_stack_id parent;
    uint32_t row : 30;
    uint32_t is_outermost : 1;
    uint32_t is_visited : 1;
    double total;
};

struct stack_cost {
    pd_stack_id stack;
    double cost;
};

/* How many steps ahead to prefetch. A run touches few rows of large tables, so nearly every step misses the cache. GCC
 * drops a call that only prefetches, unless it is inlined. */
enum { AHEAD = 8 };

/* The work on one side's runs, one after the other. */
struct counting {
    const struct pd_side *side;
    struct pd_tally rows[2]; /* by scope */
    struct visit *stacks;    /* NULL for a graph */
    pd_ids visited;          /* callers first */
    PD_ARRAY(struct stack_cost) run;
};

struct search {
    const struct pd_study *study;
    size_t metric;
    const struct pd_figures *figures; /* NULL if no side needs them */
    struct pd_run_costs *costs;
};

static pd_id mapped(const pd_id *map, pd_id id) {
    return map ? map[id] : id;
}

static pd_id row_of_stack(const struct pd_side *side, pd_stack_id stack) {
    return side->row_of[pd_profile_leaf_function(side->sum, stack)];
}

static struct visit *prepare_visits(const struct pd_side *side) {
    struct visit *visits = PD_NEW(struct visit, side->sum->stacks.nodes.count);
    visits[PD_ROOT].is_visited = true;
    for (pd_stack_id stack = 1; stack < side->sum->stacks.nodes.count; stack++) {
        visits[stack] = (struct visit){side->sum->stacks.nodes.items[stack].parent, row_of_stack(side, stack),
                                       side->outermost[stack] == stack};
    }
    return visits;
}

static void add_to_stack(struct counting *counting, pd_stack_id stack, double cost) {
    size_t first = counting->visited.count;
    for (pd_stack_id at = stack; !counting->stacks[at].is_visited; at = counting->stacks[at].parent) {
        counting->stacks[at].is_visited = true;
        PD_PUSH(counting->visited, at);
    }
    pd_ids_reverse(counting->visited.items + first, counting->visited.count - first);
    counting->stacks[stack].total += cost;
    pd_tally_add(&counting->rows[PD_SELF], counting->stacks[stack].row, cost);
}

static void unpack_run(struct counting *counting, struct pd_packed samples) {
    const struct pd_side *side = counting->side;
    counting->run.count = 0;
    for (struct pd_unpacking at = {samples}; pd_unpack_next(&at);) {
        PD_PUSH(counting->run, (struct stack_cost){mapped(side->map.samples, at.id), at.cost});
    }
    /* These look-ups have a loop of their own, so that their cache misses overlap. */
    PD_EACH (each, counting->run) {
        each->stack = each->stack == PD_NONE ? PD_ROOT : side->sum->samples.items[each->stack].stack;
    }
}

/* At least 3 * AHEAD items must follow `next`. */
__attribute__((always_inline)) static inline void prefetch_visits(const struct counting *counting,
                                                                  const struct stack_cost *next) {
    const struct visit *stacks = counting->stacks;
    __builtin_prefetch(&stacks[next[(size_t)3 * AHEAD].stack]);
    const struct visit *leaf = &stacks[next[(size_t)2 * AHEAD].stack];
    __builtin_prefetch(&stacks[leaf->parent]);
    __builtin_prefetch(&counting->rows[PD_SELF].sums[leaf->row]);
    __builtin_prefetch(&stacks[stacks[stacks[next[AHEAD].stack].parent].parent]);
}

static void count_samples(struct counting *counting, struct pd_packed samples) {
    const struct pd_side *side = counting->side;
    bool is_self_only = side->view && !side->map.vertices;
    unpack_run(counting, samples);
    for (size_t i = 0; i < counting->run.count; i++) {
        struct stack_cost at = counting->run.items[i];
        if (counting->stacks && i + (size_t)3 * AHEAD < counting->run.count) {
            prefetch_visits(counting, &counting->run.items[i]);
        }
        if (at.stack == PD_ROOT) {
            continue;
        }
        if (counting->stacks) {
            add_to_stack(counting, at.stack, at.cost);
            continue;
        }
        pd_tally_add(&counting->rows[PD_SELF], row_of_stack(side, at.stack), at.cost);
        if (is_self_only) {
            pd_tally_add(&counting->rows[PD_TOTAL], row_of_stack(side, at.stack), at.cost);
        }
    }
    while (counting->stacks && counting->visited.count) {
        struct visit *visit = &counting->stacks[counting->visited.items[--counting->visited.count]];
        counting->stacks[visit->parent].total += visit->total;
        if (visit->is_outermost) {
            pd_tally_add(&counting->rows[PD_TOTAL], visit->row, visit->total);
        }
        visit->total = 0;
        visit->is_visited = false;
    }
}

static void add_to_vertex(struct counting *counting, pd_vertex_id vertex, double cost) {
    const struct pd_side *side = counting->side;
    if (vertex != PD_NONE) {
        pd_tally_add(&counting->rows[PD_TOTAL], side->row_of[side->sum->vertices.items[vertex].function], cost);
    }
}

/* As in pd_profile_merge, a call between two vertices that became one is in both their totals. */
static void count_graph(struct counting *counting, const struct pd_run_metric *stored) {
    const struct pd_side *side = counting->side;
    const pd_vertex_id *vertices = side->map.vertices;
    for (struct pd_unpacking at = {stored->vertex_totals}; (vertices || !side->view) && pd_unpack_next(&at);) {
        add_to_vertex(counting, mapped(vertices, at.id), at.cost);
    }
    for (struct pd_unpacking at = {stored->edge_entries}; vertices && pd_unpack_next(&at);) {
        struct pd_edge edge = side->set->sum->edges.items[at.id];
        if (edge.caller != edge.callee && vertices[edge.caller] == vertices[edge.callee]) {
            add_to_vertex(counting, vertices[edge.caller], -at.cost);
        }
    }
}

static bool needs_figures(const struct pd_side *side) {
    return side->runs == 1 || side->sum->shape == PD_SHAPE_GRAPH || side->sum->self_unknown ||
           side->sum->totals_unknown;
}

/* If a side has one run, its costs are those of the sum. And a cost that is unknown in the sum is unknown in every
 * run. */
static bool comes_from_figures(const struct search *search, size_t side, pd_id row, enum pd_scope scope) {
    const struct pd_side *own = &search->study->sides[side];
    return needs_figures(own) && (own->runs == 1 || isnan(pd_cost_in(search->figures[row].sides[side], scope)));
}

static void copy_figures(const struct search *search, size_t side) {
    const struct pd_study *study = search->study;
    for (pd_id row = 0; row < study->rows.count; row++) {
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            bool copies =
                study->rows.items[row].functions[side] != PD_NONE && comes_from_figures(search, side, row, scope);
            for (size_t run = 0; copies && run < study->sides[side].runs; run++) {
                pd_matrix_set(&search->costs->matrices[scope][side], row, run,
                              pd_cost_in(search->figures[row].sides[side], scope));
            }
        }
    }
}

/* For the rows that pd_tally_take_last will soon give. */
__attribute__((always_inline)) static inline void prefetch_cells(const struct pd_matrix *matrix, const pd_ids *rows) {
    if (rows->count > (size_t)2 * AHEAD) {
        __builtin_prefetch(&matrix->features[rows->items[rows->count - (size_t)2 * AHEAD]]);
        const struct pd_series *series = &matrix->features[rows->items[rows->count - AHEAD]];
        __builtin_prefetch(series->cells ? series->cells + series->count : NULL);
    }
}

static void count_runs(const struct search *search, size_t side) {
    const struct pd_side *own = &search->study->sides[side];
    size_t row_count = search->study->rows.count;
    struct counting counting = {
        own, {pd_tally_new(row_count), pd_tally_new(row_count)}, own->outermost ? prepare_visits(own) : NULL};
    for (size_t run = 0; run < own->runs; run++) {
        const struct pd_run *each = &own->set->runs.items[run];
        const struct pd_run_metric *metric =
            pd_run_metric(each, search->study->metrics.items[search->metric].ids[side]);
        count_samples(&counting, pd_run_metric(each, metric->stored_in)->samples);
        count_graph(&counting, pd_run_metric(each, metric->stored_in));
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            while (counting.rows[scope].touched.count) {
                prefetch_cells(&search->costs->matrices[scope][side], &counting.rows[scope].touched);
                double cost;
                pd_id row = pd_tally_take_last(&counting.rows[scope], &cost);
                if (!comes_from_figures(search, side, row, scope)) {
                    pd_matrix_set(&search->costs->matrices[scope][side], row, run, cost * metric->scale);
                }
            }
        }
    }
    pd_tally_release(&counting.rows[PD_SELF]);
    pd_tally_release(&counting.rows[PD_TOTAL]);
    free(counting.stacks);
    PD_RELEASE(counting.visited);
    PD_RELEASE(counting.run);
}

static void fill_side(void *context, size_t side) {
    const struct search *search = context;
    const struct pd_side *own = &search->study->sides[side];
    for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
        search->costs->matrices[scope][side] = pd_matrix_new(own->runs, search->study->rows.count);
    }
    if (needs_figures(own)) {
        copy_figures(search, side);
    }
    if (own->runs > 1) {
        count_runs(search, side);
    }
}

double pd_mean_sample_cost(const struct pd_study *study, size_t metric, size_t side) {
    double mean = 0;
    PD_EACH (run, study->sides[side].set->runs) {
        double cost = pd_run_metric(run, study->metrics.items[metric].ids[side])->sample_cost;
        mean += (cost > 0 ? cost : 1 / run->divisor) / (double)study->sides[side].runs;
    }
    return mean;
}

/* `overalls` is by run of this side. Returns whether they are plain. */
static bool fill_totals(const struct search *search, size_t side, const double *overalls) {
    bool self_unknown = search->study->sides[side].sum->self_unknown;
    struct pd_matrix *sized = &search->costs->matrices[self_unknown ? PD_TOTAL : PD_SELF][side];
    double *sizes = PD_NEW(double, sized->run_count);
    for (size_t row = 0; row < sized->feature_count; row++) {
        for (size_t i = 0; i < sized->features[row].count; i++) {
            sizes[sized->features[row].cells[i].run] += fabs((double)sized->features[row].cells[i].cost);
        }
    }
    bool are_plain = true;
    for (size_t run = 0; run < sized->run_count; run++) {
        /* The cells have single precision, so prefer the overall cost where the two agree. */
        double size = sizes[run] > fabs(overalls[run]) * (1 + 1e-6) ? sizes[run] : fabs(overalls[run]);
        search->costs->matrices[PD_SELF][side].totals[run] = search->costs->matrices[PD_TOTAL][side].totals[run] = size;
        are_plain &= overalls[run] > 0 && size <= overalls[run] * (1 + 1e-3);
    }
    free(sizes);
    return are_plain;
}

const struct pd_run_costs *pd_run_costs(const struct pd_study *study, size_t metric) {
    struct pd_selection selection = {.study = study, .metric = metric};
    struct pd_cached *cached = pd_cached(selection);
    if (cached->run_costs) {
        return cached->run_costs;
    }
    struct search search = {study, metric, .costs = PD_NEW(struct pd_run_costs, 1)};
    if (needs_figures(&study->sides[0]) || needs_figures(&study->sides[study->side_count - 1])) {
        search.figures = pd_row_figures(selection);
    }
    pd_parallel_for(study->side_count, study->jobs, fill_side, NULL, &search);
    double *overalls = pd_run_overalls(study, metric);
    double sample_cost =
        fmax(pd_mean_sample_cost(study, metric, 0), pd_mean_sample_cost(study, metric, study->side_count - 1));
    search.costs->has_plain_totals = true;
    for (size_t side = 0; side < study->side_count; side++) {
        search.costs->has_plain_totals &= fill_totals(&search, side, overalls + side * study->sides[PD_BASE].runs);
        search.costs->matrices[PD_SELF][side].sample_cost = search.costs->matrices[PD_TOTAL][side].sample_cost =
            pd_selected_metric(selection)->kind == PD_KIND_SAMPLED ? sample_cost : 0;
    }
    free(overalls);
    return cached->run_costs = search.costs;
}

void pd_run_costs_free(struct pd_run_costs *costs) {
    for (size_t side = 0; costs && side < 2; side++) {
        pd_matrix_release(&costs->matrices[PD_SELF][side]);
        pd_matrix_release(&costs->matrices[PD_TOTAL][side]);
    }
    free(costs);
}

static double overall_of_run(const struct pd_side *side, const struct pd_run *run, pd_metric_id id) {
    if (side->runs == 1) {
        return pd_metric_total(&side->sum->metrics.items[id]);
    }
    const struct pd_run_metric *metric = pd_run_metric(run, id);
    double sum = 0;
    for (struct pd_unpacking at = {pd_run_metric(run, metric->stored_in)->samples}; pd_unpack_next(&at);) {
        sum += mapped(side->map.samples, at.id) == PD_NONE ? 0 : at.cost;
    }
    return pd_tidy(sum * metric->scale);
}

double *pd_run_overalls(const struct pd_study *study, size_t metric) {
    double *overalls = PD_NEW(double, pd_study_runs(study));
    double *next = overalls;
    for (size_t side = 0; side < study->side_count; side++) {
        PD_EACH (run, study->sides[side].set->runs) {
            *next++ = overall_of_run(&study->sides[side], run, study->metrics.items[metric].ids[side]);
        }
    }
    return overalls;
}

double *pd_run_conversions(const struct pd_study *study, size_t metric) {
    const struct pd_study_metric *shown = &study->metrics.items[metric];
    double *conversions = PD_NEW(double, pd_study_runs(study));
    double *next = conversions;
    for (size_t side = 0; side < study->side_count; side++) {
        PD_EACH (run, study->sides[side].set->runs) {
            *next++ = pd_run_metric(run, shown->ids[side])->scale /
                      pd_run_metric(run, study->metrics.items[shown->tested_on].ids[side])->scale;
        }
    }
    return conversions;
}

void pd_add_row_runs(const struct pd_study *study, size_t metric, pd_id row, enum pd_scope scope,
                     const double *conversions, double *costs) {
    const struct pd_matrix *sides = pd_run_costs(study, study->metrics.items[metric].tested_on)->matrices[scope];
    for (size_t side = 0, first = 0; side < study->side_count; first += sides[side++].run_count) {
        const struct pd_series *series = &sides[side].features[row];
        for (size_t i = 0; i < series->count; i++) {
            size_t run = first + series->cells[i].run;
            costs[run] += series->cells[i].cost * conversions[run];
        }
    }
}
