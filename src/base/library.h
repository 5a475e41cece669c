/* Shared libraries that few commands need. Loading one on first use keeps it out of every other command's start. */
#ifndef PD_LIBRARY_H
#define PD_LIBRARY_H

#include <stddef.h>

#include "base/error.h"

struct pd_library_function {
    const char *name;
    void *pointer; /* the address of the function pointer that is to be set */
};

/* Loads a library for good. `package` is Debian's name for it, for the message. */
PD_MUST_CHECK bool pd_library_load(const char *file, const char *package, const struct pd_library_function *functions,
                                   size_t count, struct pd_error *error);

#endif
