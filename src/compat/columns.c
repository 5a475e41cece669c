#include "compat/columns.h"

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

void pd_add_column(struct pd_text_stacks *all, int column, const struct pd_profile *profile, bool strips_addresses) {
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

void pd_normalise_columns(struct pd_text_stacks *all, const double totals[2]) {
    PD_EACH (line, all->lines) {
        if (totals[0] != totals[1] && totals[0] != 0) {
            line->counts[0] = trunc(line->counts[0] * totals[1] / totals[0]);
        }
    }
}
