#include "store/selector.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/number.h"
#include "store/times.h"

bool pd_is_selector(const char *operand) {
    return pd_text_starts(pd_text_of(operand), PD_SELECTOR_PREFIX) && access(operand, F_OK) != 0;
}

struct pd_text pd_leading_key(struct pd_text text) {
    size_t size = 0;
    for (unsigned char c; size < text.size && (c = (unsigned char)text.data[size]); size++) {
        if (!(isalnum(c) || c >= 0x80 || strchr("_-./", c))) {
            break;
        }
    }
    return pd_text_first(text, size);
}

static bool starts_with_key(struct pd_text text) {
    size_t size = pd_leading_key(text).size;
    return size && pd_text_starts(pd_text_after(text, size), "=");
}

struct pd_text pd_take_condition(struct pd_text *rest) {
    size_t size = 0;
    while (size < rest->size && !(rest->data[size] == ',' && starts_with_key(pd_text_after(*rest, size + 1)))) {
        size++;
    }
    struct pd_text condition = pd_text_first(*rest, size);
    *rest = pd_text_after(*rest, size + 1);
    return condition;
}

static bool holds_control_characters(struct pd_text text) {
    for (size_t i = 0; i < text.size; i++) {
        if (iscntrl((unsigned char)text.data[i])) {
            return true;
        }
    }
    return false;
}

bool pd_check_condition(struct pd_text condition, struct pd_error *error) {
    return (starts_with_key(condition) && !holds_control_characters(condition)) ||
           pd_fail(error, "expected KEY=VALUE on one line, with a key of letters, digits and _-./; found '%.*s'",
                   PD_SHOW(condition));
}

bool pd_check_tag(const char *tag, struct pd_error *error) {
    static const char *const RESERVED[] = {"commit=", "since=", "until=", "last=", "run=", "batch="};
    struct pd_text rest = pd_text_of(tag);
    for (size_t i = 0; i < PD_COUNT_OF(RESERVED); i++) {
        if (pd_text_starts(rest, RESERVED[i])) {
            return pd_fail(error, "'%s' has its own meaning in a selector, so it cannot be a tag", RESERVED[i]);
        }
    }
    return pd_check_condition(pd_take_condition(&rest), error) &&
           (!rest.size || pd_fail(error, "'%s' reads as several tags; give each its own --tag", tag));
}

/* A selector holds one value for each of these keys. `seen` has a bit for each one that has been given. */
static bool check_not_repeated(struct pd_text condition, unsigned *seen, struct pd_error *error) {
    static const char *const SINGLE[] = {"commit=", "host=", "run=", "batch=", "last="};
    for (size_t i = 0; i < PD_COUNT_OF(SINGLE); i++) {
        if (pd_text_starts(condition, SINGLE[i])) {
            if (*seen >> i & 1) {
                return pd_fail(error,
                               "%s can be given only once; for several, put one selector for each in braces: "
                               "{ store:host=a store:host=b }",
                               SINGLE[i]);
            }
            *seen |= 1U << i;
        }
    }
    return true;
}

static bool add_condition(struct pd_selector *selector, struct pd_text condition, struct pd_error *error) {
    struct pd_text value = condition;
    int64_t time;
    if (pd_text_drop_prefix(&value, "commit=") || pd_text_drop_prefix(&value, "host=")) {
        char **field = pd_text_starts(condition, "host=") ? &selector->host : &selector->commit;
        *field = pd_text_copy(value);
    } else if (pd_text_drop_prefix(&value, "since=") || pd_text_drop_prefix(&value, "until=")) {
        if (!pd_parse_time(value, &time, error)) {
            return false;
        }
        bool is_start = pd_text_starts(condition, "since=");
        selector->since = is_start && time > selector->since ? time : selector->since;
        selector->until = !is_start && time < selector->until ? time : selector->until;
    } else if (pd_text_drop_prefix(&value, "run=")) {
        selector->has_run = true;
        return (pd_parse_hex(value, &selector->run) && selector->run <= INT64_MAX) ||
               pd_fail(error, "run= takes an id as 'profdiff store list --json' gives it, not '%.*s'", PD_SHOW(value));
    } else if (pd_text_drop_prefix(&value, "batch=")) {
        return (pd_parse_u64(value, &selector->batch) && selector->batch && selector->batch <= INT64_MAX) ||
               pd_fail(error, "batch= takes a number as 'profdiff store list --json' gives it, not '%.*s'",
                       PD_SHOW(value));
    } else if (pd_text_drop_prefix(&value, "last=")) {
        uint32_t count = 0;
        selector->last = pd_parse_u32(value, &count) ? count : 0;
        return selector->last || pd_fail(error, "last= takes a whole number from 1 up, not '%.*s'", PD_SHOW(value));
    } else {
        PD_PUSH(selector->tags, pd_text_copy(condition));
    }
    return true;
}

bool pd_selector_parse(struct pd_selector *selector, const char *operand, struct pd_error *error) {
    *selector = PD_ANY_RUN;
    struct pd_text rest = pd_text_of(operand);
    if (operand && !pd_text_drop_prefix(&rest, PD_SELECTOR_PREFIX)) {
        return pd_fail(error, "expected a selector such as store:branch=main, found '%s'", operand);
    }
    for (unsigned seen = 0; rest.size;) {
        struct pd_text condition = pd_take_condition(&rest);
        if (!pd_check_condition(condition, error) || !check_not_repeated(condition, &seen, error) ||
            !add_condition(selector, condition, error)) {
            return pd_fail(error, "%s: %s", operand, error->message);
        }
    }
    return true;
}

void pd_selector_release(struct pd_selector *selector) {
    pd_string_list_release(&selector->tags);
    free(selector->commit);
    free(selector->host);
    selector->commit = selector->host = NULL;
}

char *pd_selector_spell(const struct pd_selector *selector) {
    pd_buffer conditions = {0};
    PD_EACH (tag, selector->tags) {
        pd_buffer_format(&conditions, ",%s", *tag);
    }
    if (selector->host) {
        pd_buffer_format(&conditions, ",host=%s", selector->host);
    }
    if (selector->commit) {
        pd_buffer_format(&conditions, ",commit=%s", selector->commit);
    }
    if (selector->since) {
        pd_buffer_format(&conditions, ",since=%s", pd_spell_time(selector->since).text);
    }
    if (selector->until != INT64_MAX) {
        pd_buffer_format(&conditions, ",until=%s", pd_spell_time(selector->until).text);
    }
    if (selector->has_run) {
        pd_buffer_format(&conditions, ",run=%016" PRIx64, selector->run);
    }
    if (selector->batch) {
        pd_buffer_format(&conditions, ",batch=%" PRIu64, selector->batch);
    }
    char *operand = pd_format(PD_SELECTOR_PREFIX "%s", conditions.count ? pd_buffer_string(&conditions) + 1 : "");
    PD_RELEASE(conditions);
    return operand;
}
