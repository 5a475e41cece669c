#include "formats/jfr/values.h"

static void skip_primitive(struct pd_jfr_cursor *cursor, enum pd_jfr_encoding encoding) {
    if (encoding == PD_JFR_NUMBER) {
        pd_jfr_take_number(cursor);
    } else if (encoding == PD_JFR_BYTE) {
        pd_jfr_take_byte(cursor);
    } else if (encoding == PD_JFR_STRING) {
        pd_jfr_take_string(cursor, NULL);
    } else {
        pd_jfr_take_bytes(cursor, encoding == PD_JFR_FLOAT ? sizeof(float) : sizeof(double));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static void skip_nested(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                        const struct pd_jfr_field *field, int depth) {
    if (depth > PD_JFR_MOST_NESTED) {
        pd_jfr_break(cursor);
    }
    for (size_t left = field->is_array ? pd_jfr_take_count(cursor) : 1; left && !cursor->is_broken; left--) {
        if (field->encoding != PD_JFR_FIELDS) {
            skip_primitive(cursor, field->encoding);
            continue;
        }
        PD_EACH (inner, types->all.items[field->type].fields) {
            skip_nested(types, cursor, inner, depth + 1);
        }
    }
}

void pd_jfr_skip_field(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                       const struct pd_jfr_field *field) {
    skip_nested(types, cursor, field, 0);
}

void pd_jfr_skip_value_slowly(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                              const struct pd_jfr_type *type) {
    if (type->encoding != PD_JFR_FIELDS) {
        skip_primitive(cursor, type->encoding);
        return;
    }
    PD_EACH (field, type->fields) {
        pd_jfr_take_field(types, cursor, field);
    }
}
