#include "input/csv.h"

#include <stdio.h>
#include <strings.h>

#include "base/number.h"

enum { LONGEST_NUMBER = 64, GROUP_DIGITS = 3 };

static struct pd_text without_leading_blanks(struct pd_text text) {
    while (pd_text_drop_prefix(&text, " ")) {
    }
    return text;
}

/* `rest` starts after the opening quote. */
static bool take_quoted(struct pd_csv *csv, struct pd_text *rest, struct pd_text *cell) {
    size_t start = csv->unquoted.count;
    struct pd_text piece;
    while (pd_text_split(*rest, "\"", &piece, rest)) {
        pd_buffer_add(&csv->unquoted, piece);
        if (!pd_text_drop_prefix(rest, "\"")) {
            *cell = pd_text_after(pd_buffer_text(&csv->unquoted), start);
            return true;
        }
        PD_PUSH(csv->unquoted, '"');
    }
    return false;
}

bool pd_csv_split(struct pd_csv *csv, struct pd_text line, struct pd_error *error) {
    const char separator[] = {csv->separator, '\0'};
    csv->cells.count = csv->unquoted.count = 0;
    if (pd_text_contains(line, "\r")) {
        return pd_fail(error, "there is a carriage return inside the line; expected lines that end in LF or CRLF");
    }
    PD_RESERVE(csv->unquoted, line.size + 1); /* so that cells never move */
    for (bool more = true; more;) {
        line = without_leading_blanks(line);
        struct pd_text cell = line;
        if (!pd_text_drop_prefix(&line, "\"")) {
            more = pd_text_split(line, separator, &cell, &line);
        } else if (take_quoted(csv, &line, &cell)) {
            line = without_leading_blanks(line);
            more = pd_text_drop_prefix(&line, separator);
            if (!more && line.size) {
                return pd_fail(error, "expected a separator after the closing quote of cell %zu, found '%.*s'",
                               csv->cells.count + 1, PD_SHOW(line));
            }
        } else {
            return pd_fail(error, "the quote that opens cell %zu is never closed", csv->cells.count + 1);
        }
        PD_PUSH(csv->cells, pd_text_trim(cell));
    }
    return true;
}

size_t pd_csv_filled_width(const struct pd_csv *csv) {
    size_t width = csv->cells.count;
    while (width && !csv->cells.items[width - 1].size) {
        width--;
    }
    return width;
}

bool pd_csv_split_titles(struct pd_csv *csv, struct pd_text line, const char *title) {
    struct pd_error ignored;
    for (const char *separator = PD_CSV_SEPARATORS; *separator; separator++) {
        csv->separator = *separator;
        if (pd_csv_split(csv, line, &ignored) && csv->cells.count > 1 && pd_csv_find(csv, title) != PD_NONE) {
            return true;
        }
    }
    return false;
}

pd_id pd_csv_find(const struct pd_csv *csv, const char *title) {
    for (pd_id column = 0; column < csv->cells.count; column++) {
        struct pd_text cell = csv->cells.items[column];
        if (cell.size == strlen(title) && strncasecmp(cell.data, title, cell.size) == 0) {
            return column;
        }
    }
    return PD_NONE;
}

static bool is_mark(char c) {
    return c == '.' || c == ',';
}

static char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

static const char *mark_name(char mark) {
    return mark == '.' ? "point" : "comma";
}

/* Takes a thousands separator: a space, a no-break space of either width, an apostrophe or `mark`. */
static bool take_group_mark(struct pd_text *rest, char mark) {
    const char own[] = {mark, '\0'};
    const char *const marks[] = {own, " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < PD_COUNT_OF(marks); i++) {
        struct pd_text after = *rest;
        if (pd_text_drop_prefix(&after, marks[i]) && after.size >= GROUP_DIGITS &&
            pd_text_is_digits(pd_text_first(after, GROUP_DIGITS)) &&
            !pd_text_is_digits(pd_text_first(pd_text_after(after, GROUP_DIGITS), 1))) {
            *rest = after;
            return true;
        }
    }
    return false;
}

/* Writes the number as C spells it. Empty if it does not fit `decimal_mark`. */
static struct pd_text respell(struct pd_text cell, char decimal_mark, char into[static LONGEST_NUMBER]) {
    size_t size = 0;
    size_t digits = 0;
    bool may_group = true;
    while (cell.size && size < LONGEST_NUMBER) {
        if (may_group && digits && digits <= GROUP_DIGITS && take_group_mark(&cell, other_mark(decimal_mark))) {
            digits = 0;
        }
        char c = cell.data[0];
        if (c == other_mark(decimal_mark)) {
            return (struct pd_text){0};
        }
        /* A thousands separator cannot follow a leading zero or the decimal mark. */
        may_group &= pd_is_digit(c) && (size || c != '0');
        digits += pd_is_digit(c);
        into[size++] = is_mark(c) ? '.' : c;
        cell = pd_text_after(cell, 1);
    }
    return (struct pd_text){into, cell.size ? 0 : size};
}

static bool read_with_mark(struct pd_text cell, char decimal_mark, double *value) {
    char spelled[LONGEST_NUMBER];
    return pd_parse_number(respell(cell, decimal_mark, spelled), value);
}

bool pd_csv_looks_like_number(struct pd_text cell) {
    char spelled[LONGEST_NUMBER];
    return pd_looks_like_number(respell(cell, '.', spelled)) || pd_looks_like_number(respell(cell, ',', spelled));
}

static bool settle_mark(struct pd_csv *csv, char mark, struct pd_text cell, struct pd_error *error) {
    if (csv->decimal_mark == other_mark(mark)) {
        return pd_fail(error, "'%.*s' implies a decimal %s, but earlier numbers have a decimal %s", PD_SHOW(cell),
                       mark_name(mark), mark_name(csv->decimal_mark));
    }
    if (csv->assumed_mark == other_mark(mark)) {
        return pd_fail(error, "'%.*s' implies a decimal %s, unlike %s; save the file without thousands separators",
                       PD_SHOW(cell), mark_name(mark), csv->assumed_for);
    }
    csv->decimal_mark = mark;
    return true;
}

/* For an ambiguous number such as 1,234, whose one mark is either a decimal mark or a thousands separator. */
static char choose_mark(struct pd_csv *csv, struct pd_text cell, enum pd_csv_quantity quantity, uint64_t line) {
    char mark = pd_text_contains(cell, ",") ? ',' : '.';
    if (quantity == PD_CSV_WHOLE) {
        return csv->decimal_mark ? csv->decimal_mark : other_mark(mark);
    }
    if (!csv->decimal_mark && !csv->assumed_mark) {
        csv->assumed_mark = mark;
        snprintf(csv->assumed_for, sizeof csv->assumed_for, "'%.*s' in line %llu", PD_SHOW(cell),
                 (unsigned long long)line);
    }
    return csv->decimal_mark ? csv->decimal_mark : csv->assumed_mark;
}

bool pd_csv_number(struct pd_csv *csv, struct pd_text cell, enum pd_csv_quantity quantity, uint64_t line, double *value,
                   struct pd_error *error) {
    double with_point = 0;
    double with_comma = 0;
    bool fits_point = read_with_mark(cell, '.', &with_point);
    bool fits_comma = read_with_mark(cell, ',', &with_comma);
    if (!fits_point && !fits_comma) {
        return pd_fail(error, "expected a number, found '%.*s'", PD_SHOW(cell));
    }
    char mark = fits_point ? '.' : ',';
    if (fits_point && fits_comma && with_point != with_comma) {
        mark = choose_mark(csv, cell, quantity, line);
    } else if (fits_point != fits_comma && !settle_mark(csv, mark, cell, error)) {
        return false;
    }
    *value = mark == '.' ? with_point : with_comma;
    return true;
}

bool pd_csv_check_marks(const struct pd_csv *csv, struct pd_error *error) {
    /* Profilers write a decimal point, so only a decimal comma must be confirmed by another number. */
    return csv->decimal_mark || csv->assumed_mark != ',' ||
           pd_fail(error,
                   "the comma of %s may mark decimals or thousands, and no other number tells which; "
                   "save the file with decimal points",
                   csv->assumed_for);
}

void pd_csv_release(struct pd_csv *csv) {
    PD_RELEASE(csv->cells);
    PD_RELEASE(csv->unquoted);
}
