#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool pd_library_load(const char *file, const char *package, const struct pd_library_function *functions, size_t count,
                     struct pd_error *error) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; library && i < count; i++) {
        void *function = dlsym(library, functions[i].name);
        memcpy(functions[i].pointer, &function, sizeof function);
        library = function ? library : NULL;
    }
    return library || pd_fail(error, "this needs %s, from the package %s: %s", file, package, dlerror());
}
