/* Functions are put into groups by a key, and joined within each group. The first key is strict, later ones looser. */
#include "identity/aliases.h"

#include "base/groups.h"
#include "identity/canonical.h"
#include "identity/names.h"
#include "identity/place_aliases.h"
#include "identity/traits.h"

enum pass {
    SAME_BUT_PATHS,
    SAME_BUT_LINE,
    SAME_BUT_VARIANT, /* gprof's indices differ from run to run */
    SAME_STEM,        /* for names that are generated anew in each run */
    SAME_NAME,        /* for when some runs lack the file or module */
    SAME_BUT_PARAMETERS,
    PASS_COUNT,
};

struct search {
    const struct pd_profile *sum;
    struct pd_traits_plan traits_plan;
    struct pd_traits *traits; /* NULL until they are needed */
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

/* Returns false if this pass does not apply to the function. */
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
    case SAME_STEM: {
        struct pd_name_stem stem = pd_name_stem(name, &search->scratch);
        *key = pd_key_of_text(stem.text);
        *key = (struct pd_key){key->low + function.file, key->high + function.module};
        return stem.varies_between_runs;
    }
    case SAME_NAME:
        *key = pd_key_of_number(function.name, 0);
        break;
    case SAME_BUT_PARAMETERS:
        *key = pd_key_of_text(pd_name_without_parameters(name));
        break;
    default:
        break;
    }
    return !pd_name_is_anonymous(name);
}

/* Whether all of the functions whose file (or module) is known have the same one. */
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
    if (pass == SAME_BUT_VARIANT) {
        pd_sort(functions->items, functions->count, sizeof(pd_id), by_position, search->sum);
        pd_classes_join_in_order(&search->classes, functions, NULL, NULL);
    } else if (pass == SAME_STEM) {
        pd_sort(functions->items, functions->count, sizeof(pd_id), by_position, search->sum);
        search->traits = search->traits ? search->traits : pd_find_traits(&search->classes, search->traits_plan);
        pd_join_by_traits(&search->classes, search->traits, functions);
    } else if (known_places_agree(search->files, functions, &all_known) &&
               (all_known || known_places_agree(search->modules, functions, &all_known))) {
        pd_classes_join_all(&search->classes, functions);
    }
}

static void run_pass(struct search *search, enum pass pass, const uint32_t *name_uses) {
    bool keeps_name = pass != SAME_STEM && pass != SAME_BUT_PARAMETERS;
    struct pd_groups groups = {0};
    bool *takes_part = PD_NEW(bool, search->classes.count);
    search->traits_plan.is_wanted = takes_part;
    for (pd_function_id id = 0; id < search->classes.count; id++) {
        struct pd_key key;
        if ((!keeps_name || name_uses[search->sum->functions.items[id].name] > 1) &&
            pd_classes_leader(&search->classes, id) == id && make_key(search, pass, id, &key)) {
            pd_groups_add(&groups, key, id);
            takes_part[id] = true;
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
    free(takes_part);
    pd_groups_release(&groups);
}

/* Records which runs have each function. `ids` maps the runs' function ids to the search's, or is NULL. The functions
 * are handled in blocks that fit the cache. */
static void note_runs(struct search *search, const struct pd_alias_plan *plan, const pd_function_id *ids) {
    enum { BLOCK = 2048 };
    size_t *next = PD_NEW(size_t, plan->run_count);
    for (size_t run = 0; run < plan->run_count; run++) {
        next[run] = pd_bits_next(&plan->runs[run], 0);
    }
    for (size_t start = 0; start < search->traits_plan.sum->functions.count; start += BLOCK) {
        for (size_t run = 0; run < plan->run_count; run++) {
            for (; next[run] < start + BLOCK; next[run] = pd_bits_next(&plan->runs[run], next[run] + 1)) {
                pd_function_id id = ids ? ids[next[run]] : (pd_function_id)next[run];
                uint64_t *word = &pd_classes_runs(&search->classes, id)[run / 64];
                search->run_counts[id] += !(*word >> run % 64 & 1);
                *word |= (uint64_t)1 << run % 64;
            }
        }
    }
    free(next);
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

static struct pd_aliases search_runs(const struct pd_profile *written, const struct pd_canonical *canonical,
                                     const struct pd_alias_plan *plan) {
    const struct pd_profile *sum = canonical->table ? canonical->table : written;
    struct search search = {.sum = sum,
                            .traits_plan = {written, sum, canonical->ids},
                            .classes = pd_classes_new(sum->functions.count, plan->run_count),
                            .run_counts = PD_NEW(uint32_t, sum->functions.count)};
    search.classes.compare = best_known_first;
    search.classes.context = &search;
    note_runs(&search, plan, canonical->ids);
    search.files = pd_find_place_aliases(sum, &search.classes, PD_PLACE_FILE);
    search.modules = pd_find_place_aliases(sum, &search.classes, PD_PLACE_MODULE);
    uint32_t *name_uses = PD_NEW(uint32_t, pd_strings_count(&sum->strings));
    PD_EACH (function, sum->functions) {
        name_uses[function->name]++;
    }
    for (enum pass pass = 0; pass < (plan->mixes_formats ? PASS_COUNT : SAME_BUT_PARAMETERS); pass++) {
        run_pass(&search, pass, name_uses);
    }
    struct pd_aliases aliases = gather(&search);
    free(name_uses);
    pd_traits_free(search.traits);
    free(search.run_counts);
    free(search.files);
    free(search.modules);
    pd_classes_release(&search.classes);
    PD_RELEASE(search.scratch);
    return aliases;
}

/* Turns aliases of the canonical functions into aliases of the original ones. A clone can be called by the function
 * that it was made from. So if several functions have one canonical function, each keeps its own leader. */
static struct pd_aliases spread(struct pd_aliases among, const struct pd_canonical *canonical, size_t count) {
    size_t canonical_count = canonical->table->functions.count;
    struct pd_aliases aliases = {pd_ids_new(count), PD_NEW(struct pd_function_text, count), canonical->table};
    bool *is_seen = PD_NEW(bool, canonical_count);
    bool *is_several = PD_NEW(bool, canonical_count);
    for (pd_function_id id = 0; id < count; id++) {
        is_several[canonical->ids[id]] = is_seen[canonical->ids[id]];
        is_seen[canonical->ids[id]] = true;
    }
    for (pd_function_id id = 0; id < count; id++) {
        pd_function_id own = canonical->ids[id];
        aliases.texts[id] = among.texts ? among.texts[own] : pd_profile_function_text(canonical->table, own);
        aliases.leaders[id] = is_several[own] ? (pd_id)canonical_count + id : among.leaders ? among.leaders[own] : own;
    }
    free(is_several);
    free(is_seen);
    pd_aliases_release(&among);
    return aliases;
}

struct pd_aliases pd_find_aliases(const struct pd_profile *sum, struct pd_alias_plan plan) {
    struct pd_canonical canonical = pd_canonical_functions(sum, plan.renames);
    struct pd_aliases aliases = {0};
    if (plan.run_count > 1) {
        aliases = search_runs(sum, &canonical, &plan);
    }
    aliases = canonical.table ? spread(aliases, &canonical, sum->functions.count) : aliases;
    aliases.was_renamed = canonical.was_renamed;
    free(canonical.ids);
    return aliases;
}

void pd_aliases_release(struct pd_aliases *aliases) {
    free(aliases->leaders);
    free(aliases->texts);
    pd_profile_free(aliases->names);
    *aliases = (struct pd_aliases){0};
}
