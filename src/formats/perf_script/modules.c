#include "formats/perf_script/modules.h"

#include "model/merge.h"

/* By name: the one module, 0 if there is none, or PD_NONE if there are several. The caller frees the array. */
static pd_string_id *modules_by_name(const struct pd_profile *profile) {
    pd_string_id *modules = PD_NEW(pd_string_id, pd_strings_count(&profile->strings));
    PD_EACH (function, profile->functions) {
        pd_string_id *known = &modules[function->name];
        if (function->module) {
            *known = !*known || *known == function->module ? function->module : PD_NONE;
        }
    }
    return modules;
}

static bool lacks_module(const struct pd_profile *profile, struct pd_function function, const pd_string_id *modules) {
    return !function.module && modules[function.name] && modules[function.name] != PD_NONE &&
           !pd_text_is(pd_profile_text(profile, function.name), "[unknown]");
}

/* Changes the functions in place, and returns whether any changed. Some may now be duplicates, so the profile must be
 * copied before any other use. */
static bool give_modules(struct pd_profile *profile, const pd_string_id *modules) {
    bool is_needed = false;
    /* Every inlined function is first added without a module, but few of those end up in a stack. */
    for (pd_stack_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        struct pd_function *function = &profile->functions.items[pd_profile_leaf_function(profile, stack)];
        if (lacks_module(profile, *function, modules)) {
            function->module = modules[function->name];
            is_needed = true;
        }
    }
    return is_needed;
}

struct pd_profile *pd_perf_fill_in_modules(struct pd_profile *profile) {
    pd_string_id *modules = modules_by_name(profile);
    bool may_be_needed = false;
    PD_EACH (function, profile->functions) {
        may_be_needed |= lacks_module(profile, *function, modules);
    }
    if (may_be_needed && give_modules(profile, modules)) {
        struct pd_profile *copy = pd_profile_copy(profile);
        pd_profile_free(profile);
        profile = copy;
    }
    free(modules);
    return profile;
}
