#include "identity/origins.h"

#include "base/wildcards.h"
#include "identity/library_paths.h"
#include "identity/names.h"
#include "identity/origin_rules.h"
#include "identity/scopes.h"

/* Where a function is found in stacks, as bits. */
enum { BELOW_ENTRY = 1, ELSEWHERE = 2 };

struct pd_platform {
    const struct pd_profile *profile;
    unsigned signs;

    struct pd_wildcards rules[PD_SUBJECTS];
    uint8_t *positions; /* for each function; NULL if the profile has no entry by PD_ENTRY_NAME */
};

static enum pd_origin look_up(const struct pd_platform *platform, enum pd_subject subject, struct pd_text text) {
    pd_id origin = text.size ? pd_wildcards_find(&platform->rules[subject], text) : PD_NONE;
    return origin == PD_NONE ? PD_OWN : (enum pd_origin)origin;
}

static enum pd_origin library_if(bool is_library) {
    return is_library ? PD_LIBRARY : PD_OWN;
}

static unsigned signs_of_place(struct pd_text path) {
    struct pd_text name = pd_text_basename(path);
    return (pd_text_ends(name, ".go") ? PD_SHOWS_GO : 0) | (pd_text_ends(name, ".rs") ? PD_SHOWS_RUST : 0) |
           (pd_text_starts(name, "libc.so") || pd_text_starts(name, "libc-2.") ? PD_SHOWS_SHARED_LIBC : 0) |
           (pd_text_ends(name, ".java") ? PD_SHOWS_JVM : 0) | (pd_path_is_script(path) ? PD_SHOWS_SCRIPTS : 0) |
           (pd_text_ends(name, ".py") && pd_path_in_python_library(path) ? PD_SHOWS_PYTHON_HOME : 0);
}

unsigned pd_signs_of(const struct pd_profile *profile) {
    struct pd_wildcards names = {0};
    for (const struct pd_sign_rule *rule = PD_SIGN_RULES; rule->names; rule++) {
        pd_wildcards_add(&names, rule->names, rule->sign);
    }
    struct pd_text format = pd_text_of(profile->format);
    unsigned signs = (pd_text_is(format, "xhprof") ? PD_SHOWS_XHPROF : 0) |
                     (pd_text_is(format, "cpuprofile") || pd_text_is(format, "heapprofile") ? PD_SHOWS_CPUPROFILE : 0);
    bool *is_place = PD_NEW(bool, pd_strings_count(&profile->strings));
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct pd_function function = profile->functions.items[i];
        pd_id sign = pd_wildcards_find(&names, pd_profile_text(profile, function.name));
        signs |= sign == PD_NONE ? 0 : sign;
        is_place[function.file] = is_place[function.module] = true;
    }
    for (pd_string_id string = 1; string < pd_strings_count(&profile->strings); string++) {
        signs |= is_place[string] ? signs_of_place(pd_profile_text(profile, string)) : 0;
    }
    free(is_place);
    pd_wildcards_release(&names);
    return signs;
}

static enum pd_origin origin_by_module(const struct pd_platform *platform, struct pd_text module) {
    enum pd_origin origin = look_up(platform, PD_MODULE_NAME, pd_text_basename(module));
    origin = origin != PD_OWN ? origin : look_up(platform, PD_MODULE_PATH, module);
    if (origin != PD_OWN || !module.size) {
        return origin;
    }
    return library_if(pd_path_is_kernel_module(module) || pd_path_in_python_library(module) ||
                      pd_path_in_ruby_library(module));
}

/* Without a file or module, a kernel function can be recognised only by its callers. */
static uint8_t *positions_of(const struct pd_platform *platform) {
    const struct pd_profile *profile = platform->profile;
    bool *is_entry = PD_NEW(bool, profile->functions.count);
    bool has_entry = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct pd_function_text function = pd_profile_function_text(profile, i);
        is_entry[i] = !function.file.size && look_up(platform, PD_ENTRY_NAME, function.name) != PD_OWN &&
                      (!function.module.size || origin_by_module(platform, function.module) != PD_OWN);
        has_entry |= is_entry[i];
    }
    uint8_t *positions = NULL;
    if (has_entry && profile->shape == PD_SHAPE_STACKS) {
        positions = PD_NEW(uint8_t, profile->functions.count);
        bool *holds_entry = PD_NEW(bool, profile->stacks.nodes.count);
        for (pd_stack_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
            pd_function_id function = pd_profile_leaf_function(profile, stack);
            bool is_below = holds_entry[profile->stacks.nodes.items[stack].parent];
            positions[function] |= is_below ? BELOW_ENTRY : ELSEWHERE;
            holds_entry[stack] = is_below || is_entry[function];
        }
        free(holds_entry);
    }
    free(is_entry);
    return positions;
}

struct pd_platform *pd_platform_of(const struct pd_profile *profile) {
    struct pd_platform *platform = PD_NEW(struct pd_platform, 1);
    platform->profile = profile;
    platform->signs = pd_signs_of(profile);

    for (const struct pd_origin_rule *rule = PD_ORIGIN_RULES; rule->patterns; rule++) {
        if (!(rule->needs & ~platform->signs)) {
            pd_wildcards_add(&platform->rules[rule->subject], rule->patterns, rule->origin);
        }
    }
    platform->positions = positions_of(platform);
    return platform;
}

void pd_platform_free(struct pd_platform *platform) {
    if (!platform) {
        return;
    }
    for (size_t i = 0; i < PD_SUBJECTS; i++) {
        pd_wildcards_release(&platform->rules[i]);
    }
    free(platform->positions);
    free(platform);
}

/* An address, a module's name in brackets, and a module's name with an offset count as nameless too. */
static bool is_nameless(struct pd_function_text function) {
    struct pd_text name = function.name;
    struct pd_text module = pd_text_basename(function.module);
    if (module.size && pd_text_equal(pd_text_first(name, module.size), module)) {
        struct pd_text offset = pd_text_after(name, module.size);
        if (pd_text_starts(offset, "+0x") || pd_text_starts(offset, "[+")) {
            return true;
        }
    }
    if (pd_text_drop_prefix(&name, "0x") || (name.size >= 8 && pd_is_digit(name.data[0]))) {
        return pd_text_is_hex_digits(name);
    }
    return !name.size || (pd_text_starts(name, "[") && pd_text_ends(name, "]") && !pd_text_contains(name, " "));
}

static bool is_stub(struct pd_text name) {
    return pd_text_ends(name, "@plt") || pd_text_starts(name, "DYLD-STUB$$");
}

static enum pd_origin origin_by_script(const struct pd_platform *platform, struct pd_text file) {
    if (pd_path_in_python_library(file) || pd_path_in_ruby_library(file)) {
        return PD_LIBRARY;
    }
    /* py-spy shortens paths to start at the package. If the standard library has full paths, a short path is the
     * user's. */
    if (platform->signs & PD_SHOWS_PYTHON_HOME || !pd_text_drop_suffix(&file, ".py")) {
        return PD_OWN;
    }
    bool is_package = pd_text_split(file, "/", &file, NULL) || pd_text_split(file, "\\", &file, NULL);
    return look_up(platform, is_package ? PD_PYTHON_PACKAGE : PD_PYTHON_MODULE, file);
}

static enum pd_origin origin_by_java_class(const struct pd_platform *platform, struct pd_text name) {
    if (!(platform->signs & PD_SHOWS_JVM)) {
        return PD_OWN;
    }
    if (pd_text_contains(name, "/")) {
        pd_text_drop_prefix(&name, "L"); /* a type descriptor, from perf-map-agent */
    }
    char dotted[32]; /* longer than any pattern */
    name = pd_text_first(name, sizeof dotted);
    for (size_t i = 0; i < name.size; i++) {
        dotted[i] = name.data[i] == '/' ? '.' : name.data[i];
    }
    return look_up(platform, PD_JAVA_CLASS, (struct pd_text){dotted, name.size});
}

static enum pd_origin origin_by_package(const struct pd_platform *platform, struct pd_text name) {
    struct pd_text module;
    struct pd_rust_impl impl;
    if (pd_python_built_in(name, &module)) {
        return library_if(!module.size || look_up(platform, PD_PYTHON_MODULE, module) != PD_OWN ||
                          look_up(platform, PD_PYTHON_PACKAGE, module) != PD_OWN);
    }
    if (pd_rust_impl_of(name, &impl)) {
        enum pd_origin type = impl.type.size ? look_up(platform, PD_COMPILED_NAME, impl.type) : PD_LIBRARY;
        return impl.trait.size && look_up(platform, PD_COMPILED_NAME, impl.trait) == PD_OWN ? PD_OWN : type;
    }
    if (platform->signs & PD_SHOWS_GO && look_up(platform, PD_GO_PACKAGE, pd_go_package(name)) != PD_OWN) {
        return PD_LIBRARY;
    }
    enum pd_origin origin = origin_by_java_class(platform, name);
    return origin != PD_OWN ? origin : look_up(platform, PD_ERLANG_MODULE, pd_erlang_module(name));
}

static enum pd_origin origin_by_name(const struct pd_platform *platform, struct pd_function_text function,
                                     struct pd_text declared) {
    enum pd_origin origin = look_up(platform, PD_COMPILED_NAME, declared);
    bool may_be_libc = !function.module.size || !(platform->signs & PD_SHOWS_SHARED_LIBC);
    if (origin == PD_OWN && !function.file.size && may_be_libc) {
        origin = look_up(platform, PD_SOURCELESS_NAME, declared);
    }
    /* With parameters, `read(Cart&)` is a C++ function and not libc's. */
    if (origin == PD_OWN && !function.file.size && !function.module.size) {
        origin = look_up(platform, PD_ENTRY_NAME, function.name);
        origin = origin != PD_OWN ? origin : look_up(platform, PD_PLACELESS_NAME, function.name);
    }
    return origin != PD_OWN ? origin : origin_by_package(platform, function.name);
}

/* A function that starts with inlined code may be given that code's file, so a full name outweighs the file.
 * Call graphs have no inlined functions. */
static bool is_inlined_library(const struct pd_platform *platform, struct pd_function_text function) {
    if (!function.file.size || platform->profile->shape != PD_SHAPE_STACKS) {
        return false;
    }
    struct pd_text name = function.name;
    pd_text_split(name, "<", &name, NULL);
    return pd_path_in_compiler_library(function.file) && name.size && !pd_text_contains(name, "::") &&
           !pd_text_is(name, "main") && (!pd_text_contains(name, "(") || pd_text_starts(name, "operator"));
}

/* Evaluated code has no file either, but it has a line. */
static bool is_v8_built_in(const struct pd_platform *platform, struct pd_function_text function) {
    return platform->signs & PD_SHOWS_CPUPROFILE && platform->signs & PD_SHOWS_SCRIPTS && !function.file.size &&
           !function.line && !function.variant;
}

static enum pd_origin origin_of_compiled(const struct pd_platform *platform, struct pd_function_text function) {
    struct pd_text declared = pd_cpp_declared_name(function.name);
    pd_text_split(declared, "@", &declared, NULL);
    enum pd_origin origin = origin_by_name(platform, function, declared);
    if (origin == PD_OWN || origin == PD_LIBRARY) {
        enum pd_origin by_module = origin_by_module(platform, function.module);
        origin = by_module != PD_OWN ? by_module : origin;
    }
    if (origin == PD_OWN) {
        origin = library_if(is_inlined_library(platform, function) || is_v8_built_in(platform, function));
    }
    if (origin != PD_LIBRARY) {
        return origin;
    }
    /* Go's receivers look like parameters. */
    origin = look_up(platform, PD_LIBRARY_NAME, pd_text_ends(declared, ".") ? function.name : declared);
    origin = origin != PD_OWN ? origin : look_up(platform, PD_ENTRY_NAME, declared);
    return origin != PD_OWN ? origin : PD_LIBRARY;
}

static enum pd_origin origin_of_text(const struct pd_platform *platform, struct pd_function_text text) {
    if (pd_text_is(text.file, "???") || pd_text_is(text.file, "??")) {
        text.file.size = 0;
    }
    enum pd_origin origin = look_up(platform, PD_ANY_NAME, text.name);
    origin = origin != PD_OWN ? origin : look_up(platform, PD_FILE_PATH, text.file);
    if (origin != PD_OWN) {
        return origin;
    }
    if (pd_text_ends(text.name, "[c function]")) {
        return PD_LIBRARY; /* rbspy's mark */
    }
    if (text.file.size && pd_path_is_script(text.file)) {
        return origin_by_script(platform, text.file);
    }
    if (is_nameless(text) || is_stub(text.name)) {
        return PD_LIBRARY;
    }
    return origin_of_compiled(platform, text);
}

enum pd_origin pd_origin_of(const struct pd_platform *platform, pd_function_id function) {
    pd_buffer scratch = {0};
    struct pd_function_text text =
        pd_function_canonical(pd_profile_function_text(platform->profile, function), &scratch);
    enum pd_origin origin = origin_of_text(platform, text);
    PD_RELEASE(scratch);
    return origin != PD_OWN ? origin : library_if(platform->positions && platform->positions[function] == BELOW_ENTRY);
}
