#include "analysis/ranking.h"

double pd_figures_size(const struct pd_study *study, const struct pd_figures *figures, enum pd_sort_key key) {
    struct pd_cost cost = study->side_count == 2 ? pd_figures_delta(figures) : figures->sides[0];
    /* Where the format lacks the figure that was asked for, the other one still gives a useful order. */
    const double sizes[] = {[PD_SORT_SELF] = isnan(cost.self) ? cost.total : cost.self,
                            [PD_SORT_TOTAL] = isnan(cost.total) ? cost.self : cost.total,
                            [PD_SORT_CALLS] = cost.calls,
                            [PD_SORT_NAME] = 0};
    return study->side_count == 2 ? fabs(sizes[key]) : sizes[key];
}

static int heaviest_first(const void *left, const void *right, void *study) {
    const struct pd_weight *a = left;
    const struct pd_weight *b = right;
    int order = PD_ORDER(b->tier, a->tier);
    order = order ? order : PD_ORDER(b->size, a->size);
    return order ? order : pd_row_compare(study, a->row, b->row);
}

void pd_weights_sort(const struct pd_study *study, struct pd_weight *weights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        weights[i].size = isnan(weights[i].size) ? -INFINITY : weights[i].size;
    }
    pd_sort(weights, count, sizeof *weights, heaviest_first, study);
}

struct pd_ranking pd_rank_by_weights(const struct pd_study *study, struct pd_weight *weights) {
    pd_weights_sort(study, weights, study->rows.count);
    struct pd_ranking ranking = {.ranks = pd_ids_new(study->rows.count)};
    for (pd_id rank = 0; rank < study->rows.count; rank++) {
        PD_PUSH(ranking.rows, weights[rank].row);
        ranking.ranks[weights[rank].row] = rank;
    }
    free(weights);
    return ranking;
}

struct pd_ranking pd_rank_by_figures(const struct pd_study *study, const struct pd_figures *figures,
                                     enum pd_sort_key key) {
    struct pd_weight *weights = PD_NEW(struct pd_weight, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        weights[row] = (struct pd_weight){row, 0, pd_figures_size(study, &figures[row], key)};
    }
    return pd_rank_by_weights(study, weights);
}

void pd_ranking_release(struct pd_ranking *ranking) {
    PD_RELEASE(ranking->rows);
    free(ranking->ranks);
    ranking->ranks = NULL;
}
