#include "base/fields.h"

#include <math.h>

#include "base/escape.h"

enum { FLUSHED_AT = 1 << 16 };

static void add(struct pd_fields *fields, const char *text) {
    pd_buffer_add(&fields->pending, pd_text_of(text));
}

/* Returns whether a value is to follow. */
static bool start_field(struct pd_fields *fields, const char *name) {
    if (fields->pending.count >= FLUSHED_AT) {
        pd_buffer_flush(&fields->pending, fields->out);
    }
    if (fields->needs_comma) {
        PD_PUSH(fields->pending, ',');
    }
    fields->needs_comma = true;
    if (fields->mode == PD_FIELDS_CSV_HEADER) {
        add(fields, fields->prefix);
        add(fields, fields->prefix ? "_" : "");
        add(fields, name);
        return false;
    }
    if (name && pd_fields_are_json(fields)) {
        PD_PUSH(fields->pending, '"');
        add(fields, name);
        add(fields, "\":");
    }
    return true;
}

static void open_bracket(struct pd_fields *fields, const char *name, const char *bracket) {
    start_field(fields, name);
    add(fields, bracket);
    fields->needs_comma = false;
}

static void close_bracket(struct pd_fields *fields, const char *bracket) {
    add(fields, bracket);
    fields->needs_comma = true;
}

void pd_fields_open(struct pd_fields *fields, const char *name) {
    if (pd_fields_are_json(fields)) {
        open_bracket(fields, name, "{");
    } else {
        fields->prefix = name;
    }
}

void pd_fields_close(struct pd_fields *fields) {
    if (pd_fields_are_json(fields)) {
        close_bracket(fields, "}");
    } else {
        fields->prefix = NULL;
    }
}

void pd_fields_open_list(struct pd_fields *fields, const char *name) {
    open_bracket(fields, name, "[");
}

void pd_fields_close_list(struct pd_fields *fields) {
    close_bracket(fields, "]");
}

void pd_fields_open_row(struct pd_fields *fields) {
    if (pd_fields_are_json(fields)) {
        open_bracket(fields, NULL, "\n{");
    }
}

void pd_fields_close_row(struct pd_fields *fields) {
    if (pd_fields_are_json(fields)) {
        close_bracket(fields, "}");
    } else {
        add(fields, "\n");
        fields->needs_comma = false;
        fields->mode = PD_FIELDS_CSV;
    }
}

static void add_null(struct pd_fields *fields) {
    add(fields, pd_fields_are_json(fields) ? "null" : "");
}

void pd_fields_number(struct pd_fields *fields, const char *name, double value) {
    if (!start_field(fields, name)) {
        return;
    }
    if (isfinite(value)) {
        pd_add_plain_number(&fields->pending, value);
    } else {
        add_null(fields);
    }
}

void pd_fields_text(struct pd_fields *fields, const char *name, struct pd_text value) {
    if (start_field(fields, name)) {
        (pd_fields_are_json(fields) ? pd_escape_for_json : pd_escape_for_csv)(&fields->pending, value);
    }
}

void pd_fields_optional_text(struct pd_fields *fields, const char *name, struct pd_text value) {
    if (value.size) {
        pd_fields_text(fields, name, value);
    } else if (start_field(fields, name)) {
        add_null(fields);
    }
}

void pd_fields_string(struct pd_fields *fields, const char *name, const char *value) {
    (value ? pd_fields_text : pd_fields_optional_text)(fields, name, pd_text_of(value));
}

void pd_fields_bool(struct pd_fields *fields, const char *name, bool value) {
    if (start_field(fields, name)) {
        add(fields, value ? "true" : "false");
    }
}

void pd_fields_finish(struct pd_fields *fields) {
    add(fields, pd_fields_are_json(fields) ? "\n" : "");
    pd_buffer_flush(&fields->pending, fields->out);
    PD_RELEASE(fields->pending);
}
