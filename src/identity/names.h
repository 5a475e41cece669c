/* The parts of a function's name that compilers and runtimes make up, and that differ from build to build. */
#ifndef PD_NAMES_H
#define PD_NAMES_H

#include "base/buffer.h"

/* The function of which this is a compiler's copy or piece: `f.isra.0`, `f.cold`, `f(int) [clone .part.1]`,
 * `f.llvm.123` and `f@@GLIBC_2.34` are all `f`. The result is a prefix of `name`. */
struct pd_text pd_name_without_clone_suffix(struct pd_text name);

/* The name without the numbers of lambdas, closures and generated classes, and without load addresses. Unlike clones,
 * two names that agree in this are often two functions. The result points into `scratch`, which is overwritten. */
struct pd_text pd_name_without_generated_numbers(struct pd_text name, pd_buffer *scratch);

/* The name's last number, which for a lambda is the one that counts. */
uint32_t pd_name_last_number(struct pd_text name);

/* `f(int) const` as `f`, for comparing the output of profilers that differ in printing parameters. */
struct pd_text pd_name_without_parameters(struct pd_text name);

#endif
