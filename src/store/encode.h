/* Encodes a run as rows (store/rows.h). */
#ifndef PD_STORE_ENCODE_H
#define PD_STORE_ENCODE_H

#include "base/buffer.h"
#include "base/warnings.h"
#include "model/profile.h"

/* Appends the rows of the costs to `costs`, and those of the occurrences, if there are any, to `times`. Returns the
 * run's class: a hash that is equal for runs whose rows can be added up. */
uint64_t pd_encode_run(const struct pd_profile *profile, const pd_warnings *warnings, pd_buffer *costs,
                       pd_buffer *times);

#endif
