/* The functions of an ELF binary. */
#ifndef PD_ELF_SYMBOLS_H
#define PD_ELF_SYMBOLS_H

#include "symbols/binary.h"
#include "symbols/symbol_table.h"

/* Fills and sorts `table` from the binary and its debug file, with `name@plt` for the linker's stubs. A static function
 * has its source file as `owner` only if another one shares its name. The binary must outlive the table. */
void pd_list_elf_symbols(const struct pd_binary *binary, struct pd_symbol_table *table);

#endif
