#include "record/work.h"

#include <errno.h>
#include <stdio.h>

#include "base/number.h"
#include "base/regex.h"
#include "recording/manifest.h"

enum { SEARCHED_BYTES = 16 << 20, SHOWN_BYTES = 120 };

bool pd_check_work_pattern(const char *pattern, struct pd_error *error) {
    return pd_find_last_match(pattern, pd_text_of(""), &(struct pd_text){0}, error) ||
           pd_fail(error, "--work-pattern: %s", error->message);
}

static bool read_end(const char *path, pd_buffer *end, struct pd_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return pd_fail(error, "cannot read %s: %s", path, strerror(errno));
    }
    /* This fails for a shorter file, which is then read from its start. */
    (void)fseek(file, -SEARCHED_BYTES, SEEK_END);
    PD_RESERVE(*end, SEARCHED_BYTES);
    end->count = fread(end->items, 1, SEARCHED_BYTES, file);
    fclose(file);
    return true;
}

/* Digits may be grouped, as in 12,345. */
static bool parse_count(struct pd_text text, double *count) {
    pd_buffer digits = {0};
    text = pd_text_trim(text);
    for (size_t at = 0; at < text.size; at++) {
        struct pd_text group = pd_text_first(pd_text_after(text, at + 1), 3);
        if (!((text.data[at] == ',' || text.data[at] == '_') && group.size == 3 && pd_text_is_digits(group))) {
            PD_PUSH(digits, text.data[at]);
        }
    }
    bool is_number = pd_parse_number(pd_buffer_text(&digits), count);
    PD_RELEASE(digits);
    return is_number;
}

/* Whether the match is only the end of a longer number, as 470 is of 2,470. */
static bool is_end_of_number(struct pd_text found, struct pd_text output) {
    const char *start = found.data;
    return start - output.data >= 2 && (start[-1] == '.' || (start[-1] == ',' && found.size == 3)) &&
           pd_is_digit(start[-2]);
}

static bool refuse_output(const char *pattern, struct pd_text output, const char *name, struct pd_error *error) {
    struct pd_text line = output = pd_text_trim(output);
    pd_text_split_last(output, "\n", NULL, &line);
    line = pd_text_first(line, SHOWN_BYTES);
    return line.size
               ? pd_fail(error, "--work-pattern '%s' matches nothing in the output of %s, whose last line is '%.*s'",
                         pattern, name, PD_SHOW(line))
               : pd_fail(error, "--work-pattern '%s' matches nothing, since %s printed nothing", pattern, name);
}

bool pd_read_work(const char *pattern, const char *output_path, struct pd_text error_output, const char *name,
                  double *work, struct pd_error *error) {
    pd_buffer output = {0};
    struct pd_text found = {0};
    bool done =
        read_end(output_path, &output, error) && pd_find_last_match(pattern, pd_buffer_text(&output), &found, error);
    struct pd_text searched = found.data ? pd_buffer_text(&output) : error_output;
    done = done && (found.data || pd_find_last_match(pattern, error_output, &found, error));
    if (done && !found.data) {
        done = refuse_output(pattern, output.count ? pd_buffer_text(&output) : error_output, name, error);
    } else if (done && !parse_count(found, work)) {
        done = pd_fail(error,
                       "--work-pattern '%s' finds '%.*s' in the output of %s, which is not a number; put the count in "
                       "parentheses, as in '(\\d+) requests'",
                       pattern, PD_SHOW(found), name);
    } else if (done && is_end_of_number(found, searched)) {
        done = pd_fail(error,
                       "--work-pattern '%s' finds %.*s, the end of a longer number, in the output of %s; take all of "
                       "it, as with '([\\d,.]+) requests'",
                       pattern, PD_SHOW(found), name);
    } else if (done && *work < PD_LEAST_WORK) {
        done = pd_fail(error, "--work-pattern '%s' finds that %s did %.*s units of work; expected a count above 0",
                       pattern, name, PD_SHOW(found));
    }
    PD_RELEASE(output);
    return done;
}
