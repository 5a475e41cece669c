#include "identity/packages.h"

#include "identity/library_paths.h"
#include "identity/origin_rules.h"
#include "identity/origins.h"
#include "identity/scopes.h"

static const struct pd_text NO_PACKAGE = {0};

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static struct pd_text first_component(struct pd_text path) {
    size_t size = 0;
    while (size < path.size && !is_separator(path.data[size])) {
        size++;
    }
    return pd_text_first(path, size);
}

/* What follows the last directory whose name holds `piece`. */
static bool find_below(struct pd_text path, const char *piece, struct pd_text *below) {
    struct pd_text rest;
    if (!pd_text_split_last(path, piece, NULL, &rest)) {
        return false;
    }
    *below = pd_text_after(rest, first_component(rest).size + 1);
    return below->size;
}

/* With its closing separator. */
static struct pd_text directory_of(struct pd_text path) {
    return pd_text_first(path, path.size - pd_text_basename(path).size);
}

struct pd_packages pd_packages_of(const struct pd_profile *profile) {
    struct pd_packages packages = {.signs = pd_signs_of(profile)};
    PD_EACH (function, profile->functions) {
        struct pd_text file = pd_profile_text(profile, function->file);
        if (pd_text_ends(file, ".py")) {
            struct pd_text root = directory_of(file);
            if (pd_text_ends(file, "__init__.py") || pd_text_ends(file, "__main__.py")) {
                root = directory_of(pd_text_first(root, root.size ? root.size - 1 : 0));
            }
            pd_table_set(&packages.python_roots, pd_key_of_text(root), 0);
        }
    }
    return packages;
}

void pd_packages_release(struct pd_packages *packages) {
    pd_table_release(&packages->python_roots);
    PD_RELEASE(packages->scratch);
}

/* A profile does not hold sys.path, so the outermost directory that has a script stands for it. */
static struct pd_text below_python_root(const struct pd_packages *packages, struct pd_text file) {
    bool is_absolute = is_separator(file.data[0]) || pd_text_starts(file, ".") || pd_text_contains(file, ":");
    for (size_t at = 0; is_absolute && at < file.size; at++) {
        if (is_separator(file.data[at]) &&
            pd_table_find(&packages->python_roots, pd_key_of_text(pd_text_first(file, at + 1))) != PD_NONE) {
            return pd_text_after(file, at + 1);
        }
    }
    return file;
}

static struct pd_text python_package(const struct pd_packages *packages, struct pd_function_text function) {
    struct pd_text path = function.file;
    if (pd_python_built_in(function.name, &path)) {
        return path.size ? path : pd_text_of("builtins");
    }
    if (pd_text_drop_prefix(&path, "<frozen ") && pd_text_drop_suffix(&path, ">")) {
        pd_text_split(path, ".", &path, NULL);
        return path;
    }
    if (!pd_text_ends(path, ".py")) {
        return NO_PACKAGE;
    }
    bool is_found = find_below(function.file, "site-packages", &path) ||
                    find_below(function.file, "dist-packages", &path) ||
                    (pd_path_in_python_library(function.file) &&
                     (find_below(function.file, "/python", &path) || find_below(function.file, "/pypy", &path) ||
                      find_below(function.file, "\\Lib", &path)));
    struct pd_text package = first_component(is_found ? path : below_python_root(packages, function.file));
    pd_text_drop_suffix(&package, ".py");
    return package;
}

static struct pd_text npm_package(struct pd_text file) {
    struct pd_text path;
    if (!find_below(file, "node_modules", &path)) {
        return pd_text_starts(file, "node:") ? pd_text_of("node") : NO_PACKAGE;
    }
    size_t size = first_component(path).size;
    return pd_text_first(path,
                         path.data[0] == '@' ? size + 1 + first_component(pd_text_after(path, size + 1)).size : size);
}

/* `com.shop` of `com/shop/Cart.add`, `com.shop.Cart.add(int)` or `Lcom/shop/Cart;::add`: the parts in lower case
 * before the class. Go's `net/http.Header.Get` changes its separator before the type. */
static struct pd_text java_package(struct pd_packages *packages, struct pd_text name) {
    if (pd_text_contains(name, ";") || (name.size > 1 && name.data[1] >= 'a' && pd_text_contains(name, "/"))) {
        pd_text_drop_prefix(&name, "L");
    }
    pd_buffer *package = &packages->scratch;
    package->count = 0;
    char separator = 0;
    for (size_t at = 0; at < name.size; at++) {
        char c = name.data[at];
        if (c >= 'A' && c <= 'Z' && (!at || name.data[at - 1] == separator)) {
            return pd_text_first(pd_buffer_text(package), at ? at - 1 : 0);
        }
        bool separates = (c == '.' || c == '/') && (!separator || c == separator);
        if (!separates && !(c >= 'a' && c <= 'z') && !pd_is_digit(c) && c != '_') {
            break;
        }
        separator = separates ? c : separator;
        PD_PUSH(*package, separates ? '.' : c);
    }
    return NO_PACKAGE;
}

/* Go's symbols escape the dots in a path's last element. */
static struct pd_text go_package(struct pd_packages *packages, struct pd_text name) {
    struct pd_text rest = pd_go_package(name);
    packages->scratch.count = 0;
    for (struct pd_text before; pd_text_split(rest, "%2e", &before, &rest);) {
        pd_buffer_add(&packages->scratch, before);
        PD_PUSH(packages->scratch, '.');
    }
    pd_buffer_add(&packages->scratch, rest);
    return pd_buffer_text(&packages->scratch);
}

/* A trait's method belongs to the crate of its type, unless that is the standard library's. */
static struct pd_text rust_crate(struct pd_text name) {
    struct pd_rust_impl impl;
    if (pd_rust_impl_of(name, &impl)) {
        bool is_foreign = !impl.type.size || pd_text_starts(impl.type, "core::") ||
                          pd_text_starts(impl.type, "alloc::") || pd_text_starts(impl.type, "std::");
        name = is_foreign && impl.trait.size ? impl.trait : impl.type;
    }
    struct pd_text crate;
    return pd_text_split(name, "::", &crate, NULL) && !pd_text_contains(crate, " ") && !pd_text_contains(crate, "<")
               ? crate
               : NO_PACKAGE;
}

/* GCC's clones, such as `parse.part.0`, have dots too. */
static bool is_go(const struct pd_packages *packages, struct pd_function_text function) {
    if (function.file.size) {
        return pd_text_ends(function.file, ".go") ||
               (pd_text_ends(function.file, ".s") && packages->signs & PD_SHOWS_GO);
    }
    bool is_native = pd_text_contains(function.name, "::") || pd_text_contains(function.module, ".so") ||
                     pd_text_starts(function.module, "[");
    bool looks_like_go = pd_text_starts(function.name, "main.") || pd_text_contains(function.name, ".(*") ||
                         pd_text_contains(pd_go_package(function.name), ".");
    return !is_native && (packages->signs & PD_SHOWS_GO || looks_like_go);
}

static bool is_rust(const struct pd_packages *packages, struct pd_function_text function) {
    if (function.file.size) {
        return pd_text_ends(function.file, ".rs");
    }
    return !function.module.size || (packages->signs & PD_SHOWS_RUST && !pd_text_ends(function.name, ")") &&
                                     !pd_text_contains(function.module, "c++.so"));
}

struct pd_text pd_package_of(struct pd_packages *packages, struct pd_function_text function) {
    struct pd_text package = npm_package(function.file);
    package = package.size ? package : python_package(packages, function);
    if (package.size || pd_path_is_script(function.file)) {
        return package;
    }
    if (is_go(packages, function)) {
        return go_package(packages, function.name);
    }
    package = java_package(packages, function.name);
    if (package.size) {
        return package;
    }
    if (!function.file.size && pd_text_contains(pd_go_package(function.name), "/")) {
        return go_package(packages, function.name);
    }
    return is_rust(packages, function) ? rust_crate(function.name) : NO_PACKAGE;
}
