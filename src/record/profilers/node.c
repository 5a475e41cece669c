/* V8's sampler in Node.js, which writes a file for each worker thread and forked process. */
#include "record/profiler.h"
#include "record/profilers/node_clock.h"

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    return profiling->settings.clock != PD_CLOCK_CPU || pd_node_clock_prepare(profiling, error);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const pd_string_list *words = &profiling->target->launch.words;
    PD_ADD_STRINGS(&launch->words, words->items[0], "--cpu-prof", "--cpu-prof-dir", profiling->folder);
    PD_PUSH(launch->words, pd_format("--cpu-prof-interval=%u", 1000000 / profiling->settings.rate_hz));
    if (profiling->settings.clock == PD_CLOCK_CPU) {
        pd_string_list_add(&launch->words, "--require");
        PD_PUSH(launch->words, pd_node_clock_script(profiling));
    }
    pd_string_list_add_from(&launch->words, words, 1);
}

static bool supervise(const struct pd_profiling *profiling, const struct pd_job *job, struct pd_job_result *result,
                      struct pd_error *error) {
    return profiling->settings.clock == PD_CLOCK_CPU ? pd_node_clock_supervise(profiling, job, result, error)
                                                     : pd_supervise(profiling->supervisor, job, result, error);
}

const struct pd_profiler pd_profiler_node = {
    .name = "node",
    .language = PD_JAVASCRIPT,
    .clock = PD_CLOCK_WALL,
    .has_both_clocks = true,
    .rate_hz = 1000,
    .prepare = prepare,
    .launch = launch,
    .supervise = supervise,
};
