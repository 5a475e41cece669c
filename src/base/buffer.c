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

static char *format_arguments(const char *format, va_list arguments) {
    char *string;
    if (vasprintf(&string, format, arguments) < 0) {
        pd_out_of_memory();
    }
    return string;
}

void pd_buffer_format(pd_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = format_arguments(format, arguments);
    va_end(arguments);
    pd_buffer_add(buffer, pd_text_of(string));
    free(string);
}

const char *pd_buffer_string(pd_buffer *buffer) {
    PD_RESERVE(*buffer, buffer->count + 1);
    buffer->items[buffer->count] = '\0';
    return buffer->items;
}

char *pd_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = format_arguments(format, arguments);
    va_end(arguments);
    return string;
}

char *pd_path_in(const char *directory, const char *name) {
    return pd_format("%s%s%s", directory, pd_text_ends(pd_text_of(directory), "/") ? "" : "/", name);
}
