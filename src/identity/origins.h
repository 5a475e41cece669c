/* Decides whether a function is the user's own code or library code. docs/own-code.md lists what is recognised. */
#ifndef PD_ORIGINS_H
#define PD_ORIGINS_H

#include "model/profile.h"

enum pd_origin {
    PD_OWN,       /* the program and the packages that it depends on */
    PD_LIBRARY,   /* the kernel, the system's libraries, a language's runtime and standard library, nameless frames */
    PD_ALLOCATOR, /* library code that allocates or frees memory */
    PD_COLLECTOR, /* library code that collects garbage */
    PD_IDLE,      /* a frame that a profiler makes up for time in which nothing ran, such as V8's (idle) */
};

/* The languages and runtimes that the whole profile shows. A bare name such as `sort.Sort` says little without them. */
struct pd_platform;

struct pd_platform *pd_platform_of(const struct pd_profile *profile);
void pd_platform_free(struct pd_platform *platform);

/* The signs that the profile shows, as bits of enum pd_sign. */
unsigned pd_signs_of(const struct pd_profile *profile);

/* `function` belongs to the profile that `platform` was made from. Several threads may call this at once. */
enum pd_origin pd_origin_of(const struct pd_platform *platform, pd_function_id function);

#endif
