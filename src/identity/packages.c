#include "identity/packages.h"

#include "identity/library_paths.h"
#include "identity/origin_rules.h"
#include "identity/origins.h"
#include "identity/scopes.h"
#include "symbols/demangle.h"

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

static struct pd_text parent_of(struct pd_text directory) {
    return pd_path_directory(pd_text_first(directory, directory.size ? directory.size - 1 : 0));
}

static bool is_absolute(struct pd_text file) {
    return is_separator(file.data[0]) || pd_text_starts(file, ".") || pd_text_contains(file, ":");
}

/* The part of an installed or standard module's path by which it is imported. */
static bool find_installed(struct pd_text file, struct pd_text *path) {
    return find_below(file, "site-packages", path) || find_below(file, "dist-packages", path) ||
           (pd_path_in_python_library(file) &&
            (find_below(file, "/python", path) || find_below(file, "/pypy", path) || find_below(file, "\\Lib", path)));
}

/* What follows the outermost known root; empty if the file lies under none. */
static struct pd_text below_python_root(const struct pd_packages *packages, struct pd_text file) {
    for (size_t at = 0; at < file.size; at++) {
        if (is_separator(file.data[at]) &&
            pd_table_find(&packages->python_roots, pd_key_of_text(pd_text_first(file, at + 1))) != PD_NONE) {
            return pd_text_after(file, at + 1);
        }
    }
    return NO_PACKAGE;
}

static bool is_own_python(struct pd_text file) {
    return pd_text_ends(file, ".py") && is_absolute(file) && !find_installed(file, &(struct pd_text){0});
}

static bool is_usual_script(struct pd_text file) {
    static const char *const NAMES[] = {"app.py", "asgi.py", "main.py", "manage.py", "run.py", "server.py", "wsgi.py"};
    bool is_usual = false;
    for (size_t i = 0; i < PD_COUNT_OF(NAMES); i++) {
        is_usual |= pd_text_is(pd_text_basename(file), NAMES[i]);
    }
    return is_usual;
}

/* A server that is already running shows no imports. The common directory of its files is then an import root, unless
 * it contains modules itself. */
static void add_shared_root(struct pd_packages *packages, const struct pd_profile *profile) {
    PD_ARRAY(struct pd_text) files = {0};
    struct pd_text shared = {0};
    PD_EACH (function, profile->functions) {
        struct pd_text file = pd_profile_text(profile, function->file);
        if (is_own_python(file) && !below_python_root(packages, file).size) {
            shared = files.count ? shared : pd_path_directory(file);
            while (!pd_text_equal(shared, pd_text_first(file, shared.size))) {
                shared = parent_of(shared);
            }
            PD_PUSH(files, file);
        }
    }
    bool is_package = false;
    PD_EACH (file, files) {
        is_package |= pd_path_directory(*file).size == shared.size && !is_usual_script(*file);
    }
    shared = is_package ? parent_of(shared) : shared;
    if (shared.size > 1) {
        pd_table_set(&packages->python_roots, pd_key_of_text(shared), 0);
    }
    PD_RELEASE(files);
}

/* A profile does not record sys.path, so the import roots are inferred from the scripts and imports that it shows. */
struct pd_packages pd_packages_of(const struct pd_profile *profile) {
    struct pd_packages packages = {.signs = pd_signs_of(profile)};
    PD_EACH (function, profile->functions) {
        struct pd_text file = pd_profile_text(profile, function->file);
        bool marks_package = pd_text_ends(file, "__init__.py") || pd_text_ends(file, "__main__.py");
        if ((marks_package || pd_text_is(pd_profile_text(profile, function->name), "<module>")) &&
            is_own_python(file)) {
            pd_table_set(&packages.python_roots,
                         pd_key_of_text(marks_package ? parent_of(pd_path_directory(file)) : pd_path_directory(file)),
                         0);
        }
    }
    add_shared_root(&packages, profile);
    return packages;
}

void pd_packages_release(struct pd_packages *packages) {
    pd_table_release(&packages->python_roots);
    PD_RELEASE(packages->scratch);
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
    if (is_own_python(function.file)) {
        path = below_python_root(packages, function.file);
        path = path.size ? path : pd_text_after(function.file, parent_of(pd_path_directory(function.file)).size);
    } else if (!find_installed(function.file, &path)) {
        path = function.file;
    }
    struct pd_text package = first_component(path);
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

/* Gives `rack-test` for `gems/rack-test-2.1.0-java/lib/rack/test.rb`. Bundler names a checkout after its commit. */
static struct pd_text ruby_gem(struct pd_text file) {
    enum { COMMIT_DIGITS = 12 };
    struct pd_text path;
    if (!pd_text_ends(file, ".rb") || !pd_text_split_last(file, "/gems/", NULL, &path)) {
        return pd_path_in_ruby_library(file) || pd_text_starts(file, "<internal:") ? pd_text_of("ruby") : NO_PACKAGE;
    }
    struct pd_text directory = first_component(path);
    for (struct pd_text rest = directory; pd_text_split(rest, "-", NULL, &rest);) {
        if ((rest.size && pd_is_digit(rest.data[0])) || (rest.size == COMMIT_DIGITS && pd_text_is_hex_digits(rest))) {
            return pd_text_first(directory, directory.size - rest.size - 1);
        }
    }
    return directory;
}

/* Gives `com.shop` for `com/shop/Cart.add`, `com.shop.Cart.add(int)` or `Lcom/shop/Cart;::add`. The package is the
 * parts before the class, which starts with a capital or has a dollar sign. Go's `net/http.Header.Get` differs in that
 * its separator changes before the type. */
static struct pd_text java_package(struct pd_packages *packages, struct pd_text name) {
    if (pd_text_contains(name, ";") || (name.size > 1 && name.data[1] >= 'a' && pd_text_contains(name, "/"))) {
        pd_text_drop_prefix(&name, "L");
    }
    pd_buffer *package = &packages->scratch;
    package->count = 0;
    char separator = 0;
    size_t part = 0;
    for (size_t at = 0; at < name.size; at++) {
        char c = name.data[at];
        if (c == '$' || (at == part && c >= 'A' && c <= 'Z')) {
            return pd_text_first(pd_buffer_text(package), part ? part - 1 : 0);
        }
        bool separates = (c == '.' || c == '/') && (!separator || c == separator);
        if (!separates && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z') && !pd_is_digit(c) && c != '_') {
            break;
        }
        separator = separates ? c : separator;
        part = separates ? at + 1 : part;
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
    package = package.size ? package : ruby_gem(function.file);
    if (package.size || pd_path_is_script(function.file)) {
        return package;
    }
    if (pd_text_contains(function.name, "$LT$")) {
        pd_unescape_rust(function.name, &packages->scratch);
        return rust_crate(pd_buffer_text(&packages->scratch));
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
