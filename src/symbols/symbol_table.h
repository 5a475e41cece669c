/* Named ranges of code: listed once, sorted, then searched by bisection. A zeroed table is empty. */
#ifndef PD_SYMBOL_TABLE_H
#define PD_SYMBOL_TABLE_H

#include "base/array.h"
#include "base/text.h"

struct pd_symbol {
    uint64_t start;
    uint64_t end;
    struct pd_text name;  /* empty for an entry that only ends the previous symbol */
    struct pd_text owner; /* a static function's source file, or a kernel symbol's module */
    uint64_t rank;        /* of several symbols at one address, the highest is kept */
};

struct pd_symbol_table {
    PD_ARRAY(struct pd_symbol) symbols;
    PD_ARRAY(char *) storage; /* blocks that the names point into, freed with the table */
};

/* Call once, after adding all symbols and before searching. Where symbols overlap, the later start wins. */
void pd_symbol_table_sort(struct pd_symbol_table *table);

/* NULL if no named symbol holds the address. */
const struct pd_symbol *pd_symbol_table_find(const struct pd_symbol_table *table, uint64_t address);

void pd_symbol_table_release(struct pd_symbol_table *table);

#endif
