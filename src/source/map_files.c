#include "source/map_files.h"

#include <sys/stat.h>

#include "input/source.h"

struct regular_file {
    struct pd_key key;
    bool is_empty; /* not opened: files in /proc have size 0, and reading one may block */
};

static bool find_regular_file(const char *path, struct regular_file *file) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    *file = (struct regular_file){pd_key_of_bytes(identity, sizeof identity), status.st_size == 0};
    return true;
}

struct pd_script_file *pd_script_file(struct pd_map_files *files, const char *path) {
    struct regular_file file;
    if (!find_regular_file(path, &file) || file.is_empty) {
        return NULL;
    }
    pd_id id = pd_table_intern(&files->script_index, file.key, files->scripts.count);
    if (id == files->scripts.count) {
        struct pd_source *source = pd_source_open(path);
        struct pd_text text = pd_source_take_rest(source);
        struct pd_script_file *script = NULL;
        if (!source->failed) {
            script = PD_NEW(struct pd_script_file, 1);
            script->path = pd_text_copy(pd_text_of(path));
            script->script.text = (struct pd_text){pd_text_copy(text), text.size};
            script->link = pd_script_map_link(script->script.text);
        }
        PD_PUSH(files->scripts, script);
        pd_source_free(source);
    }
    return files->scripts.items[id];
}

/* True if the map is new, and so still has to be parsed. */
static bool find_or_add_map(struct pd_map_files *files, struct pd_key key, const char *path, struct pd_map_file **map) {
    pd_id id = pd_table_intern(&files->map_index, key, files->maps.count);
    bool is_new = id == files->maps.count;
    if (is_new) {
        PD_PUSH(files->maps, PD_NEW(struct pd_map_file, 1));
        PD_LAST(files->maps)->path = pd_text_copy(pd_text_of(path));
    }
    *map = files->maps.items[id];
    return is_new;
}

static bool read_map(struct pd_map_file *map, struct pd_error *error) {
    struct pd_source *source = pd_source_open(map->path);
    struct pd_text text = pd_source_take_rest(source);
    bool done =
        source->failed ? pd_fail(error, "%s", source->error.message) : pd_source_map_parse(&map->map, text, error);
    pd_source_free(source);
    return done;
}

struct pd_map_file *pd_map_file(struct pd_map_files *files, const char *path) {
    struct regular_file file;
    struct pd_map_file *map = NULL;
    struct pd_error error = {"the file is empty"};
    if (find_regular_file(path, &file) && find_or_add_map(files, file.key, path, &map) &&
        (file.is_empty || !read_map(map, &error))) {
        map->fault = pd_text_copy(pd_text_of(error.message));
    }
    return map;
}

struct pd_map_file *pd_inline_map(struct pd_map_files *files, const struct pd_script_file *script) {
    struct pd_map_file *map;
    struct pd_error error;
    if (find_or_add_map(files, pd_key_of_text(pd_text_of(script->path)), script->path, &map) &&
        !pd_source_map_parse_url(&map->map, script->link, &error)) {
        map->fault = pd_format("its inline map: %s", error.message);
    }
    return map;
}

void pd_map_files_release(struct pd_map_files *files) {
    PD_EACH (script, files->scripts) {
        if (*script) {
            free((*script)->path);
            free((char *)(*script)->script.text.data);
            PD_RELEASE((*script)->script.marks);
            free(*script);
        }
    }
    PD_EACH (map, files->maps) {
        free((*map)->path);
        free((*map)->fault);
        pd_source_map_release(&(*map)->map);
        free(*map);
    }
    PD_RELEASE(files->scripts);
    PD_RELEASE(files->maps);
    pd_table_release(&files->script_index);
    pd_table_release(&files->map_index);
}
