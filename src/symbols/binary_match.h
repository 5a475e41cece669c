/* Checks whether a binary is the one that was profiled. */
#ifndef PD_BINARY_MATCH_H
#define PD_BINARY_MATCH_H

#include "symbols/binary.h"
#include "symbols/module.h"

/* Converts an offset in the module to an address in the binary. False if it is not in the code. */
bool pd_address_in_binary(const struct pd_binary *binary, const struct pd_module *module, uint64_t offset,
                          uint64_t *address);

/* For a module without a build id: whether the file at its recorded path was replaced or rewritten since. */
bool pd_changed_since_recording(const struct pd_binary *binary, const struct pd_module *module,
                                struct timespec recorded);

/* From worst to best. */
enum pd_fit {
    PD_FIT_CONTRADICTED, /* most addresses are outside the code, or are return addresses that follow no call */
    PD_FIT_DOUBTFUL,     /* more than a few are */
    PD_FIT_POSSIBLE,
    PD_FIT_CONFIRMED, /* enough return addresses follow calls to rule out chance */
};

enum pd_fit pd_fit_of_addresses(const struct pd_binary *binary, const struct pd_module *module,
                                const pd_address_list *addresses);

#endif
