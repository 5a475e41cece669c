/* A sum for each id, with a list of the ids in use. Work that touches few of many ids can then read and reset only
 * those. */
#ifndef PD_TALLY_H
#define PD_TALLY_H

#include <stdbool.h>

#include "base/array.h"

struct pd_tally {
    double *sums;
    bool *is_touched;
    pd_ids touched;
};

static inline struct pd_tally pd_tally_new(size_t count) {
    return (struct pd_tally){PD_NEW(double, count), PD_NEW(bool, count)};
}

static inline void pd_tally_release(struct pd_tally *tally) {
    free(tally->sums);
    free(tally->is_touched);
    PD_RELEASE(tally->touched);
}

static inline void pd_tally_add(struct pd_tally *tally, pd_id id, double amount) {
    if (!tally->is_touched[id]) {
        tally->is_touched[id] = true;
        PD_PUSH(tally->touched, id);
    }
    tally->sums[id] += amount;
}

/* Removes and returns the last id in `touched`. Its sum is stored in `sum`, and reset to 0. */
static inline pd_id pd_tally_take_last(struct pd_tally *tally, double *sum) {
    pd_id id = tally->touched.items[--tally->touched.count];
    *sum = tally->sums[id];
    tally->sums[id] = 0;
    tally->is_touched[id] = false;
    return id;
}

#endif
