/* Charges the costs of a call graph to nodes. A call graph has no stacks, so in each run a function's cost is divided
 * among its callers in proportion to the edges. The call paths are chosen once for both sides. Otherwise a difference
 * in the chosen paths would look like a change in cost. */
#include "base/parallel.h"
#include "causes/charged.h"
#include "model/call_order.h"
#include "model/estimate.h"
#include "query/edges.h"

/* A share of the run. Call paths that cost less are lumped together. */
static const double THINNEST_WAY = 5e-5;

/* A dense graph has very many paths. The limit above is doubled until the estimated number of places, not counting the
 * first of each row, is at most this. */
enum { MOST_PLACES = 10000 };

/* A place is a function as reached at one site. */
struct place {
    pd_id row;
    struct pd_site site;
    double shares[2]; /* by side: its share of the function's mean cost */
    pd_stack_id node;
    pd_id next; /* the row's next place, or PD_NONE */
};

/* A way leads along an edge, from a place of the caller to a place of the callee. `to` gets the edge's share times the
 * share of `from`. If `from` is PD_NONE, the way stands for all the caller's places that have no way of their own. */
struct way {
    pd_id edge;
    pd_id from;
    pd_id to;
};

struct flow {
    struct pd_charged *charged;
    const struct pd_study *study;
    const struct pd_figures *figures;
    const struct pd_row_edges *edges;
    pd_ids order;                  /* of rows, callers first */
    pd_id *rank;                   /* by row: its index in `order`. Edges that lead backwards are ignored */
    double *root_shares[2];        /* by row: the share of its cost that no caller accounts for */
    double *edge_shares[2];        /* by edge: its share of the callee's cost */
    double *sizes;                 /* by row: its total on the costlier side, as a share of the run */
    PD_ARRAY(struct place) places; /* the first `root_count` are those without a caller */
    double thinnest_way;
    size_t root_count;
    pd_id *first_place; /* by row */
    struct pd_table place_index;
    PD_ARRAY(struct way) ways; /* callers first */
};

static double weight_of(const struct pd_row_edge *edge, int side) {
    double weight = isnan(edge->entry[side]) ? edge->figures.sides[side].calls : fabs(edge->entry[side]);
    return isnan(weight) || edge->caller == edge->callee ? 0 : weight;
}

static double joint_weight(const struct pd_row_edge *edge) {
    return weight_of(edge, PD_BASE) + weight_of(edge, PD_HEAD);
}

static bool leads_forward(const struct flow *flow, const struct pd_row_edge *edge) {
    return flow->rank[edge->caller] < flow->rank[edge->callee];
}

static int compare_rows(pd_id left, pd_id right, const void *study) {
    return pd_row_compare(study, left, right);
}

static void order_rows(struct flow *flow) {
    size_t count = flow->study->rows.count;
    struct pd_weighted_call *calls = PD_NEW(struct pd_weighted_call, flow->edges->all.count);
    double *selves = PD_NEW(double, count);
    for (size_t i = 0; i < flow->edges->all.count; i++) {
        const struct pd_row_edge *edge = &flow->edges->all.items[i];
        calls[i] = (struct pd_weighted_call){edge->caller, edge->callee, joint_weight(edge)};
    }
    for (pd_id row = 0; row < count; row++) {
        selves[row] = fmax(0, fabs(flow->figures[row].sides[PD_BASE].self + flow->figures[row].sides[PD_HEAD].self));
    }
    flow->order = pd_order_callers_first(
        (struct pd_weighted_graph){count, selves, calls, flow->edges->all.count, compare_rows, flow->study});
    flow->rank = pd_ids_new(count);
    for (pd_id i = 0; i < count; i++) {
        flow->rank[flow->order.items[i]] = i;
    }
    free(selves);
    free(calls);
}

/* Scales the weights of the forward edges into `row` so that they add up to `called_share`. If all are 0, it copies the
 * shares from `fallback`, which may be NULL. */
static void normalise(const struct flow *flow, pd_id row, double called_share, const double *fallback,
                      double *weights) {
    double sum = 0;
    PD_EACH_EDGE(id, flow->edges->callers, row) {
        weights[*id] = leads_forward(flow, &flow->edges->all.items[*id]) ? fabs(weights[*id]) : 0;
        sum += weights[*id];
    }
    PD_EACH_EDGE(id, flow->edges->callers, row) {
        weights[*id] = sum > 0 ? called_share * weights[*id] / sum : fallback ? fallback[*id] : 0;
    }
}

static void share_out(struct flow *flow, int side) {
    double *weights = flow->edge_shares[side] = PD_NEW(double, flow->edges->all.count);
    flow->root_shares[side] = PD_NEW(double, flow->study->rows.count);
    for (pd_id row = 0; row < flow->study->rows.count; row++) {
        double all = 0;
        double forward = 0;
        bool has_entries = true;
        PD_EACH_EDGE(id, flow->edges->callers, row) {
            const struct pd_row_edge *edge = &flow->edges->all.items[*id];
            weights[*id] = edge->is_present[side] ? fmax(weight_of(edge, side), 1e-30) : 0;
            all += weights[*id];
            forward += leads_forward(flow, edge) ? weights[*id] : 0;
            has_entries &= !isnan(edge->entry[side]);
        }
        double total = fabs(flow->figures[row].sides[side].total);
        double called_share = forward == 0 ? 0 : has_entries ? pd_called_share(all, total) : 1;
        flow->root_shares[side][row] = 1 - called_share;
        normalise(flow, row, called_share, NULL, weights);
    }
}

static void measure_sizes(struct flow *flow) {
    flow->sizes = PD_NEW(double, flow->study->rows.count);
    double run = fmax(fabs(pd_overall_figure(flow->charged->selection, PD_BASE)),
                      fabs(pd_overall_figure(flow->charged->selection, PD_HEAD)));
    for (size_t i = flow->order.count; i-- > 0;) {
        pd_id row = flow->order.items[i];
        const struct pd_cost *sides = flow->figures[row].sides;
        double size = fmax(0, fmax(fabs(sides[PD_BASE].self), fabs(sides[PD_HEAD].self)) / run);
        PD_EACH_EDGE(id, flow->edges->callees, row) {
            size += fmax(flow->edge_shares[PD_BASE][*id], flow->edge_shares[PD_HEAD][*id]) *
                    flow->sizes[flow->edges->all.items[*id].callee];
        }
        flow->sizes[row] = fmin(1, size);
    }
}

static void choose_thinnest_way(struct flow *flow) {
    double *ways = PD_NEW(double, flow->order.count); /* by row: how many call paths lead to it */
    PD_EACH (row, flow->order) {
        PD_EACH_EDGE(id, flow->edges->callees, *row) {
            const struct pd_row_edge *edge = &flow->edges->all.items[*id];
            ways[edge->callee] += leads_forward(flow, edge) ? ways[*row] + (ways[*row] == 0) : 0;
        }
    }
    double places = INFINITY;
    for (flow->thinnest_way = THINNEST_WAY / 2; places > MOST_PLACES;) {
        flow->thinnest_way *= 2;
        places = 0;
        for (size_t row = 0; row < flow->order.count; row++) {
            places += fmax(0, fmin(ways[row], flow->sizes[row] / flow->thinnest_way) - 1);
        }
    }
    free(ways);
}

static pd_id place_call(struct flow *flow, struct pd_site caller, pd_id row, const double shares[2]) {
    struct {
        struct pd_site site;
        pd_id row;
    } key = {pd_site_of_call(&flow->charged->sites, caller, row), row};
    pd_id id = pd_table_intern(&flow->place_index, pd_key_of_bytes(&key, sizeof key), flow->places.count);
    if (id == flow->places.count) {
        PD_PUSH(flow->places, (struct place){row, key.site, .next = flow->first_place[row]});
        flow->first_place[row] = id;
    }
    flow->places.items[id].shares[PD_BASE] += shares[PD_BASE];
    flow->places.items[id].shares[PD_HEAD] += shares[PD_HEAD];
    return id;
}

static double width_of(const struct flow *flow, pd_id place) {
    return fmax(flow->places.items[place].shares[PD_BASE], flow->places.items[place].shares[PD_HEAD]);
}

/* Adds the ways along one edge. `callers` are the places of the edge's caller, largest share first. */
static void lay_ways(struct flow *flow, const pd_ids *callers, pd_id edge) {
    pd_id callee = flow->edges->all.items[edge].callee;
    const double whole[] = {flow->edge_shares[PD_BASE][edge], flow->edge_shares[PD_HEAD][edge]};
    double rest[] = {whole[PD_BASE], whole[PD_HEAD]};
    double size = fmax(whole[PD_BASE], whole[PD_HEAD]) * flow->sizes[callee];
    size_t wide = 0;
    for (; wide < callers->count; wide++) {
        pd_id from = callers->items[wide];
        if (callers->count > 1 && width_of(flow, from) * size < flow->thinnest_way) {
            break;
        }
        struct place caller = flow->places.items[from];
        const double shares[] = {caller.shares[PD_BASE] * whole[PD_BASE], caller.shares[PD_HEAD] * whole[PD_HEAD]};
        PD_PUSH(flow->ways, (struct way){edge, from, place_call(flow, caller.site, callee, shares)});
        rest[PD_BASE] -= shares[PD_BASE];
        rest[PD_HEAD] -= shares[PD_HEAD];
    }
    if (wide < callers->count) {
        /* The remaining places share one way. It keeps the innermost frame of the largest, without its callers. */
        struct pd_sites *sites = &flow->charged->sites;
        struct pd_site site = flow->places.items[callers->items[wide]].site;
        site.node =
            site.node == PD_ROOT ? PD_ROOT : pd_stacks_push(&sites->tree, PD_ROOT, pd_node_frame(sites, site.node));
        PD_PUSH(flow->ways, (struct way){edge, PD_NONE, place_call(flow, site, callee, rest)});
    }
}

static int widest_first(const void *left, const void *right, void *flow) {
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    int order = PD_ORDER(width_of(flow, b), width_of(flow, a));
    return order ? order : PD_ORDER(a, b);
}

static void lay_out(struct flow *flow) {
    flow->first_place = pd_ids_new(flow->study->rows.count);
    PD_RESERVE(flow->places, flow->order.count);
    PD_EACH (row, flow->order) {
        const double shares[] = {flow->root_shares[PD_BASE][*row], flow->root_shares[PD_HEAD][*row]};
        const pd_function_id *functions = flow->study->rows.items[*row].functions;
        if ((shares[PD_BASE] > 0 && functions[PD_BASE] != PD_NONE) ||
            (shares[PD_HEAD] > 0 && functions[PD_HEAD] != PD_NONE)) {
            place_call(flow, PD_ROOT_SITE, *row, shares);
        }
    }
    flow->root_count = flow->places.count;
    pd_ids callers = {0};
    PD_EACH (row, flow->order) {
        callers.count = 0;
        for (pd_id place = flow->first_place[*row]; place != PD_NONE; place = flow->places.items[place].next) {
            PD_PUSH(callers, place);
        }
        pd_sort(callers.items, callers.count, sizeof(pd_id), widest_first, flow);
        PD_EACH_EDGE(id, flow->edges->callees, *row) {
            if (flow->edge_shares[PD_BASE][*id] + flow->edge_shares[PD_HEAD][*id] > 0) {
                lay_ways(flow, &callers, *id);
            }
        }
    }
    PD_RELEASE(callers);
    PD_EACH (place, flow->places) {
        for (int side = 0; side < 2; side++) {
            double cost = place->shares[side] * flow->figures[place->row].sides[side].self;
            place->node = pd_add_piece(flow->charged, side, place->site, place->row, cost);
        }
    }
}

/* Sets `shares[place]` to the place's share of its function's cost, by passing the edges' shares down the ways. */
static void share_among_places(const struct flow *flow, int side, const double *edge_shares, double *shares) {
    for (size_t place = 0; place < flow->places.count; place++) {
        shares[place] = place < flow->root_count ? flow->root_shares[side][flow->places.items[place].row] : 0;
    }
    pd_id edge = PD_NONE;
    double rest = 0;
    PD_EACH (way, flow->ways) {
        rest = way->edge == edge ? rest : 1;
        edge = way->edge;
        double part = way->from == PD_NONE ? fmax(0, rest) : shares[way->from];
        shares[way->to] += part * edge_shares[edge];
        rest -= part;
    }
}

/* By edge of the side's stored runs: the matching edge between rows, or PD_NONE. The caller frees the array. */
static pd_id *map_edges(const struct flow *flow, int side) {
    const struct pd_side *own = &flow->study->sides[side];
    const struct pd_profile *stored = own->set->sum;
    pd_id *map = pd_ids_new(stored->edges.count);
    struct pd_table index = {0};
    for (pd_id id = 0; id < flow->edges->all.count; id++) {
        pd_table_set(&index, pd_key_of_ids(flow->edges->all.items[id].caller, flow->edges->all.items[id].callee, 0),
                     id);
    }
    for (size_t id = 0; id < stored->edges.count && (own->map.vertices || !own->view); id++) {
        pd_id ends[] = {stored->edges.items[id].caller, stored->edges.items[id].callee};
        for (size_t end = 0; end < 2; end++) {
            pd_vertex_id vertex = own->map.vertices ? own->map.vertices[ends[end]] : ends[end];
            ends[end] = vertex == PD_NONE ? PD_NONE : own->row_of[own->sum->vertices.items[vertex].function];
        }
        map[id] = pd_table_find(&index, pd_key_of_ids(ends[0], ends[1], 0));
    }
    pd_table_release(&index);
    return map;
}

static void find_run_shares(const struct flow *flow, int side, size_t run, const pd_id *map, double *edge_shares) {
    const struct pd_run *each = &flow->study->sides[side].set->runs.items[run];
    const struct pd_run_metric *metric = pd_run_metric(each, pd_selected_metric(flow->charged->selection)->ids[side]);
    memset(edge_shares, 0, flow->edges->all.count * sizeof *edge_shares);
    for (struct pd_unpacking at = {pd_run_metric(each, metric->stored_in)->edge_entries}; pd_unpack_next(&at);) {
        if (map[at.id] != PD_NONE) {
            edge_shares[map[at.id]] += at.cost;
        }
    }
    for (pd_id row = 0; row < flow->study->rows.count; row++) {
        normalise(flow, row, 1 - flow->root_shares[side][row], flow->edge_shares[side], edge_shares);
    }
}

static void count_side(void *context, size_t side) {
    const struct flow *flow = context;
    struct pd_charged *charged = flow->charged;
    const struct pd_matrix *selves = &pd_run_costs(flow->study, charged->selection.metric)->matrices[PD_SELF][side];
    bool is_lone = selves->run_count == 1;
    pd_id *map = is_lone ? NULL : map_edges(flow, (int)side);
    double *edge_shares = PD_NEW(double, flow->edges->all.count);
    double *shares = PD_NEW(double, flow->places.count);
    uint32_t *next_cells = PD_NEW(uint32_t, selves->feature_count);
    double *costs = PD_NEW(double, pd_charged_nodes(charged));
    for (size_t run = 0; run < selves->run_count; run++) {
        if (!is_lone) {
            find_run_shares(flow, (int)side, run, map, edge_shares);
        }
        share_among_places(flow, (int)side, is_lone ? flow->edge_shares[side] : edge_shares, shares);
        for (pd_id row = 0; row < selves->feature_count; row++) {
            const struct pd_series *series = &selves->features[row];
            if (next_cells[row] == series->count || series->cells[next_cells[row]].run != run) {
                continue;
            }
            double self = series->cells[next_cells[row]++].cost;
            for (pd_id at = flow->first_place[row]; at != PD_NONE && !isnan(self); at = flow->places.items[at].next) {
                costs[flow->places.items[at].node] += self * shares[at];
            }
        }
        pd_set_run_costs(charged, side * charged->run_counts[PD_BASE] + run, costs);
    }
    free(costs);
    free(next_cells);
    free(shares);
    free(edge_shares);
    free(map);
}

void pd_charge_graph(struct pd_charged *charged) {
    struct flow flow = {charged, charged->selection.study, pd_row_figures(charged->selection),
                        pd_row_edges(charged->selection)};
    order_rows(&flow);
    share_out(&flow, PD_BASE);
    share_out(&flow, PD_HEAD);
    measure_sizes(&flow);
    choose_thinnest_way(&flow);
    lay_out(&flow);
    pd_run_costs(flow.study, charged->selection.metric); /* fills the cache before the threads read it */
    pd_parallel_for(2, flow.study->jobs, count_side, NULL, &flow);
    for (int side = 0; side < 2; side++) {
        free(flow.root_shares[side]);
        free(flow.edge_shares[side]);
    }
    PD_RELEASE(flow.order);
    PD_RELEASE(flow.places);
    PD_RELEASE(flow.ways);
    pd_table_release(&flow.place_index);
    free(flow.rank);
    free(flow.sizes);
    free(flow.first_place);
}
