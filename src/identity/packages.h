/* Finds a function's package, by the conventions of its language. docs/commands.md lists the rules. */
#ifndef PD_PACKAGES_H
#define PD_PACKAGES_H

#include "base/buffer.h"
#include "model/profile.h"

/* Facts from the whole profile that are needed to find packages. */
struct pd_packages {
    unsigned signs;
    struct pd_table python_roots; /* directories from which Python may have imported */
    pd_buffer scratch;
};

struct pd_packages pd_packages_of(const struct pd_profile *profile);
void pd_packages_release(struct pd_packages *packages);

/* Empty if the function's language has no packages. The result is valid until the next call. */
struct pd_text pd_package_of(struct pd_packages *packages, struct pd_function_text function);

#endif
