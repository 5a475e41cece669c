/* Statements for a ClickHouse server, over its HTTP interface. Any thread may send one. */
#ifndef PD_CLICKHOUSE_CLIENT_H
#define PD_CLICKHOUSE_CLIENT_H

#include "store/wire.h"

struct pd_clickhouse {
    char *url; /* of the server */
    char *database;
    char *user; /* this and `password` may be NULL */
    const char *password;
    double timeout_ns;
    bool uses_database; /* set it once the database is known to exist */
};

/* `place` is clickhouse[s]://[USER@]HOST[:PORT][/DATABASE]. Errors do not repeat it, as it may hold a password.
 * Release the client even after a failure. */
PD_MUST_CHECK bool pd_clickhouse_init(struct pd_clickhouse *client, const char *place, double timeout_ns,
                                      struct pd_error *error);
void pd_clickhouse_release(struct pd_clickhouse *client);

/* Appends the answer's text to `answer`. If that is NULL, any answer is an error. */
PD_MUST_CHECK bool pd_clickhouse_execute(const struct pd_clickhouse *client, const char *sql, pd_buffer *answer,
                                         struct pd_error *error);

/* `rows` are in RowBinary, with all of the table's columns. */
PD_MUST_CHECK bool pd_clickhouse_insert(const struct pd_clickhouse *client, const char *table, struct pd_text rows,
                                        struct pd_error *error);

struct pd_clickhouse_select {
    const char *columns; /* the columns to take from `query`, separated by commas */
    const char *types;   /* a letter for each: u for UInt64, f for Float64, s for String, a for Array(Float64) */
    const char *query;
    const char *order; /* the columns to sort by, or NULL */

    bool (*take_row)(void *context, struct pd_wire *row, struct pd_error *error);
    void *context;
};

/* Succeeds only if all rows were received. */
PD_MUST_CHECK bool pd_clickhouse_select(const struct pd_clickhouse *client, struct pd_clickhouse_select select,
                                        struct pd_error *error);

#endif
