/* XHProf's containers. A run is a bare map (entries.c) or an XHGui document, {"profile": MAP, "meta": {...}}. A file
 * holds one run, a list of them or one a line, in JSON or in PHP's serialize() format. */
#include "formats/xhprof/entries.h"
#include "formats/xhprof/php_data.h"

static bool is_xhgui_document(struct pd_json value) {
    struct pd_json map = pd_json_get(value, "profile");
    struct pd_json meta = pd_json_get(value, "meta");
    bool describes_request = pd_json_is_set(pd_json_get(meta, "url")) || pd_json_is_set(pd_json_get(meta, "SERVER"));
    return pd_is_xhprof_map(map) || (pd_json_type(map) != PD_JSON_MISSING && describes_request);
}

static bool is_run(struct pd_json value) {
    return pd_is_xhprof_map(value) || is_xhgui_document(value);
}

/* PHP writes an empty map as []. */
static bool is_empty(struct pd_json value) {
    struct pd_json_cursor items = pd_json_items(value);
    struct pd_json_cursor members = pd_json_members(value);
    struct pd_text key;
    return !pd_json_text(value).size && pd_json_type(value) != PD_JSON_NUMBER && !pd_json_next_item(&items, &value) &&
           !pd_json_next_member(&members, &key, &value);
}

static struct pd_text first_text(struct pd_json object, const char *key, const char *other_key) {
    struct pd_text text = pd_json_text(pd_json_get(object, key));
    return text.size ? text : pd_json_text(pd_json_get(object, other_key));
}

/* Nothing else is taken from `meta`, whose `env` and `SERVER` can hold secrets. */
static void read_metadata(struct pd_profile *profile, struct pd_json meta) {
    pd_metadata_set(&profile->metadata, PD_KEY_URL, first_text(meta, "simple_url", "url"));
    pd_metadata_set(&profile->metadata, PD_KEY_HOST,
                    first_text(pd_json_get(meta, "SERVER"), "SERVER_NAME", "HTTP_HOST"));
}

static bool read_run(struct pd_reading *reading, struct pd_json run) {
    bool is_document = !pd_is_xhprof_map(run) && is_xhgui_document(run);
    struct pd_json map = is_document ? pd_json_get(run, "profile") : run;
    if (!pd_is_xhprof_map(map) && !is_empty(map)) {
        return pd_reading_fail_file(reading, "run %zu: expected a map with keys such as 'main()==>f'",
                                    reading->runs.count + 1);
    }
    if (is_document) {
        read_metadata(reading->profile, pd_json_get(run, "meta"));
    }
    if (!pd_read_xhprof_map(reading, map)) {
        return false;
    }
    pd_reading_next_run(reading);
    return true;
}

static bool probe_json(const struct pd_json *document) {
    struct pd_json run;
    for (struct pd_json_cursor runs = pd_json_items(*document); pd_json_next_item(&runs, &run);) {
        if (!is_empty(run)) {
            return is_run(run);
        }
    }
    return is_run(*document);
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    if (pd_json_type(*document) != PD_JSON_ARRAY) {
        return read_run(reading, *document);
    }
    struct pd_json run;
    for (struct pd_json_cursor runs = pd_json_items(*document); pd_json_next_item(&runs, &run);) {
        if (!read_run(reading, run)) {
            return false;
        }
    }
    return true;
}

static bool probe_serialized(struct pd_text start) {
    enum { MOST_STRAY_LINES = 100 };
    struct pd_text line;
    for (int i = 0; i < MOST_STRAY_LINES && pd_text_take_line(&start, &line); i++) {
        if (pd_starts_php_array(pd_text_trim_start(line))) {
            return true;
        }
    }
    return false;
}

static bool read_serialized_value(struct pd_reading *reading, struct pd_text *rest) {
    pd_buffer json = {0};
    const char *expected = pd_php_data_to_json(rest, &json);
    if (expected) {
        PD_RELEASE(json);
        return pd_reading_fail_at_offset(reading, pd_source_offset(reading->source) - rest->size, "expected %s%s",
                                         expected, rest->size ? "" : ", but the file is cut short");
    }
    size_t size = json.count;
    PD_EXTEND(json, size + PD_SOURCE_PADDING);
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_json document;
    struct pd_error cause;
    bool is_parsed = pd_json_parse(parser, (struct pd_text){json.items, size}, &document, &cause);
    PD_RELEASE(json);
    bool done = is_parsed ? read_json(reading, &document) : pd_reading_fail_file(reading, "%s", cause.message);
    pd_json_parser_free(parser);
    return done;
}

static bool read_serialized(struct pd_reading *reading) {
    struct pd_text rest = pd_source_take_rest(reading->source);
    while (rest.size) {
        struct pd_text line;
        reading->source->line_number++;
        while (pd_text_drop_prefix(&rest, " ") || pd_text_drop_prefix(&rest, "\t")) {
        }
        while (pd_starts_php_array(rest)) {
            if (!read_serialized_value(reading, &rest)) {
                return false;
            }
        }
        if (pd_text_take_line(&rest, &line) && line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    return true;
}

const struct pd_format pd_format_xhprof = {
    .name = "xhprof",
    .probe = probe_serialized,
    .read = read_serialized,
    .probe_json = probe_json,
    .read_json = read_json,
};
