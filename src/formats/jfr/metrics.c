#include "formats/jfr/metrics.h"

/* The shares of a metric's cost from which we warn. Even good recordings have a few deep stacks while classes load, and
 * lose a sample now and then. */
static const double LEAST_BROKEN_SHARE = 0.02;
static const double LEAST_LOST_SHARE = 0.01;

/* The share of all events from which we warn. The JVM loses the constants of a few events whenever it starts a new
 * chunk. */
static const double LEAST_DAMAGED_SHARE = 0.1;

/* Starting the recorder allocates about 20 MB itself. */
static const double LEAST_EARLIER_BYTES = 100e6;
static const double LEAST_EARLIER_SHARE = 0.1;

static const struct {
    const char *name;
    enum pd_unit unit;
} METRICS[PD_JFR_METRIC_COUNT] = {
    [PD_JFR_CPU] = {"cpu", PD_UNIT_NANOSECONDS},
    [PD_JFR_SAMPLES] = {"samples", PD_UNIT_COUNT},
    [PD_JFR_WALL_SAMPLES] = {"wall_samples", PD_UNIT_COUNT},
    [PD_JFR_ALLOC_SPACE] = {"alloc_space", PD_UNIT_BYTES},
    [PD_JFR_LOCK_TIME] = {"lock_time", PD_UNIT_NANOSECONDS},
    [PD_JFR_NATIVE_SAMPLES] = {"native_samples", PD_UNIT_COUNT},
    [PD_JFR_LIVE_SPACE] = {"live_space", PD_UNIT_BYTES},
    [PD_JFR_MALLOC_SPACE] = {"malloc_space", PD_UNIT_BYTES},
};

struct pd_jfr_tally *pd_jfr_use_metric(struct pd_jfr_metrics *metrics, enum pd_jfr_metric metric) {
    struct pd_jfr_tally *tally = &metrics->tallies[metric];
    if (!tally->is_in_profile) {
        tally->is_in_profile = true;
        tally->id = pd_profile_metric(metrics->reading->profile, pd_text_of(METRICS[metric].name), METRICS[metric].unit,
                                      PD_KIND_SAMPLED);
    }
    return tally;
}

static void finish_metric(struct pd_reading *reading, const struct pd_jfr_tally *tally) {
    struct pd_metric *metric = &reading->profile->metrics.items[tally->id];
    double total = pd_metric_total(metric);
    if (metric->unit != PD_UNIT_COUNT) {
        metric->sample_count = tally->events;
    } else if (tally->other_period > 0) {
        pd_reading_warn(
            reading, PD_WARNING_NOT_COMPARABLE, 0,
            "its '%s' were taken every %g ms in some chunks and every %g ms in others, and each counts as one",
            metric->name, tally->period / 1e6, tally->other_period / 1e6);
    } else {
        metric->period = tally->period;
        metric->counts_periods = tally->period > 0;
    }
    if (total > 0 && tally->truncated_cost >= LEAST_BROKEN_SHARE * total) {
        pd_reading_warn(
            reading, PD_WARNING_BROKEN_STACKS, 0,
            "%.0f%% of its '%s' is on stacks that lost their outer frames, so those callers' totals are too "
            "low; record with -XX:FlightRecorderOptions:stackdepth=2048",
            100 * tally->truncated_cost / total, metric->name);
    }
    if (total > 0 && tally->incomplete_cost >= LEAST_BROKEN_SHARE * total) {
        pd_reading_warn(reading, PD_WARNING_BROKEN_STACKS, 0,
                        "%.0f%% of its '%s' lacks its stack or a method, as when a wait began in an earlier chunk, so "
                        "those functions' costs are too low",
                        100 * tally->incomplete_cost / total, metric->name);
    }
}

static void warn_of_earlier_allocations(const struct pd_jfr_metrics *metrics) {
    if (metrics->first_sample_bytes < LEAST_EARLIER_BYTES) {
        return;
    }
    const struct pd_metric *all = metrics->reading->profile->metrics.items;
    double share = metrics->first_sample_bytes / pd_metric_total(&all[metrics->tallies[PD_JFR_ALLOC_SPACE].id]);
    if (share >= LEAST_EARLIER_SHARE) {
        pd_reading_warn(metrics->reading, PD_WARNING_EARLIER_ALLOCATIONS, 0,
                        "%.0f%% of its 'alloc_space' is in its threads' first samples, which carry what was allocated "
                        "before the recording to an arbitrary function; --from %ds leaves them out",
                        100 * share, PD_JFR_OPENING_SECONDS);
    }
}

/* A file may join the recordings of several JVMs, of which only some have `cpu`. Then `cpu` is not the default. */
static pd_metric_id default_metric(const struct pd_jfr_metrics *metrics) {
    bool is_cpu_partial = metrics->samples_without_cpu > metrics->tallies[PD_JFR_SAMPLES].events / 10;
    for (size_t i = is_cpu_partial ? PD_JFR_SAMPLES : PD_JFR_CPU; i < PD_JFR_METRIC_COUNT; i++) {
        if (metrics->tallies[i].events > 0) {
            return metrics->tallies[i].id;
        }
    }
    return PD_NONE;
}

void pd_jfr_finish_metrics(const struct pd_jfr_metrics *metrics) {
    struct pd_reading *reading = metrics->reading;
    reading->profile->default_metric = default_metric(metrics);
    double events = 0;
    for (size_t i = 0; i < PD_JFR_METRIC_COUNT; i++) {
        events += metrics->tallies[i].events;
        if (metrics->tallies[i].is_in_profile) {
            finish_metric(reading, &metrics->tallies[i]);
        }
    }
    warn_of_earlier_allocations(metrics);
    if (metrics->incomplete_events > LEAST_DAMAGED_SHARE * events) {
        pd_reading_warn(reading, PD_WARNING_DAMAGED, 0, "the stack or a method of %.0f of its %.0f events is missing",
                        metrics->incomplete_events, events);
    }
    if (metrics->lost_bytes > 0) {
        pd_reading_warn(
            reading, PD_WARNING_LOST_SAMPLES, 0,
            "the JVM dropped %.0f bytes of events; record with a larger -XX:FlightRecorderOptions:memorysize",
            metrics->lost_bytes);
    }
    double taken = metrics->tallies[PD_JFR_CPU].events;
    if (metrics->lost_samples > LEAST_LOST_SHARE * (taken + metrics->lost_samples)) {
        pd_reading_warn(reading, PD_WARNING_LOST_SAMPLES, 0, "the JVM lost %.0f of its %.0f samples of CPU time",
                        metrics->lost_samples, taken + metrics->lost_samples);
    }
}
