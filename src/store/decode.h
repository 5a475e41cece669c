/* Decodes rows (store/rows.h) into a run. The rows may be those of many runs, one after another or added up. */
#ifndef PD_STORE_DECODE_H
#define PD_STORE_DECODE_H

#include "base/warnings.h"
#include "model/profile.h"
#include "store/rows.h"

struct pd_decoder;

/* The decoder expects `parts` lists of rows, each with an END row, which together hold `runs` runs. */
__attribute__((returns_nonnull)) struct pd_decoder *pd_decoder_new(struct pd_detail detail, size_t runs, size_t parts);
void pd_decoder_free(struct pd_decoder *decoder);

PD_MUST_CHECK bool pd_decoder_add(struct pd_decoder *decoder, struct pd_stored_row row, struct pd_error *error);

/* Returns the mean of the runs, which the caller frees; or NULL if rows are missing or damaged. The runs' warnings are
 * added with `name` as their file. */
struct pd_profile *pd_decoder_finish(struct pd_decoder *decoder, const char *name, pd_warnings *warnings,
                                     struct pd_error *error);

#endif
