/* A chunk's header, whose numbers are big-endian. By offset:
 *
 *     0  "FLR\0"     8  size          24  offset of the metadata  40  length in ns    56  ticks a second
 *     4  version     16 (not needed)  32  start in ns             48  start in ticks  64  0 once it is finished
 */
#include "formats/jfr/header.h"

#include <unistd.h>

#include "base/bytes.h"

enum { SIZE_OFFSET = 8 };

static const struct pd_text SIGNATURE = {"FLR", 4};

bool pd_jfr_starts_chunk(struct pd_text start) {
    return pd_text_equal(pd_text_first(start, SIGNATURE.size), SIGNATURE);
}

static uint64_t header_number(struct pd_text header, size_t offset) {
    return pd_load(header.data + offset, sizeof(uint64_t), true);
}

static bool parse_header(struct pd_jfr_chunk *chunk, struct pd_text bytes) {
    uint64_t major = pd_load(bytes.data + 4, 2, true);
    if (major != 1 && major != 2) {
        return pd_reading_fail_at_offset(chunk->reading, chunk->offset + 4,
                                         "expected JFR version 1 or 2, as OpenJDK writes, found %u.%u", (unsigned)major,
                                         (unsigned)pd_load(bytes.data + 6, 2, true));
    }
    uint64_t ticks_per_second = header_number(bytes, 56);
    chunk->header = (struct pd_jfr_header){.size = header_number(bytes, SIZE_OFFSET),
                                           .metadata_offset = header_number(bytes, 24),
                                           .start_ns = (int64_t)header_number(bytes, 32),
                                           .length_ns = header_number(bytes, 40),
                                           .start_ticks = header_number(bytes, 48),
                                           .ns_per_tick = ticks_per_second ? 1e9 / (double)ticks_per_second : 0,
                                           .is_finished = bytes.data[64] == 0};
    const struct pd_jfr_header *header = &chunk->header;
    bool holds_metadata = header->metadata_offset >= PD_JFR_HEADER_SIZE && header->metadata_offset < header->size;
    return !header->metadata_offset || (holds_metadata && ticks_per_second) ||
           pd_reading_fail_at_offset(chunk->reading, chunk->offset,
                                     "expected a chunk's header, with a clock rate and with metadata inside the chunk");
}

/* A chunk's constants come last, so nothing can be read from an incomplete chunk. */
static enum pd_jfr_outcome stop_early(const struct pd_jfr_chunk *chunk, enum pd_warning_code code, const char *fault) {
    if (!chunk->offset) {
        pd_reading_set_error(chunk->reading, PD_AT_OFFSET, 0, "%s", fault);
        return PD_JFR_REFUSED;
    }
    pd_reading_warn(chunk->reading, code, 0, "offset %llu: %s; only the chunks before it were read",
                    (unsigned long long)chunk->offset, fault);
    return PD_JFR_ENDED;
}

enum pd_jfr_outcome pd_jfr_take_chunk(struct pd_jfr_chunk *chunk) {
    static const char CUT[] = "the file ends in the middle of this chunk";
    struct pd_source *source = chunk->reading->source;
    struct pd_text header = pd_source_take(source, PD_JFR_HEADER_SIZE);
    if (!header.size) {
        return PD_JFR_ENDED;
    }
    if (!pd_text_equal(pd_text_first(header, SIGNATURE.size), pd_text_first(SIGNATURE, header.size))) {
        return stop_early(chunk, PD_WARNING_DAMAGED, "expected a chunk, which starts with 'FLR'");
    }
    if (header.size < PD_JFR_HEADER_SIZE) {
        return stop_early(chunk, PD_WARNING_CUT_SHORT, CUT);
    }
    if (!parse_header(chunk, header)) {
        return PD_JFR_REFUSED;
    }
    if (!chunk->header.metadata_offset) {
        return stop_early(chunk, PD_WARNING_CUT_SHORT,
                          "this chunk was never finished, as its JVM was killed or is still recording");
    }
    chunk->body = pd_source_take(source, chunk->header.size - PD_JFR_HEADER_SIZE);
    return chunk->body.size == chunk->header.size - PD_JFR_HEADER_SIZE ? PD_JFR_WHOLE
                                                                       : stop_early(chunk, PD_WARNING_CUT_SHORT, CUT);
}

uint64_t pd_jfr_chunk_size_at(int fd, uint64_t offset) {
    char bytes[PD_JFR_HEADER_SIZE];
    struct pd_text header = {bytes, sizeof bytes};
    bool is_header = pread(fd, bytes, sizeof bytes, (off_t)offset) == sizeof bytes && pd_jfr_starts_chunk(header);
    return is_header ? header_number(header, SIZE_OFFSET) : 0;
}
