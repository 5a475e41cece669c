/* Whether two runs measured the same thing, as far as their files tell. */
#ifndef PD_COMPARABLE_H
#define PD_COMPARABLE_H

#include "base/warnings.h"
#include "model/profile.h"

struct pd_named_run {
    const struct pd_profile *profile;
    const char *name;
    pd_id metric;
};

/* Bits for what may differ: 1 << each pd_fact, and these. */
enum {
    PD_DIFFERS_IN_PERIOD = 1 << 4,
    PD_DIFFERS_IN_METRIC = PD_DIFFERS_IN_PERIOD << 1,
    PD_DIFFERS_IN_LENGTH = PD_DIFFERS_IN_PERIOD << 2,
};

/* Warns of each difference whose bit is not yet in `*known`, and adds it there. */
void pd_check_comparable(struct pd_named_run first, struct pd_named_run run, unsigned *known, pd_warnings *warnings);

#endif
