#include "formats/perf_data/records.h"

#include <inttypes.h>
#include <zstd.h>

#include "formats/perf_data/events.h"

enum {
    LAST_KNOWN_KERNEL_RECORD = 21,
    LAST_KNOWN_PERF_RECORD = 84,
    LAST_PLAUSIBLE_RECORD = 127,
    UNPACKED_PIECE = 256 << 10,
    MOST_HELD_BYTES = 256 << 20, /* for files without rounds */
};

struct held_record {
    uint64_t time;
    size_t at; /* in `held_bytes` */
    uint64_t offset;
};

/* perf copies the processors' buffers one after another, and marks the end of each round. A record can be older than
 * records of the previous round, but not older than those of any earlier round. So records are held back for one round
 * and then sorted. */
struct record_reader {
    struct pd_perf_recording *recording;
    pd_perf_consumer *consume;
    void *context;
    PD_ARRAY(struct held_record) held;
    pd_buffer held_bytes;
    pd_buffer spare_bytes;
    uint64_t latest;
    uint64_t latest_of_last_round;
    ZSTD_DStream *unpacker; /* one stream runs through all compressed records */
    pd_buffer unpacked;
    bool has_stopped;
};

/* The body's size is set, but its bytes may not have been read yet. */
static struct pd_perf_record parse_header(const char *header, uint64_t offset) {
    size_t size = pd_load_little(header + 6, 2);
    return (struct pd_perf_record){(uint32_t)pd_load_little(header, 4),
                                   (uint16_t)pd_load_little(header + 4, 2),
                                   {header + PD_PERF_RECORD_HEADER_SIZE, size - PD_PERF_RECORD_HEADER_SIZE},
                                   offset};
}

static bool check_header(const struct record_reader *reader, const struct pd_perf_record *record) {
    return (record->type && record->type <= LAST_PLAUSIBLE_RECORD && record->body.size <= UINT16_MAX) ||
           pd_reading_fail_at_offset(reader->recording->reading, record->offset,
                                     "expected a perf record, found type %" PRIu32 " with %zu bytes", record->type,
                                     record->body.size + PD_PERF_RECORD_HEADER_SIZE);
}

static int compare_held(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct held_record *a = first;
    const struct held_record *b = second;
    return a->time != b->time ? PD_ORDER(a->time, b->time) : PD_ORDER(a->at, b->at);
}

static bool release_until(struct record_reader *reader, uint64_t time) {
    pd_sort(reader->held.items, reader->held.count, sizeof *reader->held.items, compare_held, NULL);
    pd_buffer kept_bytes = reader->spare_bytes;
    kept_bytes.count = 0;
    size_t kept = 0;
    bool done = true;
    for (size_t i = 0; done && i < reader->held.count; i++) {
        struct held_record held = reader->held.items[i];
        const char *header = reader->held_bytes.items + held.at;
        struct pd_perf_record record = parse_header(header, held.offset);
        if (held.time <= time) {
            done = reader->consume(reader->context, &record);
        } else {
            held.at = kept_bytes.count;
            reader->held.items[kept++] = held;
            pd_buffer_add(&kept_bytes, pd_text_between(header, pd_text_end(record.body)));
        }
    }
    reader->held.count = kept;
    reader->spare_bytes = reader->held_bytes;
    reader->held_bytes = kept_bytes;
    return done;
}

static bool hold(struct record_reader *reader, const struct pd_perf_record *record) {
    uint64_t time = pd_perf_time_of(reader->recording, record);
    if (!time) {
        return reader->consume(reader->context, record);
    }
    reader->latest = time > reader->latest ? time : reader->latest;
    PD_PUSH(reader->held, (struct held_record){time, reader->held_bytes.count, record->offset});
    char header[PD_PERF_RECORD_HEADER_SIZE];
    uint64_t packed =
        htole64(record->type | (uint64_t)record->misc << 32 | (uint64_t)(record->body.size + sizeof header) << 48);
    memcpy(header, &packed, sizeof header);
    pd_buffer_add(&reader->held_bytes, (struct pd_text){header, sizeof header});
    pd_buffer_add(&reader->held_bytes, record->body);
    return reader->held_bytes.count < MOST_HELD_BYTES || release_until(reader, UINT64_MAX);
}

static bool dispatch(struct record_reader *reader, const struct pd_perf_record *record) {
    if (record->type <= LAST_KNOWN_KERNEL_RECORD) {
        return hold(reader, record);
    }
    if (record->type == PD_PERF_RECORD_FINISHED_ROUND) {
        uint64_t safe = reader->latest_of_last_round;
        reader->latest_of_last_round = reader->latest;
        return release_until(reader, safe);
    }
    bool is_trace = record->type == PD_PERF_RECORD_AUXTRACE_INFO || record->type == PD_PERF_RECORD_AUXTRACE;
    if (is_trace || record->type < PD_PERF_RECORD_ATTR || record->type > LAST_KNOWN_PERF_RECORD) {
        reader->recording->needs_perf = is_trace ? "a hardware trace" : "records of a kind that profdiff does not know";
        reader->has_stopped = true;
        return true;
    }
    return pd_perf_recording_describe(reader->recording, record);
}

/* Leaves an incomplete last record in the buffer. */
static bool dispatch_unpacked(struct record_reader *reader, uint64_t offset) {
    struct pd_text rest = pd_buffer_text(&reader->unpacked);
    while (rest.size >= PD_PERF_RECORD_HEADER_SIZE && !reader->has_stopped) {
        struct pd_perf_record record = parse_header(rest.data, offset);
        if (!check_header(reader, &record)) {
            return false;
        }
        if (record.body.size > rest.size - PD_PERF_RECORD_HEADER_SIZE) {
            break;
        }
        if (!dispatch(reader, &record)) {
            return false;
        }
        rest = pd_text_after(rest, PD_PERF_RECORD_HEADER_SIZE + record.body.size);
    }
    memmove(reader->unpacked.items, rest.data, rest.size);
    reader->unpacked.count = rest.size;
    return true;
}

static bool unpack(struct record_reader *reader, const struct pd_perf_record *record) {
    struct pd_fields fields = {record->body};
    struct pd_text packed =
        record->type == PD_PERF_RECORD_COMPRESSED2 ? pd_fields_bytes(&fields, pd_fields_u64(&fields)) : record->body;
    if (!reader->unpacker && !(reader->unpacker = ZSTD_createDStream())) {
        pd_out_of_memory();
    }
    ZSTD_inBuffer input = {packed.data, packed.size, 0};
    for (bool has_more = true; has_more && !reader->has_stopped;) {
        PD_RESERVE(reader->unpacked, reader->unpacked.count + UNPACKED_PIECE);
        ZSTD_outBuffer output = {reader->unpacked.items + reader->unpacked.count, UNPACKED_PIECE, 0};
        size_t result = ZSTD_decompressStream(reader->unpacker, &output, &input);
        if (ZSTD_isError(result)) {
            return pd_reading_fail_at_offset(reader->recording->reading, record->offset,
                                             "expected compressed records: %s", ZSTD_getErrorName(result));
        }
        reader->unpacked.count += output.pos;
        if (!dispatch_unpacked(reader, record->offset)) {
            return false;
        }
        has_more = input.pos < input.size || output.pos == output.size;
    }
    return true;
}

static void skip(struct pd_source *source, size_t size) {
    for (size_t taken = 1; size && taken; size -= taken) {
        taken = pd_source_take(source, size < UNPACKED_PIECE ? size : UNPACKED_PIECE).size;
    }
}

static bool read_all(struct record_reader *reader, struct pd_source *source, uint64_t end) {
    uint64_t offset;
    while ((offset = pd_source_offset(source)) < end && !reader->has_stopped) {
        struct pd_text header = pd_source_take(source, PD_PERF_RECORD_HEADER_SIZE);
        if (header.size < PD_PERF_RECORD_HEADER_SIZE) {
            break;
        }
        struct pd_perf_record record = parse_header(header.data, offset);
        if (!check_header(reader, &record)) {
            return false;
        }
        size_t size = record.body.size;
        record.body = pd_source_take(source, size);
        if (record.body.size < size) {
            break;
        }
        bool is_packed = record.type == PD_PERF_RECORD_COMPRESSED || record.type == PD_PERF_RECORD_COMPRESSED2;
        if (record.type == PD_PERF_RECORD_TRACING_DATA) {
            skip(source, pd_fields_u32(&(struct pd_fields){record.body}));
        } else if (!(is_packed ? unpack(reader, &record) : dispatch(reader, &record))) {
            return false;
        }
    }
    if (!reader->has_stopped && (offset < end || reader->unpacked.count)) {
        pd_reading_warn(reader->recording->reading, PD_WARNING_CUT_SHORT, 0,
                        "the data ends in the middle of a record, at offset %" PRIu64, offset);
    }
    return release_until(reader, UINT64_MAX);
}

bool pd_perf_read_records(struct pd_perf_recording *recording, struct pd_perf_span span, pd_perf_consumer *consume,
                          void *context) {
    struct record_reader reader = {.recording = recording, .consume = consume, .context = context};
    struct pd_source *source = pd_source_of_range(span.file, span.begin, span.end);
    bool done = read_all(&reader, source, span.end);
    if (source->failed) {
        done = pd_reading_fail_file(recording->reading, "%s", source->error.message);
    }
    pd_source_free(source);
    ZSTD_freeDStream(reader.unpacker);
    PD_RELEASE(reader.held);
    PD_RELEASE(reader.held_bytes);
    PD_RELEASE(reader.spare_bytes);
    PD_RELEASE(reader.unpacked);
    return done;
}
