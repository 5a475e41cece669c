#include "query/metrics.h"

#include "base/buffer.h"

/* If there is only one side, it serves as both. */
static const struct pd_run_set *set_of(const struct pd_study *study, int side) {
    return study->sides[study->side_count == 2 ? side : 0].set;
}

static const struct pd_profile *sum_of(const struct pd_study *study, int side) {
    return set_of(study, side)->sum;
}

static pd_metric_id if_in_every_run(const struct pd_study *study, int side, pd_metric_id metric) {
    return metric == PD_NONE || pd_run_lacking(set_of(study, side), metric) ? PD_NONE : metric;
}

static size_t find_pair(const struct pd_study *study, pd_metric_id base, pd_metric_id head) {
    size_t index = 0;
    while (index < study->metrics.count &&
           (study->metrics.items[index].ids[PD_BASE] != base || study->metrics.items[index].ids[PD_HEAD] != head)) {
        index++;
    }
    return index;
}

static size_t add_pair(struct pd_study *study, pd_metric_id base, pd_metric_id head) {
    size_t index = find_pair(study, base, head);
    if (index == study->metrics.count) {
        const struct pd_metric *a = &sum_of(study, PD_BASE)->metrics.items[base];
        const struct pd_metric *b = &sum_of(study, PD_HEAD)->metrics.items[head];
        PD_PUSH(study->metrics, (struct pd_study_metric){.name = a->name,
                                                         .unit = a->unit,
                                                         .kind = pd_noisier_kind(a->kind, b->kind),
                                                         .ids = {base, head},
                                                         .tested_on = index,
                                                         .is_calibrated = a->basis != PD_NONE && b->basis != PD_NONE,
                                                         .is_peak = a->combination == PD_COMBINE_PEAK});
    }
    return index;
}

static bool is_time(const struct pd_study *study, int side, pd_metric_id metric) {
    return sum_of(study, side)->metrics.items[metric].unit == PD_UNIT_NANOSECONDS &&
           !pd_run_lacking(set_of(study, side), metric);
}

/* The default if that is a time, else the first time, else PD_NONE. */
static pd_metric_id time_metric(const struct pd_study *study, int side) {
    pd_metric_id found = sum_of(study, side)->default_metric;
    for (pd_metric_id metric = 0; !is_time(study, side, found); found = metric++) {
        if (metric == sum_of(study, side)->metrics.count) {
            return PD_NONE;
        }
    }
    return found;
}

/* Pairs one side's metric with the other side's metric of the same name, or a time with another time. */
static bool choose(struct pd_study *study, int side, pd_metric_id metric, bool by_name_only) {
    if (if_in_every_run(study, side, metric) == PD_NONE) {
        return false;
    }
    const struct pd_metric *own = &sum_of(study, side)->metrics.items[metric];
    pd_metric_id other = if_in_every_run(study, !side, pd_profile_like_metric(sum_of(study, !side), own));
    if (other == PD_NONE && !by_name_only && own->unit == PD_UNIT_NANOSECONDS) {
        other = time_metric(study, !side);
    }
    if (other == PD_NONE) {
        return false;
    }
    study->chosen = add_pair(study, side == PD_BASE ? metric : other, side == PD_BASE ? other : metric);
    study->metrics.items[study->chosen].name = own->name;
    return true;
}

/* The metric that the query names, or else the default. */
static pd_metric_id wanted_metric(const struct pd_study *study, int side) {
    const struct pd_profile *sum = sum_of(study, side);
    return study->query.metric ? pd_profile_find_metric(sum, pd_text_of(study->query.metric)) : sum->default_metric;
}

static bool choose_wanted(struct pd_study *study) {
    pd_metric_id base = wanted_metric(study, PD_BASE);
    pd_metric_id head = wanted_metric(study, PD_HEAD);
    if (study->query.metric) {
        /* Within one format, different names mean different metrics: wall time is not CPU time. */
        bool by_name_only = strcmp(sum_of(study, PD_BASE)->format, sum_of(study, PD_HEAD)->format) == 0;
        return choose(study, PD_BASE, base, by_name_only) || choose(study, PD_HEAD, head, by_name_only);
    }
    if (choose(study, PD_BASE, base, true) || (is_time(study, PD_HEAD, head) && choose(study, PD_HEAD, head, true)) ||
        choose(study, PD_BASE, time_metric(study, PD_BASE), false) || choose(study, PD_HEAD, head, true)) {
        return true;
    }
    study->chosen = 0;
    return study->metrics.count > 0;
}

static bool has_cost(const struct pd_study *study, const struct pd_study_metric *metric) {
    return pd_metric_has_cost(&sum_of(study, PD_BASE)->metrics.items[metric->ids[PD_BASE]]) ||
           pd_metric_has_cost(&sum_of(study, PD_HEAD)->metrics.items[metric->ids[PD_HEAD]]);
}

/* Comparing 0 with 0 would let any regression pass. One side's cost is enough: it may be a new leak. */
static void avoid_default_without_cost(struct pd_study *study) {
    if (study->query.metric || has_cost(study, &study->metrics.items[study->chosen])) {
        return;
    }
    enum pd_unit unit = study->metrics.items[study->chosen].unit;
    for (size_t i = study->metrics.count; i-- > 0;) {
        const struct pd_study_metric *metric = &study->metrics.items[i];
        const struct pd_study_metric *best = &study->metrics.items[study->chosen];
        if (has_cost(study, metric) && (metric->unit == unit || best->unit != unit || !has_cost(study, best))) {
            study->chosen = i;
        }
    }
}

static bool check_every_run_has_it(const struct pd_study *study, int side, struct pd_error *error) {
    pd_metric_id wanted = wanted_metric(study, side);
    const struct pd_run *run = wanted == PD_NONE ? NULL : pd_run_lacking(set_of(study, side), wanted);
    if (!run) {
        return true;
    }
    PD_EACH (other, set_of(study, side)->runs) {
        if (pd_run_metric(other, wanted)->is_calibrated) {
            return pd_fail(error, "%s: unlike %s, it has no real length (measured run time). Try --metric", run->name,
                           other->name);
        }
    }
    const struct pd_metric *metrics = sum_of(study, side)->metrics.items;
    pd_buffer names = {0};
    for (pd_metric_id id = 0; id < run->metrics.count; id++) {
        if (run->metrics.items[id].is_present) {
            pd_add_metric_name(&names, &metrics[id]);
        }
    }
    pd_error_set(error, "%s: it lacks the metric '%s' that other runs of its side have; it has %s. Try --metric",
                 run->name, metrics[wanted].name, pd_buffer_string(&names));
    PD_RELEASE(names);
    return false;
}

static bool refuse(const struct pd_study *study, struct pd_error *error) {
    const char *wanted = study->query.metric;
    char *base = pd_profile_metric_names(sum_of(study, PD_BASE));
    char *head = pd_profile_metric_names(sum_of(study, PD_HEAD));
    if (wanted && strcmp(base, head) == 0) {
        pd_error_set(error, "there is no metric '%s'; the metrics are %s", wanted, base);
    } else if (wanted) {
        pd_error_set(error, "the sides do not share a metric '%s'; base has %s; head has %s", wanted, base, head);
    } else {
        pd_error_set(error,
                     "the sides share no metric; base has %s; head has %s. With --base-time and --head-time, they "
                     "compare as times",
                     base, head);
    }
    free(base);
    free(head);
    return false;
}

bool pd_choose_metrics(struct pd_study *study, struct pd_error *error) {
    if (!check_every_run_has_it(study, PD_BASE, error) || !check_every_run_has_it(study, PD_HEAD, error)) {
        return false;
    }
    for (pd_metric_id base = 0; base < sum_of(study, PD_BASE)->metrics.count; base++) {
        choose(study, PD_BASE, base, true);
    }
    if (!choose_wanted(study)) {
        return refuse(study, error);
    }
    avoid_default_without_cost(study);
    PD_EACH (metric, study->metrics) {
        size_t basis = find_pair(study, sum_of(study, PD_BASE)->metrics.items[metric->ids[PD_BASE]].basis,
                                 sum_of(study, PD_HEAD)->metrics.items[metric->ids[PD_HEAD]].basis);
        metric->tested_on = basis < study->metrics.count ? basis : metric->tested_on;
    }
    if (study->query.kind) {
        struct pd_study_metric *chosen = &study->metrics.items[study->chosen];
        chosen->kind = study->metrics.items[chosen->tested_on].kind = *study->query.kind;
    }
    return true;
}
