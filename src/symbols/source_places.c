#include "symbols/source_places.h"

#include <dwarf.h>

#include "symbols/packed_sections.h"

void pd_source_places_add(struct pd_source_places *places, uint64_t address) {
    PD_PUSH(places->places, (struct pd_address_source){.address = address, .scope = PD_NONE});
}

static bool lies_below(const void *place, const void *address) {
    return ((const struct pd_address_source *)place)->address < *(const uint64_t *)address;
}

static size_t first_place_from(const struct pd_source_places *places, uint64_t address) {
    return PD_COUNT_BEFORE(places->places, lies_below, &address);
}

/* Replaces the content of `found` with the places that lie in the entry's code. */
static void find_places_in(const struct pd_source_places *places, Dwarf_Die *entry, pd_ids *found) {
    found->count = 0;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        /* Linkers move the ranges of code that they discarded to 0. */
        for (size_t i = first_place_from(places, start);
             start && i < places->places.count && places->places.items[i].address < end; i++) {
            PD_PUSH(*found, (pd_id)i);
        }
    }
}

static uint32_t number_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
    return (uint32_t)number;
}

static const char *string_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

/* Unlike dwarf_decl_file in elfutils 0.188, this accepts file 0, which Clang uses for the main file in DWARF 5. */
static const char *file_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) || (!index && version < 5) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0) {
        return NULL;
    }
    return dwarf_filesrc(files, index, NULL, NULL);
}

static pd_id add_scope(struct pd_source_places *places, Dwarf_Die *entry, pd_id outer) {
    const char *name = string_attribute(entry, DW_AT_linkage_name);
    name = name ? name : string_attribute(entry, DW_AT_MIPS_linkage_name);
    PD_PUSH(places->scopes, (struct pd_dwarf_scope){.name = name ? name : string_attribute(entry, DW_AT_name),
                                                    .file = file_attribute(entry, DW_AT_decl_file),
                                                    .line = number_attribute(entry, DW_AT_decl_line),
                                                    .outer = outer,
                                                    .call_file = file_attribute(entry, DW_AT_call_file),
                                                    .call_line = number_attribute(entry, DW_AT_call_line)});
    return (pd_id)places->scopes.count - 1;
}

/* An entry that is still to be visited, with its later siblings. */
struct visit {
    Dwarf_Die entry;
    pd_id outer;
};

/* Parents are visited before their children, so each place ends up with its innermost scope. */
static void read_scopes(struct pd_source_places *places, Dwarf_Die *unit, pd_ids *found) {
    PD_ARRAY(struct visit) pending = {0};
    Dwarf_Die next;
    if (dwarf_child(unit, &next) == 0) {
        PD_PUSH(pending, (struct visit){next, PD_NONE});
    }
    while (pending.count) {
        struct visit visit = pending.items[--pending.count];
        if (dwarf_siblingof(&visit.entry, &next) == 0) {
            PD_PUSH(pending, (struct visit){next, visit.outer});
        }
        int tag = dwarf_tag(&visit.entry);
        pd_id scope = visit.outer;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            find_places_in(places, &visit.entry, found);
            scope = found->count ? add_scope(places, &visit.entry, tag == DW_TAG_subprogram ? PD_NONE : visit.outer)
                                 : PD_NONE;
            PD_EACH (place, *found) {
                places->places.items[*place].scope = scope;
            }
        }
        if (dwarf_child(&visit.entry, &next) == 0) {
            PD_PUSH(pending, (struct visit){next, scope});
        }
    }
    PD_RELEASE(pending);
}

static int compare_places(const void *a, const void *b, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_address_source *)a)->address, ((const struct pd_address_source *)b)->address);
}

bool pd_source_places_read(struct pd_source_places *places, struct pd_binary *binary) {
    pd_sort(places->places.items, places->places.count, sizeof *places->places.items, compare_places, NULL);
    binary = binary->debug ? binary->debug : binary;
    bool is_unpacked = pd_unpack_zstd_sections(binary);
    places->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
    pd_ids found = {0};
    Dwarf_CU *cursor = NULL;
    Dwarf_Die unit;
    while (dwarf_get_units(places->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0) {
        find_places_in(places, &unit, &found);
        PD_EACH (index, found) {
            struct pd_address_source *place = &places->places.items[*index];
            Dwarf_Line *row = dwarf_getsrc_die(&unit, place->address);
            int line = 0;
            dwarf_lineno(row, &line);
            place->line = (uint32_t)line;
            place->file = dwarf_linesrc(row, NULL, NULL);
            place->directory = string_attribute(&unit, DW_AT_comp_dir);
        }
        if (found.count) {
            read_scopes(places, &unit, &found);
        }
    }
    PD_RELEASE(found);
    /* libdw silently skips a section that it cannot decompress, which then keeps its SHF_COMPRESSED flag. */
    GElf_Shdr header;
    bool has_dwarf = pd_binary_section(binary, ".debug_info", &header);
    return is_unpacked && (!has_dwarf || (places->dwarf && !(header.sh_flags & SHF_COMPRESSED)));
}

const struct pd_address_source *pd_source_places_find(const struct pd_source_places *places, uint64_t address) {
    size_t index = first_place_from(places, address);
    return index < places->places.count && places->places.items[index].address == address ? &places->places.items[index]
                                                                                          : NULL;
}

void pd_source_places_release(struct pd_source_places *places) {
    dwarf_end(places->dwarf);
    PD_RELEASE(places->places);
    PD_RELEASE(places->scopes);
}
