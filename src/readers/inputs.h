/* From what a user names to the files that are to be read. */
#ifndef PD_INPUTS_H
#define PD_INPUTS_H

#include "base/array.h"
#include "base/error.h"

struct pd_input {
    char *path;       /* as pd_read takes it */
    bool is_optional; /* it was found in a directory, and is skipped if it is no profile */
    double length_ns; /* the run's real length, if known from outside the file, else 0 */
};

typedef PD_ARRAY(struct pd_input) pd_inputs;

/* Adds a file, "-", `archive:DIR`, a directory that is one run, or each entry of any other directory. */
PD_MUST_CHECK bool pd_inputs_add(pd_inputs *inputs, const char *operand, struct pd_error *error);
void pd_inputs_release(pd_inputs *inputs);

#endif
