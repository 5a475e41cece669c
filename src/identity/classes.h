/* A union-find structure for items that are the same thing in different runs, such as one file under two directories.
 * One item of each class is its leader. Each class records the runs that it occurs in, and two classes that share a run
 * are never joined. */
#ifndef PD_CLASSES_H
#define PD_CLASSES_H

#include "base/table.h"

struct pd_classes {
    size_t count; /* of items; each starts as a class of its own */
    size_t words; /* the length of each item's bit set in `runs` */
    uint64_t *runs;
    pd_id *parents;

    /* Negative if the first item is the better leader. No two items may tie. */
    int (*compare)(const void *context, pd_id first, pd_id second);
    const void *context;
};

/* Set `compare` and `context` afterwards. */
struct pd_classes pd_classes_new(size_t count, size_t run_count);
void pd_classes_release(struct pd_classes *classes);

/* The runs that an item occurs in, one bit each. A leader has the bits of its whole class. */
static inline uint64_t *pd_classes_runs(const struct pd_classes *classes, pd_id item) {
    return classes->runs + item * classes->words;
}

void pd_classes_add_runs(struct pd_classes *classes, pd_id item, const uint64_t *runs);
uint32_t pd_classes_count_runs(const struct pd_classes *classes, pd_id item);

pd_id pd_classes_leader(const struct pd_classes *classes, pd_id item);

/* Joins the items' classes into one, unless any two of them share a run. */
void pd_classes_join_all(struct pd_classes *classes, const pd_ids *items);

/* How well `item` fits the class whose first item was `founder`. 0 means that it must not join that class. */
typedef double pd_class_fit(const void *context, pd_id founder, pd_id item);

/* Goes through the items, and joins each one's class to the best-fitting earlier class that shares no run with it. A
 * tie goes to the earliest class. So if `fit` is NULL, the first items of all runs form one class, the second items
 * form another, and so on. */
void pd_classes_join_in_order(struct pd_classes *classes, const pd_ids *items, pd_class_fit *fit, const void *context);

#endif
