#include "input/decompress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "base/buffer.h"
#include "input/libarchive.h"

enum { PACKED_BLOCK_SIZE = 128 << 10 };

struct decoder {
    struct pd_stream stream;
    struct pd_stream *packed;
    pd_buffer block;
    struct pd_text pending; /* the part of `block` that the library has not taken yet */
    bool packed_ended;
    bool inside_member;
    struct inflate_state *gzip;
    ZSTD_DCtx *zstd;
    struct archive *archive; /* from the first read on */
    bool is_xz;              /* and not bzip2 */
    struct pd_error *error;  /* for libarchive's callback */
};

static bool refill(struct decoder *decoder, struct pd_error *error) {
    if (decoder->pending.size || decoder->packed_ended) {
        return true;
    }
    ssize_t got = decoder->packed->read(decoder->packed, decoder->block.items, PACKED_BLOCK_SIZE, error);
    decoder->pending = (struct pd_text){decoder->block.items, got > 0 ? (size_t)got : 0};
    decoder->stream.packed_size += decoder->pending.size;
    decoder->packed_ended = got <= 0;
    return got >= 0;
}

static ssize_t fail_damaged(const struct decoder *decoder, const char *format, const char *cause,
                            struct pd_error *error) {
    pd_error_set(error, "the %s data is damaged before offset %llu: %s", format,
                 (unsigned long long)(decoder->stream.packed_size - decoder->pending.size), cause);
    return -1;
}

/* Each step function consumes what it can of `pending`, and returns the number of bytes produced, or -1. */
static ssize_t step_gzip(struct decoder *decoder, char *into, size_t size, struct pd_error *error) {
    struct inflate_state *state = decoder->gzip;
    if (!decoder->inside_member) {
        /* Tapes and some uploaders pad the file with zeros. */
        while (decoder->pending.size && !decoder->pending.data[0]) {
            decoder->pending = pd_text_after(decoder->pending, 1);
        }
        if (!decoder->pending.size) {
            return 0;
        }
        isal_inflate_init(state);
        state->crc_flag = ISAL_GZIP;
    }
    state->next_in = (uint8_t *)decoder->pending.data;
    state->avail_in = (uint32_t)decoder->pending.size;
    state->next_out = (uint8_t *)into;
    state->avail_out = size > INT32_MAX ? INT32_MAX : (uint32_t)size;
    int result = isal_inflate(state);
    decoder->pending = (struct pd_text){(const char *)state->next_in, state->avail_in};
    if (result < 0) {
        return fail_damaged(decoder, "gzip", result == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "invalid data",
                            error);
    }
    decoder->inside_member = state->block_state != ISAL_BLOCK_FINISH;
    return (char *)state->next_out - into;
}

// NOLINTNEXTLINE(readability-non-const-parameter): zstd writes through `out`.
static ssize_t step_zstd(struct decoder *decoder, char *into, size_t size, struct pd_error *error) {
    if (!decoder->inside_member && !decoder->pending.size) {
        return 0;
    }
    ZSTD_inBuffer in = {decoder->pending.data, decoder->pending.size, 0};
    ZSTD_outBuffer out = {into, size, 0};
    size_t result = ZSTD_decompressStream(decoder->zstd, &out, &in);
    decoder->pending = pd_text_after(decoder->pending, in.pos);
    if (ZSTD_isError(result)) {
        return fail_damaged(decoder, "zstd", ZSTD_getErrorName(result), error);
    }
    decoder->inside_member = result != 0;
    return (ssize_t)out.pos;
}

static ssize_t read_in_steps(struct pd_stream *stream, char *into, size_t size, struct pd_error *error) {
    struct decoder *decoder = (struct decoder *)stream;
    ssize_t made;
    do {
        if (!refill(decoder, error)) {
            return -1;
        }
        made = (decoder->gzip ? step_gzip : step_zstd)(decoder, into, size, error);
    } while (!made && !decoder->packed_ended);
    stream->cut_short = !made && decoder->inside_member;
    return made;
}

static la_ssize_t feed_libarchive(struct archive *archive, void *context, const void **block) {
    struct decoder *decoder = context;
    if (!refill(decoder, decoder->error)) {
        pd_libarchive.set_error(archive, -1, "%s", decoder->error->message);
        return -1;
    }
    struct pd_text given = decoder->pending;
    decoder->pending.size = 0;
    *block = given.data;
    return (la_ssize_t)given.size;
}

static bool start_libarchive(struct decoder *decoder, struct pd_error *error) {
    struct archive *archive = decoder->archive = pd_libarchive_new_reader(error);
    if (archive) {
        (decoder->is_xz ? pd_libarchive.read_support_filter_xz : pd_libarchive.read_support_filter_bzip2)(archive);
        pd_libarchive.read_support_format_raw(archive);
        pd_libarchive.read_support_format_empty(archive);
    }
    return archive != NULL;
}

static ssize_t read_libarchive(struct pd_stream *stream, char *into, size_t size, struct pd_error *error) {
    struct decoder *decoder = (struct decoder *)stream;
    if (!decoder->archive && !start_libarchive(decoder, error)) {
        return -1;
    }
    decoder->error = error;
    struct archive_entry *entry;
    decoder->inside_member =
        decoder->inside_member ||
        (pd_libarchive.read_open(decoder->archive, decoder, NULL, feed_libarchive, NULL) == ARCHIVE_OK &&
         pd_libarchive.read_next_header(decoder->archive, &entry) == ARCHIVE_OK);
    ssize_t made = decoder->inside_member ? pd_libarchive.read_data(decoder->archive, into, size) : -1;
    if (made < 0) {
        const char *cause = pd_libarchive.error_string(decoder->archive);
        return fail_damaged(decoder, "compressed", cause ? cause : "it ends early or is invalid", error);
    }
    /* libarchive reports no error if the start of a later bzip2 stream is cut off or damaged. */
    stream->cut_short = !made && (uint64_t)pd_libarchive.filter_bytes(decoder->archive, -1) < stream->packed_size;
    return made;
}

static void free_decoder(struct pd_stream *stream) {
    struct decoder *decoder = (struct decoder *)stream;
    if (decoder->archive) {
        pd_libarchive.read_free(decoder->archive);
    }
    ZSTD_freeDCtx(decoder->zstd);
    free(decoder->gzip);
    decoder->packed->free(decoder->packed);
    PD_RELEASE(decoder->block);
    free(decoder);
}

static bool choose_library(struct decoder *decoder, struct pd_text start) {
    bool is_xz = pd_text_starts(start, "\xfd"
                                       "7zXZ");
    bool is_bzip2 = pd_text_starts(start, "BZh") && (pd_text_starts(pd_text_after(start, 4), "1AY&SY") ||
                                                     pd_text_starts(pd_text_after(start, 4), "\x17rE8P"));
    if (pd_text_starts(start, "\x1f\x8b")) {
        decoder->gzip = PD_NEW(struct inflate_state, 1);
    } else if (pd_text_starts(start, "\x28\xb5\x2f\xfd") || pd_text_starts(start, "\x50\x2a\x4d\x18")) {
        decoder->zstd = ZSTD_createDCtx(); /* the second mark is the skippable frame that pzstd starts with */
    } else if (is_xz || is_bzip2) {
        decoder->is_xz = is_xz;
        decoder->stream.read = read_libarchive;
    }
    return decoder->gzip || decoder->zstd || is_xz || is_bzip2;
}

struct pd_stream *pd_decompress(struct pd_stream *packed, struct pd_text start) {
    struct decoder *decoder = PD_NEW(struct decoder, 1);
    decoder->stream = (struct pd_stream){.read = read_in_steps, .free = free_decoder};
    if (!choose_library(decoder, start)) {
        free(decoder);
        return NULL;
    }
    decoder->packed = packed;
    decoder->stream.packed_size = start.size;
    PD_RESERVE(decoder->block, PACKED_BLOCK_SIZE);
    pd_buffer_add(&decoder->block, start);
    decoder->pending = pd_buffer_text(&decoder->block);
    return &decoder->stream;
}
