/* Compressed sections that libelf 0.188 does not unpack. */
#ifndef PD_PACKED_SECTIONS_H
#define PD_PACKED_SECTIONS_H

#include "symbols/binary.h"

/* The small ELF file in `.gnu_debugdata`, with the symbols that the dynamic ones lack, as Fedora and Android ship it.
 * NULL if there is none. The caller frees it. */
struct pd_binary *pd_mini_debug_info(const struct pd_binary *binary);

/* Decompresses the zstd sections, so that libelf and libdw can read them. False if one is damaged or too large. */
bool pd_unpack_zstd_sections(struct pd_binary *binary);

#endif
