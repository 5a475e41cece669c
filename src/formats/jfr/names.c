#include "formats/jfr/names.h"

/* A hidden class is made while the program runs, and gets a number and an address that no other run shares:
 * `Cart$$Lambda$87+0x00007f53c0008c28.715378067`, `Cart$$Lambda.0x0000000045045c38`, `Cart$$Lambda$2/1831932724`. */
static struct pd_text without_generated_parts(struct pd_text name) {
    static const char *const ADDRESS_STARTS[] = {"+0x", ".0x", "/0x"};
    struct pd_text rest;
    if (pd_text_split(name, "$$Lambda", NULL, &rest)) {
        return pd_text_between(name.data, rest.data);
    }
    for (size_t i = 0; i < PD_COUNT_OF(ADDRESS_STARTS); i++) {
        pd_text_split(name, ADDRESS_STARTS[i], &name, NULL);
    }
    return name;
}

static void add_dotted(pd_buffer *into, struct pd_text name) {
    for (size_t i = 0; i < name.size; i++) {
        PD_PUSH(*into, name.data[i] == '/' ? '.' : name.data[i]);
    }
}

static const char *primitive_name(char code) {
    static const char *const NAMES[] = {['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
                                        ['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean"};
    return code >= 0 && (size_t)code < PD_COUNT_OF(NAMES) && NAMES[(size_t)code] ? NAMES[(size_t)code] : "?";
}

/* Takes one type off a descriptor. */
static void add_type(pd_buffer *into, struct pd_text *rest, bool with_package) {
    size_t dimensions = 0;
    while (pd_text_drop_prefix(rest, "[")) {
        dimensions++;
    }
    if (pd_text_drop_prefix(rest, "L")) {
        struct pd_text name = *rest;
        rest->size = 0;
        pd_text_split(name, ";", &name, rest);
        name = without_generated_parts(name);
        add_dotted(into, with_package ? name : pd_text_basename(name));
    } else if (rest->size) {
        pd_buffer_add(into, pd_text_of(primitive_name(rest->data[0])));
        *rest = pd_text_after(*rest, 1);
    }
    for (; dimensions; dimensions--) {
        pd_buffer_add(into, pd_text_of("[]"));
    }
}

void pd_jfr_add_class_name(pd_buffer *into, struct pd_text name) {
    if (pd_text_starts(name, "[")) {
        add_type(into, &name, true);
    } else {
        add_dotted(into, without_generated_parts(name));
    }
}

/* Whether the JVM generated the method only to link a caller to a lambda or method handle. async-profiler marks no
 * method as hidden, so the usual ones are recognised by their class. The JDK marks every method of a hidden class, but
 * frameworks put real work in such classes, so the mark does not count there. */
static bool is_glue(struct pd_jfr_method method) {
    struct pd_text stable = without_generated_parts(method.owner);
    bool is_of_method_handle = pd_text_starts(stable, "java/lang/invoke/") &&
                               (pd_text_contains(stable, "/LambdaForm$") || pd_text_ends(stable, "$Holder"));
    return is_of_method_handle || pd_text_ends(stable, "$$Lambda") ||
           (method.is_hidden && stable.size == method.owner.size);
}

/* A recording names no files. By Java's convention, `shop/Cart$Item` is in `shop/Cart.java`. Proxies and reflection's
 * accessors have no source, and are numbered anew in each run. */
static void add_file(pd_buffer *into, struct pd_text owner) {
    struct pd_text outermost = pd_text_basename(owner);
    pd_text_split(outermost, "$", &outermost, NULL);
    if (outermost.size && !pd_text_contains(owner, "/reflect/Generated")) {
        pd_buffer_add(into, pd_text_between(owner.data, pd_text_end(outermost)));
        pd_buffer_add(into, pd_text_of(".java"));
    }
}

static pd_function_id java_function(struct pd_profile *profile, struct pd_jfr_method method, pd_buffer *scratch) {
    struct pd_text parameters = pd_text_after(method.descriptor, 1);
    pd_text_split(parameters, ")", &parameters, NULL);
    pd_jfr_add_class_name(scratch, method.owner);
    PD_PUSH(*scratch, '.');
    pd_buffer_add(scratch, method.name);
    PD_PUSH(*scratch, '(');
    for (struct pd_text rest = parameters; rest.size;) {
        add_type(scratch, &rest, false);
        pd_buffer_add(scratch, pd_text_of(rest.size ? ", " : ""));
    }
    PD_PUSH(*scratch, ')');
    size_t name_size = scratch->count;
    add_file(scratch, without_generated_parts(method.owner));
    struct pd_function_text function = {pd_text_first(pd_buffer_text(scratch), name_size),
                                        pd_text_after(pd_buffer_text(scratch), name_size)};
    /* The name has no packages, so `f(java.util.Date)` and `f(java.sql.Date)` differ only here. */
    function.variant = pd_text_contains(parameters, "/") ? pd_key_of_text(parameters).high | 1 : 0;
    return pd_profile_function(profile, function);
}

/* async-profiler gives a library for the class. Where it has no symbol, it gives the library's path for the name. */
static pd_function_id native_function(struct pd_profile *profile, struct pd_jfr_method method, pd_buffer *scratch) {
    struct pd_function_text function = {.name = method.name, .module = method.owner};
    if (pd_text_is(method.owner, "libasyncProfiler.so") && pd_text_ends(method.name, "_hook")) {
        return PD_NONE; /* the profiler's wrapper for malloc or a lock; the caller gets its cost */
    }
    if (pd_text_starts(method.descriptor, "(Lk;)")) {
        function.module = pd_text_of("[kernel]");
    } else if (pd_text_is(method.owner, "vdso")) {
        function.module = pd_text_of("[vdso]");
    } else if (!method.owner.size && pd_text_starts(method.name, "/")) {
        function.module = pd_text_basename(method.name);
        pd_buffer_format(scratch, "[%.*s]", PD_SHOW(function.module));
        function.name = pd_buffer_text(scratch);
    } else if (!method.owner.size) {
        function.module = pd_text_of("[JVM]"); /* a generated stub, or the reason why there is no stack */
    }
    return pd_profile_function(profile, function);
}

pd_function_id pd_jfr_function(struct pd_profile *profile, struct pd_jfr_method method, pd_buffer *scratch) {
    scratch->count = 0;
    if (pd_text_ends(method.descriptor, ")L;")) {
        return native_function(profile, method, scratch);
    }
    return is_glue(method) ? PD_NONE : java_function(profile, method, scratch);
}
