/* libarchive, loaded on first use. It brings in a dozen other libraries, and linking them would take a third of the
 * time of a command on small files. */
#ifndef PD_LIBARCHIVE_H
#define PD_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/error.h"

// clang-format off
#define PD_LIBARCHIVE_FUNCTIONS(X) \
    X(read_new) X(read_free) X(read_open) X(read_open_memory) X(read_next_header) X(read_data) \
    X(read_header_position) X(filter_bytes) X(error_string) X(set_error) \
    X(read_support_filter_xz) X(read_support_filter_bzip2) X(read_support_format_raw) X(read_support_format_empty) \
    X(read_support_format_tar) X(read_support_format_zip_seekable) \
    X(entry_pathname) X(entry_filetype) X(entry_hardlink) X(entry_mtime) X(entry_size)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define PD_LIBARCHIVE_DECLARE(name) __typeof__(archive_##name) *name;

/* Its functions, without the prefix `archive_`. They may be called once pd_libarchive_new_reader has succeeded. */
extern struct pd_libarchive { PD_LIBARCHIVE_FUNCTIONS(PD_LIBARCHIVE_DECLARE) } pd_libarchive;

/* A new reader, which `read_free` frees. NULL, with an error, if the library is missing. Any thread may call this. */
struct archive *pd_libarchive_new_reader(struct pd_error *error);

#endif
