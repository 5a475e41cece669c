#include "output/page/blocks.h"

#include <math.h>
#include <stdarg.h>

#include "base/escape.h"
#include "output/export/gzip.h"

static FILE *open_in_memory(char **bytes, size_t *size) {
    FILE *out = open_memstream(bytes, size);
    if (!out) {
        pd_out_of_memory();
    }
    return out;
}

static void close_in_memory(FILE *out) {
    if (ferror(out) || fclose(out) != 0) {
        pd_out_of_memory();
    }
}

struct pd_fields *pd_block_start(struct pd_block *block) {
    *block = (struct pd_block){0};
    block->fields = (struct pd_fields){.out = open_in_memory(&block->json, &block->size), .mode = PD_FIELDS_JSON};
    pd_fields_open(&block->fields, NULL);
    return &block->fields;
}

static pd_buffer gzip(struct pd_text text) {
    pd_buffer packed = {0};
    FILE *out = open_in_memory(&packed.items, &packed.count);
    struct pd_gzip *stream = pd_gzip_start(out);
    pd_gzip_write(stream, text);
    pd_gzip_finish(stream);
    close_in_memory(out);
    packed.capacity = packed.count;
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
    close_in_memory(block->fields.out);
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
