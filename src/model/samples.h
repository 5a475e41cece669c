/* Adding samples. Those with the same stack and context share a row, and their costs add up there.
 * With `detail.times`, each one that has a time is also kept as an occurrence:
 *
 *     added                       samples  stack  context  cost     occurrences  time  length  sample  cost
 *     stack 2 at 10 ns, cost 5    0        2      0        12       0            10    0       0       5
 *     stack 3 at 20 ns, cost 1    1        3      0        1        1            20    0       1       1
 *     stack 2 at 30 ns, cost 7                                      2            30    0       0       7
 *
 * Each metric has its own two columns of costs (model/metric.h). */
#ifndef PD_SAMPLES_H
#define PD_SAMPLES_H

#include "model/profile.h"

struct pd_value {
    pd_metric_id metric;
    double cost;
};

struct pd_new_sample {
    pd_stack_id stack; /* from pd_stacks_push on `profile->stacks`. Cost on PD_ROOT counts in the overall total only */
    pd_context_id context;
    const struct pd_value *values;
    size_t value_count;
    bool has_time;
    int64_t time_ns;    /* on the file's own clock */
    uint64_t length_ns; /* of a span; 0 for an instant */
    bool is_traced;
    pd_stack_id ongoing; /* only if `is_traced`. See struct pd_occurrence */
};

/* Sets the values of a pd_new_sample: {stack, context, PD_VALUES({count, 1}, {time, 250})}. */
#define PD_VALUES(...)                                                                                                 \
    .values = (const struct pd_value[]){__VA_ARGS__}, .value_count = PD_COUNT_OF(((struct pd_value[]){__VA_ARGS__}))

/* For files that give times as floating-point numbers. If the time or length is out of range, the sample gets no
 * time. */
static inline void pd_new_sample_set_time(struct pd_new_sample *sample, double time_ns, double length_ns) {
    if (fabs(time_ns) < 0x1p63 && length_ns >= 0 && length_ns < 0x1p63 && time_ns + length_ns < 0x1p63) {
        sample->has_time = true;
        sample->time_ns = (int64_t)time_ns;
        sample->length_ns = (uint64_t)length_ns;
    }
}

/* Extends `covered` to a start or an end that the file states. */
static inline void pd_profile_cover(struct pd_profile *profile, double time_ns) {
    if (fabs(time_ns) < 0x1p63) {
        pd_interval_include(&profile->covered, (struct pd_interval){(int64_t)time_ns, (int64_t)time_ns});
    }
}

/* Finds or adds the sample. Code that has no times to record can use this with pd_profile_add_cost. */
pd_sample_id pd_profile_sample(struct pd_profile *profile, pd_stack_id stack, pd_context_id context);

static inline void pd_profile_add_cost(struct pd_profile *profile, pd_sample_id sample, pd_metric_id metric,
                                       double cost) {
    pd_column_add(&profile->metrics.items[metric].sample_costs, sample, cost);
}

/* The one call through which readers add a sample. It is inline so that a reader pays only for the fields it sets. */
__attribute__((always_inline)) static inline void pd_profile_add_sample(struct pd_profile *profile,
                                                                        struct pd_new_sample added) {
    pd_sample_id sample = pd_profile_sample(profile, added.stack, added.context);
    for (size_t i = 0; i < added.value_count; i++) {
        pd_profile_add_cost(profile, sample, added.values[i].metric, added.values[i].cost);
    }
    if (added.has_time) {
        pd_interval_include(&profile->covered,
                            (struct pd_interval){added.time_ns, (int64_t)((uint64_t)added.time_ns + added.length_ns)});
    }
    if (added.has_time && profile->detail.times) {
        for (size_t i = 0; i < added.value_count; i++) {
            pd_column_add(&profile->metrics.items[added.values[i].metric].occurrence_costs, profile->occurrences.count,
                          added.values[i].cost);
        }
        PD_PUSH(profile->occurrences, (struct pd_occurrence){added.time_ns, added.length_ns, sample,
                                                             added.is_traced ? added.ongoing : PD_NONE});
    }
}

/* Prefetches the index entries that adding this sample will read. */
void pd_profile_prefetch_sample(const struct pd_profile *profile, pd_stack_id stack, pd_context_id context);

/* Call this a little after pd_profile_prefetch_sample. If the sample exists already, it prefetches its row and
 * costs. */
void pd_profile_prefetch_costs(const struct pd_profile *profile, pd_stack_id stack, pd_context_id context);

/* For readers that learn the frames only after the samples. pd_profile_take_stacks gives the profile an empty tree, and
 * returns the old one, which the caller releases. Once the new tree is built, pd_profile_move_samples moves each sample
 * to `stacks[its old stack]`, and joins samples that become equal. Nothing else may touch the samples in between. */
struct pd_stacks pd_profile_take_stacks(struct pd_profile *profile);
void pd_profile_move_samples(struct pd_profile *profile, const pd_stack_id *stacks);

#endif
