#include "compat/lines.h"

#include <unistd.h>

#include "base/escape.h"
#include "base/number.h"
#include "output/quantity.h"
#include "query/figures.h"

enum { FLUSHED_AT = 1 << 18 };

struct printer {
    FILE *out;
    enum pd_line_layout layout;
    bool is_terminal;
    pd_buffer pending;
};

static void add_count(pd_buffer *line, double count) {
    PD_PUSH(*line, ' ');
    pd_add_plain_number(line, count);
}

static void print_line(void *context, struct pd_text stack, const double counts[2]) {
    struct printer *printer = context;
    double difference = printer->layout == PD_DIFFERENCE ? pd_difference(counts[0], counts[1]) : 1;
    if (difference == 0) {
        return;
    }
    (printer->is_terminal ? pd_escape_for_terminal : pd_buffer_add)(&printer->pending, stack);
    add_count(&printer->pending, printer->layout == PD_DIFFERENCE ? fabs(difference) : counts[0]);
    if (printer->layout != PD_ONE_COUNT) {
        add_count(&printer->pending, printer->layout == PD_DIFFERENCE ? copysign(1, difference) : counts[1]);
    }
    PD_PUSH(printer->pending, '\n');
    if (printer->pending.count >= FLUSHED_AT) {
        pd_buffer_flush(&printer->pending, printer->out);
    }
}

void pd_write_text_stacks(FILE *out, const struct pd_text_stacks *all, enum pd_line_layout layout) {
    struct printer printer = {.out = out, .layout = layout, .is_terminal = isatty(fileno(out))};
    pd_text_stacks_walk(all, print_line, &printer);
    pd_buffer_flush(&printer.pending, printer.out);
    PD_RELEASE(printer.pending);
}

void pd_write_lengths(FILE *out, const double lengths_ns[2], enum pd_line_layout layout) {
    if (layout == PD_DIFFERENCE) {
        fprintf(out, "TIMEDELTA: %.15g\n", pd_difference(lengths_ns[0], lengths_ns[1]) / 1e9);
    } else {
        fprintf(out, "REALTIME: %.15g %.15g\n", lengths_ns[0] / 1e9, lengths_ns[1] / 1e9);
    }
}
