#include "model/samples.h"

#include "model/indexes.h"

enum { PREFETCH_DISTANCE = 16 };

pd_sample_id pd_profile_sample(struct pd_profile *profile, pd_stack_id stack, pd_context_id context) {
    struct pd_indexes *indexes = profile->indexes;
    if (stack >= indexes->first_samples.count) {
        PD_EXTEND(indexes->first_samples, profile->stacks.nodes.capacity);
    }
    pd_id *first = &indexes->first_samples.items[stack];
    pd_sample_id sample = *first - 1;
    if (!*first) {
        sample = (pd_sample_id)profile->samples.count;
        *first = sample + 1;
    } else if (profile->samples.items[sample].context != context) {
        sample = pd_table_intern(&indexes->samples, pd_key_of_ids(stack, context, 0), profile->samples.count);
    }
    if (sample == profile->samples.count) {
        PD_PUSH(profile->samples, (struct pd_sample){stack, context});
    }
    return sample;
}

void pd_profile_prefetch_sample(const struct pd_profile *profile, pd_stack_id stack, pd_context_id context) {
    const struct pd_indexes *indexes = profile->indexes;
    if (stack < indexes->first_samples.count) {
        __builtin_prefetch(&indexes->first_samples.items[stack]);
    }
    pd_table_prefetch(&indexes->samples, pd_key_of_ids(stack, context, 0));
}

void pd_profile_prefetch_costs(const struct pd_profile *profile, pd_stack_id stack, pd_context_id context) {
    const struct pd_indexes *indexes = profile->indexes;
    if (stack >= indexes->first_samples.count || !indexes->first_samples.items[stack]) {
        return;
    }
    pd_sample_id first = indexes->first_samples.items[stack] - 1;
    pd_sample_id later = pd_table_find(&indexes->samples, pd_key_of_ids(stack, context, 0));
    pd_sample_id sample = later == PD_NONE ? first : later;
    __builtin_prefetch(&profile->samples.items[first]);
    PD_EACH (metric, profile->metrics) {
        pd_column_prefetch(&metric->sample_costs, sample);
    }
}

/* The old indexes are freed now, so that they never take memory at the same time as the new ones. */
struct pd_stacks pd_profile_take_stacks(struct pd_profile *profile) {
    pd_table_release(&profile->indexes->samples);
    PD_RELEASE(profile->indexes->first_samples);
    struct pd_stacks old = profile->stacks;
    pd_table_release(&old.later_children);
    pd_stacks_init(&profile->stacks);
    return old;
}

void pd_profile_move_samples(struct pd_profile *profile, const pd_stack_id *stacks) {
    size_t old_count = profile->samples.count;
    pd_sample_id *samples = PD_NEW(pd_sample_id, old_count);
    /* Samples can only merge, so rebuilding the array in place never overwrites one that is still to be read. */
    profile->samples.count = 0;
    for (size_t i = 0; i < old_count; i++) {
        if (i + PREFETCH_DISTANCE < old_count) {
            struct pd_sample coming = profile->samples.items[i + PREFETCH_DISTANCE];
            pd_profile_prefetch_sample(profile, stacks[coming.stack], coming.context);
        }
        struct pd_sample old = profile->samples.items[i];
        samples[i] = pd_profile_sample(profile, stacks[old.stack], old.context);
    }
    PD_EACH (metric, profile->metrics) {
        pd_doubles costs = metric->sample_costs;
        metric->sample_costs = (pd_doubles){0};
        for (size_t i = 0; i < costs.count; i++) {
            pd_column_add(&metric->sample_costs, samples[i], costs.items[i]);
        }
        PD_RELEASE(costs);
    }
    PD_EACH (occurrence, profile->occurrences) {
        occurrence->sample = samples[occurrence->sample];
    }
    free(samples);
}
