#include "history/series.h"

#include "base/parallel.h"
#include "query/run_costs.h"
#include "stats/scales.h"

struct survey {
    double shares[2]; /* by scope */
    bool is_large[2];
    double calls; /* in a mean run, added up over the versions that have any */
    double called_versions;
    bool has_callees;
    bool is_seen;
    struct pd_function_text names[2];
};

static void survey_version(const struct pd_versions *versions, const struct pd_version_view *view, double least_cost,
                           struct survey *surveys) {
    struct pd_selection selection = pd_study_chosen(&view->study);
    const struct pd_side *side = view->study.sides;
    const struct pd_cost *costs = pd_side_costs(selection, 0);
    double overall = fabs(pd_overall_figure(selection, 0));
    for (pd_function_id function = 0; function < side->sum->functions.count; function++) {
        if (view->keys[function] == PD_NONE) {
            continue;
        }
        struct survey *survey = &surveys[view->keys[function]];
        survey->names[1] = pd_profile_function_text(side->sum, function);
        survey->names[0] = survey->is_seen ? survey->names[0] : survey->names[1];
        survey->is_seen = true;
        survey->calls += costs[function].calls > 0 ? costs[function].calls / (double)side->runs : 0;
        survey->called_versions += costs[function].calls > 0;
        survey->has_callees |= fabs(costs[function].total - costs[function].self) > 1e-9 * overall;
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL && overall > 0; scope++) {
            double cost = fabs(pd_cost_in(costs[function], scope)) / (double)side->runs;
            survey->shares[scope] += cost / overall / (double)versions->count; /* unknown if any cost is */
            survey->is_large[scope] |= cost > 0 && cost >= least_cost;
        }
    }
}

static int largest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_cost_series *a = left;
    const struct pd_cost_series *b = right;
    int order = PD_ORDER((float)b->share, (float)a->share);
    return order ? order : pd_function_compare(a->names[1], b->names[1]);
}

static void list_series(struct pd_series_table *table, const struct survey *surveys, size_t key_count) {
    PD_PUSH(table->all, (struct pd_cost_series){PD_NONE, PD_TOTAL, .share = 1});
    for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
        size_t first = table->self_end = table->all.count;
        table->ids[scope] = pd_ids_new(key_count);
        for (pd_id key = 0; key < key_count; key++) {
            const struct survey *survey = &surveys[key];
            if (scope == PD_TOTAL && !survey->has_callees) {
                table->ids[PD_TOTAL][key] = table->ids[PD_SELF][key];
            } else if (survey->is_large[scope] && !isnan(survey->shares[scope])) {
                PD_PUSH(table->all, (struct pd_cost_series){
                                        key, scope, {survey->names[0], survey->names[1]}, survey->shares[scope]});
            }
        }
        pd_sort(table->all.items + first, table->all.count - first, sizeof *table->all.items, largest_first, NULL);
        for (size_t id = first; id < table->all.count; id++) {
            table->ids[scope][table->all.items[id].key] = (pd_id)id;
        }
    }
    PD_EACH (series, table->all) {
        series->costs = PD_NEW(double, table->version_count);
        series->levels = PD_NEW(double, table->version_count);
        series->run_variances = PD_NEW(float, table->version_count);
        bool has_calls = series->scope == PD_SELF && surveys[series->key].calls > 0;
        series->call_shares = has_calls ? PD_NEW(float, table->version_count) : NULL;
    }
}

struct measuring {
    const struct survey *surveys;
    const struct pd_versions *versions;
    struct pd_views views;
    const struct pd_parameters *parameters;
    struct pd_series_table *table;
};

/* By run: the factor that converts costs from the tested metric to the shown one. If there are enough reference
 * functions, it also corrects each run to the version's mean speed. */
static double *run_factors(const struct measuring *measuring, const struct pd_study *whole) {
    struct pd_selection tested = pd_tested_in(whole, whole->chosen);
    const struct pd_run_costs *costs = pd_run_costs(whole, tested.metric);
    const struct pd_matrix *self = costs->matrices[PD_SELF];
    double *factors = pd_run_conversions(whole, whole->chosen);
    if (!costs->has_plain_totals || measuring->parameters->is_exact ||
        pd_measures_memory(measuring->versions->query.metric, measuring->versions->unit)) {
        return factors;
    }
    const struct pd_matrix sides[] = {*self, pd_matrix_new(0, self->feature_count)};
    pd_references references = pd_find_references(sides, measuring->parameters);
    double *scales = references.count ? pd_estimate_scales(sides, &references) : NULL;
    double worth = pd_overall_figure(pd_study_chosen(whole), 0) / pd_overall_figure(tested, 0);
    for (size_t run = 0; scales && run < self->run_count; run++) {
        factors[run] = worth / scales[run];
    }
    free(scales);
    PD_RELEASE(references);
    pd_matrix_release((struct pd_matrix *)&sides[1]);
    return factors;
}

static float variance_of(const double *values, size_t count) {
    struct pd_summary summary = pd_summarise(values, NULL, (size_t[]){count, 0});
    return (float)(summary.squares[0] / (double)(count - 1));
}

static void measure_runs(const struct measuring *measuring, size_t version) {
    const struct pd_version_view *view = &measuring->views.all[version];
    const struct pd_study *study = &view->study;
    size_t runs = study->sides->runs;
    double *factors = run_factors(measuring, &measuring->versions->whole.all[version].study);
    double *values = pd_run_overalls(study, study->metrics.items[study->chosen].tested_on);
    for (size_t run = 0; run < runs; run++) {
        values[run] *= factors[run];
    }
    pd_overall_series(measuring->table)->run_variances[version] = variance_of(values, runs);
    for (pd_function_id function = 0; function < study->sides->sum->functions.count; function++) {
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            struct pd_cost_series *series = pd_series_of(measuring->table, scope, view->keys[function]);
            if (series && series->scope == scope) {
                memset(values, 0, runs * sizeof *values);
                pd_add_row_runs(study, study->chosen, study->sides->row_of[function], scope, factors, values);
                series->run_variances[version] = variance_of(values, runs);
            }
        }
    }
    free(values);
    free(factors);
}

static void forget_figures(const struct pd_study *study) {
    pd_selection_forget(pd_study_chosen(study));
    pd_selection_forget(pd_tested_in(study, study->chosen));
}

static void note_cost(const struct measuring *measuring, struct pd_cost_series *series, size_t version,
                      struct pd_cost cost) {
    const struct survey *survey = &measuring->surveys[series->key];
    series->costs[version] = pd_cost_in(cost, series->scope);
    if (series->call_shares) {
        series->call_shares[version] = (float)(cost.calls * survey->called_versions / survey->calls);
    }
}

static void measure_version(void *context, size_t version) {
    const struct measuring *measuring = context;
    const struct pd_version_view *view = &measuring->views.all[version];
    struct pd_selection selection = pd_study_chosen(&view->study);
    const struct pd_figures *figures = pd_row_figures(selection);
    const struct pd_side *side = view->study.sides;
    pd_overall_series(measuring->table)->costs[version] = pd_overall_figure(selection, 0);
    for (pd_function_id function = 0; function < side->sum->functions.count; function++) {
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            struct pd_cost_series *series = pd_series_of(measuring->table, scope, view->keys[function]);
            if (series && series->scope == scope) {
                note_cost(measuring, series, version, figures[side->row_of[function]].sides[0]);
            }
        }
    }
    if (side->runs > 1) {
        measure_runs(measuring, version);
    }
    forget_figures(&view->study);
    forget_figures(&measuring->versions->whole.all[version].study);
}

struct pd_series_table pd_measure_series(const struct pd_versions *versions, struct pd_views views,
                                         const struct pd_parameters *parameters) {
    struct pd_series_table table = {versions->count, .sample_costs = PD_NEW(double, versions->count)};
    struct survey *surveys = PD_NEW(struct survey, views.key_count);
    for (size_t version = 0; version < versions->count; version++) {
        const struct pd_version_view *view = &views.all[version];
        table.sample_costs[version] = pd_version_sample_cost(view);
        double least_cost =
            fmax(parameters->least_share * fabs(pd_overall_figure(pd_study_chosen(&view->study), 0)),
                 parameters->least_samples * table.sample_costs[version] / pd_version_runs(versions, version));
        survey_version(versions, view, least_cost, surveys);
    }
    list_series(&table, surveys, views.key_count);
    pd_parallel_for(versions->count, versions->jobs, measure_version, NULL,
                    &(struct measuring){surveys, versions, views, parameters, &table});
    free(surveys);
    return table;
}

void pd_divide_series(struct pd_series_table *table, const double *divisors) {
    for (size_t version = 0; version < table->version_count; version++) {
        table->sample_costs[version] /= divisors[version];
    }
    PD_EACH (series, table->all) {
        for (size_t version = 0; version < table->version_count; version++) {
            series->costs[version] /= divisors[version];
            series->run_variances[version] /= (float)(divisors[version] * divisors[version]);
        }
    }
}

bool pd_is_off_level(const struct pd_cost_series *series, size_t version) {
    PD_EACH (jump, series->jumps) {
        if (jump->at <= version && version < jump->until) {
            return true;
        }
    }
    return false;
}

void pd_cost_series_release(struct pd_cost_series *series) {
    free(series->costs);
    free(series->levels);
    free(series->call_shares);
    free(series->run_variances);
    PD_RELEASE(series->jumps);
}

void pd_series_table_release(struct pd_series_table *table) {
    PD_EACH (series, table->all) {
        pd_cost_series_release(series);
    }
    PD_RELEASE(table->all);
    free(table->ids[PD_SELF]);
    free(table->ids[PD_TOTAL]);
    free(table->sample_costs);
}
