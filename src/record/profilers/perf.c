/* Linux perf, saved as the text of `perf script`, which has its symbols in it. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/process.h"
#include "record/profiler.h"
#include "record/profilers/perf_places.h"

static bool may_lock(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    bool is_locked = mlock2(memory, size, MLOCK_ONFAULT) == 0;
    munmap(memory, size);
    return is_locked;
}

/* With DWARF, copies of the stack fill perf's default buffer of 512 KiB per processor in 16 ms. On a busy machine perf
 * may not get to run that soon, and loses samples. So this asks for the largest buffer, up to 4 MiB, that the limit on
 * locked memory allows. Each buffer needs one more page for its header. */
static void add_buffer_size(pd_string_list *words) {
    size_t processors = (size_t)sysconf(_SC_NPROCESSORS_CONF);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t mebibytes = 4; mebibytes; mebibytes /= 2) {
        if (may_lock(processors * ((mebibytes << 20) + page))) {
            PD_PUSH(*words, pd_format("--mmap-pages=%zuM", mebibytes));
            return;
        }
    }
}

/* cpu-clock also works in virtual machines. Build ids and BPF events are skipped, as they cost a second per run. Some
 * kernels give ordinary users stacks only with --user-callchains. */
static void add_record_command(const struct pd_profiling *profiling, struct pd_launch *launch) {
    pd_string_list *words = &launch->words;
    PD_ADD_STRINGS(&launch->environment, PD_PERF_DEFAULTS);
    PD_ADD_STRINGS(words, "perf", "record", "--no-buildid", "--no-buildid-cache", "--no-bpf-event", "--event=cpu-clock",
                   "--user-callchains", "--output", profiling->output, "--call-graph");
    if (profiling->settings.unwinding == PD_UNWIND_DWARF) {
        PD_PUSH(*words, pd_format("dwarf,%u", profiling->settings.stack_bytes));
        add_buffer_size(words);
    } else {
        pd_string_list_add(words, profiling->settings.unwinding == PD_UNWIND_FRAME_POINTERS ? "fp" : "dwarf");
    }
}

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    if (!pd_require_program(profiling, "perf", "install linux-perf (Debian), linux-tools-generic (Ubuntu) or perf",
                            error)) {
        return false;
    }
    struct pd_launch trial = {0};
    add_record_command(profiling, &trial);
    PD_ADD_STRINGS(&trial.words, "--", "true");
    char *answer = pd_try_launch(profiling, "a trial of perf", &trial, error);
    bool works = answer != NULL;
    free(answer);
    struct pd_text complaint = pd_buffer_text(&profiling->supervisor->error_output);
    if (!works && (pd_text_contains(complaint, "perf_event_paranoid") || pd_text_contains(complaint, "not permitted") ||
                   pd_text_contains(complaint, "ermission"))) {
        profiling->supervisor->blames_last_job = false;
        return pd_fail(error, "perf may not sample here; allow it with 'sudo sysctl kernel.perf_event_paranoid=2' "
                              "(a container also needs --cap-add PERFMON), or use --profiler callgrind");
    }
    return works;
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    add_record_command(profiling, launch);
    PD_PUSH(launch->words, pd_format("--freq=%u", profiling->settings.rate_hz));
    pd_string_list_add(&launch->words, "--");
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

/* Whether profdiff adds inlined functions and lines (perf_places.h). It may leave that to perf when adding runs to a
 * recording from an earlier release, so that all its runs match. */
static bool finds_places_itself(const struct pd_profiler_settings *settings) {
    return settings->unwinding == PD_UNWIND_DWARF || !settings->omits_lines;
}

static bool print_samples(const struct pd_profiling *profiling, const char *text_path, struct pd_error *error) {
    pd_string_list words = {0};
    PD_ADD_STRINGS(&words, "perf", "script", "--input", profiling->output);
    if (finds_places_itself(&profiling->settings)) {
        PD_ADD_STRINGS(&words, "--no-inline", "--show-lost-events", "--max-stack=4096");
    }
    struct pd_job job = {.name = "perf script",
                         .arguments = pd_string_list_terminated(&words),
                         .environment = (const char *const[]){PD_PERF_DEFAULTS, NULL},
                         .output_path = text_path};
    bool done = pd_supervise_to_success(profiling->supervisor, &job, error);
    pd_string_list_release(&words);
    return done;
}

static bool finish(const struct pd_profiling *profiling, struct pd_error *error) {
    char *text_path = pd_path_in(profiling->folder, "script");
    bool done = print_samples(profiling, text_path, error);
    unlink(profiling->output);
    if (done && finds_places_itself(&profiling->settings)) {
        done = pd_add_source_places(text_path, profiling->output, &profiling->settings, error);
        unlink(text_path);
    }
    free(text_path);
    return done;
}

const struct pd_profiler pd_profiler_perf = {
    .name = "perf",
    .clock = PD_CLOCK_CPU,
    .rate_hz = 1999, /* out of step with timers that run at round rates */
    .can_unwind_dwarf = true,
    .adds_lines = true,
    .prepare = prepare,
    .launch = launch,
    .finish = finish,
};
