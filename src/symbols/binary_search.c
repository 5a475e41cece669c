#include "symbols/binary_search.h"

#include <elfutils/libdwelf.h>
#include <isa-l/crc.h>
#include <link.h>
#include <sys/auxv.h>

#include "symbols/binary_match.h"

/* Where a candidate came from. If the profile has no build id, this decides how much evidence the candidate needs. */
enum origin {
    ARCHIVED,
    NAMED,           /* the user named it, and its file name is the module's */
    OTHERWISE_NAMED, /* the user named it, but it may be meant for another module */
    FOUND,
    IN_PLACE, /* found, and it is the file at the recorded path */
};

struct hunt {
    const struct pd_symbol_search *search;
    const struct pd_module *module;
    const pd_address_list *addresses;
    struct pd_text path; /* as recorded, without the kernel's " (deleted)" */
    struct pd_binary *found;
    const char *reason;
};

static struct pd_binary *open_and_free(char *path) {
    struct pd_binary *binary = pd_binary_open(path);
    free(path);
    return binary;
}

char *pd_perf_cache_path(const char *build_id, const char *file) {
    const char *home = getenv("HOME");
    return pd_format("%s/.debug/.build-id/%.2s/%s/%s", home ? home : ".", build_id, build_id + strnlen(build_id, 2),
                     file);
}

static struct pd_text directory_of(const char *path) {
    struct pd_text directory = pd_text_of(".");
    pd_text_split_last(pd_text_of(path), "/", &directory, NULL);
    return directory;
}

static char *join(struct pd_text directory, struct pd_text name) {
    pd_text_drop_prefix(&name, "/");
    return pd_format("%.*s/%.*s", (int)directory.size, directory.data, (int)name.size, name.data);
}

char *pd_path_beside_profile(const struct pd_symbol_search *search, struct pd_text name) {
    return join(directory_of(search->profile_path), name);
}

struct pd_binary *pd_archived_binary(const struct pd_symbol_search *search, const char *path) {
    if (!search->archive_root) {
        return NULL;
    }
    if (!search->members) {
        return open_and_free(join(pd_text_of(search->archive_root), pd_text_of(path)));
    }
    PD_EACH (member, *search->members) {
        struct pd_text stored = pd_text_of(member->path);
        if (pd_text_drop_prefix(&stored, search->archive_root) && pd_text_is(stored, path + (path[0] == '/'))) {
            return pd_binary_of_bytes(path, member->bytes, member->modified);
        }
    }
    return NULL;
}

static bool is_debug_file_of(const struct pd_binary *binary, const struct pd_binary *debug, GElf_Word checksum) {
    GElf_Shdr header;
    if (!pd_binary_section(debug, ".symtab", &header) && !pd_binary_section(debug, ".debug_info", &header)) {
        return false;
    }
    return binary->build_id[0]
               ? strcmp(binary->build_id, debug->build_id) == 0
               : crc32_gzip_refl(0, (const unsigned char *)debug->bytes.data, debug->bytes.size) == checksum;
}

static void offer_debug_file(struct pd_binary *binary, struct pd_binary *debug, GElf_Word checksum) {
    if (debug && !binary->debug && is_debug_file_of(binary, debug, checksum)) {
        binary->debug = debug;
    } else {
        pd_binary_free(debug);
    }
}

/* Looks in perf's cache, and in the places where GDB looks, both on disk and in the archive. */
static void attach_debug_file(const struct hunt *hunt, struct pd_binary *binary) {
    GElf_Shdr header;
    if (pd_binary_section(binary, ".debug_info", &header)) {
        return;
    }
    const char *id = binary->build_id;
    if (id[0]) {
        offer_debug_file(binary,
                         open_and_free(pd_format(PD_SYSTEM_DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2)), 0);
        offer_debug_file(binary, open_and_free(pd_perf_cache_path(id, "debug")), 0);
    }
    GElf_Word checksum = 0;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    const struct pd_text homes[] = {directory_of(binary->path), directory_of(hunt->module->path)};
    const char *const layouts[][2] = {{"", ""}, {"", "/.debug"}, {PD_SYSTEM_DEBUG_DIRECTORY, ""}};
    for (size_t i = 0; link && !binary->debug && i < PD_COUNT_OF(homes) * PD_COUNT_OF(layouts); i++) {
        struct pd_text home = homes[i % PD_COUNT_OF(homes)];
        const char *const *layout = layouts[i / PD_COUNT_OF(homes)];
        char *path = pd_format("%s%.*s%s/%s", layout[0], (int)home.size, home.data, layout[1], link);
        offer_debug_file(binary, pd_archived_binary(hunt->search, path), checksum);
        offer_debug_file(binary, open_and_free(path), checksum);
    }
}

void pd_attach_debug_file(struct pd_binary *binary) {
    attach_debug_file(&(struct hunt){&(struct pd_symbol_search){0}, &(struct pd_module){.path = binary->path}}, binary);
}

static bool is_at_recorded_path(const struct hunt *hunt, const struct pd_binary *binary) {
    char *path = pd_text_copy(hunt->path);
    struct stat status;
    bool is_same =
        stat(path, &status) == 0 && status.st_dev == binary->status.st_dev && status.st_ino == binary->status.st_ino;
    free(path);
    return is_same;
}

/* `app.old` may be a copy of `app`, but not of the shell that started `app`. */
static bool could_be_renamed_copy(const struct hunt *hunt, const struct pd_binary *binary) {
    char *name = pd_text_copy(pd_text_basename(hunt->path));
    struct pd_text own_name = pd_text_basename(pd_text_of(binary->path));
    bool is_similar = pd_text_drop_prefix(&own_name, name) && own_name.size && strchr(".-_", own_name.data[0]);
    free(name);
    return is_similar || (hunt->module->is_program && !pd_text_contains(own_name, ".so"));
}

static enum pd_fit least_fit(const struct hunt *hunt, const struct pd_binary *binary, enum origin origin) {
    if (origin == FOUND) {
        return hunt->module->modified ? PD_FIT_CONFIRMED : PD_FIT_POSSIBLE;
    }
    if (origin == OTHERWISE_NAMED && !could_be_renamed_copy(hunt, binary)) {
        return PD_FIT_CONFIRMED;
    }
    return hunt->search->has_stray_callers ? PD_FIT_DOUBTFUL : PD_FIT_POSSIBLE;
}

static const char *objection_without_build_id(const struct hunt *hunt, const struct pd_binary *binary,
                                              enum origin origin) {
    const struct pd_module *module = hunt->module;
    origin = origin == FOUND && is_at_recorded_path(hunt, binary) ? IN_PLACE : origin;
    bool has_recorded_time = module->modified && module->modified == binary->status.st_mtime;
    if ((origin == IN_PLACE && pd_changed_since_recording(binary, module, hunt->search->recorded)) ||
        (origin == ARCHIVED && hunt->search->archive_keeps_times && module->modified && !has_recorded_time)) {
        return "has changed since the recording";
    }
    bool is_proven = (has_recorded_time && origin != OTHERWISE_NAMED) ||
                     (origin == IN_PLACE && module->generation && module->generation == binary->generation);
    return is_proven || pd_fit_of_addresses(binary, module, hunt->addresses) >= least_fit(hunt, binary, origin)
               ? NULL
               : "does not fit the recorded addresses";
}

/* Returns why this is not the binary that ran, or NULL if it is. */
static const char *objection_to(const struct hunt *hunt, struct pd_binary *binary, enum origin origin) {
    const char *build_id = hunt->module->build_id;
    if (build_id[0] && !pd_build_id_matches(build_id, binary->build_id)) {
        return "has a different build id";
    }
    attach_debug_file(hunt, binary);
    return build_id[0] ? NULL : objection_without_build_id(hunt, binary, origin);
}

/* Takes ownership of `binary`, which may be NULL. Returns true if it is accepted, which ends the search. */
static bool consider(struct hunt *hunt, struct pd_binary *binary, enum origin origin) {
    const char *objection = binary ? objection_to(hunt, binary, origin) : NULL;
    if (!objection) {
        hunt->found = binary;
        return binary != NULL;
    }
    if (origin != OTHERWISE_NAMED || could_be_renamed_copy(hunt, binary)) {
        hunt->reason = objection;
    }
    pd_binary_free(binary);
    return false;
}

static bool consider_perf_cache(struct hunt *hunt) {
    const char *id = hunt->module->build_id;
    const char *file = pd_text_starts(hunt->path, "[vdso") ? "vdso" : "elf";
    return id[0] && consider(hunt, open_and_free(pd_perf_cache_path(id, file)), FOUND);
}

static bool consider_named(struct hunt *hunt) {
    struct pd_text name = pd_text_basename(hunt->path);
    for (size_t i = 0; i < hunt->search->binary_count; i++) {
        struct pd_text place = pd_text_of(hunt->search->binaries[i]);
        if ((pd_text_equal(pd_text_basename(place), name) && consider(hunt, pd_binary_open(place.data), NAMED)) ||
            consider(hunt, open_and_free(join(place, hunt->path)), NAMED) ||
            consider(hunt, open_and_free(join(place, name)), NAMED)) {
            return true;
        }
    }
    for (size_t i = 0; i < hunt->search->binary_count; i++) {
        if (consider(hunt, pd_binary_open(hunt->search->binaries[i]), OTHERWISE_NAMED)) {
            return true;
        }
    }
    return false;
}

/* The vDSO is not a file, but the same kernel maps the same one into this process. */
static bool consider_own_vdso(struct hunt *hunt) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): getauxval returns an address as a number.
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header || !pd_text_is(hunt->path, "[vdso]") ||
        !(hunt->module->build_id[0] || hunt->search->ran_on_this_kernel)) {
        return false;
    }
    struct pd_text image = {(const char *)header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize};
    return consider(hunt, pd_binary_of_bytes("[vdso]", image, 0), NAMED);
}

struct pd_binary *pd_find_binary(const struct pd_symbol_search *search, const struct pd_module *module,
                                 const pd_address_list *addresses, const char **reason) {
    struct hunt hunt = {search, module, addresses, pd_text_of(module->path), NULL, "was not found"};
    pd_text_drop_suffix(&hunt.path, " (deleted)");
    bool is_found =
        consider(&hunt, pd_archived_binary(search, module->path), ARCHIVED) || consider_perf_cache(&hunt) ||
        consider_named(&hunt) ||
        consider(&hunt, open_and_free(pd_path_beside_profile(search, pd_text_basename(hunt.path))), FOUND) ||
        consider(&hunt, open_and_free(pd_text_copy(hunt.path)), FOUND) || consider_own_vdso(&hunt);
    *reason = is_found ? NULL : hunt.reason;
    return hunt.found;
}
