#include "formats/stackprof/frames.h"

#include "base/number.h"

/* An id is an address, or a digest where stackprof added several profiles up. */
static struct pd_key key_of(struct pd_text id) {
    int64_t number;
    return pd_parse_i64(id, &number) ? pd_key_of_number((uint64_t)number, 0) : pd_key_of_text(id);
}

pd_id pd_stackprof_frame_of_key(const struct pd_stackprof *stackprof, struct pd_text key) {
    return pd_table_find(&stackprof->frame_of_id, key_of(key));
}

static bool read_frame(struct pd_stackprof *stackprof, struct pd_text id, struct pd_json details) {
    static const char *const KEYS[] = {"name", "file", "line", "total_samples", "samples", "edges", "lines"};
    enum { NAME, PATH, LINE, TOTAL, SELF, EDGES, LINES, KEY_COUNT };
    struct pd_json fields[KEY_COUNT];
    pd_json_pick(details, KEYS, KEY_COUNT, fields);
    struct pd_stackprof_frame frame = {id, .edges = fields[EDGES], .lines = fields[LINES]};
    if (!pd_json_number(fields[SELF], &frame.self) || !pd_json_number(fields[TOTAL], &frame.total) || frame.self < 0 ||
        frame.total < frame.self) {
        return pd_reading_fail_file(
            stackprof->reading,
            "frames.%.*s: expected a count in 'samples', and one at least as large in 'total_samples'", PD_SHOW(id));
    }
    struct pd_function_text function = {pd_json_text(fields[NAME]), pd_json_text(fields[PATH])};
    function.name = function.name.size ? function.name : pd_text_of("(unknown)");
    int64_t line;
    function.line = pd_json_integer(fields[LINE], &line) && line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
    frame.function = pd_profile_function(stackprof->reading->profile, function);
    pd_table_set(&stackprof->frame_of_id, key_of(id), (pd_id)stackprof->frames.count);
    PD_PUSH(stackprof->frames, frame);
    stackprof->stored += frame.self;
    return true;
}

bool pd_stackprof_read_frames(struct pd_stackprof *stackprof, struct pd_json frames) {
    struct pd_text id;
    struct pd_json details;
    for (struct pd_json_cursor members = pd_json_members(frames); pd_json_next_member(&members, &id, &details);) {
        if (!read_frame(stackprof, id, details)) {
            return false;
        }
    }
    return true;
}

bool pd_stackprof_next_line(struct pd_json_cursor *lines, struct pd_stackprof_line *line) {
    struct pd_text key;
    for (struct pd_json value; pd_json_next_member(lines, &key, &value);) {
        struct pd_json_cursor counts = pd_json_items(value);
        if (pd_parse_u32(key, &line->number) && line->number && pd_json_next_item(&counts, &value) &&
            pd_json_number(value, &line->total) && pd_json_next_item(&counts, &value) &&
            pd_json_number(value, &line->self) && line->self >= 0 && line->total >= line->self) {
            return true;
        }
    }
    return false;
}

void pd_stackprof_release(struct pd_stackprof *stackprof) {
    PD_RELEASE(stackprof->frames);
    pd_table_release(&stackprof->frame_of_id);
}
