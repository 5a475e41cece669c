#include "symbols/symbolise.h"

#include <inttypes.h>

#include "symbols/binary_match.h"
#include "symbols/binary_search.h"
#include "symbols/call_sites.h"
#include "symbols/demangle.h"
#include "symbols/elf_symbols.h"
#include "symbols/source_places.h"
#include "symbols/symbol_lists.h"

enum { MODULES_IN_MESSAGE = 4 };

struct naming {
    enum pd_symbol_style style;
    struct pd_profile *profile;
    pd_ids *frames;
    char *unreadable_dwarf;
    pd_buffer scratch;
};

/* The data for resolving one module's addresses. */
struct module_symbols {
    const struct pd_module *module;
    struct pd_binary *binary;
    struct pd_symbol_table table;
    struct pd_source_places places;
    pd_id *functions; /* by symbol, once known */
};

struct shortfall {
    const char *path;
    const char *reason;
    size_t count;
    bool binary_would_help;
};

typedef PD_ARRAY(struct shortfall) shortfalls;

/* Finds the address to look up. A return address is moved back into its call instruction, because the call may be the
 * last instruction of its function. */
static bool locate(const struct module_symbols *symbols, struct pd_address item, uint64_t *address) {
    *address = item.offset;
    if (!symbols->binary) {
        return true;
    }
    if (!pd_address_in_binary(symbols->binary, symbols->module, item.offset, address)) {
        return false;
    }
    *address -= item.is_return && pd_follows_call(symbols->binary, *address);
    return true;
}

/* Returns why there are no symbols, or NULL. */
static const char *load_symbols(struct naming *naming, const struct pd_symbol_search *search,
                                const pd_address_list *addresses, struct module_symbols *symbols) {
    const struct pd_module *module = symbols->module;
    if (module->kind == PD_MODULE_UNKNOWN) {
        PD_PUSH(symbols->table.symbols, (struct pd_symbol){0, UINT64_MAX, pd_text_of("[unknown]")});
        return NULL;
    }
    if (module->kind == PD_MODULE_NAMELESS) {
        return "has no symbol file";
    }
    if (module->kind == PD_MODULE_KERNEL) {
        return pd_list_kernel_symbols(search, module, addresses, &symbols->table);
    }
    if (module->kind == PD_MODULE_JIT) {
        return pd_list_jit_symbols(search, module, &symbols->table);
    }
    const char *reason;
    symbols->binary = pd_find_binary(search, module, addresses, &reason);
    if (!symbols->binary) {
        return reason;
    }
    pd_list_elf_symbols(symbols->binary, &symbols->table);
    if (naming->style == PD_NAME_WITH_INLINES || naming->profile->detail.lines) {
        PD_EACH (item, *addresses) {
            uint64_t address;
            if (locate(symbols, *item, &address)) {
                pd_source_places_add(&symbols->places, address);
            }
        }
        if (!pd_source_places_read(&symbols->places, symbols->binary) && !naming->unreadable_dwarf) {
            naming->unreadable_dwarf =
                pd_format("%s", (symbols->binary->debug ? symbols->binary->debug : symbols->binary)->path);
        }
    }
    return NULL;
}

static pd_id add_function(struct naming *naming, struct pd_function_text function) {
    function = pd_demangle(function, naming->style == PD_NAME_WITH_PARAMETERS, &naming->scratch);
    /* DWARF may name an inlined copy without its signature. The line tells overloads apart there. */
    if (naming->style == PD_NAME_WITH_INLINES && function.line) {
        function.variant = 0;
    }
    return pd_profile_function(naming->profile, function);
}

static void add_frame(struct naming *naming, pd_id function, const char *file, uint32_t line, bool is_inlined) {
    struct pd_profile *profile = naming->profile;
    pd_id file_id = profile->detail.lines ? pd_profile_string(profile, pd_text_of(file)) : 0;
    PD_PUSH(*naming->frames, pd_profile_frame(profile, (struct pd_frame){function, file_id, line, is_inlined}));
}

static pd_id function_of_symbol(struct naming *naming, const struct module_symbols *symbols,
                                const struct pd_symbol *symbol, const struct pd_dwarf_scope *scope) {
    pd_id *function = &symbols->functions[symbol - symbols->table.symbols.items];
    if (*function == PD_NONE) {
        struct pd_function_text text = {.name = symbol->name, .module = pd_text_of(symbols->module->path)};
        if (scope && scope->file) {
            text.file = pd_text_of(scope->file);
            text.line = scope->line;
        } else if (symbols->binary) {
            text.file = symbol->owner;
        } else if (symbol->owner.size) {
            text.module = symbol->owner;
        }
        *function = add_function(naming, text);
    }
    return *function;
}

/* Adds the address's frames, innermost first. False if no symbol holds it. */
static bool add_named_frames(struct naming *naming, const struct module_symbols *symbols, struct pd_address item) {
    uint64_t address;
    const struct pd_symbol *symbol =
        locate(symbols, item, &address) ? pd_symbol_table_find(&symbols->table, address) : NULL;
    if (!symbol) {
        return false;
    }
    const struct pd_address_source *place = pd_source_places_find(&symbols->places, address);
    const struct pd_dwarf_scope *scopes = symbols->places.scopes.items;
    const struct pd_dwarf_scope *scope = place && place->scope != PD_NONE ? &scopes[place->scope] : NULL;
    const char *file = place ? place->file : NULL;
    uint32_t line = place ? place->line : 0;
    for (; scope && scope->outer != PD_NONE; scope = &scopes[scope->outer]) {
        if (naming->style == PD_NAME_WITH_INLINES && scope->name) {
            struct pd_function_text inlined = {pd_text_of(scope->name), pd_text_of(scope->file),
                                               pd_text_of(symbols->module->path), scope->line};
            add_frame(naming, add_function(naming, inlined), file, line, true);
            file = scope->call_file;
            line = scope->call_line;
        }
    }
    add_frame(naming, function_of_symbol(naming, symbols, symbol, scope), file, line, false);
    return true;
}

static void add_unresolved_frame(struct naming *naming, const struct pd_module *module, uint64_t offset) {
    struct pd_text path = pd_text_of(module->path);
    naming->scratch.count = 0;
    pd_buffer_format(&naming->scratch, "%.*s%s0x%" PRIx64, PD_SHOW(pd_text_basename(path)), path.size ? "+" : "",
                     offset);
    struct pd_function_text function = {.name = pd_buffer_text(&naming->scratch), .module = path};
    add_frame(naming, pd_profile_function(naming->profile, function), NULL, 0, false);
}

static struct shortfall name_module(struct naming *naming, const struct pd_symbol_search *search,
                                    const struct pd_addresses *all, const pd_address_list *addresses,
                                    struct pd_frame_range *ranges) {
    struct module_symbols symbols = {.module = &all->modules.items[addresses->items[0].module]};
    const char *reason = load_symbols(naming, search, addresses, &symbols);
    struct shortfall shortfall = {symbols.module->path, reason ? reason : "lacks some symbols"};
    shortfall.binary_would_help = pd_module_is_binary(symbols.module);
    symbols.functions = pd_ids_new(symbols.table.symbols.count);
    PD_EACH (item, *addresses) {
        size_t first = naming->frames->count;
        if (!add_named_frames(naming, &symbols, *item)) {
            add_unresolved_frame(naming, symbols.module, item->offset);
            shortfall.count++;
        }
        size_t count = naming->frames->count - first;
        pd_ids_reverse(naming->frames->items + first, count);
        ranges[pd_table_find(&all->index, pd_key_of_address(*item))] =
            (struct pd_frame_range){(pd_id)first, (uint32_t)count};
    }
    free(symbols.functions);
    pd_source_places_release(&symbols.places);
    pd_symbol_table_release(&symbols.table);
    pd_binary_free(symbols.binary);
    return shortfall;
}

static int compare_shortfalls(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct shortfall *a = first;
    const struct shortfall *b = second;
    return a->count != b->count ? PD_ORDER(b->count, a->count) : strcmp(a->path, b->path);
}

static char *describe(shortfalls *list) {
    pd_sort(list->items, list->count, sizeof *list->items, compare_shortfalls, NULL);
    size_t total = 0;
    bool binary_would_help = false;
    PD_EACH (shortfall, *list) {
        total += shortfall->count;
        binary_would_help |= shortfall->binary_would_help;
    }
    pd_buffer message = {0};
    pd_buffer_format(&message, "%zu %s no name", total, total == 1 ? "address has" : "addresses have");
    for (size_t i = 0; i < list->count && i < MODULES_IN_MESSAGE; i++) {
        const struct shortfall *shortfall = &list->items[i];
        pd_buffer_format(&message, "%s %.*s %s", i ? "," : ":",
                         PD_SHOW(pd_text_of(shortfall->path[0] ? shortfall->path : "code in no known module")),
                         shortfall->path[0] ? shortfall->reason : "has no symbols");
    }
    if (list->count > MODULES_IN_MESSAGE) {
        pd_buffer_format(&message, ", and %zu more", list->count - MODULES_IN_MESSAGE);
    }
    if (binary_would_help) {
        pd_buffer_format(&message, "; give the binaries that ran with --binary, --base-binary or --head-binary");
    }
    pd_buffer_string(&message);
    return message.items;
}

char *pd_symbolise(const struct pd_addresses *addresses, const struct pd_symbol_search *search,
                   enum pd_symbol_style style, struct pd_profile *profile, struct pd_frame_lists *named) {
    struct naming naming = {.style = style, .profile = profile, .frames = &named->frames};
    PD_EXTEND(named->ranges, addresses->list.count);
    shortfalls unresolved = {0};
    pd_address_list *by_module = pd_addresses_by_module(addresses);
    for (size_t i = 0; i < addresses->modules.count; i++) {
        if (by_module[i].count) {
            struct shortfall shortfall = name_module(&naming, search, addresses, &by_module[i], named->ranges.items);
            if (shortfall.count) {
                PD_PUSH(unresolved, shortfall);
            }
        }
        PD_RELEASE(by_module[i]);
    }
    free(by_module);
    named->unreadable_dwarf = naming.unreadable_dwarf;
    char *message = unresolved.count ? describe(&unresolved) : NULL;
    PD_RELEASE(unresolved);
    PD_RELEASE(naming.scratch);
    return message;
}

void pd_frame_lists_release(struct pd_frame_lists *lists) {
    PD_RELEASE(lists->ranges);
    PD_RELEASE(lists->frames);
    free(lists->unreadable_dwarf);
    lists->unreadable_dwarf = NULL;
}
