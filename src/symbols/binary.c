#include "symbols/binary.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <pthread.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "input/files_read.h"

enum { PERF_BUILD_ID_DIGITS = 40 };

char *pd_build_id_of_bytes(struct pd_text bytes) {
    pd_buffer digits = {0};
    for (size_t i = 0; i < bytes.size; i++) {
        pd_buffer_format(&digits, "%02x", (unsigned char)bytes.data[i]);
    }
    pd_buffer_string(&digits);
    return digits.items;
}

static size_t padded_to_word(size_t size) {
    return (size + 3) / 4 * 4;
}

char *pd_build_id_in_notes(struct pd_text notes) {
    Elf64_Nhdr note;
    while (notes.size >= sizeof note) {
        memcpy(&note, notes.data, sizeof note);
        struct pd_text name = pd_text_after(notes, sizeof note);
        struct pd_text content = pd_text_after(name, padded_to_word(note.n_namesz));
        if (note.n_type == NT_GNU_BUILD_ID && pd_text_starts(name, ELF_NOTE_GNU)) {
            return pd_build_id_of_bytes(pd_text_first(content, note.n_descsz));
        }
        notes = pd_text_after(content, padded_to_word(note.n_descsz));
    }
    return pd_text_copy(pd_text_of(""));
}

bool pd_build_id_matches(const char *recorded, const char *actual) {
    size_t recorded_size = strlen(recorded);
    size_t actual_size = strlen(actual);
    if (recorded_size != PERF_BUILD_ID_DIGITS || !actual_size) {
        return actual_size && strcasecmp(recorded, actual) == 0;
    }
    size_t shared = actual_size < recorded_size ? actual_size : recorded_size;
    return strncasecmp(recorded, actual, shared) == 0 && shared + strspn(recorded + shared, "0") == recorded_size;
}

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

/* Takes ownership of `mapping`. It must be writable, because libelf unpacks compressed sections by changing their
 * headers. */
static struct pd_binary *binary_of_mapping(const char *path, char *mapping, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    struct pd_binary *binary = PD_NEW(struct pd_binary, 1);
    binary->path = pd_text_copy(pd_text_of(path));
    binary->bytes = (struct pd_text){mapping, size};
    binary->elf = elf_memory(mapping, size);
    GElf_Ehdr header;
    if (!gelf_getehdr(binary->elf, &header)) {
        pd_binary_free(binary);
        return NULL;
    }
    binary->machine = header.e_machine;
    const void *id = NULL;
    ssize_t id_size = dwelf_elf_gnu_build_id(binary->elf, &id);
    binary->build_id = pd_build_id_of_bytes((struct pd_text){id, id_size > 0 ? (size_t)id_size : 0});
    GElf_Phdr segment;
    for (int i = 0; i < header.e_phnum && gelf_getphdr(binary->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X) {
            PD_PUSH(binary->code_segments, segment);
        }
    }
    return binary;
}

struct pd_binary *pd_binary_open(const char *path) {
    /* The path comes from a profile, and merely opening a device or a pipe can block or have effects. */
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) {
        return NULL;
    }
    size_t size = (size_t)status.st_size;
    struct pd_binary *binary =
        binary_of_mapping(path, mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0), size);
    if (binary) {
        pd_files_read_add(path);
        long generation = 0;
        binary->status = status;
        binary->generation = ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 ? (uint32_t)generation : 0;
    }
    close(fd);
    return binary;
}

struct pd_binary *pd_binary_of_bytes(const char *path, struct pd_text bytes, int64_t modified) {
    char *mapping = mmap(NULL, bytes.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED) {
        memcpy(mapping, bytes.data, bytes.size);
    }
    struct pd_binary *binary = binary_of_mapping(path, mapping, bytes.size);
    if (binary) {
        binary->status.st_mtime = modified;
    }
    return binary;
}

void pd_binary_free(struct pd_binary *binary) {
    while (binary) {
        struct pd_binary *debug = binary->debug;
        elf_end(binary->elf);
        munmap((void *)binary->bytes.data, binary->bytes.size);
        PD_RELEASE(binary->code_segments);
        PD_EACH (section, binary->unpacked_sections) {
            pd_source_free(*section);
        }
        PD_RELEASE(binary->unpacked_sections);
        free(binary->build_id);
        free(binary->path);
        free(binary);
        binary = debug;
    }
}

bool pd_binary_address_of_offset(const struct pd_binary *binary, uint64_t offset, uint64_t *address) {
    PD_EACH (segment, binary->code_segments) {
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool pd_binary_code_before(const struct pd_binary *binary, uint64_t address, struct pd_text *before) {
    PD_EACH (segment, binary->code_segments) {
        uint64_t distance = address - segment->p_vaddr;
        if (distance <= segment->p_memsz) {
            struct pd_text code = pd_text_first(pd_text_after(binary->bytes, segment->p_offset), segment->p_filesz);
            *before = pd_text_first(code, distance <= code.size ? distance : 0);
            return true;
        }
    }
    return false;
}

Elf_Scn *pd_binary_section(const struct pd_binary *binary, const char *name, GElf_Shdr *header) {
    size_t names = 0;
    elf_getshdrstrndx(binary->elf, &names);
    for (Elf_Scn *section = elf_nextscn(binary->elf, NULL); section; section = elf_nextscn(binary->elf, section)) {
        if (gelf_getshdr(section, header) &&
            pd_text_is(pd_text_of(elf_strptr(binary->elf, names, header->sh_name)), name)) {
            return section;
        }
    }
    return NULL;
}
