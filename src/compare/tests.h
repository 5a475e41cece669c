/* The statistical tests of each row, in one metric, corrected for the machine's speed. */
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

/* If filters left too little data to estimate the noise, `whole` has the tests of the unfiltered runs. Otherwise it is
 * NULL. Free `rows`. */
struct pd_tests pd_test_rows(struct pd_selection selection, const struct pd_machine *machine,
                             const struct pd_parameters *parameters, const struct pd_tests *whole);

/* The test of these rows' costs added up. */
struct pd_test pd_test_sum(const struct pd_tests *tests, enum pd_scope scope, const pd_id *rows, size_t count);

/* The correction for the machine's speed must not make a change larger than the cost that changed. If it would, the raw
 * change is used. */
struct pd_test pd_within_raw_costs(struct pd_test test, double base, double head);

/* Head minus base, net of the common factor. */
static inline double pd_net_change(const struct pd_tests *tests, double base, double head) {
    return head / tests->machine->common_factor - base;
}

#endif
