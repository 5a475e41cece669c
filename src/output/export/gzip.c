#include "output/export/gzip.h"

#include <isa-l/igzip_lib.h>

#include "base/memory.h"

enum { CHUNK_BYTES = 1 << 16 };

struct pd_gzip {
    FILE *out;
    struct isal_zstream stream;
    uint8_t level_memory[ISAL_DEF_LVL2_DEFAULT];
    uint8_t chunk[CHUNK_BYTES];
};

struct pd_gzip *pd_gzip_start(FILE *out) {
    struct pd_gzip *gzip = PD_NEW(struct pd_gzip, 1);
    gzip->out = out;
    isal_deflate_init(&gzip->stream);
    gzip->stream.gzip_flag = IGZIP_GZIP;
    gzip->stream.level = 2;
    gzip->stream.level_buf = gzip->level_memory;
    gzip->stream.level_buf_size = sizeof gzip->level_memory;
    return gzip;
}

static void deflate_chunk(struct pd_gzip *gzip) {
    gzip->stream.next_out = gzip->chunk;
    gzip->stream.avail_out = CHUNK_BYTES;
    isal_deflate(&gzip->stream); /* fails only on wrong settings */
    fwrite(gzip->chunk, 1, CHUNK_BYTES - gzip->stream.avail_out, gzip->out);
}

void pd_gzip_write(struct pd_gzip *gzip, struct pd_text bytes) {
    for (; bytes.size; bytes = pd_text_after(bytes, INT32_MAX)) {
        gzip->stream.next_in = (uint8_t *)bytes.data;
        gzip->stream.avail_in = (uint32_t)pd_text_first(bytes, INT32_MAX).size;
        while (gzip->stream.avail_in) {
            deflate_chunk(gzip);
        }
    }
}

void pd_gzip_finish(struct pd_gzip *gzip) {
    gzip->stream.end_of_stream = 1;
    while (gzip->stream.internal_state.state != ZSTATE_END) {
        deflate_chunk(gzip);
    }
    free(gzip);
}
