#include "history/steps.h"

#include "history/support.h"

/* The most versions that are compared on each side of a step. */
enum { WIDEST_WINDOW = 16 };

/* The window ends where the step's largest function has drifted by this share of its jump. */
static const double MOST_DRIFT_IN_WINDOW = 0.1;

/* A later cause undoes an earlier one if their sizes cancel to within this share, or within their confidence
 * intervals. */
static const double UNDOING_CLOSENESS = 0.25;

/* A step can have biased the scales only if this share of the run changed outside its largest function. */
static const double LEAST_BROAD_SHARE = 0.02;

struct found_jump {
    struct pd_jump *jump;
    size_t series;
};

static int surest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct found_jump *a = left;
    const struct found_jump *b = right;
    int order = PD_ORDER(b->jump->score, a->jump->score);
    return order ? order : a->series == b->series ? PD_ORDER(a->jump->at, b->jump->at) : PD_ORDER(a->series, b->series);
}

static struct pd_key key_of(size_t at, size_t until) {
    return pd_key_of_ids((uint32_t)at, (uint32_t)until, 0);
}

static struct pd_table index_steps(const pd_steps *steps) {
    struct pd_table index = {0};
    for (size_t id = 0; id < steps->count; id++) {
        pd_table_intern(&index, key_of(steps->items[id].at, steps->items[id].until), id);
    }
    return index;
}

static pd_id nearest_step(const struct pd_table *index, const struct pd_jump *jump) {
    pd_id id = pd_table_find(index, key_of(jump->at, jump->until));
    for (size_t distance = 1; id == PD_NONE && !jump->until && distance <= jump->range[1] - jump->range[0];
         distance++) {
        id = jump->at + distance <= jump->range[1] ? pd_table_find(index, key_of(jump->at + distance, 0)) : PD_NONE;
        if (id == PD_NONE && jump->range[0] + distance <= jump->at) {
            id = pd_table_find(index, key_of(jump->at - distance, 0));
        }
    }
    return id;
}

static pd_id add_step(pd_steps *steps, struct pd_table *index, struct pd_step step) {
    pd_id id = pd_table_intern(index, key_of(step.at, step.until), steps->count);
    if (id == steps->count) {
        PD_PUSH(*steps, step);
    }
    return id;
}

void pd_gather_jumps(pd_steps *steps, struct pd_series_table *table, size_t first_series, size_t end_series) {
    PD_ARRAY(struct found_jump) found = {0};
    for (size_t series = first_series; series < end_series; series++) {
        PD_EACH (jump, table->all.items[series].jumps) {
            PD_PUSH(found, (struct found_jump){jump, series});
        }
    }
    pd_sort(found.items, found.count, sizeof *found.items, surest_first, NULL);
    struct pd_table index = index_steps(steps);
    PD_EACH (each, found) {
        struct pd_jump *jump = each->jump;
        struct pd_step step = {jump->at, jump->until, table->all.items[each->series].scope == PD_SELF};
        jump->step = nearest_step(&index, jump);
        jump->step = jump->step == PD_NONE ? add_step(steps, &index, step) : jump->step;
    }
    pd_table_release(&index);
    PD_RELEASE(found);
}

void pd_add_other_steps(pd_steps *steps, const struct pd_history *history, const struct pd_history_plan *plan) {
    struct pd_table index = index_steps(steps);
    const double *overalls = pd_overall_series(&history->table)->costs;
    for (size_t id = 0; history->parameters.is_exact && id < history->table.all.count; id++) {
        const double *levels = history->table.all.items[id].levels;
        for (size_t at = 1; at < plan->count; at++) {
            double change = fabs(levels[at] - levels[at - 1]);
            if (change > 0 && pd_reaches(change, history->parameters.least_share * fabs(overalls[at - 1]))) {
                add_step(steps, &index, (struct pd_step){at});
            }
        }
    }
    if (plan->judges_newest) {
        add_step(steps, &index, (struct pd_step){plan->count - 1});
    }
    pd_table_release(&index);
}

struct explaining {
    struct pd_history *history;
    const struct pd_history_plan *plan;
    bool *is_boundary; /* by version: a lasting step of self costs comes just before it */
    pd_ids *series;    /* by step: the series that have a jump in it */
};

static bool is_typical(const struct explaining *explaining, const pd_ids *ids, size_t version) {
    PD_EACH (id, *ids) {
        const struct pd_cost_series *series = &explaining->history->table.all.items[*id];
        if (series->scope == PD_SELF && pd_is_off_level(series, version)) {
            return false;
        }
    }
    return true;
}

/* Judged by the step's largest function. */
static bool has_drifted(const struct explaining *explaining, const pd_ids *ids, size_t at, size_t version) {
    const double *levels = ids->count ? explaining->history->table.all.items[ids->items[0]].levels : NULL;
    return levels && levels[at] != levels[at - 1] &&
           fabs(levels[version] - levels[version < at ? at - 1 : at]) >
               MOST_DRIFT_IN_WINDOW * fabs(levels[at] - levels[at - 1]) &&
           !explaining->is_boundary[version < at ? version + 1 : version];
}

static void choose_versions(const struct explaining *explaining, const struct pd_step *step, pd_id id,
                            pd_ids sides[2]) {
    const pd_ids *series = &explaining->series[id];
    size_t most = explaining->history->parameters.is_exact ? 1 : WIDEST_WINDOW;
    size_t end = step->until ? step->until : explaining->plan->count;
    sides[PD_BASE] = sides[PD_HEAD] = (pd_ids){0};
    size_t first = step->at - 1;
    while (first && !step->until && most > 1 && !is_typical(explaining, series, first)) {
        first--;
    }
    PD_PUSH(sides[PD_BASE], (pd_id)first);
    for (size_t at = first; at && sides[PD_BASE].count < most && !explaining->is_boundary[at]; at--) {
        if (!step->until && has_drifted(explaining, series, step->at, at - 1)) {
            break;
        }
        if (is_typical(explaining, series, at - 1)) {
            PD_PUSH(sides[PD_BASE], (pd_id)at - 1);
        }
    }
    PD_PUSH(sides[PD_HEAD], (pd_id)step->at);
    for (size_t at = step->at + 1; at < end && sides[PD_HEAD].count < most && !explaining->is_boundary[at]; at++) {
        if (!step->until && has_drifted(explaining, series, step->at, at)) {
            break;
        }
        if (step->until || is_typical(explaining, series, at)) {
            PD_PUSH(sides[PD_HEAD], (pd_id)at);
        }
    }
}

void pd_step_release(struct pd_step *step) {
    pd_contrast_free(step->contrast);
    free(step->causes);
    step->contrast = NULL;
    step->causes = NULL;
}

static bool compare(const struct explaining *explaining, struct pd_step *step, pd_id id,
                    const struct pd_source_plan *source, bool *is_real, struct pd_error *error) {
    struct pd_history *history = explaining->history;
    pd_ids sides[2];
    choose_versions(explaining, step, id, sides);
    pd_step_release(step);
    struct pd_contrast_plan plan = {&history->versions, &history->noise, &history->table, explaining->plan->options,
                                    explaining->series[id]};
    step->contrast = pd_contrast_new(&plan, sides, source, error);
    *is_real = step->contrast && pd_keep_supported(step, id, history);
    return step->contrast != NULL;
}

/* Looking up source code is slow, so it is done only for steps that prove real. */
static bool explain(const struct explaining *explaining, struct pd_step *step, pd_id id, bool *is_real,
                    struct pd_error *error) {
    struct pd_history *history = explaining->history;
    if (!compare(explaining, step, id, NULL, is_real, error)) {
        return false;
    }
    if (!*is_real) {
        return true;
    }
    const struct pd_source_plan *source = step->contrast->versions[PD_BASE].items[0] + 1 == step->at
                                              ? explaining->plan->find_source(explaining->plan->context, step->at)
                                              : NULL;
    bool is_exact = history->parameters.is_exact;
    bool done = is_exact ? !source || compare(explaining, step, id, source, is_real, error)
                         : pd_contrast_add_source(step->contrast, &history->versions, source, error);
    if (done) {
        pd_warnings_take(&history->warnings,
                         &(is_exact ? &step->contrast->study : &step->contrast->neighbours)->warnings);
    }
    return done;
}

static int in_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_step *a = left;
    const struct pd_step *b = right;
    return a->at == b->at ? PD_ORDER(a->until, b->until) : PD_ORDER(a->at, b->at);
}

struct open_cause {
    struct pd_step_cause *facts;
    struct pd_test test;
};

/* Marks a cause as undone if the next cause in the same function is its opposite. */
static void find_undone(struct pd_history *history) {
    struct open_cause *latest = PD_NEW(struct open_cause, history->versions.queried.key_count);
    PD_EACH (step, history->steps) {
        const struct pd_causes *causes = &step->contrast->comparison->causes;
        for (size_t i = 0; i < causes->all.count; i++) {
            pd_id key = step->contrast->keys[causes->all.items[i].row];
            struct pd_test test = causes->all.items[i].test;
            if (key == PD_NONE) {
                continue;
            }
            struct pd_test earlier = latest[key].test;
            bool undoes = earlier.estimate * test.estimate < 0 &&
                          fabs(earlier.estimate + test.estimate) <=
                              fmax(UNDOING_CLOSENESS * fabs(earlier.estimate), hypot(earlier.margin, test.margin));
            if (undoes) {
                latest[key].facts->undone_at = step->at;
            }
            latest[key] = undoes ? (struct open_cause){0} : (struct open_cause){&step->causes[i], test};
        }
    }
    free(latest);
}

static struct explaining start_explaining(const pd_steps *steps, struct pd_history *history,
                                          const struct pd_history_plan *plan) {
    struct explaining explaining = {history, plan, PD_NEW(bool, plan->count), PD_NEW(pd_ids, steps->count)};
    PD_EACH (step, *steps) {
        explaining.is_boundary[step->at] |= step->is_from_self && !step->until;
    }
    for (pd_id id = 1; id < history->table.all.count; id++) {
        PD_EACH (jump, history->table.all.items[id].jumps) {
            PD_PUSH(explaining.series[jump->step], id);
        }
    }
    return explaining;
}

static void stop_explaining(struct explaining *explaining, size_t step_count) {
    for (size_t id = 0; id < step_count; id++) {
        PD_RELEASE(explaining->series[id]);
    }
    free(explaining->is_boundary);
    free(explaining->series);
}

/* Whether several functions jumped, or a large subtree. */
static bool is_broad(const struct explaining *explaining, pd_id id, size_t at) {
    const struct pd_series_table *table = &explaining->history->table;
    double largest = 0;
    double largest_self = 0;
    PD_EACH (each, explaining->series[id]) {
        PD_EACH (jump, table->all.items[*each].jumps) {
            double size = jump->step == id ? fabs(jump->size) : 0;
            largest = fmax(largest, size);
            largest_self = fmax(largest_self, *each < table->self_end ? size : 0);
        }
    }
    return largest - largest_self >= LEAST_BROAD_SHARE * fabs(pd_overall_series(table)->costs[at - 1]);
}

static bool is_near_correction(const double *factors, size_t count, size_t at) {
    size_t first = at > WIDEST_WINDOW ? at - WIDEST_WINDOW : 0;
    for (size_t version = first + 1; version < count && version < at + WIDEST_WINDOW; version++) {
        if (factors[version] != factors[first]) {
            return true;
        }
    }
    return false;
}

double *pd_find_speed_errors(const pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan) {
    struct explaining explaining = start_explaining(steps, history, plan);
    double *factors = PD_NEW(double, plan->count);
    for (size_t version = 0; version < plan->count; version++) {
        factors[version] = 1;
    }
    bool any = false;
    for (pd_id id = 0; id < steps->count; id++) {
        struct pd_step step = steps->items[id];
        struct pd_error unused; /* pd_explain_steps meets the same error and reports it */
        bool is_real = false;
        /* Total costs may give one change as several steps near each other. */
        bool is_new = step.is_from_self || !is_near_correction(factors, plan->count, step.at);
        if (is_new && is_broad(&explaining, id, step.at) && compare(&explaining, &step, id, NULL, &is_real, &unused) &&
            is_real) {
            struct pd_contrast_plan contrast = {&history->versions, &history->noise, &history->table, plan->options};
            double factor = pd_contrast_speed_error(step.contrast, &contrast);
            for (size_t version = step.at; version < (step.until ? step.until : plan->count); version++) {
                factors[version] *= factor;
            }
            any |= factor != 1;
        }
        pd_step_release(&step);
    }
    stop_explaining(&explaining, steps->count);
    if (!any) {
        free(factors);
    }
    return any ? factors : NULL;
}

bool pd_explain_steps(pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan,
                      struct pd_error *error) {
    struct explaining explaining = start_explaining(steps, history, plan);
    bool done = true;
    for (pd_id id = 0; id < steps->count; id++) {
        struct pd_step *step = &steps->items[id];
        bool is_real = false;
        done = done && explain(&explaining, step, id, &is_real, error);
        if (is_real) {
            pd_steps *list = step->until ? &history->reverted : &history->steps;
            PD_PUSH(*list, *step);
        } else if (plan->judges_newest && step->at + 1 == plan->count) {
            history->no_step = *step;
        } else {
            pd_step_release(step);
        }
    }
    pd_sort(history->steps.items, history->steps.count, sizeof *steps->items, in_order, NULL);
    pd_sort(history->reverted.items, history->reverted.count, sizeof *steps->items, in_order, NULL);
    if (done) {
        find_undone(history);
    }
    if (done && plan->judges_newest) {
        history->newest = history->no_step.contrast ? &history->no_step : &PD_LAST(history->steps);
    }
    stop_explaining(&explaining, steps->count);
    return done;
}
