/* Each row's tests, in one metric and net of the machine's speed. */
#ifndef PD_TESTS_H
#define PD_TESTS_H

#include "compare/machine.h"

struct pd_tests {
    struct pd_selection selection;
    const struct pd_machine *machine;
    const struct pd_figures *figures; /* by row */
    struct pd_noise noise[2];         /* by scope, in the metric that is tested */
    struct pd_test (*rows)[2];        /* by row, then by scope */
};

/* `whole` is NULL, or the tests of the whole runs if filters have left too little to tell their noise. Free `rows`. */
struct pd_tests pd_test_rows(struct pd_selection selection, const struct pd_machine *machine,
                             const struct pd_parameters *parameters, const struct pd_tests *whole);

/* The test of these rows' costs added up. */
struct pd_test pd_test_sum(const struct pd_tests *tests, enum pd_scope scope, const pd_id *rows, size_t count);

/* Taking the machine's speed out must not make a change larger than the cost that changed. If it would, the raw change
 * stands. */
struct pd_test pd_within_raw_costs(struct pd_test test, double base, double head);

/* Head minus base, net of the common factor. */
static inline double pd_net_change(const struct pd_tests *tests, double base, double head) {
    return head / tests->machine->common_factor - base;
}

#endif
