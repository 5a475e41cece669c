/* Which file, or which module, of one profile is which of another. */
#ifndef PD_PLACES_H
#define PD_PLACES_H

#include "identity/paths.h"

/* By function, for each of the two profiles: a number that is the same for counterparts, and 0 for an unknown place. */
struct pd_places {
    pd_id *of_function[2];
};

/* Paths pair up when equal, else by their longest unique ending, which sees through another checkout directory and
 * through version numbers. Those that are left pair up when they hold functions of the same
 * names. With `names_are_places`, the functions stand for the places themselves, and their names prove nothing. */
struct pd_places pd_places_match(const struct pd_profile *const profiles[2], enum pd_place_kind kind,
                                 bool names_are_places);
void pd_places_release(struct pd_places *places);

#endif
