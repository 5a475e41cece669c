#include "identity/library_paths.h"

#include "base/memory.h"

static bool contains_any(struct pd_text path, const char *const *pieces) {
    while (*pieces && !pd_text_contains(path, *pieces)) {
        pieces++;
    }
    return *pieces;
}

#define CONTAINS_ANY(path, ...) contains_any(path, (const char *const[]){__VA_ARGS__, NULL})

bool pd_path_is_script(struct pd_text path) {
    static const char *const ENDINGS[] = {".py",  ".pyx", ".js",  ".mjs", ".cjs", ".jsx",  ".ts",
                                          ".tsx", ".vue", ".php", ".rb",  ".erb", ".rake", ".lua"};
    for (size_t i = 0; i < PD_COUNT_OF(ENDINGS); i++) {
        if (pd_text_ends(path, ENDINGS[i])) {
            return true;
        }
    }
    return pd_text_contains(path, "://");
}

/* Whether a version follows `directory`, as in `lib/python3.11`. */
static bool has_versioned(struct pd_text path, const char *directory) {
    struct pd_text rest;
    return pd_text_split_last(path, directory, NULL, &rest) && rest.size && pd_is_digit(rest.data[0]);
}

bool pd_path_in_python_library(struct pd_text path) {
    bool is_inside = has_versioned(path, "lib/python") || has_versioned(path, "lib64/python") ||
                     has_versioned(path, "lib/pypy") ||
                     (CONTAINS_ANY(path, "\\Lib\\", "\\lib\\") &&
                      (has_versioned(path, "\\Python") || has_versioned(path, "\\python")));
    return is_inside && !CONTAINS_ANY(path, "site-packages", "dist-packages");
}

bool pd_path_in_ruby_library(struct pd_text path) {
    bool is_inside = has_versioned(path, "lib/ruby/") || has_versioned(path, "lib64/ruby/") ||
                     has_versioned(path, "-linux-gnu/ruby/") || pd_text_starts(path, "/usr/share/ruby/");
    return is_inside && !CONTAINS_ANY(path, "/gems/", "/vendor_ruby/", "/site_ruby/");
}

/* Valgrind prints files without their directories. These are the files of libstdc++ and glibc that allocate. */
static bool is_bare_library_file(struct pd_text path) {
    static const char *const NAMES[] = {"new_allocator.h",
                                        "allocator.h",
                                        "alloc_traits.h",
                                        "allocated_ptr.h",
                                        "basic_string.h",
                                        "hashtable.h",
                                        "hashtable_policy.h",
                                        "unordered_map.h",
                                        "unordered_set.h",
                                        "forward_list.h",
                                        "unique_ptr.h",
                                        "shared_ptr.h",
                                        "shared_ptr_base.h",
                                        "std_function.h",
                                        "std_thread.h",
                                        "invoke.h",
                                        "predefined_ops.h",
                                        "charconv.h",
                                        "fstream",
                                        "sstream",
                                        "ostream",
                                        "istream",
                                        "functional",
                                        "tuple",
                                        "optional",
                                        "variant",
                                        "any",
                                        "future",
                                        "new",
                                        "strdup.c",
                                        "strndup.c",
                                        "asprintf.c",
                                        "vasprintf.c",
                                        "iofopen.c",
                                        "iogetdelim.c",
                                        "iofwrite.c",
                                        "ioputs.c",
                                        "filedoalloc.c",
                                        "fileops.c",
                                        "genops.c",
                                        "vfprintf-internal.c",
                                        "msort.c",
                                        "opendir.c",
                                        "cxa_atexit.c",
                                        "allocatestack.c",
                                        "pthread_create.c",
                                        "rtld-malloc.h"};
    if (pd_text_basename(path).size != path.size) {
        return false;
    }
    bool is_known = pd_text_starts(path, "dl-") || pd_text_ends(path, ".tcc") ||
                    (pd_text_starts(path, "stl_") && pd_text_ends(path, ".h"));
    for (size_t i = 0; !is_known && i < PD_COUNT_OF(NAMES); i++) {
        is_known = pd_text_is(path, NAMES[i]);
    }
    return is_known;
}

/* Valgrind leaves out the directory of the compilation, `/rustc/COMMIT/`. */
static bool is_in_rust_library(struct pd_text path) {
    return pd_text_starts(path, "/rustc/") || pd_text_starts(path, "library/alloc/src/") ||
           pd_text_starts(path, "library/core/src/") || pd_text_starts(path, "library/std/src/");
}

bool pd_path_in_compiler_library(struct pd_text path) {
    return is_bare_library_file(path) || is_in_rust_library(path) ||
           CONTAINS_ANY(path, "/include/c++/", "/libstdc++-v3/", "/lib/gcc/", "/lib/clang/", "/usr/include/bits/",
                        "-linux-gnu/bits/", "/sysdeps/", "/rustlib/src/", "/rust/deps/");
}

bool pd_path_is_kernel_module(struct pd_text path) {
    if (!pd_text_drop_prefix(&path, "[") || !pd_text_drop_suffix(&path, "]")) {
        return pd_text_ends(path, ".ko") || pd_text_contains(path, ".ko.");
    }
    /* Memory that may hold generated code is named in brackets too. */
    return path.size && path.data[0] >= 'a' &&
           !CONTAINS_ANY(path, ".", ":", " ", "anon", "heap", "stack", "jit", "unknown");
}
