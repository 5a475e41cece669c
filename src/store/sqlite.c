/* A store in one SQLite file. It uses the default rollback journal, so between writes the store is a single file that
 * can be copied. */
#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "base/library.h"
#include "input/files_read.h"
#include "store/backend.h"

enum { APPLICATION_ID = 0x70646966, SCHEMA_VERSION = 1, MOST_WAIT_MS = 5 * 60 * 1000 };

static const char SCHEMA[] =
    "CREATE TABLE runs (id INTEGER NOT NULL UNIQUE, run INTEGER NOT NULL, class INTEGER NOT NULL,"
    " time INTEGER NOT NULL, batch INTEGER NOT NULL, has_edits INTEGER NOT NULL, costs_part INTEGER NOT NULL,"
    " times_part INTEGER NOT NULL, line_costs_part INTEGER NOT NULL, line_times_part INTEGER NOT NULL,"
    " commit_id TEXT NOT NULL, host TEXT NOT NULL, tags TEXT NOT NULL, name TEXT NOT NULL, format TEXT NOT NULL,"
    " facts BLOB NOT NULL);"
    "CREATE INDEX runs_by_commit ON runs (commit_id);"
    "CREATE INDEX runs_by_batch ON runs (batch);"
    /* AUTOINCREMENT never reuses an id, so a slow reader cannot get another run's rows. */
    "CREATE TABLE parts (id INTEGER PRIMARY KEY AUTOINCREMENT, zstd_rows BLOB NOT NULL);";

// clang-format off
#define FUNCTIONS(X) \
    X(open_v2) X(close) X(busy_timeout) X(exec) X(errmsg) X(errcode) X(system_errno) X(prepare_v2) X(step) X(finalize) \
    X(bind_int64) X(bind_blob64) X(bind_text64) X(column_int64) X(column_double) X(column_blob) X(column_bytes) \
    X(last_insert_rowid)
// clang-format on
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define DECLARE(name) __typeof__(sqlite3_##name) *name;
#define LIST(name) {"sqlite3_" #name, &sqlite.name},

static struct { FUNCTIONS(DECLARE) } sqlite;

struct file_store {
    struct pd_store store;
    sqlite3 *database;
    pthread_mutex_t lock; /* among the threads that read parts */
    bool is_blank;        /* the file has no tables yet */
};

static sqlite3 *database_of(struct pd_store *store) {
    return ((struct file_store *)store)->database;
}

static bool explain(sqlite3 *database, struct pd_error *error) {
    int code = sqlite.errcode(database);
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite.system_errno(database) : 0;
    return pd_fail(error, "%s%s%s", sqlite.errmsg(database), cause ? ": " : "", cause ? strerror(cause) : "");
}

static bool execute(sqlite3 *database, const char *sql, struct pd_error *error) {
    return sqlite.exec(database, sql, NULL, NULL, NULL) == SQLITE_OK || explain(database, error);
}

static bool end_transaction(sqlite3 *database, bool is_good, struct pd_error *error) {
    if (is_good && execute(database, "COMMIT", error)) {
        return true;
    }
    sqlite.exec(database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

/* One statement. After a failure, it gives no more rows and `finish` fails. */
struct statement {
    sqlite3 *database;
    sqlite3_stmt *handle;
    int code;
};

static struct statement prepare(sqlite3 *database, const char *sql) {
    struct statement statement = {database};
    statement.code = sqlite.prepare_v2(database, sql, -1, &statement.handle, NULL);
    return statement;
}

static struct statement prepare_for(sqlite3 *database, const char *sql, uint64_t number) {
    struct statement statement = prepare(database, sql);
    sqlite.bind_int64(statement.handle, 1, (int64_t)number);
    return statement;
}

static bool next_row(struct statement *statement) {
    if (statement->code == SQLITE_OK || statement->code == SQLITE_ROW) {
        statement->code = sqlite.step(statement->handle);
    }
    return statement->code == SQLITE_ROW;
}

static bool finish(struct statement *statement, struct pd_error *error) {
    if (statement->code == SQLITE_OK) {
        next_row(statement);
    }
    bool done = statement->code == SQLITE_ROW || statement->code == SQLITE_DONE || explain(statement->database, error);
    sqlite.finalize(statement->handle);
    return done;
}

static struct pd_text column_text(const struct statement *statement, int column) {
    const char *bytes = sqlite.column_blob(statement->handle, column);
    return (struct pd_text){bytes, (size_t)sqlite.column_bytes(statement->handle, column)};
}

static void bind_bytes(struct statement *statement, int position, struct pd_text bytes, bool is_text) {
    const char *data = bytes.size ? bytes.data : "";
    if (statement->code == SQLITE_OK) {
        statement->code =
            is_text ? sqlite.bind_text64(statement->handle, position, data, bytes.size, SQLITE_STATIC, SQLITE_UTF8)
                    : sqlite.bind_blob64(statement->handle, position, data, bytes.size, SQLITE_STATIC);
    }
}

static bool add_part(sqlite3 *database, struct pd_text rows, uint64_t *part, struct pd_error *error) {
    pd_buffer packed = {0};
    pd_wire_compress(&packed, rows);
    struct statement insert = prepare(database, "INSERT INTO parts (zstd_rows) VALUES (?)");
    bind_bytes(&insert, 1, pd_buffer_text(&packed), false);
    bool done = finish(&insert, error);
    *part = (uint64_t)sqlite.last_insert_rowid(database);
    PD_RELEASE(packed);
    return done;
}

static bool add_entry(sqlite3 *database, struct pd_new_entry *added, struct pd_error *error) {
    struct pd_entry *entry = &added->entry;
    struct statement search = prepare_for(database, "SELECT 1 FROM runs WHERE id = ?", entry->id);
    added->was_added = !next_row(&search);
    bool done = finish(&search, error);
    for (size_t part = 0; done && added->was_added && part < PD_PART_COUNT; part++) {
        done = !added->rows[part].size || add_part(database, added->rows[part], &entry->parts[part], error);
    }
    if (!done || !added->was_added) {
        return done;
    }
    struct statement insert =
        prepare(database, "INSERT INTO runs (" PD_ENTRY_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)");
    for (int i = 0; i < PD_ENTRY_NUMBERS; i++) {
        sqlite.bind_int64(insert.handle, 1 + i, (int64_t)*pd_entry_number(entry, i));
    }
    for (int i = 0; i < PD_ENTRY_TEXTS; i++) {
        struct pd_text *text = pd_entry_text(entry, i);
        bind_bytes(&insert, 1 + PD_ENTRY_NUMBERS + i, *text, text != &entry->facts);
    }
    return finish(&insert, error);
}

static bool add(struct pd_store *store, struct pd_new_entry *entries, size_t count, struct pd_error *error) {
    bool done = execute(database_of(store), "BEGIN IMMEDIATE", error);
    for (size_t i = 0; done && i < count; i++) {
        done = add_entry(database_of(store), &entries[i], error);
    }
    return end_transaction(database_of(store), done, error);
}

static bool list(struct pd_store *store, const char *condition, pd_entry_visitor *visit, void *context,
                 struct pd_error *error) {
    if (((struct file_store *)store)->is_blank) {
        return true;
    }
    char *sql = pd_format("SELECT " PD_ENTRY_COLUMNS " FROM runs WHERE %s", condition);
    struct statement select = prepare(database_of(store), sql);
    while (next_row(&select)) {
        struct pd_entry entry;
        for (int i = 0; i < PD_ENTRY_NUMBERS; i++) {
            *pd_entry_number(&entry, i) = (uint64_t)sqlite.column_int64(select.handle, i);
        }
        for (int i = 0; i < PD_ENTRY_TEXTS; i++) {
            *pd_entry_text(&entry, i) = column_text(&select, PD_ENTRY_NUMBERS + i);
        }
        visit(context, &entry);
    }
    free(sql);
    return finish(&select, error);
}

static bool fetch_part(struct file_store *file, uint64_t part, pd_buffer *packed, struct pd_error *error) {
    pthread_mutex_lock(&file->lock);
    struct statement select = prepare_for(file->database, "SELECT zstd_rows FROM parts WHERE id = ?", part);
    packed->count = 0;
    bool exists = next_row(&select);
    if (exists) {
        pd_buffer_add(packed, column_text(&select, 0));
    }
    bool done = finish(&select, error) && (exists || pd_fail(error, "the run was removed while it was being read"));
    pthread_mutex_unlock(&file->lock);
    return done;
}

static bool fetch(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_buffer *rows,
                  struct pd_error *error) {
    pd_buffer packed = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = fetch_part((struct file_store *)store, parts[i].part, &packed, error) &&
               (pd_wire_decompress(&rows[i], pd_buffer_text(&packed)) ||
                pd_fail(error, "the run is damaged: its checksum is wrong"));
    }
    PD_RELEASE(packed);
    return done;
}

static bool remove_entries(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error) {
    static const char *const STEPS[] = {
        "DELETE FROM parts WHERE id IN (SELECT parts.id FROM runs, parts WHERE runs.id = ?"
        " AND parts.id IN (costs_part, times_part, line_costs_part, line_times_part))",
        "DELETE FROM runs WHERE id = ?"};
    bool done = execute(database_of(store), "BEGIN IMMEDIATE", error);
    for (size_t i = 0; done && i < count * PD_COUNT_OF(STEPS); i++) {
        struct statement step = prepare_for(database_of(store), STEPS[i % 2], ids[i / 2]);
        done = finish(&step, error);
    }
    return end_transaction(database_of(store), done, error);
}

static bool query(struct pd_store *store, const char *own, pd_stack_visitor *visit, void *context,
                  struct pd_error *error) {
    /* Check the value's type, because SQLite would silently count text as 0. */
    char *sql = pd_format("SELECT run, stack, total(value), min(typeof(value) IN ('integer', 'real') AND run NOT NULL"
                          " AND stack NOT NULL) FROM (\n%s\n) GROUP BY run, stack ORDER BY run, stack",
                          own);
    struct statement select = prepare(database_of(store), sql);
    bool done = true;
    while (done && next_row(&select)) {
        struct pd_text stack = column_text(&select, 1);
        done = sqlite.column_int64(select.handle, 3)
                   ? visit(context, column_text(&select, 0), stack, sqlite.column_double(select.handle, 2), error)
                   : pd_fail(error, "a row with the stack '%.*s' holds a NULL, or a value that is not a number",
                             PD_SHOW(stack));
    }
    free(sql);
    return finish(&select, error) && done;
}

static void close_file(struct pd_store *store) {
    sqlite.close(database_of(store));
    free(store);
}

static bool check_schema(struct file_store *file, struct pd_error *error) {
    struct statement select =
        prepare(file->database, "SELECT application_id, user_version, (SELECT count(*) FROM"
                                " sqlite_master) FROM pragma_application_id, pragma_user_version");
    next_row(&select);
    int64_t application = sqlite.column_int64(select.handle, 0);
    int64_t version = sqlite.column_int64(select.handle, 1);
    file->is_blank = !application && !sqlite.column_int64(select.handle, 2);
    if (!finish(&select, error)) {
        return false;
    }
    if (!file->is_blank && application != APPLICATION_ID) {
        return pd_fail(error, "this database is not a profdiff store; to read your own tables, use --store-query");
    }
    return version <= SCHEMA_VERSION ||
           pd_fail(error, "its schema has version %lld, and this profdiff knows only up to %d; use a newer one",
                   (long long)version, SCHEMA_VERSION);
}

/* Another writer may be creating the schema at the same time, so this checks again inside the transaction. */
static bool create_schema(struct file_store *file, struct pd_error *error) {
    char *sql =
        pd_format("%sPRAGMA application_id = %d; PRAGMA user_version = %d", SCHEMA, APPLICATION_ID, SCHEMA_VERSION);
    bool done = execute(file->database, "PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE", error) &&
                check_schema(file, error) && (!file->is_blank || execute(file->database, sql, error));
    free(sql);
    file->is_blank = false;
    return end_transaction(file->database, done, error);
}

static bool open_file(struct file_store *file, const char *path, enum pd_store_use use, struct pd_error *error) {
    struct stat status;
    if (use != PD_STORE_TO_ADD && stat(path, &status) != 0 && errno == ENOENT) {
        return pd_fail(error, "there is no such store; 'profdiff store add' makes one, and --store names another");
    }
    /* Even a reader opens the file for writing, since it may have to roll back a killed writer's transaction. Without
     * write permission, SQLite falls back to read-only. */
    int flags = use == PD_STORE_TO_QUERY ? SQLITE_OPEN_READONLY
                                         : SQLITE_OPEN_READWRITE | (use == PD_STORE_TO_ADD ? SQLITE_OPEN_CREATE : 0);
    /* The ./ makes SQLite treat special names such as :memory: as files. */
    char *plain_path = pd_format("%s%s", path[0] == '/' ? "" : "./", path);
    bool done = sqlite.open_v2(plain_path, &file->database, flags, NULL) == SQLITE_OK || explain(file->database, error);
    free(plain_path);
    pd_files_read_add(path);
    if (!done) {
        return false;
    }
    sqlite.busy_timeout(file->database, MOST_WAIT_MS);
    return use == PD_STORE_TO_QUERY ||
           (check_schema(file, error) && (use != PD_STORE_TO_ADD || !file->is_blank || create_schema(file, error)));
}

struct pd_store *pd_sqlite_open(const char *path, enum pd_store_use use, struct pd_error *error) {
    static const struct pd_library_function WANTED[] = {FUNCTIONS(LIST)};
    static const struct pd_backend BACKEND = {add,   list,       fetch,     NULL,         remove_entries,
                                              query, close_file, "CAST(x'", "' AS TEXT)", "instr"};
    if (!path[0]) {
        pd_error_set(error, "--store is empty; give a file or a clickhouse:// address");
        return NULL;
    }
    if (!pd_library_load("libsqlite3.so.0", "libsqlite3-0", WANTED, PD_COUNT_OF(WANTED), error)) {
        return NULL;
    }
    struct file_store *file = PD_NEW(struct file_store, 1);
    *file = (struct file_store){{&BACKEND, pd_format("%s", path)}, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (open_file(file, path, use, error)) {
        return &file->store;
    }
    pd_error_set(error, "%s: %s", path, error->message);
    pd_store_close(&file->store);
    return NULL;
}
