#include "formats/oparchive/sample_file.h"

#include "base/bytes.h"
#include "base/number.h"

enum { IS_KERNEL_AT = 24, TABLE_HEADER_SIZE = 32, NODE_SIZE = 16, BUCKET_SIZE = 4 };

/* The header is a C struct, so its layout depends on the version and on the writer's alignment. */
static const struct layout {
    uint32_t version;
    size_t size;
    size_t modified_at;
    size_t modified_size; /* the callee's kernel flag follows */
} LAYOUTS[] = {
    {0x13, 72, 40, 8}, {0x13, 64, 36, 8}, {0x12, 88, 40, 8}, {0x12, 80, 36, 8}, {0x11, 88, 40, 8}, {0x11, 76, 36, 4},
};

bool pd_parse_sample_file_name(struct pd_text path, struct pd_sample_file_name *name) {
    *name = (struct pd_sample_file_name){0};
    struct pd_text application;
    struct pd_text file;
    if (!pd_text_split(path, "/{dep}/", &application, &name->image) ||
        !pd_text_split_last(name->image, "/", &name->image, &file) ||
        !(pd_text_split(application, "{root}/", &name->session, NULL) ||
          pd_text_split(application, "{kern}/", &name->session, NULL))) {
        return false;
    }
    pd_text_split(name->image, "/{cg}/", &name->image, &name->callee);
    struct pd_text period;
    return pd_text_split_last(file, ".", &file, NULL) && pd_text_split_last(file, ".", &file, &name->thread) &&
           pd_text_split_last(file, ".", &name->setting, &name->process) &&
           pd_text_split_last(name->setting, ".", &file, NULL) &&
           pd_text_split_last(file, ".", &name->event, &period) && pd_parse_u64(period, &name->period);
}

/* The table's size fixes the file's length, which tells the layouts of one version apart. */
static bool has_layout(struct pd_text bytes, const struct layout *layout, bool is_big_endian) {
    return bytes.size >= layout->size + TABLE_HEADER_SIZE &&
           pd_load(bytes.data + 4, 4, is_big_endian) == layout->version &&
           bytes.size == layout->size + TABLE_HEADER_SIZE +
                             (NODE_SIZE + BUCKET_SIZE) * pd_load(bytes.data + layout->size, 4, is_big_endian);
}

bool pd_sample_file_open(struct pd_text bytes, struct pd_sample_file *file, struct pd_error *error) {
    if (bytes.size < 8 || !pd_text_starts(bytes, "DAE\n")) {
        return pd_fail(error, "offset 0: expected an OProfile sample file, which starts with 'DAE'");
    }
    bool big = bytes.data[4] == 0;
    for (const struct layout *layout = LAYOUTS; layout < LAYOUTS + sizeof LAYOUTS / sizeof *LAYOUTS; layout++) {
        if (!has_layout(bytes, layout, big)) {
            continue;
        }
        uint64_t used = pd_load(bytes.data + layout->size + 4, 4, big);
        if (used > pd_load(bytes.data + layout->size, 4, big)) {
            return pd_fail(error, "offset %zu: expected no more entries than the table holds", layout->size + 4);
        }
        const char *modified = bytes.data + layout->modified_at;
        struct pd_text nodes = {bytes.data + layout->size + TABLE_HEADER_SIZE, used * NODE_SIZE};
        *file = (struct pd_sample_file){.is_big_endian = big,
                                        .is_kernel = pd_load(bytes.data + IS_KERNEL_AT, 4, big),
                                        .callee_is_kernel = pd_load(modified + layout->modified_size, 4, big),
                                        .image_modified = (int64_t)pd_load(modified, layout->modified_size, big),
                                        .nodes = pd_text_after(nodes, NODE_SIZE)}; /* the first is never used */
        return true;
    }
    return pd_fail(
        error,
        "offset 4: expected version 0x11 to 0x13 and a table that fills the file, found version %#x in %zu bytes",
        (unsigned)pd_load(bytes.data + 4, 4, big), bytes.size);
}

bool pd_sample_file_take(struct pd_sample_file *file, uint64_t *key, uint32_t *samples) {
    if (!file->nodes.size) {
        return false;
    }
    *key = pd_load(file->nodes.data, 8, file->is_big_endian);
    *samples = (uint32_t)pd_load(file->nodes.data + 8, 4, file->is_big_endian);
    file->nodes = pd_text_after(file->nodes, NODE_SIZE);
    return true;
}
