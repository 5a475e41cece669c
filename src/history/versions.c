#include "history/versions.h"

#include "base/parallel.h"
#include "identity/keys.h"
#include "query/run_costs.h"

static bool all_have(const struct pd_versions *versions, const struct pd_metric *metric) {
    for (size_t version = 0; version < versions->count; version++) {
        const struct pd_run_set *set = &versions->sets[version];
        pd_metric_id id = pd_profile_like_metric(set->sum, metric);
        if (id == PD_NONE || pd_run_lacking(set, id)) {
            return false;
        }
    }
    return true;
}

static bool any_has_cost(const struct pd_versions *versions, const struct pd_metric *metric) {
    for (size_t i = 0; i < versions->count; i++) {
        const struct pd_profile *sum = versions->sets[i].sum;
        pd_metric_id own = pd_profile_like_metric(sum, metric);
        if (own != PD_NONE && pd_metric_has_cost(&sum->metrics.items[own])) {
            return true;
        }
    }
    return false;
}

/* The newest version's default metric, unless no version has any cost in it. If that metric was derived from exact
 * counts, the counts are used instead. */
static const char *default_metric(const struct pd_versions *versions) {
    const struct pd_profile *newest = versions->sets[versions->count - 1].sum;
    const struct pd_metric *usual = &newest->metrics.items[newest->default_metric];
    for (size_t i = 0; i < newest->metrics.count && !any_has_cost(versions, usual); i++) {
        usual = &newest->metrics.items[i];
    }
    if (usual->basis == PD_NONE) {
        return usual->name;
    }
    const struct pd_metric *basis = &newest->metrics.items[usual->basis];
    return basis->kind == PD_KIND_EXACT || !all_have(versions, usual) ? basis->name : usual->name;
}

struct pd_study_plan pd_plan_of_versions(const struct pd_versions *versions, const struct pd_run_set *base,
                                         const struct pd_run_set *head) {
    return (struct pd_study_plan){
        base, head, versions->query, .jobs = 1, .has_chosen_divisor = true, .is_one_of_many = true};
}

struct viewing {
    const struct pd_versions *versions;
    struct pd_query query;
    struct pd_views views;
    struct pd_version *matched;
    char **failures; /* by version */
};

static void view_version(void *context, size_t version) {
    const struct viewing *viewing = context;
    struct pd_study *study = &viewing->views.all[version].study;
    struct pd_study_plan plan = pd_plan_of_versions(viewing->versions, &viewing->versions->sets[version], NULL);
    plan.query = viewing->query;
    struct pd_error error;
    if (!pd_study_init(study, &plan, &error)) {
        viewing->failures[version] = pd_text_copy(pd_text_of(error.message));
    } else {
        viewing->matched[version].build = pd_build_of(pd_study_chosen(study), 0);
    }
}

struct described_key {
    struct pd_function_text function;
    pd_id key;
    bool is_known;
};

static int by_description(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct described_key *a = left;
    const struct described_key *b = right;
    int order = pd_function_compare(a->function, b->function);
    return order ? order : PD_ORDER(a->key, b->key);
}

/* Keys appear in the output, so they must not depend on the order of the files. */
static void number_by_description(struct pd_views views, size_t count) {
    struct described_key *described = PD_NEW(struct described_key, views.key_count);
    for (const struct pd_version_view *view = views.all; view < views.all + count; view++) {
        for (pd_function_id function = 0; function < view->study.sides->sum->functions.count; function++) {
            pd_id key = view->keys[function];
            if (key != PD_NONE && !described[key].is_known) {
                described[key] =
                    (struct described_key){pd_profile_function_text(view->study.sides->sum, function), key, true};
            }
        }
    }
    pd_sort(described, views.key_count, sizeof *described, by_description, NULL);
    pd_id *ranks = pd_ids_new(views.key_count);
    for (pd_id rank = 0; rank < views.key_count; rank++) {
        ranks[described[rank].key] = rank;
    }
    for (const struct pd_version_view *view = views.all; view < views.all + count; view++) {
        for (pd_function_id function = 0; function < view->study.sides->sum->functions.count; function++) {
            view->keys[function] = view->keys[function] == PD_NONE ? PD_NONE : ranks[view->keys[function]];
        }
    }
    free(ranks);
    free(described);
}

static bool view_versions(const struct pd_versions *versions, struct pd_query query, const char *const *names,
                          struct pd_views *views, struct pd_error *error) {
    size_t count = versions->count;
    views->all = PD_NEW(struct pd_version_view, count);
    struct viewing viewing = {versions, query, *views, PD_NEW(struct pd_version, count), PD_NEW(char *, count)};
    pd_parallel_for(count, versions->jobs, view_version, NULL, &viewing);
    bool done = true;
    for (size_t version = 0; version < count && done; version++) {
        done = !viewing.failures[version] || pd_fail(error, "%s: %s", names[version], viewing.failures[version]);
    }
    views->key_count = done ? pd_assign_keys(viewing.matched, count, query.grouping) : 0;
    for (size_t version = 0; version < count; version++) {
        views->all[version].keys = viewing.matched[version].keys;
        pd_version_release(&viewing.matched[version]);
        free(viewing.failures[version]);
    }
    if (done) {
        number_by_description(*views, count);
    }
    free(viewing.matched);
    free(viewing.failures);
    return done;
}

static bool check_alike(struct pd_versions *versions, const char *const *names, struct pd_error *error) {
    const struct pd_study *first = &versions->whole.all->study;
    versions->unit = first->metrics.items[first->chosen].unit;
    for (size_t version = 0; version < versions->count; version++) {
        const struct pd_study *study = &versions->whole.all[version].study;
        const struct pd_study_metric *metric = &study->metrics.items[study->chosen];
        versions->kind = pd_noisier_kind(versions->kind, study->metrics.items[metric->tested_on].kind);
        if (metric->unit != versions->unit) {
            return pd_fail(error, "%s: the unit of its '%s' is %s, but in %s it is %s", names[version], metric->name,
                           pd_unit_name(metric->unit), names[0], pd_unit_name(versions->unit));
        }
        if (study->sides->sum->shape != first->sides->sum->shape) {
            return pd_fail(error,
                           "%s: its format, %s, cannot share a history with %s: one has stacks, the other does not",
                           names[version], study->sides->sum->format, first->sides->sum->format);
        }
        if (study->sides->sum->self_unknown) {
            return pd_fail(error, "%s: it has no self costs, which a history needs", names[version]);
        }
    }
    return true;
}

static bool check_has_cost(const struct pd_versions *versions, struct pd_error *error) {
    for (size_t version = 0; version < versions->count; version++) {
        if (pd_overall_figure(pd_study_chosen(&versions->queried.all[version].study), 0) != 0) {
            return true;
        }
    }
    return pd_query_filters(&versions->query)
               ? pd_fail(error, "the filters (--thread, --label, --focus, --ignore) leave no cost in any version")
               : pd_fail(error, "no version has any cost in '%s'", versions->query.metric);
}

bool pd_versions_init(struct pd_versions *versions, const char *const *names, pd_warnings *warnings,
                      struct pd_error *error) {
    struct pd_query *query = &versions->query;
    query->metric = query->metric ? query->metric : default_metric(versions);
    query->per_run = true;
    versions->scales = PD_NEW(double, versions->count);
    struct pd_query plain = {.metric = query->metric, .kind = query->kind, .per = query->per, .per_run = true};
    if (!view_versions(versions, plain, names, &versions->whole, error) || !check_alike(versions, names, error)) {
        return false;
    }
    for (size_t version = 0; version < versions->count; version++) {
        pd_warnings_take(warnings, &versions->whole.all[version].study.warnings);
        versions->scales[version] = 1;
    }
    versions->queried = versions->whole;
    return (pd_query_is_plain(query) || view_versions(versions, *query, names, &versions->queried, error)) &&
           check_has_cost(versions, error);
}

static void release_views(struct pd_views views, size_t count) {
    for (size_t version = 0; views.all && version < count; version++) {
        pd_study_release(&views.all[version].study);
        free(views.all[version].keys);
    }
    free(views.all);
}

void pd_versions_release(struct pd_versions *versions) {
    if (versions->queried.all != versions->whole.all) {
        release_views(versions->queried, versions->count);
    }
    release_views(versions->whole, versions->count);
    free(versions->scales);
}

double pd_mean_log_scale(const struct pd_versions *versions, pd_ids some) {
    double sum = 0;
    PD_EACH (version, some) {
        sum += log(versions->scales[*version]);
    }
    return sum / (double)some.count;
}

double pd_version_sample_cost(const struct pd_version_view *view) {
    const struct pd_study *study = &view->study;
    const struct pd_study_metric *shown = &study->metrics.items[study->chosen];
    if (study->metrics.items[shown->tested_on].kind != PD_KIND_SAMPLED) {
        return 0;
    }
    double *conversions = pd_run_conversions(study, study->chosen);
    double conversion = 0;
    for (size_t run = 0; run < study->sides->runs; run++) {
        conversion += conversions[run] / (double)study->sides->runs;
    }
    free(conversions);
    return conversion * pd_mean_sample_cost(study, shown->tested_on, 0);
}
