/* Whose code a function is: the user's own, or the platform's. docs/own-code.md lists what is recognised. */
#ifndef PD_ORIGINS_H
#define PD_ORIGINS_H

#include "model/profile.h"

enum pd_origin {
    PD_OWN,       /* the program and the packages that it depends on */
    PD_LIBRARY,   /* the kernel, the system's libraries, a language's runtime and standard library, nameless frames */
    PD_ALLOCATOR, /* of those, a function by which code asks for memory or gives it back */
    PD_COLLECTOR, /* of those, garbage collection */
    PD_IDLE,      /* a frame that a profiler makes up for time in which nothing ran, such as V8's (idle) */
};

/* What a profile as a whole shows of its languages, since a bare name such as `sort.Sort` tells little alone. */
struct pd_platform;

struct pd_platform *pd_platform_of(const struct pd_profile *profile);
void pd_platform_free(struct pd_platform *platform);

/* As bits of enum pd_sign. */
unsigned pd_signs_of(const struct pd_profile *profile);

/* `function` is of the platform's profile. Several threads may ask at once. */
enum pd_origin pd_origin_of(const struct pd_platform *platform, pd_function_id function);

#endif
