#include "history/contrast.h"

#include "history/pool.h"

/* With this many runs in the whole history, the noise is known well enough to judge a side that has a single run. */
enum { RUNS_THAT_SHOW_NOISE = 10 };

static const double LEAST_SPEED_ERROR = 0.025;

static struct pd_known_noise known_noise(const struct pd_contrast_plan *plan, const pd_ids sides[2]) {
    double all_runs = 0;
    for (size_t version = 0; version < plan->versions->count; version++) {
        all_runs += pd_version_runs(plan->versions, version);
    }
    double runs[] = {0, 0};
    for (int side = 0; side < 2; side++) {
        PD_EACH (version, sides[side]) {
            runs[side] += pd_version_runs(plan->versions, *version);
        }
    }
    const struct pd_cost_series *overall = pd_overall_series(plan->table);
    double level = fmax(fabs(overall->levels[sides[PD_BASE].items[0]]), plan->noise->least_cost);
    double unit = pd_even_unit(pd_even_scale_of(plan->noise, overall), level);
    return (struct pd_known_noise){.dispersion = plan->noise->dispersion / plan->noise->runs,
                                   .spread = plan->noise->build_spread,
                                   .overall_spread = unit * sqrt(overall->noise.factor) / level,
                                   .can_confirm =
                                       fmin(runs[PD_BASE], runs[PD_HEAD]) > 1 || all_runs >= RUNS_THAT_SHOW_NOISE};
}

/* Indexes a function by its full description and also by its name alone, because a study leaves out details that one
 * side lacks. */
static void index_function(struct pd_table *index, struct pd_function_text function, pd_id id) {
    pd_table_intern(index, pd_function_key(function), id);
    pd_table_intern(index, pd_key_of_text(function.name), id);
}

static pd_id find_function(const struct pd_table *index, struct pd_function_text function) {
    pd_id id = pd_table_find(index, pd_function_key(function));
    return id != PD_NONE ? id : pd_table_find(index, pd_key_of_text(function.name));
}

static pd_id *find_keys(const struct pd_contrast *contrast, struct pd_views views) {
    struct pd_table index = {0};
    pd_ids order = pd_nearest_first(contrast->versions);
    PD_EACH (version, order) {
        const struct pd_version_view *view = &views.all[*version];
        for (pd_function_id function = 0; function < view->study.sides->sum->functions.count; function++) {
            if (view->keys[function] != PD_NONE) {
                index_function(&index, pd_profile_function_text(view->study.sides->sum, function),
                               view->keys[function]);
            }
        }
    }
    pd_id *keys = pd_ids_new(contrast->study.rows.count);
    for (pd_id row = 0; row < contrast->study.rows.count; row++) {
        keys[row] = find_function(&index, pd_row_text(&contrast->study, row));
    }
    PD_RELEASE(order);
    pd_table_release(&index);
    return keys;
}

/* By row. The caller frees the array. */
static bool *mark_changed_rows(const struct pd_contrast *contrast, const struct pd_contrast_plan *plan) {
    bool *of_series = PD_NEW(bool, plan->table->all.count);
    PD_EACH (id, plan->changed) {
        of_series[*id] = true;
    }
    bool *of_rows = PD_NEW(bool, contrast->study.rows.count);
    for (pd_id row = 0; row < contrast->study.rows.count; row++) {
        const struct pd_cost_series *series = pd_series_of(plan->table, PD_SELF, contrast->keys[row]);
        of_rows[row] = series && of_series[series - plan->table->all.items];
    }
    free(of_series);
    return of_rows;
}

static struct pd_study_plan plan_neighbours(const struct pd_contrast *contrast, const struct pd_versions *versions,
                                            const struct pd_source_plan *source) {
    struct pd_study_plan plan = pd_plan_of_versions(versions, &versions->sets[contrast->versions[PD_BASE].items[0]],
                                                    &versions->sets[contrast->versions[PD_HEAD].items[0]]);
    plan.source = source ? *source : plan.source;
    return plan;
}

struct pd_contrast *pd_contrast_new(const struct pd_contrast_plan *plan, pd_ids versions[2],
                                    const struct pd_source_plan *source, struct pd_error *error) {
    struct pd_contrast *contrast = PD_NEW(struct pd_contrast, 1);
    memcpy(contrast->versions, versions, sizeof contrast->versions);
    struct pd_study_plan study = plan_neighbours(contrast, plan->versions, source);
    struct pd_comparison_options options = plan->options;
    struct pd_known_noise noise;
    if (!pd_versions_are_exact(plan->versions)) {
        pd_pool_versions(plan->versions, versions, contrast->pools);
        study = pd_plan_of_versions(plan->versions, &contrast->pools[PD_BASE], &contrast->pools[PD_HEAD]);
        noise = known_noise(plan, versions);
        options.known_noise = &noise;
    }
    if (!pd_study_init(&contrast->study, &study, error)) {
        pd_contrast_free(contrast);
        return NULL;
    }
    contrast->keys = find_keys(contrast, plan->versions->queried);
    bool *has_changed = options.known_noise ? mark_changed_rows(contrast, plan) : NULL;
    options.has_changed = has_changed;
    contrast->comparison = pd_compare(pd_study_chosen(&contrast->study), options);
    free(has_changed);
    return contrast;
}

struct pd_comparison *pd_contrast_with_own_speed(const struct pd_contrast *contrast,
                                                 const struct pd_contrast_plan *plan) {
    struct pd_known_noise noise = known_noise(plan, contrast->versions);
    noise.doubts_speed = true;
    struct pd_comparison_options options = plan->options;
    options.known_noise = &noise;
    return pd_compare(pd_study_chosen(&contrast->study), options);
}

double pd_contrast_speed_error(const struct pd_contrast *contrast, const struct pd_contrast_plan *plan) {
    struct pd_comparison *second = pd_contrast_with_own_speed(contrast, plan);
    double largest = 0;
    PD_EACH (cause, contrast->comparison->causes.all) {
        largest = fabs(cause->test.estimate) > fabs(largest) ? cause->test.estimate : largest;
    }
    /* If the largest cause has shrunk or gone, the second comparison may have mistaken it for a change of machine. In
     * that case, accept the factor only if it brings the two sides' speeds closer together. */
    double left = 0;
    PD_EACH (cause, second->causes.all) {
        left += cause->test.estimate * largest > 0 ? cause->test.estimate / largest : 0;
    }
    double factor = second->machine.common_factor;
    double shift = pd_mean_log_scale(plan->versions, contrast->versions[PD_HEAD]) -
                   pd_mean_log_scale(plan->versions, contrast->versions[PD_BASE]);
    bool is_believed = left >= 1 || (second->causes.all.count && fabs(shift + log(factor)) < fabs(shift));
    pd_comparison_free(second);
    return is_believed && fabs(log(factor)) >= LEAST_SPEED_ERROR ? factor : 1;
}

/* For each row of `from`, the matching row of `to`, or PD_NONE. The caller frees the array. */
static pd_id *map_rows(const struct pd_study *from, const struct pd_study *to) {
    struct pd_table index = {0};
    for (pd_id row = 0; row < to->rows.count; row++) {
        index_function(&index, pd_row_text(to, row), row);
    }
    pd_id *rows = pd_ids_new(from->rows.count);
    for (pd_id row = 0; row < from->rows.count; row++) {
        rows[row] = find_function(&index, pd_row_text(from, row));
    }
    pd_table_release(&index);
    return rows;
}

static pd_parts map_parts(pd_parts parts, const pd_id *rows, double scale) {
    pd_parts mapped = {0};
    PD_EACH (part, parts) {
        if (rows[part->row] != PD_NONE) {
            PD_PUSH(mapped, (struct pd_part){rows[part->row], part->change * scale});
        }
    }
    return mapped;
}

/* Copies a cause into another study's rows, with its costs multiplied by `scale`. The caller releases the copy. */
static struct pd_cause map_cause(const struct pd_cause *cause, const pd_id *rows, double scale) {
    struct pd_cause mapped = {rows[cause->row],
                              cause->kind,
                              {.estimate = cause->test.estimate * scale},
                              .rows = map_parts(cause->rows, rows, scale),
                              .places = map_parts(cause->places, rows, scale),
                              .callee = cause->callee == PD_NONE ? PD_NONE : rows[cause->callee]};
    PD_EACH (row, cause->path) {
        if (rows[*row] != PD_NONE) {
            PD_PUSH(mapped.path, rows[*row]);
        }
    }
    return mapped;
}

bool pd_contrast_add_source(struct pd_contrast *contrast, const struct pd_versions *versions,
                            const struct pd_source_plan *source, struct pd_error *error) {
    struct pd_study_plan plan = plan_neighbours(contrast, versions, source);
    if (!pd_study_init(&contrast->neighbours, &plan, error)) {
        return false;
    }
    const double scales[] = {versions->scales[contrast->versions[PD_BASE].items[0]],
                             versions->scales[contrast->versions[PD_HEAD].items[0]]};
    pd_id *there = map_rows(&contrast->study, &contrast->neighbours);
    pd_id *back = map_rows(&contrast->neighbours, &contrast->study);
    PD_EACH (cause, contrast->comparison->causes.all) {
        if (there[cause->row] == PD_NONE) {
            continue;
        }
        struct pd_cause mapped = map_cause(cause, there, scales[PD_BASE]);
        cause->source =
            pd_find_cause_source(pd_study_chosen(&contrast->neighbours), &mapped, scales[PD_HEAD] / scales[PD_BASE]);
        cause->source.edited_row = back[cause->source.edited_row];
        if (cause->source.path_edit == PD_EDITED && cause->source.edited_row == PD_NONE) {
            cause->source.path_edit = PD_EDIT_UNKNOWN;
        }
        pd_cause_release(&mapped);
    }
    free(there);
    free(back);
    return true;
}

void pd_contrast_free(struct pd_contrast *contrast) {
    if (!contrast) {
        return;
    }
    pd_comparison_free(contrast->comparison);
    pd_study_release(&contrast->study);
    pd_study_release(&contrast->neighbours);
    for (int side = 0; side < 2; side++) {
        pd_run_set_release(&contrast->pools[side]);
        PD_RELEASE(contrast->versions[side]);
    }
    free(contrast->keys);
    free(contrast);
}
