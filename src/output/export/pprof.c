/* A message's fields may come in any order, so locations, functions and mappings are written when first needed, and
 * the strings last. */
#include "output/export/pprof.h"

#include "base/buffer.h"
#include "base/number.h"
#include "formats/pprof/fields.h"
#include "output/export/gzip.h"
#include "output/export/whole.h"

enum { FLUSHED_AT = 1 << 16, LONGEST_VARINT = 10 };

/* Fields that profdiff does not read. */
enum { PROFILE_COMMENT = 13, MAPPING_HAS_INLINE_FRAMES = 10 };

/* A location holds a frame and those that it was inlined into. */
struct step {
    pd_id location; /* the same for equal frames */
    pd_id caller;   /* the stack above the location */
};

struct writer {
    const struct pd_profile *profile;
    struct pd_gzip *gzip;
    pd_buffer pending;
    struct pd_strings strings;
    struct step *steps; /* by stack */

    /* Each maps our id to the id in the file, which is 0 until the item is written. */
    pd_id *location_ids;
    pd_id *function_ids;
    pd_id *mapping_ids; /* by the module's string */
    pd_id location_count;
    pd_id function_count;
    pd_id mapping_count;

    pd_buffer sample;
    pd_buffer list;
    pd_buffer location;
    pd_buffer small; /* for a message without nested messages */
};

static inline void add_varint(pd_buffer *into, uint64_t value) {
    PD_RESERVE(*into, into->count + LONGEST_VARINT);
    char *at = into->items + into->count;
    for (; value >= 0x80; value >>= 7) {
        *at++ = (char)(value | 0x80);
    }
    *at++ = (char)value;
    into->count = (size_t)(at - into->items);
}

static void add_number(pd_buffer *into, unsigned field, uint64_t value) {
    if (value) {
        add_varint(into, field << PD_WIRE_TYPE_BITS | PD_WIRE_VARINT);
        add_varint(into, value);
    }
}

static void add_bytes(pd_buffer *into, unsigned field, struct pd_text bytes) {
    add_varint(into, field << PD_WIRE_TYPE_BITS | PD_WIRE_BYTES);
    add_varint(into, bytes.size);
    pd_buffer_add(into, bytes);
}

/* Leaves `content` empty. */
static void move_into_field(pd_buffer *into, unsigned field, pd_buffer *content) {
    add_bytes(into, field, pd_buffer_text(content));
    content->count = 0;
}

static void add_string(struct writer *writer, pd_buffer *into, unsigned field, struct pd_text text) {
    add_number(into, field, pd_strings_intern(&writer->strings, text));
}

static void flush(struct writer *writer, size_t least) {
    if (writer->pending.count >= least) {
        pd_gzip_write(writer->gzip, pd_buffer_text(&writer->pending));
        writer->pending.count = 0;
    }
}

static void write_value_type(struct writer *writer, unsigned field, const struct pd_metric *metric) {
    add_string(writer, &writer->small, PD_PPROF_VALUE_TYPE_TYPE, pd_text_of(metric->name));
    add_string(writer, &writer->small, PD_PPROF_VALUE_TYPE_UNIT, pd_text_of(pd_unit_name(metric->unit)));
    move_into_field(&writer->pending, field, &writer->small);
}

/* A pprof file has only one period. That of a time or a size is preferred to that of a count. */
static void write_period(struct writer *writer) {
    const struct pd_profile *profile = writer->profile;
    pd_id counter = pd_profile_find_metric(profile, pd_text_of("samples"));
    const struct pd_metric *sampled = NULL;
    int best = 0;
    for (pd_id id = 0; id < profile->metrics.count; id++) {
        const struct pd_metric *metric = &profile->metrics.items[id];
        int fitness = id == counter ? 1 : metric->unit == PD_UNIT_COUNT ? 2 : 3;
        if (metric->kind == PD_KIND_SAMPLED && metric->basis == PD_NONE && fitness > best) {
            sampled = metric;
            best = fitness;
        }
    }
    if (sampled) {
        /* If no metric counts the samples, the period is the only way to say what one sample costs. */
        double period = sampled->period > 0 || counter != PD_NONE ? sampled->period : sampled->sample_cost;
        write_value_type(writer, PD_PPROF_PERIOD_TYPE, sampled);
        add_number(&writer->pending, PD_PPROF_PERIOD, (uint64_t)fmin(round(fabs(period)), 0x1p62));
    }
}

static void write_heading(struct writer *writer) {
    const struct pd_profile *profile = writer->profile;
    PD_EACH (metric, profile->metrics) {
        write_value_type(writer, PD_PPROF_SAMPLE_TYPE, metric);
    }
    add_string(writer, &writer->pending, PD_PPROF_DEFAULT_SAMPLE_TYPE,
               pd_text_of(profile->metrics.items[pd_profile_default_metric(profile)].name));
    write_period(writer);
    double duration_ns = profile->length_ns > 0 ? profile->length_ns : pd_profile_duration_ns(profile);
    add_number(&writer->pending, PD_PPROF_DURATION_NANOS, (uint64_t)fmin(round(duration_ns), 0x1p62));
    if (profile->is_estimated) {
        add_string(writer, &writer->pending, PROFILE_COMMENT, pd_text_of("Stacks estimated from a call graph"));
    }
}

static pd_id need_mapping(struct writer *writer, pd_id module) {
    if (!writer->mapping_ids[module]) {
        writer->mapping_ids[module] = ++writer->mapping_count;
        add_number(&writer->small, PD_PPROF_MAPPING_ID, writer->mapping_count);
        add_string(writer, &writer->small, PD_PPROF_MAPPING_FILENAME, pd_profile_text(writer->profile, module));
        /* With functions, files, lines and inlining all marked as present, pprof does not look for symbols. */
        for (unsigned field = PD_PPROF_MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++) {
            add_number(&writer->small, field, 1);
        }
        move_into_field(&writer->pending, PD_PPROF_MAPPING, &writer->small);
    }
    return writer->mapping_ids[module];
}

static pd_id need_function(struct writer *writer, pd_id id) {
    if (writer->function_ids[id]) {
        return writer->function_ids[id];
    }
    struct pd_function_text function = pd_profile_function_text(writer->profile, id);
    add_number(&writer->small, PD_PPROF_FUNCTION_ID, ++writer->function_count);
    add_string(writer, &writer->small, PD_PPROF_FUNCTION_NAME, function.name);
    add_string(writer, &writer->small, PD_PPROF_FUNCTION_FILENAME, function.file);
    add_number(&writer->small, PD_PPROF_FUNCTION_START_LINE, function.line);
    /* Only a variant gets a system name. If the system name equals the name, pprof cuts the parameters off. */
    if (function.variant) {
        pd_buffer name = {0};
        pd_buffer_add(&name, function.name);
        pd_buffer_format(&name, "#%u", function.variant);
        add_string(writer, &writer->small, PD_PPROF_FUNCTION_SYSTEM_NAME, pd_buffer_text(&name));
        PD_RELEASE(name);
    }
    move_into_field(&writer->pending, PD_PPROF_FUNCTION, &writer->small);
    return writer->function_ids[id] = writer->function_count;
}

static pd_id module_of(const struct pd_profile *profile, pd_id stack) {
    return profile->functions.items[pd_profile_leaf_function(profile, stack)].module;
}

static pd_id write_location(struct writer *writer, pd_id stack) {
    const struct pd_profile *profile = writer->profile;
    add_number(&writer->location, PD_PPROF_LOCATION_ID, ++writer->location_count);
    add_number(&writer->location, PD_PPROF_LOCATION_MAPPING_ID, need_mapping(writer, module_of(profile, stack)));
    for (pd_id at = stack; at != writer->steps[stack].caller; at = profile->stacks.nodes.items[at].parent) {
        struct pd_frame frame = profile->frames.items[profile->stacks.nodes.items[at].frame];
        pd_id function = need_function(writer, frame.function);
        add_number(&writer->small, PD_PPROF_LINE_FUNCTION_ID, function);
        add_number(&writer->small, PD_PPROF_LINE_LINE, frame.file ? 0 : frame.line);
        move_into_field(&writer->location, PD_PPROF_LOCATION_LINE, &writer->small);
    }
    move_into_field(&writer->pending, PD_PPROF_LOCATION, &writer->location);
    return writer->location_count;
}

/* Returns the number of locations. For a frame that was not inlined, the location's id is the frame's id. */
static size_t find_steps(const struct pd_profile *profile, struct step *steps) {
    struct pd_table inlined = {0};
    for (pd_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        struct pd_stack node = profile->stacks.nodes.items[stack];
        steps[stack] = (struct step){node.frame, node.parent};
        if (profile->frames.items[node.frame].inlined && node.parent != PD_ROOT &&
            module_of(profile, stack) == module_of(profile, node.parent)) {
            struct pd_key key = pd_key_of_ids(steps[node.parent].location, node.frame, 0);
            steps[stack] = (struct step){pd_table_intern(&inlined, key, profile->frames.count + inlined.count),
                                         steps[node.parent].caller};
        }
    }
    size_t count = profile->frames.count + inlined.count;
    pd_table_release(&inlined);
    return count;
}

static void add_labels(struct writer *writer, struct pd_context context) {
    const struct pd_profile *profile = writer->profile;
    for (size_t i = 0; i < context.label_count; i++) {
        struct pd_label_ids label = profile->labels.items[context.first_label + i];
        add_string(writer, &writer->small, PD_PPROF_LABEL_KEY, pd_profile_text(profile, label.key));
        int64_t number;
        if (label.is_number && pd_parse_i64(pd_profile_text(profile, label.value), &number)) {
            /* pprof drops a numeric label of 0 that has no unit. So it gets its key as the unit, which pprof would
             * assume anyway. */
            add_number(&writer->small, PD_PPROF_LABEL_NUM, (uint64_t)number);
            add_string(writer, &writer->small, PD_PPROF_LABEL_NUM_UNIT,
                       pd_profile_text(profile, label.unit || number ? label.unit : label.key));
        } else {
            add_string(writer, &writer->small, PD_PPROF_LABEL_STR, pd_profile_text(profile, label.value));
        }
        move_into_field(&writer->sample, PD_PPROF_SAMPLE_LABEL, &writer->small);
    }
}

static void write_sample(struct writer *writer, pd_id id, int64_t *const *costs) {
    const struct pd_profile *profile = writer->profile;
    struct pd_sample sample = profile->samples.items[id];
    for (pd_id stack = sample.stack; stack != PD_ROOT; stack = writer->steps[stack].caller) {
        pd_id *location = &writer->location_ids[writer->steps[stack].location];
        *location = *location ? *location : write_location(writer, stack);
        add_varint(&writer->list, *location);
    }
    move_into_field(&writer->sample, PD_PPROF_SAMPLE_LOCATION_ID, &writer->list);
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        add_varint(&writer->list, (uint64_t)costs[metric][id]);
    }
    move_into_field(&writer->sample, PD_PPROF_SAMPLE_VALUE, &writer->list);
    add_labels(writer, profile->contexts.items[sample.context]);
    move_into_field(&writer->pending, PD_PPROF_SAMPLE, &writer->sample);
}

static void write_samples(struct writer *writer) {
    const struct pd_profile *profile = writer->profile;
    int64_t **costs = PD_NEW(int64_t *, profile->metrics.count);
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        costs[metric] = pd_whole_costs(profile, metric, 1);
    }
    for (pd_id sample = 0; sample < profile->samples.count; sample++) {
        bool has_cost = false;
        for (size_t metric = 0; metric < profile->metrics.count; metric++) {
            has_cost |= costs[metric][sample] != 0;
        }
        if (has_cost) {
            write_sample(writer, sample, costs);
            flush(writer, FLUSHED_AT);
        }
    }
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        free(costs[metric]);
    }
    free(costs);
}

static void release_writer(struct writer *writer) {
    PD_RELEASE(writer->pending);
    pd_strings_release(&writer->strings);
    free(writer->steps);
    free(writer->location_ids);
    free(writer->function_ids);
    free(writer->mapping_ids);
    PD_RELEASE(writer->sample);
    PD_RELEASE(writer->list);
    PD_RELEASE(writer->location);
    PD_RELEASE(writer->small);
}

bool pd_write_pprof(FILE *out, const struct pd_profile *profile, struct pd_error *error) {
    if (!pd_check_whole_range(profile, "pprof", error)) {
        return false;
    }
    struct writer writer = {.profile = profile,
                            .gzip = pd_gzip_start(out),
                            .steps = PD_NEW(struct step, profile->stacks.nodes.count),
                            .function_ids = PD_NEW(pd_id, profile->functions.count),
                            .mapping_ids = PD_NEW(pd_id, pd_strings_count(&profile->strings))};
    size_t location_count = find_steps(profile, writer.steps);
    writer.location_ids = PD_NEW(pd_id, location_count);
    write_heading(&writer);
    write_samples(&writer);
    for (pd_id string = 0; string < pd_strings_count(&writer.strings); string++) {
        add_bytes(&writer.pending, PD_PPROF_STRING_TABLE, pd_strings_text(&writer.strings, string));
        flush(&writer, FLUSHED_AT);
    }
    flush(&writer, 0);
    pd_gzip_finish(writer.gzip);
    release_writer(&writer);
    return true;
}
