#include "cli/versions.h"

#include "base/git.h"
#include "base/number.h"
#include "cli/divisor.h"
#include "cli/progress.h"
#include "runs/settings.h"
#include "store/selector.h"

enum { MOST_DISORDERS_TRIED = 8 };

static void make_room(struct pd_loaded_versions *versions, size_t count) {
    versions->count = count;
    versions->names = PD_NEW(char *, count);
    versions->commits = PD_NEW(struct pd_version_commit, count);
    versions->sources = PD_NEW(struct pd_set_source, count);
    versions->sets = PD_NEW(struct pd_run_set, count);
    versions->source_choices = PD_NEW(struct pd_source_choice, count);
}

static bool list_stored(struct pd_loaded_versions *versions, const char *selector, pd_warnings *warnings,
                        struct pd_error *error) {
    pd_stored_versions stored = {0};
    bool done =
        pd_list_stored_versions(versions->settings, selector, &stored, error) &&
        (stored.count >= 2 ||
         pd_fail(error, "a history needs two versions or more, and %s has %zu; 'profdiff store list' shows them",
                 selector ? selector : "the store", stored.count));
    make_room(versions, done ? stored.count : 0);
    for (size_t i = 0; done && i < stored.count; i++) {
        versions->names[i] = pd_text_copy(pd_text_of(stored.items[i].name));
        versions->sources[i].inputs = stored.items[i].inputs;
        stored.items[i].inputs = (pd_inputs){0};
    }
    for (size_t i = stored.count; done && i--;) {
        if (stored.items[i].mixed_tag) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, NULL, 0,
                    "the runs of %s differ in a tag, and are taken together; if they are of several benchmarks, choose "
                    "one, as in store:%s",
                    stored.items[i].name, stored.items[i].mixed_tag);
            break;
        }
    }
    pd_stored_versions_release(&stored);
    return done;
}

/* The operand as the user typed it. */
static char *name_of(const pd_words *operand) {
    if (operand->count == 1) {
        return pd_text_copy(pd_text_of(operand->items[0]));
    }
    pd_buffer words = {0};
    PD_EACH (word, *operand) {
        pd_buffer_format(&words, " %s", *word);
    }
    char *text = pd_format("{%s }", pd_buffer_string(&words));
    PD_RELEASE(words);
    return text;
}

static bool list_versions(struct pd_loaded_versions *versions, const pd_operands *operands, pd_warnings *warnings,
                          struct pd_error *error) {
    const char *first = operands->count ? operands->items->items[0] : NULL;
    if (!first || (operands->count == 1 && operands->items->count == 1 &&
                   pd_text_starts(pd_text_of(first), PD_SELECTOR_PREFIX))) {
        return list_stored(versions, first, warnings, error);
    }
    if (operands->count == 1) {
        return pd_fail(error, "a history needs two versions or more, each an operand, as in: profdiff history runs/*");
    }
    make_room(versions, operands->count);
    for (size_t i = 0; i < operands->count; i++) {
        versions->names[i] = name_of(&operands->items[i]);
    }
    return pd_find_inputs(versions->settings, operands, versions->sources, versions->count, error);
}

/* Line numbers take memory, so they are read only if this repository has the source. It tries up to two commits,
 * starting at the second newest, since the newest may not have been fetched. */
static bool can_have_source(const struct pd_loaded_versions *versions) {
    size_t tried = 0;
    for (size_t version = versions->count - 1; version && tried < 2; version--) {
        const char *before = versions->commits[version - 1].id;
        if (before && versions->commits[version].id) {
            struct pd_error unused;
            char *found = pd_git_commit(pd_text_of(before), &unused);
            bool is_found = found != NULL;
            free(found);
            if (is_found) {
                return true;
            }
            tried++;
        }
    }
    return false;
}

static bool plan_reading(struct pd_loaded_versions *versions, struct pd_error *error) {
    const struct pd_settings *settings = versions->settings;
    const struct pd_side_settings *all = &settings->input.both;
    struct pd_stretch stretch;
    if (!pd_check_search_paths(all, error) || !pd_find_stretch(settings, PD_BASE, &stretch, error)) {
        return false;
    }
    for (size_t version = 0; version < versions->count; version++) {
        versions->commits[version].id = pd_common_commit(&versions->sources[version].inputs);
    }
    enum pd_grouping grouping = versions->query.grouping;
    struct pd_detail detail = {.lines =
                                   grouping == PD_BY_FILE || (grouping == PD_BY_FUNCTION && can_have_source(versions)),
                               .labels = pd_query_needs_labels(&versions->query),
                               .times = pd_stretch_cuts(stretch)};
    for (size_t version = 0; version < versions->count; version++) {
        struct pd_set_source *source = &versions->sources[version];
        *source = (struct pd_set_source){source->inputs,
                                         all->length_ns,
                                         stretch,
                                         {"work"},
                                         {settings->input.format, detail, all->binaries.items, all->binaries.count},
                                         {all->sources.items, all->sources.count}};
    }
    return true;
}

/* Finds two versions of which the later one looks older: by git's history, or because a shell sorted v10 before v2. */
static bool find_disorder(const struct pd_loaded_versions *versions, size_t pair[2]) {
    const char **commits = PD_NEW(const char *, versions->count);
    for (size_t version = 0; version < versions->count; version++) {
        commits[version] = versions->commits[version].id;
    }
    pd_ids known = pd_git_order(commits, versions->count);
    bool is_found = false;
    for (size_t i = 1, tried = 0; i < known.count && !is_found && tried < MOST_DISORDERS_TRIED; i++) {
        pair[0] = known.items[i];
        pair[1] = known.items[i - 1];
        tried += pair[0] < pair[1];
        is_found = pair[0] < pair[1] && pd_is_ancestor(commits[pair[1]], commits[pair[0]]);
    }
    bool is_alphabetical = known.count < 2;
    for (size_t version = 1; is_alphabetical && version < versions->count; version++) {
        is_alphabetical = strcmp(versions->names[version - 1], versions->names[version]) < 0;
    }
    for (size_t version = 1; is_alphabetical && version < versions->count && !is_found; version++) {
        pair[0] = version - 1;
        pair[1] = version;
        is_found = strverscmp(versions->names[version - 1], versions->names[version]) > 0;
    }
    PD_RELEASE(known);
    free(commits);
    return is_found;
}

bool pd_load_versions(const struct pd_settings *settings, const pd_operands *operands,
                      struct pd_loaded_versions *versions, pd_warnings *warnings, struct pd_error *error) {
    versions->settings = settings;
    versions->query = pd_query_of(settings);
    if (!list_versions(versions, operands, warnings, error) || !plan_reading(versions, error) ||
        !pd_choose_divisor(settings, versions->sources, versions->count, &versions->query.per, warnings, error)) {
        return false;
    }
    size_t pair[2];
    if (operands->count > 1 && find_disorder(versions, pair)) {
        pd_warn(warnings, PD_WARNING_VERSION_ORDER, NULL, 0,
                "%s comes before %s, but seems to be the newer; versions are taken oldest first, in the order given",
                versions->names[pair[0]], versions->names[pair[1]]);
    }
    pd_tell_of_store_use(settings, versions->sources, versions->count, warnings);
    struct pd_load_plan plan = pd_load_plan_of(settings, &versions->query, versions->sources, versions->count);
    struct pd_progress *progress = pd_progress_start(pd_planned_bytes(versions->sources, versions->count));
    bool done = pd_load_run_sets(versions->sets, &plan, warnings, error);
    pd_progress_stop(progress);
    size_t known = warnings->count;
    for (size_t version = 1; done && version < versions->count && warnings->count == known; version++) {
        pd_check_settings(&versions->sources[version - 1].inputs, &versions->sources[version].inputs, warnings);
    }
    return done;
}

static void describe_commit(char *const commits[2], struct pd_version_commit *commit) {
    struct pd_error unused;
    commit->subject =
        pd_git_answer(PD_GIT("log", "-1", "--no-show-signature", "--format=%s", commits[PD_HEAD], "--"), &unused);
    char *count = commits[PD_BASE] ? pd_git_answer(PD_GIT("rev-list", "--count", "--first-parent", commits[PD_HEAD],
                                                          "--not", commits[PD_BASE], "--"),
                                                   &unused)
                                   : NULL;
    if (!count || !pd_parse_u64(pd_text_of(count), &commit->new_commits)) {
        commit->new_commits = 0;
    }
    free(count);
}

const struct pd_source_plan *pd_find_versions_source(void *context, size_t version) {
    struct pd_loaded_versions *versions = context;
    struct pd_source_choice *choice = &versions->source_choices[version];
    struct pd_set_source sides[] = {versions->sources[version - 1], versions->sources[version]};
    /* One --source directory cannot hold the source of many versions, so a history uses it only for source maps. */
    sides[PD_BASE].directories = sides[PD_HEAD].directories = (struct pd_source_directories){0};
    struct pd_error unused;
    if (!choice->plan.side_count && !choice->commits[PD_HEAD] && sides->options.detail.lines &&
        pd_choose_source(versions->settings, PD_OPTIONAL_SOURCE, sides, 2, choice, &unused) &&
        choice->commits[PD_HEAD]) {
        describe_commit(choice->commits, &versions->commits[version]);
    }
    return choice->plan.side_count ? &choice->plan : NULL;
}

void pd_loaded_versions_release(struct pd_loaded_versions *versions) {
    for (size_t version = 0; version < versions->count; version++) {
        free(versions->names[version]);
        free(versions->commits[version].subject);
        pd_inputs_release(&versions->sources[version].inputs);
        pd_run_set_release(&versions->sets[version]);
        pd_source_choice_release(&versions->source_choices[version]);
    }
    free(versions->names);
    free(versions->commits);
    free(versions->sources);
    free(versions->sets);
    free(versions->source_choices);
}
