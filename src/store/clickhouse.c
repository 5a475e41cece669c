/* A store in two tables of a ClickHouse database. ClickHouse has no transactions, so a run's rows are inserted before
 * its entry and deleted after it. Each attempt to add a run uses new part numbers, so that it cannot pick up the rows
 * of a failed attempt.
 *
 * The SQL works on both 18.16 and current servers. The tables' names include the schema's version. */
#include <errno.h>
#include <inttypes.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "base/table.h"
#include "store/backend.h"
#include "store/clickhouse_client.h"

#define RUNS "profdiff_v1_runs"
#define ROWS "profdiff_v1_rows"

static const char *const SCHEMA[] = {
    "CREATE TABLE IF NOT EXISTS " ROWS " (locality UInt64, part UInt64, position UInt64, key String,"
    " figures Array(Float64)) ENGINE = MergeTree ORDER BY (locality, part, position) SETTINGS index_granularity = 1024",
    "CREATE TABLE IF NOT EXISTS " RUNS " (id UInt64, run UInt64, class UInt64, time UInt64, batch UInt64,"
    " has_edits UInt64, costs_part UInt64, times_part UInt64, line_costs_part UInt64, line_times_part UInt64,"
    " commit_id String, host String, tags String, name String, format String, facts String)"
    " ENGINE = MergeTree ORDER BY (commit_id, batch) SETTINGS index_granularity = 1024",
};

#define ENTRY_PARTS "arrayJoin([costs_part, times_part, line_costs_part, line_times_part])"

enum {
    MOST_LISTED = 5000, /* two lists of this many numbers fit in the server's limit of 256 KiB for a query */
    RANDOM_BITS = 48,   /* the low bits of a part's number; the high bits hold the day it was written */
    POLL_MICROSECONDS = 20000,
};

typedef PD_ARRAY(uint64_t) numbers;

struct server_store {
    struct pd_store store;
    struct pd_clickhouse client;
};

static const struct pd_clickhouse *client_of(struct pd_store *store) {
    return &((struct server_store *)store)->client;
}

static size_t batch_size(size_t count, size_t first) {
    return count - first < MOST_LISTED ? count - first : MOST_LISTED;
}

/* `count` is at least 1. */
static void add_list(pd_buffer *sql, const char *before, const uint64_t *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pd_buffer_format(sql, "%s%s%" PRIu64, i ? "" : before, i ? "," : " IN (", items[i]);
    }
    PD_PUSH(*sql, ')');
}

static bool take_number(void *context, struct pd_wire *wire, struct pd_error *error) {
    (void)error;
    PD_PUSH(*(numbers *)context, pd_wire_u64(wire));
    return true;
}

/* Appends the query's column `found`. */
static bool select_numbers(struct pd_store *store, const char *query, numbers *found, struct pd_error *error) {
    return pd_clickhouse_select(client_of(store),
                                (struct pd_clickhouse_select){"found", "u", query, NULL, take_number, found}, error);
}

/* Appends what `expression` gives for each entry that has one of the ids. */
static bool select_of_entries(struct pd_store *store, const char *expression, const uint64_t *ids, size_t count,
                              numbers *found, struct pd_error *error) {
    bool done = true;
    for (size_t first = 0; done && first < count; first += MOST_LISTED) {
        pd_buffer sql = {0};
        pd_buffer_format(&sql, "SELECT %s AS found FROM " RUNS, expression);
        add_list(&sql, " WHERE id", ids + first, batch_size(count, first));
        done = select_numbers(store, pd_buffer_string(&sql), found, error);
        PD_RELEASE(sql);
    }
    return done;
}

static uint64_t first_part_number(int days_ago) {
    return (uint64_t)(time(NULL) / 86400 - days_ago) << RANDOM_BITS;
}

static bool new_part_number(uint64_t *number, struct pd_error *error) {
    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) {
        return pd_fail(error, "cannot get the random numbers that identify a run's rows: %s", strerror(errno));
    }
    *number = first_part_number(0) | bits >> (64 - RANDOM_BITS);
    return true;
}

static void put_part(pd_buffer *into, struct pd_part_address address, struct pd_text rows) {
    struct pd_wire wire = {rows};
    for (uint64_t position = 0; wire.rest.size && !wire.is_short; position++) {
        const char *start = wire.rest.data;
        pd_wire_row(&wire);
        pd_wire_put_u64(into, address.locality);
        pd_wire_put_u64(into, address.part);
        pd_wire_put_u64(into, position);
        pd_buffer_add(into, pd_text_between(start, wire.rest.data));
    }
}

static bool put_entry(pd_buffer *entries, pd_buffer *rows, struct pd_new_entry *added, struct pd_error *error) {
    struct pd_entry *entry = &added->entry;
    for (size_t part = 0; part < PD_PART_COUNT; part++) {
        if (added->rows[part].size) {
            if (!new_part_number(&entry->parts[part], error)) {
                return false;
            }
            put_part(rows, pd_part_address(entry, part), added->rows[part]);
        }
    }
    for (size_t i = 0; i < PD_ENTRY_NUMBERS; i++) {
        pd_wire_put_u64(entries, *pd_entry_number(entry, i));
    }
    for (size_t i = 0; i < PD_ENTRY_TEXTS; i++) {
        pd_wire_put_text(entries, *pd_entry_text(entry, i));
    }
    return true;
}

/* If two writers add the same run at once, there are two entries. Readers treat them as one. */
static bool add(struct pd_store *store, struct pd_new_entry *entries, size_t count, struct pd_error *error) {
    numbers ids = {0};
    numbers found = {0};
    for (size_t i = 0; i < count; i++) {
        PD_PUSH(ids, entries[i].entry.id);
    }
    bool done = select_of_entries(store, "id", ids.items, count, &found, error);
    struct pd_table known = {0};
    PD_EACH (id, found) {
        pd_table_set(&known, pd_key_of_number(*id, 0), 0);
    }
    pd_buffer new_entries = {0};
    pd_buffer new_rows = {0};
    for (size_t i = 0; done && i < count; i++) {
        entries[i].was_added = pd_table_find(&known, pd_key_of_number(entries[i].entry.id, 0)) == PD_NONE;
        if (entries[i].was_added) {
            done = put_entry(&new_entries, &new_rows, &entries[i], error);
        }
    }
    done = done && pd_clickhouse_insert(client_of(store), ROWS, pd_buffer_text(&new_rows), error) &&
           pd_clickhouse_insert(client_of(store), RUNS, pd_buffer_text(&new_entries), error);
    PD_RELEASE(new_rows);
    PD_RELEASE(new_entries);
    pd_table_release(&known);
    PD_RELEASE(found);
    PD_RELEASE(ids);
    return done;
}

struct visitor {
    pd_entry_visitor *of_entry;
    pd_row_visitor *of_row;
    pd_stack_visitor *of_stack;
    void *context;
};

static bool take_entry(void *context, struct pd_wire *wire, struct pd_error *error) {
    (void)error;
    const struct visitor *visitor = context;
    struct pd_entry entry;
    for (size_t i = 0; i < PD_ENTRY_NUMBERS; i++) {
        *pd_entry_number(&entry, i) = pd_wire_u64(wire);
    }
    for (size_t i = 0; i < PD_ENTRY_TEXTS; i++) {
        *pd_entry_text(&entry, i) = pd_wire_text(wire);
    }
    visitor->of_entry(visitor->context, &entry);
    return true;
}

static bool list(struct pd_store *store, const char *condition, pd_entry_visitor *visit, void *context,
                 struct pd_error *error) {
    char *query = pd_format("SELECT " PD_ENTRY_COLUMNS " FROM " RUNS " WHERE %s", condition);
    struct visitor visitor = {.of_entry = visit, .context = context};
    struct pd_clickhouse_select select = {PD_ENTRY_COLUMNS, "uuuuuuuuuussssss", query, NULL, take_entry, &visitor};
    bool done = pd_clickhouse_select(client_of(store), select, error);
    free(query);
    return done;
}

static void add_rows_of_parts(pd_buffer *sql, const struct pd_part_address *parts, size_t count) {
    numbers localities = {0};
    numbers wanted = {0};
    for (size_t i = 0; i < count; i++) {
        PD_PUSH(localities, parts[i].locality);
        PD_PUSH(wanted, parts[i].part);
    }
    add_list(sql, " FROM " ROWS " WHERE locality", localities.items, count);
    add_list(sql, " AND part", wanted.items, count);
    PD_RELEASE(wanted);
    PD_RELEASE(localities);
}

struct fetching {
    struct pd_table places; /* by part */
    pd_buffer *rows;
};

static bool take_row_of_part(void *context, struct pd_wire *wire, struct pd_error *error) {
    const struct fetching *fetching = context;
    pd_id place = pd_table_find(&fetching->places, pd_key_of_number(pd_wire_u64(wire), 0));
    pd_wire_u64(wire);
    if (place != PD_NONE) {
        pd_buffer_add(&fetching->rows[place], wire->rest);
    }
    return place != PD_NONE || pd_fail(error, "the server's answer holds a row that was not asked for");
}

static bool fetch(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_buffer *rows,
                  struct pd_error *error) {
    struct fetching fetching = {.rows = rows};
    for (size_t i = 0; i < count; i++) {
        pd_table_intern(&fetching.places, pd_key_of_number(parts[i].part, 0), i);
    }
    pd_buffer sql = {0};
    pd_buffer_format(&sql, "SELECT part, position, key, figures");
    add_rows_of_parts(&sql, parts, count);
    struct pd_clickhouse_select select = {
        "part, position, key, figures", "uusa", pd_buffer_string(&sql), "part, position", take_row_of_part, &fetching};
    bool done = pd_clickhouse_select(client_of(store), select, error);
    for (size_t i = 0; i < count; i++) {
        pd_id first = pd_table_find(&fetching.places, pd_key_of_number(parts[i].part, 0));
        if (first != i) {
            pd_buffer_add(&rows[i], pd_buffer_text(&rows[first]));
        }
    }
    PD_RELEASE(sql);
    pd_table_release(&fetching.places);
    return done;
}

static bool take_sum(void *context, struct pd_wire *wire, struct pd_error *error) {
    const struct visitor *visitor = context;
    struct pd_stored_row row = pd_wire_row(wire);
    row.count = pd_wire_u64(wire);
    return visitor->of_row(visitor->context, row, error);
}

/* A row must come after the rows that it refers to. That holds within each run, so it also holds when the sums are
 * sorted by their lowest position in any run. */
static bool add_up(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_row_visitor *visit,
                   void *context, struct pd_error *error) {
    struct visitor visitor = {.of_row = visit, .context = context};
    bool done = true;
    for (size_t first = 0; done && first < count; first += MOST_LISTED) {
        pd_buffer sql = {0};
        pd_buffer_format(&sql, "SELECT key, sumForEach(figures) AS sums, count() AS terms, min(position) AS place");
        add_rows_of_parts(&sql, parts + first, batch_size(count, first));
        pd_buffer_format(&sql, " GROUP BY key");
        struct pd_clickhouse_select select = {
            "key, sums, terms, place", "sauu", pd_buffer_string(&sql), "place, key", take_sum, &visitor};
        done = pd_clickhouse_select(client_of(store), select, error);
        PD_RELEASE(sql);
    }
    return done;
}

/* The server deletes in the background. */
static bool wait_for_deletions(struct pd_store *store, const char *table, struct pd_error *error) {
    char *query = pd_format("SELECT toUInt64(1) AS found FROM system.mutations WHERE database = currentDatabase() AND"
                            " table = '%s' AND is_done = 0",
                            table);
    numbers pending = {0};
    bool done = select_numbers(store, query, &pending, error);
    for (size_t polls = 0; done && pending.count; polls++) {
        usleep(POLL_MICROSECONDS);
        pending.count = 0;
        done = ((double)polls * POLL_MICROSECONDS * 1e3 < client_of(store)->timeout_ns ||
                pd_fail(error, "the server is still deleting, and will continue in the background; to wait longer, "
                               "raise --fetch-timeout")) &&
               select_numbers(store, query, &pending, error);
    }
    PD_RELEASE(pending);
    free(query);
    return done;
}

static bool delete_listed(struct pd_store *store, const char *table, const char *column, const uint64_t *items,
                          size_t count, struct pd_error *error) {
    bool done = true;
    for (size_t first = 0; done && first < count; first += MOST_LISTED) {
        pd_buffer sql = {0};
        pd_buffer_format(&sql, "ALTER TABLE %s DELETE WHERE ", table);
        add_list(&sql, column, items + first, batch_size(count, first));
        done = pd_clickhouse_execute(client_of(store), pd_buffer_string(&sql), NULL, error);
        PD_RELEASE(sql);
    }
    return done && wait_for_deletions(store, table, error);
}

static bool remove_entries(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error) {
    /* Also delete rows that are over a day old and have no entry. They were left by a writer that was killed. */
    char *orphans = pd_format("SELECT part AS found FROM " ROWS " WHERE position = 0 AND part < %" PRIu64
                              " AND part NOT IN (SELECT " ENTRY_PARTS " FROM " RUNS ")",
                              first_part_number(1));
    numbers parts = {0};
    bool done = select_numbers(store, orphans, &parts, error) &&
                select_of_entries(store, ENTRY_PARTS, ids, count, &parts, error) &&
                delete_listed(store, RUNS, "id", ids, count, error) &&
                delete_listed(store, ROWS, "part", parts.items, parts.count, error);
    PD_RELEASE(parts);
    free(orphans);
    return done;
}

static bool take_stack(void *context, struct pd_wire *wire, struct pd_error *error) {
    const struct visitor *visitor = context;
    struct pd_text run = pd_wire_text(wire);
    struct pd_text stack = pd_wire_text(wire);
    double value = pd_wire_double(wire);
    return visitor->of_stack(visitor->context, run, stack, value, error);
}

static bool query(struct pd_store *store, const char *own, pd_stack_visitor *visit, void *context,
                  struct pd_error *error) {
    char *describe = pd_format("DESCRIBE (SELECT stack FROM (\n%s\n)) FORMAT TabSeparated", own);
    pd_buffer type = {0};
    bool done = pd_clickhouse_execute(client_of(store), describe, &type, error);
    /* The casts refuse a NULL. */
    char *sql = pd_format("SELECT CAST(toString(run) AS String) AS run_name, CAST(%s AS String) AS frames,"
                          " sum(CAST(value AS Float64)) AS cost FROM (\n%s\n) GROUP BY run_name, frames",
                          pd_text_contains(pd_buffer_text(&type), "Array(")
                              ? "arrayStringConcat(arrayMap(frame -> replaceAll(frame, ';', ':'), stack), ';')"
                              : "stack",
                          own);
    struct visitor visitor = {.of_stack = visit, .context = context};
    struct pd_clickhouse_select select = {"run_name, frames, cost", "ssf",      sql,
                                          "run_name, frames",       take_stack, &visitor};
    done = done && pd_clickhouse_select(client_of(store), select, error);
    free(sql);
    PD_RELEASE(type);
    free(describe);
    return done;
}

static void close_server(struct pd_store *store) {
    pd_clickhouse_release(&((struct server_store *)store)->client);
    free(store);
}

/* Checks for the database first: a user who may create tables may still be refused CREATE DATABASE IF NOT EXISTS. */
static bool create_schema(struct server_store *server, struct pd_error *error) {
    struct pd_clickhouse *client = &server->client;
    char *search = pd_format("SELECT toUInt64(1) AS found FROM system.databases WHERE name = '%s'", client->database);
    char *create = pd_format("CREATE DATABASE IF NOT EXISTS `%s`", client->database);
    numbers found = {0};
    bool done = select_numbers(&server->store, search, &found, error) &&
                (found.count || pd_clickhouse_execute(client, create, NULL, error));
    client->uses_database = true;
    for (size_t i = 0; done && i < PD_COUNT_OF(SCHEMA); i++) {
        done = pd_clickhouse_execute(client, SCHEMA[i], NULL, error);
    }
    PD_RELEASE(found);
    free(create);
    free(search);
    return done;
}

static bool find_schema(struct server_store *server, enum pd_store_use use, struct pd_error *error) {
    char *search = pd_format("SELECT toUInt64(name = '" RUNS "') AS found FROM system.tables WHERE database = '%s' AND"
                             " name LIKE 'profdiff_v%%_runs'",
                             server->client.database);
    numbers are_ours = {0};
    bool done = select_numbers(&server->store, search, &are_ours, error);
    PD_EACH (is_ours, are_ours) {
        done = done &&
               (*is_ours || pd_fail(error, "the store was created by a newer profdiff; upgrade profdiff to use it"));
    }
    if (done && !are_ours.count) {
        done = use == PD_STORE_TO_ADD ? create_schema(server, error)
                                      : pd_fail(error, "there is no store in this database; 'profdiff store add' makes "
                                                       "one, and --store-query reads tables of your own");
    }
    PD_RELEASE(are_ours);
    free(search);
    return done;
}

struct pd_store *pd_clickhouse_open(const char *place, const struct pd_store_settings *settings, enum pd_store_use use,
                                    struct pd_error *error) {
    static const struct pd_backend BACKEND = {add,   list,         fetch,     add_up, remove_entries,
                                              query, close_server, "unhex('", "')",   "position"};
    struct server_store *server = PD_NEW(struct server_store, 1);
    server->store = (struct pd_store){&BACKEND, pd_format("%s", place)};
    bool done = pd_clickhouse_init(&server->client, place, settings->limits.timeout_ns, error) &&
                (use == PD_STORE_TO_QUERY || find_schema(server, use, error) ||
                 pd_fail(error, "%s: %s", place, error->message));
    server->client.uses_database = true;
    if (!done) {
        pd_store_close(&server->store);
    }
    return done ? &server->store : NULL;
}
