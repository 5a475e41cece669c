/* The metrics of a recording, with figures that are summed over all its chunks. */
#ifndef PD_JFR_METRICS_H
#define PD_JFR_METRICS_H

#include "read/reading.h"

/* The first of these that has events becomes the default metric. */
enum pd_jfr_metric {
    PD_JFR_CPU,
    PD_JFR_SAMPLES,
    PD_JFR_WALL_SAMPLES,
    PD_JFR_ALLOC_SPACE,
    PD_JFR_LOCK_TIME,
    PD_JFR_NATIVE_SAMPLES,
    PD_JFR_LIVE_SPACE,
    PD_JFR_MALLOC_SPACE,
    PD_JFR_METRIC_COUNT,
};

enum { PD_JFR_OPENING_SECONDS = 1 };

struct pd_jfr_tally {
    bool is_in_profile;
    pd_metric_id id;
    double events;
    double truncated_cost;
    double incomplete_cost; /* of events whose stack, or a method in it, is missing */
    double period;          /* that of its first chunk with events, or 0 if no setting tells */
    double other_period;
};

/* Ready for use once `reading` is set and the rest zeroed. */
struct pd_jfr_metrics {
    struct pd_reading *reading;
    struct pd_jfr_tally tallies[PD_JFR_METRIC_COUNT];
    double samples_without_cpu; /* in chunks that have no `cpu` */
    double incomplete_events;   /* that began in their own chunk */
    double first_sample_bytes;  /* of each thread's first allocation sample, if in the opening seconds */
    double lost_samples;
    double lost_bytes;
};

/* Adds the metric to the profile if it is not there yet. */
struct pd_jfr_tally *pd_jfr_use_metric(struct pd_jfr_metrics *metrics, enum pd_jfr_metric metric);

/* After the last chunk: completes the profile's metrics, and warns of what they lack. */
void pd_jfr_finish_metrics(const struct pd_jfr_metrics *metrics);

#endif
