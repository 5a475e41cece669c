/* Joins functions whose names are generated anew in each run, such as the JVM's lambdas. Their numbers depend on the
 * order in which a run loaded them. So they are told apart by their "traits": callers, callees and cost. */
#ifndef PD_TRAITS_H
#define PD_TRAITS_H

#include "identity/classes.h"
#include "model/profile.h"

struct pd_traits_plan {
    const struct pd_profile *sum;   /* of the runs */
    const struct pd_profile *named; /* the profile whose functions are the items of the classes */
    const pd_function_id *ids;      /* for each function of `sum`, its id in `named`; NULL if the ids are equal */
    const bool *is_wanted;          /* by item: whether its traits are needed; set only for leaders */
};

struct pd_traits;

struct pd_traits *pd_find_traits(const struct pd_classes *classes, struct pd_traits_plan plan);
void pd_traits_free(struct pd_traits *traits);

/* `items` must be marked in `is_wanted` and have the same stem. Their order breaks ties. This reorders and overwrites
 * them. */
void pd_join_by_traits(struct pd_classes *classes, const struct pd_traits *traits, pd_ids *items);

#endif
