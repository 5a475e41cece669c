#include "store/own_query.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/number.h"
#include "store/catalog.h"
#include "store/times.h"

static bool add_value(pd_buffer *sql, const struct pd_store *store, struct pd_text key, struct pd_text value,
                      struct pd_error *error) {
    if (pd_text_is(key, "since") || pd_text_is(key, "until")) {
        int64_t time = 0;
        bool valid = pd_parse_time(value, &time, error);
        pd_buffer_format(sql, "%" PRId64, time);
        return valid;
    }
    char *typed = pd_text_copy(value);
    char *commit = pd_text_is(key, "commit") && value.size ? pd_stored_commit(typed, error) : NULL;
    pd_store_quote(store, sql, commit ? pd_text_of(commit) : value);
    free(commit);
    free(typed);
    return true;
}

static bool find_value(struct pd_text conditions, struct pd_text wanted, struct pd_text *value) {
    struct pd_text key;
    while (conditions.size) {
        if (pd_text_split(pd_take_condition(&conditions), "=", &key, value) && pd_text_equal(key, wanted)) {
            return true;
        }
    }
    return false;
}

/* The query must use every condition. If it ignored one, base and head could get the same runs. */
static bool check_all_are_used(const char *query, struct pd_text conditions, struct pd_error *error) {
    bool valid = true;
    while (valid && conditions.size) {
        struct pd_text condition = pd_take_condition(&conditions);
        struct pd_text key = condition;
        struct pd_text other;
        pd_text_split(condition, "=", &key, NULL);
        char *name = pd_format("{%.*s}", (int)key.size, key.data);
        valid = pd_check_condition(condition, error) &&
                (strstr(query, name) || pd_fail(error, "--store-query has no %s to take its value", name)) &&
                (!find_value(conditions, key, &other) || pd_fail(error, "the selector gives %s two values", name));
        free(name);
    }
    return valid;
}

static bool fill_in(pd_buffer *sql, const struct pd_store *store, const char *query, struct pd_text conditions,
                    struct pd_error *error) {
    struct pd_text rest = pd_text_trim(pd_text_of(query));
    pd_text_drop_suffix(&rest, ";");
    for (struct pd_text before; pd_text_split(rest, "{", &before, &rest);) {
        pd_buffer_add(sql, before);
        struct pd_text key = pd_leading_key(rest);
        struct pd_text value;
        bool is_name = key.size && pd_text_starts(pd_text_after(rest, key.size), "}");
        if (is_name && find_value(conditions, key, &value)) {
            rest = pd_text_after(rest, key.size + 1);
            if (pd_text_ends(before, "'") && pd_text_starts(rest, "'")) {
                return pd_fail(error, "write {%.*s} without quotes in --store-query", PD_SHOW(key));
            }
            if (!add_value(sql, store, key, value, error)) {
                return false;
            }
        } else if (is_name && !pd_is_digit(key.data[0])) {
            return pd_fail(error, "the selector has no value for {%.*s} in --store-query", PD_SHOW(key));
        } else {
            PD_PUSH(*sql, '{'); /* as in a regular expression */
        }
    }
    pd_buffer_add(sql, rest);
    return true;
}

struct gathering {
    pd_queried_runs *runs;
    size_t most_runs;
    pd_buffer name; /* of the last run */
    pd_buffer folded;
};

static void end_run(struct gathering *gathering) {
    if (gathering->folded.count) {
        pd_wire_compress(&PD_LAST(*gathering->runs).folded, pd_buffer_text(&gathering->folded));
    }
    gathering->folded.count = gathering->name.count = 0;
}

static bool add_stack(void *context, struct pd_text run, struct pd_text stack, double value, struct pd_error *error) {
    struct gathering *gathering = context;
    if (!gathering->runs->count || !pd_text_equal(run, pd_buffer_text(&gathering->name))) {
        end_run(gathering);
        if (gathering->runs->count == gathering->most_runs) {
            return pd_fail(error,
                           "the query gives more than %zu runs; group the rows into fewer runs, such as one for each "
                           "host and hour, or raise --store-runs",
                           gathering->most_runs);
        }
        PD_PUSH(*gathering->runs, (struct pd_queried_run){pd_text_copy(run)});
        pd_buffer_add(&gathering->name, run);
    }
    for (size_t i = 0; i < stack.size; i++) {
        PD_PUSH(gathering->folded, iscntrl((unsigned char)stack.data[i]) ? ' ' : stack.data[i]);
    }
    pd_buffer_format(&gathering->folded, " %.17g\n", value);
    return pd_is_sane_cost(value) ||
           pd_fail(error, "expected a finite value below 2^64 for the stack '%.*s', found %g", PD_SHOW(stack), value);
}

bool pd_run_own_query(const struct pd_store_settings *settings, const char *selector, pd_queried_runs *runs,
                      struct pd_error *error) {
    struct pd_store *store = pd_store_shared(settings, PD_STORE_TO_QUERY, error);
    if (!store) {
        return false;
    }
    struct pd_text conditions = pd_text_after(pd_text_of(selector), strlen(PD_SELECTOR_PREFIX));
    struct gathering gathering = {runs, pd_most_stored_runs(settings)};
    pd_buffer sql = {0};
    bool done =
        ((check_all_are_used(settings->query, conditions, error) &&
          fill_in(&sql, store, settings->query, conditions, error)) ||
         pd_fail(error, "%s: %s", selector, error->message)) &&
        pd_store_query(store, pd_buffer_string(&sql), add_stack, &gathering, error) &&
        (runs->count || pd_fail(error, "%s: --store-query gives no rows in %s", selector, pd_store_name(store)));
    end_run(&gathering);
    PD_RELEASE(gathering.name);
    PD_RELEASE(gathering.folded);
    PD_RELEASE(sql);
    return done;
}
