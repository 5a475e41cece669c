#include "read/perf_events.h"

/* While reading, the count of all records is the first metric; it takes its place at the end afterwards. */
enum { RECORDS = 0 };

static bool is_modifiers(struct pd_text text) {
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr("ukhIGHpPSDWebR", text.data[i])) {
            return false;
        }
    }
    return true;
}

struct pd_text pd_perf_event_name(struct pd_text event) {
    struct pd_text name;
    struct pd_text rest;
    if (pd_text_split_last(event, ":", &name, &rest) && is_modifiers(rest)) {
        event = name;
    }
    struct pd_text terms;
    if (!pd_text_split(event, "/", &name, &rest) || !pd_text_split_last(rest, "/", &terms, NULL)) {
        return event;
    }
    struct pd_text first = terms;
    pd_text_split(terms, ",", &first, NULL);
    if (first.size && !pd_text_contains(first, "=")) {
        /* `cpu_core/cycles:u/` names the unit first, and may keep its modifiers inside. */
        return pd_text_split_last(first, ":", &name, &rest) && is_modifiers(rest) ? name : first;
    }
    /* `cpu/event=0x3c/` has no other name than its terms. */
    bool is_raw = pd_text_starts(first, "event=") || pd_text_starts(first, "config=");
    return is_raw ? pd_text_between(event.data, pd_text_end(terms) + 1) : name;
}

pd_id pd_perf_event_metric(struct pd_reading *reading, struct pd_text event, bool has_periods) {
    pd_profile_metric(reading->profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    struct pd_text name = reading->options->detail.text ? event : pd_perf_event_name(event);
    bool is_time = has_periods && (pd_text_is(name, "cpu-clock") || pd_text_is(name, "task-clock"));
    if (!name.size) {
        name = pd_text_of(has_periods ? "period" : "samples");
    }
    return pd_reading_metric(reading, name, is_time ? PD_UNIT_NANOSECONDS : PD_UNIT_COUNT, PD_KIND_SAMPLED);
}

void pd_perf_events_add(struct pd_profile *profile, struct pd_new_sample record, pd_id metric, double period) {
    if (metric != RECORDS) {
        struct pd_metric *event = &profile->metrics.items[metric];
        event->period = event->sample_count == 0 || event->period == period ? period : 0;
        event->sample_count++;
    }
    record.values = (struct pd_value[]){{RECORDS, 1}, {metric, period > 0 ? period : 1}};
    record.value_count = metric == RECORDS ? 1 : 2;
    pd_profile_add_sample(profile, record);
}

bool pd_perf_events_finish(struct pd_reading *reading) {
    struct pd_profile *profile = reading->profile;
    if (profile->metrics.count < 2) {
        return true;
    }
    struct pd_metric *metrics = profile->metrics.items;
    struct pd_metric records = metrics[RECORDS];
    size_t events = profile->metrics.count - 1;
    memmove(metrics, metrics + 1, events * sizeof *metrics);
    if (events == 1) {
        pd_metadata_set(&profile->metadata, PD_KEY_EVENT, pd_text_of(metrics[0].name));
        records.period = metrics[0].period;
        records.counts_periods = true;
    }
    metrics[events] = records;
    profile->default_metric = 0;
    for (size_t i = events; i-- > 0;) {
        if (metrics[i].unit == PD_UNIT_NANOSECONDS) {
            profile->default_metric = (pd_id)i;
        }
    }
    /* A count of cpu-clock records under the name `cpu-clock` would pass for a time. */
    if (events == 1 && metrics[0].period == 0 && pd_metric_total(&metrics[0]) == metrics[0].sample_count) {
        pd_metric_release(&metrics[0]);
        metrics[0] = records;
        profile->metrics.count = 1;
    }
    return true;
}
