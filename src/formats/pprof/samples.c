#include "formats/pprof/samples.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/number.h"
#include "formats/pprof/labels.h"
#include "formats/pprof/locations.h"
#include "read/known_callers.h"

/* Cache misses take most of the time. So samples pass through each step in batches, and each step prefetches for the
 * next. */
enum { BATCH_SIZE = 32 };

enum { PIECE_SIZE = 24 }; /* about ten ids */

struct sample {
    struct pd_text message;
    pd_buffer ids; /* a list may come packed, as one field for each item, or in several pieces */
    pd_buffer values;
    pd_id leaf; /* a location's position, or PD_NONE */
    struct pd_text caller_ids;
    struct pd_key callers_key;
    pd_id stack;
    pd_id context;
};

struct sample_reader {
    const struct pd_pprof *pprof;
    struct pd_profile *profile;
    struct pd_pprof_locations locations;
    const double *scales;
    struct pd_value *values; /* room for the values of one sample */
    struct pd_table callers; /* maps the encoded ids of all locations but the leaf to their stack */
    struct pd_known_callers outer_callers;
    struct pd_table contexts; /* maps the encoded labels to their context */
    struct sample batch[BATCH_SIZE];
    pd_ids frames;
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

/* Appends the location's frames, innermost first. */
static void add_frames(const struct pd_pprof_locations *locations, pd_id position, pd_ids *frames) {
    if (locations->sole_frames[position] != PD_NONE) {
        PD_PUSH(*frames, locations->sole_frames[position]);
        return;
    }
    struct pd_frame_range range = locations->frames.ranges.items[position];
    for (uint32_t i = range.count; i-- > 0;) {
        PD_PUSH(*frames, locations->frames.frames.items[range.first + i]);
    }
}

/* Continues the sample's stack with the frames of these ids. `pushed` counts the frames. */
static bool push_callers(struct sample_reader *reader, struct sample *sample, struct pd_text ids, size_t *pushed) {
    reader->frames.count = 0;
    while (ids.size) {
        pd_id position;
        if (!take_position(reader, sample->message, &ids, &position)) {
            return false;
        }
        add_frames(&reader->locations, position, &reader->frames);
        if (*pushed + reader->frames.count > PD_MAX_STACK_DEPTH) {
            return pd_pprof_fail(reader->pprof, sample->message, "a stack is deeper than the limit of %d frames",
                                 PD_MAX_STACK_DEPTH);
        }
    }
    *pushed += reader->frames.count;
    sample->stack =
        pd_stacks_of_leaf_first(&reader->profile->stacks, sample->stack, reader->frames.items, reader->frames.count);
    return true;
}

/* The start of the ids that an ending of so many pieces stands for (see read/known_callers.h). A piece may begin inside
 * a varint, so this skips to the end of the first one. */
static const char *first_id_in(struct pd_text ids, size_t pieces) {
    const char *start = pd_text_end(ids) - pieces * PIECE_SIZE;
    while (start < pd_text_end(ids) && (unsigned char)*start++ >= 0x80) {
    }
    return start;
}

static bool build_callers(struct sample_reader *reader, struct sample *sample) {
    struct pd_text ids = sample->caller_ids;
    size_t pieces = pd_known_callers_find(&reader->outer_callers, ids, &sample->stack);
    __builtin_prefetch(&reader->profile->stacks.nodes.items[sample->stack]);
    const char *end = first_id_in(ids, pieces);
    size_t pushed = 0;
    while (++pieces <= ids.size / PIECE_SIZE) {
        const char *start = first_id_in(ids, pieces);
        if (!push_callers(reader, sample, pd_text_between(start, end), &pushed)) {
            return false;
        }
        pd_known_callers_add(&reader->outer_callers, pieces, sample->stack);
        end = start;
    }
    if (!push_callers(reader, sample, pd_text_between(ids.data, end), &pushed)) {
        return false;
    }
    pd_table_set(&reader->callers, sample->callers_key, sample->stack);
    return true;
}

/* Many samples differ only in their leaf, so their callers are decoded once. */
static bool find_callers(struct sample_reader *reader, struct sample *sample) {
    sample->stack = pd_table_find(&reader->callers, sample->callers_key);
    if (sample->stack == PD_NONE && !build_callers(reader, sample)) {
        return false;
    }
    if (sample->leaf != PD_NONE) {
        pd_stacks_prefetch(&reader->profile->stacks, sample->stack, reader->locations.sole_frames[sample->leaf]);
    }
    return true;
}

static bool prefetch_leaf(struct sample_reader *reader, struct sample *sample) {
    pd_stacks_prefetch_child(&reader->profile->stacks, sample->stack);
    return true;
}

static bool add_leaf(struct sample_reader *reader, struct sample *sample) {
    if (sample->leaf != PD_NONE) {
        reader->frames.count = 0;
        add_frames(&reader->locations, sample->leaf, &reader->frames);
        sample->stack = pd_stacks_of_leaf_first(&reader->profile->stacks, sample->stack, reader->frames.items,
                                                reader->frames.count);
    }
    pd_profile_prefetch_sample(reader->profile, sample->stack, sample->context);
    return true;
}

static bool find_context(struct sample_reader *reader, struct pd_text sample, pd_id *context) {
    struct pd_key key = pd_key_of_text(pd_buffer_text(&reader->labels));
    *context = pd_table_find(&reader->contexts, key);
    if (*context == PD_NONE) {
        if (!pd_pprof_read_labels(reader->pprof, sample, context)) {
            return false;
        }
        pd_table_set(&reader->contexts, key, *context);
    }
    return true;
}

static bool parse_sample(struct sample_reader *reader, struct sample *sample) {
    sample->ids.count = sample->values.count = reader->labels.count = 0;
    struct pd_text rest = sample->message;
    struct pd_wire_field field;
    for (const char *start = rest.data; pd_wire_take_field(&rest, &field); start = rest.data) {
        if (field.number == PD_PPROF_SAMPLE_LOCATION_ID) {
            pd_buffer_add(&sample->ids, field.bytes);
        } else if (field.number == PD_PPROF_SAMPLE_VALUE) {
            pd_buffer_add(&sample->values, field.bytes);
        } else if (field.number == PD_PPROF_SAMPLE_LABEL) {
            pd_buffer_add(&reader->labels, pd_text_between(start, rest.data));
        }
    }
    if (rest.size) {
        return pd_pprof_fail(reader->pprof, sample->message, "expected a well-formed sample");
    }
    sample->caller_ids = pd_buffer_text(&sample->ids);
    sample->leaf = PD_NONE;
    if (sample->ids.count && !take_position(reader, sample->message, &sample->caller_ids, &sample->leaf)) {
        return false;
    }
    if (sample->leaf != PD_NONE) {
        __builtin_prefetch(&reader->locations.sole_frames[sample->leaf]);
    }
    sample->callers_key = pd_key_of_text(sample->caller_ids);
    pd_table_prefetch(&reader->callers, sample->callers_key);
    return find_context(reader, sample->message, &sample->context);
}

static bool prefetch_costs(struct sample_reader *reader, struct sample *sample) {
    pd_profile_prefetch_costs(reader->profile, sample->stack, sample->context);
    return true;
}

static bool add_costs(struct sample_reader *reader, struct sample *sample) {
    struct pd_text message = sample->message;
    struct pd_text values = pd_buffer_text(&sample->values);
    pd_id metric = 0;
    for (uint64_t value; metric < reader->profile->metrics.count && pd_wire_take_varint(&values, &value); metric++) {
        double cost = (double)(int64_t)value * reader->scales[metric];
        if (!pd_is_sane_cost(cost)) {
            return pd_pprof_fail(reader->pprof, message, "expected a cost below 2^64, found %g", cost);
        }
        reader->values[metric] = (struct pd_value){metric, cost};
    }
    pd_profile_add_sample(reader->profile,
                          (struct pd_new_sample){sample->stack, sample->context, reader->values, metric});
    return (metric == reader->profile->metrics.count && !values.size) ||
           pd_pprof_fail(reader->pprof, message, "expected a sample with one value for each of the %zu sample types",
                         reader->profile->metrics.count);
}

/* Takes the next samples off `rest`. */
static bool read_batch(struct sample_reader *reader, struct pd_text *rest) {
    static bool (*const STEPS[])(struct sample_reader *, struct sample *) = {
        parse_sample, find_callers, prefetch_leaf, add_leaf, prefetch_costs, add_costs};
    size_t count = 0;
    while (count < BATCH_SIZE && pd_pprof_take_sample(rest, &reader->batch[count].message)) {
        count++;
    }
    for (size_t step = 0; step < PD_COUNT_OF(STEPS); step++) {
        for (size_t i = 0; i < count; i++) {
            if (!STEPS[step](reader, &reader->batch[i])) {
                return false;
            }
        }
    }
    return true;
}

bool pd_pprof_read_samples(const struct pd_pprof *pprof, const double *scales) {
    struct sample_reader reader = {
        .pprof = pprof, .profile = pprof->reading->profile, .scales = scales, .outer_callers = {PIECE_SIZE}};
    reader.values = PD_NEW(struct pd_value, reader.profile->metrics.count);
    bool done = pd_pprof_read_locations(pprof, &reader.locations);
    for (struct pd_text rest = pprof->bytes; done && rest.size;) {
        done = read_batch(&reader, &rest);
    }
    pd_pprof_locations_release(&reader.locations);
    pd_table_release(&reader.callers);
    pd_known_callers_release(&reader.outer_callers);
    pd_table_release(&reader.contexts);
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        PD_RELEASE(reader.batch[i].ids);
        PD_RELEASE(reader.batch[i].values);
    }
    PD_RELEASE(reader.frames);
    PD_RELEASE(reader.labels);
    free(reader.values);
    return done;
}
