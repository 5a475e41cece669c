#include "read/units.h"

#include <strings.h>

#include "base/number.h"

enum { MOST_SPELLINGS = 6 };

/* Sizes go by powers of two, as in pprof. Micro is written with the Greek letter or with the micro sign. */
static const struct {
    struct pd_file_unit meaning;
    const char *spellings[MOST_SPELLINGS];
} UNITS[] = {
    {{PD_UNIT_NANOSECONDS, 1}, {"ns", "nsec", "nanosecond", "nano"}},
    {{PD_UNIT_NANOSECONDS, 1e3}, {"us", "\u03bcs", "\u00b5s", "usec", "microsecond", "micro"}},
    {{PD_UNIT_NANOSECONDS, 1e6}, {"ms", "msec", "millisecond", "milli"}},
    {{PD_UNIT_NANOSECONDS, 1e9}, {"s", "sec", "second"}},
    {{PD_UNIT_NANOSECONDS, 60e9}, {"min", "minute"}},
    {{PD_UNIT_NANOSECONDS, 3600e9}, {"hr", "hour"}},
    {{PD_UNIT_BYTES, 1}, {"b", "by", "byte"}},
    {{PD_UNIT_BYTES, 0x1p10}, {"kb", "kib", "kbyte", "kilobyte"}},
    {{PD_UNIT_BYTES, 0x1p20}, {"mb", "mib", "mbyte", "megabyte"}},
    {{PD_UNIT_BYTES, 0x1p30}, {"gb", "gib", "gbyte", "gigabyte"}},
    {{PD_UNIT_BYTES, 0x1p40}, {"tb", "tib", "tbyte", "terabyte"}},
    {{PD_UNIT_BYTES, 0x1p50}, {"pb", "pib", "pbyte", "petabyte"}},
};

/* In any case, and in the plural too. */
static bool spells(struct pd_text text, const char *word) {
    size_t size = word ? strlen(word) : 0;
    bool is_plural = size > 1 && text.size == size + 1 && (text.data[size] | 0x20) == 's';
    return size && (text.size == size || is_plural) && strncasecmp(text.data, word, size) == 0;
}

struct pd_file_unit pd_unit_spelled(struct pd_text spelling) {
    size_t digits = 0;
    while (digits < spelling.size && pd_is_digit(spelling.data[digits])) {
        digits++;
    }
    uint32_t multiple = 1;
    if (digits && (!pd_parse_u32(pd_text_first(spelling, digits), &multiple) || !multiple)) {
        return PD_PLAIN_COUNT;
    }
    for (size_t i = 0; i < PD_COUNT_OF(UNITS); i++) {
        for (size_t j = 0; j < MOST_SPELLINGS; j++) {
            if (spells(pd_text_after(spelling, digits), UNITS[i].spellings[j])) {
                return (struct pd_file_unit){UNITS[i].meaning.unit, UNITS[i].meaning.scale * multiple};
            }
        }
    }
    return PD_PLAIN_COUNT;
}
