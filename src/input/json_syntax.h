/* What simdjson does not tell: where a value ends, and where and why text is not JSON. */
#ifndef PD_JSON_SYNTAX_H
#define PD_JSON_SYNTAX_H

#include "base/error.h"
#include "base/text.h"

enum pd_json_outcome { PD_JSON_COMPLETE, PD_JSON_CUT, PD_JSON_FAULTY };

struct pd_json_extent {
    enum pd_json_outcome outcome;
    const char *stop;     /* the end of the value or of the text, or the fault */
    const char *expected; /* what should have stood there */

    /* The end of the last whole item in an array that is the value itself or one of its members; NULL if none. */
    const char *last_item_end;
};

/* Finds where the first value in `text` ends, or where its syntax goes wrong. */
struct pd_json_extent pd_json_measure(struct pd_text text);

/* Sets an error such as "line 3, column 7: expected ..." for an extent within `text`. */
void pd_json_explain(struct pd_text text, struct pd_json_extent extent, struct pd_error *error);

/* Whether `text` is exactly one value. */
bool pd_json_check_syntax(struct pd_text text, struct pd_error *error);

/* A padded copy of JSON whose syntax is valid, with U+FFFD for invalid UTF-8 and for lone surrogates, which JavaScript
 * writes when it cuts a string. The caller frees it. */
char *pd_json_mend_unicode(struct pd_text text, size_t *size);

#endif
