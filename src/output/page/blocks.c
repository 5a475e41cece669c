#include "output/page/blocks.h"

#include <isa-l/igzip_lib.h>
#include <math.h>
#include <stdarg.h>

#include "base/escape.h"

enum { CHUNK_BYTES = 1 << 20 };

struct pd_fields *pd_block_start(struct pd_block *block) {
    *block = (struct pd_block){0};
    block->fields = (struct pd_fields){.out = open_memstream(&block->json, &block->size), .mode = PD_FIELDS_JSON};
    if (!block->fields.out) {
        pd_out_of_memory();
    }
    pd_fields_open(&block->fields, NULL);
    return &block->fields;
}

static pd_buffer gzip(struct pd_text text) {
    struct isal_zstream *stream = PD_NEW(struct isal_zstream, 1);
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_GZIP;
    stream->level = 2;
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->level_buf = PD_NEW(uint8_t, stream->level_buf_size);
    pd_buffer packed = {0};
    while (stream->internal_state.state != ZSTATE_END) {
        if (!stream->avail_in && text.size) {
            stream->next_in = (uint8_t *)text.data;
            stream->avail_in = (uint32_t)pd_text_first(text, CHUNK_BYTES).size;
            text = pd_text_after(text, CHUNK_BYTES);
        }
        stream->end_of_stream = !text.size;
        PD_RESERVE(packed, packed.count + CHUNK_BYTES);
        stream->next_out = (uint8_t *)packed.items + packed.count;
        stream->avail_out = CHUNK_BYTES;
        isal_deflate(stream); /* it fails only for wrong settings */
        packed.count += CHUNK_BYTES - stream->avail_out;
    }
    free(stream->level_buf);
    free(stream);
    return packed;
}

/* Browsers need no padding. */
static void write_base64(FILE *out, struct pd_text bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0;
    int held = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        bits = bits << 8 | (unsigned char)bytes.data[i];
        for (held += 8; held >= 6; held -= 6) {
            putc_unlocked(DIGITS[bits >> (held - 6) & 63], out);
        }
    }
    if (held) {
        putc_unlocked(DIGITS[bits << (6 - held) & 63], out);
    }
}

void pd_block_write(struct pd_block *block, FILE *out, const char *id_format, ...) {
    pd_fields_close(&block->fields);
    pd_fields_finish(&block->fields);
    if (ferror(block->fields.out) || fclose(block->fields.out) != 0) {
        pd_out_of_memory();
    }
    pd_buffer packed = gzip((struct pd_text){block->json, block->size});
    fputs("<script type=\"application/gzip\" id=\"", out);
    va_list arguments;
    va_start(arguments, id_format);
    vfprintf(out, id_format, arguments);
    va_end(arguments);
    fputs("\">", out);
    write_base64(out, pd_buffer_text(&packed));
    fputs("</script>\n", out);
    PD_RELEASE(packed);
    free(block->json);
}

static double item_at(const double *first, size_t index, size_t stride) {
    return *(const double *)((const char *)first + index * stride);
}

void pd_block_column(struct pd_fields *fields, const char *name, const double *first, size_t count, size_t stride) {
    size_t unknown = 0;
    while (unknown < count && isnan(item_at(first, unknown, stride))) {
        unknown++;
    }
    if (unknown == count) {
        pd_fields_string(fields, name, NULL);
        return;
    }
    pd_fields_open_list(fields, name);
    for (size_t i = 0; i < count; i++) {
        pd_fields_number(fields, NULL, item_at(first, i, stride));
    }
    pd_fields_close_list(fields);
}

void pd_block_ids(struct pd_fields *fields, const char *name, pd_ids list, const pd_id *ids) {
    pd_fields_open_list(fields, name);
    PD_EACH (id, list) {
        pd_fields_number(fields, NULL, *id == PD_NONE ? -1.0 : ids ? ids[*id] : *id);
    }
    pd_fields_close_list(fields);
}

void pd_block_text(struct pd_fields *fields, const char *name, struct pd_text text) {
    pd_buffer spelled = {0};
    pd_escape_for_terminal(&spelled, text);
    pd_fields_text(fields, name, pd_buffer_text(&spelled));
    PD_RELEASE(spelled);
}
