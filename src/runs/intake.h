/* Reads one input, and prepares its runs for being added to a run set. Several threads may each do this at once. */
#ifndef PD_INTAKE_H
#define PD_INTAKE_H

#include "runs/copies.h"
#include "runs/load.h"

struct pd_read_run {
    struct pd_profile *profile; /* NULL for a run without cost */
    char *why_idle;             /* for such a run, a sentence that names the file; NULL if a warning has said it */
    size_t set;
    bool is_exact;
    struct pd_fingerprint fingerprint;
};

/* Set `input` and `set`, and zero the rest. */
struct pd_intake {
    const struct pd_input *input;
    size_t set;
    PD_ARRAY(struct pd_read_run) runs;
    pd_warnings warnings;
    struct pd_error *error; /* NULL if all went well */
};

void pd_take_in(struct pd_intake *intake, const struct pd_load_plan *plan, unsigned jobs);
void pd_intake_release(struct pd_intake *intake);

/* `runs` are those of the file `name`. `selected` counts from 1, and is 0 for all. */
PD_MUST_CHECK bool pd_check_selected_run(const char *name, const pd_profiles *runs, size_t selected,
                                         struct pd_error *error);
void pd_warn_of_empty_runs(const char *name, const pd_profiles *runs, pd_warnings *warnings);

/* Whether the input's side has other inputs. Runs get fingerprints only then. */
static inline bool pd_may_have_copies(const struct pd_load_plan *plan, const struct pd_intake *intake) {
    return plan->sources[intake->set].inputs.count > 1;
}

#endif
