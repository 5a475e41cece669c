#include "symbols/demangle.h"

#include <libiberty/demangle.h>

enum {
    LONGEST_MANGLED_NAME = 16 << 10, /* libiberty's stack use grows with the length of the name */
    LONGEST_DEMANGLED_NAME = 1 << 20,
    RUST_HASH_DIGITS = 16,
};

static void collect(const char *piece, size_t size, void *scratch) {
    if (((pd_buffer *)scratch)->count < LONGEST_DEMANGLED_NAME) {
        pd_buffer_add(scratch, (struct pd_text){piece, size});
    }
}

static struct pd_text without_rust_suffixes(struct pd_text name) {
    struct pd_text stem;
    struct pd_text tail;
    if (pd_text_ends(name, ")") && pd_text_split_last(name, " (.llvm.", &stem, NULL)) {
        name = stem;
    }
    size_t hash_size = RUST_HASH_DIGITS + strlen("::h");
    tail = pd_text_after(name, name.size > hash_size ? name.size - hash_size : name.size);
    if (pd_text_drop_prefix(&tail, "::h") && pd_text_is_hex_digits(tail)) {
        name.size -= hash_size;
    }
    return name;
}

static bool demangle_cplus(const char *mangled, int options, pd_buffer *into) {
    into->count = 0;
    return cplus_demangle_v3_callback(mangled, options, collect, into);
}

/* The hash is the same for a function's clones, and for all symbols of one constructor. It is short because exported
 * profiles show it. */
static uint32_t signature_hash(const char *mangled, pd_buffer *scratch) {
    if (!demangle_cplus(mangled, DMGL_PARAMS | DMGL_ANSI, scratch)) {
        return 0;
    }
    struct pd_text signature = pd_buffer_text(scratch);
    pd_text_split(signature, " [clone .", &signature, NULL);
    return 1 + (uint32_t)(pd_key_of_text(signature).low % UINT16_MAX);
}

bool pd_may_be_mangled(struct pd_text name) {
    size_t hash_size = RUST_HASH_DIGITS + strlen("::h");
    return name.size && (name.data[0] == '_' || name.data[name.size - 1] == ')' ||
                         (name.size > hash_size && name.data[name.size - hash_size] == ':'));
}

struct pd_function_text pd_demangle(struct pd_function_text function, bool with_parameters, pd_buffer *scratch) {
    struct pd_text symbol = function.name;
    /* Mach-O puts one more underscore in front. */
    struct pd_text mangled = pd_text_after(symbol, pd_text_starts(symbol, "__Z") || pd_text_starts(symbol, "__R"));
    if (!(pd_text_starts(mangled, "_Z") || pd_text_starts(mangled, "_R")) || mangled.size > LONGEST_MANGLED_NAME) {
        function.name = without_rust_suffixes(symbol);
        return function;
    }
    struct pd_text decoration = {0}; /* `@plt`, or a symbol version */
    if (pd_text_split(mangled, "@", &mangled, NULL)) {
        decoration = pd_text_between(pd_text_end(mangled), pd_text_end(symbol));
    }
    char *terminated = pd_text_copy(mangled);
    /* Rust's old scheme is also valid C++, so it is tried first. */
    scratch->count = 0;
    bool understood = rust_demangle_callback(terminated, DMGL_NO_OPTS, collect, scratch);
    if (!understood && !with_parameters && !function.variant) {
        function.variant = signature_hash(terminated, scratch);
    }
    understood =
        understood || demangle_cplus(terminated, with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS, scratch);
    free(terminated);
    pd_buffer_add(scratch, decoration);
    function.name = without_rust_suffixes(understood ? pd_buffer_text(scratch) : symbol);
    return function;
}

/* Mangles the name again, so that libiberty decodes the escapes. libiberty requires a hash at the end, but does not
 * print it. */
void pd_unescape_rust(struct pd_text name, pd_buffer *into) {
    pd_buffer symbol = {0};
    pd_buffer_add(&symbol, pd_text_of("_ZN"));
    for (struct pd_text rest = name; rest.size;) {
        struct pd_text part = rest;
        rest.size = 0;
        pd_text_split(part, "::", &part, &rest);
        pd_buffer_format(&symbol, "%zu", part.size);
        pd_buffer_add(&symbol, part);
    }
    pd_buffer_add(&symbol, pd_text_of("17h0123456789abcdefE"));
    into->count = 0;
    if (!rust_demangle_callback(pd_buffer_string(&symbol), DMGL_NO_OPTS, collect, into)) {
        into->count = 0;
    }
    PD_RELEASE(symbol);
}
