#include "cli/storing.h"

#include "cli/loading.h"
#include "cli/messages.h"
#include "output/quantity.h"
#include "runs/from_store.h"
#include "store/times.h"
#include "store/versions.h"

static bool parse_size(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_typed_amount amount;
    if (!pd_parse_amount(text, &amount) || amount.is_share || amount.unit == PD_UNIT_NANOSECONDS || amount.value < 1) {
        return pd_fail(error, "--%s takes a size such as 64MiB, not '%s'", option->name, text);
    }
    *(double *)field = amount.value;
    return true;
}

static const struct pd_option_type SIZE_TYPE = {parse_size};

#define PLACES "a SQLite file, or clickhouse://HOST:PORT/DATABASE"

// clang-format off
#define ACCESS_OPTIONS \
    {"store", 0, "PLACE", "The store: " PLACES " (default: $PROFDIFF_STORE, else .profdiff.db)", \
     PD_TEXT(store.place)}, \
    {"fetch-timeout", 0, "TIME", "How long to wait for a URL (default: 60s) or for ClickHouse (300s)", \
     PD_DURATION(store.limits.timeout_ns)}, \
    {"fetch-limit", 0, "SIZE", "The most to download from a URL (default: 256MiB)", \
     PD_BIND(SIZE_TYPE, store.limits.bytes, double)}
// clang-format on

const struct pd_option pd_store_access_options[] = {ACCESS_OPTIONS, {0}};

const struct pd_option pd_store_reading_options[] = {
    ACCESS_OPTIONS,
    {"store-query", 0, "SQL",
     "Read store: operands with your own query, which returns the columns run, stack and value; {KEY} is replaced by "
     "the selector's value for KEY",
     PD_TEXT(store.query)},
    {"store-runs", 0, "N",
     "The most runs that a selector gives; beyond that, runs close in host and time are averaged (default: 100)",
     PD_COUNT(store.most_runs, 2, UINT_MAX)},
    {0},
};

const struct pd_option pd_store_writing_options[] = {
    {"store", 0, "PLACE", "Also add the runs to this store: " PLACES, PD_TEXT(store.place)},
    {"tag", 0, "KEY=VALUE",
     "Store the runs under this tag, by default in $PROFDIFF_STORE or .profdiff.db; may be repeated",
     PD_TEXTS(store.tags)},
    {0},
};

static bool wants_storing(const struct pd_settings *settings) {
    return settings->store.place || settings->store.tags.count;
}

static bool check_tags(const struct pd_settings *settings, struct pd_error *error) {
    size_t hosts = 0;
    PD_EACH (tag, settings->store.tags) {
        hosts += pd_text_starts(pd_text_of(*tag), "host=");
        if (!pd_check_tag(*tag, error)) {
            return pd_fail(error, "--tag: %s", error->message);
        }
    }
    return hosts < 2 || pd_fail(error, "--tag: host is given twice, but a run has one host");
}

static struct pd_store *open_to_add(const struct pd_settings *settings, struct pd_error *error) {
    return check_tags(settings, error) ? pd_store_open(&settings->store, PD_STORE_TO_ADD, error) : NULL;
}

/* The store is closed again at once, so that no connection stays open during a long recording. */
bool pd_check_storing(const struct pd_settings *settings, struct pd_error *error) {
    if (!wants_storing(settings)) {
        return true;
    }
    struct pd_store *store = open_to_add(settings, error);
    pd_store_close(store);
    return store != NULL;
}

bool pd_add_and_tell(const struct pd_settings *settings, struct pd_adding_plan plan, const char *side,
                     pd_warnings *warnings, struct pd_error *error) {
    char *side_tag = side ? pd_format("side=%s", side) : NULL;
    PD_EACH (tag, settings->store.tags) {
        PD_PUSH(plan.tags, *tag);
    }
    if (side) {
        PD_PUSH(plan.tags, side_tag);
    }
    plan.jobs = pd_job_count(settings);
    struct pd_store *store = open_to_add(settings, error);
    struct pd_added_runs counts = {0};
    bool done = store && pd_add_to_store(store, &plan, &counts, warnings, error);
    if (counts.added || counts.known) {
        char *known = pd_format("; it already had %zu", counts.known);
        pd_tell("added %zu run%s%s%s to %s%s", counts.added, pd_plural(counts.added), side ? " of the " : "",
                side ? side : "", pd_store_name(store), counts.known ? known : "");
        free(known);
    }
    if (counts.known && (plan.source->length_ns > 0 || plan.source->work.counts.count)) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "runs that the store already had keep their own length and count of work; to change those, prune them "
                "first");
    }
    pd_store_close(store);
    PD_RELEASE(plan.tags);
    free(side_tag);
    return done;
}

/* The recorder has already applied source maps and printed the warnings, so neither is done again. */
bool pd_store_recording(const struct pd_settings *settings, const char *directory, const char *side,
                        struct pd_error *error) {
    if (!wants_storing(settings)) {
        return true;
    }
    struct pd_set_source source = {0};
    pd_warnings warnings = {0};
    bool done = pd_inputs_add(&source.inputs, directory, &settings->store, error) &&
                pd_add_and_tell(settings, (struct pd_adding_plan){&source, .ignores_source_maps = true}, side,
                                &warnings, error);
    pd_warnings_release(&warnings);
    pd_inputs_release(&source.inputs);
    return done;
}

static bool writes_to_store(const struct pd_command *command) {
    for (size_t i = 0; i < PD_MOST_OPTION_TABLES; i++) {
        if (command->options[i] == pd_store_writing_options) {
            return true;
        }
    }
    return false;
}

void pd_tell_of_store_use(const struct pd_settings *settings, const struct pd_set_source *sources, size_t count,
                          pd_warnings *warnings) {
    bool uses[PD_FROM_QUERY + 1] = {false};
    for (size_t side = 0; side < count; side++) {
        size_t stored_runs = 0;
        size_t pools = 0;
        PD_EACH (input, sources[side].inputs) {
            uses[input->origin] = true;
            stored_runs += input->stored ? input->stored->runs : 0;
            pools += input->stored != NULL;
        }
        if (stored_runs > pools && count <= 2) {
            pd_tell("note: %zu stored runs are averaged into %zu, grouped by host and time; --store-runs sets how many",
                    stored_runs, pools);
        }
    }
    const struct pd_store_settings *store = &settings->store;
    bool selects = uses[PD_FROM_STORE] || uses[PD_FROM_QUERY] || writes_to_store(settings->command);
    const struct {
        const char *name;
        bool is_ignored;
        const char *operand;
    } options[] = {
        {"store", store->place && !selects, "a store: selector"},
        {"store-query", store->query && !selects, "a store: selector"},
        {"store-runs", store->most_runs && !selects, "a store: selector"},
        {"fetch-timeout", store->limits.timeout_ns > 0 && !selects && !uses[PD_FROM_ADDRESS], "an address"},
        {"fetch-limit", store->limits.bytes > 0 && !uses[PD_FROM_ADDRESS], "an address"},
    };
    for (size_t i = 0; i < PD_COUNT_OF(options); i++) {
        if (options[i].is_ignored) {
            pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--%s has no effect, as no operand is %s",
                    options[i].name, options[i].operand);
        }
    }
}

struct pd_store *pd_select_in_git_order(const struct pd_settings *settings, const char *operand,
                                        struct pd_selector *selector, struct pd_catalog *catalog,
                                        struct pd_error *error) {
    bool valid = pd_selector_parse(selector, operand, error) &&
                 (!settings->store.query || pd_fail(error, "--store-query cannot list versions; use it with a command "
                                                           "such as diff, and name each side with a store: selector"));
    struct pd_store *store = valid ? pd_store_shared(&settings->store, PD_STORE_TO_READ, error) : NULL;
    if (!store || !pd_catalog_select(catalog, store, selector, error)) {
        return NULL;
    }
    pd_order_versions_by_git(catalog);
    return store;
}

/* The tag `side` is ignored, since a commit is the head in one CI build and the base in the next. */
static char *find_mixed_tag(const struct pd_entry *entries, size_t count) {
    struct pd_table keys = {0};
    PD_ARRAY(struct pd_text) tags = {0};
    char *mixed = NULL;
    for (size_t i = 0; i < count && !mixed; i++) {
        struct pd_text rest = entries[i].tags;
        for (struct pd_text tag, key; !mixed && pd_take_tag(&rest, &tag);) {
            if (pd_text_split(tag, "=", &key, NULL) && !pd_text_is(key, "side")) {
                pd_id first = pd_table_intern(&keys, pd_key_of_text(key), tags.count);
                PD_PUSH(tags, tag);
                mixed = pd_text_equal(tags.items[first], tag) ? NULL : pd_text_copy(tag);
            }
        }
    }
    PD_RELEASE(tags);
    pd_table_release(&keys);
    return mixed;
}

bool pd_list_stored_versions(const struct pd_settings *settings, const char *selector, pd_stored_versions *versions,
                             struct pd_error *error) {
    struct pd_selector all;
    struct pd_catalog catalog = {0};
    struct pd_store *store = pd_select_in_git_order(settings, selector, &all, &catalog, error);
    struct pd_table namesakes = {0};
    for (size_t i = 0; store && i < catalog.versions.count; i++) {
        const struct pd_entry *first = &catalog.entries.items[catalog.versions.items[i].first];
        struct pd_selector own = all;
        own.commit = pd_text_copy(pd_version_commit(first));
        own.batch = own.commit[0] ? all.batch : first->batch;
        struct pd_spelled_time time = pd_spell_time((int64_t)first->time);
        struct pd_key key = pd_key_of_text(pd_text_of(own.commit[0] ? own.commit : time.text));
        pd_id earlier = pd_table_intern(&namesakes, key, 0);
        pd_table_set(&namesakes, key, earlier + 1);
        char *name = earlier ? pd_format("%s (%u)", time.text, earlier + 1)
                             : pd_format("%s", own.commit[0] ? own.commit : time.text);
        PD_PUSH(*versions,
                (struct pd_stored_version){name, .mixed_tag = find_mixed_tag(first, catalog.versions.items[i].count)});
        char *operand = pd_selector_spell(&own);
        struct pd_catalog version = {catalog.entries, {&catalog.versions.items[i], 1}};
        pd_add_stored_versions(&PD_LAST(*versions).inputs, store, &version, operand,
                               pd_most_stored_runs(&settings->store));
        free(operand);
        free(own.commit);
    }
    pd_table_release(&namesakes);
    pd_catalog_release(&catalog);
    pd_selector_release(&all);
    return store != NULL;
}

void pd_stored_versions_release(pd_stored_versions *versions) {
    PD_EACH (version, *versions) {
        free(version->name);
        free(version->mixed_tag);
        pd_inputs_release(&version->inputs);
    }
    PD_RELEASE(*versions);
}
