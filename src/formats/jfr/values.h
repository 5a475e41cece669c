/* Steps over values of the types that a chunk declares. */
#ifndef PD_JFR_VALUES_H
#define PD_JFR_VALUES_H

#include "formats/jfr/types.h"

/* The deepest nesting of values within values. Real types need two levels, and a damaged type may contain itself. */
enum { PD_JFR_MOST_NESTED = 8 };

void pd_jfr_skip_field(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                       const struct pd_jfr_field *field);
void pd_jfr_skip_value_slowly(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                              const struct pd_jfr_type *type);

static inline void pd_jfr_skip_value(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                                     const struct pd_jfr_type *type) {
    if (type->has_only_numbers) {
        pd_jfr_skip_numbers(cursor, type->fields.count);
    } else {
        pd_jfr_skip_value_slowly(types, cursor, type);
    }
}

/* Whether the field is a single number, byte or constant's id. */
static inline bool pd_jfr_is_scalar(const struct pd_jfr_field *field) {
    return field->encoding <= PD_JFR_BYTE && !field->is_array;
}

/* The value of a scalar field. Any other field is skipped, and gives 0. */
static inline uint64_t pd_jfr_take_field(const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                                         const struct pd_jfr_field *field) {
    if (pd_jfr_is_scalar(field)) {
        return field->encoding == PD_JFR_NUMBER ? pd_jfr_take_number(cursor) : pd_jfr_take_byte(cursor);
    }
    pd_jfr_skip_field(types, cursor, field);
    return 0;
}

#endif
