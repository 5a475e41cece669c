#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/memory.h"

struct pd_regex {
    pcre2_code *code;
};

struct pd_regex *pd_regex_new(const char *pattern, struct pd_error *error) {
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                                     &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(cause, reason, sizeof reason);
        pd_error_set(error, "bad regular expression '%s': %s, at offset %zu", pattern, (const char *)reason, offset);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pd_regex *regex = PD_NEW(struct pd_regex, 1);
    *regex = (struct pd_regex){code};
    return regex;
}

void pd_regex_free(struct pd_regex *regex) {
    if (regex) {
        pcre2_code_free(regex->code);
        free(regex);
    }
}

bool pd_regex_matches(const struct pd_regex *regex, struct pd_text text) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match) {
        pd_out_of_memory();
    }
    int result = pcre2_match(regex->code, (PCRE2_SPTR)(text.size ? text.data : ""), text.size, 0, 0, match, NULL);
    pcre2_match_data_free(match);
    return result >= 0;
}
