/* speedscope's own format (https://www.speedscope.app/file-format-schema.json):
 *
 *     {"shared": {"frames": [{"name": "f", "file": "a.py", "line": 3}, ...]},
 *      "profiles": [{"type": "sampled", "unit": "seconds", "samples": [[0, 1], ...], "weights": [0.01, ...]},
 *                   {"type": "evented", "unit": "none", "events": [{"type": "O", "at": 0, "frame": 0}, ...]}]}
 */
#include "base/number.h"
#include "base/url.h"
#include "input/json.h"
#include "read/frame_text.h"
#include "read/reading.h"
#include "read/units.h"

static const char *const METRIC_OF_UNIT[] = {
    [PD_UNIT_COUNT] = "samples", [PD_UNIT_NANOSECONDS] = "time", [PD_UNIT_BYTES] = "bytes"};

struct reader {
    struct pd_reading *reading;
    struct pd_profile *profile;
    pd_ids frames; /* by the file's index */

    /* Of the entry of `profiles` that is being read. */
    size_t index;
    struct pd_file_unit written;
    pd_id metric;
    pd_id thread;
    double start; /* in its unit */
};

static bool probe_json(const struct pd_json *document) {
    return pd_json_type(pd_json_get(*document, "profiles")) == PD_JSON_ARRAY &&
           pd_json_type(pd_json_get(*document, "shared")) == PD_JSON_OBJECT;
}

static uint32_t line_of(struct pd_json object, const char *key) {
    int64_t line;
    return pd_json_integer(pd_json_get(object, key), &line) && line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

static pd_id frame_of(struct pd_profile *profile, struct pd_json frame) {
    struct pd_function_text function = {.name = pd_json_text(pd_json_get(frame, "name")),
                                        .file = pd_json_text(pd_json_get(frame, "file"))};
    if (!function.name.size) {
        function.name = pd_text_of("(anonymous)");
    }
    struct pd_json identity = pd_json_get(frame, "function"); /* only profdiff writes it */
    if (!function.file.size && !pd_json_is_set(identity)) {
        return pd_packed_frame(profile, function.name);
    }
    function.module = pd_json_text(pd_json_get(identity, "module"));
    function.line = line_of(identity, "line");
    function.variant = line_of(identity, "variant");
    /* JavaScript's profilers give the place where the function starts. */
    if (!pd_json_is_set(identity) && line_of(frame, "col") && pd_url_is_script(function.file)) {
        function.line = line_of(frame, "line");
        function.variant = line_of(frame, "col");
    }
    return pd_profile_frame(
        profile, (struct pd_frame){.function = pd_profile_function(profile, function), .line = line_of(frame, "line")});
}

static bool read_frames(struct reader *reader, struct pd_json frames) {
    struct pd_json frame;
    bool done = true;
    for (struct pd_json_cursor items = pd_json_items(frames); done && pd_json_next_item(&items, &frame);) {
        done = pd_json_type(pd_json_get(frame, "name")) == PD_JSON_STRING ||
               pd_reading_fail_file(reader->reading, "shared.frames[%zu]: expected a name", reader->frames.count);
        PD_PUSH(reader->frames, frame_of(reader->profile, frame));
    }
    return done;
}

static bool refuse(struct reader *reader, const char *list, size_t item, const char *expected) {
    return pd_reading_fail_file(reader->reading, "profiles[%zu].%s[%zu]: expected %s", reader->index, list, item,
                                expected);
}

static pd_id find_frame(const struct reader *reader, struct pd_json index) {
    int64_t at;
    return pd_json_integer(index, &at) && (uint64_t)at < reader->frames.count ? reader->frames.items[at] : PD_NONE;
}

static double in_ns(const struct reader *reader, double value) {
    return reader->written.unit == PD_UNIT_NANOSECONDS ? round(value * reader->written.scale) : PD_UNKNOWN;
}

/* `ongoing` is as in pd_occurrence. */
static void charge(struct reader *reader, pd_id stack, double at, double cost, pd_id ongoing) {
    struct pd_new_sample sample = {stack, reader->thread,
                                   PD_VALUES({reader->metric, pd_tidy(cost * reader->written.scale)}),
                                   .is_traced = ongoing != PD_NONE, .ongoing = ongoing};
    pd_new_sample_set_time(&sample, in_ns(reader, at), in_ns(reader, at + cost) - in_ns(reader, at));
    pd_profile_add_sample(reader->profile, sample);
}

static bool refuse_lengths(struct reader *reader, struct pd_json samples, struct pd_json weights) {
    return pd_reading_fail_file(reader->reading, "profiles[%zu]: expected as many weights as samples (%zu), found %zu",
                                reader->index, pd_json_length(samples), pd_json_length(weights));
}

static bool read_samples(struct reader *reader, struct pd_json samples, struct pd_json weights) {
    struct pd_json_cursor next_weight = pd_json_items(weights);
    struct pd_json sample;
    struct pd_json item;
    double now = reader->start;
    size_t count = 0;
    for (struct pd_json_cursor items = pd_json_items(samples); pd_json_next_item(&items, &sample); count++) {
        if (pd_json_type(sample) != PD_JSON_ARRAY) {
            return refuse(reader, "samples", count, "a list of frames");
        }
        pd_id stack = PD_ROOT;
        for (struct pd_json_cursor frames = pd_json_items(sample); pd_json_next_item(&frames, &item);) {
            pd_id frame = find_frame(reader, item);
            if (frame == PD_NONE) {
                return refuse(reader, "samples", count, "indices into shared.frames");
            }
            stack = pd_stacks_push(&reader->profile->stacks, stack, frame);
        }
        double weight;
        if (!pd_json_next_item(&next_weight, &item)) {
            return refuse_lengths(reader, samples, weights);
        }
        if (!pd_json_number(item, &weight)) {
            return refuse(reader, "weights", count, "a number for each sample");
        }
        charge(reader, stack, now, weight, PD_NONE);
        now += weight;
    }
    if (reader->written.unit != PD_UNIT_COUNT) {
        reader->profile->metrics.items[reader->metric].sample_count += (double)count;
    }
    return !pd_json_next_item(&next_weight, &item) || refuse_lengths(reader, samples, weights);
}

static bool read_events(struct reader *reader, struct pd_json events) {
    static const char *const KEYS[] = {"type", "at", "frame"};
    enum { TYPE, AT, FRAME, KEY_COUNT };
    struct pd_stacks *stacks = &reader->profile->stacks;
    pd_id stack = PD_ROOT;
    pd_id ongoing = PD_ROOT;
    double now = -INFINITY;
    struct pd_json event;
    size_t count = 0;
    for (struct pd_json_cursor items = pd_json_items(events); pd_json_next_item(&items, &event); count++) {
        struct pd_json fields[KEY_COUNT];
        pd_json_pick(event, KEYS, KEY_COUNT, fields);
        pd_id frame = find_frame(reader, fields[FRAME]);
        double at;
        if (!pd_json_number(fields[AT], &at) || at < now) {
            return refuse(reader, "events", count, "a number in 'at', not below the previous event's");
        }
        if (frame == PD_NONE) {
            return refuse(reader, "events", count, "an index into shared.frames");
        }
        if (stack != PD_ROOT && at > now) {
            charge(reader, stack, now, at - now, ongoing);
            ongoing = stack;
        }
        now = at;
        if (pd_text_is(pd_json_text(fields[TYPE]), "O")) {
            stack = pd_stacks_push(stacks, stack, frame);
        } else if (!pd_text_is(pd_json_text(fields[TYPE]), "C")) {
            return refuse(reader, "events", count, "the type 'O' or 'C'");
        } else if (stack == PD_ROOT || stacks->nodes.items[stack].frame != frame) {
            return refuse(reader, "events", count, "it to close the frame that was opened last");
        } else {
            stack = stacks->nodes.items[stack].parent;
            ongoing = ongoing < stack ? ongoing : stack;
        }
    }
    if (stack != PD_ROOT) {
        pd_reading_warn(reader->reading, PD_WARNING_CUT_SHORT, 0,
                        "profiles[%zu] ends with open frames, which were closed at its last event", reader->index);
    }
    return true;
}

/* py-spy writes `Thread 5811 "worker"`, and the number differs from run to run. */
static pd_id thread_of(struct pd_profile *profile, struct pd_text title) {
    struct pd_text id;
    struct pd_text name;
    struct pd_text process;
    if (pd_text_split(title, "Thread ", &process, &id) && pd_text_split(id, " \"", &id, &name) &&
        pd_text_drop_suffix(&name, "\"")) {
        process = pd_text_drop_prefix(&process, "Process ") ? pd_text_trim(process) : pd_text_of("");
        return pd_context_in_process(profile, pd_profile_thread(profile, name, id), pd_text_of(""), process);
    }
    return pd_profile_thread(profile, title, pd_text_of(""));
}

static bool read_profile(struct reader *reader, struct pd_json entry) {
    struct pd_text type = pd_json_text(pd_json_get(entry, "type"));
    struct pd_text unit = pd_json_text(pd_json_get(entry, "unit"));
    bool is_sampled = pd_text_is(type, "sampled");
    if (!is_sampled && !pd_text_is(type, "evented")) {
        return pd_reading_fail_file(reader->reading, "profiles[%zu].type: expected sampled or evented, found '%.*s'",
                                    reader->index, PD_SHOW(type));
    }
    reader->written = pd_unit_spelled(unit);
    if (reader->written.unit == PD_UNIT_COUNT && !pd_text_is(unit, "none")) {
        return pd_reading_fail_file(reader->reading,
                                    "profiles[%zu].unit: expected none, bytes, seconds, milliseconds, microseconds or "
                                    "nanoseconds, found '%.*s'",
                                    reader->index, PD_SHOW(unit));
    }
    const char *list_name = is_sampled ? "samples" : "events";
    struct pd_json list = pd_json_get(entry, list_name);
    if (pd_json_type(list) != PD_JSON_ARRAY) {
        return pd_reading_fail_file(reader->reading, "profiles[%zu]: expected a list of %s", reader->index, list_name);
    }
    enum pd_kind kind = is_sampled || reader->written.unit == PD_UNIT_COUNT ? PD_KIND_SAMPLED : PD_KIND_TRACED;
    reader->metric = pd_profile_metric(reader->profile, pd_text_of(METRIC_OF_UNIT[reader->written.unit]),
                                       reader->written.unit, kind);
    reader->thread = thread_of(reader->profile, pd_json_text(pd_json_get(entry, "name")));
    double end;
    if (!pd_json_number(pd_json_get(entry, "startValue"), &reader->start)) {
        reader->start = 0;
    } else if (pd_json_number(pd_json_get(entry, "endValue"), &end)) {
        pd_profile_cover(reader->profile, in_ns(reader, reader->start));
        pd_profile_cover(reader->profile, in_ns(reader, end));
    }
    return is_sampled ? read_samples(reader, list, pd_json_get(entry, "weights")) : read_events(reader, list);
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    struct reader reader = {reading, reading->profile};
    bool done = read_frames(&reader, pd_json_get(pd_json_get(*document, "shared"), "frames"));
    struct pd_json_cursor entries = pd_json_items(pd_json_get(*document, "profiles"));
    for (struct pd_json entry; done && pd_json_next_item(&entries, &entry); reader.index++) {
        done = read_profile(&reader, entry);
    }
    PD_RELEASE(reader.frames);
    return done;
}

const struct pd_format pd_format_speedscope = {.name = "speedscope", .probe_json = probe_json, .read_json = read_json};
