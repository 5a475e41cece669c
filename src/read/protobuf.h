/* Decodes the protobuf wire format. Each `take` function advances `rest`, or returns false and leaves it unchanged. */
#ifndef PD_PROTOBUF_H
#define PD_PROTOBUF_H

#include <stdint.h>

#include "base/text.h"

/* A field's tag is its number shifted left by PD_WIRE_TYPE_BITS, plus one of these. */
enum pd_wire_type { PD_WIRE_VARINT = 0, PD_WIRE_FIXED64 = 1, PD_WIRE_BYTES = 2, PD_WIRE_FIXED32 = 5 };
enum { PD_WIRE_TYPE_BITS = 3 };

enum { PD_LONGEST_VARINT = 10 };

struct pd_wire_field {
    uint64_t number;
    enum pd_wire_type type;
    uint64_t value;       /* of a varint, else 0 */
    struct pd_text bytes; /* the content; set for a varint too, which then reads like a packed list of one */
};

static inline bool pd_wire_take_varint(struct pd_text *rest, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < rest->size && i < PD_LONGEST_VARINT; i++) {
        unsigned char byte = (unsigned char)rest->data[i];
        sum |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *value = sum;
            *rest = (struct pd_text){rest->data + i + 1, rest->size - i - 1};
            return true;
        }
    }
    return false;
}

static inline bool pd_wire_take_field(struct pd_text *rest, struct pd_wire_field *field) {
    struct pd_text after = *rest;
    uint64_t tag;
    if (!pd_wire_take_varint(&after, &tag) || !(tag >> PD_WIRE_TYPE_BITS)) {
        return false;
    }
    *field = (struct pd_wire_field){tag >> PD_WIRE_TYPE_BITS, tag & ((1 << PD_WIRE_TYPE_BITS) - 1)};
    const char *content = after.data;
    uint64_t size = field->type == PD_WIRE_FIXED64 ? 8 : 4;
    if (field->type == PD_WIRE_VARINT && pd_wire_take_varint(&after, &field->value)) {
        field->bytes = pd_text_between(content, after.data);
        *rest = after;
        return true;
    }
    bool is_fixed = field->type == PD_WIRE_FIXED64 || field->type == PD_WIRE_FIXED32;
    if (!(is_fixed || (field->type == PD_WIRE_BYTES && pd_wire_take_varint(&after, &size))) || size > after.size) {
        return false;
    }
    field->bytes = (struct pd_text){after.data, size};
    *rest = (struct pd_text){after.data + size, after.size - size};
    return true;
}

/* A message's varints by field number, with 0 for those that are absent. */
struct pd_wire_numbers {
    uint64_t of[16];
};

/* False if the message is malformed. */
static inline bool pd_wire_read_numbers(struct pd_text message, struct pd_wire_numbers *numbers) {
    *numbers = (struct pd_wire_numbers){0};
    struct pd_wire_field field;
    while (pd_wire_take_field(&message, &field)) {
        if (field.number < sizeof numbers->of / sizeof *numbers->of) {
            numbers->of[field.number] = field.value;
        }
    }
    return !message.size;
}

#endif
