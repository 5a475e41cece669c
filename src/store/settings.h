/* What the options say about the store, and about downloads. Texts are borrowed, and NULL if not given. */
#ifndef PD_STORE_SETTINGS_H
#define PD_STORE_SETTINGS_H

#include "base/string_list.h"
#include "input/download.h"

enum { PD_DEFAULT_STORED_RUNS = 100 };

struct pd_store_settings {
    const char *place;
    const char *query;  /* the user's SQL, which reads their tables instead of profdiff's */
    unsigned most_runs; /* the most runs that one selector gives; 0 if not given */
    struct pd_download_limits limits;

    /* For adding and pruning. */
    pd_words tags;
    const char *commit;
    const char *time;
    unsigned kept_versions; /* 0 if not given */
    bool is_dry_run;
};

static inline size_t pd_most_stored_runs(const struct pd_store_settings *settings) {
    return settings->most_runs ? settings->most_runs : PD_DEFAULT_STORED_RUNS;
}

#endif
