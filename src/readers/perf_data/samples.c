#include "readers/perf_data/samples.h"

#include <inttypes.h>

#include "readers/perf_data/events.h"
#include "readers/perf_data/records.h"
#include "readers/perf_events.h"

struct sample_reader {
    struct pd_perf_machine *machine;
    struct pd_reading *reading;
    pd_address_list stack; /* leaf first */
    pd_ids places;
    uint64_t lost_records;
    uint64_t lost_samples;
};

struct sample {
    uint64_t ip;
    uint32_t pid;
    uint32_t tid;
    uint64_t period;
    struct pd_text chain;
};

static bool parse_sample(const struct pd_perf_event *event, struct pd_text body, struct sample *sample) {
    static const uint64_t UNUSED_FIELDS[] = {PERF_SAMPLE_TIME, PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID,
                                             PERF_SAMPLE_CPU};
    struct pd_fields fields = {body};
    uint64_t has = event->sample_type;
    pd_fields_bytes(&fields, has & PERF_SAMPLE_IDENTIFIER ? 8 : 0);
    sample->ip = has & PERF_SAMPLE_IP ? pd_fields_u64(&fields) : 0;
    sample->pid = has & PERF_SAMPLE_TID ? pd_fields_u32(&fields) : UINT32_MAX;
    sample->tid = has & PERF_SAMPLE_TID ? pd_fields_u32(&fields) : UINT32_MAX;
    for (size_t i = 0; i < PD_COUNT_OF(UNUSED_FIELDS); i++) {
        pd_fields_bytes(&fields, has & UNUSED_FIELDS[i] ? 8 : 0);
    }
    sample->period = has & PERF_SAMPLE_PERIOD ? pd_fields_u64(&fields) : event->period;
    /* Counter values would come here, but recordings with them are left to perf. */
    uint64_t depth = has & PERF_SAMPLE_CALLCHAIN && !(has & PERF_SAMPLE_READ) ? pd_fields_u64(&fields) : 0;
    sample->chain = pd_fields_bytes(&fields, depth * 8);
    return !fields.is_short && depth <= body.size;
}

static struct pd_address locate(const struct pd_perf_machine *machine, const pd_memory_map *map, uint64_t context,
                                uint64_t ip, bool is_return) {
    if (context == PERF_CONTEXT_KERNEL) {
        /* The kernel's own lists name return addresses as they are. */
        return (struct pd_address){ip - machine->addresses.modules.items[machine->kernel].anchor_address,
                                   machine->kernel};
    }
    const struct pd_mapping *mapping = context == PERF_CONTEXT_USER ? pd_memory_map_find(map, ip) : NULL;
    return mapping ? (struct pd_address){pd_mapping_offset(mapping, ip), mapping->module, is_return}
                   : (struct pd_address){0, machine->unknown};
}

/* The chain has a marker before its kernel part and before its user part. Each part starts where the processor was. */
static void collect_stack(struct sample_reader *reader, const struct sample *sample, uint16_t misc) {
    const pd_memory_map *map = pd_perf_machine_map(reader->machine, sample->pid);
    unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    uint64_t own_context = mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL
                           : mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER
                                                           : PERF_CONTEXT_GUEST;
    /* The sample's own address stands for the chain's first, which a precise event takes a little later. */
    reader->stack.count = 0;
    PD_PUSH(reader->stack, locate(reader->machine, map, own_context, sample->ip, false));
    bool is_first = true;
    bool is_return = false;
    uint64_t context = own_context;
    for (size_t at = 0; at < sample->chain.size; at += 8) {
        uint64_t ip = pd_load_little(sample->chain.data + at, 8);
        if (ip >= PERF_CONTEXT_MAX) {
            context = ip;
            is_return = false;
            continue;
        }
        if (!is_first || (context != own_context && ip != sample->ip)) {
            PD_PUSH(reader->stack, locate(reader->machine, map, context, ip, is_return));
        }
        is_first = false;
        is_return = true;
    }
}

static pd_id intern_stack(struct sample_reader *reader) {
    struct pd_addresses *addresses = &reader->machine->addresses;
    PD_EACH (address, reader->stack) {
        pd_table_prefetch(&addresses->index, pd_key_of_address(*address));
    }
    reader->places.count = 0;
    PD_EACH (address, reader->stack) {
        PD_PUSH(reader->places, pd_addresses_add(addresses, *address));
    }
    return pd_stacks_of_leaf_first(&reader->reading->profile->stacks, reader->places.items, reader->places.count);
}

static bool read_sample(struct sample_reader *reader, const struct pd_perf_record *record) {
    struct pd_reading *reading = reader->reading;
    struct pd_perf_event *event = pd_perf_event_of(reader->machine->recording, record);
    struct sample sample;
    if (!event || !parse_sample(event, record->body, &sample)) {
        return pd_reading_fail_at_offset(reading, record->offset,
                                         "expected a whole sample of one of the file's events");
    }
    if (event->metric == PD_NONE) {
        char *name = pd_perf_event_spelling(reader->machine->recording, event);
        event->metric = pd_perf_event_metric(reading, pd_text_of(name), sample.period > 0);
        free(name);
        if (event->metric == PD_NONE) {
            return false;
        }
    }
    pd_id thread = pd_perf_machine_thread(reader->machine, sample.pid, sample.tid);
    collect_stack(reader, &sample, record->misc);
    pd_id id = pd_profile_sample(reading->profile, intern_stack(reader), thread);
    pd_perf_events_add(reading->profile, id, event->metric, (double)sample.period);
    return true;
}

static bool consume(void *context, const struct pd_perf_record *record) {
    struct sample_reader *reader = context;
    struct pd_fields fields = {record->body};
    if (record->type == PERF_RECORD_SAMPLE) {
        return read_sample(reader, record);
    }
    if (record->type == PERF_RECORD_LOST) {
        pd_fields_u64(&fields);
        reader->lost_records += pd_fields_u64(&fields);
    } else if (record->type == PERF_RECORD_LOST_SAMPLES) {
        reader->lost_samples += pd_fields_u64(&fields);
    }
    return pd_perf_machine_update(reader->machine, record);
}

bool pd_perf_read_samples(struct pd_perf_machine *machine) {
    struct sample_reader reader = {.machine = machine, .reading = machine->recording->reading};
    bool done = pd_perf_read_records(machine->recording, consume, &reader);
    pd_perf_machine_apply_build_ids(machine);
    /* Since Linux 6.0, perf reports the same loss in both ways. */
    uint64_t lost = reader.lost_records > reader.lost_samples ? reader.lost_records : reader.lost_samples;
    if (lost) {
        pd_reading_warn(reader.reading, PD_WARNING_LOST_SAMPLES, 0,
                        "perf lost %" PRIu64 " records; record with a lower -F or a larger -m", lost);
    }
    PD_RELEASE(reader.stack);
    PD_RELEASE(reader.places);
    return done;
}
