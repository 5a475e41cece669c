/* Whether a binary is the one that a profile ran. */
#ifndef PD_BINARY_MATCH_H
#define PD_BINARY_MATCH_H

#include "symbols/binary.h"
#include "symbols/module.h"

/* The address in the binary of an offset in the module. False if that is no code. */
bool pd_address_in_binary(const struct pd_binary *binary, const struct pd_module *module, uint64_t offset,
                          uint64_t *address);

/* For a module without a build id: whether the file at its recorded path was replaced or rewritten since. */
bool pd_changed_since_recording(const struct pd_binary *binary, const struct pd_module *module,
                                struct timespec recorded);

/* From worst to best. */
enum pd_fit {
    PD_FIT_CONTRADICTED, /* most addresses are outside the code, or return to where no call is */
    PD_FIT_DOUBTFUL,     /* more than a few do */
    PD_FIT_POSSIBLE,
    PD_FIT_CONFIRMED, /* enough of them return to calls to rule out chance */
};

enum pd_fit pd_fit_of_addresses(const struct pd_binary *binary, const struct pd_module *module,
                                const pd_address_list *addresses);

#endif
