/* Go's benchmarks, under Go's own profilers. The test binary is built once, and every execution does a fixed number of
 * iterations. Go's own figures give the totals, and its profiles the shares. */
#include <math.h>

#include "record/files.h"
#include "record/profilers/go/benchmarks.h"
#include "record/profilers/go/operations.h"

/* The iterations of the brief execution (see operations.h). With only one, Go would stop after its trial round. */
static const double BRIEF_ITERATIONS = 2;

/* Profiling one allocation takes a few microseconds, so this bounds the time that the memory profile takes. */
static const double MOST_PROFILED_ALLOCATIONS = 2e5;

static bool is_made_for(const struct pd_profiling *profiling) {
    return pd_is_go_benchmark(profiling->target->text);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    pd_go_add_command(&launch->words, &benchmarks->binary,
                      PD_GO_FLAGS(pd_go_iterations_flag(benchmarks->iterations + BRIEF_ITERATIONS),
                                  pd_format("-test.cpuprofile=%s", profiling->output)));
}

static bool read_report(const struct pd_profiling *profiling, const char *path, bool is_plain,
                        struct pd_job_result *result, struct pd_error *error) {
    struct pd_go_benchmarks *benchmarks = profiling->state;
    pd_buffer output = {0};
    double asked = benchmarks->iterations + (is_plain ? 0 : BRIEF_ITERATIONS);
    struct pd_go_results results = pd_go_parse_results(pd_read_small_file(path, &output), asked);
    PD_RELEASE(output);
    if (results.benchmarks != benchmarks->results.benchmarks) {
        return pd_fail(error, "it printed the results of %zu benchmarks, but of %zu in the trial run",
                       results.benchmarks, benchmarks->results.benchmarks);
    }
    if (results.miscounted) {
        return pd_fail(error, "a benchmark did not do the %.0f iterations that were asked for; it must not set b.N",
                       asked);
    }
    double timed_ns = results.time_ns * benchmarks->iterations;
    if (is_plain) {
        benchmarks->results = results;
        benchmarks->untimed_ns = result->times.wall_ns - timed_ns;
        /* To be safe, all the time outside the timers is assumed to be blocked time, and is subtracted. */
        benchmarks->waiting_share = fmin(1, fmax(0, (result->blocked_ns - benchmarks->untimed_ns) / timed_ns));
    }
    result->times.work = benchmarks->iterations;
    result->times.wall_ns = timed_ns;
    return true;
}

/* Work between StopTimer and StartTimer grows with the iterations, so the profile cannot separate it from the timed
 * operations. */
static void warn_of_untimed_work(const struct pd_profiling *profiling, double brief_ns, double untimed_bytes_share) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    double timed_ns = benchmarks->results.time_ns * benchmarks->iterations;
    /* The brief execution's time, which is mostly start-up, is subtracted twice to allow for its noise. */
    bool takes_time = benchmarks->untimed_ns - 2 * brief_ns > timed_ns / 4;
    if ((takes_time || untimed_bytes_share > 0.25) && !pd_has_warning(profiling->warnings, PD_WARNING_UNTIMED_WORK)) {
        pd_warn(profiling->warnings, PD_WARNING_UNTIMED_WORK, NULL, 0,
                "%.200s seems to %s for each iteration while its timer is stopped. The totals are Go's own and leave "
                "that work out, but the functions' shares include it",
                profiling->target->text, takes_time ? "work" : "allocate");
    }
}

static bool profile_memory(const struct pd_profiling *profiling, double iterations, const char *path,
                           struct pd_error *error) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    return pd_go_execute(profiling, &benchmarks->binary,
                         PD_GO_FLAGS(pd_go_iterations_flag(iterations), pd_format("-test.memprofile=%s", path),
                                     pd_format("-test.memprofilerate=1")),
                         &(struct pd_go_results){0}, &(double){0}, error);
}

static bool finish(const struct pd_profiling *profiling, struct pd_error *error) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    char *brief_cpu = pd_path_in(benchmarks->scratch, "brief-cpu");
    char *longer_memory = pd_path_in(benchmarks->scratch, "longer-memory");
    char *brief_memory = pd_path_in(benchmarks->scratch, "brief-memory");
    double affordable = pd_go_round_count(fmax(1, MOST_PROFILED_ALLOCATIONS / (benchmarks->results.allocations + 1)));
    struct pd_go_pair cpu = {profiling->output, brief_cpu, benchmarks->iterations};
    struct pd_go_pair memory = {longer_memory, brief_memory, fmin(benchmarks->iterations, affordable)};
    struct pd_go_totals totals = {&benchmarks->results, profiling->settings.clock, benchmarks->waiting_share};
    double brief_ns;
    double untimed_share;
    bool done =
        pd_go_execute(profiling, &benchmarks->binary,
                      PD_GO_FLAGS(pd_go_iterations_flag(BRIEF_ITERATIONS), pd_format("-test.cpuprofile=%s", brief_cpu)),
                      &(struct pd_go_results){0}, &brief_ns, error) &&
        profile_memory(profiling, BRIEF_ITERATIONS + memory.operations, longer_memory, error) &&
        profile_memory(profiling, BRIEF_ITERATIONS, brief_memory, error) &&
        pd_go_write_operations(profiling->output, cpu, memory, totals, &untimed_share, error);
    if (done) {
        warn_of_untimed_work(profiling, brief_ns, untimed_share);
    }
    free(brief_cpu);
    free(longer_memory);
    free(brief_memory);
    return done;
}

const struct pd_profiler pd_profiler_go = {
    .name = "go",
    .never_stands_in = true,
    .clock = PD_CLOCK_WALL,
    .has_both_clocks = true,
    .is_made_for = is_made_for,
    .prepare_sides = pd_go_prepare_sides,
    .launch = launch,
    .finish = finish,
    .read_report = read_report,
    .release = pd_go_benchmarks_free,
};
