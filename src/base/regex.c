#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct pd_regex {
    PD_ARRAY(pcre2_code *) codes;
    char *quoted;
};

static pcre2_code *compile(struct pd_text pattern, uint32_t options, struct pd_error *error) {
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | options, &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(cause, reason, sizeof reason);
        pd_error_set(error, "bad regular expression '%.*s': %s, at offset %zu", (int)pattern.size, pattern.data,
                     (const char *)reason, offset);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

static pcre2_match_data *new_match(uint32_t groups) {
    pcre2_match_data *match = pcre2_match_data_create(groups, NULL);
    if (!match) {
        pd_out_of_memory();
    }
    return match;
}

bool pd_regex_add(struct pd_regex **regex, const char *pattern, struct pd_error *error) {
    pcre2_code *code = compile(pd_text_of(pattern), 0, error);
    if (!code) {
        return false;
    }
    *regex = *regex ? *regex : PD_NEW(struct pd_regex, 1);
    PD_PUSH((*regex)->codes, code);
    char *before = (*regex)->quoted;
    (*regex)->quoted = before ? pd_format("%s or '%s'", before, pattern) : pd_format("'%s'", pattern);
    free(before);
    return true;
}

void pd_regex_free(struct pd_regex *regex) {
    if (regex) {
        PD_EACH (code, regex->codes) {
            pcre2_code_free(*code);
        }
        PD_RELEASE(regex->codes);
        free(regex->quoted);
        free(regex);
    }
}

bool pd_regex_matches(const struct pd_regex *regex, struct pd_text text) {
    pcre2_match_data *match = new_match(1);
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    bool matches = false;
    for (size_t i = 0; i < regex->codes.count && !matches; i++) {
        matches = pcre2_match(regex->codes.items[i], subject, text.size, 0, 0, match, NULL) >= 0;
    }
    pcre2_match_data_free(match);
    return matches;
}

bool pd_find_last_match(const char *pattern, struct pd_text text, struct pd_text *found, struct pd_error *error) {
    enum { MOST_GROUPS = 32 };
    pcre2_code *code = compile(pd_text_of(pattern), PCRE2_MULTILINE, error);
    if (!code) {
        return false;
    }
    pcre2_match_data *match = new_match(MOST_GROUPS);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(match);
    *found = (struct pd_text){0};
    for (size_t at = 0; at < text.size;) {
        int count = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, at, PCRE2_NOTEMPTY, match, NULL);
        if (count <= 0) {
            break;
        }
        size_t group = count > 1;
        while (bounds[2 * group] == PCRE2_UNSET) {
            group++;
        }
        *found = pd_text_between(text.data + bounds[2 * group], text.data + bounds[2 * group + 1]);
        at = bounds[1] > at ? bounds[1] : at + 1;
    }
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return true;
}

const char *pd_regex_quoted(const struct pd_regex *regex) {
    return regex->quoted;
}

struct rule {
    pcre2_code *code;
    pd_buffer replacement; /* as PCRE2 wants it */
};

struct pd_replacements {
    PD_ARRAY(struct rule) all;
};

/* A `$` that names no group is a literal `$`, as in Java's `Outer$Inner`. */
static bool translate_replacement(struct rule *rule, const char *text, struct pd_error *error) {
    uint32_t groups = 0;
    pcre2_pattern_info(rule->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    for (const char *at = text; *at; at++) {
        if ((*at == '$' || *at == '\\') && pd_is_digit(at[1])) {
            if ((uint32_t)(at[1] - '0') > groups) {
                return pd_fail(error, "'%s' asks for group %c, but the pattern has %u; write \\$ for a plain $", text,
                               at[1], groups);
            }
            pd_buffer_add(&rule->replacement, (struct pd_text){(char[]){'$', '{', *++at, '}'}, 4});
            continue;
        }
        at += *at == '\\' && at[1];
        pd_buffer_add(&rule->replacement, *at == '$' ? pd_text_of("$$") : (struct pd_text){at, 1});
    }
    return true;
}

bool pd_replacements_add(struct pd_replacements **rules, const char *rule, struct pd_error *error) {
    const char *sign = NULL;
    for (const char *at = rule; *at; at++) {
        sign = *at == '=' ? at : sign;
        at += *at == '\\' && at[1];
    }
    if (!sign || sign == rule) {
        return pd_fail(error, "'%s' is not of the form REGEX=REPLACEMENT", rule);
    }
    pcre2_code *code = compile((struct pd_text){rule, (size_t)(sign - rule)}, 0, error);
    if (!code) {
        return false;
    }
    *rules = *rules ? *rules : PD_NEW(struct pd_replacements, 1);
    PD_PUSH((*rules)->all, (struct rule){code});
    return translate_replacement(&PD_LAST((*rules)->all), sign + 1, error);
}

void pd_replacements_free(struct pd_replacements *rules) {
    if (rules) {
        PD_EACH (rule, rules->all) {
            pcre2_code_free(rule->code);
            PD_RELEASE(rule->replacement);
        }
        PD_RELEASE(rules->all);
        free(rules);
    }
}

static bool substitute(const struct rule *rule, struct pd_text text, uint32_t options, pd_buffer *result) {
    options |= PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    int count = PCRE2_ERROR_NOMEMORY;
    for (PCRE2_SIZE size = text.size + 64; count == PCRE2_ERROR_NOMEMORY; result->count = count > 0 ? size : 0) {
        PD_RESERVE(*result, size);
        count = pcre2_substitute(rule->code, (PCRE2_SPTR)(text.size ? text.data : ""), text.size, 0, options, NULL,
                                 NULL, (PCRE2_SPTR)(rule->replacement.count ? rule->replacement.items : ""),
                                 rule->replacement.count, (PCRE2_UCHAR *)result->items, &size);
    }
    return count > 0;
}

bool pd_replace(const struct pd_replacements *rules, struct pd_text text, pd_buffer *result) {
    bool any_matched = false;
    PD_EACH (rule, rules->all) {
        pd_buffer next = {0};
        /* Empty matches are excluded at first, or `(.*)` would match again at the end of the name. The second try
         * allows them, for a pattern such as `^`. */
        if (substitute(rule, text, PCRE2_SUBSTITUTE_GLOBAL | PCRE2_NOTEMPTY, &next) ||
            substitute(rule, text, 0, &next)) {
            PD_RELEASE(*result);
            *result = next;
            text = pd_buffer_text(result);
            any_matched = true;
        } else {
            PD_RELEASE(next);
        }
    }
    return any_matched;
}
