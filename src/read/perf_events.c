#include "read/perf_events.h"

#include "base/bounds.h"
#include "read/perf_event_names.h"

/* While reading, the first metric counts all records. pd_perf_events_finish moves it to the end. */
enum { RECORDS = 0 };

static bool is_clock(struct pd_text name) {
    return pd_text_is(name, "cpu-clock") || pd_text_is(name, "task-clock");
}

pd_id pd_perf_event_metric(struct pd_reading *reading, struct pd_text event, bool has_periods) {
    pd_profile_metric(reading->profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    struct pd_text name = reading->options->detail.text ? event : pd_perf_event_parts(event).name;
    /* For these events, the period is the time spent waiting or running. */
    bool is_measured = has_periods && (pd_text_is(name, PD_PERF_OFF_CPU) || pd_text_starts(name, "sched:sched_stat_"));
    bool is_time = is_measured || (has_periods && is_clock(name));
    return pd_reading_metric(reading, name.size ? event : pd_text_of(has_periods ? "period" : "samples"),
                             is_time ? PD_UNIT_NANOSECONDS : PD_UNIT_COUNT,
                             is_measured ? PD_KIND_TRACED : PD_KIND_SAMPLED);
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

static struct pd_perf_event_parts parts_of(const struct pd_profile *profile, pd_id metric) {
    return pd_perf_event_parts(pd_text_of(profile->metrics.items[metric].name));
}

/* Sorts the broadest spelling first, whatever the order in the file. */
static int compare_breadths(const void *first, const void *second, void *context) {
    const struct pd_profile *profile = context;
    pd_id ids[] = {*(const pd_id *)first, *(const pd_id *)second};
    const char *a = profile->metrics.items[ids[0]].name;
    const char *b = profile->metrics.items[ids[1]].name;
    int order =
        PD_ORDER(pd_perf_event_breadth(parts_of(profile, ids[1])), pd_perf_event_breadth(parts_of(profile, ids[0])));
    order = order ? order : PD_ORDER(strlen(a), strlen(b));
    return order ? order : strcmp(a, b);
}

/* Whether both metrics count the same occurrences. A metric with a single record is not taken as a second count. */
static bool count_twice(const struct pd_profile *profile, pd_id a, pd_id b) {
    return profile->metrics.items[a].sample_count > 1 && profile->metrics.items[b].sample_count > 1 &&
           pd_perf_events_overlap(parts_of(profile, a), parts_of(profile, b));
}

/* Keeps a set of spellings of one event that do not overlap, so that nothing is counted twice. */
static void keep_disjoint(const struct pd_profile *profile, pd_ids *metrics) {
    pd_sort(metrics->items, metrics->count, sizeof(pd_id), compare_breadths, profile);
    size_t kept = 0;
    PD_EACH (metric, *metrics) {
        bool overlaps = false;
        for (size_t i = 0; i < kept; i++) {
            overlaps |= count_twice(profile, *metric, metrics->items[i]);
        }
        metrics->items[kept] = *metric;
        kept += !overlaps;
    }
    metrics->count = kept;
}

static void add_column(pd_doubles *sum, const pd_doubles *costs) {
    for (size_t row = 0; row < costs->count; row++) {
        pd_column_add(sum, row, costs->items[row]);
    }
}

/* The metric with the event's plain name: one of `metrics` renamed, or their sum. PD_NONE with an error. */
static pd_id name_event(struct pd_reading *reading, const pd_ids *metrics) {
    struct pd_profile *profile = reading->profile;
    struct pd_metric first = profile->metrics.items[metrics->items[0]];
    struct pd_text name = parts_of(profile, metrics->items[0]).name;
    pd_id namesake = pd_profile_find_metric(profile, name);
    if (namesake != PD_NONE && namesake != metrics->items[0]) {
        return metrics->items[0];
    }
    if (metrics->count == 1) {
        profile->metrics.items[metrics->items[0]].name = pd_text_copy(name);
        free(first.name);
        return metrics->items[0];
    }
    pd_id id = pd_reading_metric(reading, name, first.unit, first.kind);
    for (size_t i = id == namesake; id != PD_NONE && i < metrics->count; i++) {
        struct pd_metric *sum = &profile->metrics.items[id];
        const struct pd_metric *part = &profile->metrics.items[metrics->items[i]];
        add_column(&sum->sample_costs, &part->sample_costs);
        add_column(&sum->occurrence_costs, &part->occurrence_costs);
        sum->period = !i || sum->period == part->period ? part->period : 0;
        sum->sample_count += part->sample_count;
    }
    return id;
}

/* Gives the metric of each event, in order of appearance. The FlameGraph drop-ins keep every spelling as it is. */
static bool name_events(struct pd_reading *reading, pd_ids *events) {
    const struct pd_profile *profile = reading->profile;
    size_t count = profile->metrics.count;
    bool is_named[PD_MAX_METRICS] = {false};
    pd_ids spellings = {0};
    bool done = true;
    for (pd_id first = RECORDS + 1; first < count && done; first++) {
        struct pd_text name = parts_of(profile, first).name;
        if (profile->detail.text) {
            PD_PUSH(*events, first);
        } else if (!is_named[first]) {
            spellings.count = 0;
            PD_PUSH(spellings, first);
            for (pd_id other = first + 1; other < count; other++) {
                if (!is_named[other] && pd_text_equal(parts_of(profile, other).name, name)) {
                    PD_PUSH(spellings, other);
                    is_named[other] = true;
                }
            }
            keep_disjoint(profile, &spellings);
            PD_PUSH(*events, name_event(reading, &spellings));
            done = PD_LAST(*events) != PD_NONE;
        }
    }
    PD_RELEASE(spellings);
    return done;
}

/* The first clock, or else the first event. Off-CPU time is only recorded in addition to another event. */
static pd_id choose_default(const struct pd_profile *profile, const pd_ids *events) {
    pd_id best = PD_NONE;
    int best_rank = -1;
    PD_EACH (event, *events) {
        const struct pd_metric *metric = &profile->metrics.items[*event];
        bool is_time = metric->unit == PD_UNIT_NANOSECONDS;
        int rank = is_time && is_clock(pd_text_of(metric->name)) ? 2 : strcmp(metric->name, PD_PERF_OFF_CPU) != 0;
        if (rank > best_rank) {
            best = *event;
            best_rank = rank;
        }
    }
    return best;
}

static void list_records_last(struct pd_profile *profile) {
    struct pd_metric *metrics = profile->metrics.items;
    struct pd_metric records = metrics[RECORDS];
    size_t last = profile->metrics.count - 1;
    memmove(metrics, metrics + 1, last * sizeof *metrics);
    metrics[last] = records;
    profile->default_metric--;
    /* A count of records under the name `cpu-clock` would be mistaken for a time. */
    if (last == 1 && metrics[0].period == 0 && pd_metric_total(&metrics[0]) == metrics[0].sample_count) {
        pd_metric_release(&metrics[0]);
        metrics[0] = records;
        profile->metrics.count = 1;
    }
}

static void warn_if_without_frames(struct pd_reading *reading) {
    const struct pd_profile *profile = reading->profile;
    const struct pd_metric *metric = &profile->metrics.items[pd_profile_default_metric(profile)];
    for (size_t sample = 0; sample < profile->samples.count; sample++) {
        if (profile->samples.items[sample].stack != PD_ROOT && pd_metric_sample_cost(metric, sample) != 0) {
            return;
        }
    }
    pd_reading_warn(reading, PD_WARNING_BROKEN_STACKS, 0,
                    "its records have no stacks, so they count in the overall total only; record with `perf record "
                    "-g`, and keep perf script's fields ip and sym");
}

bool pd_perf_events_finish(struct pd_reading *reading) {
    struct pd_profile *profile = reading->profile;
    pd_ids events = {0};
    bool done = name_events(reading, &events);
    if (done && events.count) {
        profile->default_metric = choose_default(profile, &events);
        const struct pd_metric *chosen = &profile->metrics.items[profile->default_metric];
        struct pd_metric *records = &profile->metrics.items[RECORDS];
        if (chosen->sample_count == pd_metric_total(records) || profile->metrics.count == 2) {
            pd_metadata_set(&profile->metadata, PD_KEY_EVENT, pd_text_of(chosen->name));
            records->period = chosen->period;
            records->counts_periods = true;
        }
        list_records_last(profile);
    }
    if (done && profile->metrics.count && !profile->detail.text) {
        warn_if_without_frames(reading);
    }
    PD_RELEASE(events);
    return done;
}
