/* Joining functions whose names each run makes anew, such as the JVM's lambdas. Their numbers follow the order in which
 * a run happened to load them, so they are told apart by their traits: callers, callees and cost. */
#ifndef PD_TRAITS_H
#define PD_TRAITS_H

#include "identity/classes.h"
#include "model/profile.h"

struct pd_traits_plan {
    const struct pd_profile *sum;   /* of the runs */
    const struct pd_profile *named; /* whose functions are the classes' items */
    const pd_function_id *ids;      /* by function of `sum`: the one in `named`; NULL if they are the same */
    const bool *is_wanted;          /* by item; only leaders */
};

struct pd_traits;

struct pd_traits *pd_find_traits(const struct pd_classes *classes, struct pd_traits_plan plan);
void pd_traits_free(struct pd_traits *traits);

/* `items` are wanted ones with one stem, in the order that breaks ties. This reorders and overwrites them. */
void pd_join_by_traits(struct pd_classes *classes, const struct pd_traits *traits, pd_ids *items);

#endif
