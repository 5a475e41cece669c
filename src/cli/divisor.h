/* Chooses what each run's costs are divided by: what --per says, or else the units of work if every run has a count. */
#ifndef PD_DIVISOR_H
#define PD_DIVISOR_H

#include "cli/settings.h"
#include "runs/load.h"

/* A source with no inputs of its own uses those of the first source, as when one profile is split into two sides. */
PD_MUST_CHECK bool pd_choose_divisor(const struct pd_settings *settings, const struct pd_set_source *sources,
                                     size_t count, enum pd_per *per, pd_warnings *warnings, struct pd_error *error);

#endif
