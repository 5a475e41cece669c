/* The state of one matching, which its steps share. Side 0 is the earlier build. Private to src/identity. */
#ifndef PD_MATCHING_H
#define PD_MATCHING_H

#include "base/groups.h"
#include "identity/match.h"
#include "identity/places.h"

/* Of the run. A function below it can get no verdict, so no time is spent on its callers and callees. */
#define PD_HOT_SHARE 0.001

enum pd_direction { PD_CALLERS, PD_CALLEES };

struct pd_neighbour {
    pd_function_id function;
    float share; /* of the run, on the edge */
};

/* Those of function f are items[starts[f]] up to items[starts[f + 1]], the heaviest first. */
struct pd_neighbours {
    pd_id *starts;
    struct pd_neighbour *items;
};

struct pd_matching {
    const struct pd_build *builds;
    struct pd_places files;
    struct pd_places modules;
    float *shares[2]; /* by function: its total, as a share of the run */

    /* By function. One more id, the number of functions, stands for the caller of the roots. */
    pd_function_id *partners[2];
    bool *is_renamed; /* of side 1 */

    /* By side and direction: edges from or to functions that were unpaired when they were first needed. */
    struct pd_neighbours neighbours[2][2];
    bool is_flat; /* a side has no edges at all */
};

/* Functions of both sides that share a key. */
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

/* The smaller of two functions' costs over the larger. */
static inline double pd_cost_likeness(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    double a = matching->shares[0][first];
    double b = matching->shares[1][second];
    return a == b ? 1 : fmin(a, b) / fmax(a, b);
}

/* False if the function is to be in no family. */
typedef bool pd_key_maker(void *context, int side, pd_function_id function, struct pd_key *key);

/* Of the unpaired functions. Members are in order of description. Where a family is one function on each side and
 * `pairs_at_once`, which may be NULL, agrees, they are paired and the family is left out. */
struct pd_families pd_find_families(struct pd_matching *matching, pd_key_maker *make_key,
                                    bool (*pairs_at_once)(void *context, pd_function_id first, pd_function_id second),
                                    void *context);
void pd_families_release(struct pd_families *families);

/* Whether the family still has unpaired members on both sides. */
bool pd_family_is_open(const struct pd_matching *matching, const struct pd_family *family);

#endif
