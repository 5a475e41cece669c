/* Go's benchmarks, under Go's own profilers. The test binary is built once, and every execution does a fixed number of
 * iterations. Go's own figures give the totals, and its profiles the shares. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "record/files.h"
#include "record/profilers/go/operations.h"
#include "record/profilers/go/test_binary.h"

/* Go takes 100 samples a second, so its own default of one second shows too little. */
static const double DEFAULT_BENCHTIME_NS = 2e9;
static const double MOST_ITERATIONS = 1e9;

/* The head does the base's iterations, unless it is so many times as slow or as fast. */
static const double MOST_SHARED_RATIO = 4;

/* With one, Go would run no round after its trial. */
static const double BRIEF_ITERATIONS = 2;

/* Profiling one takes a few microseconds. */
static const double MOST_PROFILED_ALLOCATIONS = 2e5;

static const double LEAST_VISIBLE_SHARE = 0.05;

struct benchmarks {
    char *scratch;
    struct pd_go_binary binary;
    double iterations;
    struct pd_go_results results; /* of the trial, and then of the last plain execution */
    double plain_wall_ns;         /* of the whole of that */
    bool has_warned_of_untimed_work;
};

static void release(void *state) {
    struct benchmarks *benchmarks = state;
    pd_remove_tree(benchmarks->scratch);
    free(benchmarks->scratch);
    pd_go_binary_release(&benchmarks->binary);
    free(benchmarks);
}

static char *exactly(double iterations) {
    return pd_format("-test.benchtime=%.0fx", iterations);
}

/* Takes over the flags, which end with NULL. They go first, since Go reads none after an operand. */
static void add_command(pd_string_list *words, const struct pd_go_binary *binary, char *const *flags) {
    PD_ADD_STRINGS(words, binary->launch.words.items[0], "-test.run=^$", "-test.benchmem");
    for (; *flags; flags++) {
        PD_PUSH(*words, *flags);
    }
    pd_string_list_add_from(words, &binary->launch.words, 1);
}

#define FLAGS(...) ((char *const[]){__VA_ARGS__, NULL})

/* An execution besides the recorder's two. Go prints failures on standard output, so that explains one. */
static bool execute(const struct pd_profiling *profiling, const struct pd_go_binary *binary, char *const *flags,
                    struct pd_go_results *results, double *wall_ns, struct pd_error *error) {
    const struct benchmarks *benchmarks = profiling->state;
    struct pd_target target = {.launch = binary->launch,
                               .directory = binary->directory ? binary->directory : profiling->target->directory};
    struct pd_launch launch = {0};
    add_command(&launch.words, binary, flags);
    char *name = pd_format("the benchmark (%.200s)", profiling->target->text);
    char *path = pd_path_in(benchmarks->scratch, "printed");
    struct pd_job job = pd_target_job(&target, name, &launch);
    job.timeout_ns = profiling->timeout_ns;
    job.output_fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct pd_job_result result = {0};
    bool done = job.output_fd >= 0 || pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
    if (done) {
        done = pd_supervise(profiling->supervisor, &job, &result, error);
        close(job.output_fd);
    }
    pd_buffer output = {0};
    *results = pd_go_parse_results(pd_read_small_file(path, &output), benchmarks->iterations);
    *wall_ns = result.times.wall_ns;
    if (done && result.status) {
        pd_buffer_add(&profiling->supervisor->error_output, pd_buffer_text(&output));
        pd_blame_job(profiling->supervisor, name, &result, error);
        done = false;
    }
    PD_RELEASE(output);
    free(path);
    free(name);
    pd_launch_release(&launch);
    return done;
}

/* Keeps the one binary in which the pattern matches a benchmark. */
static bool choose_binary(const struct pd_profiling *profiling, pd_go_binaries *binaries, struct pd_error *error) {
    struct benchmarks *benchmarks = profiling->state;
    PD_EACH (binary, *binaries) {
        struct pd_go_results results;
        bool is_counted = pd_text_ends(pd_text_of(binary->benchtime), "x");
        char *length = is_counted ? exactly(1) : pd_format("-test.benchtime=100ms");
        if (!execute(profiling, binary, FLAGS(length), &results, &(double){0}, error)) {
            return false;
        }
        if (results.benchmarks && benchmarks->results.benchmarks) {
            return pd_fail(error, "%s has benchmarks in both %s and %s; name one package", profiling->target->text,
                           benchmarks->binary.directory, binary->directory);
        }
        if (results.benchmarks) {
            benchmarks->results = results;
            benchmarks->binary = *binary;
            *binary = (struct pd_go_binary){0};
        }
    }
    return benchmarks->results.benchmarks ||
           pd_fail(error, "no benchmark prints its ns/op; check the -bench pattern of: %s", profiling->target->text);
}

static bool find_benchmarks(struct pd_profiling *profiling, struct pd_error *error) {
    struct benchmarks *benchmarks = profiling->state = PD_NEW(struct benchmarks, 1);
    benchmarks->scratch = pd_scratch_new(error);
    pd_go_binaries binaries = {0};
    bool done = benchmarks->scratch && pd_go_find_binaries(profiling, benchmarks->scratch, &binaries, error) &&
                choose_binary(profiling, &binaries, error);
    PD_EACH (binary, binaries) {
        pd_go_binary_release(binary);
    }
    PD_RELEASE(binaries);
    return done;
}

static double to_two_digits(double count) {
    double unit = pow(10, fmax(0, floor(log10(count)) - 1));
    return round(count / unit) * unit;
}

/* `base` is NULL for the first side. */
static bool fix_iterations(const struct pd_profiling *profiling, const struct benchmarks *base,
                           struct pd_error *error) {
    struct benchmarks *benchmarks = profiling->state;
    double time_ns = DEFAULT_BENCHTIME_NS;
    if (benchmarks->binary.benchtime &&
        !pd_go_parse_benchtime(benchmarks->binary.benchtime, &benchmarks->iterations, &time_ns, error)) {
        return false;
    }
    if (!benchmarks->iterations) {
        double fitting = to_two_digits(fmin(MOST_ITERATIONS, fmax(1, time_ns / benchmarks->results.time_ns)));
        bool is_like_base = base && fmax(fitting / base->iterations, base->iterations / fitting) <= MOST_SHARED_RATIO;
        benchmarks->iterations = profiling->saved_work ? profiling->saved_work
                                 : is_like_base        ? base->iterations
                                                       : fitting;
    }
    return true;
}

/* The recorder's executions are then those of the binary. */
static void replace_command(const struct pd_profiling *profiling) {
    const struct benchmarks *benchmarks = profiling->state;
    const struct pd_go_binary *binary = &benchmarks->binary;
    struct pd_target *target = profiling->target;
    pd_launch_release(&target->launch);
    add_command(&target->launch.words, binary, FLAGS(exactly(benchmarks->iterations)));
    pd_string_list_add_from(&target->launch.environment, &binary->launch.environment, 0);
    target->redirections = NULL;
    if (binary->directory) {
        target->directory = binary->directory;
        free(target->program_hash);
        target->program_hash = pd_hash_file(binary->launch.words.items[0]);
    }
}

static bool have_like_benchmarks(const struct pd_profiling *base, const struct pd_profiling *head,
                                 struct pd_error *error) {
    const struct pd_go_results *before = &((const struct benchmarks *)base->state)->results;
    const struct pd_go_results *after = &((const struct benchmarks *)head->state)->results;
    if (before->benchmarks != after->benchmarks) {
        return pd_fail(
            error,
            "of the benchmarks, -bench matches %zu in the base and %zu in the head, whose sums cannot be compared; "
            "narrow the pattern",
            before->benchmarks, after->benchmarks);
    }
    if (before->quickest_ns < LEAST_VISIBLE_SHARE * before->time_ns) {
        pd_warn(base->warnings, PD_WARNING_HIDDEN_BENCHMARK, NULL, 0,
                "%zu benchmarks are added up, and %s takes only %.2g%% of their time, so a change in it will hardly "
                "show; give -bench one at a time",
                before->benchmarks, before->quickest, 100 * before->quickest_ns / before->time_ns);
    }
    return true;
}

static bool prepare_sides(struct pd_profiling *profilings, size_t count, struct pd_error *error) {
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = find_benchmarks(&profilings[i], error) &&
               fix_iterations(&profilings[i], i ? profilings->state : NULL, error);
    }
    done = done && have_like_benchmarks(profilings, &profilings[count - 1], error);
    for (size_t i = 0; i < count; i++) {
        if (done) {
            replace_command(&profilings[i]);
        } else if (profilings[i].state) {
            release(profilings[i].state);
            profilings[i].state = NULL;
        }
    }
    return done;
}

static bool is_made_for(const struct pd_profiling *profiling) {
    return pd_is_go_benchmark(profiling->target->text);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const struct benchmarks *benchmarks = profiling->state;
    add_command(
        &launch->words, &benchmarks->binary,
        FLAGS(exactly(benchmarks->iterations + BRIEF_ITERATIONS), pd_format("-test.cpuprofile=%s", profiling->output)));
}

static bool read_report(const struct pd_profiling *profiling, const char *path, bool is_plain, struct pd_times *times,
                        struct pd_error *error) {
    struct benchmarks *benchmarks = profiling->state;
    pd_buffer output = {0};
    double asked = benchmarks->iterations + (is_plain ? 0 : BRIEF_ITERATIONS);
    struct pd_go_results results = pd_go_parse_results(pd_read_small_file(path, &output), asked);
    PD_RELEASE(output);
    if (results.benchmarks != benchmarks->results.benchmarks) {
        return pd_fail(error, "it printed the results of %zu benchmarks, and of %zu at first", results.benchmarks,
                       benchmarks->results.benchmarks);
    }
    if (results.miscounted) {
        return pd_fail(error, "a benchmark did not do the %.0f iterations that were asked for; it must not set b.N",
                       asked);
    }
    if (is_plain) {
        benchmarks->results = results;
        benchmarks->plain_wall_ns = times->wall_ns;
    }
    times->work = benchmarks->iterations;
    times->wall_ns = results.time_ns * benchmarks->iterations;
    return true;
}

/* Work between StopTimer and StartTimer grows with the iterations, so nothing tells it from the operations. */
static void warn_of_untimed_work(const struct pd_profiling *profiling, double brief_ns, double untimed_bytes_share) {
    struct benchmarks *benchmarks = profiling->state;
    double timed_ns = benchmarks->results.time_ns * benchmarks->iterations;
    /* The time for starting counts twice, to allow for its noise. */
    bool takes_time = benchmarks->plain_wall_ns - timed_ns - 2 * brief_ns > timed_ns / 4;
    if ((takes_time || untimed_bytes_share > 0.25) && !benchmarks->has_warned_of_untimed_work) {
        benchmarks->has_warned_of_untimed_work = true;
        pd_warn(profiling->warnings, PD_WARNING_UNTIMED_WORK, NULL, 0,
                "%.200s seems to %s for each iteration while its timer is stopped. The totals are Go's, but the "
                "functions' shares include that work",
                profiling->target->text, takes_time ? "work" : "allocate");
    }
}

static bool profile_memory(const struct pd_profiling *profiling, double iterations, const char *path,
                           struct pd_error *error) {
    const struct benchmarks *benchmarks = profiling->state;
    return execute(
        profiling, &benchmarks->binary,
        FLAGS(exactly(iterations), pd_format("-test.memprofile=%s", path), pd_format("-test.memprofilerate=1")),
        &(struct pd_go_results){0}, &(double){0}, error);
}

static bool finish(const struct pd_profiling *profiling, struct pd_error *error) {
    const struct benchmarks *benchmarks = profiling->state;
    char *brief_cpu = pd_path_in(benchmarks->scratch, "brief-cpu");
    char *longer_memory = pd_path_in(benchmarks->scratch, "longer-memory");
    char *brief_memory = pd_path_in(benchmarks->scratch, "brief-memory");
    double affordable = to_two_digits(fmax(1, MOST_PROFILED_ALLOCATIONS / (benchmarks->results.allocations + 1)));
    struct pd_go_pair cpu = {profiling->output, brief_cpu, benchmarks->iterations};
    struct pd_go_pair memory = {longer_memory, brief_memory, fmin(benchmarks->iterations, affordable)};
    double brief_ns;
    double untimed_share;
    bool done = execute(profiling, &benchmarks->binary,
                        FLAGS(exactly(BRIEF_ITERATIONS), pd_format("-test.cpuprofile=%s", brief_cpu)),
                        &(struct pd_go_results){0}, &brief_ns, error) &&
                profile_memory(profiling, BRIEF_ITERATIONS + memory.operations, longer_memory, error) &&
                profile_memory(profiling, BRIEF_ITERATIONS, brief_memory, error) &&
                pd_go_write_operations(profiling->output, cpu, memory, &benchmarks->results, &untimed_share, error);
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
    .clock = PD_CLOCK_WALL,
    .has_both_clocks = true,
    .is_made_for = is_made_for,
    .prepare_sides = prepare_sides,
    .launch = launch,
    .finish = finish,
    .read_report = read_report,
    .release = release,
};
