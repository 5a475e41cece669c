#include "compare/outline.h"

/* With more arrows than this, a picture is unreadable. */
#define ARROWS_PER_ROW 1.5

struct search {
    struct pd_outline_plan plan;
    struct pd_outline outline;
    bool *is_allowed; /* by row */
    bool *is_shown;
};

double pd_row_edge_cost(const struct pd_row_edge *edge, size_t side) {
    double total = edge->figures.sides[side].total;
    return isnan(total) ? edge->entry[side] : total;
}

static void allow_rows(struct search *search) {
    const bool *wanted = search->plan.wanted;
    for (size_t row = 0; row < search->plan.study->rows.count; row++) {
        search->is_allowed[row] = !wanted || wanted[row];
    }
    PD_EACH (edge, search->plan.edges->all) {
        if (wanted && (wanted[edge->caller] || wanted[edge->callee])) {
            search->is_allowed[edge->caller] = search->is_allowed[edge->callee] = true;
        }
    }
}

/* Returns whether the row is new. */
static bool show(struct search *search, pd_id row) {
    if (search->outline.rows.count == search->plan.limit || !search->is_allowed[row] || search->is_shown[row]) {
        return false;
    }
    search->is_shown[row] = true;
    PD_PUSH(search->outline.rows, row);
    return true;
}

static void show_verdicts(struct search *search) {
    const struct pd_comparison *comparison = search->plan.comparison;
    struct pd_ranking ranking = pd_rank_changes(comparison, SIZE_MAX);
    PD_EACH (row, ranking.rows) {
        if (search->plan.wanted ? search->plan.wanted[*row] : comparison->findings[*row].is_leading) {
            show(search, *row);
        }
    }
    pd_ranking_release(&ranking);
}

/* The largest of a row's figures on any side. */
static double extent_of(const struct search *search, pd_id row) {
    const struct pd_cost *sides = search->plan.figures[row].sides;
    return fmax(fmax(fabs(sides[PD_BASE].total), fabs(sides[PD_HEAD].total)),
                fmax(fabs(sides[PD_BASE].self), fabs(sides[PD_HEAD].self)));
}

enum measure { BY_SELF, BY_TOTAL, BY_EXTENT, MEASURE_COUNT };

/* Heaviest first. Self and total stand for their changes if there are two sides, and leave out rows without any. */
static pd_ids order_rows(const struct search *search, enum measure measure) {
    const struct pd_study *study = search->plan.study;
    PD_ARRAY(struct pd_weight) weights = {0};
    for (pd_id row = 0; row < study->rows.count; row++) {
        enum pd_sort_key key = measure == BY_SELF ? PD_SORT_SELF : PD_SORT_TOTAL;
        double size = measure == BY_EXTENT ? extent_of(search, row)
                                           : fabs(pd_figures_size(study, &search->plan.figures[row], key));
        if (size > 0 || measure == BY_EXTENT) {
            PD_PUSH(weights, (struct pd_weight){.row = row, .size = size});
        }
    }
    pd_weights_sort(study, weights.items, weights.count);
    pd_ids rows = {0};
    PD_EACH (weight, weights) {
        PD_PUSH(rows, weight->row);
    }
    PD_RELEASE(weights);
    return rows;
}

static void forbid_small_rows(struct search *search) {
    double overall = fabs(pd_overall_figure(pd_study_chosen(search->plan.study), 0));
    double largest = 0;
    for (pd_id row = 0; row < search->plan.study->rows.count; row++) {
        largest = fmax(largest, extent_of(search, row));
    }
    /* A profile of many equal functions still shows some. */
    double least = fmin(search->plan.least_share * overall, largest / 10);
    for (pd_id row = 0; row < search->plan.study->rows.count; row++) {
        search->is_allowed[row] &= !(extent_of(search, row) < least);
    }
}

static void show_largest(struct search *search) {
    pd_ids orders[] = {order_rows(search, BY_SELF), order_rows(search, BY_TOTAL), order_rows(search, BY_EXTENT)};
    size_t next[MEASURE_COUNT] = {0};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < MEASURE_COUNT; i++) {
            while (next[i] < orders[i].count && !show(search, orders[i].items[next[i]])) {
                next[i]++;
            }
            has_grown |= next[i] < orders[i].count;
        }
    }
    search->outline.rows.count = 0;
    PD_EACH (row, orders[BY_EXTENT]) {
        if (search->is_shown[*row]) {
            PD_PUSH(search->outline.rows, *row);
        }
    }
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        PD_RELEASE(orders[i]);
    }
}

/* With two sides, a change counts besides the cost. */
static double weight_of(const struct search *search, const struct pd_row_edge *edge) {
    double base = pd_row_edge_cost(edge, PD_BASE);
    double head = pd_row_edge_cost(edge, search->plan.study->side_count - 1);
    return fmax(fmax(fabs(base), fabs(head)) + fabs(head - base), 0);
}

static int heaviest_first(const void *left, const void *right, void *context) {
    const struct search *search = context;
    const struct pd_row_edge *a = ((const struct pd_outline_edge *)left)->direct;
    const struct pd_row_edge *b = ((const struct pd_outline_edge *)right)->direct;
    int order = PD_ORDER(weight_of(search, b), weight_of(search, a));
    order = order ? order : pd_row_compare(search->plan.study, a->caller, b->caller);
    return order ? order : pd_row_compare(search->plan.study, a->callee, b->callee);
}

/* Among the callers that `visits` does not mark as seen from `start`; PD_NONE if there is none. */
static pd_id heaviest_caller(const struct search *search, pd_id row, const pd_id *visits, pd_id start) {
    struct pd_outline_edge best = {.caller = PD_NONE};
    PD_EACH_EDGE(id, search->plan.edges->callers, row) {
        const struct pd_row_edge *edge = &search->plan.edges->all.items[*id];
        struct pd_outline_edge arrow = {edge->caller, edge->callee, edge};
        if (visits[edge->caller] != start && (!best.direct || heaviest_first(&arrow, &best, (void *)search) < 0)) {
            best = arrow;
        }
    }
    return best.caller;
}

/* Joins a row whose main caller is left out to the nearest shown row above it. */
static void add_shortcuts(struct search *search, bool *is_reached) {
    pd_id *visits = pd_ids_new(search->plan.study->rows.count);
    PD_EACH (row, search->outline.rows) {
        pd_id above = *row;
        size_t steps = 0;
        do {
            visits[above] = *row;
            above = heaviest_caller(search, above, visits, *row);
            steps++;
        } while (above != PD_NONE && !search->is_shown[above]);
        if (above != PD_NONE && steps > 1) {
            PD_PUSH(search->outline.arrows, (struct pd_outline_edge){above, *row, NULL});
            is_reached[*row] = true;
        }
    }
    free(visits);
}

/* Every row keeps its heaviest incoming arrow. The other arrows are added by weight while there is room. */
static void add_arrows(struct search *search) {
    struct pd_outline *outline = &search->outline;
    bool *is_reached = PD_NEW(bool, search->plan.study->rows.count);
    add_shortcuts(search, is_reached);
    PD_ARRAY(struct pd_outline_edge) direct = {0};
    PD_EACH (edge, search->plan.edges->all) {
        if (search->is_shown[edge->caller] && search->is_shown[edge->callee]) {
            PD_PUSH(direct, (struct pd_outline_edge){edge->caller, edge->callee, edge});
        }
    }
    pd_sort(direct.items, direct.count, sizeof *direct.items, heaviest_first, search);
    double room = (ARROWS_PER_ROW - 1) * (double)search->plan.limit;
    PD_EACH (arrow, direct) {
        bool is_way_in = !is_reached[arrow->callee] && arrow->caller != arrow->callee;
        if (is_way_in || room > 0) {
            PD_PUSH(outline->arrows, *arrow);
            is_reached[arrow->callee] |= is_way_in;
            room -= !is_way_in;
        } else {
            outline->arrows_left_out++;
        }
    }
    PD_RELEASE(direct);
    free(is_reached);
}

struct pd_outline pd_outline_find(struct pd_outline_plan plan) {
    size_t row_count = plan.study->rows.count;
    struct search search = {.plan = plan, .is_allowed = PD_NEW(bool, row_count), .is_shown = PD_NEW(bool, row_count)};
    allow_rows(&search);
    if (plan.comparison) {
        show_verdicts(&search);
    }
    forbid_small_rows(&search);
    show_largest(&search);
    add_arrows(&search);
    search.outline.rows_left_out = row_count - search.outline.rows.count;
    free(search.is_allowed);
    free(search.is_shown);
    return search.outline;
}

void pd_outline_release(struct pd_outline *outline) {
    PD_RELEASE(outline->rows);
    PD_RELEASE(outline->arrows);
}
