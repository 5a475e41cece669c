/* What a profile says about one piece of loaded code, and where its symbols may be. */
#ifndef PD_MODULE_H
#define PD_MODULE_H

#include <time.h>

#include "input/archive.h"

enum pd_module_kind {
    PD_MODULE_FILE,     /* offsets count from the start of the file */
    PD_MODULE_LINKED,   /* offsets are the addresses at which the file was linked */
    PD_MODULE_TEXT,     /* offsets count from the .text section, as in OProfile's kernel samples */
    PD_MODULE_KERNEL,   /* offsets count from the kernel symbol `anchor` */
    PD_MODULE_JIT,      /* offsets are addresses, to be looked up in perf-PID.map */
    PD_MODULE_NAMELESS, /* no file describes the code */
    PD_MODULE_UNKNOWN,  /* all addresses outside any module; they become the function `[unknown]` */
};

/* The strings are never NULL once the module is added. What the profile does not say is empty or 0. */
struct pd_module {
    enum pd_module_kind kind;
    const char *path;
    const char *build_id; /* in hexadecimal */
    bool is_program;      /* known to be the main executable */

    /* Without a build id, these tell whether the file at `path` is still the same. */
    uint64_t inode;
    uint32_t generation;
    int64_t modified; /* seconds since 1970 */

    const char *anchor;
    uint64_t anchor_address;
    uint32_t pid;
};

static inline bool pd_module_is_binary(const struct pd_module *module) {
    return module->kind == PD_MODULE_FILE || module->kind == PD_MODULE_LINKED || module->kind == PD_MODULE_TEXT;
}

/* Where to look for binaries, and what is known about the recording. Any field may be empty. */
struct pd_symbol_search {
    const char *profile_path;
    struct timespec recorded;    /* when it was recorded: any time from the program's start on */
    const char *const *binaries; /* the files and directories that the user named */
    size_t binary_count;
    bool has_stray_callers;  /* the stacks come from frame pointers, which not all code keeps */
    bool ran_on_this_kernel; /* the recorded kernel release is that of the running kernel */

    /* An archive holds a copy of each binary under its recorded path. */
    const char *archive_root;  /* a directory, or a prefix of the members' paths */
    const pd_members *members; /* NULL for a directory */
    bool archive_keeps_times;  /* if so, a copy whose time differs from the recorded one is a later build */
};

/* A position in a module. */
struct pd_address {
    uint64_t offset;
    pd_id module;
    bool is_return; /* it is a return address */
};

typedef PD_ARRAY(struct pd_address) pd_address_list;

#endif
