#include "cli/amounts.h"

#include "base/number.h"

static const struct {
    const char *suffix;
    enum pd_unit unit;
    double size;
} SUFFIXES[] = {
    {"ns", PD_UNIT_NANOSECONDS, 1},    {"us", PD_UNIT_NANOSECONDS, 1e3}, {"µs", PD_UNIT_NANOSECONDS, 1e3},
    {"ms", PD_UNIT_NANOSECONDS, 1e6},  {"s", PD_UNIT_NANOSECONDS, 1e9},  {"min", PD_UNIT_NANOSECONDS, 6e10},
    {"h", PD_UNIT_NANOSECONDS, 36e11}, {"KiB", PD_UNIT_BYTES, 0x1p10},   {"MiB", PD_UNIT_BYTES, 0x1p20},
    {"GiB", PD_UNIT_BYTES, 0x1p30},    {"kB", PD_UNIT_BYTES, 1e3},       {"KB", PD_UNIT_BYTES, 1e3},
    {"MB", PD_UNIT_BYTES, 1e6},        {"GB", PD_UNIT_BYTES, 1e9},       {"B", PD_UNIT_BYTES, 1},
    {"%", PD_UNIT_COUNT, 0.01},        {"", PD_UNIT_COUNT, 1},
};

bool pd_parse_amount(const char *text, struct pd_typed_amount *amount) {
    for (size_t i = 0; i < PD_COUNT_OF(SUFFIXES); i++) {
        struct pd_text number = pd_text_of(text);
        double value;
        if (pd_text_drop_suffix(&number, SUFFIXES[i].suffix) && pd_parse_number(pd_text_trim(number), &value)) {
            *amount = (struct pd_typed_amount){pd_tidy(value * SUFFIXES[i].size), SUFFIXES[i].unit,
                                               SUFFIXES[i].suffix[0] == '%', text};
            return value >= 0;
        }
    }
    return false;
}
