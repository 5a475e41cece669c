/* Pairs the files, or the modules, of two profiles. */
#ifndef PD_PLACES_H
#define PD_PLACES_H

#include "identity/paths.h"

/* For each function of each profile, a number for its file or module. Paired paths have the same number. 0 is
 * unknown. */
struct pd_places {
    pd_id *of_function[2];
};

/* Equal paths are paired first. Next come paths with the longest unique common ending, which handles another checkout
 * directory and version numbers. The rest are paired if they have functions of the same names. Set `names_are_places`
 * if the "functions" are themselves files or modules, so that their names are no evidence. */
struct pd_places pd_places_match(const struct pd_profile *const profiles[2], enum pd_place_kind kind,
                                 bool names_are_places);
void pd_places_release(struct pd_places *places);

#endif
