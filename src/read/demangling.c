#include "read/demangling.h"

#include "model/merge.h"
#include "symbols/demangle.h"

static bool has_mangled_name(const struct pd_profile *profile, pd_buffer *scratch) {
    PD_EACH (function, profile->functions) {
        struct pd_function_text written = {.name = pd_profile_text(profile, function->name)};
        if (pd_may_be_mangled(written.name) &&
            !pd_text_equal(pd_demangle(written, false, scratch).name, written.name)) {
            return true;
        }
    }
    return false;
}

struct pd_profile *pd_demangle_profile(struct pd_profile *profile, bool with_parameters) {
    pd_buffer scratch = {0};
    if (has_mangled_name(profile, &scratch)) {
        struct pd_profile *readable = pd_profile_new_like(profile);
        pd_function_id *functions = pd_ids_new(profile->functions.count);
        for (pd_function_id id = 0; id < profile->functions.count; id++) {
            functions[id] = pd_profile_function(
                readable, pd_demangle(pd_profile_function_text(profile, id), with_parameters, &scratch));
        }
        pd_profile_merge(readable, profile, &(struct pd_rewrite){.functions = functions});
        free(functions);
        pd_profile_free(profile);
        profile = readable;
    }
    PD_RELEASE(scratch);
    return profile;
}
