#include "cli/verbatim.h"

#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "read/read.h"

bool pd_read_verbatim(const struct pd_settings *settings, const pd_operands *operands, const char *format,
                      struct pd_detail detail, pd_profiles *profiles, struct pd_error *error) {
    struct pd_read_options options = {
        .format = pd_format_named(format), .detail = detail, .jobs = pd_job_count(settings)};
    pd_warnings warnings = {0};
    bool done = true;
    struct pd_progress *progress = pd_progress_start(0);
    for (size_t i = 0; done && (i == 0 || i < operands->count); i++) {
        const pd_words *operand = operands->count ? &operands->items[i] : NULL;
        done = (!operand || operand->count == 1 ||
                pd_fail(error, "%s takes files, not runs in braces", settings->command->name)) &&
               pd_read(operand ? operand->items[0] : "-", &options, profiles, &warnings, error) == PD_READ_DONE;
    }
    pd_progress_stop(progress);
    done = done && pd_tell_warnings(settings, &warnings, error);
    pd_warnings_release(&warnings);
    return done;
}

void pd_profiles_release(pd_profiles *profiles) {
    PD_EACH (profile, *profiles) {
        pd_profile_free(*profile);
    }
    PD_RELEASE(*profiles);
}
