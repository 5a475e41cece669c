/* Ruby's stackprof (`stackprof_results` in ext/stackprof/stackprof.c): one hash, in Marshal's format or as JSON.
 *
 *     {"version": 1.2, "mode": "cpu", "interval": 1000, "samples": 3,
 *      "frames": {"8": {"name": "Cart#sum", "file": "cart.rb", "line": 2, "total_samples": 3, "samples": 3}},
 *      "raw": [1, 8, 3]}
 */
#include "formats/stackprof/frames.h"
#include "formats/stackprof/marshal.h"

static bool probe_json(const struct pd_json *document) {
    return pd_json_type(pd_json_get(*document, "frames")) == PD_JSON_OBJECT &&
           pd_json_type(pd_json_get(*document, "mode")) == PD_JSON_STRING &&
           pd_json_is_set(pd_json_get(*document, "samples"));
}

/* Samples are not converted to time: the kernel's tick can be longer than the interval, and signals can merge. */
static pd_metric_id add_metric(struct pd_profile *profile, struct pd_json document) {
    struct pd_text mode = pd_json_text(pd_json_get(document, "mode"));
    bool counts_objects = pd_text_is(mode, "object");
    double interval;
    if (!pd_json_number(pd_json_get(document, "interval"), &interval) || interval < 1 || pd_text_is(mode, "custom")) {
        interval = counts_objects ? 1 : 0;
    }
    pd_metric_id metric = pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT,
                                            counts_objects && interval == 1 ? PD_KIND_EXACT : PD_KIND_SAMPLED);
    profile->metrics.items[metric].period = counts_objects ? interval : 1e3 * interval;
    profile->metrics.items[metric].counts_periods = interval > 0;
    pd_metadata_set(&profile->metadata, PD_KEY_EVENT, mode);
    return metric;
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    double counted;
    if (!pd_json_number(pd_json_get(*document, "samples"), &counted)) {
        return pd_reading_fail_file(reading, "samples: expected a count");
    }
    struct pd_stackprof stackprof = {reading, add_metric(reading->profile, *document)};
    bool done = pd_stackprof_read_frames(&stackprof, pd_json_get(*document, "frames"));
    if (done && stackprof.stored > counted) {
        pd_reading_warn(reading, PD_WARNING_DAMAGED, 0,
                        "its frames hold %.0f samples, but its 'samples' field says only %.0f", stackprof.stored,
                        counted);
    }
    double frameless = counted - stackprof.stored;
    bool has_stacks = pd_json_type(pd_json_get(*document, "raw")) == PD_JSON_ARRAY;
    done = done && (has_stacks ? pd_stackprof_read_stacks(&stackprof, *document, frameless)
                               : pd_stackprof_read_graph(&stackprof, frameless));
    pd_stackprof_release(&stackprof);
    return done;
}

/* A hash that names stackprof's own keys before its metadata. */
static bool probe_marshal(struct pd_text start) {
    enum { EXAMINED_BYTES = 256 };
    start = pd_text_first(start, EXAMINED_BYTES);
    return pd_text_starts(start, PD_RUBY_MARSHAL_VERSION "{") && pd_text_contains(start, "mode") &&
           pd_text_contains(start, "interval");
}

static bool read_translated(struct pd_reading *reading, pd_buffer *json) {
    size_t size = json->count;
    PD_EXTEND(*json, size + PD_SOURCE_PADDING);
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_json document;
    struct pd_error cause;
    bool done = (pd_json_parse(parser, (struct pd_text){json->items, size}, &document, &cause) ||
                 pd_reading_fail_file(reading, "%s", cause.message)) &&
                (probe_json(&document) ||
                 pd_reading_fail_file(reading, "expected stackprof's hash, with 'mode', 'samples' and 'frames'")) &&
                read_json(reading, &document);
    pd_json_parser_free(parser);
    return done;
}

/* Each of several dumps in a row is a run. */
static bool read_marshal(struct pd_reading *reading) {
    struct pd_text file = pd_source_take_rest(reading->source);
    pd_buffer json = {0};
    bool done = true;
    for (struct pd_text rest = file; done && pd_text_trim_start(rest).size; json.count = 0) {
        const char *expected = pd_ruby_marshal_to_json(&rest, &json);
        done = expected ? pd_reading_fail_at_offset(reading, file.size - rest.size, "expected %s%s", expected,
                                                    rest.size ? "" : ", but the file is cut short")
                        : read_translated(reading, &json);
        pd_reading_next_run(reading);
    }
    PD_RELEASE(json);
    return done;
}

const struct pd_format pd_format_stackprof = {
    .name = "stackprof",
    .probe = probe_marshal,
    .read = read_marshal,
    .probe_json = probe_json,
    .read_json = read_json,
};
