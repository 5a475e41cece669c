/* The files in a zip or tar archive, held in memory. Nothing is written to disk, so a member's path is only a name. */
#ifndef PD_ARCHIVE_H
#define PD_ARCHIVE_H

#include "base/buffer.h"
#include "input/source.h"

struct pd_member {
    char *path;           /* as stored: it may start with `./` or `/`, and may hold `..` */
    struct pd_text bytes; /* aligned as by malloc */
    int64_t modified;     /* seconds since 1970 */
    bool is_hard_link;    /* `bytes` belong to an earlier member */
};

/* In the archive's order. A zeroed list is empty. */
typedef PD_ARRAY(struct pd_member) pd_members;

/* For format probes. A compressed tar has already been decompressed by the source. */
bool pd_looks_like_zip(struct pd_text start);
bool pd_looks_like_tar(struct pd_text start);

/* Reads the regular files for which `is_wanted` holds, or all if it is NULL. A hard link to one of them counts as a
 * file; directories, symbolic links and zip members whose names are not ASCII are left out. Fails if the archive is cut
 * short, a checksum is wrong, or the files come to more than PD_MAX_UNPACKED_BYTES. The message does not name the
 * input. Release `members` either way. */
PD_MUST_CHECK bool pd_archive_read(struct pd_source *source, bool (*is_wanted)(struct pd_text path),
                                   pd_members *members, struct pd_error *error);

void pd_members_release(pd_members *members);

#endif
