/* The state that the steps of pd_match_functions share. Side 0 is the earlier build. Private to src/identity. */
#ifndef PD_MATCHING_H
#define PD_MATCHING_H

#include "base/groups.h"
#include "identity/match.h"
#include "identity/places.h"

/* A function is hot if it has at least this share of the run. A colder one cannot get a verdict, so no time is spent on
 * its callers and callees. */
#define PD_HOT_SHARE 0.001

enum pd_direction { PD_CALLERS, PD_CALLEES };

struct pd_neighbour {
    pd_function_id function;
    float share; /* the edge's cost, as a share of the run */
};

/* The neighbours of function f are items[starts[f]] up to items[starts[f + 1]], the costliest first. */
struct pd_neighbours {
    pd_id *starts;
    struct pd_neighbour *items;
};

struct pd_matching {
    const struct pd_build *builds;
    struct pd_places files;
    struct pd_places modules;
    float *shares[2]; /* by function: its total, as a share of the run */

    /* By function: its partner on the other side, or PD_NONE. One extra id, equal to the number of functions, stands
     * for the caller of the root functions. */
    pd_function_id *partners[2];
    bool *is_renamed; /* by function of side 1 */

    /* By side and direction. It has only the edges of functions that were still unpaired when it was filled in. */
    struct pd_neighbours neighbours[2][2];
    bool is_flat; /* a side has no edges at all */
};

/* A family is the functions of both sides that have the same key, such as the same name and file. */
struct pd_families {
    pd_id *of_function[2]; /* PD_NONE unless the family has members on both sides */
    PD_ARRAY(struct pd_family { pd_ids members[2]; })
    all;
};

static inline const struct pd_profile *pd_matched_profile(const struct pd_matching *matching, int side) {
    return matching->builds[side].slice.profile;
}

static inline struct pd_function_text pd_matched_text(const struct pd_matching *matching, int side, pd_function_id id) {
    return pd_profile_function_text(pd_matched_profile(matching, side), id);
}

static inline bool pd_is_unpaired(const struct pd_matching *matching, int side, pd_function_id id) {
    return matching->partners[side][id] == PD_NONE && matching->builds[side].is_present[id];
}

static inline void pd_pair(struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    matching->partners[0][first] = second;
    matching->partners[1][second] = first;
}

/* The smaller of the two functions' shares of the run, divided by the larger. */
static inline double pd_cost_likeness(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    double a = matching->shares[0][first];
    double b = matching->shares[1][second];
    return a == b ? 1 : fmin(a, b) / fmax(a, b);
}

/* Sets a function's key. Returns false to keep the function out of all families. */
typedef bool pd_key_maker(void *context, int side, pd_function_id function, struct pd_key *key);

/* Groups the unpaired functions into families, with the members sorted by description. If a family has one function on
 * each side and `pairs_at_once` returns true, the two are paired and the family is left out. If `pairs_at_once` is
 * NULL, nothing is paired. */
struct pd_families pd_find_families(struct pd_matching *matching, pd_key_maker *make_key,
                                    bool (*pairs_at_once)(void *context, pd_function_id first, pd_function_id second),
                                    void *context);
void pd_families_release(struct pd_families *families);

/* Whether the family still has unpaired members on both sides. */
bool pd_family_is_open(const struct pd_matching *matching, const struct pd_family *family);

#endif
