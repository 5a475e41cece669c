#include "symbols/elf_symbols.h"

#include "base/bytes.h"
#include "base/table.h"
#include "symbols/packed_sections.h"

enum { PLT_ENTRY_SIZE = 16, ARM64_PLT_HEADER_SIZE = 32, X86_JUMP_SIZE = 6 };

/* The order in which perf picks among aliases: sized, not weak, global, fewer leading underscores, longer, earlier. */
static uint64_t rank_of(const GElf_Sym *symbol, const char *name, int index) {
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    size_t underscores = strspn(name, "_");
    uint64_t rank = symbol->st_size != 0;
    rank = rank << 1 | (binding != STB_WEAK);
    rank = rank << 1 | (binding == STB_GLOBAL);
    rank = rank << 8 | (underscores < UINT8_MAX ? UINT8_MAX - underscores : 0);
    rank = rank << 16 | strnlen(name, UINT16_MAX);
    return rank << 32 | (UINT32_MAX - (uint32_t)index);
}

static bool names_code(const GElf_Sym *symbol, const char *name) {
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    /* Assemblers leave symbols without a type that are not functions: local labels, and Arm's `$x` and `$d`. */
    bool is_label = type == STT_NOTYPE && name[0] != '$' && strncmp(name, ".L", 2) != 0;
    return name[0] && (type == STT_FUNC || type == STT_GNU_IFUNC || is_label);
}

static bool list_section(const struct pd_binary *binary, const char *section_name, struct pd_symbol_table *table) {
    GElf_Shdr header;
    Elf_Scn *section = binary ? pd_binary_section(binary, section_name, &header) : NULL;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    const char *file = NULL;
    GElf_Sym symbol;
    int index = 0;
    for (; data && gelf_getsym(data, index, &symbol); index++) {
        const char *name = elf_strptr(binary->elf, header.sh_link, symbol.st_name);
        GElf_Shdr home;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            file = name;
        } else if (name && names_code(&symbol, name) && gelf_getshdr(elf_getscn(binary->elf, symbol.st_shndx), &home) &&
                   home.sh_flags & SHF_EXECINSTR) {
            /* On 32-bit Arm the lowest bit marks Thumb code. */
            uint64_t start = binary->machine == EM_ARM ? symbol.st_value & ~(uint64_t)1 : symbol.st_value;
            uint64_t end = symbol.st_size ? start + symbol.st_size : home.sh_addr + home.sh_size;
            struct pd_text owner = pd_text_of(GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? file : NULL);
            PD_PUSH(table->symbols,
                    (struct pd_symbol){start, end, pd_text_of(name), owner, rank_of(&symbol, name, index)});
        }
    }
    return index > 0;
}

static struct pd_text kept_in(struct pd_symbol_table *table, struct pd_text text) {
    if (text.size) {
        PD_PUSH(table->storage, pd_text_copy(text));
    }
    return (struct pd_text){text.size ? PD_LAST(table->storage) : NULL, text.size};
}

static void list_mini_debug_info(const struct pd_binary *binary, struct pd_symbol_table *table) {
    struct pd_binary *mini = pd_mini_debug_info(binary);
    size_t first = table->symbols.count;
    list_section(mini, ".symtab", table);
    for (size_t i = first; i < table->symbols.count; i++) {
        struct pd_symbol *symbol = &table->symbols.items[i];
        symbol->name = kept_in(table, symbol->name);
        symbol->owner = kept_in(table, symbol->owner);
    }
    pd_binary_free(mini);
}

static void keep_owners_of_namesakes(struct pd_symbol_table *table) {
    struct pd_table first_of_name = {0};
    struct pd_symbol *symbols = table->symbols.items;
    bool *has_namesake = PD_NEW(bool, table->symbols.count);
    for (size_t i = 0; i < table->symbols.count; i++) {
        if (symbols[i].owner.size) {
            pd_id first = pd_table_intern(&first_of_name, pd_key_of_text(symbols[i].name), i);
            has_namesake[i] = has_namesake[first] = first != i;
        }
    }
    for (size_t i = 0; i < table->symbols.count; i++) {
        symbols[i].owner.size *= has_namesake[i];
    }
    free(has_namesake);
    pd_table_release(&first_of_name);
}

/* The functions that the dynamic linker fills into the global offset table. */
struct imports {
    PD_ARRAY(const char *) names; /* those of the procedure linkage table first, in its order */
    struct pd_table by_slot;
};

static void list_imports(const struct pd_binary *binary, const char *section_name, struct imports *imports) {
    GElf_Shdr header;
    GElf_Shdr symbols_header;
    Elf_Scn *section = pd_binary_section(binary, section_name, &header);
    Elf_Scn *symbols = section ? elf_getscn(binary->elf, header.sh_link) : NULL;
    if (!gelf_getshdr(symbols, &symbols_header)) {
        return;
    }
    Elf_Data *relocations = elf_getdata(section, NULL);
    Elf_Data *symbol_data = elf_getdata(symbols, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        GElf_Sym symbol;
        const char *name = NULL;
        if (GELF_R_SYM(relocation.r_info) && gelf_getsym(symbol_data, (int)GELF_R_SYM(relocation.r_info), &symbol)) {
            name = elf_strptr(binary->elf, symbols_header.sh_link, symbol.st_name);
            pd_table_set(&imports->by_slot, pd_key_of_number(relocation.r_offset, 0), (pd_id)imports->names.count);
        }
        PD_PUSH(imports->names, name);
    }
}

/* An x86-64 stub jumps through its slot, whatever the order of the stubs. */
static pd_id import_of_x86_stub(const struct imports *imports, struct pd_text code, uint64_t address) {
    struct pd_text prefix;
    struct pd_text operand;
    if (!pd_text_split(code, "\xff\x25", &prefix, &operand) || operand.size < 4) {
        return PD_NONE;
    }
    uint64_t slot = address + prefix.size + X86_JUMP_SIZE + (uint64_t)(int32_t)pd_load_little(operand.data, 4);
    return pd_table_find(&imports->by_slot, pd_key_of_number(slot, 0));
}

static void list_stubs(const struct pd_binary *binary, const char *section_name, const struct imports *imports,
                       struct pd_symbol_table *table) {
    GElf_Shdr header;
    if (!pd_binary_section(binary, section_name, &header) || header.sh_type != SHT_PROGBITS) {
        return;
    }
    struct pd_text code = pd_text_first(pd_text_after(binary->bytes, header.sh_offset), header.sh_size);
    size_t step = header.sh_entsize == PLT_ENTRY_SIZE / 2 ? PLT_ENTRY_SIZE / 2 : PLT_ENTRY_SIZE;
    for (size_t at = 0; at < code.size; at += step) {
        uint64_t start = header.sh_addr + at;
        size_t import = PD_NONE;
        if (binary->machine == EM_X86_64) {
            import = import_of_x86_stub(imports, pd_text_first(pd_text_after(code, at), step), start);
        } else if (binary->machine == EM_AARCH64 && at >= ARM64_PLT_HEADER_SIZE) {
            import = (at - ARM64_PLT_HEADER_SIZE) / step;
        }
        const char *name = import < imports->names.count ? imports->names.items[import] : NULL;
        PD_PUSH(table->storage, pd_format("%s@plt", name ? name : ""));
        PD_PUSH(table->symbols, (struct pd_symbol){start, start + step, pd_text_of(PD_LAST(table->storage))});
    }
}

void pd_list_elf_symbols(const struct pd_binary *binary, struct pd_symbol_table *table) {
    if (!list_section(binary, ".symtab", table) && !list_section(binary->debug, ".symtab", table)) {
        list_section(binary, ".dynsym", table);
        list_mini_debug_info(binary, table);
    }
    struct imports imports = {0};
    list_imports(binary, ".rela.plt", &imports);
    list_imports(binary, ".rela.dyn", &imports);
    list_stubs(binary, ".plt", &imports, table);
    list_stubs(binary, ".plt.sec", &imports, table);
    list_stubs(binary, ".plt.got", &imports, table);
    PD_RELEASE(imports.names);
    pd_table_release(&imports.by_slot);
    pd_symbol_table_sort(table);
    keep_owners_of_namesakes(table);
}
