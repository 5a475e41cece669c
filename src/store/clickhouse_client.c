#include "store/clickhouse_client.h"

#include <ctype.h>

#include "input/download.h"
#include "input/http.h"

static const double DEFAULT_TIMEOUT_NS = 300e9;
static const char NOT_CLICKHOUSE[] = "the answer does not come from ClickHouse; check the host and port";

/* A user's settings on the server may allow partial results when a limit is reached. These settings forbid that. They
 * are the server's defaults, so even a user who may not change settings can ask for them. */
#define NO_PARTIAL_RESULTS                                                                                             \
    "read_overflow_mode=throw&timeout_overflow_mode=throw&group_by_overflow_mode=throw&sort_overflow_mode=throw&"      \
    "set_overflow_mode=throw&join_overflow_mode=throw&distinct_overflow_mode=throw&result_overflow_mode=throw"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static bool is_made_of(struct pd_text text, const char *punctuation) {
    for (size_t i = 0; i < text.size; i++) {
        if (!isalnum((unsigned char)text.data[i]) && !strchr(punctuation, text.data[i])) {
            return false;
        }
    }
    return true;
}

bool pd_clickhouse_init(struct pd_clickhouse *client, const char *place, double timeout_ns, struct pd_error *error) {
    *client = (struct pd_clickhouse){.timeout_ns = timeout_ns > 0 ? timeout_ns : DEFAULT_TIMEOUT_NS,
                                     .password = variable("CLICKHOUSE_PASSWORD")};
    struct pd_text server = pd_address_server(place);
    struct pd_text database = pd_text_of(pd_text_end(server));
    struct pd_text user = pd_text_of(variable("CLICKHOUSE_USER"));
    bool names_user = pd_text_split_last(server, "@", &user, &server);
    pd_text_drop_prefix(&database, "/");
    pd_text_drop_suffix(&database, "/");
    if ((names_user && pd_text_contains(user, ":")) || !server.size || !is_made_of(server, "-_.:[]") ||
        !is_made_of(database, "-_")) {
        return pd_fail(error, "expected the store as clickhouse://[USER@]HOST[:PORT][/DATABASE]; a password belongs in "
                              "$CLICKHOUSE_PASSWORD or ~/.netrc");
    }
    bool has_tls = pd_text_starts(pd_text_of(place), "clickhouses:");
    bool has_port = pd_text_contains(server, ":") && !pd_text_ends(server, "]");
    const char *usual_port = has_tls ? ":8443" : ":8123";
    client->url =
        pd_format("http%s://%.*s%s/", has_tls ? "s" : "", (int)server.size, server.data, has_port ? "" : usual_port);
    client->database = pd_text_copy(database.size ? database : pd_text_of("default"));
    client->user = user.size ? pd_text_copy(user) : client->password ? pd_format("default") : NULL;
    return true;
}

void pd_clickhouse_release(struct pd_clickhouse *client) {
    free(client->url);
    free(client->database);
    free(client->user);
}

/* The caller has set the request's body and receiver. This sets the rest. */
static bool send(const struct pd_clickhouse *client, const char *parameters, struct pd_http_request request,
                 struct pd_error *error) {
    char *url = pd_format("%s?%s%s%s", client->url, parameters, client->uses_database ? "&database=" : "",
                          client->uses_database ? client->database : "");
    request.url = url;
    request.user = client->user;
    request.password = client->password;
    request.timeout_ns = client->timeout_ns;
    struct pd_http_answer answer;
    bool is_whole = pd_http_send(&request, &answer, error);
    free(answer.location);
    free(url);
    /* Newer servers refuse a password with status 403 and code 516. */
    if (is_whole && (answer.status == 401 || pd_text_starts(pd_text_of(answer.excerpt), "Code: 516"))) {
        return pd_fail(error, "the server refuses the user or the password; they come from $CLICKHOUSE_USER and "
                              "$CLICKHOUSE_PASSWORD, or from ~/.netrc");
    }
    return is_whole && (answer.status == 200 ||
                        pd_fail(error, "the server answers with status %ld: %s", answer.status, answer.excerpt));
}

/* A server that fails in the middle of an answer appends its error to the data. Reports that error if there is one, or
 * else `otherwise`. */
static bool fail_with_text(struct pd_text answer, const char *otherwise, struct pd_error *error) {
    struct pd_text message;
    if (!pd_text_split(answer, "Code: ", NULL, &message) || !pd_text_contains(message, "Exception")) {
        return pd_fail(error, "%s", otherwise);
    }
    pd_text_split(message, "\n", &message, NULL);
    return pd_fail(error, "the server failed while it answered: Code: %.*s", (int)pd_text_first(message, 500).size,
                   message.data);
}

static bool keep_text(void *context, struct pd_text piece, struct pd_error *error) {
    enum { MOST_BYTES = 1 << 20 };
    pd_buffer_add(context, piece);
    return ((pd_buffer *)context)->count <= MOST_BYTES || pd_fail(error, "%s", NOT_CLICKHOUSE);
}

static bool send_for_nothing(const struct pd_clickhouse *client, const char *parameters, struct pd_text body,
                             struct pd_error *error) {
    pd_buffer answer = {0};
    bool done = send(client, parameters,
                     (struct pd_http_request){.body = body, .receive = keep_text, .context = &answer}, error) &&
                (!answer.count || fail_with_text(pd_buffer_text(&answer), NOT_CLICKHOUSE, error));
    PD_RELEASE(answer);
    return done;
}

bool pd_clickhouse_execute(const struct pd_clickhouse *client, const char *sql, pd_buffer *answer,
                           struct pd_error *error) {
    struct pd_http_request request = {.body = pd_text_of(sql), .receive = keep_text, .context = answer};
    return answer ? send(client, "wait_end_of_query=1", request, error)
                  : send_for_nothing(client, "wait_end_of_query=1", request.body, error);
}

bool pd_clickhouse_insert(const struct pd_clickhouse *client, const char *table, struct pd_text rows,
                          struct pd_error *error) {
    char *parameters = pd_format("query=INSERT+INTO+%s+FORMAT+RowBinary", table);
    bool done = !rows.size || send_for_nothing(client, parameters, rows, error);
    free(parameters);
    return done;
}

/* RowBinary has no end marker, so a truncated answer could pass as complete. To detect that, each row starts with
 * ROW_MARK, and an extra row with END_MARK is sorted last. */
enum { ROW_MARK = 1, END_MARK = 2, TAIL_SIZE = 4096 };

struct selection {
    struct pd_clickhouse_select select;
    pd_buffer pending; /* the bytes that are not yet a whole row */
    pd_buffer tail;    /* the last bytes received, kept because an error message may start inside a row */
};

static void drop_start(pd_buffer *buffer, size_t kept) {
    if (kept < buffer->count) {
        memmove(buffer->items, buffer->items + buffer->count - kept, kept);
        buffer->count = kept;
    }
}

/* Takes one row's bytes off the wire. Its mark has already been taken. */
static struct pd_text take_columns(struct pd_wire *wire, const char *types) {
    const char *start = wire->rest.data;
    for (; *types; types++) {
        uint64_t count = *types == 's' || *types == 'a' ? pd_wire_count(wire) & UINT32_MAX : 1;
        pd_wire_bytes(wire, count * (*types == 's' ? 1 : sizeof(uint64_t)));
    }
    return pd_text_between(start, wire->rest.data);
}

static bool take_rows(void *context, struct pd_text piece, struct pd_error *error) {
    struct selection *selection = context;
    const struct pd_clickhouse_select *select = &selection->select;
    drop_start(&selection->tail, TAIL_SIZE);
    pd_buffer_add(&selection->tail, piece);
    pd_buffer_add(&selection->pending, piece);
    struct pd_text tail = pd_buffer_text(&selection->tail);
    struct pd_text rest = pd_buffer_text(&selection->pending);
    while (rest.size && rest.data[0] == ROW_MARK) {
        struct pd_wire wire = {pd_text_after(rest, 1)};
        struct pd_wire row = {take_columns(&wire, select->types)};
        if (wire.is_short) {
            break;
        }
        if (!select->take_row(select->context, &row, error)) {
            return fail_with_text(tail, error->message, error);
        }
        rest = wire.rest;
    }
    bool is_runaway = rest.size > TAIL_SIZE && rest.data[0] != ROW_MARK;
    drop_start(&selection->pending, rest.size);
    return !is_runaway || fail_with_text(tail, NOT_CLICKHOUSE, error);
}

static bool is_end(struct pd_text rest, const char *types) {
    struct pd_wire wire = {pd_text_after(rest, 1)};
    take_columns(&wire, types);
    return rest.size && rest.data[0] == END_MARK && !wire.is_short && !wire.rest.size;
}

static const char *blank_of(char type) {
    return type == 'u' ? "toUInt64(0)" : type == 'f' ? "toFloat64(0)" : type == 's' ? "''" : "emptyArrayFloat64()";
}

bool pd_clickhouse_select(const struct pd_clickhouse *client, struct pd_clickhouse_select select,
                          struct pd_error *error) {
    pd_buffer sql = {0};
    pd_buffer_format(&sql,
                     "SELECT mark, %s FROM (SELECT toUInt8(%d) AS mark, %s FROM (%s) UNION ALL SELECT toUInt8(%d)",
                     select.columns, ROW_MARK, select.columns, select.query, END_MARK);
    for (size_t i = 0; select.types[i]; i++) {
        pd_buffer_format(&sql, ", %s AS blank_%zu", blank_of(select.types[i]), i);
    }
    pd_buffer_format(&sql, ") ORDER BY mark%s%s FORMAT RowBinary", select.order ? ", " : "",
                     select.order ? select.order : "");
    struct selection selection = {select};
    struct pd_http_request request = {.body = pd_buffer_text(&sql), .receive = take_rows, .context = &selection};
    bool done = send(client, NO_PARTIAL_RESULTS, request, error) &&
                (is_end(pd_buffer_text(&selection.pending), select.types) ||
                 fail_with_text(pd_buffer_text(&selection.tail),
                                "the answer is cut short, or does not come from ClickHouse", error));
    PD_RELEASE(selection.pending);
    PD_RELEASE(selection.tail);
    PD_RELEASE(sql);
    return done;
}
