#include "read/json_documents.h"

#include "input/json.h"
#include "input/json_syntax.h"

struct documents {
    struct pd_reading *reading;
    struct pd_json_parser *parser;
    struct pd_text file;
    struct pd_text rest;
    const char *counted_to; /* the source's line number is that of this byte */
    size_t read_count;
};

/* Whether the text starts like `{"key":` or `[{"key":`. A bracket alone is not enough: logs, folded stacks and Erlang
 * terms start with one too. */
static bool starts_document(struct pd_text text) {
    pd_text_drop_prefix(&text, "[");
    text = pd_text_trim_start(text);
    if (!pd_text_drop_prefix(&text, "{")) {
        return false;
    }
    text = pd_text_trim_start(text);
    if (!text.size || pd_text_starts(text, "}")) {
        return true;
    }
    return pd_text_drop_prefix(&text, "\"") &&
           (!pd_text_split(text, "\"", NULL, &text) || !text.size || pd_text_starts(pd_text_trim_start(text), ":"));
}

static const struct pd_format *format_of(struct pd_json document) {
    for (size_t i = 0; pd_format_at(i); i++) {
        if (pd_format_at(i)->probe_json && pd_format_at(i)->probe_json(&document)) {
            return pd_format_at(i);
        }
    }
    return NULL;
}

static bool is_profile(struct pd_text text) {
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_json document;
    struct pd_error ignored;
    bool is_known = pd_json_parse(parser, text, &document, &ignored) && format_of(document);
    pd_json_parser_free(parser);
    return is_known;
}

bool pd_looks_like_json(struct pd_text start) {
    enum { EXAMINED_BYTES = 64 << 10, MOST_STRAY_LINES = 100 };
    start = pd_text_trim(pd_text_first(start, EXAMINED_BYTES));
    size_t json_bytes = 0;
    struct pd_text rest = start;
    for (int i = 0; i < MOST_STRAY_LINES && rest.size; i++, rest = pd_text_trim_start(rest)) {
        struct pd_text line;
        if (!starts_document(rest)) {
            pd_text_take_line(&rest, &line);
            continue;
        }
        struct pd_json_extent extent = pd_json_measure(rest);
        struct pd_text value = pd_text_between(rest.data, extent.stop);
        if (extent.outcome != PD_JSON_COMPLETE || is_profile(value)) {
            return true;
        }
        /* It may be a line of a log in JSON, above a profile in another format. */
        json_bytes += value.size;
        rest = pd_text_after(rest, value.size);
    }
    return json_bytes > start.size / 10 * 9;
}

/* Lines are counted only when a message needs one, so valid files need no extra pass. */
static uint64_t line_at(struct documents *documents, const char *place) {
    struct pd_text uncounted = pd_text_between(documents->counted_to, place);
    while (pd_text_split(uncounted, "\n", NULL, &uncounted)) {
        documents->reading->source->line_number++;
    }
    documents->counted_to = place;
    return documents->reading->source->line_number;
}

static void skip_stray(struct documents *documents, struct pd_text text) {
    line_at(documents, text.data);
    pd_reading_skip_stray(documents->reading, text);
}

static bool refuse(struct documents *documents, struct pd_json_extent extent) {
    struct pd_error cause;
    pd_json_explain(documents->file, extent, &cause);
    return pd_reading_fail_file(documents->reading, "%s", cause.message);
}

static bool parse(struct documents *documents, struct pd_text text, struct pd_json *document) {
    struct pd_error cause;
    return pd_json_parse(documents->parser, text, document, &cause) ||
           pd_reading_fail_file(documents->reading, "%s", cause.message);
}

static bool read_document(struct documents *documents, struct pd_text text, struct pd_json document) {
    struct pd_reading *reading = documents->reading;
    const struct pd_format *format =
        reading->format && reading->format->probe_json(&document) ? reading->format : format_of(document);
    if (!format) {
        skip_stray(documents, text);
        return true;
    }
    if (reading->format && format != reading->format) {
        return pd_reading_fail_at_line(reading, line_at(documents, text.data), "expected %s data, found %s data",
                                       reading->format->name, format->name);
    }
    reading->format = format;
    documents->read_count++;
    if (!format->read_json(reading, &document)) {
        return false;
    }
    if (reading->profile->metrics.count) {
        pd_reading_next_run(reading);
    }
    return true;
}

/* Closes a cut-off document after the last complete item of its outermost array, and parses that. The result is missing
 * if nothing usable is left. */
static struct pd_json salvage(struct documents *documents, struct pd_text text, const char *last_item_end) {
    struct pd_json document = {0};
    if (!last_item_end) {
        return document;
    }
    bool is_array = pd_text_starts(text, "[");
    pd_buffer closed = {0};
    PD_RESERVE(closed, text.size + 2 + PD_SOURCE_PADDING);
    pd_buffer_add(&closed, pd_text_between(text.data, last_item_end));
    pd_buffer_add(&closed, pd_text_of(is_array ? "]" : "]}"));
    /* Trace events and lists of runs can be used in part. The other formats' tables refer to each other, so they
     * cannot. */
    bool is_usable = parse(documents, pd_buffer_text(&closed), &document) && format_of(document) &&
                     (is_array || pd_json_is_set(pd_json_get(document, "traceEvents")));
    PD_RELEASE(closed);
    return is_usable ? document : (struct pd_json){0};
}

/* The trace event format lets a writer leave its array open, after an event or after a comma. */
static bool may_stay_open(struct pd_text text, struct pd_json_extent extent, struct pd_json document) {
    struct pd_text tail = pd_text_trim(pd_text_between(extent.last_item_end, extent.stop));
    return pd_text_starts(text, "[") && (!tail.size || pd_text_is(tail, ",")) &&
           format_of(document) == pd_format_named("trace-event");
}

static bool read_cut_document(struct documents *documents, struct pd_text text, struct pd_json_extent extent) {
    struct pd_json document = salvage(documents, text, extent.last_item_end);
    bool is_usable = pd_json_is_set(document);
    if (!is_usable && !documents->read_count) {
        return refuse(documents, extent);
    }
    if (is_usable && !read_document(documents, text, document)) {
        return false;
    }
    if (!is_usable || !may_stay_open(text, extent, document)) {
        pd_reading_warn(documents->reading, PD_WARNING_CUT_SHORT, line_at(documents, extent.stop),
                        "the file ends in the middle of its JSON; only the whole runs or events before that were read");
    }
    return true;
}

static bool read_next_document(struct documents *documents) {
    struct pd_text text = documents->rest;
    struct pd_json_extent extent = pd_json_measure(text);
    documents->rest = pd_text_between(extent.stop, pd_text_end(text));
    if (extent.outcome != PD_JSON_COMPLETE) {
        return extent.outcome == PD_JSON_CUT ? read_cut_document(documents, text, extent) : refuse(documents, extent);
    }
    struct pd_text next = pd_text_trim_start(documents->rest);
    bool shares_line = next.size && !memchr(extent.stop, '\n', (size_t)(next.data - extent.stop));
    if (shares_line && !starts_document(next)) {
        return refuse(documents, (struct pd_json_extent){PD_JSON_FAULTY, next.data, "nothing after the JSON value"});
    }
    struct pd_json document;
    text = pd_text_between(text.data, extent.stop);
    return parse(documents, text, &document) && read_document(documents, text, document);
}

static bool read_documents(struct documents *documents) {
    bool is_first = true;
    while ((documents->rest = pd_text_trim(documents->rest)).size) {
        struct pd_text line;
        struct pd_json document;
        struct pd_error ignored;
        /* Files that were joined keep their byte order marks. */
        if (pd_text_drop_prefix(&documents->rest, "\xef\xbb\xbf")) {
            continue;
        }
        if (!starts_document(documents->rest) && !(documents->read_count && documents->rest.data[0] == '{')) {
            pd_text_take_line(&documents->rest, &line);
            skip_stray(documents, line);
            continue;
        }
        /* Most files are one document. Parsing the whole file first saves a pass to find that document's end. */
        if (is_first && pd_json_parse(documents->parser, documents->rest, &document, &ignored)) {
            return read_document(documents, documents->rest, document);
        }
        is_first = false;
        if (!read_next_document(documents)) {
            return false;
        }
    }
    return true;
}

bool pd_read_json(struct pd_reading *reading) {
    struct pd_text file = pd_source_take_rest(reading->source);
    struct documents documents = {reading, pd_json_parser_new(), .file = file, .rest = file, .counted_to = file.data};
    reading->source->line_number = 1;
    bool done = read_documents(&documents);
    pd_json_parser_free(documents.parser);
    if (done && reading->format && !documents.read_count) {
        struct pd_error cause;
        return pd_json_check_syntax(file, &cause)
                   ? pd_reading_fail_file(reading, "expected %s data, found other JSON", reading->format->name)
                   : pd_reading_fail_file(reading, "%s", cause.message);
    }
    return done;
}
