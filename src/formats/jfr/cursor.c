#include "formats/jfr/cursor.h"

#include <utf8proc.h>

enum encoding { NULL_STRING, EMPTY_STRING, POOLED, UTF8, UTF16, LATIN1 };

struct pd_text pd_jfr_take_bytes(struct pd_jfr_cursor *cursor, size_t size) {
    struct pd_text bytes = pd_text_first(pd_text_between(cursor->at, cursor->end), size);
    cursor->at += bytes.size;
    cursor->is_broken |= bytes.size < size;
    return bytes;
}

static void add_character(pd_buffer *into, uint32_t character) {
    utf8proc_uint8_t bytes[4];
    if (into) {
        size_t size = (size_t)utf8proc_encode_char((utf8proc_int32_t)character, bytes);
        pd_buffer_add(into, (struct pd_text){(const char *)bytes, size});
    }
}

/* JFR writes each UTF-16 code unit as a variable-length number, so iconv cannot decode it. */
static void take_utf16(struct pd_jfr_cursor *cursor, pd_buffer *into) {
    for (size_t left = pd_jfr_take_count(cursor); left; left--) {
        uint32_t character = (uint16_t)pd_jfr_take_number(cursor);
        if ((character & 0xfc00) == 0xd800 && left > 1) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (pd_jfr_take_number(cursor) & 0x3ff));
            left--;
        }
        add_character(into, character);
    }
}

uint64_t pd_jfr_take_string(struct pd_jfr_cursor *cursor, pd_buffer *into) {
    uint8_t encoding = pd_jfr_take_byte(cursor);
    if (encoding == POOLED) {
        return pd_jfr_take_number(cursor);
    }
    if (encoding == UTF16) {
        take_utf16(cursor, into);
    } else if (encoding == UTF8 || encoding == LATIN1) {
        struct pd_text bytes = pd_jfr_take_bytes(cursor, pd_jfr_take_count(cursor));
        if (into && encoding == UTF8) {
            pd_buffer_add(into, bytes);
        }
        for (size_t i = 0; into && encoding == LATIN1 && i < bytes.size; i++) {
            add_character(into, (uint8_t)bytes.data[i]);
        }
    } else if (encoding > EMPTY_STRING) {
        pd_jfr_break(cursor);
    }
    return 0;
}
