#include "record/review.h"

#include "output/quantity.h"

/* A tracer's overhead gets a warning only if it reaches both limits. A lower factor distorts little, and a shorter time
 * may be just the tracer's start-up. */
static const double HIGH_OVERHEAD_FACTOR = 1.5;
static const double HIGH_OVERHEAD_NS = 1e8;

/* Less time than this on broken stacks is mostly process start-up, where stacks are always short. */
static const double LEAST_UNROOTED_NS = 2e7;

/* Resident memory may exceed the heap's peak this much without a warning. A process also holds its code, and malloc's
 * overhead, which can be larger than the smallest objects. */
static const double MOST_RESIDENT_PER_HEAP_BYTE = 4;
static const double MOST_RESIDENT_CODE_BYTES = 16 << 20;

struct pd_mean_times pd_side_mean_times(const struct pd_recorded_side *side) {
    struct pd_mean_times means = {{0}, {0}};
    double count = (double)side->added_runs;
    for (size_t i = 1; i <= side->added_runs; i++) {
        const struct pd_recorded_run *run =
            &side->recording.manifest.runs.items[side->recording.manifest.runs.count - i];
        means.plain.wall_ns += run->plain.wall_ns / count;
        means.plain.cpu_ns += run->plain.cpu_ns / count;
        means.plain.work += run->plain.work / count;
        means.profiled.work += run->profiled.work / count;
        means.profiled.wall_ns += run->profiled.wall_ns / count;
        means.profiled.cpu_ns += run->profiled.cpu_ns / count;
    }
    return means;
}

bool pd_needs_frame_pointers(const struct pd_recorder *recorder, size_t index) {
    const struct pd_profiler_settings *settings = &recorder->profilings[index].settings;
    const struct pd_profile_summary *summary = &recorder->sides[index].summary;
    for (size_t i = 0; i < recorder->side_count; i++) {
        if (recorder->sides[i].recording.manifest.runs.count) {
            return false;
        }
    }
    return settings->unwinding == PD_UNWIND_DWARF && !settings->has_unwinding &&
           summary->callerless_cost > fmax(summary->cost / 2, LEAST_UNROOTED_NS);
}

static void warn_of_broken_stacks(const struct pd_recorded_side *side, const struct pd_profiler_settings *settings,
                                  pd_warnings *warnings) {
    const struct pd_profile_summary *summary = &side->summary;
    if (summary->unrooted_cost <= fmax(summary->cost / 2, LEAST_UNROOTED_NS * (double)side->added_runs)) {
        return;
    }
    const char *remedy = "build it and its libraries with -fno-omit-frame-pointer, or use --call-graph dwarf";
    if (settings->unwinding != PD_UNWIND_FRAME_POINTERS) {
        remedy = settings->stack_bytes < PD_MOST_STACK_BYTES
                     ? "if they are deep, use --stack-size 65528; for code with frame pointers, --call-graph fp"
                     : "build it with -fno-omit-frame-pointer and use --call-graph fp";
    }
    pd_warn(
        warnings, PD_WARNING_BROKEN_STACKS, NULL, 0,
        "%.0f%% of the stacks of %s lack their callers, so totals and paths are wrong, though self costs are right; %s",
        100 * summary->unrooted_cost / summary->cost, side->name, remedy);
}

static void warn_of_unseen_memory(const struct pd_recorded_side *side, pd_warnings *warnings) {
    double peak = side->summary.peak_bytes;
    if (peak > 0 && side->resident_bytes > MOST_RESIDENT_PER_HEAP_BYTE * peak + MOST_RESIDENT_CODE_BYTES) {
        pd_warn(warnings, PD_WARNING_UNSEEN_ALLOCATIONS, NULL, 0,
                "%s holds %s in memory, but its profile has a peak of only %s. Growth in the rest will not show: that "
                "may be mapped files, an allocator other than malloc, or another process",
                side->name, pd_amount(side->resident_bytes, PD_UNIT_BYTES).text, pd_amount(peak, PD_UNIT_BYTES).text);
    }
}

void pd_recorder_take_warnings(struct pd_recorder *recorder, pd_warnings *warnings) {
    for (size_t i = 0; i < recorder->side_count; i++) {
        struct pd_recorded_side *side = &recorder->sides[i];
        struct pd_profile_summary *summary = &side->summary;
        pd_warnings_take(warnings, &summary->warnings);
        if (summary->has_jvm && recorder->profiler != &pd_profiler_jfr && !recorder->plan.settings.choice) {
            pd_warn(warnings, PD_WARNING_UNRESOLVED_ADDRESSES, NULL, 0,
                    "%s starts a JVM, whose Java methods %s cannot name; use --profiler jfr", side->name,
                    recorder->profiler->name);
        } else {
            warn_of_broken_stacks(side, &recorder->profilings[i].settings, warnings);
        }
        warn_of_unseen_memory(side, warnings);
        struct pd_mean_times means = pd_side_mean_times(side);
        if (summary->kind == PD_KIND_TRACED && summary->unit != PD_UNIT_BYTES &&
            means.profiled.cpu_ns >= HIGH_OVERHEAD_FACTOR * means.plain.cpu_ns &&
            means.profiled.cpu_ns - means.plain.cpu_ns >= HIGH_OVERHEAD_NS) {
            pd_warn(warnings, PD_WARNING_HIGH_OVERHEAD, NULL, 0,
                    "tracing makes %s %.1f times as slow; costs are scaled back to its real time, but small functions "
                    "that are called often still look too costly. A sampling profiler has no such bias",
                    side->name, means.profiled.cpu_ns / means.plain.cpu_ns);
        }
    }
}
