#include "history/pool.h"

pd_ids pd_nearest_first(const pd_ids sides[2]) {
    pd_ids order = {0};
    for (size_t i = 0; i < sides[PD_BASE].count || i < sides[PD_HEAD].count; i++) {
        for (int side = PD_HEAD; side >= PD_BASE; side--) {
            if (i < sides[side].count) {
                PD_PUSH(order, sides[side].items[i]);
            }
        }
    }
    return order;
}

/* By key. The caller frees the array. */
static struct pd_function_text *describe_functions(struct pd_views views, const pd_ids sides[2]) {
    struct pd_function_text *texts = PD_NEW(struct pd_function_text, views.key_count);
    pd_ids order = pd_nearest_first(sides);
    pd_ids_reverse(order.items, order.count);
    PD_EACH (version, order) {
        const struct pd_version_view *view = &views.all[*version];
        for (pd_function_id function = 0; function < view->study.sides->sum->functions.count; function++) {
            if (view->keys[function] != PD_NONE) {
                texts[view->keys[function]] = pd_profile_function_text(view->study.sides->sum, function);
            }
        }
    }
    PD_RELEASE(order);
    return texts;
}

static struct pd_profile *mean_run(const struct pd_versions *versions, size_t version,
                                   const struct pd_function_text *texts) {
    const struct pd_version_view *view = &versions->whole.all[version];
    const struct pd_profile *sum = view->study.sides->sum;
    struct pd_profile *run = pd_profile_new_like(sum);
    pd_function_id *functions = pd_ids_new(sum->functions.count);
    for (pd_function_id function = 0; function < sum->functions.count; function++) {
        pd_id key = view->keys[function];
        functions[function] =
            pd_profile_function(run, key == PD_NONE ? pd_profile_function_text(sum, function) : texts[key]);
    }
    pd_profile_merge(run, sum, &(struct pd_rewrite){.functions = functions});
    free(functions);
    double runs = pd_version_runs(versions, version);
    pd_profile_average(run, runs);
    PD_EACH (metric, run->metrics) {
        metric->basis = PD_NONE;
        metric->period = 0;
    }
    run->length_ns = 0;
    run->default_metric = pd_selected_metric(pd_study_chosen(&view->study))->ids[0];
    struct pd_metric *metric = &run->metrics.items[run->default_metric];
    pd_metric_scale(metric, metric, 1 / versions->scales[version]);
    metric->kind = versions->kind;
    metric->sample_cost = pd_version_sample_cost(view) / versions->scales[version] / runs;
    return run;
}

void pd_pool_versions(const struct pd_versions *versions, const pd_ids sides[2], struct pd_run_set pools[2]) {
    struct pd_function_text *texts = describe_functions(versions->whole, sides);
    for (int side = 0; side < 2; side++) {
        PD_EACH (version, sides[side]) {
            struct pd_error unused;
            bool fits = pd_run_set_add(&pools[side], mean_run(versions, *version, texts),
                                       versions->sets[*version].runs.items->name, &unused);
            (void)fits; /* cannot fail: all versions have the same shape */
        }
    }
    pd_run_sets_finish(pools, 2, NULL, 1);
    free(texts);
}
