/* Classes of things that stand for one another in different runs, such as one file under two directories. Each class
 * knows the runs that hold it, and two that share a run are never joined. */
#ifndef PD_CLASSES_H
#define PD_CLASSES_H

#include "base/table.h"

struct pd_classes {
    size_t count; /* of items; each starts as a class of its own */
    size_t words; /* of one item's bits */
    uint64_t *runs;
    pd_id *parents;

    /* Negative if the first item should rather lead a class. No two items may tie. */
    int (*compare)(const void *context, pd_id first, pd_id second);
    const void *context;
};

/* Set `compare` and `context` afterwards. */
struct pd_classes pd_classes_new(size_t count, size_t run_count);
void pd_classes_release(struct pd_classes *classes);

/* One bit for each run. A leader's are those of its class. */
static inline uint64_t *pd_classes_runs(const struct pd_classes *classes, pd_id item) {
    return classes->runs + item * classes->words;
}

void pd_classes_add_runs(struct pd_classes *classes, pd_id item, const uint64_t *runs);
uint32_t pd_classes_count_runs(const struct pd_classes *classes, pd_id item);

pd_id pd_classes_leader(const struct pd_classes *classes, pd_id item);

/* Joins the items' classes into one, unless any two of them share a run. */
void pd_classes_join_all(struct pd_classes *classes, const pd_ids *items);

/* How well an item fits the class that `founder` began; 0 if it must stay out. */
typedef double pd_class_fit(const void *context, pd_id founder, pd_id item);

/* Joins each item's class to the earlier one that it fits best, of those that share no run with it; among equals, to
 * the first. So where `fit` is NULL, the first items of each run become one, and the second ones, and so on. */
void pd_classes_join_in_order(struct pd_classes *classes, const pd_ids *items, pd_class_fit *fit, const void *context);

#endif
