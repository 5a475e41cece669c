#include "record/profilers/go/benchmarks.h"

#include <math.h>

#include "record/files.h"

/* Go takes 100 samples a second, so its default benchtime of one second gives too few. */
static const double DEFAULT_BENCHTIME_NS = 2e9;
static const double MOST_ITERATIONS = 1e9;

/* The head runs as many iterations as the base, unless it is more than this many times slower or faster. */
static const double MOST_SHARED_RATIO = 4;

static const double LEAST_VISIBLE_SHARE = 0.05;

void pd_go_benchmarks_free(void *state) {
    struct pd_go_benchmarks *benchmarks = state;
    pd_remove_tree(benchmarks->scratch);
    free(benchmarks->scratch);
    pd_go_binary_release(&benchmarks->binary);
    free(benchmarks);
}

char *pd_go_iterations_flag(double iterations) {
    return pd_format("-test.benchtime=%.0fx", iterations);
}

/* Our flags go first, since Go reads none after an operand. */
void pd_go_add_command(pd_string_list *words, const struct pd_go_binary *binary, char *const *flags) {
    PD_ADD_STRINGS(words, binary->launch.words.items[0], "-test.run=^$", "-test.benchmem");
    for (; *flags; flags++) {
        PD_PUSH(*words, *flags);
    }
    pd_string_list_add_from(words, &binary->launch.words, 1);
}

bool pd_go_execute(const struct pd_profiling *profiling, const struct pd_go_binary *binary, char *const *flags,
                   struct pd_go_results *results, double *wall_ns, struct pd_error *error) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    struct pd_target target = {.launch = binary->launch,
                               .directory = binary->directory ? binary->directory : profiling->target->directory};
    struct pd_launch launch = {0};
    pd_go_add_command(&launch.words, binary, flags);
    char *name = pd_format("the benchmark (%.200s)", profiling->target->text);
    char *path = pd_path_in(benchmarks->scratch, "printed");
    struct pd_job job = pd_target_job(&target, name, &launch);
    job.timeout_ns = profiling->timeout_ns;
    job.output_path = path;
    struct pd_job_result result = {0};
    bool done = pd_supervise(profiling->supervisor, &job, &result, error);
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

/* Keeps the one binary in which the -bench pattern matches a benchmark. Fails if there is none, or more than one. */
static bool choose_binary(const struct pd_profiling *profiling, pd_go_binaries *binaries, struct pd_error *error) {
    struct pd_go_benchmarks *benchmarks = profiling->state;
    PD_EACH (binary, *binaries) {
        struct pd_go_results results;
        bool is_counted = pd_text_ends(pd_text_of(binary->benchtime), "x");
        char *length = is_counted ? pd_go_iterations_flag(1) : pd_format("-test.benchtime=100ms");
        if (!pd_go_execute(profiling, binary, PD_GO_FLAGS(length), &results, &(double){0}, error)) {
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
    struct pd_go_benchmarks *benchmarks = profiling->state = PD_NEW(struct pd_go_benchmarks, 1);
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

double pd_go_round_count(double count) {
    double unit = pow(10, fmax(0, floor(log10(count)) - 1));
    return round(count / unit) * unit;
}

/* `base` is NULL for the first side. */
static bool fix_iterations(const struct pd_profiling *profiling, const struct pd_go_benchmarks *base,
                           struct pd_error *error) {
    struct pd_go_benchmarks *benchmarks = profiling->state;
    double time_ns = DEFAULT_BENCHTIME_NS;
    if (benchmarks->binary.benchtime &&
        !pd_go_parse_benchtime(benchmarks->binary.benchtime, &benchmarks->iterations, &time_ns, error)) {
        return false;
    }
    if (!benchmarks->iterations) {
        double fitting = pd_go_round_count(fmin(MOST_ITERATIONS, fmax(1, time_ns / benchmarks->results.time_ns)));
        bool is_like_base = base && fmax(fitting / base->iterations, base->iterations / fitting) <= MOST_SHARED_RATIO;
        benchmarks->iterations = profiling->saved_work ? profiling->saved_work
                                 : is_like_base        ? base->iterations
                                                       : fitting;
    }
    return true;
}

/* From here on, the recorder runs the test binary directly. */
static void replace_command(const struct pd_profiling *profiling) {
    const struct pd_go_benchmarks *benchmarks = profiling->state;
    const struct pd_go_binary *binary = &benchmarks->binary;
    struct pd_target *target = profiling->target;
    pd_launch_release(&target->launch);
    pd_go_add_command(&target->launch.words, binary, PD_GO_FLAGS(pd_go_iterations_flag(benchmarks->iterations)));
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
    const struct pd_go_results *before = &((const struct pd_go_benchmarks *)base->state)->results;
    const struct pd_go_results *after = &((const struct pd_go_benchmarks *)head->state)->results;
    if (before->benchmarks != after->benchmarks) {
        return pd_fail(error,
                       "the number of benchmarks that -bench matches is %zu in the base and %zu in the head, so their "
                       "sums cannot be compared; narrow the pattern",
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

bool pd_go_prepare_sides(struct pd_profiling *profilings, size_t count, struct pd_error *error) {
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
            pd_go_benchmarks_free(profilings[i].state);
            profilings[i].state = NULL;
        }
    }
    return done;
}
