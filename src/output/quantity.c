#include "output/quantity.h"

#include <stdio.h>
#include <string.h>

struct scale {
    double size;
    const char *suffix;
};

static struct scale scale_for(double magnitude, enum pd_unit unit) {
    static const struct scale TIMES[] = {{1, " ns"}, {1e3, " us"}, {1e6, " ms"}, {1e9, " s"}};
    static const struct scale SIZES[] = {
        {1, " B"}, {0x1p10, " KiB"}, {0x1p20, " MiB"}, {0x1p30, " GiB"}, {0x1p40, " TiB"}};
    if (unit == PD_UNIT_COUNT) {
        return (struct scale){1, ""};
    }
    if (unit == PD_UNIT_NANOSECONDS && (magnitude == 0 || magnitude >= 0.9995e8)) {
        return TIMES[PD_COUNT_OF(TIMES) - 1];
    }
    const struct scale *scales = unit == PD_UNIT_BYTES ? SIZES : TIMES;
    size_t last = (unit == PD_UNIT_BYTES ? PD_COUNT_OF(SIZES) : PD_COUNT_OF(TIMES)) - 1;
    size_t step = 0;
    while (step < last && magnitude >= 0.9995 * scales[step + 1].size) {
        step++;
    }
    return scales[step];
}

/* Three significant digits. */
static int decimals_for(double scaled, struct scale scale) {
    if (scaled == 0 || scaled >= 99.95 || (scale.size == 1 && scaled == floor(scaled))) {
        return 0;
    }
    return (int)fmin(9, 2 - floor(log10(scaled * 1.0005)));
}

/* printf's %f is slow, and a large flame graph has a hundred thousand figures. So common cases print an integer. %f is
 * still used near a rounding tie, so the result is the same. */
static int write_digits(char *digits, size_t room, double magnitude, int decimals) {
    double scaled = decimals == 1 ? 10 * magnitude : magnitude;
    if (decimals > 1 || scaled >= 1e9 || fabs(scaled - round(scaled)) > 0.499) {
        return snprintf(digits, room, magnitude < 1e24 ? "%.*f" : "%.*e", decimals, magnitude);
    }
    long whole = lround(scaled);
    return decimals ? snprintf(digits, room, "%ld.%ld", whole / 10, whole % 10) : snprintf(digits, room, "%ld", whole);
}

static struct pd_label number(double value, int decimals, bool with_sign, const char *suffix) {
    char digits[40];
    int size = write_digits(digits, sizeof digits, fabs(value), decimals);
    size_t whole = strspn(digits, "0123456789");
    struct pd_label label;
    size_t used = 0;
    if (value < 0 || (value > 0 && with_sign)) {
        label.text[used++] = value < 0 ? '-' : '+';
    }
    for (size_t i = 0; i < (size_t)size; i++) {
        if (i && i < whole && (whole - i) % 3 == 0) {
            label.text[used++] = ',';
        }
        label.text[used++] = digits[i];
    }
    memcpy(label.text + used, suffix, strlen(suffix) + 1);
    return label;
}

static struct pd_label quantity(double value, enum pd_unit unit, bool with_sign) {
    if (!isfinite(value)) {
        return (struct pd_label){"-"};
    }
    struct scale scale = scale_for(fabs(value), unit);
    return number(value / scale.size, decimals_for(fabs(value) / scale.size, scale), with_sign, scale.suffix);
}

struct pd_label pd_amount(double value, enum pd_unit unit) {
    return quantity(value, unit, false);
}

struct pd_label pd_change(double value, enum pd_unit unit) {
    return quantity(value, unit, true);
}

struct pd_label pd_interval(double low, double high, enum pd_unit unit) {
    struct pd_label label = {"-"};
    if (isfinite(low) && isfinite(high)) {
        double magnitude = fmax(fabs(low), fabs(high));
        struct scale scale = scale_for(magnitude, unit);
        int decimals = decimals_for(magnitude / scale.size, scale);
        snprintf(label.text, sizeof label.text, "%.45s to %.45s", number(low / scale.size, decimals, true, "").text,
                 number(high / scale.size, decimals, true, scale.suffix).text);
    }
    return label;
}

struct pd_label pd_share(double share) {
    return isfinite(share) ? number(100 * share, 1, false, "%") : (struct pd_label){"-"};
}

struct pd_label pd_percent_change(double percent) {
    if (!isfinite(percent)) {
        return (struct pd_label){"-"};
    }
    return number(percent, percent == 0 || fabs(percent) >= 100 ? 0 : fabs(percent) >= 2 ? 1 : 3, true, "%");
}

const char *pd_plural(size_t count) {
    return count == 1 ? "" : "s";
}
