#include "read/heap_threads.h"

/* As a share of the peak: the smallest change that gets a verdict when counts are exact. */
static const double LEAST_SHARE = 0.001;

/* Without glibc's debug files, the function that starts a thread has no name. The main thread differs in that its
 * outermost frame is in the program. */
static bool starts_thread(struct pd_function_text function, bool is_outermost) {
    return pd_text_is(function.name, "start_thread") ||
           (is_outermost && pd_text_starts(pd_text_basename(function.module), "libc.so") &&
            (pd_text_is(function.name, "[unknown]") || pd_text_contains(function.name, "clone")));
}

static double bytes_of_other_threads(const struct pd_profile *profile) {
    bool *is_other = PD_NEW(bool, profile->stacks.nodes.count);
    for (pd_stack_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        pd_stack_id parent = profile->stacks.nodes.items[stack].parent;
        struct pd_function_text function = pd_profile_function_text(profile, pd_profile_leaf_function(profile, stack));
        is_other[stack] = is_other[parent] || starts_thread(function, parent == PD_ROOT);
    }
    double bytes = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        bytes += is_other[profile->samples.items[i].stack] ? pd_metric_sample_cost(profile->metrics.items, i) : 0;
    }
    free(is_other);
    return bytes;
}

void pd_allow_for_threads(struct pd_profile *profile) {
    pd_metric_id peak = pd_profile_find_metric(profile, pd_text_of(PD_PEAK_METRIC));
    if (peak == PD_NONE ||
        bytes_of_other_threads(profile) <= LEAST_SHARE * pd_metric_total(&profile->metrics.items[peak])) {
        return;
    }
    PD_EACH (metric, profile->metrics) {
        bool depends_on_timing = metric->combination == PD_COMBINE_PEAK || strcmp(metric->name, "temporary") == 0;
        metric->kind = depends_on_timing ? PD_KIND_TRACED : metric->kind;
    }
}
