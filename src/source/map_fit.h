/* Checks whether a bundle and a source map belong to the build that was profiled. */
#ifndef PD_MAP_FIT_H
#define PD_MAP_FIT_H

#include "source/originals.h"

typedef PD_ARRAY(struct pd_generated_function) pd_generated_functions;

/* Each returns a profiled function that does not match the file, as evidence of another build; or NULL if the file
 * fits. */
const struct pd_generated_function *pd_script_misfit(struct pd_script *script, const pd_generated_functions *functions);
const struct pd_generated_function *pd_map_misfit(struct pd_bundle bundle, const pd_generated_functions *functions);

#endif
