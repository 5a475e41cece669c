#include "record/unrooted.h"

static bool starts_thread(const struct pd_profile *profile, const struct pd_stack *stack) {
    static const char *const NAMES[] = {"main", "_start", "start_thread", "runtime.goexit", "runtime.main"};
    struct pd_function_text function = pd_profile_function_text(profile, profile->frames.items[stack->frame].function);
    for (size_t i = 0; i < PD_COUNT_OF(NAMES); i++) {
        if (pd_text_starts(function.name, NAMES[i]) &&
            (function.name.size == strlen(NAMES[i]) || function.name.data[strlen(NAMES[i])] == '.')) {
            return true;
        }
    }
    return pd_text_starts(function.name, "__libc_start");
}

/* Without its debug symbols, the C library's function that calls main has no name. */
static bool is_in_c_library(const struct pd_profile *profile, const struct pd_stack *stack) {
    struct pd_function_text function = pd_profile_function_text(profile, profile->frames.items[stack->frame].function);
    struct pd_text module = pd_text_basename(function.module);
    return pd_text_starts(module, "libc.") || pd_text_starts(module, "libc-") || pd_text_starts(module, "ld-");
}

double pd_unrooted_cost(const struct pd_profile *profile, const struct pd_metric *metric) {
    const struct pd_stack *stacks = profile->stacks.nodes.items;
    bool *is_rooted = PD_NEW(bool, profile->stacks.nodes.count);
    for (size_t i = PD_ROOT + 1; i < profile->stacks.nodes.count; i++) {
        pd_id parent = stacks[i].parent;
        bool is_second = parent != PD_ROOT && stacks[parent].parent == PD_ROOT;
        is_rooted[i] = is_rooted[parent] || starts_thread(profile, &stacks[i]) ||
                       (is_second && is_in_c_library(profile, &stacks[parent]));
    }
    double cost = 0;
    for (size_t sample = 0; sample < profile->samples.count; sample++) {
        cost += is_rooted[profile->samples.items[sample].stack] ? 0 : pd_metric_sample_cost(metric, sample);
    }
    free(is_rooted);
    return cost;
}

double pd_callerless_cost(const struct pd_profile *profile, const struct pd_metric *metric) {
    const struct pd_stack *stacks = profile->stacks.nodes.items;
    double cost = 0;
    for (size_t sample = 0; sample < profile->samples.count; sample++) {
        pd_id stack = profile->samples.items[sample].stack;
        while (stack != PD_ROOT && profile->frames.items[stacks[stack].frame].inlined) {
            stack = stacks[stack].parent;
        }
        cost += stack == PD_ROOT || stacks[stack].parent == PD_ROOT ? pd_metric_sample_cost(metric, sample) : 0;
    }
    return cost;
}
