#include "runs/run_set.h"

#include "base/parallel.h"
#include "model/merge.h"

const struct pd_run_metric *pd_run_metric(const struct pd_run *run, pd_metric_id metric) {
    static const struct pd_run_metric ABSENT = {0};
    return metric < run->metrics.count ? &run->metrics.items[metric] : &ABSENT;
}

double pd_run_set_duration_ns(const struct pd_run_set *set) {
    double sum = 0;
    PD_EACH (run, set->runs) {
        if (!(run->duration_ns > 0)) {
            return 0;
        }
        sum += run->duration_ns;
    }
    return sum;
}

const struct pd_run *pd_run_lacking(const struct pd_run_set *set, pd_metric_id metric) {
    bool any_calibrated = false;
    PD_EACH (run, set->runs) {
        any_calibrated |= pd_run_metric(run, metric)->is_calibrated;
    }
    PD_EACH (run, set->runs) {
        /* A file's own `time` is not the calibrated one. */
        if (!pd_run_metric(run, metric)->is_present || pd_run_metric(run, metric)->is_calibrated != any_calibrated) {
            return run;
        }
    }
    return NULL;
}

static bool events_agree(const pd_metadata *a, const pd_metadata *b) {
    struct pd_text first = pd_metadata_get(a, PD_KEY_EVENT);
    struct pd_text second = pd_metadata_get(b, PD_KEY_EVENT);
    return !first.size || !second.size || pd_text_equal(first, second);
}

/* The period in which the sum counts the samples of this metric of another profile, or 0 if it does not. */
static double period_of_sum(const struct pd_run_set *set, const struct pd_profile *profile,
                            const struct pd_metric *metric) {
    pd_metric_id id = pd_profile_like_metric(set->sum, metric);
    bool counts_alike = id != PD_NONE && metric->counts_periods && set->sum->metrics.items[id].counts_periods &&
                        events_agree(&set->sum->metadata, &profile->metadata);
    return counts_alike ? pd_run_metric(set->runs.items, id)->period : 0;
}

static pd_metric_id id_in_sum(const struct pd_run_set *set, const struct pd_profile *profile, pd_metric_id metric) {
    return pd_profile_find_metric(set->sum, pd_text_of(profile->metrics.items[metric].name));
}

/* The profile is the sum, or has been added to it. */
static void describe_run(struct pd_run_set *set, const struct pd_profile *profile, const char *name) {
    struct pd_run run = {.name = pd_text_copy(pd_text_of(name)),
                         .format = profile->format,
                         .metadata = pd_metadata_copy(&profile->metadata),
                         .length_ns = profile->length_ns,
                         .duration_ns = pd_profile_duration_ns(profile),
                         .divisor = 1,
                         .default_metric = id_in_sum(set, profile, pd_profile_default_metric(profile))};
    PD_EXTEND(run.metrics, set->sum->metrics.count);
    for (pd_metric_id own = 0; own < profile->metrics.count; own++) {
        const struct pd_metric *metric = &profile->metrics.items[own];
        const struct pd_metric *basis = metric->basis == PD_NONE ? NULL : &profile->metrics.items[metric->basis];
        pd_metric_id id = id_in_sum(set, profile, own);
        run.metrics.items[id] = (struct pd_run_metric){
            .is_present = metric->unit == set->sum->metrics.items[id].unit,
            .is_calibrated = basis != NULL,
            .period = metric->period,
            .sample_cost = metric->kind == PD_KIND_SAMPLED ? metric->sample_cost : 0,
            .stored_in = basis ? id_in_sum(set, profile, metric->basis) : id,
            .scale = basis ? profile->length_ns / pd_metric_total(basis) : 1,
        };
    }
    PD_PUSH(set->runs, run);
}

/* Keeps what the profile of the last run added. A zeroed `map` says that it is the sum. */
static void keep_costs(struct pd_run_set *set, const struct pd_profile *profile, const struct pd_merge_map *map) {
    for (pd_metric_id own = 0; own < profile->metrics.count; own++) {
        const struct pd_metric *metric = &profile->metrics.items[own];
        struct pd_run_metric *kept = &PD_LAST(set->runs).metrics.items[id_in_sum(set, profile, own)];
        if (kept->is_calibrated) {
            continue;
        }
        kept->samples = pd_pack(metric->sample_costs.items, sizeof(double), map->samples, metric->sample_costs.count);
        kept->vertex_totals =
            pd_pack(metric->vertex_totals.items, sizeof(double), map->vertices, metric->vertex_totals.count);
        if (metric->edge_costs.count) {
            kept->edge_entries = pd_pack(&metric->edge_costs.items->entry, sizeof(struct pd_edge_cost), map->edges,
                                         metric->edge_costs.count);
        }
    }
    pd_bits functions = {0};
    PD_EXTEND(functions, set->sum->functions.count / 64 + 1);
    for (pd_function_id function = 0; function < profile->functions.count; function++) {
        pd_bits_add(&functions, map->functions ? map->functions[function] : function);
    }
    PD_PUSH(set->functions_of_runs, functions);
}

static void add_later_run(struct pd_run_set *set, struct pd_profile *profile, const char *name) {
    if (set->runs.count == 1) {
        keep_costs(set, set->sum, &(struct pd_merge_map){0});
    }
    PD_EACH (metric, profile->metrics) {
        double period = period_of_sum(set, profile, metric);
        if (period > 0 && metric->period > 0 && metric->period != period) {
            pd_metric_scale(metric, metric, metric->period / period);
        }
    }
    struct pd_merge_map map;
    pd_profile_merge(set->sum, profile, &(struct pd_rewrite){.map = &map});
    set->sum->length_ns += profile->length_ns;
    describe_run(set, profile, name);
    keep_costs(set, profile, &map);
    pd_merge_map_release(&map);
}

bool pd_run_set_add(struct pd_run_set *set, struct pd_profile *profile, const char *name, struct pd_error *error) {
    if (!set->sum) {
        set->sum = profile;
        describe_run(set, profile, name);
        return true;
    }
    bool fits = profile->shape == set->sum->shape ||
                pd_fail(error, "%s: its format, %s, cannot be added to %s: one has stacks, the other a call graph",
                        name, profile->format, set->sum->format);
    if (fits) {
        add_later_run(set, profile, name);
    }
    pd_profile_free(profile);
    return fits;
}

/* If the runs have different default metrics, a calibrated one is preferred, so that a run without a length is noticed.
 * Next comes a metric that all runs have, and then the first by name. */
static void choose_default_metric(struct pd_run_set *set) {
    const struct pd_metric *metrics = set->sum->metrics.items;
    pd_metric_id best = set->runs.items->default_metric;
    bool is_calibrated = pd_run_metric(set->runs.items, best)->is_calibrated;
    PD_EACH (run, set->runs) {
        pd_metric_id own = run->default_metric;
        int order = own == best ? 0 : PD_ORDER(pd_run_metric(run, own)->is_calibrated, is_calibrated);
        order = order || own == best ? order : PD_ORDER(!pd_run_lacking(set, own), !pd_run_lacking(set, best));
        if (order > 0 || (order == 0 && strcmp(metrics[own].name, metrics[best].name) < 0)) {
            best = own;
            is_calibrated = pd_run_metric(run, own)->is_calibrated;
        }
    }
    set->sum->default_metric = best;
}

/* A calibrated metric has a basis only if all runs agree on it. */
static void settle_bases(struct pd_run_set *set) {
    for (pd_metric_id id = 0; id < set->sum->metrics.count; id++) {
        pd_metric_id *basis = &set->sum->metrics.items[id].basis;
        PD_EACH (run, set->runs) {
            const struct pd_run_metric *own = pd_run_metric(run, id);
            *basis = own->is_calibrated && own->stored_in == *basis ? *basis : PD_NONE;
        }
    }
}

struct finishing {
    struct pd_run_set *sets;
    size_t count;
    const struct pd_replacements *renames;
};

static void finish_set(void *context, size_t index) {
    const struct finishing *finishing = context;
    struct pd_run_set *set = &finishing->sets[index];
    choose_default_metric(set);
    settle_bases(set);
    struct pd_alias_plan plan = {set->functions_of_runs.items, set->runs.count, .renames = finishing->renames};
    PD_EACH (run, set->runs) {
        plan.mixes_formats |= strcmp(run->format, set->sum->format) != 0;
    }
    /* A single run needs no matching, so it keeps the names that its profiler wrote. */
    if (finishing->count > 1 || set->runs.count > 1 || finishing->renames) {
        set->aliases = pd_find_aliases(set->sum, plan);
    }
}

static double shortest_period(const struct pd_run_set *set, pd_metric_id metric) {
    double shortest = INFINITY;
    PD_EACH (run, set->runs) {
        double period = pd_run_metric(run, metric)->period;
        shortest = period > 0 ? fmin(shortest, period) : shortest;
    }
    return shortest;
}

static void scale_to_periods(struct pd_run_set *set, const struct pd_run_set *reference) {
    for (pd_metric_id id = 0; id < set->sum->metrics.count; id++) {
        struct pd_metric *metric = &set->sum->metrics.items[id];
        double period = pd_run_metric(set->runs.items, id)->period;
        if (!(period > 0 && period_of_sum(reference, set->sum, metric) > 0)) {
            continue;
        }
        double factor = period / shortest_period(reference, pd_profile_like_metric(reference->sum, metric));
        if (factor == 1) {
            continue;
        }
        pd_metric_scale(metric, metric, factor);
        PD_EACH (run, set->runs) {
            run->metrics.items[id].scale *= factor;
            run->metrics.items[id].sample_cost *= factor;
        }
    }
}

void pd_run_sets_finish(struct pd_run_set *sets, size_t count, const struct pd_replacements *renames, unsigned jobs) {
    pd_parallel_for(count, jobs, finish_set, NULL, &(struct finishing){sets, count, renames});
    for (size_t i = 0; i < count; i++) {
        scale_to_periods(&sets[i], &sets[0]);
        if (sets[i].timed_run) {
            finish_set(&(struct finishing){sets[i].timed_run, 1, renames}, 0);
        }
    }
}

static void release_runs(struct pd_run_set *set) {
    PD_EACH (run, set->runs) {
        PD_EACH (metric, run->metrics) {
            free(metric->samples.bytes);
            free(metric->vertex_totals.bytes);
            free(metric->edge_entries.bytes);
        }
        PD_RELEASE(run->metrics);
        pd_metadata_release(&run->metadata);
        free(run->name);
    }
    PD_EACH (functions, set->functions_of_runs) {
        PD_RELEASE(*functions);
    }
    PD_RELEASE(set->functions_of_runs);
    PD_RELEASE(set->runs);
    pd_aliases_release(&set->aliases);
    pd_profile_free(set->sum);
    set->sum = NULL;
}

void pd_run_set_release(struct pd_run_set *set) {
    if (set->timed_run) {
        release_runs(set->timed_run);
        free(set->timed_run);
        set->timed_run = NULL;
    }
    release_runs(set);
}
