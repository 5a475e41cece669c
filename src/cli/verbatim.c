#include "cli/verbatim.h"

#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "read/read.h"

bool pd_read_verbatim(const struct pd_arguments *arguments, const char *format, struct pd_detail detail,
                      pd_profiles *profiles, struct pd_error *error) {
    struct pd_read_options options = {.format = pd_format_named(format), .detail = detail};
    pd_warnings warnings = {0};
    bool done = pd_option_jobs(arguments, &options.jobs, error);
    struct pd_progress *progress = pd_progress_start(0);
    for (size_t i = 0; done && (i == 0 || i < arguments->operands.count); i++) {
        const pd_words *operand = arguments->operands.count ? &arguments->operands.items[i] : NULL;
        done = (!operand || operand->count == 1 ||
                pd_fail(error, "%s takes files, not runs in braces", arguments->command->name)) &&
               pd_read(operand ? operand->items[0] : "-", &options, profiles, &warnings, error) == PD_READ_DONE;
    }
    pd_progress_stop(progress);
    done = done && pd_tell_warnings(arguments, &warnings, error);
    pd_warnings_release(&warnings);
    return done;
}

void pd_profiles_release(pd_profiles *profiles) {
    PD_EACH (profile, *profiles) {
        pd_profile_free(*profile);
    }
    PD_RELEASE(*profiles);
}
