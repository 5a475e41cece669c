#include "symbols/binary_match.h"

#include "symbols/call_sites.h"
#include "symbols/elf_symbols.h"

enum {
    /* Signal handlers and code without frame pointers give a few false return addresses, even in the right binary. */
    CALLERS_PER_TOLERATED_MISFIT = 10,
    CONFIRMING_CALLERS = 3,
    FUNCTION_ALIGNMENT = 16, /* in optimised code; it marks likely function starts where symbols are stripped */
};

bool pd_address_in_binary(const struct pd_binary *binary, const struct pd_module *module, uint64_t offset,
                          uint64_t *address) {
    GElf_Shdr text;
    struct pd_text unused;
    if (module->kind == PD_MODULE_TEXT) {
        *address = pd_binary_section(binary, ".text", &text) ? text.sh_addr + offset : offset;
        return true;
    }
    if (module->kind == PD_MODULE_LINKED) {
        *address = offset;
        return pd_binary_code_before(binary, offset, &unused);
    }
    return pd_binary_address_of_offset(binary, offset, address);
}

bool pd_changed_since_recording(const struct pd_binary *binary, const struct pd_module *module,
                                struct timespec recorded) {
    const struct stat *status = &binary->status;
    if (module->modified) {
        return status->st_mtime != module->modified;
    }
    if ((module->inode && module->inode != status->st_ino) ||
        (module->generation && binary->generation && module->generation != binary->generation)) {
        return true;
    }
    /* ctime also reveals `mv` and `cp -p`, so it is preferred to mtime. But perf's cache changes ctime whenever it adds
     * or removes a hard link. So use mtime for linked files, and for packaged files, whose upgrades show in the
     * inode. */
    struct pd_text path = pd_text_of(module->path);
    bool is_packaged = module->inode && pd_text_starts(path, "/usr/") && !pd_text_starts(path, "/usr/local/");
    struct timespec changed = status->st_nlink > 1 || is_packaged ? status->st_mtim : status->st_ctim;
    return recorded.tv_sec &&
           (changed.tv_sec != recorded.tv_sec ? changed.tv_sec > recorded.tv_sec : changed.tv_nsec > recorded.tv_nsec);
}

/* A signal trampoline or a function pointer can appear in place of a return address. Both point to the start of a
 * function. */
static size_t count_function_starts(const struct pd_binary *binary, const uint64_t *addresses, size_t count) {
    struct pd_symbol_table table = {0};
    pd_list_elf_symbols(binary, &table);
    size_t starts = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pd_symbol *symbol = pd_symbol_table_find(&table, addresses[i] + 1);
        starts += symbol && symbol->start >= addresses[i];
    }
    pd_symbol_table_release(&table);
    return starts;
}

enum pd_fit pd_fit_of_addresses(const struct pd_binary *binary, const struct pd_module *module,
                                const pd_address_list *addresses) {
    if (module->kind == PD_MODULE_TEXT) {
        return PD_FIT_POSSIBLE; /* the kernel rewrites its own calls */
    }
    size_t fits = 0;
    size_t outside = 0;
    PD_ARRAY(uint64_t) odd_callers = {0};
    PD_EACH (item, *addresses) {
        uint64_t address;
        if (!pd_address_in_binary(binary, module, item->offset, &address)) {
            outside++;
        } else if (item->is_return) {
            /* Some producers have already subtracted 1 from return addresses. */
            if (pd_follows_call(binary, address) || pd_follows_call(binary, address + 1)) {
                fits++;
            } else if (address % FUNCTION_ALIGNMENT) {
                PD_PUSH(odd_callers, address);
            }
        }
    }
    size_t misfits = outside + odd_callers.count;
    if (misfits * CALLERS_PER_TOLERATED_MISFIT > fits) {
        misfits -= count_function_starts(binary, odd_callers.items, odd_callers.count);
    }
    PD_RELEASE(odd_callers);
    if (misfits * CALLERS_PER_TOLERATED_MISFIT > fits) {
        return misfits > fits + 1 ? PD_FIT_CONTRADICTED : PD_FIT_DOUBTFUL;
    }
    return fits >= CONFIRMING_CALLERS ? PD_FIT_CONFIRMED : PD_FIT_POSSIBLE;
}
