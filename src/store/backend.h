/* The interface that each kind of database implements. store/store.h has the contracts. Errors from these functions do
 * not name the store, since store.c adds that. */
#ifndef PD_STORE_BACKEND_H
#define PD_STORE_BACKEND_H

#include "store/store.h"

struct pd_backend {
    bool (*add)(struct pd_store *store, struct pd_new_entry *entries, size_t count, struct pd_error *error);
    bool (*list)(struct pd_store *store, const char *condition, pd_entry_visitor *visit, void *context,
                 struct pd_error *error);

    /* Gives each part's rows in its own buffer, which starts empty. */
    bool (*fetch)(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_buffer *rows,
                  struct pd_error *error);

    /* Like pd_store_read, but the server adds the rows up. NULL for a file. */
    bool (*add_up)(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_row_visitor *visit,
                   void *context, struct pd_error *error);

    bool (*remove)(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error);
    bool (*query)(struct pd_store *store, const char *sql, pd_stack_visitor *visit, void *context,
                  struct pd_error *error);
    void (*close)(struct pd_store *store);

    /* The database's dialect of SQL. */
    const char *before_hex, *after_hex; /* the SQL that goes around hexadecimal digits to decode them into text */
    const char *search_function;        /* the SQL function that gives the position of a substring, or 0 */
};

/* The first member of a back end's own struct. */
struct pd_store {
    const struct pd_backend *backend;
    char *name;
    struct pd_read_ahead *ahead[2]; /* [0] without lines, [1] with them; NULL until pd_store_expect */
};

struct pd_store *pd_sqlite_open(const char *path, enum pd_store_use use, struct pd_error *error);
struct pd_store *pd_clickhouse_open(const char *place, const struct pd_store_settings *settings, enum pd_store_use use,
                                    struct pd_error *error);

/* Both back ends keep entries in a table with these columns. */
#define PD_ENTRY_COLUMNS                                                                                               \
    "id, run, class, time, batch, has_edits, costs_part, times_part, line_costs_part, line_times_part, commit_id, "    \
    "host, tags, name, format, facts"

#endif
