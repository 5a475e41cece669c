/* V8's sampler in Node.js, which writes a file for each worker thread and forked process. */
#include "record/profiler.h"

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const pd_string_list *words = &profiling->target->launch.words;
    PD_ADD_STRINGS(&launch->words, words->items[0], "--cpu-prof", "--cpu-prof-dir", profiling->folder);
    PD_PUSH(launch->words, pd_format("--cpu-prof-interval=%u", 1000000 / profiling->settings.rate_hz));
    pd_string_list_add_from(&launch->words, words, 1);
}

const struct pd_profiler pd_profiler_node = {
    .name = "node",
    .language = PD_JAVASCRIPT,
    .clock = PD_CLOCK_WALL,
    .rate_hz = 1000,
    .launch = launch,
};
