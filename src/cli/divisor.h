/* What runs are divided by: as --per says, or by their work if all have a count. */
#ifndef PD_DIVISOR_H
#define PD_DIVISOR_H

#include "cli/settings.h"
#include "runs/load.h"

/* A source without inputs has those of the first. */
PD_MUST_CHECK bool pd_choose_divisor(const struct pd_settings *settings, const struct pd_set_source *sources,
                                     size_t count, enum pd_per *per, pd_warnings *warnings, struct pd_error *error);

#endif
