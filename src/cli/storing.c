#include "cli/storing.h"

const struct pd_option pd_store_reading_options[] = {{0}};
const struct pd_option pd_store_writing_options[] = {{0}};

bool pd_check_storing(const struct pd_settings *settings, struct pd_error *error) {
    return !settings->store.place || pd_fail(error, "there is no store yet");
}

bool pd_store_recording(const struct pd_settings *settings, const char *directory, const char *side,
                        struct pd_error *error) {
    (void)directory;
    (void)side;
    return pd_check_storing(settings, error);
}

bool pd_list_stored_versions(const struct pd_settings *settings, const char *selector, pd_stored_versions *versions,
                             struct pd_error *error) {
    (void)settings;
    (void)selector;
    (void)versions;
    return pd_fail(error, "there is no store yet");
}

void pd_stored_versions_release(pd_stored_versions *versions) {
    PD_EACH (version, *versions) {
        free(version->name);
        free(version->selector);
    }
    PD_RELEASE(*versions);
}
