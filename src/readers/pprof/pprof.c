/* pprof's profile.proto: samples, each a list of location ids from the leaf up, with one value for each sample type. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/number.h"
#include "readers/pprof/locations.h"
#include "readers/pprof/metrics.h"

/* What a label says about a sample's thread. profile.proto fixes no keys; these are the ones in use. */
enum label_role { OTHER_LABEL, THREAD_NAME, THREAD_ID };

static const struct {
    const char *key;
    enum label_role role;
} THREAD_LABELS[] = {
    {"thread", THREAD_NAME},  {"thread name", THREAD_NAME}, {"thread_name", THREAD_NAME}, {"thread_comm", THREAD_NAME},
    {"thread id", THREAD_ID}, {"thread_id", THREAD_ID},     {"tid", THREAD_ID},
};

struct sample_reader {
    const struct pd_pprof *pprof;
    struct pd_profile *profile;
    struct pd_pprof_locations locations;
    pd_doubles scales;
    struct pd_table callers; /* the encoded ids of all but the leaf, to their stack */
    struct pd_table threads; /* the encoded labels, to their thread */
    pd_ids positions;

    /* The current sample's lists. A list may come packed, one field for each item, or in several pieces. */
    pd_buffer joined_ids;
    pd_buffer joined_values;
    pd_buffer labels;
};

static bool take_position(struct sample_reader *reader, struct pd_text sample, struct pd_text *ids, pd_id *position) {
    uint64_t id;
    if (!pd_wire_take_varint(ids, &id)) {
        return pd_pprof_fail(reader->pprof, sample, "expected a well-formed list of locations");
    }
    *position = pd_pprof_index_find(&reader->locations.index, id);
    return *position != PD_NONE ||
           pd_pprof_fail(reader->pprof, sample, "expected the id of a location, found %" PRIu64, id);
}

static bool build_callers(struct sample_reader *reader, struct pd_text sample, struct pd_text ids, pd_id *stack) {
    reader->positions.count = 0;
    size_t depth = 0;
    while (ids.size) {
        pd_id position;
        if (!take_position(reader, sample, &ids, &position)) {
            return false;
        }
        depth += reader->locations.frames.ranges.items[position].count;
        if (depth > PD_MAX_STACK_DEPTH) {
            return pd_pprof_fail(reader->pprof, sample, "a stack is deeper than the limit of %d frames",
                                 PD_MAX_STACK_DEPTH);
        }
        PD_PUSH(reader->positions, position);
    }
    *stack = PD_ROOT;
    for (size_t i = reader->positions.count; i-- > 0;) {
        *stack = pd_frame_lists_push(&reader->locations.frames, reader->positions.items[i], &reader->profile->stacks,
                                     *stack);
    }
    return true;
}

/* Many samples differ only in their leaf, so their callers are decoded once. */
static bool read_stack(struct sample_reader *reader, struct pd_text sample, struct pd_text ids, pd_id *stack) {
    *stack = PD_ROOT;
    if (!ids.size) {
        return true;
    }
    pd_id leaf;
    if (!take_position(reader, sample, &ids, &leaf)) {
        return false;
    }
    struct pd_key key = pd_key_of_text(ids);
    pd_id callers = pd_table_find(&reader->callers, key);
    if (callers == PD_NONE) {
        if (!build_callers(reader, sample, ids, &callers)) {
            return false;
        }
        pd_table_set(&reader->callers, key, callers);
    }
    *stack = pd_frame_lists_push(&reader->locations.frames, leaf, &reader->profile->stacks, callers);
    return true;
}

static enum label_role role_of_label(struct pd_text key) {
    for (size_t i = 0; i < PD_COUNT_OF(THREAD_LABELS); i++) {
        if (pd_text_is(key, THREAD_LABELS[i].key)) {
            return THREAD_LABELS[i].role;
        }
    }
    return OTHER_LABEL;
}

static bool decode_thread(struct sample_reader *reader, struct pd_text sample, pd_id *thread) {
    struct pd_text name = {0};
    struct pd_text id = {0};
    char digits[24];
    struct pd_wire_field field;
    while (pd_wire_take_field(&sample, &field)) {
        struct pd_wire_numbers label;
        struct pd_text key;
        struct pd_text value;
        if (field.number != PD_PPROF_SAMPLE_LABEL) {
            continue;
        }
        if (!pd_pprof_numbers(reader->pprof, field.bytes, "label", &label) ||
            !pd_pprof_string(reader->pprof, field.bytes, label.of[PD_PPROF_LABEL_KEY], &key) ||
            !pd_pprof_string(reader->pprof, field.bytes, label.of[PD_PPROF_LABEL_STR], &value)) {
            return false;
        }
        enum label_role role = role_of_label(key);
        if (role != OTHER_LABEL && !value.size) {
            snprintf(digits, sizeof digits, "%" PRId64, (int64_t)label.of[PD_PPROF_LABEL_NUM]);
            id = pd_text_of(digits);
        } else if (role != OTHER_LABEL) {
            *(role == THREAD_NAME ? &name : &id) = value;
        }
    }
    *thread = pd_profile_thread(reader->profile, name, id);
    return true;
}

static bool read_thread(struct sample_reader *reader, struct pd_text sample, pd_id *thread) {
    struct pd_key key = pd_key_of_text(pd_buffer_text(&reader->labels));
    *thread = pd_table_find(&reader->threads, key);
    if (*thread == PD_NONE) {
        if (!decode_thread(reader, sample, thread)) {
            return false;
        }
        pd_table_set(&reader->threads, key, *thread);
    }
    return true;
}

static bool read_sample(struct sample_reader *reader, struct pd_text message) {
    reader->joined_ids.count = reader->joined_values.count = reader->labels.count = 0;
    struct pd_text rest = message;
    struct pd_wire_field field;
    for (const char *start = rest.data; pd_wire_take_field(&rest, &field); start = rest.data) {
        if (field.number == PD_PPROF_SAMPLE_LOCATION_ID) {
            pd_buffer_add(&reader->joined_ids, field.bytes);
        } else if (field.number == PD_PPROF_SAMPLE_VALUE) {
            pd_buffer_add(&reader->joined_values, field.bytes);
        } else if (field.number == PD_PPROF_SAMPLE_LABEL) {
            pd_buffer_add(&reader->labels, pd_text_between(start, rest.data));
        }
    }
    if (rest.size) {
        return pd_pprof_fail(reader->pprof, message, "expected a well-formed sample");
    }
    pd_id stack;
    pd_id thread;
    if (!read_stack(reader, message, pd_buffer_text(&reader->joined_ids), &stack) ||
        !read_thread(reader, message, &thread)) {
        return false;
    }
    pd_id sample = pd_profile_sample(reader->profile, stack, thread);
    struct pd_text values = pd_buffer_text(&reader->joined_values);
    pd_id metric = 0;
    for (uint64_t value; metric < reader->scales.count && pd_wire_take_varint(&values, &value); metric++) {
        double cost = (double)(int64_t)value * reader->scales.items[metric];
        if (!pd_is_sane_cost(cost)) {
            return pd_pprof_fail(reader->pprof, message, "expected a cost below 2^64, found %g", cost);
        }
        pd_profile_add_cost(reader->profile, sample, metric, cost);
    }
    return (metric == reader->scales.count && !values.size) ||
           pd_pprof_fail(reader->pprof, message, "expected a sample with one value for each of the %zu sample types",
                         reader->scales.count);
}

static bool read_pprof(struct pd_reading *reading) {
    struct pd_pprof pprof;
    struct sample_reader reader = {.pprof = &pprof, .profile = reading->profile};
    bool done = pd_pprof_open(&pprof, reading) && pd_pprof_add_metrics(&pprof, &reader.scales) &&
                pd_pprof_read_locations(&pprof, &reader.locations);
    for (size_t i = 0; done && i < pprof.samples.count; i++) {
        done = read_sample(&reader, pprof.samples.items[i]);
    }
    done = done && pd_pprof_describe_sampling(&pprof);
    pd_pprof_locations_release(&reader.locations);
    pd_table_release(&reader.callers);
    pd_table_release(&reader.threads);
    PD_RELEASE(reader.scales);
    PD_RELEASE(reader.positions);
    PD_RELEASE(reader.joined_ids);
    PD_RELEASE(reader.joined_values);
    PD_RELEASE(reader.labels);
    pd_pprof_release(&pprof);
    return done;
}

static bool is_message(struct pd_text bytes, uint64_t highest_field) {
    struct pd_wire_field field;
    bool has_fields = false;
    while (pd_wire_take_field(&bytes, &field) && field.number <= highest_field) {
        has_fields = !bytes.size;
    }
    return has_fields;
}

/* There is no magic. Most producers start with the sample types; others are known by many well-formed messages. */
static bool probe_pprof(struct pd_text start) {
    enum { CONVINCING_MESSAGES = 16, HIGHEST_FIELD = 15 };
    size_t messages = 0;
    struct pd_wire_field field;
    while (messages < CONVINCING_MESSAGES && pd_wire_take_field(&start, &field) && field.number <= HIGHEST_FIELD) {
        if (field.number > PD_PPROF_STRING_TABLE) {
            continue;
        }
        if (field.type != PD_WIRE_BYTES) {
            return false;
        }
        if (field.number == PD_PPROF_SAMPLE_TYPE) {
            return is_message(field.bytes, PD_PPROF_VALUE_TYPE_UNIT) && !pd_is_space(field.bytes.data[0]);
        }
        if (field.number != PD_PPROF_STRING_TABLE && field.bytes.size && !is_message(field.bytes, HIGHEST_FIELD)) {
            return false;
        }
        messages++;
    }
    return messages == CONVINCING_MESSAGES;
}

const struct pd_format pd_format_pprof = {.name = "pprof", .probe = probe_pprof, .read = read_pprof};
