/* The two forms in which Very Sleepy saves a profile. */
#ifndef PD_SLEEPY_H
#define PD_SLEEPY_H

#include "read/reading.h"

bool pd_sleepy_is_capture(struct pd_text start);
PD_MUST_CHECK bool pd_sleepy_read_capture(struct pd_reading *reading);

bool pd_sleepy_is_export(struct pd_text start);
PD_MUST_CHECK bool pd_sleepy_read_export(struct pd_reading *reading);

/* Finds or adds a function. A file of `[unknown]` counts as none. */
pd_id pd_sleepy_function(struct pd_profile *profile, struct pd_text name, struct pd_text module, struct pd_text file);

#endif
