#include "runs/metrics.h"

#include "base/buffer.h"

pd_id pd_default_metric(const struct pd_profile *profile) {
    if (profile->default_metric != PD_NONE) {
        return profile->default_metric;
    }
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        if (profile->metrics.items[metric].unit == PD_UNIT_NANOSECONDS) {
            return metric;
        }
    }
    return 0;
}

void pd_calibrate(struct pd_profile *run) {
    pd_id basis = pd_default_metric(run);
    double total = run->length_ns > 0 ? pd_metric_total(&run->metrics.items[basis]) : 0;
    if (!(total > 0) || !isfinite(run->length_ns / total)) {
        return;
    }
    pd_id namesake = pd_profile_find_metric(run, pd_text_of("time"));
    if (namesake != PD_NONE) {
        free(run->metrics.items[namesake].name);
        run->metrics.items[namesake].name = pd_text_copy(pd_text_of("raw-time"));
    }
    bool is_exact = run->metrics.items[basis].kind == PD_KIND_EXACT;
    enum pd_kind kind = is_exact ? PD_KIND_TRACED : run->metrics.items[basis].kind;
    pd_id time = pd_profile_metric(run, pd_text_of("time"), PD_UNIT_NANOSECONDS, kind);
    pd_metric_scale(&run->metrics.items[time], &run->metrics.items[basis], run->length_ns / total);
    run->metrics.items[time].basis = basis;
    run->default_metric = is_exact ? basis : time;
}

pd_id pd_find_like_metric(const struct pd_profile *run, const struct pd_metric *model) {
    pd_id metric = pd_profile_find_metric(run, pd_text_of(model->name));
    return metric != PD_NONE && run->metrics.items[metric].unit == model->unit ? metric : PD_NONE;
}

void pd_scale_to_periods(struct pd_profile *run, const struct pd_profile *reference) {
    struct pd_text event = pd_metadata_get(&run->metadata, PD_KEY_EVENT);
    struct pd_text other_event = pd_metadata_get(&reference->metadata, PD_KEY_EVENT);
    if (event.size && other_event.size && !pd_text_equal(event, other_event)) {
        return;
    }
    PD_EACH (model, reference->metrics) {
        pd_id id = model->counts_periods && model->period > 0 ? pd_find_like_metric(run, model) : PD_NONE;
        struct pd_metric *metric = id == PD_NONE ? NULL : &run->metrics.items[id];
        if (metric && metric->counts_periods && metric->period > 0 && metric->period != model->period) {
            pd_metric_scale(metric, metric, metric->period / model->period);
        }
    }
}

char *pd_metric_names(const struct pd_profile *profile) {
    pd_buffer names = {0};
    PD_EACH (metric, profile->metrics) {
        pd_buffer_format(&names, "%s%s (%s)", names.count ? ", " : "", metric->name, pd_unit_name(metric->unit));
    }
    pd_buffer_string(&names);
    return names.items;
}

static size_t find_pair(const struct pd_study *study, pd_id base, pd_id head) {
    size_t index = 0;
    while (index < study->metrics.count &&
           (study->metrics.items[index].ids[PD_BASE] != base || study->metrics.items[index].ids[PD_HEAD] != head)) {
        index++;
    }
    return index;
}

static size_t add_pair(struct pd_study *study, const struct pd_profile *const firsts[2], pd_id base, pd_id head) {
    size_t index = find_pair(study, base, head);
    if (index == study->metrics.count) {
        const struct pd_metric *a = &firsts[PD_BASE]->metrics.items[base];
        const struct pd_metric *b = &firsts[PD_HEAD]->metrics.items[head];
        bool is_sampled = a->kind == PD_KIND_SAMPLED || b->kind == PD_KIND_SAMPLED;
        enum pd_kind noisier = is_sampled ? PD_KIND_SAMPLED : PD_KIND_TRACED;
        PD_PUSH(study->metrics, (struct pd_study_metric){.name = a->name,
                                                         .unit = a->unit,
                                                         .kind = a->kind == b->kind ? a->kind : noisier,
                                                         .ids = {base, head},
                                                         .tested_on = index,
                                                         .is_calibrated = a->basis != PD_NONE && b->basis != PD_NONE});
    }
    return index;
}

/* The default if that is a time, else the first time, else PD_NONE. */
static pd_id time_metric(const struct pd_profile *profile) {
    pd_id found = pd_default_metric(profile);
    for (pd_id metric = 0; profile->metrics.items[found].unit != PD_UNIT_NANOSECONDS; found = metric++) {
        if (metric == profile->metrics.count) {
            return PD_NONE;
        }
    }
    return found;
}

/* Pairs one side's metric with its namesake, or a time with a time. */
static bool choose(struct pd_study *study, const struct pd_profile *const firsts[2], int side, pd_id metric,
                   bool by_name_only) {
    if (metric == PD_NONE) {
        return false;
    }
    const struct pd_metric *own = &firsts[side]->metrics.items[metric];
    pd_id other = pd_find_like_metric(firsts[!side], own);
    if (other == PD_NONE && !by_name_only && own->unit == PD_UNIT_NANOSECONDS) {
        other = time_metric(firsts[!side]);
    }
    if (other == PD_NONE) {
        return false;
    }
    study->chosen = add_pair(study, firsts, side == PD_BASE ? metric : other, side == PD_BASE ? other : metric);
    study->metrics.items[study->chosen].name = own->name;
    return true;
}

static bool choose_named(struct pd_study *study, const struct pd_profile *const firsts[2], const char *name) {
    /* Within one format, two names are two things: wall time is not CPU time. */
    bool by_name_only = strcmp(firsts[PD_BASE]->format, firsts[PD_HEAD]->format) == 0;
    return choose(study, firsts, PD_BASE, pd_profile_find_metric(firsts[PD_BASE], pd_text_of(name)), by_name_only) ||
           choose(study, firsts, PD_HEAD, pd_profile_find_metric(firsts[PD_HEAD], pd_text_of(name)), by_name_only);
}

static bool choose_default(struct pd_study *study, const struct pd_profile *const firsts[2]) {
    pd_id defaults[2] = {pd_default_metric(firsts[PD_BASE]), pd_default_metric(firsts[PD_HEAD])};
    if (choose(study, firsts, PD_BASE, defaults[PD_BASE], true) ||
        (firsts[PD_HEAD]->metrics.items[defaults[PD_HEAD]].unit == PD_UNIT_NANOSECONDS &&
         choose(study, firsts, PD_HEAD, defaults[PD_HEAD], true)) ||
        choose(study, firsts, PD_BASE, time_metric(firsts[PD_BASE]), false) ||
        choose(study, firsts, PD_HEAD, defaults[PD_HEAD], true)) {
        return true;
    }
    study->chosen = 0;
    return study->metrics.count > 0;
}

static bool refuse(const struct pd_study *study, const struct pd_profile *const firsts[2], const char *wanted,
                   struct pd_error *error) {
    char *base = pd_metric_names(firsts[PD_BASE]);
    char *head = pd_metric_names(firsts[PD_HEAD]);
    if (wanted && (study->side_count == 1 || strcmp(base, head) == 0)) {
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

bool pd_choose_metrics(struct pd_study *study, const struct pd_profile *const firsts[2], const char *wanted,
                       struct pd_error *error) {
    for (pd_id base = 0; base < firsts[PD_BASE]->metrics.count; base++) {
        choose(study, firsts, PD_BASE, base, true);
    }
    if (!(wanted ? choose_named(study, firsts, wanted) : choose_default(study, firsts))) {
        return refuse(study, firsts, wanted, error);
    }
    PD_EACH (metric, study->metrics) {
        size_t basis = find_pair(study, firsts[PD_BASE]->metrics.items[metric->ids[PD_BASE]].basis,
                                 firsts[PD_HEAD]->metrics.items[metric->ids[PD_HEAD]].basis);
        metric->tested_on = basis < study->metrics.count ? basis : metric->tested_on;
    }
    return true;
}
