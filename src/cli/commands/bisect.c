#include "cli/loading.h"

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    (void)settings;
    (void)operands;
    pd_error_set(error, "this command is not built yet");
    return PD_FAILED;
}

const struct pd_command pd_command_bisect = {
    .name = "bisect",
    .operands = "PROFILE...",
    .summary = "Not built yet",
    .description = "Not built yet.",
    .examples = "profdiff bisect a b\n",
    .options = {pd_reading_options},
    .run = run,
};
