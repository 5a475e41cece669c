/* Source files, lines and inlined functions, from DWARF. It uses libdw without libdwfl, because libdwfl could contact a
 * debuginfod server. */
#ifndef PD_SOURCE_PLACES_H
#define PD_SOURCE_PLACES_H

#include <elfutils/libdw.h>

#include "symbols/binary.h"

/* A function's code, out of line or inlined. What DWARF does not say is NULL or 0. */
struct pd_dwarf_scope {
    const char *name; /* mangled, where the language does that */
    const char *file;
    uint32_t line;
    pd_id outer; /* the scope that it is inlined into, or PD_NONE */
    const char *call_file;
    uint32_t call_line;
};

struct pd_address_source {
    uint64_t address;
    pd_id scope; /* the innermost, or PD_NONE */
    const char *file;
    uint32_t line;
    const char *directory; /* the compilation directory, the base of relative paths; or NULL */
};

struct pd_source_places {
    PD_ARRAY(struct pd_address_source) places;
    PD_ARRAY(struct pd_dwarf_scope) scopes;
    Dwarf *dwarf; /* owns the strings */
};

/* Start from a zeroed value, add every address, and then read: each compilation unit is walked at most once.
 * pd_source_places_read returns false if the binary has DWARF that cannot be opened. */
void pd_source_places_add(struct pd_source_places *places, uint64_t address);
bool pd_source_places_read(struct pd_source_places *places, struct pd_binary *binary);

/* NULL for an address that was not added. */
const struct pd_address_source *pd_source_places_find(const struct pd_source_places *places, uint64_t address);

void pd_source_places_release(struct pd_source_places *places);

#endif
