#include "formats/gprof/layout.h"

#include "base/number.h"
#include "model/metric.h"

/* Takes a number only if it has a decimal point. Whole numbers are call counts. */
static bool take_decimal(struct pd_text *rest, double *value) {
    struct pd_text after = *rest;
    struct pd_text word = pd_text_take_word(&after);
    if (!pd_text_contains(word, ".") || !pd_parse_number(word, value)) {
        return false;
    }
    *rest = after;
    return true;
}

/* `n`, `n+recursive` or, on an arc, `n/all`. */
static double take_calls(struct pd_text *rest) {
    struct pd_text after = *rest;
    struct pd_text first = pd_text_take_word(&after);
    struct pd_text second = pd_text_of("0");
    bool adds = pd_text_split(first, "+", &first, &second);
    if (!adds) {
        pd_text_split(first, "/", &first, &second);
    }
    uint64_t calls;
    uint64_t others;
    if (!pd_parse_u64(first, &calls) || !pd_parse_u64(second, &others)) {
        return PD_UNKNOWN;
    }
    *rest = after;
    return (double)calls + (adds ? (double)others : 0);
}

static bool take_index(struct pd_text *rest, struct pd_gprof_row *row) {
    struct pd_text before = *rest;
    struct pd_text word = pd_text_take_last_word(&before);
    row->is_unlisted = pd_text_starts(word, "(");
    if (!pd_text_drop_prefix(&word, row->is_unlisted ? "(" : "[") ||
        !pd_text_drop_suffix(&word, row->is_unlisted ? ")" : "]") || !pd_parse_u32(word, &row->index)) {
        return false;
    }
    *rest = before;
    return true;
}

static bool set_name(struct pd_text name, struct pd_gprof_row *row) {
    struct pd_text stem;
    struct pd_text number;
    row->is_in_cycle = pd_text_split_last(name, " <cycle ", &stem, &number) && pd_text_drop_suffix(&number, ">") &&
                       pd_text_is_digits(number);
    row->name = pd_text_trim(row->is_in_cycle ? stem : name);
    /* If the name starts with a number, that is a figure which could not be parsed. */
    return row->name.size && !pd_looks_like_number(pd_text_take_word(&name));
}

static bool starts_with_index(struct pd_text line) {
    return pd_text_drop_prefix(&line, "[") && line.size && pd_is_digit(line.data[0]);
}

bool pd_gprof_parse_row(struct pd_text line, struct pd_gprof_row *row) {
    *row = (struct pd_gprof_row){.self_ns = PD_UNKNOWN, .children_ns = PD_UNKNOWN};
    struct pd_text rest = pd_text_trim(line);
    bool has_index = take_index(&rest, row);
    /* The closing index is the one to read: gprof cuts the opening one to six characters. */
    bool is_entry = starts_with_index(rest);
    if (is_entry) {
        pd_text_take_word(&rest);
    }
    double figures[3];
    size_t count = 0;
    while (count < PD_COUNT_OF(figures) && take_decimal(&rest, &figures[count])) {
        count++;
    }
    row->calls = take_calls(&rest);
    if (count == 3 && !is_entry) {
        double self_per_call;
        double total_per_call;
        row->kind = PD_GPROF_FLAT;
        row->percent = figures[0];
        row->self_ns = pd_seconds_to_ns(figures[2]);
        return (isnan(row->calls) || (take_decimal(&rest, &self_per_call) && take_decimal(&rest, &total_per_call))) &&
               row->self_ns >= 0 && pd_is_sane_cost(row->self_ns) && set_name(rest, row);
    }
    row->kind = is_entry ? PD_GPROF_ENTRY : PD_GPROF_ARC;
    if (!has_index || (is_entry ? count != 3 : count == 1)) {
        return false;
    }
    if (count) {
        row->self_ns = pd_seconds_to_ns(figures[count - 2]);
        row->children_ns = pd_seconds_to_ns(figures[count - 1]);
    }
    return (!count || (pd_is_sane_cost(row->self_ns) && pd_is_sane_cost(row->children_ns))) && set_name(rest, row);
}

bool pd_gprof_is_function(struct pd_text name) {
    return !pd_text_is(name, "<spontaneous>") && !pd_text_starts(name, "<cycle ");
}

bool pd_gprof_resembles_row(struct pd_text line) {
    struct pd_gprof_row ignored;
    struct pd_text rest = pd_text_trim(line);
    return starts_with_index(rest) || take_index(&rest, &ignored) || pd_looks_like_number(pd_text_take_word(&rest));
}
