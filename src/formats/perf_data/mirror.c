#include "formats/perf_data/mirror.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "symbols/binary_search.h"

/* Earlier links lead only to files, so no path can pass through one and create something outside the root. */
static void add_link(struct pd_perf_mirror *mirror, const char *path, const char *target) {
    if (path[0] != '/' || strstr(path, "/..")) {
        return;
    }
    char *link = pd_format("%s%s", mirror->root, path);
    for (char *slash = link + strlen(mirror->root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(link, S_IRWXU) == 0) {
            PD_PUSH(mirror->made, pd_format("%s", link));
        }
        *slash = '/';
    }
    if (symlink(target, link) == 0) {
        PD_PUSH(mirror->made, pd_format("%s", link));
    }
    free(link);
}

/* The real path of the module's binary, which the caller frees, or NULL. Sets `differs` if perf would take another. */
static char *choose_binary(struct pd_reading *reading, const struct pd_symbol_search *search,
                           const struct pd_module *module, const pd_address_list *addresses, bool *differs) {
    const char *reason;
    struct pd_binary *binary = pd_find_binary(search, module, addresses, &reason);
    char *chosen = binary ? realpath(binary->path, NULL) : NULL;
    char *recorded = realpath(module->path, NULL);
    char *cached = pd_perf_cache_path(module->build_id, "elf");
    if (chosen) {
        *differs |= strcmp(binary->path, cached) != 0 && !pd_text_is(pd_text_of(recorded), chosen);
    } else if (recorded || addresses->count) {
        *differs |= recorded != NULL;
        pd_reading_warn(
            reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0,
            "%s %s, so its frames are [unknown] and their callers are lost; give the binaries that ran with "
            "--binary, --base-binary or --head-binary",
            module->path, reason);
    }
    free(cached);
    free(recorded);
    pd_binary_free(binary);
    return chosen;
}

static bool make_root(struct pd_perf_mirror *mirror, struct pd_reading *reading) {
    mirror->root = pd_temporary_pattern();
    PD_PUSH(mirror->made, mirror->root);
    return mkdtemp(mirror->root) || pd_reading_fail_file(reading, "cannot make %s: %s", mirror->root, strerror(errno));
}

bool pd_perf_mirror_make(struct pd_perf_mirror *mirror, struct pd_reading *reading,
                         const struct pd_addresses *addresses, const struct pd_symbol_search *search) {
    size_t count = addresses->modules.count;
    pd_address_list *by_module = pd_addresses_by_module(addresses);
    char **chosen = PD_NEW(char *, count);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        const struct pd_module *module = &addresses->modules.items[i];
        if (pd_module_is_binary(module) && module->path[0] == '/') {
            chosen[i] = choose_binary(reading, search, module, &by_module[i], &differs);
        }
        PD_RELEASE(by_module[i]);
    }
    bool done = !differs || make_root(mirror, reading);
    for (size_t i = 0; i < count; i++) {
        if (differs && done && chosen[i]) {
            add_link(mirror, addresses->modules.items[i].path, chosen[i]);
        }
        free(chosen[i]);
    }
    if (differs && done) {
        add_link(mirror, PD_SYSTEM_DEBUG_DIRECTORY, PD_SYSTEM_DEBUG_DIRECTORY);
    }
    free(chosen);
    free(by_module);
    return done;
}

void pd_perf_mirror_remove(struct pd_perf_mirror *mirror) {
    for (size_t i = mirror->made.count; i-- > 0;) {
        remove(mirror->made.items[i]);
        free(mirror->made.items[i]);
    }
    PD_RELEASE(mirror->made);
}
