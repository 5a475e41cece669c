#include "base/buffer.h"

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
