#include "store/encode.h"

#include "model/contexts.h"
#include "store/rows.h"

typedef PD_ARRAY(uint64_t) hashes;

struct encoder {
    const struct pd_profile *profile;
    pd_buffer *out;
    size_t row_count;
    pd_buffer key;
    pd_doubles figures;
    hashes functions, frames, stacks, contexts, samples, vertices; /* of their keys, by id */
};

static pd_buffer *start_row(struct encoder *encoder, enum pd_row_kind kind) {
    encoder->key.count = encoder->figures.count = 0;
    pd_wire_put_count(&encoder->key, kind);
    return &encoder->key;
}

static void start_pair(struct encoder *encoder, enum pd_row_kind kind, uint64_t first, uint64_t second) {
    pd_wire_put_u64(start_row(encoder, kind), first);
    pd_wire_put_u64(&encoder->key, second);
}

static void add_figure(struct encoder *encoder, double figure) {
    PD_PUSH(encoder->figures, figure);
}

/* Returns the hash of the row's key. */
static uint64_t end_row(struct encoder *encoder) {
    while (encoder->figures.count && PD_LAST(encoder->figures) == 0) {
        encoder->figures.count--;
    }
    pd_wire_put_text(encoder->out, pd_buffer_text(&encoder->key));
    pd_wire_put_count(encoder->out, encoder->figures.count);
    PD_EACH (figure, encoder->figures) {
        pd_wire_put_double(encoder->out, *figure);
    }
    encoder->row_count++;
    return pd_wire_hash(pd_buffer_text(&encoder->key));
}

static void end_rows(struct encoder *encoder) {
    start_row(encoder, PD_ROW_END);
    add_figure(encoder, 1);
    add_figure(encoder, (double)encoder->row_count);
    end_row(encoder);
    encoder->row_count = 0;
}

static void put_string(struct encoder *encoder, pd_string_id string) {
    pd_wire_put_text(&encoder->key, pd_profile_text(encoder->profile, string));
}

/* Counts of samples can be added up only if their periods are equal. In other metrics the period is often measured and
 * varies a little, so it is rounded. */
static double period_class(const struct pd_metric *metric) {
    return metric->counts_periods || !(metric->period > 0) ? metric->period : round(log2(metric->period) * 8);
}

static void put_metric(struct encoder *encoder, const struct pd_metric *metric) {
    pd_wire_put_text(&encoder->key, pd_text_of(metric->name));
    const uint64_t traits[] = {metric->unit,           metric->kind,         metric->combination,
                               metric->counts_periods, metric->counts_calls, (pd_id)(metric->basis + 1)};
    for (size_t i = 0; i < PD_COUNT_OF(traits); i++) {
        pd_wire_put_count(&encoder->key, traits[i]);
    }
    pd_wire_put_double(&encoder->key, period_class(metric));
    add_figure(encoder, metric->period);
    add_figure(encoder, metric->sample_cost);
    add_figure(encoder, metric->sample_count);
    add_figure(encoder, metric->sample_cost > 0 ? fabs(pd_metric_total(metric)) / metric->sample_cost : 0);
}

static uint64_t write_header(struct encoder *encoder) {
    const struct pd_profile *profile = encoder->profile;
    double duration_ns = pd_profile_duration_ns(profile);
    pd_buffer *key = start_row(encoder, PD_ROW_HEADER);
    pd_wire_put_count(key, PD_ROWS_VERSION);
    pd_wire_put_text(key, pd_text_of(profile->format));
    const uint64_t traits[] = {profile->shape,
                               profile->is_estimated,
                               profile->self_unknown,
                               profile->totals_unknown,
                               (pd_id)(profile->default_metric + 1),
                               profile->metrics.count};
    for (size_t i = 0; i < PD_COUNT_OF(traits); i++) {
        pd_wire_put_count(key, traits[i]);
    }
    add_figure(encoder, 1);
    add_figure(encoder, profile->length_ns);
    add_figure(encoder, duration_ns);
    PD_EACH (metric, profile->metrics) {
        put_metric(encoder, metric);
    }
    /* The decoder ignores these fields. They give different classes to runs that must not be averaged. */
    pd_wire_put_text(key, pd_metadata_get(&profile->metadata, PD_KEY_EVENT));
    pd_wire_put_count(key, profile->length_ns > 0);
    pd_wire_put_count(key, duration_ns > 0);
    return end_row(encoder);
}

static void write_notes(struct encoder *encoder, const pd_warnings *warnings) {
    PD_EACH (entry, encoder->profile->metadata) {
        pd_wire_put_text(start_row(encoder, PD_ROW_METADATA), pd_text_of(entry->key));
        pd_wire_put_text(&encoder->key, pd_text_of(entry->value));
        end_row(encoder);
    }
    PD_EACH (warning, *warnings) {
        pd_wire_put_text(start_row(encoder, PD_ROW_WARNING), pd_text_of(pd_warning_name(warning->code)));
        pd_wire_put_count(&encoder->key, warning->line);
        pd_wire_put_text(&encoder->key, pd_text_of(warning->message));
        end_row(encoder);
    }
}

static void write_stacks(struct encoder *encoder) {
    const struct pd_profile *profile = encoder->profile;
    PD_EACH (function, profile->functions) {
        start_row(encoder, PD_ROW_FUNCTION);
        put_string(encoder, function->name);
        put_string(encoder, function->file);
        put_string(encoder, function->module);
        pd_wire_put_count(&encoder->key, function->line);
        pd_wire_put_count(&encoder->key, function->variant);
        PD_PUSH(encoder->functions, end_row(encoder));
    }
    PD_EACH (frame, profile->frames) {
        pd_wire_put_u64(start_row(encoder, PD_ROW_FRAME), encoder->functions.items[frame->function]);
        put_string(encoder, frame->file);
        pd_wire_put_count(&encoder->key, frame->line);
        pd_wire_put_count(&encoder->key, frame->inlined);
        PD_PUSH(encoder->frames, end_row(encoder));
    }
    PD_PUSH(encoder->stacks, 0);
    for (pd_stack_id id = 1; id < profile->stacks.nodes.count; id++) {
        struct pd_stack stack = profile->stacks.nodes.items[id];
        start_pair(encoder, PD_ROW_STACK, encoder->stacks.items[stack.parent], encoder->frames.items[stack.frame]);
        PD_PUSH(encoder->stacks, end_row(encoder));
    }
}

static void write_samples(struct encoder *encoder) {
    const struct pd_profile *profile = encoder->profile;
    for (pd_context_id context = 0; context < profile->contexts.count; context++) {
        pd_buffer *key = start_row(encoder, PD_ROW_CONTEXT);
        for (size_t i = 0; i < profile->contexts.items[context].label_count; i++) {
            struct pd_label_text label = pd_context_label_at(profile, context, i);
            pd_wire_put_text(key, label.key);
            pd_wire_put_text(key, label.value);
            pd_wire_put_count(key, label.is_number);
            pd_wire_put_text(key, label.unit);
        }
        PD_PUSH(encoder->contexts, end_row(encoder));
    }
    for (pd_sample_id id = 0; id < profile->samples.count; id++) {
        struct pd_sample sample = profile->samples.items[id];
        start_pair(encoder, PD_ROW_SAMPLE, encoder->stacks.items[sample.stack],
                   encoder->contexts.items[sample.context]);
        PD_EACH (metric, profile->metrics) {
            add_figure(encoder, pd_metric_sample_cost(metric, id));
        }
        PD_EACH (metric, profile->metrics) {
            add_figure(encoder, pd_column_at(&metric->line_call_costs, id));
        }
        PD_PUSH(encoder->samples, end_row(encoder));
    }
}

/* A sum of calls must skip unknown terms, but one NaN would make it NaN. So store a flag and 0 instead. */
static void add_calls(struct encoder *encoder, double calls) {
    add_figure(encoder, !isnan(calls));
    add_figure(encoder, isnan(calls) ? 0 : calls);
}

static void write_graph(struct encoder *encoder) {
    const struct pd_profile *profile = encoder->profile;
    for (pd_vertex_id id = 0; id < profile->vertices.count; id++) {
        struct pd_vertex vertex = profile->vertices.items[id];
        start_pair(encoder, PD_ROW_VERTEX, encoder->functions.items[vertex.function],
                   encoder->contexts.items[vertex.context]);
        add_calls(encoder, vertex.calls);
        PD_EACH (metric, profile->metrics) {
            add_figure(encoder, pd_metric_vertex_total(metric, id));
        }
        PD_PUSH(encoder->vertices, end_row(encoder));
    }
    for (pd_edge_id id = 0; id < profile->edges.count; id++) {
        struct pd_edge edge = profile->edges.items[id];
        start_pair(encoder, PD_ROW_EDGE, encoder->vertices.items[edge.caller], encoder->vertices.items[edge.callee]);
        add_calls(encoder, edge.calls);
        PD_EACH (metric, profile->metrics) {
            struct pd_edge_cost cost = pd_metric_edge_cost(metric, id);
            add_figure(encoder, cost.self);
            add_figure(encoder, cost.total);
            add_figure(encoder, cost.entry);
        }
        end_row(encoder);
    }
}

static void write_times(struct encoder *encoder) {
    const struct pd_profile *profile = encoder->profile;
    start_pair(encoder, PD_ROW_CLOCK, (uint64_t)profile->covered.start_ns, (uint64_t)profile->covered.end_ns);
    pd_wire_put_double(&encoder->key, profile->duration_ns);
    end_row(encoder);
    for (size_t id = 0; id < profile->occurrences.count; id++) {
        struct pd_occurrence occurrence = profile->occurrences.items[id];
        pd_buffer *key = start_row(encoder, PD_ROW_OCCURRENCE);
        pd_wire_put_count(key, id);
        pd_wire_put_u64(key, (uint64_t)occurrence.time_ns);
        pd_wire_put_count(key, occurrence.length_ns);
        pd_wire_put_u64(key, encoder->samples.items[occurrence.sample]);
        if (occurrence.ongoing != PD_NONE) {
            pd_wire_put_u64(key, encoder->stacks.items[occurrence.ongoing]);
        }
        PD_EACH (metric, profile->metrics) {
            add_figure(encoder, pd_metric_occurrence_cost(metric, id));
        }
        end_row(encoder);
    }
}

uint64_t pd_encode_run(const struct pd_profile *profile, const pd_warnings *warnings, pd_buffer *costs,
                       pd_buffer *times) {
    struct encoder encoder = {profile, costs};
    hashes *tables[] = {&encoder.functions, &encoder.frames,  &encoder.stacks,
                        &encoder.contexts,  &encoder.samples, &encoder.vertices};
    for (size_t i = 0; i < PD_COUNT_OF(tables); i++) {
        PD_RESERVE(*tables[i], 1);
    }
    uint64_t header = write_header(&encoder);
    write_notes(&encoder, warnings);
    write_stacks(&encoder);
    write_samples(&encoder);
    write_graph(&encoder);
    end_rows(&encoder);
    if (profile->occurrences.count) {
        encoder.out = times;
        write_times(&encoder);
        end_rows(&encoder);
    }
    for (size_t i = 0; i < PD_COUNT_OF(tables); i++) {
        PD_RELEASE(*tables[i]);
    }
    PD_RELEASE(encoder.key);
    PD_RELEASE(encoder.figures);
    return header;
}
