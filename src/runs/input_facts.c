#include "runs/input_facts.h"

#include "store/wire.h"

enum { FIGURES = 9, TEXTS = 5 };

static double *figure_of(struct pd_input *input, size_t index) {
    double *figures[FIGURES] = {&input->length_ns,     &input->plain.wall_ns,    &input->plain.cpu_ns,
                                &input->plain.work,    &input->profiled.wall_ns, &input->profiled.cpu_ns,
                                &input->profiled.work, &input->unloaded_wall_ns, &input->waiting_ns};
    return figures[index];
}

static char **text_of(struct pd_input *input, size_t index) {
    char **texts[TEXTS] = {&input->host, &input->profiler, &input->settings, &input->command, &input->other_command};
    return texts[index];
}

void pd_write_input_facts(pd_buffer *into, const struct pd_input *input) {
    if (!input->is_recorded && !(input->length_ns > 0) && !(input->profiled.work > 0) && !input->mapped_scripts.count) {
        return;
    }
    struct pd_input copy = *input;
    pd_wire_put_count(into, input->is_recorded);
    for (size_t i = 0; i < FIGURES; i++) {
        pd_wire_put_double(into, *figure_of(&copy, i));
    }
    for (size_t i = 0; i < TEXTS; i++) {
        pd_wire_put_text(into, pd_text_of(*text_of(&copy, i)));
    }
    pd_wire_put_count(into, input->mapped_scripts.count);
    PD_EACH (url, input->mapped_scripts) {
        pd_wire_put_text(into, pd_text_of(*url));
    }
}

void pd_write_input_class(pd_buffer *into, const struct pd_input *input) {
    struct pd_input copy = *input;
    for (size_t i = 0; i < FIGURES; i++) {
        const double *figure = figure_of(&copy, i);
        pd_wire_put_count(into, *figure > 0 && figure != &copy.waiting_ns);
    }
    pd_wire_put_text(into, pd_text_of(input->profiler));
    pd_wire_put_text(into, pd_text_of(input->settings));
    pd_wire_put_text(into, pd_text_of(input->command));
}

void pd_add_input_facts(struct pd_input *input, struct pd_text facts, size_t count) {
    struct pd_wire wire = {facts};
    input->is_recorded = pd_wire_count(&wire);
    for (size_t i = 0; i < FIGURES; i++) {
        *figure_of(input, i) += pd_wire_double(&wire) / (double)count;
    }
    if (input->host) {
        return;
    }
    for (size_t i = 0; i < TEXTS; i++) {
        *text_of(input, i) = pd_text_copy(pd_wire_text(&wire));
    }
    for (uint64_t scripts = pd_wire_count(&wire); scripts && wire.rest.size && !wire.is_short; scripts--) {
        PD_PUSH(input->mapped_scripts, pd_text_copy(pd_wire_text(&wire)));
    }
}
