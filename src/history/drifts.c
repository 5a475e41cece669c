#include "history/drifts.h"

#include "history/levels.h"
#include "stats/student.h"

/* An error in the estimated speeds can also grow slowly. So a drift in noisy costs must be this many times the smallest
 * jump that counts. */
static const double NOISY_MARGIN = 5.0 / 3;
static const double LEAST_SCORE = 4;
static const double NEGLIGIBLE_SHARE = 1e-3;
static const double MOST_OF_CAUSE = 0.8;
enum { WIDEST_WINDOW = 8 };

/* By series, then by version: whether its change there belongs to a jump or to a step. */
static bool *find_explained(const struct pd_history *history) {
    const struct pd_series_table *table = &history->table;
    size_t count = history->versions.count;
    bool *is_explained = PD_NEW(bool, table->all.count *count);
    for (size_t id = 1; id < table->all.count; id++) {
        PD_EACH (jump, table->all.items[id].jumps) {
            is_explained[id * count + jump->at] |= !jump->until;
        }
    }
    PD_EACH (step, history->steps) {
        for (size_t id = table->self_end; id < table->all.count; id++) {
            is_explained[id * count + step->at] = true;
        }
        PD_EACH (cause, step->contrast->comparison->causes.all) {
            for (size_t i = 0; history->parameters.is_exact && i < pd_count_leading_parts(cause, &cause->rows); i++) {
                pd_id key = step->contrast->keys[cause->rows.items[i].row];
                if (pd_series_of(table, PD_SELF, key)) {
                    is_explained[table->ids[PD_SELF][key] * count + step->at] = true;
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
    /* A rise between just two neighbouring versions is not gradual. It is only too small to be a step. */
    return counts && drift.to > drift.from + 1 ? drift : (struct pd_drift){0};
}

struct naming {
    const struct pd_series_table *table;
    const struct pd_contrast *contrast;
    struct pd_drift *drifts; /* by series; `estimate` is 0 for a series without a drift */
    bool *is_told;           /* by series: whether to report its drift */
};

/* Chooses versions from the start and from the end of the period that the drifts cover. False if there are no
 * drifts. */
static bool choose_versions(const struct pd_history *history, const struct pd_drift *drifts, pd_ids sides[2]) {
    size_t from = SIZE_MAX;
    size_t to = 0;
    for (const struct pd_drift *drift = drifts; drift < drifts + history->table.all.count; drift++) {
        from = drift->estimate > 0 && drift->from < from ? drift->from : from;
        to = drift->to > to ? drift->to : to;
    }
    size_t width = !to ? 0 : history->parameters.is_exact ? 1 : (to - from) / 8 + 1;
    for (size_t i = 0; i < width && i < WIDEST_WINDOW; i++) {
        PD_PUSH(sides[PD_BASE], (pd_id)(from + i));
        PD_PUSH(sides[PD_HEAD], (pd_id)(to - i));
    }
    return width;
}

static struct pd_drift *drift_of(const struct naming *naming, enum pd_scope scope, pd_id row) {
    const struct pd_cost_series *series = pd_series_of(naming->table, scope, naming->contrast->keys[row]);
    struct pd_drift *drift = series ? &naming->drifts[series - naming->table->all.items] : NULL;
    return drift && series->scope == scope && drift->estimate > 0 ? drift : NULL;
}

/* Attributes drifts to a cause. A drift in one of the cause's functions is reported under the cause's name if that
 * function is library code, or if such drifts make up most of the cause. If they are only a part of it and the cause's
 * total cost drifted too, the drift of the total is reported instead. */
static void blame_cause(const struct naming *naming, const struct pd_cause *cause) {
    double change = cause->test.estimate;
    double drifting = 0;
    PD_EACH (part, cause->rows) {
        const struct pd_drift *drift = drift_of(naming, PD_SELF, part->row);
        drifting += drift ? fmin(part->change, drift->estimate) : 0;
    }
    bool is_made_up = drifting >= MOST_OF_CAUSE * change;
    const struct pd_drift *total = is_made_up ? NULL : drift_of(naming, PD_TOTAL, cause->row);
    bool is_spread = total && MOST_OF_CAUSE * fmin(total->estimate, change) > drifting &&
                     fmin(total->estimate, change) >= fmax(total->estimate, change) / 2;
    if (is_spread) {
        naming->is_told[total - naming->drifts] = true;
    }
    PD_EACH (part, cause->rows) {
        struct pd_drift *drift = drift_of(naming, PD_SELF, part->row);
        if (!drift || part->change <= drift->estimate / 2) {
            continue;
        }
        naming->is_told[drift - naming->drifts] = !is_spread;
        if (is_made_up || !naming->contrast->comparison->causes.is_own[part->row]) {
            drift->key = naming->contrast->keys[cause->row];
            drift->function = pd_row_text(&naming->contrast->study, cause->row);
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

static void name_drifts(struct pd_history *history, struct pd_drift *drifts) {
    const struct pd_series_table *table = &history->table;
    struct naming naming = {table, history->drift_contrast, drifts, PD_NEW(bool, table->all.count)};
    memset(naming.is_told, true, table->self_end * sizeof(bool));
    PD_EACH (cause, history->drift_contrast->comparison->causes.all) {
        if (cause->test.estimate > 0) {
            blame_cause(&naming, cause);
        }
    }
    for (size_t id = 1; id < table->all.count; id++) {
        if (naming.is_told[id] && drifts[id].estimate > 0) {
            PD_PUSH(drifts[id].series, &table->all.items[id]);
            PD_PUSH(history->drifts, drifts[id]);
        }
    }
    free(naming.is_told);
    join_by_function(history);
}

bool pd_find_drifts(struct pd_history *history, const struct pd_history_plan *plan, struct pd_error *error) {
    bool *is_explained = find_explained(history);
    struct pd_drift *drifts = PD_NEW(struct pd_drift, history->table.all.count);
    for (size_t id = 1; id < history->table.all.count; id++) {
        drifts[id] = measure_drift(history, &history->table.all.items[id], is_explained + id * history->versions.count);
    }
    free(is_explained);
    pd_ids sides[2] = {0};
    bool has_drifts = choose_versions(history, drifts, sides);
    struct pd_contrast_plan contrast = {&history->versions, &history->noise, &history->table, plan->options};
    history->drift_contrast = has_drifts ? pd_contrast_new(&contrast, sides, NULL, error) : NULL;
    if (history->drift_contrast) {
        name_drifts(history, drifts);
    }
    free(drifts);
    return !has_drifts || history->drift_contrast;
}
