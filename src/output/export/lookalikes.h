/* Finds the functions that an output format would merge, because it lacks the fields that tell them apart. */
#ifndef PD_LOOKALIKES_H
#define PD_LOOKALIKES_H

#include "model/profile.h"

enum pd_likeness { PD_SAME_NAME_AND_FILE, PD_SAME_NAME_FILE_AND_MODULE };

/* By function: whether another function equals it in the fields that `likeness` names. The caller frees the array. */
bool *pd_find_lookalikes(const struct pd_profile *profile, enum pd_likeness likeness);

#endif
