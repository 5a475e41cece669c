#include "runs/stretch.h"

#include "model/merge.h"

static bool is_all_timed(const struct pd_metric *metric) {
    double timed = 0;
    double size = 0;
    PD_EACH (cost, metric->occurrence_costs) {
        timed += *cost;
        size += fabs(*cost);
    }
    return fabs(timed - pd_metric_total(metric)) <= 1e-6 * size;
}

bool pd_expect_times(const struct pd_profile *run, const char *name, const char *need, struct pd_error *error) {
    if (!run->occurrences.count) {
        return pd_fail(
            error,
            "%s: this %s profile does not say when its costs arose, which %s. Times come with perf.data, perf script's "
            "time field, cpuprofile, trace events, speedscope in a unit of time, Firefox, JFR, stackprof's raw "
            "samples, heaptrack and Mantid's timing file",
            name, run->format, need);
    }
    PD_EACH (metric, run->metrics) {
        if (metric->combination != PD_COMBINE_PEAK && !is_all_timed(metric)) {
            return pd_fail(error, "%s: some of its '%s' has no time, which %s", name, metric->name, need);
        }
    }
    return true;
}

bool pd_leave_out_peaks(struct pd_profile *run, const char *wanted, const char *name, struct pd_error *error) {
    pd_ids kept = {0};
    pd_metric_id chosen = PD_NONE;
    bool wants_peak = false;
    for (pd_metric_id id = 0; id < run->metrics.count; id++) {
        if (run->metrics.items[id].combination == PD_COMBINE_PEAK) {
            wants_peak |= pd_text_is(pd_text_of(wanted), run->metrics.items[id].name);
        } else {
            PD_PUSH(kept, id);
            chosen = chosen == PD_NONE || id == pd_profile_default_metric(run) ? id : chosen;
        }
    }
    bool done =
        (kept.count && !wants_peak) ||
        pd_fail(error, "%s: a peak is of the whole run, so it has no time ranges or timeline; choose another --metric",
                name);
    if (done && kept.count < run->metrics.count) {
        pd_profile_keep_metrics(run, &kept, chosen);
    }
    PD_RELEASE(kept);
    return done;
}

static int64_t moment(const struct pd_profile *run, double offset_ns) {
    int64_t time_ns;
    return offset_ns < 0x1p63 && !__builtin_add_overflow(run->covered.start_ns, llround(offset_ns), &time_ns)
               ? time_ns
               : INT64_MAX;
}

/* Trims the occurrence, and gives the share of it that is left. */
static double trim(struct pd_occurrence *occurrence, struct pd_interval kept) {
    if (!occurrence->length_ns) {
        return occurrence->time_ns >= kept.start_ns && occurrence->time_ns < kept.end_ns;
    }
    int64_t end_ns = (int64_t)((uint64_t)occurrence->time_ns + occurrence->length_ns);
    int64_t start_ns = occurrence->time_ns > kept.start_ns ? occurrence->time_ns : kept.start_ns;
    end_ns = end_ns < kept.end_ns ? end_ns : kept.end_ns;
    if (end_ns <= start_ns) {
        return 0;
    }
    double whole_ns = (double)occurrence->length_ns;
    occurrence->time_ns = start_ns;
    occurrence->length_ns = (uint64_t)end_ns - (uint64_t)start_ns;
    return (double)occurrence->length_ns / whole_ns;
}

/* Adds up the samples' costs anew. By sample: whether any of it is left. */
static bool *keep_occurrences(struct pd_profile *run, struct pd_interval kept) {
    bool *is_left = PD_NEW(bool, run->samples.count);
    PD_EACH (metric, run->metrics) {
        metric->sample_costs.count = 0;
        PD_EXTEND(metric->occurrence_costs, run->occurrences.count);
    }
    size_t count = 0;
    for (size_t i = 0; i < run->occurrences.count; i++) {
        struct pd_occurrence occurrence = run->occurrences.items[i];
        double share = trim(&occurrence, kept);
        if (share == 0) {
            continue;
        }
        PD_EACH (metric, run->metrics) {
            double cost = metric->occurrence_costs.items[count] = share * metric->occurrence_costs.items[i];
            pd_column_add(&metric->sample_costs, occurrence.sample, cost);
        }
        is_left[occurrence.sample] = true;
        run->occurrences.items[count++] = occurrence;
    }
    run->occurrences.count = count;
    PD_EACH (metric, run->metrics) {
        metric->occurrence_costs.count = count;
    }
    return is_left;
}

struct pd_profile *pd_cut_to_stretch(struct pd_profile *run, struct pd_stretch stretch, bool keeps_times) {
    struct pd_interval kept = {moment(run, stretch.from_ns),
                               stretch.to_ns > 0 ? moment(run, stretch.to_ns) : INT64_MAX};
    const struct pd_metric *basis = &run->metrics.items[pd_profile_default_metric(run)];
    double whole = pd_metric_total(basis);
    bool *is_left = keep_occurrences(run, kept);
    run->length_ns *= whole > 0 ? pd_metric_total(basis) / whole : 0;
    run->cut_ns = stretch.from_ns;
    run->uncut_ns = pd_profile_duration_ns(run);
    run->covered =
        (struct pd_interval){kept.start_ns, kept.end_ns < run->covered.end_ns ? kept.end_ns : run->covered.end_ns};
    struct pd_profile *part = pd_profile_new_like(run);
    part->detail.times = keeps_times;
    pd_profile_merge(part, run, &(struct pd_rewrite){.keep_samples = is_left});
    free(is_left);
    pd_profile_free(run);
    return part;
}
