#include "source/tree.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/git.h"
#include "base/number.h"
#include "base/process.h"

/* Limits the listing, since the current directory may be a home directory or the root. */
enum { MOST_ENTRIES = 1000000 };

static bool is_among(const struct pd_table *names, struct pd_text path) {
    struct pd_text name = pd_text_basename(path);
    struct pd_text ending = {0};
    pd_text_split_last(name, ".", NULL, &ending);
    char pattern[16];
    snprintf(pattern, sizeof pattern, "*.%.*s", PD_SHOW(ending));
    return pd_table_find(names, pd_key_of_text(name)) != PD_NONE ||
           pd_table_find(names, pd_key_of_text(pd_text_of(pattern))) != PD_NONE;
}

static void add_file(struct pd_source_tree *tree, struct pd_source_file file) {
    struct pd_key name = pd_key_of_text(pd_text_basename(pd_text_of(file.path)));
    PD_PUSH(tree->earlier_of_name, pd_table_find(&tree->last_of_name, name));
    pd_table_set(&tree->last_of_name, name, (pd_id)tree->files.count);
    PD_PUSH(tree->files, file);
}

/* `root` is a real path with a final slash. Empty files are left out, because files in /proc have size 0 and reading
 * one may block. */
static void add_disk_file(struct pd_source_tree *tree, size_t directory, const char *root, const char *path) {
    char *real = realpath(path, NULL);
    struct pd_text below = pd_text_of(real);
    struct stat status;
    if (!real || !pd_text_drop_prefix(&below, root) || pd_text_starts(below, ".") || pd_text_contains(below, "/.") ||
        stat(real, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size) {
        free(real);
        return;
    }
    add_file(tree,
             (struct pd_source_file){pd_text_copy(pd_text_of(path + strlen(root))), real, directory, status.st_mtime});
}

static bool is_directory(const struct dirent *entry, const char *path) {
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

/* Breadth first, so that the limit cuts off what lies deepest. */
static void list_directory(struct pd_source_tree *tree, size_t directory, const struct pd_table *names) {
    char *real = realpath(tree->place.directories.paths[directory], NULL);
    if (!real) {
        return;
    }
    pd_string_list queue = {0};
    PD_PUSH(queue, pd_format("%s%s", real, real[1] ? "/" : ""));
    pd_buffer path = {0};
    for (size_t next = 0, entries = 0; next < queue.count && entries < MOST_ENTRIES; next++) {
        DIR *listing = opendir(queue.items[next]);
        for (struct dirent *entry; listing && (entry = readdir(listing)); entries++) {
            path.count = 0;
            pd_buffer_format(&path, "%s%s", queue.items[next], entry->d_name);
            if (entry->d_name[0] != '.' && is_directory(entry, pd_buffer_string(&path))) {
                PD_PUSH(queue, pd_format("%s/", pd_buffer_string(&path)));
            } else if (entry->d_name[0] != '.' && is_among(names, pd_text_of(entry->d_name))) {
                add_disk_file(tree, directory, queue.items[0], pd_buffer_string(&path));
            }
        }
        if (listing) {
            closedir(listing);
        }
    }
    PD_RELEASE(path);
    pd_string_list_release(&queue);
    free(real);
}

/* An entry reads `MODE TYPE ID<tab>PATH`. Modes that start with 100 are those of regular files. */
static void add_blob(struct pd_source_tree *tree, struct pd_text entry, const struct pd_table *names) {
    struct pd_text path;
    if (pd_text_split(entry, "\t", &entry, &path) && pd_text_starts(entry, "100") && is_among(names, path) &&
        !pd_text_starts(path, ".") && !pd_text_contains(path, "/.")) {
        struct pd_text id = pd_text_take_last_word(&entry);
        add_file(tree, (struct pd_source_file){pd_text_copy(path), pd_text_copy(id)});
    }
}

static bool list_commit(struct pd_source_tree *tree, const struct pd_table *names, struct pd_error *error) {
    const char *extent = tree->place.is_below_here ? "--no-full-tree" : "--full-tree";
    struct pd_process_plan plan = {PD_GIT("ls-tree", "-r", "-z", extent, tree->place.commit)};
    pd_buffer listing = {0};
    bool done = pd_process_capture(plan, &listing, error) == 0;
    for (size_t at = 0; done && at < listing.count; at += strlen(listing.items + at) + 1) {
        add_blob(tree, pd_text_of(pd_buffer_string(&listing) + at), names);
    }
    PD_RELEASE(listing);
    return done || pd_fail(error, "cannot list the source in %s: %s", tree->place.commit, error->message);
}

bool pd_source_tree_list(struct pd_source_tree *tree, const struct pd_table *names, struct pd_error *error) {
    if (!names->count) {
        return true;
    }
    if (tree->place.commit) {
        return list_commit(tree, names, error);
    }
    for (size_t directory = 0; directory < tree->place.directories.count; directory++) {
        list_directory(tree, directory, names);
    }
    return true;
}

/* Each answer is a line `ID blob SIZE`, the content and a newline; or the line `ID missing`. */
static void take_blob(struct pd_source_file *file, struct pd_text *answers) {
    struct pd_text heading = {0};
    uint64_t size;
    pd_text_take_line(answers, &heading);
    if (pd_parse_u64(pd_text_take_last_word(&heading), &size)) {
        pd_source_file_read(file, pd_source_of_stream(pd_stream_of_memory(pd_text_first(*answers, size))));
        *answers = pd_text_after(*answers, size + 1);
    }
}

static bool read_blobs(struct pd_source_tree *tree, struct pd_error *error) {
    pd_buffer ids = {0};
    pd_buffer answers = {0};
    PD_EACH (file, tree->files) {
        if (file->is_wanted) {
            pd_buffer_format(&ids, "%s\n", file->address);
        }
    }
    struct pd_process_plan plan = {PD_GIT("cat-file", "--batch"), .input = pd_buffer_text(&ids)};
    bool done = !ids.count || pd_process_capture(plan, &answers, error) == 0;
    struct pd_text rest = pd_buffer_text(&answers);
    PD_EACH (file, tree->files) {
        if (done && file->is_wanted) {
            take_blob(file, &rest);
        }
    }
    PD_RELEASE(ids);
    PD_RELEASE(answers);
    return done || pd_fail(error, "cannot read the source in %s: %s", tree->place.commit, error->message);
}

bool pd_source_tree_read(struct pd_source_tree *tree, struct pd_error *error) {
    if (tree->place.commit) {
        return read_blobs(tree, error);
    }
    PD_EACH (file, tree->files) {
        if (file->is_wanted) {
            pd_source_file_read(file, pd_source_open(file->address));
        }
    }
    return true;
}

void pd_source_tree_release(struct pd_source_tree *tree) {
    PD_EACH (file, tree->files) {
        pd_source_file_release(file);
    }
    PD_RELEASE(tree->files);
    pd_table_release(&tree->last_of_name);
    PD_RELEASE(tree->earlier_of_name);
}
