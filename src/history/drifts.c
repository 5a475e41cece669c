#include "history/drifts.h"

#include "history/levels.h"
#include "stats/student.h"

/* An error in the machines' speeds grows slowly too, so a noisy drift must be this many times the least jump. */
static const double NOISY_MARGIN = 5.0 / 3;
static const double LEAST_SCORE = 4;
static const double NEGLIGIBLE_SHARE = 1e-3;
enum { WIDEST_WINDOW = 8 };

/* By self series, then by version: whether its change there belongs to a jump or to a step's cause. */
static bool *find_explained(const struct pd_history *history) {
    size_t count = history->versions.count;
    bool *is_explained = PD_NEW(bool, history->table.self_end *count);
    for (size_t id = 1; id < history->table.self_end; id++) {
        PD_EACH (jump, history->table.all.items[id].jumps) {
            is_explained[id * count + jump->at] |= !jump->until;
        }
    }
    PD_EACH (step, history->steps) {
        PD_EACH (cause, step->contrast->comparison->causes.all) {
            for (size_t i = 0; history->parameters.is_exact && i < pd_count_leading_parts(cause, &cause->rows); i++) {
                pd_id key = step->contrast->keys[cause->rows.items[i].row];
                if (pd_series_of(&history->table, PD_SELF, key)) {
                    is_explained[history->table.ids[PD_SELF][key] * count + step->at] = true;
                }
            }
        }
    }
    return is_explained;
}

static double rise_at(const struct pd_cost_series *series, const bool *is_explained, size_t at) {
    return is_explained[at] ? 0 : series->levels[at] - series->levels[at - 1];
}

static struct pd_drift measure_drift(const struct pd_history *history, const struct pd_cost_series *series,
                                     const bool *is_explained) {
    const struct pd_versions *versions = &history->versions;
    struct pd_drift drift = {series->key, series->names[1], .to = versions->count - 1};
    for (size_t at = 1; at < versions->count; at++) {
        drift.estimate += rise_at(series, is_explained, at);
    }
    double negligible = NEGLIGIBLE_SHARE * drift.estimate;
    for (double sum = 0;
         drift.from + 1 < drift.to && (sum += rise_at(series, is_explained, drift.from + 1)) <= negligible;) {
        drift.from++;
    }
    for (double sum = 0; drift.from + 1 < drift.to && (sum += rise_at(series, is_explained, drift.to)) <= negligible;) {
        drift.to--;
    }
    drift.base = series->levels[drift.from];
    /* Exact counts have no noise, unless repeats disagree. */
    double variance = !history->parameters.is_exact
                          ? series->drift_variance
                          : series->run_variances[drift.from] / pd_version_runs(versions, drift.from) +
                                series->run_variances[drift.to] / pd_version_runs(versions, drift.to);
    drift.margin = sqrt(variance) * pd_student_critical(0.05, fmax(series->noise.degrees, 4));
    double least =
        pd_least_change(&history->parameters, drift.base, pd_overall_series(&history->table)->levels[drift.from]);
    bool counts = drift.estimate >= LEAST_SCORE * sqrt(variance) && drift.estimate > 0 &&
                  pd_reaches(drift.estimate, least * (history->parameters.is_exact ? 1 : NOISY_MARGIN));
    return counts ? drift : (struct pd_drift){0};
}

static void choose_versions(const struct pd_history *history, pd_ids sides[2]) {
    size_t from = SIZE_MAX;
    size_t to = 0;
    PD_EACH (drift, history->drifts) {
        from = drift->from < from ? drift->from : from;
        to = drift->to > to ? drift->to : to;
    }
    size_t width = history->parameters.is_exact ? 1 : (to - from) / 8 + 1;
    for (size_t i = 0; i < width && i < WIDEST_WINDOW; i++) {
        PD_PUSH(sides[PD_BASE], (pd_id)(from + i));
        PD_PUSH(sides[PD_HEAD], (pd_id)(to - i));
    }
}

/* `drifts` is by key. The cause that holds most of a drift gives it its name, if the drift is in a library or if such
 * drifts make up that cause. */
static void blame_cause(const struct pd_contrast *contrast, const struct pd_cause *cause, struct pd_drift **drifts) {
    double drifting = 0;
    PD_EACH (part, cause->rows) {
        pd_id key = contrast->keys[part->row];
        drifting += key != PD_NONE && drifts[key] ? fmin(part->change, drifts[key]->estimate) : 0;
    }
    PD_EACH (part, cause->rows) {
        pd_id key = contrast->keys[part->row];
        struct pd_drift *drift = key == PD_NONE ? NULL : drifts[key];
        if (drift && part->change > drift->estimate / 2 &&
            (!contrast->comparison->causes.is_own[part->row] || drifting >= 0.8 * cause->test.estimate)) {
            drift->key = contrast->keys[cause->row];
            drift->function = pd_row_text(&contrast->study, cause->row);
        }
    }
}

static int largest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_drift *a = left;
    const struct pd_drift *b = right;
    int order = PD_ORDER((float)b->estimate, (float)a->estimate);
    return order ? order : pd_function_compare(a->function, b->function);
}

static void join_by_function(struct pd_history *history) {
    struct pd_table index = {0};
    size_t kept = 0;
    pd_sort(history->drifts.items, history->drifts.count, sizeof *history->drifts.items, largest_first, NULL);
    PD_EACH (drift, history->drifts) {
        struct pd_drift *first = &history->drifts.items[pd_table_intern(&index, pd_key_of_number(drift->key, 0), kept)];
        if (first == history->drifts.items + kept) {
            history->drifts.items[kept++] = *drift;
            continue;
        }
        first->from = drift->from < first->from ? drift->from : first->from;
        first->to = drift->to > first->to ? drift->to : first->to;
        first->estimate += drift->estimate;
        first->margin = hypot(first->margin, drift->margin);
        first->base += drift->base;
        PD_PUSH(first->series, drift->series.items[0]);
        PD_RELEASE(drift->series);
    }
    history->drifts.count = kept;
    pd_sort(history->drifts.items, kept, sizeof *history->drifts.items, largest_first, NULL);
    pd_table_release(&index);
}

static bool name_drifts(struct pd_history *history, const struct pd_history_plan *plan, struct pd_error *error) {
    pd_ids sides[2] = {0};
    choose_versions(history, sides);
    struct pd_contrast_plan contrast = {&history->versions, &history->noise, &history->table, plan->options};
    history->drift_contrast = pd_contrast_new(&contrast, sides, NULL, error);
    if (!history->drift_contrast) {
        return false;
    }
    struct pd_drift **by_key = PD_NEW(struct pd_drift *, history->versions.queried.key_count);
    PD_EACH (drift, history->drifts) {
        by_key[drift->series.items[0]->key] = drift;
    }
    PD_EACH (cause, history->drift_contrast->comparison->causes.all) {
        if (cause->test.estimate > 0) {
            blame_cause(history->drift_contrast, cause, by_key);
        }
    }
    free(by_key);
    join_by_function(history);
    return true;
}

bool pd_find_drifts(struct pd_history *history, const struct pd_history_plan *plan, struct pd_error *error) {
    bool *is_explained = find_explained(history);
    for (size_t id = 1; id < history->table.self_end; id++) {
        const struct pd_cost_series *series = &history->table.all.items[id];
        struct pd_drift drift = measure_drift(history, series, is_explained + id * history->versions.count);
        /* A rise within one pair of versions was too small for a step, and did not creep. */
        if (drift.to > drift.from + 1) {
            PD_PUSH(drift.series, series);
            PD_PUSH(history->drifts, drift);
        }
    }
    free(is_explained);
    return !history->drifts.count || name_drifts(history, plan, error);
}
