/* Functions are put into groups by a key, and joined within each group. The first key is strict, later ones looser. */
#include "identity/aliases.h"

#include "base/groups.h"
#include "identity/names.h"
#include "identity/place_aliases.h"

enum pass {
    SAME_BUT_PATHS,
    SAME_BUT_LINE,
    SAME_BUT_VARIANT, /* gprof's indices differ from run to run */
    SAME_BUT_ADDRESSES,
    SAME_NAME, /* where some runs do not know the place */
    SAME_BUT_PARAMETERS,
    PASS_COUNT,
};

struct search {
    const struct pd_profile *sum;
    struct pd_classes classes;
    uint32_t *run_counts; /* by function, as are the next two */
    pd_string_id *files;
    pd_string_id *modules;
    pd_buffer scratch;
};

static struct pd_function_text text_of(const struct search *search, pd_function_id function) {
    struct pd_function_text text = pd_profile_function_text(search->sum, function);
    text.file = pd_profile_text(search->sum, search->files[function]);
    text.module = pd_profile_text(search->sum, search->modules[function]);
    return text;
}

static int by_description(const struct pd_profile *sum, pd_function_id a, pd_function_id b) {
    int order = pd_function_compare(pd_profile_function_text(sum, a), pd_profile_function_text(sum, b));
    return order ? order : PD_ORDER(a, b);
}

static int best_known_first(const void *context, pd_id a, pd_id b) {
    const struct search *search = context;
    int order = PD_ORDER(search->files[b] != 0, search->files[a] != 0);
    order = order ? order : PD_ORDER(search->run_counts[b], search->run_counts[a]);
    return order ? order : by_description(search->sum, a, b);
}

static int by_position(const void *left, const void *right, void *context) {
    const struct pd_profile *sum = context;
    pd_function_id a = *(const pd_id *)left;
    pd_function_id b = *(const pd_id *)right;
    int order = PD_ORDER(sum->functions.items[a].line, sum->functions.items[b].line);
    order = order ? order
                  : PD_ORDER(pd_name_last_number(pd_profile_function_text(sum, a).name),
                             pd_name_last_number(pd_profile_function_text(sum, b).name));
    return order ? order : by_description(sum, a, b);
}

/* Two runs may each have sampled another one of a file's anonymous functions. */
static bool is_anonymous(struct pd_text name) {
    return !name.size || name.data[0] == '(' || name.data[0] == '<';
}

/* False if the function has no part in this pass. */
static bool make_key(struct search *search, enum pass pass, pd_function_id id, struct pd_key *key) {
    struct pd_function function = search->sum->functions.items[id];
    struct pd_text name = pd_profile_text(search->sum, function.name);
    function.file = search->files[id];
    function.module = search->modules[id];
    function.variant = pass == SAME_BUT_PATHS ? function.variant : 0;
    function.line = pass == SAME_BUT_LINE ? 0 : function.line;
    *key = pd_key_of_bytes(&function, sizeof function);
    switch (pass) {
    case SAME_BUT_PATHS:
        return true;
    case SAME_BUT_VARIANT:
        return search->sum->shape == PD_SHAPE_GRAPH;
    case SAME_BUT_ADDRESSES:
        if (!pd_text_contains(name, "0x") && !pd_text_contains(name, "$$Lambda")) {
            return false;
        }
        *key = pd_key_of_text(pd_name_without_generated_numbers(name, &search->scratch));
        *key = (struct pd_key){key->low + function.file, key->high + function.module};
        return true;
    case SAME_NAME:
        *key = pd_key_of_number(function.name, 0);
        break;
    case SAME_BUT_PARAMETERS:
        *key = pd_key_of_text(pd_name_without_parameters(name));
        break;
    default:
        break;
    }
    return !is_anonymous(name);
}

/* Whether those of the functions that have a place all have the same. */
static bool known_places_agree(const pd_string_id *places, const pd_ids *functions, bool *all_known) {
    pd_string_id known = 0;
    *all_known = true;
    PD_EACH (function, *functions) {
        if (known && places[*function] && places[*function] != known) {
            return false;
        }
        known = known ? known : places[*function];
        *all_known &= places[*function] != 0;
    }
    return true;
}

static void join_group(struct search *search, enum pass pass, pd_ids *functions) {
    bool all_known;
    if (pass == SAME_BUT_VARIANT || pass == SAME_BUT_ADDRESSES) {
        pd_sort(functions->items, functions->count, sizeof(pd_id), by_position, search->sum);
        pd_classes_join_in_order(&search->classes, functions);
    } else if (known_places_agree(search->files, functions, &all_known) &&
               (all_known || known_places_agree(search->modules, functions, &all_known))) {
        pd_classes_join_all(&search->classes, functions);
    }
}

static void run_pass(struct search *search, enum pass pass, const uint32_t *name_uses) {
    bool keeps_name = pass != SAME_BUT_ADDRESSES && pass != SAME_BUT_PARAMETERS;
    struct pd_groups groups = {0};
    for (pd_function_id id = 0; id < search->classes.count; id++) {
        struct pd_key key;
        if ((!keeps_name || name_uses[search->sum->functions.items[id].name] > 1) &&
            pd_classes_leader(&search->classes, id) == id && make_key(search, pass, id, &key)) {
            pd_groups_add(&groups, key, id);
        }
    }
    pd_ids functions = {0};
    for (size_t group = 0; group < pd_groups_count(&groups); group++) {
        pd_groups_get(&groups, group, &functions);
        if (functions.count > 1) {
            join_group(search, pass, &functions);
        }
    }
    PD_RELEASE(functions);
    pd_groups_release(&groups);
}

static void note_runs(struct search *search, const pd_bits *runs, size_t run_count) {
    for (size_t run = 0; run < run_count; run++) {
        for (size_t id = pd_bits_next(&runs[run], 0); id != SIZE_MAX; id = pd_bits_next(&runs[run], id + 1)) {
            pd_classes_runs(&search->classes, (pd_id)id)[run / 64] |= (uint64_t)1 << run % 64;
            search->run_counts[id]++;
        }
    }
}

static struct pd_aliases gather(const struct search *search) {
    size_t count = search->classes.count;
    struct pd_aliases aliases = {pd_ids_new(count), PD_NEW(struct pd_function_text, count)};
    bool any = false;
    for (pd_function_id id = 0; id < count; id++) {
        struct pd_function own = search->sum->functions.items[id];
        aliases.leaders[id] = pd_classes_leader(&search->classes, id);
        aliases.texts[id] = text_of(search, aliases.leaders[id]);
        any |= aliases.leaders[id] != id || search->files[id] != own.file || search->modules[id] != own.module;
    }
    if (!any) {
        pd_aliases_release(&aliases);
    }
    return aliases;
}

struct pd_aliases pd_find_aliases(const struct pd_profile *sum, const pd_bits *runs, size_t run_count,
                                  bool mixes_formats) {
    if (run_count < 2) {
        return (struct pd_aliases){0};
    }
    struct search search = {.sum = sum,
                            .classes = pd_classes_new(sum->functions.count, run_count),
                            .run_counts = PD_NEW(uint32_t, sum->functions.count)};
    search.classes.compare = best_known_first;
    search.classes.context = &search;
    note_runs(&search, runs, run_count);
    search.files = pd_find_place_aliases(sum, &search.classes, PD_PLACE_FILE);
    search.modules = pd_find_place_aliases(sum, &search.classes, PD_PLACE_MODULE);
    uint32_t *name_uses = PD_NEW(uint32_t, pd_strings_count(&sum->strings));
    PD_EACH (function, sum->functions) {
        name_uses[function->name]++;
    }
    for (enum pass pass = 0; pass < (mixes_formats ? PASS_COUNT : SAME_BUT_PARAMETERS); pass++) {
        run_pass(&search, pass, name_uses);
    }
    struct pd_aliases aliases = gather(&search);
    free(name_uses);
    free(search.run_counts);
    free(search.files);
    free(search.modules);
    pd_classes_release(&search.classes);
    PD_RELEASE(search.scratch);
    return aliases;
}

void pd_aliases_release(struct pd_aliases *aliases) {
    free(aliases->leaders);
    free(aliases->texts);
    *aliases = (struct pd_aliases){0};
}
