/* Demangles symbol names. */
#ifndef PD_DEMANGLE_H
#define PD_DEMANGLE_H

#include "base/buffer.h"
#include "model/profile.h"

/* Demangles a C++ or Rust name, and drops Rust's `::h` hash and ` (.llvm.N)`. Other names stay as they are. Unless
 * `with_parameters` is set, the parameters are dropped, as perf does, and a hash of the signature is put in `variant`
 * to keep overloads apart. The name points into `function` or into `scratch`, which is overwritten. */
struct pd_function_text pd_demangle(struct pd_function_text function, bool with_parameters, pd_buffer *scratch);

/* A quick test that is true of every name that pd_demangle changes. */
bool pd_may_be_mangled(struct pd_text name);

/* Decodes a Rust name that a C++ demangler printed: `Vec$LT$T$GT$::push` becomes `Vec<T>::push`. Overwrites `into`,
 * which is left empty if the name is not of that kind. */
void pd_unescape_rust(struct pd_text name, pd_buffer *into);

#endif
