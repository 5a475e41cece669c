/* Symbols that come as text: the kernel's kallsyms, and the perf-PID.map in which a JIT compiler lists its code. */
#ifndef PD_SYMBOL_LISTS_H
#define PD_SYMBOL_LISTS_H

#include "symbols/module.h"
#include "symbols/symbol_table.h"

/* Both fill and sort `table`, so that the module's offsets can be looked up in it. They return NULL, or a clause that
 * says why there are no symbols. */
const char *pd_list_kernel_symbols(const struct pd_symbol_search *search, const struct pd_module *module,
                                   const pd_address_list *addresses, struct pd_symbol_table *table);
const char *pd_list_jit_symbols(const struct pd_symbol_search *search, const struct pd_module *module,
                                struct pd_symbol_table *table);

#endif
