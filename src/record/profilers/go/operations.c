#include "record/profilers/go/operations.h"

#include <errno.h>

#include "model/merge.h"
#include "model/samples.h"
#include "output/export/pprof.h"
#include "read/read.h"

/* The first two sample types of each kind of profile. */
enum { SAMPLES = 0, CPU_TIME = 1, OBJECTS = 0, BYTES = 1, METRICS = 2 };

static const double GO_SAMPLING_PERIOD_NS = 1e7;

static const struct {
    const char *name;
    enum pd_unit unit;
} CPU_METRICS[] = {{"samples", PD_UNIT_COUNT}, {"cpu", PD_UNIT_NANOSECONDS}},
  MEMORY_METRICS[] = {{"alloc_objects", PD_UNIT_COUNT}, {"alloc_space", PD_UNIT_BYTES}};

/* Go writes a profile even when it has no sample. */
static bool add_file(struct pd_profile *sum, const char *path, struct pd_error *error) {
    struct pd_read_options options = {.detail = sum->detail, .jobs = 1};
    pd_profiles profiles = {0};
    pd_warnings warnings = {0};
    enum pd_read_outcome outcome = pd_read(path, &options, &profiles, &warnings, error);
    PD_EACH (profile, profiles) {
        pd_profile_merge(sum, *profile, NULL);
        pd_profile_free(*profile);
    }
    PD_RELEASE(profiles);
    pd_warnings_release(&warnings);
    return outcome == PD_READ_DONE || outcome == PD_READ_NO_COST ||
           pd_fail(error, "Go's profile is unreadable: %s", error->message);
}

/* Turns the per-stack differences between two profiles into costs that are not negative. Clamping each stack at 0 would
 * not work: samples of the same setup land on different stacks each time, and all the rises would remain. So this works
 * down from each goroutine's first frame. A frame keeps the difference of its total, and divides that among those of
 * its callees and its self cost that grew. */
static void keep_growth(const struct pd_profile *profile, pd_doubles *differences) {
    const struct pd_stack *nodes = profile->stacks.nodes.items;
    size_t count = profile->stacks.nodes.count;
    double *totals = PD_NEW(double, count);
    double *grown_parts = PD_NEW(double, count);
    double *kept_shares = PD_NEW(double, count);
    for (size_t i = 0; i < differences->count; i++) {
        totals[profile->samples.items[i].stack] += differences->items[i];
        grown_parts[profile->samples.items[i].stack] += fmax(0, differences->items[i]);
    }
    for (size_t i = count - 1; i > PD_ROOT; i--) {
        totals[nodes[i].parent] += totals[i];
        grown_parts[nodes[i].parent] += fmax(0, totals[i]);
    }
    kept_shares[PD_ROOT] = 1;
    for (size_t i = PD_ROOT + 1; i < count; i++) {
        kept_shares[i] = totals[i] > 0 ? kept_shares[nodes[i].parent] * totals[i] / grown_parts[i] : 0;
    }
    for (size_t i = 0; i < differences->count; i++) {
        differences->items[i] = fmax(0, differences->items[i]) * kept_shares[profile->samples.items[i].stack];
    }
    free(totals);
    free(grown_parts);
    free(kept_shares);
}

/* `profile` has its metrics, and no costs yet. */
static bool read_growth(struct pd_profile *profile, struct pd_go_pair pair, struct pd_error *error) {
    if (!add_file(profile, pair.brief, error)) {
        return false;
    }
    PD_EACH (metric, profile->metrics) {
        pd_metric_scale(metric, metric, -1);
    }
    if (!add_file(profile, pair.longer, error)) {
        return false;
    }
    while (profile->metrics.count > METRICS) {
        pd_metric_release(&profile->metrics.items[--profile->metrics.count]);
    }
    PD_EACH (metric, profile->metrics) {
        keep_growth(profile, &metric->sample_costs);
    }
    return true;
}

/* Drops the allocations of stacks that start in the runtime. It starts threads unpredictably, and the main goroutine
 * runs no benchmark. */
static void drop_runtimes_allocations(struct pd_profile *memory) {
    const struct pd_stack *nodes = memory->stacks.nodes.items;
    for (size_t i = 0; i < memory->samples.count; i++) {
        pd_stack_id stack = memory->samples.items[i].stack;
        while (stack != PD_ROOT && nodes[stack].parent != PD_ROOT) {
            stack = nodes[stack].parent;
        }
        if (stack != PD_ROOT &&
            pd_text_starts(pd_profile_function_text(memory, pd_profile_leaf_function(memory, stack)).name,
                           "runtime.")) {
            for (pd_metric_id metric = 0; metric < METRICS; metric++) {
                pd_profile_add_cost(memory, i, metric, -pd_metric_sample_cost(&memory->metrics.items[metric], i));
            }
        }
    }
}

/* Adds a stack of one frame. A name in parentheses counts as anonymous, so it is not reported as a cause if only one
 * side has it. */
static void add_lone_frame(struct pd_profile *profile, const char *name, pd_metric_id metric, double cost) {
    pd_stack_id stack = pd_stacks_push(&profile->stacks, PD_ROOT, pd_profile_named_frame(profile, pd_text_of(name)));
    pd_profile_add_cost(profile, pd_profile_sample(profile, stack, PD_EMPTY_CONTEXT), metric, cost);
}

/* Makes the costs of one operation agree with `printed`, which Go rounded down by less than `rounding`. Returns the
 * share that had to be removed. The profile has more than Go printed if the benchmark allocates while its timer is
 * stopped. It has less if there are objects under 16 bytes, since it sees only the first one in each block. */
static double fit_to_printed(struct pd_profile *memory, pd_metric_id id, double printed, double rounding) {
    struct pd_metric *metric = &memory->metrics.items[id];
    double total = pd_metric_total(metric);
    if (total < printed) {
        add_lone_frame(memory, id == OBJECTS ? "[tiny objects, not in Go's profile]" : "[not in Go's profile]", id,
                       printed - total);
    } else if (total >= printed + rounding) {
        pd_metric_scale(metric, metric, printed / total);
        return 1 - (printed + rounding) / total;
    }
    return 0;
}

static double fit_allocations(struct pd_profile *memory, double operations, const struct pd_go_results *printed) {
    drop_runtimes_allocations(memory);
    pd_profile_divide(memory, operations, operations);
    double rounding = (double)printed->benchmarks;
    fit_to_printed(memory, OBJECTS, printed->allocations, rounding);
    double untimed_share = fit_to_printed(memory, BYTES, printed->bytes, rounding);
    /* If Go printed 0 B/op, the remaining costs are noise, in which any change would look large. */
    for (pd_metric_id id = 0; printed->bytes == 0 && id < METRICS; id++) {
        memory->metrics.items[id].sample_costs.count = 0;
    }
    return untimed_share;
}

/* Go samples only time on the CPU. Scaling that to the wall time would blame any new wait on the busiest functions, so
 * waiting gets a frame of its own. */
static pd_metric_id add_wall_time(struct pd_profile *samples, double wall_ns, double waiting_share) {
    pd_metric_id wall = pd_profile_metric(samples, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
    const struct pd_metric *cpu = &samples->metrics.items[CPU_TIME];
    double waiting_ns = waiting_share * wall_ns;
    pd_metric_scale(&samples->metrics.items[wall], cpu, (wall_ns - waiting_ns) / pd_metric_total(cpu));
    if (waiting_ns > 0) {
        add_lone_frame(samples, "[waiting]", wall, waiting_ns);
        add_lone_frame(samples, "[waiting]", SAMPLES, waiting_ns / GO_SAMPLING_PERIOD_NS);
    }
    return wall;
}

static bool write_file(const char *path, const struct pd_profile *profile, struct pd_error *error) {
    FILE *out = fopen(path, "wbe");
    bool written = out && pd_write_pprof(out, profile, error);
    return (out && fclose(out) == 0) ? written : pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
}

bool pd_go_write_operations(const char *path, struct pd_go_pair cpu, struct pd_go_pair memory,
                            struct pd_go_totals totals, double *untimed_share, struct pd_error *error) {
    /* A CPU profile has the user's labels. A memory profile's labels are only object sizes, so they are not kept. */
    struct pd_profile *samples = pd_profile_new((struct pd_detail){.lines = true, .labels = true});
    struct pd_profile *allocations = pd_profile_new((struct pd_detail){.lines = true});
    for (size_t i = 0; i < METRICS; i++) {
        pd_profile_metric(samples, pd_text_of(CPU_METRICS[i].name), CPU_METRICS[i].unit, PD_KIND_SAMPLED);
        pd_profile_metric(allocations, pd_text_of(MEMORY_METRICS[i].name), MEMORY_METRICS[i].unit, PD_KIND_TRACED);
    }
    bool done = read_growth(samples, cpu, error) && read_growth(allocations, memory, error);
    if (done) {
        double timed_ns = totals.printed->time_ns * cpu.operations;
        if (pd_metric_total(&samples->metrics.items[SAMPLES]) < 1) {
            add_lone_frame(samples, "(too brief to sample)", SAMPLES, 1);
            add_lone_frame(samples, "(too brief to sample)", CPU_TIME, fmax(1, timed_ns));
        }
        samples->default_metric =
            totals.clock == PD_CLOCK_WALL ? add_wall_time(samples, timed_ns, totals.waiting_share) : CPU_TIME;
        *untimed_share = fit_allocations(allocations, memory.operations, totals.printed);
        pd_profile_divide(allocations, 1 / cpu.operations, 1 / cpu.operations);
        pd_profile_merge(samples, allocations, NULL);
        samples->metrics.items[CPU_TIME].period = GO_SAMPLING_PERIOD_NS;
        done = write_file(path, samples, error);
    }
    pd_profile_free(samples);
    pd_profile_free(allocations);
    return done;
}
