/* Symbol names as people write them. */
#ifndef PD_DEMANGLE_H
#define PD_DEMANGLE_H

#include "base/buffer.h"

/* Demangles C++ and Rust names as perf prints them, without parameters, and drops Rust's `::h` hash and ` (.llvm.N)`.
 * Other names come back as they are. The result points into `symbol` or into `scratch`, which is overwritten. */
struct pd_text pd_demangle(struct pd_text symbol, pd_buffer *scratch);

/* The same, as opreport prints them: `area(double) const`. */
struct pd_text pd_demangle_with_parameters(struct pd_text symbol, pd_buffer *scratch);

/* For a Rust name that a C++ demangler printed: `Vec$LT$T$GT$::push` as `Vec<T>::push`. Overwrites `into`, which is left
 * empty if the name is not of that kind. */
void pd_unescape_rust(struct pd_text name, pd_buffer *into);

#endif
