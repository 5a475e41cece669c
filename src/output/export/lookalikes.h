/* Which functions a format would run together, because it cannot say all that tells them apart. */
#ifndef PD_LOOKALIKES_H
#define PD_LOOKALIKES_H

#include "model/profile.h"

enum pd_likeness { PD_SAME_NAME_AND_FILE, PD_SAME_NAME_FILE_AND_MODULE };

/* By function: whether another is alike in that much. The caller frees the array. */
bool *pd_find_lookalikes(const struct pd_profile *profile, enum pd_likeness likeness);

#endif
