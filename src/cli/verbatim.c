#include "cli/verbatim.h"

#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "read/read.h"

bool pd_read_verbatim(const struct pd_settings *settings, const pd_operands *operands, struct pd_read_options options,
                      struct pd_verbatim *input, struct pd_error *error) {
    options.jobs = pd_job_count(settings);
    bool done = true;
    struct pd_progress *progress = pd_progress_start(0);
    for (size_t i = 0; done && (i == 0 || i < operands->count); i++) {
        const pd_words *operand = operands->count ? &operands->items[i] : NULL;
        done = (!operand || operand->count == 1 ||
                pd_fail(error, "%s takes files, not runs in braces", settings->command->name)) &&
               pd_read(operand ? operand->items[0] : "-", &options, &input->profiles, &input->warnings, error) ==
                   PD_READ_DONE;
    }
    pd_progress_stop(progress);
    return done && pd_tell_warnings(settings, &input->warnings, error);
}

void pd_verbatim_release(struct pd_verbatim *input) {
    PD_EACH (profile, input->profiles) {
        pd_profile_free(*profile);
    }
    PD_RELEASE(input->profiles);
    pd_warnings_release(&input->warnings);
}
