/* Two sides of costs for the tests of src/stats. docs/verdicts.md has the formulas behind the expected numbers. */
#ifndef PD_STATS_BUILDER_H
#define PD_STATS_BUILDER_H

#include "unit.h"

#include "base/array.h"
#include "stats/speed.h"

/* Cells are of single precision. */
#define assert_close(actual, expected) assert_near(actual, expected, 1e-5 * fabs((double)(expected)))

struct sides {
    struct pd_matrix of[2];
    size_t runs[2];
    size_t used; /* features */
};

static inline struct sides new_sides(size_t base_runs, size_t head_runs, size_t features) {
    return (struct sides){{pd_matrix_new(base_runs, features), pd_matrix_new(head_runs, features)},
                          {base_runs, head_runs}};
}

static inline void release_sides(struct sides *sides) {
    pd_matrix_release(&sides->of[PD_BASE]);
    pd_matrix_release(&sides->of[PD_HEAD]);
}

static inline void set_cost(struct sides *sides, int side, size_t run, double cost) {
    pd_matrix_set(&sides->of[side], sides->used, run, cost);
    sides->of[side].totals[run] += fabs(cost);
}

static inline void add_feature(struct sides *sides, const double *costs) {
    for (int side = 0; side < 2; side++) {
        for (size_t run = 0; run < sides->runs[side]; run++) {
            set_cost(sides, side, run, *costs++);
        }
    }
    sides->used++;
}

/* The same in every run of a side. */
static inline void add_constant(struct sides *sides, double base, double head) {
    for (int side = 0; side < 2; side++) {
        for (size_t run = 0; run < sides->runs[side]; run++) {
            set_cost(sides, side, run, side == PD_BASE ? base : head);
        }
    }
    sides->used++;
}

#endif
