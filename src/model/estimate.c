#include "model/estimate.h"

#include "model/call_order.h"
#include "model/cycles.h"
#include "model/graph.h"
#include "model/indexes.h"
#include "model/merge.h"

/* A stack that ends in some vertex, and the share of that vertex's cost that it carries. */
struct placement {
    pd_id stack;
    double share;
    double shares_before; /* the sum of the shares of the vertex's earlier, larger placements */
};

typedef PD_ARRAY(struct placement) placements;

struct estimate {
    const struct pd_profile *graph;
    struct pd_profile *result;
    pd_id metric;
    enum pd_split split;
    struct pd_outgoing outgoing;
    double *selves;
    pd_ids order;        /* callers first */
    pd_id *rank;         /* by vertex: its index in `order`. Edges that lead backwards are ignored */
    double *edge_shares; /* by edge: its share of the callee's cost */
    double *sizes;       /* by vertex: its estimated total, from the absolute values of the costs */
    placements *placed;  /* by vertex */
    size_t sampled_edges;
};

static double weight_of(const struct estimate *estimate, pd_id edge) {
    const struct pd_metric *metric = &estimate->graph->metrics.items[estimate->metric];
    double entry = pd_metric_edge_cost(metric, edge).entry;
    double calls = estimate->graph->edges.items[edge].calls;
    double weight = metric->counts_calls || isnan(entry) ? calls : fabs(entry);
    return isnan(weight) ? 0 : weight;
}

static int by_name(pd_id a, pd_id b, const void *context) {
    const struct pd_profile *graph = context;
    int order = pd_function_compare(pd_profile_function_text(graph, graph->vertices.items[a].function),
                                    pd_profile_function_text(graph, graph->vertices.items[b].function));
    return order ? order : PD_ORDER(a, b);
}

static int heaviest_first(const void *left, const void *right, void *context) {
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    const struct pd_profile *graph = ((const struct estimate *)context)->graph;
    int order = PD_ORDER(weight_of(context, b), weight_of(context, a));
    return order ? order : by_name(graph->edges.items[a].callee, graph->edges.items[b].callee, graph);
}

static void order_vertices(struct estimate *estimate) {
    const struct pd_profile *graph = estimate->graph;
    const pd_id *starts = estimate->outgoing.starts;
    struct pd_weighted_call *calls = PD_NEW(struct pd_weighted_call, graph->edges.count);
    for (pd_id i = 0; i < graph->edges.count; i++) {
        calls[i] = (struct pd_weighted_call){graph->edges.items[i].caller, graph->edges.items[i].callee,
                                             weight_of(estimate, i)};
    }
    estimate->order = pd_order_callers_first(
        (struct pd_weighted_graph){graph->vertices.count, estimate->selves, calls, graph->edges.count, by_name, graph});
    for (pd_id i = 0; i < estimate->order.count; i++) {
        estimate->rank[estimate->order.items[i]] = i;
        pd_sort(estimate->outgoing.edges + starts[i], starts[i + 1] - starts[i], sizeof(pd_id), heaviest_first,
                estimate);
    }
    free(calls);
}

static bool leads_forward(const struct estimate *estimate, struct pd_edge edge) {
    return estimate->rank[edge.caller] < estimate->rank[edge.callee];
}

static void place(struct estimate *estimate, pd_id vertex, pd_id parent, double share) {
    pd_id frame = pd_profile_plain_frame(estimate->result, estimate->graph->vertices.items[vertex].function);
    PD_PUSH(estimate->placed[vertex],
            (struct placement){pd_stacks_push(&estimate->result->stacks, parent, frame), share});
}

/* Divides each vertex's cost among the forward edges into it. What no edge accounts for is placed at the root. */
static void share_out(struct estimate *estimate) {
    const struct pd_profile *graph = estimate->graph;
    const struct pd_metric *metric = &graph->metrics.items[estimate->metric];
    struct inflow {
        double all;
        double forward;
        double callers;
        double called_share;
    } *inflows = PD_NEW(struct inflow, graph->vertices.count);
    for (pd_id i = 0; i < graph->edges.count; i++) {
        struct inflow *inflow = &inflows[graph->edges.items[i].callee];
        inflow->all += weight_of(estimate, i);
        if (leads_forward(estimate, graph->edges.items[i])) {
            inflow->forward += weight_of(estimate, i);
            inflow->callers++;
        }
    }
    for (size_t i = 0; i < estimate->order.count; i++) {
        pd_id vertex = estimate->order.items[i];
        struct inflow *inflow = &inflows[vertex];
        double total = fabs(pd_metric_vertex_total(metric, vertex));
        inflow->called_share = inflow->forward > 0 ? pd_called_share(inflow->all, total) : inflow->callers > 0;
        if (inflow->called_share < 1) {
            place(estimate, vertex, PD_ROOT, 1 - inflow->called_share);
        }
    }
    for (pd_id i = 0; i < graph->edges.count; i++) {
        struct inflow inflow = inflows[graph->edges.items[i].callee];
        bool is_equal = estimate->split == PD_SPLIT_EQUAL || inflow.forward == 0;
        if (leads_forward(estimate, graph->edges.items[i])) {
            estimate->edge_shares[i] =
                inflow.called_share * (is_equal ? 1 / inflow.callers : weight_of(estimate, i) / inflow.forward);
        }
    }
    free(inflows);
}

/* Returns the sum of all sizes. */
static double measure_sizes(struct estimate *estimate) {
    double sum = 0;
    for (size_t i = estimate->order.count; i-- > 0;) {
        pd_id vertex = estimate->order.items[i];
        estimate->sizes[vertex] = fabs(estimate->selves[vertex]);
        for (pd_id at = estimate->outgoing.starts[vertex]; at < estimate->outgoing.starts[vertex + 1]; at++) {
            pd_id edge = estimate->outgoing.edges[at];
            estimate->sizes[vertex] +=
                estimate->edge_shares[edge] * estimate->sizes[estimate->graph->edges.items[edge].callee];
        }
        sum += estimate->sizes[vertex];
    }
    return sum;
}

static int widest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct placement *a = left;
    const struct placement *b = right;
    return a->share != b->share ? PD_ORDER(b->share, a->share) : PD_ORDER(a->stack, b->stack);
}

static bool starts_by(const void *placement, const void *point) {
    return ((const struct placement *)placement)->shares_before <= *(const double *)point;
}

/* With the shares laid end to end from 0 to 1, this finds the placement that holds `point`. */
static const struct placement *placement_at(const placements *all, double point) {
    size_t started = PD_COUNT_BEFORE(*all, starts_by, &point);
    return &all->items[started ? started - 1 : 0];
}

/* Places the edge's callee under its caller's placements. Each gets its own part if that costs more than `thinnest`. An
 * evenly spaced sample of the others takes all their cost. Giving that cost to the largest placement instead would
 * inflate its whole path. */
static void place_callee(struct estimate *estimate, const placements *callers, pd_id edge, double thinnest) {
    static const double GOLDEN_RATIO = 0.6180339887498949; /* spreads the edges' first picks evenly */
    pd_id callee = estimate->graph->edges.items[edge].callee;
    double share = estimate->edge_shares[edge];
    double size = share * estimate->sizes[callee];
    size_t wide = 0;
    for (; wide < callers->count && callers->items[wide].share * size > thinnest; wide++) {
        place(estimate, callee, callers->items[wide].stack, callers->items[wide].share * share);
    }
    if (wide == callers->count) {
        return;
    }
    double start = callers->items[wide].shares_before;
    double thin = PD_LAST(*callers).shares_before + PD_LAST(*callers).share - start;
    size_t picks = (size_t)fmin((double)(callers->count - wide), fmax(1, thin * size / thinnest));
    double step = thin / (double)picks;
    double offset = fmod((double)++estimate->sampled_edges * GOLDEN_RATIO, 1);
    for (size_t pick = 0; pick < picks; pick++) {
        double point = start + step * ((double)pick + offset);
        place(estimate, callee, placement_at(callers, point)->stack, step * share);
    }
}

static void charge_self(struct estimate *estimate, pd_id vertex, const pd_id *contexts) {
    pd_id context = contexts[estimate->graph->vertices.items[vertex].context];
    double self = estimate->selves[vertex];
    double share_so_far = 0;
    double charged = 0;
    /* Rounding the running sum keeps integer costs integers, and keeps their sum exact. */
    const placements *placed = &estimate->placed[vertex];
    for (size_t i = 0; i < placed->count; i++) {
        share_so_far += placed->items[i].share;
        double due = self == floor(self) ? round(self * share_so_far) : self * share_so_far;
        due = i + 1 == placed->count ? self : due;
        pd_profile_add_cost(estimate->result, pd_profile_sample(estimate->result, placed->items[i].stack, context),
                            estimate->metric, due - charged);
        charged = due;
    }
}

static void estimate_metric(struct estimate *estimate, const pd_id *contexts) {
    const struct pd_profile *graph = estimate->graph;
    estimate->outgoing = pd_outgoing_find(graph);
    estimate->selves = pd_graph_self_costs(graph, estimate->metric);
    estimate->rank = pd_ids_new(graph->vertices.count);
    estimate->edge_shares = PD_NEW(double, graph->edges.count);
    estimate->sizes = PD_NEW(double, graph->vertices.count);
    estimate->placed = PD_NEW(placements, graph->vertices.count);
    order_vertices(estimate);
    share_out(estimate);
    double thinnest = measure_sizes(estimate) / PD_ESTIMATE_BUDGET;
    PD_EACH (vertex, estimate->order) {
        placements *placed = &estimate->placed[*vertex];
        pd_sort(placed->items, placed->count, sizeof *placed->items, widest_first, NULL);
        for (size_t i = 1; i < placed->count; i++) {
            placed->items[i].shares_before = placed->items[i - 1].shares_before + placed->items[i - 1].share;
        }
        charge_self(estimate, *vertex, contexts);
        for (pd_id at = estimate->outgoing.starts[*vertex]; at < estimate->outgoing.starts[*vertex + 1]; at++) {
            if (placed->count && estimate->edge_shares[estimate->outgoing.edges[at]] > 0) {
                place_callee(estimate, placed, estimate->outgoing.edges[at], thinnest);
            }
        }
        PD_RELEASE(*placed);
    }
    for (size_t i = 0; i < graph->samples.count; i++) {
        if (graph->samples.items[i].stack == PD_ROOT) {
            pd_id sample = pd_profile_sample(estimate->result, PD_ROOT, contexts[graph->samples.items[i].context]);
            pd_profile_add_cost(estimate->result, sample, estimate->metric,
                                pd_metric_sample_cost(&graph->metrics.items[estimate->metric], i));
        }
    }
    pd_outgoing_release(&estimate->outgoing);
    free(estimate->selves);
    free(estimate->rank);
    free(estimate->edge_shares);
    free(estimate->sizes);
    free(estimate->placed);
    PD_RELEASE(estimate->order);
}

struct pd_profile *pd_estimate_stacks(const struct pd_profile *graph, pd_id metric, enum pd_split split) {
    struct pd_profile *result = pd_profile_new_like(graph);
    result->shape = PD_SHAPE_STACKS;
    result->is_estimated = graph->edges.count > 0;
    for (pd_id function = 0; function < graph->functions.count; function++) {
        /* Pushed and not interned, so that the ids stay the same. Two functions may have become equal when a reader
         * filled in their lines afterwards. */
        struct pd_function_text text = pd_profile_function_text(graph, function);
        pd_id name = pd_profile_string(result, text.name);
        pd_id file = pd_profile_string(result, text.file);
        PD_PUSH(result->functions,
                (struct pd_function){name, file, pd_profile_string(result, text.module), text.line, text.variant});
        PD_PUSH(result->indexes->plain_frames, PD_NONE);
    }
    pd_id *contexts = pd_profile_merge_contexts(result, graph);
    for (pd_id each = 0; each < graph->metrics.count; each++) {
        if (metric == PD_NONE || metric == each) {
            estimate_metric(&(struct estimate){.graph = graph, .result = result, .metric = each, .split = split},
                            contexts);
        }
    }
    free(contexts);
    return result;
}
