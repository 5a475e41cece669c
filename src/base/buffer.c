#include "base/buffer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void pd_buffer_add(pd_buffer *buffer, struct pd_text text) {
    if (text.size) {
        PD_RESERVE(*buffer, buffer->count + text.size);
        memcpy(buffer->items + buffer->count, text.data, text.size);
        buffer->count += text.size;
    }
}

void pd_buffer_format(pd_buffer *buffer, const char *format, ...) {
    enum { USUAL_SIZE = 128 };
    for (size_t size = USUAL_SIZE, room = 0; size >= room;) {
        PD_RESERVE(*buffer, buffer->count + size + 1);
        room = buffer->capacity - buffer->count;
        va_list arguments;
        va_start(arguments, format);
        int needed = vsnprintf(buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (needed < 0) {
            pd_out_of_memory();
        }
        size = (size_t)needed;
        buffer->count += size < room ? size : 0;
    }
}

void pd_buffer_flush(pd_buffer *buffer, FILE *out) {
    if (buffer->count) {
        fwrite(buffer->items, 1, buffer->count, out);
    }
    buffer->count = 0;
}

const char *pd_buffer_string(pd_buffer *buffer) {
    PD_RESERVE(*buffer, buffer->count + 1);
    buffer->items[buffer->count] = '\0';
    return buffer->items;
}

char *pd_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string;
    if (vasprintf(&string, format, arguments) < 0) {
        pd_out_of_memory();
    }
    va_end(arguments);
    return string;
}

char *pd_path_in(const char *directory, const char *name) {
    return pd_format("%s%s%s", directory, pd_text_ends(pd_text_of(directory), "/") ? "" : "/", name);
}

void pd_add_plain_number(pd_buffer *into, double value) {
    if (value != floor(value) || fabs(value) >= 0x1p63) {
        pd_buffer_format(into, value == floor(value) ? "%.0f" : "%.15g", value);
        return;
    }
    /* Most figures are whole, and printf would take most of the time. */
    char digits[24];
    char *start = digits + sizeof digits;
    uint64_t rest = (uint64_t)fabs(value);
    do {
        *--start = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (value < 0) {
        *--start = '-';
    }
    pd_buffer_add(into, pd_text_between(start, digits + sizeof digits));
}
