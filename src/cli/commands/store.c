#include "output/store.h"
#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/tables.h"
#include "output/quantity.h"
#include "store/times.h"
#include "store/versions.h"

enum { DEFAULT_ROWS = 20 };

static const struct pd_option ADDING_OPTIONS[] = {
    {"commit", 0, "REV", "add: the commit of the code that ran (default: a recording's own)", PD_TEXT(store.commit)},
    {"tag", 0, "KEY=VALUE", "add: a tag by which selectors find the runs; may be repeated", PD_TEXTS(store.tags)},
    {"at", 0, "WHEN", "add: when they ran, such as 2026-03-01T12:30Z (default: a recording's own times, else now)",
     PD_TEXT(store.time)},
    {0},
};

static const struct pd_option PRUNING_OPTIONS[] = {
    {"keep", 0, "N", "prune: keep the newest N versions", PD_COUNT(store.kept_versions, 1, UINT_MAX)},
    {"dry-run", 0, NULL, "prune: list what would be removed, and remove nothing", PD_FLAG(store.is_dry_run)},
    {0},
};

static bool plan_adding(const struct pd_settings *settings, const pd_words *profiles, struct pd_adding_plan *plan,
                        struct pd_error *error) {
    const struct pd_side_settings *given = &settings->input.both;
    *plan->source = (struct pd_set_source){
        .length_ns = given->length_ns,
        .work = {"work", given->work},
        .options = {settings->input.format, .binaries = given->binaries.items, .binary_count = given->binaries.count},
        .directories = {given->sources.items, given->sources.count}};
    plan->selected_run = settings->input.selected_run;
    plan->ignores_source_maps = settings->input.ignores_source_maps;
    plan->is_strict = settings->is_strict;
    plan->has_time = settings->store.time;
    if (plan->has_time && !pd_parse_time(pd_text_of(settings->store.time), &plan->time, error)) {
        return pd_fail(error, "--at: %s", error->message);
    }
    PD_EACH (word, *profiles) {
        if (pd_is_selector(*word)) {
            return pd_fail(error, "%s: its runs are in the store already", *word);
        }
        if (!pd_inputs_add(&plan->source->inputs, *word, &settings->store, error)) {
            return false;
        }
    }
    return pd_check_search_paths(given, error) &&
           (profiles->count || pd_fail(error, "expected 'profdiff store add PROFILE...', but got no profile"));
}

static bool add(const struct pd_settings *settings, const pd_words *profiles, struct pd_error *error) {
    const char *revision = settings->store.commit;
    /* An empty revision is refused: it is more likely an unset shell variable than a way to say HEAD. */
    char *commit = revision && revision[0] ? pd_stored_commit(revision, error) : NULL;
    if (revision && !commit) {
        return revision[0] ? pd_fail(error, "--commit: %s; to give a version a name that is not a commit, use --tag",
                                     error->message)
                           : pd_fail(error, "--commit names no revision");
    }
    struct pd_set_source source = {0};
    struct pd_adding_plan plan = {&source, .commit = commit};
    pd_warnings warnings = {0};
    bool done =
        plan_adding(settings, profiles, &plan, error) && pd_add_and_tell(settings, plan, NULL, &warnings, error);
    struct pd_error unused;
    done = pd_tell_warnings(settings, &warnings, done ? error : &unused) && done;
    pd_warnings_release(&warnings);
    pd_inputs_release(&source.inputs);
    free(commit);
    return done;
}

static bool show(const struct pd_settings *settings, const struct pd_catalog *catalog, struct pd_error *error) {
    struct pd_listing listing = pd_listing_plan(settings, DEFAULT_ROWS);
    struct pd_destination destination;
    if (!pd_listing_open(settings, &listing, &destination, error)) {
        return false;
    }
    (pd_listing_is_for_people(&listing) ? pd_write_store_table : pd_write_store_data)(&listing, catalog);
    return pd_destination_close(&destination, error);
}

/* The runs are listed before they are removed, so nothing is removed if the list cannot be written. */
static bool prune(const struct pd_settings *settings, struct pd_store *store, struct pd_catalog *catalog,
                  struct pd_error *error) {
    size_t spared = settings->store.kept_versions;
    pd_keep_versions(catalog, 0, catalog->versions.count > spared ? catalog->versions.count - spared : 0);
    size_t count = catalog->entries.count;
    uint64_t *ids = PD_NEW(uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        ids[i] = catalog->entries.items[i].id;
    }
    bool done =
        show(settings, catalog, error) && (settings->store.is_dry_run || pd_store_remove(store, ids, count, error));
    if (done) {
        pd_tell("%s %zu run%s from %s", settings->store.is_dry_run ? "would remove" : "removed", count,
                pd_plural(count), pd_store_name(store));
    }
    free(ids);
    return done;
}

static bool list_or_prune(const struct pd_settings *settings, bool prunes, const pd_words *selectors,
                          struct pd_error *error) {
    if (selectors->count > 1) {
        return pd_fail(error, "expected one selector, such as store:branch=main,until=90d, but got %zu operands",
                       selectors->count);
    }
    if (prunes && !selectors->count && !settings->store.kept_versions) {
        return pd_fail(error, "store prune needs a selector such as store:until=90d, or --keep N");
    }
    struct pd_selector selector;
    struct pd_catalog catalog = {0};
    struct pd_store *store =
        pd_select_in_git_order(settings, selectors->count ? selectors->items[0] : NULL, &selector, &catalog, error);
    bool done = store && (prunes ? prune(settings, store, &catalog, error) : show(settings, &catalog, error));
    pd_catalog_release(&catalog);
    pd_selector_release(&selector);
    return done;
}

enum action { ADD = 1, LIST = 2, PRUNE = 4 };

static bool check_options(const struct pd_settings *settings, const char *name, enum action action,
                          struct pd_error *error) {
    const struct pd_store_settings *store = &settings->store;
    const struct pd_side_settings *input = &settings->input.both;
    const struct {
        const char *names;
        bool is_given;
        unsigned actions;
    } options[] = {
        {"--commit, --tag or --at; it takes a selector such as store:commit=REV,KEY=VALUE",
         store->commit || store->tags.count || store->time, ADD},
        {"--keep or --dry-run", store->kept_versions || store->is_dry_run, PRUNE},
        {"options for reading profiles",
         settings->input.format || settings->input.selected_run || settings->input.ignores_source_maps ||
             input->length_ns > 0 || input->binaries.count || input->sources.count || input->work.count ||
             store->limits.bytes > 0,
         ADD},
        {"options for a listing",
         settings->output.path || settings->output.style || settings->output.color || settings->rows.has_limit,
         LIST | PRUNE},
    };
    for (size_t i = 0; i < PD_COUNT_OF(options); i++) {
        if (options[i].is_given && !(options[i].actions & action)) {
            return pd_fail(error, "store %s does not take %s", name, options[i].names);
        }
    }
    return true;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    const char *name = operands->count ? operands->items[0].items[0] : "";
    enum action action =
        (strcmp(name, "add") == 0) * ADD | (strcmp(name, "list") == 0) * LIST | (strcmp(name, "prune") == 0) * PRUNE;
    if (!action) {
        pd_error_set(error, "expected add, list or prune after 'store', found '%s'", name);
        return PD_FAILED;
    }
    pd_words words = {0};
    PD_EACH (operand, *operands) {
        for (size_t i = operand == operands->items; i < operand->count; i++) {
            PD_PUSH(words, operand->items[i]);
        }
    }
    bool done =
        check_options(settings, name, action, error) &&
        (action == ADD ? add(settings, &words, error) : list_or_prune(settings, action == PRUNE, &words, error));
    PD_RELEASE(words);
    return done ? PD_DONE : PD_FAILED;
}

const struct pd_command pd_command_store = {
    .name = "store",
    .operands = "add PROFILE... | list [SELECTOR] | prune [SELECTOR]",
    .summary = "Keep runs with their commit, time and tags",
    .description = "Adds runs to a store, lists them, or removes them. A selector, store:KEY=VALUE[,KEY=VALUE...], "
                   "picks the stored runs that have these tags. Other commands accept a selector in place of a "
                   "profile. Besides tags, it can have commit=REV, host=NAME, since=WHEN, until=WHEN, and last=N for "
                   "the newest N versions. WHEN is a date, or an age such as 7d.",
    .examples = "profdiff store add runs/ --commit HEAD --tag branch=main\n"
                "profdiff diff store:branch=main,until=7d,last=1 store:commit=HEAD\n"
                "profdiff store list store:branch=main\n"
                "profdiff store prune store:until=90d --keep 10\n",
    .options = {ADDING_OPTIONS, pd_stored_work_options, PRUNING_OPTIONS, pd_store_access_options, pd_style_options,
                pd_destination_options, pd_input_options, pd_reading_options},
    .run = run,
};
