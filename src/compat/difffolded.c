#include "compat/difffolded.h"

#include "compat/lines.h"

static void add_without_addresses(pd_buffer *into, struct pd_text text) {
    for (struct pd_text before; pd_text_split(text, "0x", &before, &text);) {
        pd_buffer_add(into, before);
        pd_buffer_add(into, pd_text_of(text.size && pd_is_hex_digit(text.data[0]) ? "0x..." : "0x"));
        while (text.size && pd_is_hex_digit(text.data[0])) {
            text = pd_text_after(text, 1);
        }
    }
    pd_buffer_add(into, text);
}

static void add_column(struct pd_text_stacks *all, int column, const struct pd_profile *profile,
                       bool strips_addresses) {
    struct pd_frame_texts texts = {0};
    pd_buffer text = {0};
    PD_EACH (frame, profile->frames) {
        text.count = 0;
        (strips_addresses ? add_without_addresses : pd_buffer_add)(&text, pd_profile_text(profile, frame->text));
        pd_frame_texts_add(&texts, all, &text);
    }
    const struct pd_stack *nodes = profile->stacks.nodes.items;
    pd_id *places = PD_NEW(pd_id, profile->stacks.nodes.count);
    for (size_t stack = 1; stack < profile->stacks.nodes.count; stack++) {
        places[stack] = pd_text_stacks_push(all, places[nodes[stack].parent], &texts, nodes[stack].frame);
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        pd_text_stacks_count(all, places[profile->samples.items[i].stack], column,
                             pd_metric_sample_cost(&profile->metrics.items[0], i));
    }
    free(places);
    PD_RELEASE(text);
    pd_frame_texts_release(&texts);
}

static void normalise_columns(struct pd_text_stacks *all, const double totals[2]) {
    PD_EACH (line, all->lines) {
        if (totals[0] != totals[1] && totals[0] != 0) {
            line->counts[0] = trunc(line->counts[0] * totals[1] / totals[0]);
        }
    }
}

struct pd_read_options pd_difffolded_reading(void) {
    return (struct pd_read_options){.format = pd_format_named("folded"), .detail.text = true};
}

void pd_write_difffolded(FILE *out, struct pd_profile *const profiles[2], struct pd_difffolded_options options) {
    struct pd_text_stacks all;
    pd_text_stacks_init(&all);
    double totals[2];
    double lengths_ns[2];
    for (int column = 0; column < 2; column++) {
        add_column(&all, column, profiles[column], options.strips_addresses);
        totals[column] = pd_metric_total(&profiles[column]->metrics.items[0]);
        lengths_ns[column] = profiles[column]->length_ns;
    }
    if (options.normalises) {
        normalise_columns(&all, totals);
    }
    enum pd_line_layout layout = options.is_unified ? PD_DIFFERENCE : PD_TWO_COUNTS;
    if (lengths_ns[0] > 0 && lengths_ns[1] > 0) {
        pd_write_lengths(out, lengths_ns, layout);
    }
    pd_write_text_stacks(out, &all, layout);
    pd_text_stacks_release(&all);
}
