/*     "samples": [{"pid": 1, "tid": "2", "sf": 7, "weight": "1"}, ...],
 *     "stackFrames": {"7": {"name": "draw(app.js:12:3)", "parent": 1}, ...}
 */
#include "formats/trace_event/sample_table.h"

#include "base/number.h"
#include "read/frame_text.h"
#include "read/stack_table.h"

struct reader {
    struct pd_reading *reading;
    struct pd_stack_table stacks;
    struct pd_table row_of_id;
    pd_buffer text;
};

/* An id is a key of `stackFrames`, but may be referred to as a number. */
static pd_id find_row(struct reader *reader, struct pd_json id) {
    reader->text.count = 0;
    pd_add_trace_id(&reader->text, id);
    return pd_table_find(&reader->row_of_id, pd_key_of_text(pd_buffer_text(&reader->text)));
}

static pd_id frame_of(struct reader *reader, struct pd_text name) {
    struct pd_text place;
    /* Hermes leaves out the space before the place. */
    if (pd_text_ends(name, ")") && pd_is_digit(name.data[name.size > 1 ? name.size - 2 : 0]) &&
        pd_text_split(name, "(", &name, &place)) {
        name = pd_text_trim_end(name);
        reader->text.count = 0;
        pd_buffer_add(&reader->text, name.size ? name : pd_text_of("(anonymous)"));
        pd_buffer_add(&reader->text, pd_text_of(" ("));
        pd_buffer_add(&reader->text, place);
        name = pd_buffer_text(&reader->text);
    }
    return pd_packed_frame(reader->reading->profile, name.size ? name : pd_text_of("(anonymous)"));
}

static bool read_frames(struct reader *reader, struct pd_json frames) {
    struct pd_text id;
    struct pd_json frame;
    size_t count = 0;
    for (struct pd_json_cursor members = pd_json_members(frames); pd_json_next_member(&members, &id, &frame);) {
        pd_table_intern(&reader->row_of_id, pd_key_of_text(id), count++);
    }
    for (struct pd_json_cursor members = pd_json_members(frames); pd_json_next_member(&members, &id, &frame);) {
        struct pd_json parent_id = pd_json_get(frame, "parent");
        pd_id parent = pd_json_is_set(parent_id) ? find_row(reader, parent_id) : PD_NONE;
        if (parent == PD_NONE && pd_json_is_set(parent_id)) {
            return pd_reading_fail_file(reader->reading, "stackFrames.%.*s: expected a parent in stackFrames",
                                        PD_SHOW(id));
        }
        pd_stack_table_add(&reader->stacks, parent, frame_of(reader, pd_json_text(pd_json_get(frame, "name"))));
    }
    return true;
}

static bool read_sample(struct reader *reader, struct pd_json sample, struct pd_trace_threads *threads) {
    struct pd_profile *profile = reader->reading->profile;
    pd_id row = find_row(reader, pd_json_get(sample, "sf"));
    pd_id stack = row == PD_NONE ? PD_NONE : pd_stack_table_resolve(&reader->stacks, row, profile);
    struct pd_json weight = pd_json_get(sample, "weight");
    double cost = 1;
    if (stack == PD_NONE ||
        (pd_json_is_set(weight) && !pd_json_number(weight, &cost) && !pd_parse_number(pd_json_text(weight), &cost))) {
        return false;
    }
    pd_id thread = pd_trace_thread(threads, pd_json_get(sample, "pid"), pd_json_get(sample, "tid"));
    thread = pd_trace_thread_in_profile(threads, thread, profile);
    pd_id metric = pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    struct pd_new_sample added = {stack, thread, PD_VALUES({metric, cost})};
    added.has_time = pd_read_trace_time(pd_json_get(sample, "ts"), &added.time_ns);
    pd_profile_add_sample(profile, added);
    return true;
}

bool pd_read_sample_table(struct pd_reading *reading, struct pd_json trace, struct pd_trace_threads *threads) {
    struct pd_json samples = pd_json_get(trace, "samples");
    if (!pd_json_is_set(samples)) {
        return true;
    }
    struct reader reader = {reading};
    bool done = read_frames(&reader, pd_json_get(trace, "stackFrames"));
    struct pd_json_cursor items = pd_json_items(samples);
    struct pd_json sample;
    for (size_t i = 0; done && pd_json_next_item(&items, &sample); i++) {
        done =
            read_sample(&reader, sample, threads) ||
            pd_reading_fail_file(
                reading, "samples[%zu]: expected a numeric weight, and an 'sf' in stackFrames that leads to a root", i);
    }
    pd_stack_table_release(&reader.stacks);
    pd_table_release(&reader.row_of_id);
    PD_RELEASE(reader.text);
    return done;
}
