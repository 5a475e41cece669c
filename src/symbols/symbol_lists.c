#include "symbols/symbol_lists.h"

#include "base/number.h"
#include "symbols/binary_search.h"

enum { LONGEST_LAST_FUNCTION = 1 << 16 };

/* The content of a regular file, which `table` then owns; empty if it cannot be read. */
static struct pd_text load(const char *path, struct pd_symbol_table *table) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return (struct pd_text){0};
    }
    struct pd_source *source = pd_source_open(path);
    struct pd_text content = pd_source_take_rest(source);
    PD_PUSH(table->storage, pd_text_copy(content));
    pd_source_free(source);
    return (struct pd_text){PD_LAST(table->storage), content.size};
}

/* Lines are `ADDRESS TYPE NAME [MODULE]`. Gives the anchor's address, which is 0 where the kernel hides addresses. */
static uint64_t parse_kallsyms(struct pd_text text, const char *anchor, struct pd_symbol_table *table) {
    uint64_t anchor_address = 0;
    struct pd_text line;
    for (uint32_t rank = 0; pd_text_take_line(&text, &line); rank++) {
        struct pd_symbol symbol = {.rank = rank}; /* of several aliases, perf shows the last */
        if (!pd_parse_hex(pd_text_take_word(&line), &symbol.start)) {
            continue;
        }
        struct pd_text type = pd_text_take_word(&line);
        struct pd_text name = pd_text_take_word(&line);
        anchor_address = pd_text_is(name, anchor) ? symbol.start : anchor_address;
        if (type.size == 1 && strchr("tTwW", type.data[0]) && !pd_text_starts(name, "$")) {
            symbol.name = name;
            symbol.owner = line;
            symbol.end = symbol.start + LONGEST_LAST_FUNCTION;
            PD_PUSH(table->symbols, symbol);
        }
    }
    return anchor_address;
}

static bool is_running_kernel(const struct pd_symbol_search *search, const struct pd_module *module,
                              struct pd_symbol_table *table) {
    if (!module->build_id[0]) {
        return search->ran_on_this_kernel;
    }
    char *running = pd_build_id_in_notes(load("/sys/kernel/notes", table));
    bool is_same = pd_build_id_matches(module->build_id, running);
    free(running);
    return is_same;
}

static bool is_since_boot(struct timespec moment) {
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    return moment.tv_sec >= time(NULL) - uptime.tv_sec;
}

/* Whether all addresses are in the kernel image itself, and none in a module or a BPF program. */
static bool are_built_in(const pd_address_list *addresses, const struct pd_symbol_table *table, uint64_t anchor) {
    uint64_t last = 0;
    PD_EACH (symbol, table->symbols) {
        last = !symbol->owner.size && symbol->start > last ? symbol->start : last;
    }
    PD_EACH (address, *addresses) {
        if (address->offset > last - anchor) {
            return false;
        }
    }
    return true;
}

const char *pd_list_kernel_symbols(const struct pd_symbol_search *search, const struct pd_module *module,
                                   const pd_address_list *addresses, struct pd_symbol_table *table) {
    /* Try perf's cached copy first, because /proc/kallsyms is slow to read. The copy may be from an earlier boot. */
    char *cached = pd_perf_cache_path(module->build_id, "kallsyms");
    uint64_t anchor = module->build_id[0] ? parse_kallsyms(load(cached, table), module->anchor, table) : 0;
    free(cached);
    bool is_running = is_running_kernel(search, module, table);
    bool is_same_boot = false;
    if (is_running && !(anchor && are_built_in(addresses, table, anchor))) {
        struct pd_symbol_table live = {0};
        uint64_t live_anchor = parse_kallsyms(load("/proc/kallsyms", &live), module->anchor, &live);
        pd_symbol_table_release(live_anchor ? table : &live);
        if (live_anchor) {
            *table = live;
            anchor = live_anchor;
            /* Each boot shifts the kernel image as a whole, but loads each module at an unrelated address. */
            is_same_boot = anchor == module->anchor_address && is_since_boot(search->recorded);
        }
    }
    if (!anchor || !module->anchor_address) {
        table->symbols.count = 0;
        return is_running ? "has its addresses hidden by kernel.kptr_restrict" : "is not the running kernel";
    }
    PD_EACH (symbol, table->symbols) {
        symbol->start -= anchor;
        symbol->end -= anchor;
        symbol->name.size *= is_same_boot || !symbol->owner.size;
    }
    pd_symbol_table_sort(table);
    return NULL;
}

static struct pd_text load_jit_map(const struct pd_symbol_search *search, uint32_t pid, struct pd_symbol_table *table) {
    char *name = pd_format("perf-%u.map", pid);
    PD_ARRAY(char *) paths = {0};
    for (size_t i = 0; i < search->binary_count; i++) {
        bool is_the_map = pd_text_is(pd_text_basename(pd_text_of(search->binaries[i])), name);
        PD_PUSH(paths, pd_format(is_the_map ? "%s" : "%s/%s", search->binaries[i], name));
    }
    PD_PUSH(paths, pd_path_beside_profile(search, pd_text_of(name)));
    PD_PUSH(paths, pd_format("/tmp/%s", name));
    struct pd_text text = {0};
    PD_EACH (path, paths) {
        text = text.size ? text : load(*path, table);
        free(*path);
    }
    PD_RELEASE(paths);
    free(name);
    return text;
}

const char *pd_list_jit_symbols(const struct pd_symbol_search *search, const struct pd_module *module,
                                struct pd_symbol_table *table) {
    struct pd_text text = load_jit_map(search, module->pid, table);
    struct pd_text line;
    /* Lines are `START SIZE NAME`. Code that is compiled later may take the place of earlier code. */
    for (uint32_t rank = 0; pd_text_take_line(&text, &line); rank++) {
        uint64_t start;
        uint64_t size;
        if (pd_parse_hex(pd_text_take_word(&line), &start) && pd_parse_hex(pd_text_take_word(&line), &size)) {
            PD_PUSH(table->symbols,
                    (struct pd_symbol){.start = start, .end = start + size, .name = line, .rank = rank});
        }
    }
    pd_symbol_table_sort(table);
    return table->symbols.count ? NULL : "has no perf-PID.map";
}
