#include "store/store.h"

#include <inttypes.h>

#include "store/backend.h"
#include "store/read_ahead.h"

uint64_t *pd_entry_number(struct pd_entry *entry, size_t index) {
    uint64_t *before_parts[] = {&entry->id, &entry->run, &entry->class, &entry->time, &entry->batch, &entry->has_edits};
    return index < PD_COUNT_OF(before_parts) ? before_parts[index] : &entry->parts[index - PD_COUNT_OF(before_parts)];
}

struct pd_text *pd_entry_text(struct pd_entry *entry, size_t index) {
    struct pd_text *texts[PD_ENTRY_TEXTS] = {&entry->commit, &entry->host,   &entry->tags,
                                             &entry->name,   &entry->format, &entry->facts};
    return texts[index];
}

static const char *place_of(const struct pd_store_settings *settings) {
    const char *usual = getenv("PROFDIFF_STORE");
    return settings->place ? settings->place : usual && usual[0] ? usual : ".profdiff.db";
}

struct pd_store *pd_store_open(const struct pd_store_settings *settings, enum pd_store_use use,
                               struct pd_error *error) {
    const char *place = place_of(settings);
    struct pd_text scheme;
    if (!pd_text_split(pd_text_of(place), "://", &scheme, NULL)) {
        return pd_sqlite_open(place, use, error);
    }
    if (pd_text_is(scheme, "clickhouse") || pd_text_is(scheme, "clickhouses")) {
        return pd_clickhouse_open(place, settings, use, error);
    }
    pd_error_set(error, "a store is a file or clickhouse://HOST:PORT/DATABASE (clickhouses:// for TLS), not %.*s://",
                 PD_SHOW(scheme));
    return NULL;
}

void pd_store_close(struct pd_store *store) {
    if (store) {
        for (size_t i = 0; i < PD_COUNT_OF(store->ahead) && store->ahead[i]; i++) {
            pd_read_ahead_free(store->ahead[i]);
        }
        free(store->name);
        store->backend->close(store);
    }
}

/* One process has one --store. */
static struct pd_store *shared_stores[PD_STORE_TO_QUERY + 1];

struct pd_store *pd_store_shared(const struct pd_store_settings *settings, enum pd_store_use use,
                                 struct pd_error *error) {
    shared_stores[use] = shared_stores[use] ? shared_stores[use] : pd_store_open(settings, use, error);
    return shared_stores[use];
}

const char *pd_store_name(const struct pd_store *store) {
    return store->name;
}

static bool name_failure(const struct pd_store *store, struct pd_error *error) {
    return pd_fail(error, "%s: %s", store->name, error->message);
}

bool pd_store_add(struct pd_store *store, struct pd_new_entry *entries, size_t count, struct pd_error *error) {
    return !count || store->backend->add(store, entries, count, error) || name_failure(store, error);
}

static void add_condition(const struct pd_store *store, pd_buffer *sql, const struct pd_selector *selector) {
    pd_buffer_format(sql, "time >= %" PRId64 " AND time < %" PRId64, selector->since, selector->until);
    if (selector->has_run) {
        pd_buffer_format(sql, " AND run = %" PRIu64, selector->run);
    }
    if (selector->batch) {
        pd_buffer_format(sql, " AND batch = %" PRIu64, selector->batch);
    }
    if (selector->host) {
        pd_buffer_format(sql, " AND host = ");
        pd_store_quote(store, sql, pd_text_of(selector->host));
    }
    if (selector->is_commit_short) {
        pd_buffer_format(sql, " AND has_edits = 0 AND %s(commit_id, ", store->backend->search_function);
        pd_store_quote(store, sql, pd_text_of(selector->commit));
        pd_buffer_format(sql, ") = 1");
    } else if (selector->commit && selector->commit[0]) {
        pd_buffer_format(sql, " AND has_edits = 0 AND commit_id = ");
        pd_store_quote(store, sql, pd_text_of(selector->commit));
    } else if (selector->commit) {
        pd_buffer_format(sql, " AND (has_edits = 1 OR length(commit_id) = 0)");
    }
    PD_EACH (tag, selector->tags) {
        char *line = pd_format("\n%s\n", *tag);
        pd_buffer_format(sql, " AND %s(tags, ", store->backend->search_function);
        pd_store_quote(store, sql, pd_text_of(line));
        pd_buffer_format(sql, ") > 0");
        free(line);
    }
}

bool pd_store_list(struct pd_store *store, const struct pd_selector *selector, pd_entry_visitor *visit, void *context,
                   struct pd_error *error) {
    pd_buffer condition = {0};
    add_condition(store, &condition, selector);
    bool done = store->backend->list(store, pd_buffer_string(&condition), visit, context, error);
    PD_RELEASE(condition);
    return done || name_failure(store, error);
}

static bool visit_rows(struct pd_text rows, pd_row_visitor *visit, void *context, struct pd_error *error) {
    bool done = true;
    for (struct pd_wire wire = {rows}; done && wire.rest.size && !wire.is_short;) {
        done = visit(context, pd_wire_row(&wire), error);
    }
    return done;
}

bool pd_store_read(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_row_visitor *visit,
                   void *context, struct pd_error *error) {
    if (count > 1 && store->backend->add_up) {
        return store->backend->add_up(store, parts, count, visit, context, error) || name_failure(store, error);
    }
    pd_buffer rows = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        rows.count = 0;
        done = store->backend->fetch(store, &parts[i], 1, &rows, error) &&
               visit_rows(pd_buffer_text(&rows), visit, context, error);
    }
    PD_RELEASE(rows);
    return done || name_failure(store, error);
}

size_t pd_store_expect(struct pd_store *store, struct pd_part_address plain, struct pd_part_address with_lines) {
    for (size_t i = 0; i < PD_COUNT_OF(store->ahead) && !store->ahead[i]; i++) {
        store->ahead[i] = pd_read_ahead_new();
    }
    pd_read_ahead_expect(store->ahead[true], with_lines);
    return pd_read_ahead_expect(store->ahead[false], plain);
}

bool pd_store_read_expected(struct pd_store *store, size_t ticket, bool with_lines, pd_row_visitor *visit,
                            void *context, struct pd_error *error) {
    pd_buffer rows = {0};
    bool done = pd_read_ahead_take(store->ahead[with_lines], store, ticket, &rows, error) &&
                visit_rows(pd_buffer_text(&rows), visit, context, error);
    PD_RELEASE(rows);
    return done || name_failure(store, error);
}

bool pd_store_remove(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error) {
    return !count || store->backend->remove(store, ids, count, error) || name_failure(store, error);
}

bool pd_store_query(struct pd_store *store, const char *sql, pd_stack_visitor *visit, void *context,
                    struct pd_error *error) {
    return store->backend->query(store, sql, visit, context, error) ||
           pd_fail(error, "%s: --store-query: %s", store->name, error->message);
}

void pd_store_quote(const struct pd_store *store, pd_buffer *sql, struct pd_text text) {
    pd_buffer_format(sql, "%s", store->backend->before_hex);
    for (size_t i = 0; i < text.size; i++) {
        pd_buffer_format(sql, "%02x", (unsigned char)text.data[i]);
    }
    pd_buffer_format(sql, "%s", store->backend->after_hex);
}
