#include "source/classes.h"

#include "source/definitions.h"

static const char *const PATTERNS[] = {"*.java", "*.kt", "*.scala", "*.groovy"};

struct class {
    struct pd_text directory; /* `com/shop/`, or empty in the default package */
    struct pd_text name;
};

static bool class_of(const struct pd_named_file *named, struct class *class) {
    struct pd_text path = pd_text_of(named->path);
    *class = (struct class){pd_path_directory(path), pd_text_basename(path)};
    return named->has_own_code && !pd_text_starts(path, "/") && pd_text_drop_suffix(&class->name, ".java");
}

void pd_name_class_files(const pd_named_files *named, struct pd_table *names) {
    struct class class;
    PD_EACH (each, *named) {
        for (size_t i = 0; i < PD_COUNT_OF(PATTERNS) && class_of(each, &class); i++) {
            pd_table_set(names, pd_key_of_text(pd_text_of(PATTERNS[i])), 0);
        }
    }
}

/* The file's name without its extension; empty unless it is in a JVM language. */
static struct pd_text stem_of(const struct pd_source_file *file) {
    struct pd_text name = pd_text_basename(pd_text_of(file->path));
    for (size_t i = 0; i < PD_COUNT_OF(PATTERNS); i++) {
        if (pd_text_drop_suffix(&name, PATTERNS[i] + 1)) {
            return name;
        }
    }
    return pd_text_of("");
}

/* Kotlin puts the functions of `Cart.kt` into the class `CartKt`. */
static bool is_named_after(const struct pd_source_file *file, struct class class) {
    struct pd_text stem = stem_of(file);
    return pd_text_equal(stem, class.name) ||
           (pd_text_ends(pd_text_of(file->path), ".kt") && pd_text_drop_suffix(&class.name, "Kt") &&
            pd_text_equal(stem, class.name));
}

/* Any directory may hold the default package, so only those near the top are tried. */
static bool is_in_directory(const struct pd_source_file *file, struct class class) {
    struct pd_text directory = pd_path_directory(pd_text_of(file->path));
    if (!class.directory.size) {
        return !directory.size || pd_text_is(directory, "src/") || pd_text_ends(directory, "/java/");
    }
    size_t above = directory.size - class.directory.size;
    return directory.size >= class.directory.size && pd_text_equal(pd_text_after(directory, above), class.directory) &&
           (!above || directory.data[above - 1] == '/');
}

static bool is_candidate(const struct pd_source_file *file, struct class class) {
    return (is_in_directory(file, class) || is_named_after(file, class)) && stem_of(file).size;
}

void pd_list_class_candidates(const struct pd_source_tree *tree, const pd_named_files *named, pd_ids *files) {
    struct class class;
    PD_EACH (each, *named) {
        for (pd_id id = 0; each->file == PD_NONE && id < tree->files.count && class_of(each, &class); id++) {
            if (is_candidate(&tree->files.items[id], class)) {
                PD_PUSH(*files, id);
            }
        }
    }
}

/* `package` is the rest of a line that starts with that word. */
static bool is_package_of(struct pd_text package, struct class class) {
    pd_text_split(package, ";", &package, NULL);
    package = pd_text_take_word(&package);
    bool is_same = package.size + 1 == class.directory.size;
    for (size_t i = 0; is_same && i < package.size; i++) {
        is_same = class.directory.data[i] == (package.data[i] == '.' ? '/' : package.data[i]);
    }
    return is_same;
}

/* Only a line without indentation can declare a top-level class. */
static bool declares(struct pd_text line, struct class class) {
    static const char *const KINDS[] = {"class ", "interface ", "enum ", "record ", "object ", "trait "};
    if (!line.size || pd_is_space(line.data[0]) || line.data[0] == '/') {
        return false;
    }
    for (size_t i = 0; i < PD_COUNT_OF(KINDS); i++) {
        struct pd_text rest;
        if (pd_text_split(line, KINDS[i], NULL, &rest) &&
            pd_has_word(pd_text_first(rest, class.name.size + 1), class.name)) {
            return true;
        }
    }
    return false;
}

static bool holds(const struct pd_source_file *file, struct class class) {
    bool is_in_package = !class.directory.size;
    bool is_declared = is_named_after(file, class);
    for (uint32_t number = 1; pd_has_line(file, number); number++) {
        struct pd_text line = pd_line_text(file, number);
        is_declared |= declares(line, class);
        is_in_package = pd_text_drop_prefix(&line, "package ") ? is_package_of(line, class) : is_in_package;
    }
    return file->is_text && is_in_package && is_declared;
}

/* Returns PD_NONE if two files declare the class, since a wrong file is worse than none. */
static pd_id find_holder(const struct pd_source_tree *tree, struct class class) {
    pd_id holder = PD_NONE;
    for (pd_id id = 0; id < tree->files.count; id++) {
        if (tree->files.items[id].is_text && is_candidate(&tree->files.items[id], class) &&
            holds(&tree->files.items[id], class)) {
            if (holder != PD_NONE) {
                return PD_NONE;
            }
            holder = id;
        }
    }
    return holder;
}

/* A class's project is the first two parts of its package, such as `com/shop/`. */
static struct pd_key project_of(struct class class) {
    struct pd_text rest = class.directory;
    pd_text_split(rest, "/", NULL, &rest);
    pd_text_split(rest, "/", NULL, &rest);
    return pd_key_of_text(pd_text_first(class.directory, class.directory.size - rest.size));
}

void pd_match_classes(const struct pd_source_tree *tree, pd_named_files *named) {
    struct pd_table found_projects = {0};
    struct class class;
    PD_EACH (each, *named) {
        if (class_of(each, &class)) {
            each->file = each->file != PD_NONE ? each->file : find_holder(tree, class);
            if (each->file != PD_NONE) {
                pd_table_set(&found_projects, project_of(class), 0);
            }
        }
    }
    PD_EACH (each, *named) {
        if (found_projects.count && class_of(each, &class)) {
            each->has_own_code = pd_table_find(&found_projects, project_of(class)) != PD_NONE;
        }
    }
    pd_table_release(&found_projects);
}
