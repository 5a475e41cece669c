/* Finds inlined frames by running binutils' addr2line, because profdiff's `stackcollapse-perf --inline` must give the
 * same output as the original script. */
#ifndef PD_ADDR2LINE_H
#define PD_ADDR2LINE_H

#include "base/buffer.h"

struct pd_code_place {
    struct pd_text module;
    struct pd_text address; /* hexadecimal */
    struct pd_text symbol;  /* `name+0x1c`, used if addr2line does not know the address */
};

/* Replaces the content of `frames` with the functions at the place, outermost first and joined by `;`, each with its
 * `:file:line` if `with_lines`. It is empty where nothing is known. Fails only if the programs cannot be run. */
PD_MUST_CHECK bool pd_addr2line(struct pd_code_place place, bool with_lines, pd_buffer *frames, struct pd_error *error);

#endif
