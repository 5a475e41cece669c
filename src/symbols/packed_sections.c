#include "symbols/packed_sections.h"

/* ELFCOMPRESS_ZSTD, which glibc 2.36 lacks. */
enum { COMPRESSED_BY_ZSTD = 2 };

static struct pd_text content_of(const struct pd_binary *binary, const GElf_Shdr *header) {
    return pd_text_first(pd_text_after(binary->bytes, header->sh_offset), header->sh_size);
}

/* The returned source owns `plain`. NULL unless all of the data decompresses. */
static struct pd_source *unpack(struct pd_text packed, struct pd_text *plain) {
    struct pd_source *source = pd_source_of_packed_bytes(packed);
    *plain = pd_source_take_rest(source);
    if (source->failed || source->cut_short || !source->is_unpacked) {
        pd_source_free(source);
        return NULL;
    }
    return source;
}

struct pd_binary *pd_mini_debug_info(const struct pd_binary *binary) {
    GElf_Shdr header;
    struct pd_text plain;
    struct pd_source *source =
        pd_binary_section(binary, ".gnu_debugdata", &header) ? unpack(content_of(binary, &header), &plain) : NULL;
    struct pd_binary *mini = source ? pd_binary_of_bytes(binary->path, plain, 0) : NULL;
    pd_source_free(source);
    return mini;
}

static bool unpack_section(struct pd_binary *binary, Elf_Scn *section, GElf_Shdr header) {
    size_t start = gelf_fsize(binary->elf, ELF_T_CHDR, 1, EV_CURRENT);
    Elf_Data *data = elf_getdata(section, NULL);
    struct pd_text plain;
    struct pd_source *source = data ? unpack(pd_text_after(content_of(binary, &header), start), &plain) : NULL;
    if (!source) {
        return false;
    }
    PD_PUSH(binary->unpacked_sections, source);
    data->d_buf = (void *)plain.data;
    data->d_size = header.sh_size = plain.size;
    data->d_type = ELF_T_BYTE;
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return gelf_update_shdr(section, &header);
}

bool pd_unpack_zstd_sections(struct pd_binary *binary) {
    bool done = true;
    for (Elf_Scn *section = elf_nextscn(binary->elf, NULL); section; section = elf_nextscn(binary->elf, section)) {
        GElf_Shdr header;
        GElf_Chdr compression;
        if (gelf_getshdr(section, &header) && gelf_getchdr(section, &compression) &&
            compression.ch_type == COMPRESSED_BY_ZSTD) {
            done &= unpack_section(binary, section, header);
        }
    }
    return done;
}
