/* One chunk of a recording: its events, and the constants that they refer to. Ids mean nothing outside their chunk. */
#ifndef PD_JFR_CHUNK_H
#define PD_JFR_CHUNK_H

#include "formats/jfr/traces.h"
#include "read/reading.h"

enum { PD_JFR_HEADER_SIZE = 68 };

struct pd_jfr_header {
    uint64_t size;            /* with the header */
    uint64_t metadata_offset; /* from the header's start */
    int64_t start_ns;         /* since 1970 */
    uint64_t length_ns;
    uint64_t start_ticks;
    double ns_per_tick;
    bool is_finished;
};

struct pd_jfr_constant {
    const char *bytes;
    pd_id meaning;         /* what the reader made of it, such as a context or a string of the profile */
    enum pd_jfr_role role; /* the role for which `meaning` holds; PD_JFR_UNUSED until it is set */
};

/* Ready for pd_jfr_chunk_open once the first four fields are set and the rest zeroed. */
struct pd_jfr_chunk {
    struct pd_reading *reading;
    struct pd_jfr_header header;
    struct pd_text body; /* what follows the header */
    uint64_t offset;     /* of the header in the file */
    struct pd_jfr_types types;
    bool *has_events; /* by type */
    struct pd_jfr_traces traces;
    PD_ARRAY(struct pd_jfr_constant) constants; /* all but the stack traces */
    struct pd_table constant_index;             /* by id and type */
};

/* An event, a constant, or a value within one. The value for a role that its type lacks is 0. */
struct pd_jfr_record {
    const struct pd_jfr_type *type;
    uint64_t values[PD_JFR_ROLE_COUNT]; /* a number, a constant's id, or else where in the body the value starts */
};

struct pd_jfr_event {
    const char *start;
    uint64_t type_id;
    struct pd_jfr_cursor fields;
};

/* Reads the types, checks that events fill the body, and lists the constants. Release the chunk even if it fails. */
PD_MUST_CHECK bool pd_jfr_chunk_open(struct pd_jfr_chunk *chunk);
void pd_jfr_chunk_release(struct pd_jfr_chunk *chunk);

/* Sets an error that gives the file offset of `at`, which points into the body. Returns false. */
bool pd_jfr_refuse(const struct pd_jfr_chunk *chunk, const char *at, const char *expected);

static inline struct pd_jfr_cursor pd_jfr_cursor_at(const struct pd_jfr_chunk *chunk, const char *at) {
    return (struct pd_jfr_cursor){at, pd_text_end(chunk->body)};
}

/* Takes the next event off `rest`. Returns false at the end, or if the event's size is impossible. In that case `rest`
 * still starts with the event. */
static inline bool pd_jfr_next_event(struct pd_jfr_cursor *rest, struct pd_jfr_event *event) {
    event->start = rest->at;
    event->fields = *rest;
    uint64_t size = pd_jfr_take_number(&event->fields);
    event->type_id = pd_jfr_take_number(&event->fields);
    if (event->fields.is_broken || size < (size_t)(event->fields.at - rest->at) ||
        size > (size_t)(rest->end - rest->at)) {
        return false;
    }
    event->fields.end = rest->at += size;
    return true;
}

/* Takes a value of `record->type`, and sets the roles that this type has. */
void pd_jfr_take_record(const struct pd_jfr_chunk *chunk, struct pd_jfr_cursor *cursor, struct pd_jfr_record *record);

/* The value of that type which starts at `at`. */
struct pd_jfr_record pd_jfr_record_at(const struct pd_jfr_chunk *chunk, const char *at, const struct pd_jfr_type *type);

/* NULL if the record has no such field. */
static inline const struct pd_jfr_field *pd_jfr_field_of(const struct pd_jfr_record *record, enum pd_jfr_role role) {
    return pd_jfr_field_with_role(record->type, role);
}

/* The constant that a field refers to, or NULL. */
struct pd_jfr_constant *pd_jfr_constant_of(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record,
                                           enum pd_jfr_role role);

/* Decodes the constant that a field refers to. Returns false if there is none. */
bool pd_jfr_follow(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record, enum pd_jfr_role role,
                   struct pd_jfr_record *constant);

/* A field's string, or the name of the constant that the field refers to. Empty if there is neither. The text replaces
 * the content of `into`. */
struct pd_text pd_jfr_text(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *record, enum pd_jfr_role role,
                           pd_buffer *into);

#endif
