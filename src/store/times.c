#include "store/times.h"

#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/number.h"

/* The range of a plain number of seconds. A smaller number is probably a year or a date without dashes, and a larger
 * one milliseconds. */
static const int64_t LEAST_SECONDS = 100000000;
static const int64_t MOST_SECONDS = UINT32_MAX;

static bool parse_age(struct pd_text text, int64_t *moment) {
    static const struct {
        const char *suffix;
        double seconds;
    } UNITS[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"w", 7 * 86400}};
    for (size_t i = 0; i < PD_COUNT_OF(UNITS); i++) {
        struct pd_text number = text;
        double count;
        if (pd_text_drop_suffix(&number, UNITS[i].suffix) && pd_parse_number(number, &count) && count >= 0) {
            *moment = (int64_t)fmax(0, (double)time(NULL) - count * UNITS[i].seconds);
            return true;
        }
    }
    return false;
}

/* Takes the text that fits `format` off `*rest`, if any does. */
static bool take(const char **rest, const char *format, struct tm *parts) {
    struct tm tried = *parts;
    const char *end = strptime(*rest, format, &tried);
    *rest = end ? end : *rest;
    *parts = end ? tried : *parts;
    return end != NULL;
}

static bool parse_date(const char *rest, int64_t *moment) {
    struct tm parts = {0};
    if (!take(&rest, "%Y-%m-%d", &parts)) {
        return false;
    }
    if (take(&rest, "T%H:%M", &parts) || take(&rest, " %H:%M", &parts)) {
        if (take(&rest, ":%S", &parts) && rest[0] == '.') {
            rest += 1 + strspn(rest + 1, "0123456789");
        }
        take(&rest, " %z", &parts);
    }
    int day = parts.tm_mday;
    int64_t offset = parts.tm_gmtoff;
    *moment = timegm(&parts) - offset;
    return !rest[0] && parts.tm_mday == day && *moment >= 0 && *moment <= MOST_SECONDS;
}

bool pd_parse_time(struct pd_text text, int64_t *time, struct pd_error *error) {
    char *string = pd_text_copy(text);
    bool valid = parse_age(pd_text_is(text, "now") ? pd_text_of("0s") : text, time) || parse_date(string, time) ||
                 (pd_parse_i64(text, time) && *time >= LEAST_SECONDS && *time <= MOST_SECONDS);
    free(string);
    return valid || pd_fail(error,
                            "expected a time such as 2026-03-01, 2026-03-01T12:30:00Z or seconds since 1970, or an age "
                            "such as 12h or 7d; found '%.*s'",
                            PD_SHOW(text));
}

struct pd_spelled_time pd_spell_time(int64_t time) {
    struct pd_spelled_time spelled = {""};
    struct tm parts;
    if (gmtime_r(&(time_t){time}, &parts)) {
        strftime(spelled.text, sizeof spelled.text, "%FT%TZ", &parts);
    }
    return spelled;
}
