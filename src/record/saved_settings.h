/* A profiler's settings as text in a recording's manifest. All runs of a recording have the same settings. */
#ifndef PD_SAVED_SETTINGS_H
#define PD_SAVED_SETTINGS_H

#include "record/profiler.h"

/* For example "1999 Hz, dwarf, 16384 bytes"; NULL if there is nothing to describe. The caller frees it. */
char *pd_profiler_describe_settings(const struct pd_profiler *profiler, const struct pd_profiler_settings *settings);

/* If the recording has runs of this command, its settings fill in those that the user did not give. */
void pd_adopt_saved_settings(struct pd_profiler_settings *settings, const struct pd_manifest *manifest,
                             const char *command);

#endif
