/* The package that a function belongs to, by the custom of its language. docs/commands.md lists the rules. */
#ifndef PD_PACKAGES_H
#define PD_PACKAGES_H

#include "base/buffer.h"
#include "model/profile.h"

/* What a profile as a whole shows of its packages. */
struct pd_packages {
    unsigned signs;
    struct pd_table python_roots; /* directories from which Python may have imported */
    pd_buffer scratch;
};

struct pd_packages pd_packages_of(const struct pd_profile *profile);
void pd_packages_release(struct pd_packages *packages);

/* Empty if its language has none. It lasts until the next call. */
struct pd_text pd_package_of(struct pd_packages *packages, struct pd_function_text function);

#endif
