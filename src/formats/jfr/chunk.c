/* A chunk's body is a sequence of events. Each has its size, the id of its type, and then its fields. Type 0 is
 * metadata, and type 1 a checkpoint, which holds pools of constants. A constant may come after the events that refer to
 * it. */
#include "formats/jfr/chunk.h"

#include "formats/jfr/values.h"

enum { METADATA_ID, CHECKPOINT_ID };

void pd_jfr_take_record(const struct pd_jfr_chunk *chunk, struct pd_jfr_cursor *cursor, struct pd_jfr_record *record) {
    if (record->type->encoding != PD_JFR_FIELDS) {
        pd_jfr_skip_value(&chunk->types, cursor, record->type);
        return;
    }
    PD_EACH (field, record->type->fields) {
        uint64_t offset = (uint64_t)(cursor->at - chunk->body.data);
        uint64_t value = pd_jfr_take_field(&chunk->types, cursor, field);
        record->values[field->role] = pd_jfr_is_scalar(field) ? value : offset;
    }
}

struct pd_jfr_record pd_jfr_record_at(const struct pd_jfr_chunk *chunk, const char *at,
                                      const struct pd_jfr_type *type) {
    struct pd_jfr_cursor cursor = pd_jfr_cursor_at(chunk, at);
    struct pd_jfr_record record = {type};
    pd_jfr_take_record(chunk, &cursor, &record);
    return record;
}

bool pd_jfr_refuse(const struct pd_jfr_chunk *chunk, const char *at, const char *expected) {
    uint64_t offset = chunk->offset + PD_JFR_HEADER_SIZE + (uint64_t)(at - chunk->body.data);
    return pd_reading_fail_at_offset(chunk->reading, offset, "expected %s", expected);
}

static bool read_metadata(struct pd_jfr_chunk *chunk) {
    struct pd_text rest = pd_text_after(chunk->body, chunk->header.metadata_offset - PD_JFR_HEADER_SIZE);
    struct pd_jfr_cursor events = pd_jfr_cursor_at(chunk, rest.data);
    struct pd_jfr_event event;
    const char *expected = pd_jfr_next_event(&events, &event) && event.type_id == METADATA_ID
                               ? pd_jfr_read_types(&chunk->types, &event.fields)
                               : "the metadata that the chunk's header points to";
    return !expected || pd_jfr_refuse(chunk, rest.data, expected);
}

static void read_pool(struct pd_jfr_chunk *chunk, struct pd_jfr_cursor *cursor, pd_id type) {
    size_t left = pd_jfr_take_count(cursor);
    if (&chunk->types.all.items[type] == chunk->traces.type) {
        pd_jfr_take_traces(&chunk->traces, &chunk->types, cursor, left);
        return;
    }
    for (; left && !cursor->is_broken; left--) {
        struct pd_key key = pd_key_of_number(pd_jfr_take_number(cursor), type);
        if (pd_table_intern(&chunk->constant_index, key, chunk->constants.count) == chunk->constants.count) {
            PD_PUSH(chunk->constants, (struct pd_jfr_constant){cursor->at});
        }
        pd_jfr_skip_value(&chunk->types, cursor, &chunk->types.all.items[type]);
    }
}

static bool read_checkpoint(struct pd_jfr_chunk *chunk, struct pd_jfr_event *event) {
    enum { UNUSED_NUMBERS = 3 }; /* its start, its duration, and the distance to the checkpoint before it */
    struct pd_jfr_cursor *cursor = &event->fields;
    for (int i = 0; i < UNUSED_NUMBERS; i++) {
        pd_jfr_take_number(cursor);
    }
    pd_jfr_take_byte(cursor); /* its purpose */
    for (size_t left = pd_jfr_take_count(cursor); left && !cursor->is_broken; left--) {
        const char *start = cursor->at;
        pd_id type = pd_jfr_find_type(&chunk->types, pd_jfr_take_number(cursor));
        if (type == PD_NONE) {
            return pd_jfr_refuse(chunk, start, "a pool of a type that the metadata declares");
        }
        read_pool(chunk, cursor, type);
    }
    return (!cursor->is_broken && cursor->at == cursor->end) ||
           pd_jfr_refuse(chunk, event->start, "a checkpoint whose constants fill its size");
}

bool pd_jfr_chunk_open(struct pd_jfr_chunk *chunk) {
    if (!read_metadata(chunk)) {
        return false;
    }
    pd_jfr_traces_init(&chunk->traces, &chunk->types);
    chunk->has_events = PD_NEW(bool, chunk->types.all.count);
    struct pd_jfr_cursor rest = pd_jfr_cursor_at(chunk, chunk->body.data);
    for (struct pd_jfr_event event; pd_jfr_next_event(&rest, &event);) {
        if (event.type_id == CHECKPOINT_ID && !read_checkpoint(chunk, &event)) {
            return false;
        }
        pd_id type = pd_jfr_find_type(&chunk->types, event.type_id);
        if (type != PD_NONE) {
            chunk->has_events[type] = true;
        }
    }
    return rest.at == rest.end || pd_jfr_refuse(chunk, rest.at, "an event whose size fits its chunk");
}

void pd_jfr_chunk_release(struct pd_jfr_chunk *chunk) {
    pd_jfr_types_release(&chunk->types);
    free(chunk->has_events);
    pd_jfr_traces_release(&chunk->traces);
    PD_RELEASE(chunk->constants);
    pd_table_release(&chunk->constant_index);
}

static struct pd_jfr_constant *find_constant(const struct pd_jfr_chunk *chunk, pd_id type, uint64_t id) {
    pd_id index = pd_table_find(&chunk->constant_index, pd_key_of_number(id, type));
    return index == PD_NONE ? NULL : &chunk->constants.items[index];
}

struct pd_jfr_constant *pd_jfr_constant_of(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record,
                                           enum pd_jfr_role role) {
    const struct pd_jfr_field *field = pd_jfr_field_of(record, role);
    return field && field->is_pooled && !field->is_array ? find_constant(chunk, field->type, record->values[role])
                                                         : NULL;
}

bool pd_jfr_follow(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record, enum pd_jfr_role role,
                   struct pd_jfr_record *constant) {
    const struct pd_jfr_constant *found = pd_jfr_constant_of(chunk, record, role);
    if (found) {
        *constant = pd_jfr_record_at(chunk, found->bytes, &chunk->types.all.items[pd_jfr_field_of(record, role)->type]);
    }
    return found;
}

/* For a field whose type is a string: where the string's bytes start, or NULL if the chunk lacks it. */
static const char *find_string(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record,
                               enum pd_jfr_role role) {
    if (!pd_jfr_field_of(record, role)->is_pooled) {
        return chunk->body.data + record->values[role];
    }
    const struct pd_jfr_constant *constant = pd_jfr_constant_of(chunk, record, role);
    return constant ? constant->bytes : NULL;
}

static void add_string(const struct pd_jfr_chunk *chunk, const char *bytes, pd_id type, pd_buffer *into) {
    struct pd_jfr_cursor cursor = pd_jfr_cursor_at(chunk, bytes);
    uint64_t id = pd_jfr_take_string(&cursor, into);
    const struct pd_jfr_constant *pooled = id ? find_constant(chunk, type, id) : NULL;
    if (pooled) {
        cursor = pd_jfr_cursor_at(chunk, pooled->bytes);
        pd_jfr_take_string(&cursor, into);
    }
}

struct pd_text pd_jfr_text(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record, enum pd_jfr_role role,
                           pd_buffer *into) {
    into->count = 0;
    struct pd_jfr_record holder = *record;
    for (int depth = 0; depth < PD_JFR_MOST_NESTED; depth++, role = PD_JFR_NAME) {
        const struct pd_jfr_field *field = pd_jfr_field_of(&holder, role);
        bool is_string = field && !field->is_array && chunk->types.all.items[field->type].encoding == PD_JFR_STRING;
        const char *bytes = is_string ? find_string(chunk, &holder, role) : NULL;
        if (bytes) {
            add_string(chunk, bytes, field->type, into);
        }
        struct pd_jfr_record named;
        if (is_string || !pd_jfr_follow(chunk, &holder, role, &named)) {
            break;
        }
        holder = named;
    }
    return pd_buffer_text(into);
}
