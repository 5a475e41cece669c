#include "compare/annotated_rows.h"

#include "query/annotation.h"
#include "query/edges.h"

static bool is_users(const struct pd_study *study, pd_id row) {
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_named_file *named = pd_named_file(study->sources, side, pd_row_on_side(study, side, row).file);
        if (named && (named->file != PD_NONE || !pd_is_foreign_file(named))) {
            return true;
        }
    }
    return false;
}

/* By row. Where the profile has nothing but libraries, those are shown. */
static bool *find_shown(struct pd_selection selection, const bool *wanted) {
    size_t count = selection.study->rows.count;
    bool *shown = PD_NEW(bool, count);
    for (int takes_all = 0; takes_all < 2 && !memchr(shown, true, count); takes_all++) {
        for (pd_id row = 0; row < count; row++) {
            shown[row] = (wanted ? wanted[row] : takes_all || is_users(selection.study, row)) &&
                         pd_row_has_lines(selection, row);
        }
    }
    return shown;
}

/* A function's weight includes its calls of functions that are not shown themselves, such as the C library's. */
static double weight_of(struct pd_selection selection, const bool *shown, pd_id row) {
    const struct pd_row_edges *edges = pd_row_edges(selection);
    struct pd_figures figures = pd_row_figures(selection)[row];
    for (size_t side = 0; side < selection.study->side_count; side++) {
        struct pd_cost *cost = &figures.sides[side];
        PD_EACH_EDGE(id, edges->callees, row) {
            const struct pd_row_edge *edge = &edges->all.items[*id];
            cost->self += shown[edge->callee] || isnan(edge->entry[side]) ? 0 : edge->entry[side];
        }
    }
    return pd_figures_size(selection.study, &figures, PD_SORT_SELF);
}

struct pd_annotated_rows pd_choose_annotated_rows(struct pd_selection selection, const struct pd_comparison *comparison,
                                                  const bool *wanted) {
    const struct pd_study *study = selection.study;
    bool *shown = find_shown(selection, wanted);
    bool *is_cause = PD_NEW(bool, study->rows.count);
    struct pd_annotated_rows chosen = {0};
    for (size_t i = 0; comparison && i < comparison->causes.all.count; i++) {
        pd_id row = comparison->causes.all.items[i].row;
        if (shown[row] && !is_cause[row]) {
            is_cause[row] = true;
            PD_PUSH(chosen.rows, row);
        }
    }
    chosen.cause_count = chosen.rows.count;
    PD_ARRAY(struct pd_weight) weights = {0};
    for (pd_id row = 0; row < study->rows.count; row++) {
        if (shown[row] && !is_cause[row]) {
            PD_PUSH(weights, (struct pd_weight){row, .size = weight_of(selection, shown, row)});
        }
    }
    pd_weights_sort(study, weights.items, weights.count);
    PD_EACH (weight, weights) {
        PD_PUSH(chosen.rows, weight->row);
    }
    PD_RELEASE(weights);
    free(is_cause);
    free(shown);
    return chosen;
}
