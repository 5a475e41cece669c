#include "input/archive.h"

#include "base/bounds.h"
#include "base/table.h"
#include "input/libarchive.h"

enum { BLOCK_SIZE = 128 << 10, TAR_MAGIC_OFFSET = 257, MEMBER_OVERHEAD = 256 };

struct unpacking {
    struct archive *archive;
    const char *kind;
    pd_members *members;
    struct pd_table member_by_path;
    size_t room; /* what is left of the limit */
    struct pd_error *error;
};

bool pd_looks_like_zip(struct pd_text start) {
    return pd_text_starts(start, "PK\3\4");
}

bool pd_looks_like_tar(struct pd_text start) {
    /* After "ustar", POSIX has a zero byte, and GNU has two spaces and a zero byte. A text file has no zero byte. */
    struct pd_text mark = pd_text_first(pd_text_after(start, TAR_MAGIC_OFFSET), sizeof "ustar  ");
    return pd_text_starts(mark, "ustar") && memchr(mark.data, '\0', mark.size);
}

static bool fail_damaged(const struct unpacking *unpacking, const char *path) {
    const char *said = pd_libarchive.error_string(unpacking->archive);
    struct pd_text cause = pd_text_trim(pd_text_of(said ? said : "it ends early or is invalid"));
    if (path) {
        return pd_fail(unpacking->error, "member '%.*s' of the %s archive is unreadable: %.*s",
                       PD_SHOW(pd_text_of(path)), unpacking->kind, PD_SHOW(cause));
    }
    return pd_fail(unpacking->error, "the %s archive is damaged or cut short: %.*s", unpacking->kind, PD_SHOW(cause));
}

static bool has_room(const struct unpacking *unpacking, uint64_t size, const char *path) {
    return size <= unpacking->room ||
           pd_fail(unpacking->error, "with member '%.*s', the %s archive unpacks to more than the limit of %zu MiB",
                   PD_SHOW(pd_text_of(path)), unpacking->kind, PD_MAX_UNPACKED_BYTES >> 20);
}

/* Memory grows with the bytes that arrive, since the stated size may be wrong. */
static bool read_bytes(struct unpacking *unpacking, struct pd_member *member) {
    pd_buffer bytes = {0};
    la_ssize_t got;
    do {
        PD_RESERVE(bytes, bytes.count + BLOCK_SIZE);
        got = pd_libarchive.read_data(unpacking->archive, bytes.items + bytes.count, BLOCK_SIZE);
        bytes.count += got > 0 ? (size_t)got : 0;
    } while (got > 0 && bytes.count <= unpacking->room);
    member->bytes = (struct pd_text){pd_reallocate(bytes.items, bytes.count + 1, 1), bytes.count};
    return got < 0 ? fail_damaged(unpacking, member->path) : has_room(unpacking, bytes.count, member->path);
}

static bool add_member(struct unpacking *unpacking, struct archive_entry *entry, const char *path) {
    struct pd_member member = {.modified = pd_libarchive.entry_mtime(entry)};
    const char *link = pd_libarchive.entry_hardlink(entry);
    pd_id linked = link ? pd_table_find(&unpacking->member_by_path, pd_key_of_text(pd_text_of(link))) : PD_NONE;
    if (link ? linked == PD_NONE : pd_libarchive.entry_filetype(entry) != AE_IFREG) {
        return true;
    }
    /* Empty members take memory too. */
    size_t overhead = MEMBER_OVERHEAD + strlen(path);
    if (!has_room(unpacking, overhead + (uint64_t)pd_libarchive.entry_size(entry), path)) {
        return false;
    }
    unpacking->room -= overhead;
    member.path = pd_text_copy(pd_text_of(path));
    bool done = true;
    if (link) {
        member.is_hard_link = true;
        member.bytes = unpacking->members->items[linked].bytes;
    } else {
        done = read_bytes(unpacking, &member);
        unpacking->room -= done ? member.bytes.size : 0;
    }
    pd_table_set(&unpacking->member_by_path, pd_key_of_text(pd_text_of(path)), (pd_id)unpacking->members->count);
    PD_PUSH(*unpacking->members, member);
    return done;
}

static bool add_members(struct unpacking *unpacking, bool (*is_wanted)(struct pd_text path)) {
    for (;;) {
        struct archive_entry *entry;
        int status = pd_libarchive.read_next_header(unpacking->archive, &entry);
        if (status == ARCHIVE_EOF) {
            return true;
        }
        /* A warning means that a name is outside the locale's character set. libarchive then gives a tar member's name
         * as it is, and no name for a zip member. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return fail_damaged(unpacking, NULL);
        }
        const char *path = pd_libarchive.entry_pathname(entry);
        if (path && (!is_wanted || is_wanted(pd_text_of(path))) && !add_member(unpacking, entry, path)) {
            return false;
        }
    }
}

static la_ssize_t feed_from_source(struct archive *archive, void *source, const void **block) {
    (void)archive;
    struct pd_text taken = pd_source_take(source, BLOCK_SIZE);
    *block = taken.data;
    return (la_ssize_t)taken.size;
}

static bool read_tar(struct unpacking *unpacking, struct pd_source *source, bool (*is_wanted)(struct pd_text path)) {
    struct archive *archive = unpacking->archive;
    pd_libarchive.read_support_format_tar(archive);
    if (pd_libarchive.read_open(archive, source, NULL, feed_from_source, NULL) != ARCHIVE_OK) {
        return fail_damaged(unpacking, NULL);
    }
    /* libarchive accepts a tar that stops between two members. */
    return add_members(unpacking, is_wanted) &&
           (pd_libarchive.filter_bytes(archive, 0) > pd_libarchive.read_header_position(archive) ||
            pd_fail(unpacking->error, "the tar archive is cut short: it lacks its end mark"));
}

/* A zip's directory is at its end, so the whole archive is read into memory. */
static bool read_zip(struct unpacking *unpacking, struct pd_source *source, bool (*is_wanted)(struct pd_text path)) {
    struct pd_text whole = pd_source_take_rest(source);
    pd_libarchive.read_support_format_zip_seekable(unpacking->archive);
    if (pd_libarchive.read_open_memory(unpacking->archive, whole.data, whole.size) != ARCHIVE_OK) {
        return pd_fail(unpacking->error, "the zip archive is damaged or cut short: it has no directory at its end");
    }
    return add_members(unpacking, is_wanted);
}

bool pd_archive_read(struct pd_source *source, bool (*is_wanted)(struct pd_text path), pd_members *members,
                     struct pd_error *error) {
    bool is_zip = pd_looks_like_zip(pd_source_peek(source));
    struct unpacking unpacking = {.archive = pd_libarchive_new_reader(error),
                                  .kind = is_zip ? "zip" : "tar",
                                  .members = members,
                                  .room = PD_MAX_UNPACKED_BYTES,
                                  .error = error};
    if (!unpacking.archive) {
        return false;
    }
    bool done = (is_zip ? read_zip : read_tar)(&unpacking, source, is_wanted);
    pd_libarchive.read_free(unpacking.archive);
    pd_table_release(&unpacking.member_by_path);
    return done;
}

void pd_members_release(pd_members *members) {
    PD_EACH (member, *members) {
        free(member->path);
        if (!member->is_hard_link) {
            free((char *)member->bytes.data);
        }
    }
    PD_RELEASE(*members);
}
