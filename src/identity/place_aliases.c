#include "identity/place_aliases.h"

#include "base/groups.h"

struct place {
    pd_string_id path;
    uint32_t run_count;
};

struct search {
    const struct pd_profile *sum;
    enum pd_place_kind kind;
    PD_ARRAY(struct place) places;
    pd_id *place_of; /* by function; PD_NONE where unknown */
    struct pd_classes classes;
};

static struct pd_text path_of(const struct search *search, pd_id place) {
    return pd_profile_text(search->sum, search->places.items[place].path);
}

static int most_runs_first(const void *context, pd_id a, pd_id b) {
    const struct search *search = context;
    int order = PD_ORDER(search->places.items[b].run_count, search->places.items[a].run_count);
    return order ? order : pd_text_compare(path_of(search, a), path_of(search, b));
}

static void list_places(struct search *search, const struct pd_classes *functions) {
    pd_id *of_string = pd_ids_new(pd_strings_count(&search->sum->strings));
    for (pd_function_id function = 0; function < functions->count; function++) {
        pd_string_id path = pd_function_place(search->sum->functions.items[function], search->kind);
        if (path && of_string[path] == PD_NONE) {
            of_string[path] = (pd_id)search->places.count;
            PD_PUSH(search->places, (struct place){path});
        }
        search->place_of[function] = of_string[path];
    }
    free(of_string);
    search->classes = pd_classes_new(search->places.count, 64 * functions->words);
    search->classes.compare = most_runs_first;
    search->classes.context = search;
    for (pd_function_id function = 0; function < functions->count; function++) {
        if (search->place_of[function] != PD_NONE) {
            pd_classes_add_runs(&search->classes, search->place_of[function], pd_classes_runs(functions, function));
        }
    }
    for (pd_id place = 0; place < search->places.count; place++) {
        search->places.items[place].run_count = pd_classes_count_runs(&search->classes, place);
    }
}

/* If a run has other files in a file's directory, the directory has not moved in that run. A file of the same name
 * elsewhere in that run is then a different file. */
static void count_directories_runs(struct search *search) {
    struct pd_groups directories = {0};
    for (pd_id place = 0; place < search->places.count; place++) {
        struct pd_text directory = pd_path_directory(path_of(search, place));
        if (directory.size) {
            pd_groups_add(&directories, pd_key_of_text(directory), place);
        }
    }
    pd_ids files = {0};
    for (size_t directory = 0; directory < pd_groups_count(&directories); directory++) {
        pd_groups_get(&directories, directory, &files);
        PD_EACH (file, files) {
            pd_classes_add_runs(&search->classes, files.items[0], pd_classes_runs(&search->classes, *file));
        }
        PD_EACH (file, files) {
            pd_classes_add_runs(&search->classes, *file, pd_classes_runs(&search->classes, files.items[0]));
        }
    }
    PD_RELEASE(files);
    pd_groups_release(&directories);
}

/* Releases the groups. */
static void join_groups(struct search *search, struct pd_groups *groups) {
    pd_ids places = {0};
    for (size_t group = 0; group < pd_groups_count(groups); group++) {
        pd_groups_get(groups, group, &places);
        if (places.count > 1) {
            pd_classes_join_all(&search->classes, &places);
        }
    }
    PD_RELEASE(places);
    pd_groups_release(groups);
}

static void join_within_directories(struct search *search) {
    pd_buffer scratch = {0};
    struct pd_groups groups = {0};
    for (pd_id place = 0; place < search->places.count; place++) {
        pd_groups_add(&groups, pd_path_stem_key(path_of(search, place), &scratch), place);
    }
    join_groups(search, &groups);
    PD_RELEASE(scratch);
}

static void join_by_ending(struct search *search) {
    pd_buffer scratch = {0};
    for (int step = 0; step < PD_PATH_STEPS; step++) {
        struct pd_groups groups = {0};
        for (pd_id place = 0; place < search->places.count; place++) {
            if (pd_classes_leader(&search->classes, place) == place) {
                pd_groups_add(&groups, pd_path_ending_key(path_of(search, place), search->kind, step, &scratch), place);
            }
        }
        join_groups(search, &groups);
    }
    PD_RELEASE(scratch);
}

static struct pd_text name_of(const struct pd_profile *sum, pd_function_id function) {
    return pd_profile_text(sum, sum->functions.items[function].name);
}

static int by_name(const void *left, const void *right, void *sum) {
    return pd_text_compare(name_of(sum, *(const pd_id *)left), name_of(sum, *(const pd_id *)right));
}

/* Joins places that have functions of the same names, such as a binary that each run unpacks under a random name. The
 * groups overlap, so they are handled in order of name. */
static void join_by_function_names(struct search *search) {
    const struct pd_profile *sum = search->sum;
    uint32_t *uses = PD_NEW(uint32_t, pd_strings_count(&sum->strings));
    PD_EACH (function, sum->functions) {
        uses[function->name]++;
    }
    pd_ids functions = {0};
    for (pd_function_id function = 0; function < sum->functions.count; function++) {
        if (search->place_of[function] != PD_NONE && uses[sum->functions.items[function].name] > 1 &&
            !pd_text_is(name_of(sum, function), "[unknown]")) {
            PD_PUSH(functions, function);
        }
    }
    pd_sort(functions.items, functions.count, sizeof(pd_id), by_name, sum);
    struct pd_groups groups = {0};
    PD_EACH (function, functions) {
        pd_groups_add(&groups, pd_key_of_number(sum->functions.items[*function].name, 0), search->place_of[*function]);
    }
    join_groups(search, &groups);
    PD_RELEASE(functions);
    free(uses);
}

pd_string_id *pd_find_place_aliases(const struct pd_profile *sum, const struct pd_classes *functions,
                                    enum pd_place_kind kind) {
    struct search search = {.sum = sum, .kind = kind, .place_of = pd_ids_new(functions->count)};
    list_places(&search, functions);
    join_within_directories(&search);
    if (kind == PD_PLACE_FILE) {
        count_directories_runs(&search);
    }
    join_by_ending(&search);
    if (kind == PD_PLACE_MODULE) {
        join_by_function_names(&search);
    }
    pd_string_id *paths = search.place_of;
    for (pd_function_id function = 0; function < functions->count; function++) {
        pd_id place = search.place_of[function];
        paths[function] =
            place < search.places.count ? search.places.items[pd_classes_leader(&search.classes, place)].path : 0;
    }
    pd_classes_release(&search.classes);
    PD_RELEASE(search.places);
    return paths;
}
