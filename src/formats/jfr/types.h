/* The types that a chunk declares in its metadata. Their ids, and the order of their fields, differ between producers
 * and releases, so the reader finds both types and fields by name. */
#ifndef PD_JFR_TYPES_H
#define PD_JFR_TYPES_H

#include "base/string_set.h"
#include "formats/jfr/cursor.h"

/* A role is what the reader uses a field for, whatever type the field is in. types.c maps field names to roles. */
enum pd_jfr_role {
    PD_JFR_UNUSED,
    PD_JFR_NAME, /* the text that a value stands for: a symbol's string, a class's name */
    PD_JFR_METHOD,
    PD_JFR_LINE,
    PD_JFR_FRAMES,
    PD_JFR_TRUNCATED,
    PD_JFR_TYPE,
    PD_JFR_DESCRIPTOR,
    PD_JFR_MODIFIERS,
    PD_JFR_HIDDEN,
    PD_JFR_START,
    PD_JFR_DURATION,
    PD_JFR_THREAD,
    PD_JFR_STACK,
    PD_JFR_STATE,
    PD_JFR_CLASS, /* of the object that was allocated or waited for */
    PD_JFR_AMOUNT,
    PD_JFR_OBJECT_SIZE,
    PD_JFR_OS_NAME,
    PD_JFR_OS_ID,
    PD_JFR_JAVA_NAME,
    PD_JFR_JAVA_ID,
    PD_JFR_ID,
    PD_JFR_VALUE,
    PD_JFR_ARGUMENTS,
    PD_JFR_ROLE_COUNT,
};

enum pd_jfr_encoding { PD_JFR_NUMBER, PD_JFR_BYTE, PD_JFR_FLOAT, PD_JFR_DOUBLE, PD_JFR_STRING, PD_JFR_FIELDS };

struct pd_jfr_field {
    enum pd_jfr_role role;
    enum pd_jfr_encoding encoding; /* of the field itself: a number if it is pooled */
    pd_id type;
    bool is_pooled; /* it holds the id of a constant */
    bool is_array;
};

struct pd_jfr_type {
    struct pd_text name;
    enum pd_jfr_encoding encoding;
    PD_ARRAY(struct pd_jfr_field) fields;
    bool has_only_numbers;                  /* as a stack frame does; such values are quick to skip */
    pd_id field_of_role[PD_JFR_ROLE_COUNT]; /* the first that has it, or PD_NONE */
};

/* A zeroed one is empty. */
struct pd_jfr_types {
    PD_ARRAY(struct pd_jfr_type) all;
    struct pd_table by_id;
    struct pd_strings strings;
};

/* `cursor` stands after the metadata event's size and type. Returns NULL, or what was expected. */
const char *pd_jfr_read_types(struct pd_jfr_types *types, struct pd_jfr_cursor *cursor);
void pd_jfr_types_release(struct pd_jfr_types *types);

/* NULL if the type has no such field. */
static inline const struct pd_jfr_field *pd_jfr_field_with_role(const struct pd_jfr_type *type, enum pd_jfr_role role) {
    return type->field_of_role[role] == PD_NONE ? NULL : &type->fields.items[type->field_of_role[role]];
}

/* The index in `all` of the type with the file's id, or PD_NONE. */
static inline pd_id pd_jfr_find_type(const struct pd_jfr_types *types, uint64_t id) {
    return pd_table_find(&types->by_id, pd_key_of_number(id, 0));
}

#endif
