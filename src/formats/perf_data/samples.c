#include "formats/perf_data/samples.h"

#include <inttypes.h>

#include "formats/perf_data/events.h"
#include "formats/perf_data/records.h"
#include "read/perf_events.h"

enum { REMEMBERED_THREADS = 64 };

enum space { USER, KERNEL, ELSEWHERE };

/* One entry of a call chain. */
struct step {
    uint64_t ip;
    pd_id stack; /* from the root down to here */
    uint8_t space;
    bool is_return;
};

typedef PD_ARRAY(struct step) step_list; /* leaf first */

/* A cache: a thread's next sample usually has the same outer frames, which then need not be looked up again. */
struct last_sample {
    uint32_t pid;
    uint64_t map_version;
    step_list steps;
};

struct sample_reader {
    struct pd_perf_machine *machine;
    struct pd_reading *reading;
    step_list steps;
    struct last_sample last[REMEMBERED_THREADS]; /* by the low bits of the thread's id */
    pd_address_list new_addresses;
    struct pd_table labelled; /* a thread, its process's name and a processor, to their context */
    uint64_t lost_records;
    uint64_t lost_samples;
};

struct sample {
    uint64_t ip;
    uint32_t pid;
    uint32_t tid;
    uint64_t time_ns;
    uint32_t cpu; /* UINT32_MAX if unknown */
    uint64_t period;
    struct pd_text chain;
};

/* Since perf 6.16 a BPF program writes off-CPU samples. The usual fields then describe the task that was switched in,
 * or are 0, and the sleeper's are in the raw data (__set_offcpu_sample in tools/perf/util/evsel.c). */
static bool parse_off_cpu(struct pd_fields fields, struct sample *sample) {
    struct pd_fields raw = {pd_fields_bytes(&fields, pd_fields_u32(&fields))};
    sample->pid = pd_fields_u32(&raw);
    sample->tid = pd_fields_u32(&raw);
    sample->period = pd_fields_u64(&raw);
    uint64_t depth = pd_fields_u64(&raw);
    sample->chain = pd_fields_bytes(&raw, depth * 8);
    sample->ip = pd_fields_u64(&(struct pd_fields){pd_text_after(sample->chain, 8)});
    return !fields.is_short && !raw.is_short && depth == sample->chain.size / 8;
}

static bool has_raw_off_cpu(const struct pd_perf_recording *recording, const struct pd_perf_event *event) {
    return event->sample_type & PERF_SAMPLE_RAW && event->type == PERF_TYPE_SOFTWARE &&
           event->config == PERF_COUNT_SW_BPF_OUTPUT &&
           pd_text_starts(pd_strings_text(&recording->strings, event->name), PD_PERF_OFF_CPU);
}

static bool parse_sample(const struct pd_perf_event *event, bool is_off_cpu, struct pd_text body,
                         struct sample *sample) {
    static const uint64_t UNUSED_FIELDS[] = {PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID};
    struct pd_fields fields = {body};
    uint64_t has = event->sample_type;
    pd_fields_bytes(&fields, has & PERF_SAMPLE_IDENTIFIER ? 8 : 0);
    sample->ip = has & PERF_SAMPLE_IP ? pd_fields_u64(&fields) : 0;
    sample->pid = has & PERF_SAMPLE_TID ? pd_fields_u32(&fields) : UINT32_MAX;
    sample->tid = has & PERF_SAMPLE_TID ? pd_fields_u32(&fields) : UINT32_MAX;
    sample->time_ns = has & PERF_SAMPLE_TIME ? pd_fields_u64(&fields) : 0;
    for (size_t i = 0; i < PD_COUNT_OF(UNUSED_FIELDS); i++) {
        pd_fields_bytes(&fields, has & UNUSED_FIELDS[i] ? 8 : 0);
    }
    sample->cpu = has & PERF_SAMPLE_CPU ? (uint32_t)pd_fields_u64(&fields) : UINT32_MAX;
    sample->period = has & PERF_SAMPLE_PERIOD ? pd_fields_u64(&fields) : event->period;
    /* Counter values would come here, but recordings with them are left to perf. */
    uint64_t depth = has & PERF_SAMPLE_CALLCHAIN && !(has & PERF_SAMPLE_READ) ? pd_fields_u64(&fields) : 0;
    sample->chain = pd_fields_bytes(&fields, depth * 8);
    return !fields.is_short && depth <= body.size && (!is_off_cpu || parse_off_cpu(fields, sample));
}

static struct pd_address locate(const struct pd_perf_machine *machine, const pd_memory_map *map, struct step step) {
    if (step.space == KERNEL) {
        /* Return addresses in the kernel are named as they are, as perf does. */
        return (struct pd_address){step.ip - machine->addresses.modules.items[machine->kernel].anchor_address,
                                   machine->kernel};
    }
    const struct pd_mapped_range *mapping = step.space == USER ? pd_memory_map_find(map, step.ip) : NULL;
    return mapping ? (struct pd_address){pd_mapped_offset(mapping, step.ip), mapping->module, step.is_return}
                   : (struct pd_address){0, machine->unknown};
}

/* The chain has a marker before its kernel part and before its user part. The first entry of each part is an
 * instruction pointer, not a return address. */
static void collect_steps(const struct sample *sample, uint16_t misc, step_list *steps) {
    unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    enum space own_space = mode == PERF_RECORD_MISC_KERNEL ? KERNEL : mode == PERF_RECORD_MISC_USER ? USER : ELSEWHERE;
    PD_RESERVE(*steps, sample->chain.size / 8 + 1);
    /* Use the sample's own address instead of the chain's first entry. For a precise event, that entry is taken a
     * little later. */
    struct step *next = steps->items;
    *next++ = (struct step){.ip = sample->ip, .space = own_space};
    bool is_first = true;
    bool is_return = false;
    enum space space = own_space;
    for (size_t at = 0; at < sample->chain.size; at += 8) {
        uint64_t ip = pd_load_little(sample->chain.data + at, 8);
        if (ip >= PERF_CONTEXT_MAX) {
            space = ip == PERF_CONTEXT_KERNEL ? KERNEL : ip == PERF_CONTEXT_USER ? USER : ELSEWHERE;
            is_return = false;
            continue;
        }
        if (!is_first || (space != own_space && ip != sample->ip)) {
            *next++ = (struct step){.ip = ip, .space = space, .is_return = is_return};
        }
        is_first = false;
        is_return = true;
    }
    steps->count = (size_t)(next - steps->items);
}

/* Copies the stacks of the outer steps that match `last`, and returns how many steps remain. */
static size_t reuse_outer_steps(step_list *steps, const step_list *last) {
    size_t remaining = steps->count;
    for (size_t i = last->count; i && remaining; i--, remaining--) {
        struct step *step = &steps->items[remaining - 1];
        const struct step *old = &last->items[i - 1];
        if (step->ip != old->ip || step->space != old->space || step->is_return != old->is_return) {
            break;
        }
        step->stack = old->stack;
    }
    return remaining;
}

static pd_id stack_of(struct sample_reader *reader, const struct sample *sample, uint16_t misc) {
    struct pd_perf_machine *machine = reader->machine;
    struct last_sample *last = &reader->last[sample->tid % REMEMBERED_THREADS];
    step_list steps = reader->steps;
    collect_steps(sample, misc, &steps);
    bool is_comparable = last->pid == sample->pid && last->map_version == machine->map_version;
    size_t remaining = is_comparable ? reuse_outer_steps(&steps, &last->steps) : steps.count;

    const pd_memory_map *map = pd_perf_machine_map(machine, sample->pid);
    PD_RESERVE(reader->new_addresses, remaining);
    struct pd_address *addresses = reader->new_addresses.items;
    bool has_caller =
        remaining < steps.count && locate(machine, map, steps.items[remaining]).module != machine->unknown;
    for (size_t i = remaining; i-- > 0;) {
        addresses[i] = locate(machine, map, steps.items[i]);
        /* In code without frame pointers, the unwinder picks up stray values until one is not a mapped address. So only
         * an entry whose own caller is mapped is trusted as a return address. */
        addresses[i].is_return &= has_caller;
        has_caller = addresses[i].module != machine->unknown;
        pd_table_prefetch(&machine->addresses.index, pd_key_of_address(addresses[i]));
    }
    pd_id stack = remaining < steps.count ? steps.items[remaining].stack : PD_ROOT;
    for (size_t i = remaining; i-- > 0;) {
        stack = pd_stacks_push(&reader->reading->profile->stacks, stack,
                               pd_addresses_add(&machine->addresses, addresses[i]));
        steps.items[i].stack = stack;
    }
    reader->steps = last->steps;
    *last = (struct last_sample){sample->pid, machine->map_version, steps};
    return stack;
}

static pd_id with_labels(struct sample_reader *reader, const struct sample *sample, pd_id thread) {
    struct pd_profile *profile = reader->reading->profile;
    pd_id process = pd_perf_machine_name(reader->machine, sample->pid);
    struct pd_key key = pd_key_of_ids(thread, process, sample->cpu);
    pd_id context = pd_table_find(&reader->labelled, key);
    if (context == PD_NONE) {
        char *pid = sample->pid == UINT32_MAX ? NULL : pd_format("%" PRIu32, sample->pid);
        char *cpu = sample->cpu == UINT32_MAX ? NULL : pd_format("%" PRIu32, sample->cpu);
        struct pd_label_text label = pd_label_of(PD_LABEL_CPU, pd_text_of(cpu));
        context = pd_context_in_process(profile, pd_context_with(profile, thread, &label, 1),
                                        pd_profile_text(profile, process), pd_text_of(pid));
        pd_table_set(&reader->labelled, key, context);
        free(pid);
        free(cpu);
    }
    return context;
}

static bool read_sample(struct sample_reader *reader, const struct pd_perf_record *record) {
    struct pd_reading *reading = reader->reading;
    struct pd_perf_event *event = pd_perf_event_of(reader->machine->recording, record);
    struct sample sample;
    bool is_off_cpu = event && has_raw_off_cpu(reader->machine->recording, event);
    if (!event || !parse_sample(event, is_off_cpu, record->body, &sample)) {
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
    if (reading->profile->detail.labels) {
        thread = with_labels(reader, &sample, thread);
    }
    /* The sums of short waits, which perf adds at the end, have a time past 2^63 so as to sort last. */
    struct pd_new_sample added = {stack_of(reader, &sample, is_off_cpu ? PERF_RECORD_MISC_USER : record->misc), thread,
                                  .has_time = event->sample_type & PERF_SAMPLE_TIME && sample.time_ns <= INT64_MAX,
                                  .time_ns = (int64_t)sample.time_ns};
    pd_perf_events_add(reading->profile, added, event->metric, (double)sample.period);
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

bool pd_perf_read_samples(struct pd_perf_machine *machine, struct pd_perf_span span) {
    struct sample_reader reader = {.machine = machine, .reading = machine->recording->reading};
    bool done = pd_perf_read_records(machine->recording, span, consume, &reader);
    pd_perf_machine_apply_build_ids(machine);
    /* Since Linux 6.0, perf reports the same loss in both ways. */
    uint64_t lost = reader.lost_records > reader.lost_samples ? reader.lost_records : reader.lost_samples;
    if (lost) {
        pd_reading_warn(reader.reading, PD_WARNING_LOST_SAMPLES, 0,
                        "perf lost %" PRIu64 " records; record with a lower -F or a larger -m", lost);
    }
    for (size_t i = 0; i < REMEMBERED_THREADS; i++) {
        PD_RELEASE(reader.last[i].steps);
    }
    pd_table_release(&reader.labelled);
    PD_RELEASE(reader.steps);
    PD_RELEASE(reader.new_addresses);
    return done;
}
