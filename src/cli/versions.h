/* From operands, or from the store, to the run sets of a history. */
#ifndef PD_CLI_VERSIONS_H
#define PD_CLI_VERSIONS_H

#include "cli/loading.h"
#include "history/history.h"
#include "output/history.h"

/* The arrays are by version. */
struct pd_loaded_versions {
    const struct pd_settings *settings;
    size_t count;
    char **names;
    struct pd_version_commit *commits;
    struct pd_set_source *sources;
    struct pd_run_set *sets;
    struct pd_source_choice *source_choices; /* for comparing a version with the one before it */
    struct pd_query query;
};

/* `versions` starts zeroed. Release it even after a failure. */
PD_MUST_CHECK bool pd_load_versions(const struct pd_settings *settings, const pd_operands *operands,
                                    struct pd_loaded_versions *versions, pd_warnings *warnings, struct pd_error *error);
void pd_loaded_versions_release(struct pd_loaded_versions *versions);

/* For pd_history_plan, with loaded versions as the context. It also looks up the version's commit message. */
const struct pd_source_plan *pd_find_versions_source(void *context, size_t version);

#endif
