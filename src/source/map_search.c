#include "source/map_search.h"

#include <fts.h>
#include <stdio.h>

#include "base/url.h"

struct finding {
    struct pd_map_search *search;
    struct pd_text path; /* the script's */
    pd_map_candidates candidates;
};

static bool is_local(struct pd_text url) {
    return !pd_url_has_scheme(url) || pd_text_starts(url, "file:");
}

static char *path_below(const char *root, const char *relative) {
    return root ? pd_path_in(root, relative) : pd_text_copy(pd_text_of(relative));
}

static size_t shared_components(struct pd_text a, struct pd_text b) {
    size_t count = 0;
    while (a.size && b.size && pd_text_equal(pd_text_basename(a), pd_text_basename(b))) {
        count++;
        a.size = pd_text_split_last(a, "/", &a, NULL) ? a.size : 0;
        b.size = pd_text_split_last(b, "/", &b, NULL) ? b.size : 0;
    }
    return count;
}

static bool may_be_original(const struct pd_map_file *map, struct pd_text path) {
    struct pd_text bundle = pd_text_of(map->path);
    pd_text_drop_suffix(&bundle, ".map");
    size_t with_bundle = shared_components(bundle, path);
    PD_EACH (source, map->map.sources) {
        if (shared_components(source->url, path) > with_bundle) {
            return true;
        }
    }
    return false;
}

static void add_candidate(struct finding *finding, struct pd_map_candidate candidate) {
    PD_EACH (known, finding->candidates) {
        candidate.map = known->map == candidate.map ? NULL : candidate.map;
    }
    if (candidate.map) {
        candidate.may_be_original = may_be_original(candidate.map, finding->path);
        PD_PUSH(finding->candidates, candidate);
    }
}

static struct pd_map_file *linked_map(struct pd_map_files *files, const struct pd_script_file *script, const char *root,
                                      const char *relative) {
    struct pd_text link = script->link;
    pd_text_split(link, "?", &link, NULL);
    char *target = pd_url_resolve(pd_text_of(relative), link);
    bool leaves_root = root && (target[0] == '/' || pd_text_starts(pd_text_of(target), "../"));
    char *path = path_below(root, target);
    struct pd_map_file *map = is_local(link) && !leaves_root ? pd_map_file(files, path) : NULL;
    free(path);
    free(target);
    return map;
}

/* Looks for the map of a script that is, or was, at `relative` below `root`. If `root` is NULL, `relative` is the whole
 * path. */
static void look_at(struct finding *finding, const char *root, const char *relative) {
    struct pd_map_files *files = &finding->search->files;
    char *path = path_below(root, relative);
    struct pd_script_file *script = pd_script_file(files, path);
    if (script && pd_text_starts(script->link, "data:")) {
        add_candidate(finding, (struct pd_map_candidate){pd_inline_map(files, script), script});
    } else if (script && script->link.size) {
        add_candidate(finding,
                      (struct pd_map_candidate){linked_map(files, script, root, relative), script, script->link});
    }
    char *beside = pd_format("%s.map", path);
    add_candidate(finding, (struct pd_map_candidate){pd_map_file(files, beside), script});
    free(beside);
    free(path);
}

/* Every package has an index.js, so for a file in node_modules the ending must include the package's name. */
static bool is_telling(struct pd_text path, struct pd_text ending) {
    return !pd_text_contains(path, "node_modules/") || pd_text_contains(ending, "node_modules/");
}

static void look_at_endings(struct finding *finding, const char *root) {
    struct pd_text ending = finding->path;
    do {
        bool stays_below = !pd_text_starts(ending, "/") && !pd_text_starts(ending, "../");
        if (stays_below && is_telling(finding->path, ending)) {
            look_at(finding, root, ending.data);
        }
    } while (pd_text_split(ending, "/", NULL, &ending));
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static pd_string_list list_maps(const char *root) {
    pd_string_list paths = {0};
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        struct pd_text name = pd_text_of(entry->fts_name);
        if (entry->fts_level > 0 && (pd_text_is(name, ".git") || pd_text_is(name, "node_modules"))) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && pd_text_ends(name, ".map")) {
            pd_string_list_add(&paths, entry->fts_path + strlen(root) + (entry->fts_path[strlen(root)] == '/'));
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return paths;
}

/* A server's `/assets/app.js` may be the checkout's `web/dist/assets/app.js`. */
static void look_deeper(struct finding *finding, const char *root) {
    struct pd_map_search *search = finding->search;
    pd_id id = pd_table_intern(&search->walked, pd_key_of_text(pd_text_of(root)), search->maps_below.count);
    if (id == search->maps_below.count) {
        PD_PUSH(search->maps_below, list_maps(root));
    }
    pd_string_list best = {0};
    size_t most = 1;
    PD_EACH (map, search->maps_below.items[id]) {
        struct pd_text script = pd_text_of(*map);
        pd_text_drop_suffix(&script, ".map");
        size_t shared = shared_components(script, finding->path);
        if (shared > most) {
            most = shared;
            pd_string_list_release(&best);
        }
        if (shared == most) {
            PD_PUSH(best, pd_text_copy(script));
        }
    }
    PD_EACH (script, best) {
        look_at(finding, root, *script);
    }
    pd_string_list_release(&best);
}

static void look_under(struct finding *finding, const char *root) {
    look_at_endings(finding, root);
    if (is_telling(finding->path, pd_text_of(""))) {
        look_deeper(finding, root);
    }
}

pd_map_candidates pd_find_maps(struct pd_map_search *search, struct pd_text url,
                               struct pd_source_directories directories, const char *profile_directory) {
    char *path = pd_url_path(url);
    struct finding finding = {search, pd_text_of(path)};
    for (size_t i = 0; i < directories.own_count; i++) {
        look_under(&finding, directories.paths[i]);
    }
    if (profile_directory) {
        look_at_endings(&finding, profile_directory);
    }
    for (size_t i = directories.own_count; i < directories.count; i++) {
        look_under(&finding, directories.paths[i]);
    }
    if (is_local(url)) {
        look_at(&finding, NULL, path);
    }
    free(path);
    return finding.candidates;
}

struct pd_script_file *pd_find_script(struct pd_map_search *search, struct pd_text url) {
    char *path = pd_url_path(url);
    struct pd_script_file *script = is_local(url) ? pd_script_file(&search->files, path) : NULL;
    free(path);
    return script;
}

void pd_map_search_release(struct pd_map_search *search) {
    PD_EACH (paths, search->maps_below) {
        pd_string_list_release(paths);
    }
    PD_RELEASE(search->maps_below);
    pd_table_release(&search->walked);
    pd_map_files_release(&search->files);
}

bool pd_is_script_or_map(const char *path) {
    struct pd_text name = pd_text_basename(pd_text_of(path));
    bool is_map = pd_text_drop_suffix(&name, ".map");
    if (pd_url_is_script(name)) {
        return true;
    }
    FILE *file = is_map ? fopen(path, "rbe") : NULL;
    int first = file ? fgetc(file) : EOF;
    if (file) {
        fclose(file);
    }
    return first == '{' || first == ')';
}
