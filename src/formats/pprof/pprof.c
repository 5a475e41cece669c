/* pprof's profile.proto: samples, each a list of location ids from the leaf up, with one value for each sample type. */
#include "formats/pprof/metrics.h"
#include "formats/pprof/samples.h"
#include "read/allocator_frames.h"

/* Recognises the heap sample types of Go, jemalloc and tcmalloc. tcmalloc leaves its own frames for the viewer to drop.
 * If the default metric is time or samples, the allocator's frames have a real cost and must stay. */
static bool is_heap_profile(const struct pd_profile *profile) {
    const struct pd_metric *usual = &profile->metrics.items[profile->default_metric];
    if (usual->unit == PD_UNIT_NANOSECONDS || pd_text_ends(pd_text_of(usual->name), "samples")) {
        return false;
    }
    PD_EACH (metric, profile->metrics) {
        struct pd_text name = pd_text_of(metric->name);
        if (pd_text_is(name, "inuse_space") || pd_text_is(name, "alloc_space") || pd_text_is(name, "space")) {
            return true;
        }
    }
    return false;
}

static bool read_pprof(struct pd_reading *reading) {
    struct pd_pprof pprof;
    pd_doubles scales = {0};
    bool done = pd_pprof_open(&pprof, reading) && pd_pprof_add_metrics(&pprof, &scales) &&
                pd_pprof_read_samples(&pprof, scales.items) && pd_pprof_describe_sampling(&pprof);
    if (done && is_heap_profile(reading->profile)) {
        pd_drop_allocator_frames(reading->profile);
    }
    reading->profile->duration_ns = fmax(0, (double)(int64_t)pprof.numbers.of[PD_PPROF_DURATION_NANOS]);
    PD_RELEASE(scales);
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

/* The format has no magic number. Most producers start with the sample types. Other files are recognised by many
 * well-formed messages in a row. */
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
