/* A profiler's settings as a recording's manifest words them. All runs of a recording have the same. */
#ifndef PD_SAVED_SETTINGS_H
#define PD_SAVED_SETTINGS_H

#include "record/profiler.h"

/* NULL if there is nothing to say. The caller frees it. */
char *pd_profiler_describe_settings(const struct pd_profiler *profiler, const struct pd_profiler_settings *settings);

/* If the recording has runs of this command, its settings fill in those that the user left open. */
void pd_adopt_saved_settings(struct pd_profiler_settings *settings, const struct pd_manifest *manifest,
                             const char *command);

#endif
