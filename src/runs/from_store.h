/* `store:` selectors as inputs. An input is one stored run, or the mean of a pool of them (store/pools.h). */
#ifndef PD_FROM_STORE_H
#define PD_FROM_STORE_H

#include "runs/inputs.h"
#include "store/catalog.h"

struct pd_stored_input {
    struct pd_store *store;
    size_t runs;
    struct pd_part_address *costs[2]; /* by run; without lines, and with them */
    size_t ticket;                    /* of a lone run, for pd_store_read_expected */
    struct pd_part_address times[2];  /* of the first run */
};

PD_MUST_CHECK bool pd_add_stored_inputs(pd_inputs *inputs, const char *operand,
                                        const struct pd_store_settings *settings, struct pd_error *error);

/* Adds the runs of a catalog's versions. `operand` is for their names. */
void pd_add_stored_versions(pd_inputs *inputs, struct pd_store *store, const struct pd_catalog *catalog,
                            const char *operand, size_t most_runs);

/* Freeing NULL is harmless. */
void pd_stored_input_free(struct pd_stored_input *stored);

/* Adds one run. */
PD_MUST_CHECK bool pd_read_stored_input(const struct pd_input *input, struct pd_detail detail, pd_profiles *runs,
                                        pd_warnings *warnings, struct pd_error *error);

#endif
