/* Checks whether an address can be a return address. If a profile's return addresses do not follow calls, it was
 * recorded on another binary. */
#ifndef PD_CALL_SITES_H
#define PD_CALL_SITES_H

#include "symbols/binary.h"

/* True if a call instruction ends at `address`, and also where that cannot be told: on machines other than x86 and
 * AArch64, and in a debug file, which holds no code. */
bool pd_follows_call(const struct pd_binary *binary, uint64_t address);

#endif
