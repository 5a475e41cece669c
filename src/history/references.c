#include "history/references.h"

enum { FEWEST_VERSIONS = 8, WIDEST_WINDOW = 16 };

/* Shares of the run: how much must have changed, and how much must remain unchanged. */
static const double LEAST_CHANGED = 0.15;
static const double LEAST_LEFT = 0.3;

/* By series. The caller frees the array. */
static bool *find_changed(const struct pd_contrast_plan *plan) {
    size_t count = plan->versions->count;
    pd_ids sides[2] = {0};
    for (size_t i = 0; i < count / 4 && i < WIDEST_WINDOW; i++) {
        PD_PUSH(sides[PD_BASE], (pd_id)i);
        PD_PUSH(sides[PD_HEAD], (pd_id)(count - 1 - i));
    }
    bool *has_changed = PD_NEW(bool, plan->table->all.count);
    struct pd_error unused;
    struct pd_contrast *contrast = pd_contrast_new(plan, sides, NULL, &unused);
    if (!contrast) {
        return has_changed;
    }
    struct pd_comparison *comparison = pd_contrast_with_own_speed(contrast, plan);
    PD_EACH (cause, comparison->causes.all) {
        PD_EACH (part, cause->rows) {
            const struct pd_cost_series *series = pd_series_of(plan->table, PD_SELF, contrast->keys[part->row]);
            has_changed[series ? series - plan->table->all.items : 0] = true;
        }
    }
    pd_comparison_free(comparison);
    pd_contrast_free(contrast);
    return has_changed;
}

bool pd_drop_changed_references(struct pd_history *history, struct pd_comparison_options options) {
    if (history->versions.count < FEWEST_VERSIONS) {
        return false;
    }
    struct pd_series_table *table = &history->table;
    struct pd_versions whole = history->versions;
    whole.queried = whole.whole;
    whole.query = whole.whole.all->study.query;
    bool *has_changed = find_changed(&(struct pd_contrast_plan){&whole, &history->noise, table, options});
    double shares[] = {0, 0};
    size_t left = 0;
    for (size_t id = 1; id < table->self_end; id++) {
        shares[has_changed[id]] += table->all.items[id].share;
        left += !has_changed[id];
    }
    bool drops = shares[true] >= LEAST_CHANGED && shares[false] >= LEAST_LEFT &&
                 left >= 2 * history->parameters.least_references;
    for (size_t id = 1; drops && id < table->self_end; id++) {
        table->all.items[id].is_no_reference = has_changed[id];
    }
    free(has_changed);
    return drops;
}
