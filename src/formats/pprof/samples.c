#include "formats/pprof/samples.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/number.h"
#include "formats/pprof/labels.h"
#include "formats/pprof/locations.h"

/* The time goes into cache misses, so samples pass through each step in batches, and each step prefetches for the next.
 */
enum { BATCH_SIZE = 16 };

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
    struct pd_value *values;  /* room for one sample's */
    struct pd_table callers;  /* the encoded ids of all but the leaf, to their stack */
    struct pd_table contexts; /* the encoded labels, to their context */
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

static bool build_callers(struct sample_reader *reader, struct sample *sample) {
    const struct pd_frame_lists *lists = &reader->locations.frames;
    reader->frames.count = 0;
    for (struct pd_text ids = sample->caller_ids; ids.size;) {
        pd_id position;
        if (!take_position(reader, sample->message, &ids, &position)) {
            return false;
        }
        struct pd_frame_range range = lists->ranges.items[position];
        for (uint32_t i = range.count; i-- > 0;) {
            PD_PUSH(reader->frames, lists->frames.items[range.first + i]);
        }
        if (reader->frames.count > PD_MAX_STACK_DEPTH) {
            return pd_pprof_fail(reader->pprof, sample->message, "a stack is deeper than the limit of %d frames",
                                 PD_MAX_STACK_DEPTH);
        }
    }
    sample->stack =
        pd_stacks_of_leaf_first(&reader->profile->stacks, PD_ROOT, reader->frames.items, reader->frames.count);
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
        pd_frame_lists_prefetch(&reader->locations.frames, sample->leaf, &reader->profile->stacks, sample->stack);
    }
    return true;
}

static bool add_leaf(struct sample_reader *reader, struct sample *sample) {
    if (sample->leaf != PD_NONE) {
        sample->stack =
            pd_frame_lists_push(&reader->locations.frames, sample->leaf, &reader->profile->stacks, sample->stack);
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
    sample->callers_key = pd_key_of_text(sample->caller_ids);
    pd_table_prefetch(&reader->callers, sample->callers_key);
    return find_context(reader, sample->message, &sample->context);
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

static bool read_batch(struct sample_reader *reader, const struct pd_text *messages, size_t count) {
    static bool (*const STEPS[])(struct sample_reader *, struct sample *) = {parse_sample, find_callers, add_leaf,
                                                                             add_costs};
    for (size_t i = 0; i < count; i++) {
        reader->batch[i].message = messages[i];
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
    struct sample_reader reader = {.pprof = pprof, .profile = pprof->reading->profile, .scales = scales};
    reader.values = PD_NEW(struct pd_value, reader.profile->metrics.count);
    bool done = pd_pprof_read_locations(pprof, &reader.locations);
    for (size_t i = 0; done && i < pprof->samples.count; i += BATCH_SIZE) {
        size_t left = pprof->samples.count - i;
        done = read_batch(&reader, pprof->samples.items + i, left < BATCH_SIZE ? left : BATCH_SIZE);
    }
    pd_pprof_locations_release(&reader.locations);
    pd_table_release(&reader.callers);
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
