/* From rows (store/rows.h) to a run. The rows may be those of many runs, one after another or added up. */
#ifndef PD_STORE_DECODE_H
#define PD_STORE_DECODE_H

#include "base/warnings.h"
#include "model/profile.h"
#include "store/rows.h"

struct pd_decoder;

/* The rows are to come in `parts` lists, each with its END row, which together hold `runs` runs. */
__attribute__((returns_nonnull)) struct pd_decoder *pd_decoder_new(struct pd_detail detail, size_t runs, size_t parts);
void pd_decoder_free(struct pd_decoder *decoder);

PD_MUST_CHECK bool pd_decoder_add(struct pd_decoder *decoder, struct pd_stored_row row, struct pd_error *error);

/* The mean of the runs, which the caller frees; or NULL unless all rows came. Its warnings get `name` as their file. */
struct pd_profile *pd_decoder_finish(struct pd_decoder *decoder, const char *name, pd_warnings *warnings,
                                     struct pd_error *error);

#endif
