/* Any other profiler, through the user's command line. The settings give its clock. */
#include "record/profiler.h"
#include "record/shell.h"

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    PD_ADD_STRINGS(&launch->words, "sh", "-c");
    PD_PUSH(launch->words, pd_shell_script_of_template(profiling->settings.choice));
    pd_string_list_add(&launch->words, "sh");
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

const struct pd_profiler pd_profiler_template = {
    .name = "template",
    .clock = PD_CLOCK_CPU,
    .has_both_clocks = true,
    .launch = launch,
};
