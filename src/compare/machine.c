#include "compare/machine.h"

#include "stats/speed.h"

/* If the functions do not show the machine's speed, counts are scaled by the runs' real lengths. Otherwise a higher
 * sampling rate, or a profiler's overhead, would look like a slower program. */
static struct pd_speed follow_lengths(const struct pd_study *whole, size_t metric, const size_t runs[2]) {
    double *counts_per_unit = pd_run_conversions(whole, metric);
    for (size_t run = 0; run < pd_study_runs(whole); run++) {
        counts_per_unit[run] = 1 / counts_per_unit[run];
    }
    struct pd_speed speed = pd_speed_assume(counts_per_unit, runs);
    free(counts_per_unit);
    return speed;
}

struct pd_speed pd_find_speed(const struct pd_study *whole, size_t metric, const struct pd_parameters *parameters) {
    size_t tested = whole->metrics.items[metric].tested_on;
    const struct pd_run_costs *costs = pd_run_costs(whole, tested);
    const size_t runs[] = {whole->sides[PD_BASE].runs, whole->sides[PD_HEAD].runs};
    if (parameters->is_exact) {
        return pd_speed_assume(NULL, runs);
    }
    struct pd_speed speed = follow_lengths(whole, metric, runs);
    if (!pd_measures_memory(whole->metrics.items[tested].name, whole->metrics.items[tested].unit) &&
        costs->has_plain_totals) {
        pd_speed_estimate(&speed, costs->matrices[PD_SELF], parameters);
    }
    return speed;
}

void pd_find_units(struct pd_machine *machine, const struct pd_study *whole, size_t metric, bool is_exact) {
    struct pd_selection shown = {.study = whole, .metric = metric};
    struct pd_selection tested = pd_tested_in(whole, metric);
    machine->unit_per_count = 1;
    machine->is_left_in = !machine->speed.is_estimated && (tested.metric == metric || !is_exact);
    machine->common_factor = machine->is_left_in ? 1 : machine->speed.factor;
    if (tested.metric != metric) {
        const struct pd_matrix *counts = pd_run_costs(whole, tested.metric)->matrices[PD_SELF];
        double worths[2];
        for (size_t side = 0; side < 2; side++) {
            worths[side] = pd_overall_figure(shown, side) / pd_overall_figure(tested, side);
        }
        machine->unit_per_count =
            pd_overall_figure(shown, PD_BASE) / pd_summarise_totals(counts, machine->speed.scales).means[PD_BASE];
        machine->common_factor *= machine->is_left_in ? 1 : worths[PD_HEAD] / worths[PD_BASE];
    }
}
