/* The costs of features (functions, or any other rows) in each run of one side.
 *
 * A run of a large program samples few of its functions, so only the costs that are not 0 are stored:
 *
 *               run 0  run 1  run 2
 *     feature 0    12      0     15     {0, 12} {2, 15}
 *     feature 1     0      3      0     {1, 3}
 *     totals       12      3     15 */
#ifndef PD_MATRIX_H
#define PD_MATRIX_H

#include <stddef.h>
#include <stdint.h>

struct pd_cell {
    uint32_t run;
    float cost; /* single precision, so that many runs fit */
};

/* One feature's costs that are not 0, in the order of the runs. */
struct pd_series {
    struct pd_cell *cells;
    uint32_t count;
    uint32_t capacity;
    double magnitude; /* the sum of the costs' absolute values */
};

struct pd_matrix {
    size_t run_count;
    size_t feature_count;
    struct pd_series *features;
    double *totals;     /* by run: the cost of the whole run, from which a feature's share is computed */
    double sample_cost; /* of one sample, or 0 where costs are not sampled */
};

/* All costs start at 0. */
struct pd_matrix pd_matrix_new(size_t run_count, size_t feature_count);
void pd_matrix_release(struct pd_matrix *matrix);

/* A feature's runs must be set in order. */
void pd_matrix_set(struct pd_matrix *matrix, size_t feature, size_t run, double cost);

/* Adds `factor` times the feature's costs to `costs`, which is by run. */
void pd_matrix_add_to(const struct pd_matrix *matrix, size_t feature, double factor, double *costs);

#endif
