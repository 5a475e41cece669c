/* Loads shared libraries that few commands need on first use, so that the other commands start faster. */
#ifndef PD_LIBRARY_H
#define PD_LIBRARY_H

#include <stddef.h>

#include "base/error.h"

struct pd_library_function {
    const char *name;
    void *pointer; /* the address of the function pointer that is to be set */
};

/* Loads a library, which is never unloaded. `package` is its Debian package, for the error message. */
PD_MUST_CHECK bool pd_library_load(const char *file, const char *package, const struct pd_library_function *functions,
                                   size_t count, struct pd_error *error);

#endif
