/* An option, and the field of pd_settings that it binds. A row of a table reads:
 *
 *     {"limit", 'n', "N", "List at most N rows", PD_COUNT(rows.limit, 0, UINT_MAX), PD_GIVEN(rows.has_limit)}
 *
 * A field of the wrong type does not compile. A table ends with a zeroed row. */
#ifndef PD_OPTION_H
#define PD_OPTION_H

#include <limits.h>

#include "cli/settings.h"

struct pd_option {
    const char *name;  /* without the dashes */
    char letter;       /* or 0 */
    const char *value; /* NULL for a flag; what help calls the value; or its choices, as in "self|total" */
    const char *help;

    const struct pd_option_type *type;
    size_t field;       /* its offset in pd_settings */
    size_t given;       /* the offset of a bool that is set when the option is given, or 0 */
    size_t least, most; /* the allowed range of a count */
    size_t mode;        /* what a mode sets its field to */
};

struct pd_option_type {
    bool (*parse)(const struct pd_option *option, const char *text, void *field, struct pd_error *error);
    void (*release)(void *field);         /* may be NULL */
    bool collects;                        /* every value counts, not only the last */
    const char *(*name_at)(size_t index); /* for completion: the names that it takes, then NULL. May be NULL */
};

extern const struct pd_option_type pd_flag_type, pd_mode_type, pd_text_type, pd_texts_type, pd_count_type, pd_runs_type,
    pd_duration_type, pd_moment_type, pd_amount_type, pd_choice_type, pd_regex_type, pd_replacement_type,
    pd_format_type, pd_profiler_type;

// NOLINTBEGIN(bugprone-macro-parentheses): types and members cannot be put in parentheses.
#define PD_OFFSET(member, c_type)                                                                                      \
    _Generic(((struct pd_settings *)0)->member, c_type : offsetof(struct pd_settings, member))
#define PD_BIND(option_type, member, c_type) .type = &option_type, .field = PD_OFFSET(member, c_type)
// NOLINTEND(bugprone-macro-parentheses)

#define PD_FLAG(member) PD_BIND(pd_flag_type, member, bool)
#define PD_TEXT(member) PD_BIND(pd_text_type, member, const char *)
#define PD_TEXTS(member) PD_BIND(pd_texts_type, member, pd_words)
#define PD_COUNT(member, from, to) PD_BIND(pd_count_type, member, unsigned), .least = (from), .most = (to)
#define PD_RUNS(member) PD_BIND(pd_runs_type, member, unsigned), .least = 1, .most = UINT_MAX
#define PD_DURATION(member) PD_BIND(pd_duration_type, member, double)
#define PD_MOMENT(member) PD_BIND(pd_moment_type, member, double) /* a duration that may be 0 */
#define PD_AMOUNT(member) PD_BIND(pd_amount_type, member, struct pd_typed_amount)
#define PD_REGEX(member) PD_BIND(pd_regex_type, member, struct pd_regex *)
#define PD_REPLACEMENTS(member) PD_BIND(pd_replacement_type, member, struct pd_replacements *)
#define PD_FORMAT(member) PD_BIND(pd_format_type, member, const struct pd_format *)
#define PD_PROFILER(member) PD_BIND(pd_profiler_type, member, const char *)

/* The field is an enum, in the order of the choices. */
#define PD_CHOICE(member) PD_BIND(pd_choice_type, member, unsigned)

/* A flag that sets an enum. Modes of one field exclude each other. */
#define PD_MODE(member, constant) PD_BIND(pd_mode_type, member, unsigned), .mode = (constant)

#define PD_GIVEN(member) .given = PD_OFFSET(member, bool)

#endif
