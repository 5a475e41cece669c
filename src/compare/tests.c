#include "compare/tests.h"

#include "base/parallel.h"

static double raw_change(const struct pd_tests *tests, enum pd_scope scope, pd_id row) {
    const struct pd_cost *sides = tests->figures[row].sides;
    return pd_difference(pd_cost_in(sides[PD_BASE], scope), pd_cost_in(sides[PD_HEAD], scope));
}

/* Without a correction for speed, the raw change equals the estimate, and has full precision. */
static struct pd_test in_shown_unit(const struct pd_machine *machine, struct pd_test test, double raw) {
    test.estimate = machine->is_left_in ? raw : test.estimate * machine->unit_per_count;
    test.margin *= machine->unit_per_count;
    return test;
}

struct pd_test pd_within_raw_costs(struct pd_test test, double base, double head) {
    if (base >= 0 && head >= 0 && (test.estimate > head || test.estimate < -base)) {
        double bound = test.estimate > 0 ? head : -base;
        test.estimate = (head - base) * bound > 0 ? head - base : bound;
    }
    return test;
}

enum { BLOCK_ROWS = 4096 };

static void test_block(void *context, size_t block) {
    struct pd_tests *tests = context;
    for (size_t row = block * BLOCK_ROWS; row < (block + 1) * BLOCK_ROWS && row < tests->selection.study->rows.count;
         row++) {
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            const struct pd_cost *sides = tests->figures[row].sides;
            struct pd_test test = in_shown_unit(tests->machine, pd_test_feature(&tests->noise[scope], row),
                                                raw_change(tests, scope, (pd_id)row));
            test.verdict = tests->selection.study->rows.items[row].is_unpaired ? PD_NO_EVIDENCE : test.verdict;
            tests->rows[row][scope] =
                pd_within_raw_costs(test, pd_cost_in(sides[PD_BASE], scope), pd_cost_in(sides[PD_HEAD], scope));
        }
    }
}

struct pd_tests pd_test_rows(struct pd_selection selection, const struct pd_machine *machine,
                             const struct pd_parameters *parameters, const struct pd_tests *whole) {
    const struct pd_study *study = selection.study;
    const struct pd_run_costs *costs = pd_run_costs(study, pd_selected_metric(selection)->tested_on);
    struct pd_tests tests = {selection, machine, pd_row_figures(selection),
                             .rows = pd_allocate(study->rows.count, sizeof *tests.rows)};
    for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
        struct pd_noise *noise = &tests.noise[scope];
        *noise = pd_noise_fit(costs->matrices[scope], &machine->speed, parameters);
        noise->dispersion = whole ? whole->noise[scope].dispersion : noise->dispersion;
    }
    pd_parallel_for(study->rows.count / BLOCK_ROWS + 1, study->jobs, test_block, NULL, &tests);
    return tests;
}

struct pd_test pd_test_sum(const struct pd_tests *tests, enum pd_scope scope, const pd_id *rows, size_t count) {
    double *costs = pd_sum_features(tests->noise[scope].sides, rows, count);
    double change = 0;
    for (size_t i = 0; i < count; i++) {
        change += raw_change(tests, scope, rows[i]);
    }
    struct pd_test test = in_shown_unit(tests->machine, pd_test_costs(&tests->noise[scope], costs), change);
    free(costs);
    return test;
}
