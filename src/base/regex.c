#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buffer.h"

struct pd_regex {
    PD_ARRAY(pcre2_code *) codes;
    char *quoted;
};

bool pd_regex_add(struct pd_regex **regex, const char *pattern, struct pd_error *error) {
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                                     &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(cause, reason, sizeof reason);
        return pd_fail(error, "bad regular expression '%s': %s, at offset %zu", pattern, (const char *)reason, offset);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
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
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match) {
        pd_out_of_memory();
    }
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    bool matches = false;
    for (size_t i = 0; i < regex->codes.count && !matches; i++) {
        matches = pcre2_match(regex->codes.items[i], subject, text.size, 0, 0, match, NULL) >= 0;
    }
    pcre2_match_data_free(match);
    return matches;
}

const char *pd_regex_quoted(const struct pd_regex *regex) {
    return regex->quoted;
}
