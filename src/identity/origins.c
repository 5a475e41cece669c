#include "identity/origins.h"

struct pd_platform {
    const struct pd_profile *profile;
};

struct pd_platform *pd_platform_of(const struct pd_profile *profile) {
    struct pd_platform *platform = PD_NEW(struct pd_platform, 1);
    platform->profile = profile;
    return platform;
}

void pd_platform_free(struct pd_platform *platform) {
    free(platform);
}

enum pd_origin pd_origin_of(const struct pd_platform *platform, pd_function_id function) {
    struct pd_text module = pd_profile_function_text(platform->profile, function).module;
    return pd_text_contains(module, "/usr/lib/") ? PD_LIBRARY : PD_OWN;
}
