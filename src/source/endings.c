#include "source/endings.h"

#include "identity/library_paths.h"

struct ending {
    size_t components;
    struct pd_text unmatched; /* the start of the profile's path */
    bool is_whole_file;       /* the ending is the file's whole path */
};

static struct pd_text take_last_component(struct pd_text *path) {
    struct pd_text last = pd_text_basename(*path);
    *path = pd_text_first(*path, path->size - last.size);
    pd_text_drop_suffix(path, "/");
    return last;
}

static struct ending shared_ending(const char *named, const char *file) {
    struct ending ending = {.unmatched = pd_text_of(named)};
    struct pd_text rest = pd_text_of(file);
    while (rest.size && pd_text_equal(pd_text_basename(ending.unmatched), pd_text_basename(rest))) {
        take_last_component(&ending.unmatched);
        take_last_component(&rest);
        ending.components++;
    }
    ending.is_whole_file = !rest.size;
    return ending;
}

/* For a file of an installed package: the number of path components from the package's directory on. Otherwise 0. */
static size_t components_in_package(struct pd_text path) {
    static const struct {
        const char *directory;
        size_t skipped;
    } PLACES[] = {{"site-packages/"}, {"dist-packages/"},    {"node_modules/"}, {"/pkg/mod/"},
                  {"/usr/include/"},  {"/registry/src/", 1}, {"/gems/"}};
    for (size_t i = 0; i < PD_COUNT_OF(PLACES); i++) {
        struct pd_text below;
        size_t count = 0;
        if (pd_text_split_last(path, PLACES[i].directory, NULL, &below)) {
            for (; below.size; count++) {
                take_last_component(&below);
            }
        }
        if (count > PLACES[i].skipped) {
            return count - PLACES[i].skipped;
        }
    }
    return 0;
}

/* Runtimes give code that has no file a name in brackets: `<string>`, `<frozen os>`, `[eval]`, `(eval)`. */
static bool is_placeholder(struct pd_text path) {
    struct pd_text name = pd_text_basename(path);
    if (!name.size) {
        return false;
    }
    const char ends[] = {name.data[0], name.data[name.size - 1], 0};
    return strcmp(ends, "<>") == 0 || strcmp(ends, "[]") == 0 || strcmp(ends, "()") == 0;
}

bool pd_is_foreign_file(const struct pd_named_file *named) {
    struct pd_text path = pd_text_of(named->path);
    return !named->has_own_code || is_placeholder(path) || pd_path_in_compiler_library(path) ||
           components_in_package(path);
}

/* A library's file must match by more than its name. Otherwise the C library's `malloc.c`, or a crate's `src/lib.rs`,
 * would match a file of the user's. */
static size_t least_components(const struct pd_named_file *named) {
    size_t in_package = components_in_package(pd_text_of(named->path));
    return pd_is_foreign_file(named) && in_package < 2 ? 2 : in_package;
}

/* A relative path starts at a source root, so all its directories must match: `requests/encoder.py` is not
 * `app/encoder.py`. Paths with a dot in the unmatched part start elsewhere and are exempt, such as `../src` and Go's
 * `example.com/app`. */
static bool directories_conflict(const char *named, struct ending ending) {
    return named[0] != '/' && !ending.is_whole_file && ending.unmatched.size &&
           !pd_text_contains(ending.unmatched, ".") && !pd_text_contains(ending.unmatched, ":");
}

/* Above 0 if `a` is the better file for the path. */
static int compare_files(const struct pd_source_tree *tree, const char *named, const struct pd_source_file *a,
                         const struct pd_source_file *b) {
    struct ending endings[] = {shared_ending(named, a->path), shared_ending(named, b->path)};
    size_t own_count = tree->place.directories.own_count;
    int order = PD_ORDER(a->directory < own_count, b->directory < own_count);
    order = order ? order : PD_ORDER(endings[0].components, endings[1].components);
    order = order ? order : PD_ORDER(endings[0].is_whole_file, endings[1].is_whole_file);
    return order ? order : PD_ORDER(b->directory, a->directory);
}

static pd_id best_file(const struct pd_source_tree *tree, const struct pd_named_file *named) {
    const struct pd_source_file *files = tree->files.items;
    size_t least = least_components(named);
    pd_id best = PD_NONE;
    bool is_tie = false;
    PD_EACH_NAMESAKE_FILE (id, tree, pd_text_of(named->path)) {
        int order = best == PD_NONE ? 1 : compare_files(tree, named->path, &files[id], &files[best]);
        struct ending ending = shared_ending(named->path, files[id].path);
        if (order >= 0 && ending.components >= least && !directories_conflict(named->path, ending)) {
            is_tie = order == 0;
            best = id;
        }
    }
    return is_tie ? PD_NONE : best;
}

/* How strongly a path matches its file. */
struct claim {
    struct ending ending;
    size_t neighbours; /* how many matched paths have the same unmatched prefix */
};

static struct claim *find_claims(const struct pd_source_tree *tree, const pd_named_files *named) {
    struct claim *claims = PD_NEW(struct claim, named->count);
    pd_id *firsts = PD_NEW(pd_id, named->count);
    struct pd_table starts = {0};
    for (pd_id i = 0; i < named->count; i++) {
        firsts[i] = i;
        if (named->items[i].file != PD_NONE) {
            claims[i].ending = shared_ending(named->items[i].path, tree->files.items[named->items[i].file].path);
            firsts[i] = pd_table_intern(&starts, pd_key_of_text(claims[i].ending.unmatched), i);
            claims[firsts[i]].neighbours++;
        }
    }
    for (pd_id i = 0; i < named->count; i++) {
        claims[i].neighbours = claims[firsts[i]].neighbours;
    }
    pd_table_release(&starts);
    free(firsts);
    return claims;
}

static int compare_claims(struct claim a, struct claim b) {
    int order = PD_ORDER(a.ending.components, b.ending.components);
    return order ? order : PD_ORDER(a.neighbours, b.neighbours);
}

/* Whether two paths may name the same file, as `../src/a.h` and `/build/src/a.h` may. */
static bool may_be_one_file(const char *a, const char *b) {
    struct pd_text paths[] = {pd_text_of(a), pd_text_of(b)};
    while (pd_text_drop_prefix(&paths[0], "../") || pd_text_drop_prefix(&paths[1], "../")) {
    }
    struct ending ending = shared_ending(paths[0].data, paths[1].data);
    return ending.is_whole_file || !ending.unmatched.size;
}

/* Of `/app/util.c` and `/vendor/util.c`, only one can be the tree's `util.c`. */
static void settle_rivals(const struct pd_source_tree *tree, pd_named_files *named) {
    struct claim *claims = find_claims(tree, named);
    pd_id *holders = pd_ids_new(tree->files.count);
    for (pd_id i = 0; i < named->count; i++) {
        pd_id file = named->items[i].file;
        if (file != PD_NONE && (holders[file] == PD_NONE || compare_claims(claims[i], claims[holders[file]]) > 0)) {
            holders[file] = i;
        }
    }
    for (pd_id i = 0; i < named->count; i++) {
        pd_id holder = named->items[i].file == PD_NONE ? i : holders[named->items[i].file];
        if (compare_claims(claims[i], claims[holder]) < 0 &&
            !may_be_one_file(named->items[i].path, named->items[holder].path)) {
            named->items[i].file = PD_NONE;
        }
    }
    free(holders);
    free(claims);
}

void pd_match_endings(const struct pd_source_tree *tree, pd_named_files *named) {
    PD_EACH (each, *named) {
        each->file = best_file(tree, each);
    }
    settle_rivals(tree, named);
}
