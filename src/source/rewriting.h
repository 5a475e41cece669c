/* Copies a profile, giving the functions of mapped scripts their original names, files and lines. */
#ifndef PD_REWRITING_H
#define PD_REWRITING_H

#include "model/profile.h"
#include "source/map_fit.h"
#include "source/map_search.h"

#define PD_ANONYMOUS "(anonymous)"

/* The functions that one run has in one script. */
struct pd_run_script {
    struct pd_text url;
    pd_generated_functions functions;
    pd_ids ids;                            /* of the same functions */
    const struct pd_map_candidate *chosen; /* or NULL */
    struct pd_bundle bundle;
    struct pd_map_candidate refused; /* the first candidate that is broken or does not fit; see `reason` */
    char *reason;
    pd_ids files; /* by source of the map: its path in the new profile, or 0 until it is needed */
};

typedef PD_ARRAY(struct pd_run_script) pd_run_scripts;

/* A new profile. Scripts without a chosen map stay as they are. */
struct pd_profile *pd_rewrite_scripts(const struct pd_profile *profile, pd_run_scripts scripts);

#endif
