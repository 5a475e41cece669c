#include "query/ranking.h"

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

static void put_unknown_last(struct pd_weight *weights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        weights[i].size = isnan(weights[i].size) ? -INFINITY : weights[i].size;
    }
}

void pd_weights_sort(const struct pd_study *study, struct pd_weight *weights, size_t count) {
    put_unknown_last(weights, count);
    pd_sort(weights, count, sizeof *weights, heaviest_first, study);
}

/* Sorts only the heaviest few, and moves them to the front. Sorting all rows for a table of twenty can take longer than
 * reading the profile. */
static void sort_front(const struct pd_study *study, struct pd_weight *weights, size_t count, size_t needed) {
    size_t front = needed < count ? needed : count;
    pd_sort(weights, front, sizeof *weights, heaviest_first, study);
    for (size_t i = front; i < count; i++) {
        struct pd_weight weight = weights[i];
        size_t place = front;
        while (place && heaviest_first(&weight, &weights[place - 1], (void *)study) < 0) {
            place--;
        }
        if (place < front) {
            weights[i] = weights[front - 1];
            memmove(&weights[place + 1], &weights[place], (front - 1 - place) * sizeof *weights);
            weights[place] = weight;
        }
    }
}

static void sort_fronts_of_tiers(const struct pd_study *study, struct pd_weight *weights, size_t needed) {
    put_unknown_last(weights, study->rows.count);
    size_t end = study->rows.count;
    for (int tier = 0; end; tier++) {
        size_t start = end;
        for (size_t i = end; i-- > 0;) {
            if (weights[i].tier == tier) {
                struct pd_weight weight = weights[i];
                weights[i] = weights[--start];
                weights[start] = weight;
            }
        }
        sort_front(study, weights + start, end - start, needed);
        end = start;
    }
}

struct pd_ranking pd_rank_by_weights(const struct pd_study *study, struct pd_weight *weights, size_t needed) {
    enum { LONGEST_FRONT = 100 };
    sort_fronts_of_tiers(study, weights, needed <= LONGEST_FRONT ? needed : SIZE_MAX);
    struct pd_ranking ranking = {.ranks = pd_ids_new(study->rows.count)};
    for (pd_id rank = 0; rank < study->rows.count; rank++) {
        PD_PUSH(ranking.rows, weights[rank].row);
        ranking.ranks[weights[rank].row] = rank;
    }
    free(weights);
    return ranking;
}

struct pd_ranking pd_rank_by_figures(const struct pd_study *study, const struct pd_figures *figures,
                                     enum pd_sort_key key, size_t needed) {
    struct pd_weight *weights = PD_NEW(struct pd_weight, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        weights[row] = (struct pd_weight){row, 0, pd_figures_size(study, &figures[row], key)};
    }
    return pd_rank_by_weights(study, weights, needed);
}

void pd_ranking_release(struct pd_ranking *ranking) {
    PD_RELEASE(ranking->rows);
    free(ranking->ranks);
    ranking->ranks = NULL;
}
