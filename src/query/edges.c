#include "query/edges.h"

#include "base/parallel.h"
#include "query/cache.h"
#include "query/ranking.h"

static struct pd_edge_lists list_edges(const struct pd_row_edges *edges, size_t row_count, bool by_callee) {
    struct pd_edge_lists lists = {PD_NEW(pd_id, row_count + 2), PD_NEW(pd_id, edges->all.count)};
    PD_EACH (edge, edges->all) {
        lists.starts[(by_callee ? edge->callee : edge->caller) + 2]++;
    }
    for (size_t row = 0; row < row_count; row++) {
        lists.starts[row + 2] += lists.starts[row + 1];
    }
    for (pd_id id = 0; id < edges->all.count; id++) {
        const struct pd_row_edge *edge = &edges->all.items[id];
        lists.ids[lists.starts[(by_callee ? edge->callee : edge->caller) + 1]++] = id;
    }
    return lists;
}

struct search {
    struct pd_selection selection;
    const bool *around; /* by row, or NULL */
    pd_function_edges found[2];
};

static void search_side(void *context, size_t side) {
    struct search *search = context;
    const struct pd_side *own = &search->selection.study->sides[side];
    struct pd_slice slice = pd_slice_of(search->selection, side, own->sum);
    bool *around = search->around ? PD_NEW(bool, own->sum->functions.count) : NULL;
    for (size_t function = 0; around && function < own->sum->functions.count; function++) {
        around[function] = own->row_of[function] != PD_NONE && search->around[own->row_of[function]];
    }
    search->found[side] = around ? pd_edge_entries(slice, around) : pd_edge_costs(slice);
    free(around);
}

static void add_side(struct pd_selection selection, size_t side, pd_function_edges found, struct pd_row_edges *edges,
                     struct pd_table *index, struct pd_cost *known) {
    const struct pd_study *study = selection.study;
    pd_table_reserve(index, found.count);
    PD_RESERVE(edges->all, found.count);
    PD_EACH (own, found) {
        pd_id caller = study->sides[side].row_of[own->caller];
        pd_id callee = study->sides[side].row_of[own->callee];
        if (caller == PD_NONE || callee == PD_NONE) {
            continue;
        }
        pd_id id = (pd_id)edges->all.count;
        id = study->side_count == 1 ? id : pd_table_intern(index, pd_key_of_ids(caller, callee, 0), id);
        if (id == edges->all.count) {
            PD_PUSH(edges->all, (struct pd_row_edge){.caller = caller, .callee = callee});
        }
        struct pd_row_edge *edge = &edges->all.items[id];
        edge->figures.sides[side] = pd_cost_of_sum(selection, side, own->cost);
        edge->entry[side] = pd_figure_of_sum(selection, side, own->entry);
        edge->is_present[side] = true;
        pd_note_known(known, own->cost);
    }
}

static struct pd_row_edges *find_edges(struct pd_selection selection, const bool *around) {
    const struct pd_study *study = selection.study;
    struct search search = {.selection = selection, .around = around};
    pd_parallel_for(study->side_count, study->jobs, search_side, NULL, &search);
    struct pd_row_edges *edges = PD_NEW(struct pd_row_edges, 1);
    struct pd_table index = {0};
    struct pd_cost known[2] = {PD_UNKNOWN_COST, PD_UNKNOWN_COST};
    for (size_t side = 0; side < study->side_count; side++) {
        add_side(selection, side, search.found[side], edges, &index, &known[side]);
        PD_RELEASE(search.found[side]);
    }
    pd_table_release(&index);
    PD_EACH (edge, edges->all) {
        for (size_t side = 0; side < study->side_count; side++) {
            if (!edge->is_present[side]) {
                pd_fill_absent_side(&edge->figures, side, known[side]);
            }
        }
    }
    edges->callers = list_edges(edges, study->rows.count, true);
    edges->callees = list_edges(edges, study->rows.count, false);
    return edges;
}

const struct pd_row_edges *pd_row_edges(struct pd_selection selection) {
    struct pd_cached *cached = pd_cached(selection);
    if (!cached->edges) {
        cached->edges = find_edges(selection, NULL);
    }
    return cached->edges;
}

const struct pd_row_edges *pd_row_edges_around(struct pd_selection selection, const bool *rows) {
    const struct pd_study *study = selection.study;
    if (!study->sides[0].outermost || !study->sides[study->side_count - 1].outermost) {
        return pd_row_edges(selection); /* a graph lists its edges anyway */
    }
    struct pd_cached *cached = pd_cached(selection);
    bool is_enough = cached->entries != NULL;
    for (size_t row = 0; is_enough && row < study->rows.count; row++) {
        is_enough = cached->entries_around[row] || !rows[row];
    }
    if (!is_enough) {
        pd_row_edges_free(cached->entries);
        free(cached->entries_around);
        cached->entries = find_edges(selection, rows);
        cached->entries_around = memcpy(PD_NEW(bool, study->rows.count), rows, study->rows.count);
    }
    return cached->entries;
}

struct edge_order {
    const struct pd_study *study;
    const struct pd_row_edges *edges;
};

static int largest_first(const void *left, const void *right, void *context) {
    const struct edge_order *sorting = context;
    const struct pd_row_edge *a = &sorting->edges->all.items[*(const pd_id *)left];
    const struct pd_row_edge *b = &sorting->edges->all.items[*(const pd_id *)right];
    int order = PD_ORDER(fmax(pd_figures_size(sorting->study, &b->figures, PD_SORT_TOTAL), -INFINITY),
                         fmax(pd_figures_size(sorting->study, &a->figures, PD_SORT_TOTAL), -INFINITY));
    order = order ? order : pd_row_compare(sorting->study, a->caller, b->caller);
    return order ? order : pd_row_compare(sorting->study, a->callee, b->callee);
}

void pd_sort_edges(const struct pd_study *study, const struct pd_row_edges *edges, pd_id row, bool to_callers,
                   pd_ids *ids) {
    ids->count = 0;
    PD_EACH_EDGE(id, to_callers ? edges->callers : edges->callees, row) {
        PD_PUSH(*ids, *id);
    }
    pd_sort(ids->items, ids->count, sizeof(pd_id), largest_first, &(struct edge_order){study, edges});
}

void pd_row_edges_free(struct pd_row_edges *edges) {
    if (edges) {
        PD_RELEASE(edges->all);
        free(edges->callers.starts);
        free(edges->callers.ids);
        free(edges->callees.starts);
        free(edges->callees.ids);
        free(edges);
    }
}
