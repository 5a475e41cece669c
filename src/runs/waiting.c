#include "runs/waiting.h"

#include <math.h>

/* Waits for a disk or a network vary, so all runs of one side must differ widely from all runs of the other. */
static const double LEAST_GAP_NS = 0.2e9;
static const double LEAST_GAP_SHARE = 0.25; /* of the shorter side's wall time */

struct waits {
    double shortest;
    double longest;
    double mean;
    double mean_wall;
};

static bool find_waits(const pd_inputs *inputs, struct waits *waits) {
    *waits = (struct waits){.shortest = INFINITY};
    PD_EACH (input, *inputs) {
        if (!(input->unloaded_wall_ns > 0)) {
            return false;
        }
        waits->shortest = fmin(waits->shortest, input->waiting_ns);
        waits->longest = fmax(waits->longest, input->waiting_ns);
        waits->mean += input->waiting_ns / (double)inputs->count;
        waits->mean_wall += input->unloaded_wall_ns / (double)inputs->count;
    }
    return inputs->count > 1;
}

void pd_check_waiting(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings) {
    struct waits before;
    struct waits after;
    if (!find_waits(base, &before) || !find_waits(head, &after)) {
        return;
    }
    double least = fmax(LEAST_GAP_NS, LEAST_GAP_SHARE * fmin(before.mean_wall, after.mean_wall));
    bool waits_more = after.shortest - before.longest >= least;
    if (waits_more || before.shortest - after.longest >= least) {
        pd_warn(
            warnings, PD_WARNING_UNSEEN_WAITING, NULL, 0,
            "the head waits %s than the base, which this profiler does not see: its time asleep or blocked went from "
            "%.2f s to %.2f s, but the figures and verdicts cover only work on the CPU",
            waits_more ? "longer" : "less", before.mean / 1e9, after.mean / 1e9);
    }
}
