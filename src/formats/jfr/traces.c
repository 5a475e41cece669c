#include "formats/jfr/traces.h"

#include "formats/jfr/values.h"

void pd_jfr_traces_init(struct pd_jfr_traces *traces, const struct pd_jfr_types *types) {
    PD_EACH (type, types->all) {
        const struct pd_jfr_field *frames = pd_jfr_field_with_role(type, PD_JFR_FRAMES);
        if (!traces->type && frames && frames->is_array && frames->encoding == PD_JFR_FIELDS) {
            traces->type = type;
            traces->frame_type = &types->all.items[frames->type];
        }
    }
}

/* Nearly all frames are short enough to be their own key. Their size need not be part of it, because no frame's bytes
 * are the start of another's. The source's padding makes it safe to load whole words. */
static inline struct pd_key key_of_frame(struct pd_text bytes) {
    enum { LOW = sizeof(uint64_t), HIGH = sizeof(uint32_t) };
    if (!bytes.size || bytes.size > LOW + HIGH) {
        return pd_key_of_text(bytes);
    }
    size_t in_low = bytes.size < LOW ? bytes.size : LOW;
    uint64_t low = pd_load_little(bytes.data, LOW) & UINT64_MAX >> 8 * (LOW - in_low);
    uint64_t high = pd_load_little(bytes.data + LOW, HIGH) & ((1ULL << 8 * (bytes.size - in_low)) - 1);
    return pd_key_of_number(low, (uint32_t)high);
}

static void take_frames(struct pd_jfr_traces *traces, const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor) {
    size_t left = pd_jfr_take_count(cursor);
    PD_RESERVE(traces->frame_lists, traces->frame_lists.count + left);
    pd_id *next = traces->frame_lists.items + traces->frame_lists.count;
    for (; left; left--) {
        const char *start = cursor->at;
        pd_jfr_skip_value(types, cursor, traces->frame_type);
        if (cursor->is_broken) {
            break;
        }
        struct pd_key key = key_of_frame(pd_text_between(start, cursor->at));
        *next = pd_table_intern(&traces->frames_by_bytes, key, traces->frames.count);
        if (*next++ == traces->frames.count) {
            PD_PUSH(traces->frames, start);
        }
    }
    traces->frame_lists.count = (size_t)(next - traces->frame_lists.items);
}

static struct pd_jfr_trace take_trace(struct pd_jfr_traces *traces, const struct pd_jfr_types *types,
                                      struct pd_jfr_cursor *cursor) {
    struct pd_jfr_trace trace = {traces->frame_lists.count};
    PD_EACH (field, traces->type->fields) {
        if (field->role == PD_JFR_FRAMES) {
            take_frames(traces, types, cursor);
        } else {
            uint64_t value = pd_jfr_take_field(types, cursor, field);
            trace.is_truncated |= field->role == PD_JFR_TRUNCATED && value;
        }
    }
    trace.depth = (uint32_t)(traces->frame_lists.count - trace.first);
    return trace;
}

void pd_jfr_take_traces(struct pd_jfr_traces *traces, const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                        size_t count) {
    for (; count && !cursor->is_broken; count--) {
        struct pd_key key = pd_key_of_number(pd_jfr_take_number(cursor), 0);
        pd_table_prefetch(&traces->by_id, key);
        struct pd_jfr_trace trace = take_trace(traces, types, cursor);
        if (pd_table_intern(&traces->by_id, key, traces->all.count) == traces->all.count) {
            PD_PUSH(traces->all, trace);
        }
    }
}

void pd_jfr_traces_release(struct pd_jfr_traces *traces) {
    PD_RELEASE(traces->all);
    pd_table_release(&traces->by_id);
    PD_RELEASE(traces->frame_lists);
    PD_RELEASE(traces->frames);
    pd_table_release(&traces->frames_by_bytes);
}
