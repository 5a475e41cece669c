/* Writes named values as JSON or as CSV, so that both formats have the same fields.
 *
 * In CSV, an object inside a row becomes columns with the object's name as a prefix (`base_self`). Lists are for JSON
 * only. */
#ifndef PD_FIELDS_H
#define PD_FIELDS_H

#include <stdio.h>

#include "base/buffer.h"

enum pd_fields_mode {
    PD_FIELDS_JSON,
    PD_FIELDS_CSV_HEADER, /* writes the names and no values; becomes PD_FIELDS_CSV at the end of the row */
    PD_FIELDS_CSV,
};

/* Set `out` and `mode`, and zero the rest. */
struct pd_fields {
    FILE *out;
    enum pd_fields_mode mode;
    bool needs_comma;
    const char *prefix;
    pd_buffer pending;
};

static inline bool pd_fields_are_json(const struct pd_fields *fields) {
    return fields->mode == PD_FIELDS_JSON;
}

/* `name` is NULL for an item of a list, and for the document itself. */
void pd_fields_open(struct pd_fields *fields, const char *name);
void pd_fields_close(struct pd_fields *fields);
void pd_fields_open_list(struct pd_fields *fields, const char *name);
void pd_fields_close_list(struct pd_fields *fields);

/* A row is an object in a list, written on a line of its own. */
void pd_fields_open_row(struct pd_fields *fields);
void pd_fields_close_row(struct pd_fields *fields);

/* An unknown or infinite number is null, as is a NULL string. */
void pd_fields_number(struct pd_fields *fields, const char *name, double value);
void pd_fields_string(struct pd_fields *fields, const char *name, const char *value);
void pd_fields_text(struct pd_fields *fields, const char *name, struct pd_text value);
void pd_fields_bool(struct pd_fields *fields, const char *name, bool value);

/* Empty text is null. */
void pd_fields_optional_text(struct pd_fields *fields, const char *name, struct pd_text value);

/* Writes what is pending, and releases the buffer. */
void pd_fields_finish(struct pd_fields *fields);

#endif
