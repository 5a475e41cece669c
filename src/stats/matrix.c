#include "stats/matrix.h"

#include <math.h>

#include "base/memory.h"

struct pd_matrix pd_matrix_new(size_t run_count, size_t feature_count) {
    return (struct pd_matrix){.run_count = run_count,
                              .feature_count = feature_count,
                              .features = PD_NEW(struct pd_series, feature_count),
                              .totals = PD_NEW(double, run_count)};
}

void pd_matrix_release(struct pd_matrix *matrix) {
    for (size_t feature = 0; feature < matrix->feature_count; feature++) {
        free(matrix->features[feature].cells);
    }
    free(matrix->features);
    free(matrix->totals);
    *matrix = (struct pd_matrix){0};
}

void pd_matrix_set(struct pd_matrix *matrix, size_t feature, size_t run, double cost) {
    struct pd_series *series = &matrix->features[feature];
    if (cost == 0) {
        return;
    }
    if (series->count == series->capacity) {
        size_t wanted = 2 * (size_t)series->count + 7;
        series->capacity = (uint32_t)(wanted < matrix->run_count ? wanted : matrix->run_count);
        series->cells = pd_reallocate(series->cells, series->capacity, sizeof *series->cells);
    }
    series->magnitude += fabs((double)(float)cost);
    series->cells[series->count++] = (struct pd_cell){(uint32_t)run, (float)cost};
}

void pd_matrix_add_to(const struct pd_matrix *matrix, size_t feature, double factor, double *costs) {
    const struct pd_series *series = &matrix->features[feature];
    for (size_t i = 0; i < series->count; i++) {
        costs[series->cells[i].run] += factor * series->cells[i].cost;
    }
}
