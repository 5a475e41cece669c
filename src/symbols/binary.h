/* An ELF executable, library or debug file. */
#ifndef PD_BINARY_H
#define PD_BINARY_H

#include <gelf.h>
#include <sys/stat.h>

#include "input/source.h"

struct pd_binary {
    char *path;
    char *build_id;       /* in hexadecimal; empty if there is none */
    struct stat status;   /* only the modification time, for a binary that is not a file */
    uint32_t generation;  /* of the inode, which tells a reused inode number apart; 0 if unknown */
    struct pd_text bytes; /* a private mapping */
    Elf *elf;
    unsigned machine;
    PD_ARRAY(GElf_Phdr) code_segments;
    PD_ARRAY(struct pd_source *) unpacked_sections; /* own the decompressed data that `elf` points to */
    struct pd_binary *debug;                        /* the separate debug file, which this binary owns; or NULL */
};

/* Both give NULL for anything but ELF. The bytes are copied. */
struct pd_binary *pd_binary_open(const char *path);
struct pd_binary *pd_binary_of_bytes(const char *path, struct pd_text bytes, int64_t modified);
void pd_binary_free(struct pd_binary *binary);

/* Converts a file offset to the virtual address that symbols use. False if the offset is not in a code segment. */
bool pd_binary_address_of_offset(const struct pd_binary *binary, uint64_t offset, uint64_t *address);

/* Whether the address is in a code segment. `before` gets the segment's bytes up to the address, which are empty in a
 * debug file. */
bool pd_binary_code_before(const struct pd_binary *binary, uint64_t address, struct pd_text *before);

/* The first section of that name, or NULL. */
Elf_Scn *pd_binary_section(const struct pd_binary *binary, const char *name, GElf_Shdr *header);

/* The GNU build id among ELF notes in this machine's byte order, in hexadecimal. The caller frees it. */
char *pd_build_id_in_notes(struct pd_text notes);
char *pd_build_id_of_bytes(struct pd_text bytes);

/* `recorded` may be cut to 20 bytes, or padded to them with zeros, as perf does. */
bool pd_build_id_matches(const char *recorded, const char *actual);

#endif
