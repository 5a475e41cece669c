#include "formats/pstats/marshal.h"

#include <endian.h>

#include "base/bounds.h"
#include "base/number.h"

enum { IS_SHARED = 0x80, LONG_DIGIT_BITS = 15, REFERENCE_SIZE = 5 };

static bool take(struct pd_marshal *marshal, size_t size, struct pd_text *bytes) {
    if (size > marshal->data.size - marshal->at) {
        return pd_reading_fail_at_offset(marshal->reading, marshal->at,
                                         "the file ends early; expected %zu more byte%s of Python marshal data", size,
                                         size == 1 ? "" : "s");
    }
    *bytes = (struct pd_text){marshal->data.data + marshal->at, size};
    marshal->at += size;
    return true;
}

static inline bool take_unsigned(struct pd_marshal *marshal, size_t size, uint64_t *value) {
    struct pd_text bytes;
    if (!take(marshal, size, &bytes)) {
        return false;
    }
    *value = 0;
    memcpy(value, bytes.data, size);
    *value = le64toh(*value);
    return true;
}

static bool take_sized(struct pd_marshal *marshal, size_t length_size, struct pd_text *bytes) {
    uint64_t size;
    return take_unsigned(marshal, length_size, &size) && take(marshal, size, bytes);
}

/* A signed count of digits, then the digits, least significant first. */
static bool take_long(struct pd_marshal *marshal, double *value) {
    uint64_t bits;
    struct pd_text digits;
    if (!take_unsigned(marshal, 4, &bits) || !take(marshal, 2 * (size_t)llabs((int32_t)bits), &digits)) {
        return false;
    }
    *value = 0;
    for (size_t i = digits.size; i > 0 && isfinite(*value); i -= 2) {
        int digit = (unsigned char)digits.data[i - 1] << 8 | (unsigned char)digits.data[i - 2];
        *value = ldexp(*value, LONG_DIGIT_BITS) + digit;
    }
    *value = (int32_t)bits < 0 ? -*value : *value;
    return true;
}

/* 0 for any type but a 32-bit integer or a binary float. */
static inline size_t plain_number_size(int code) {
    return (code == 'i') * sizeof(int32_t) + (code == 'g') * sizeof(double);
}

static inline double plain_number(int code, const char *bytes) {
    if (code == 'i') {
        uint32_t integer;
        memcpy(&integer, bytes, sizeof integer);
        return (int32_t)le32toh(integer);
    }
    uint64_t bits;
    double number;
    memcpy(&bits, bytes, sizeof bits);
    bits = le64toh(bits);
    memcpy(&number, &bits, sizeof number);
    return number;
}

static bool take_number(struct pd_marshal *marshal, struct pd_marshal_object *object) {
    uint64_t bits = 0;
    bool done;
    object->type = PD_MARSHAL_NUMBER;
    switch (object->code) {
    case 'I':
        done = take_unsigned(marshal, 8, &bits);
        object->number = (double)(int64_t)bits;
        return done;
    case 'i':
    case 'g':
        done = take(marshal, plain_number_size(object->code), &object->text);
        object->number = done ? plain_number(object->code, object->text.data) : 0;
        return done;
    case 'f':
        done = take_sized(marshal, 1, &object->text);
        if (!done || !pd_parse_number(object->text, &object->number)) {
            object->number = NAN;
        }
        return done;
    default:
        return take_long(marshal, &object->number);
    }
}

static void remember(struct pd_marshal *marshal, struct pd_marshal_object *object, bool is_flagged) {
    object->list = is_flagged ? &marshal->flagged : &marshal->interned;
    object->index = object->list->count;
    PD_PUSH(*object->list, (struct pd_marshal_shared){object->offset, PD_NONE});
}

/* Reads all of an object but the objects inside it. */
static bool take_head(struct pd_marshal *marshal, struct pd_marshal_object *object) {
    uint64_t bits = 0;
    object->offset = marshal->at;
    if (!take_unsigned(marshal, 1, &bits)) {
        return false;
    }
    object->code = (char)(bits & ~(uint64_t)IS_SHARED);
    object->type = PD_MARSHAL_OTHER;
    if (!marshal->revisits && ((bits & IS_SHARED) || object->code == 't')) {
        remember(marshal, object, bits & IS_SHARED);
    }
    switch (object->code) {
    case 'i':
    case 'I':
    case 'l':
    case 'g':
    case 'f':
        return take_number(marshal, object);
    case 'z':
    case 'Z':
    case 's':
    case 't':
    case 'u':
    case 'a':
    case 'A':
        object->type = PD_MARSHAL_STRING;
        return take_sized(marshal, object->code == 'z' || object->code == 'Z' ? 1 : 4, &object->text);
    case ')':
    case '(':
    case '[':
    case '>':
        object->type = PD_MARSHAL_TUPLE;
        if (!take_unsigned(marshal, object->code == ')' ? 1 : 4, &bits)) {
            return false;
        }
        object->count = bits;
        return true;
    case '{':
        object->type = PD_MARSHAL_DICT;
        return true;
    case ':': /* a slice */
        object->count = 3;
        return true;
    case 'y': /* a complex number */
        return take(marshal, 16, &object->text);
    case 'r':
    case 'R':
        return take(marshal, 4, &object->text);
    case 'c':
    case 'N':
    case 'T':
    case 'F':
    case '.':
        return true;
    default:
        return pd_reading_fail_at_offset(marshal->reading, object->offset,
                                         "expected a Python marshal object, found the byte 0x%02x", (unsigned)bits);
    }
}

/* What is left to skip of an object that holds others: objects, and then plain bytes. */
struct remainder {
    size_t objects;
    size_t bytes;
};

typedef PD_ARRAY(struct remainder) remainders;

/* A code object is some integers, eight objects, its line number, and its tables. Python 3.8 to 3.10 have six integers
 * and one table; later versions have five and two. The first of the objects is a bytes string. */
static bool enter_code(struct pd_marshal *marshal, remainders *open) {
    struct pd_text integers;
    if (!take(marshal, 5 * sizeof(int32_t), &integers)) {
        return false;
    }
    int next = marshal->at < marshal->data.size ? marshal->data.data[marshal->at] & (IS_SHARED - 1) : 0;
    bool has_five = next == 's';
    PD_PUSH(*open, (struct remainder){.objects = has_five ? 2 : 1});
    PD_PUSH(*open, (struct remainder){.objects = 8, .bytes = sizeof(int32_t)});
    return has_five || take(marshal, sizeof(int32_t), &integers);
}

/* `python -m profile` leaves the script's code object in a key. Objects inside it may be referred to later. */
static bool skip_contents(struct pd_marshal *marshal, struct pd_marshal_object object) {
    remainders open = {0};
    bool done = true;
    do {
        if (object.code == 'c') {
            done = enter_code(marshal, &open);
        } else if (object.count) {
            PD_PUSH(open, (struct remainder){.objects = object.count});
        }
        while (done && open.count && !PD_LAST(open).objects) {
            done = take(marshal, open.items[--open.count].bytes, &object.text);
        }
        if (done && open.count > PD_MAX_NESTING) {
            done = pd_reading_fail_at_offset(marshal->reading, marshal->at, "nested deeper than the limit of %d",
                                             PD_MAX_NESTING);
        }
        if (done && open.count) {
            PD_LAST(open).objects--;
            object = (struct pd_marshal_object){0};
            done = take_head(marshal, &object);
        }
    } while (done && open.count);
    PD_RELEASE(open);
    return done;
}

/* The list that holds what the next object refers to, or NULL. */
static pd_marshal_shared_list *peek_reference(struct pd_marshal *marshal, size_t *index) {
    const char *at = marshal->data.data + marshal->at;
    if (marshal->data.size - marshal->at < REFERENCE_SIZE || (*at != 'r' && *at != 'R')) {
        return NULL;
    }
    uint32_t bits;
    memcpy(&bits, at + 1, sizeof bits);
    *index = le32toh(bits);
    pd_marshal_shared_list *list = *at == 'r' ? &marshal->flagged : &marshal->interned;
    return *index < list->count ? list : NULL;
}

pd_id pd_marshal_recall(struct pd_marshal *marshal, enum pd_marshal_type type) {
    size_t index;
    const pd_marshal_shared_list *list = peek_reference(marshal, &index);
    if (!list || list->items[index].type != type || list->items[index].meaning == PD_NONE) {
        return PD_NONE;
    }
    marshal->at += REFERENCE_SIZE;
    return list->items[index].meaning;
}

bool pd_marshal_take_plain_number(struct pd_marshal *marshal, double *value) {
    size_t index;
    const pd_marshal_shared_list *list = peek_reference(marshal, &index);
    size_t offset = list ? list->items[index].offset : marshal->at;
    const char *object = marshal->data.data + offset;
    int code = offset < marshal->data.size ? *object & (IS_SHARED - 1) : 0;
    size_t size = plain_number_size(code);
    if (!size || size >= marshal->data.size - offset) {
        return false;
    }
    if (!list && !marshal->revisits && (*object & IS_SHARED)) {
        PD_PUSH(marshal->flagged, (struct pd_marshal_shared){offset, PD_NONE});
    }
    *value = plain_number(code, object + 1);
    marshal->at += list ? REFERENCE_SIZE : 1 + size;
    return true;
}

bool pd_marshal_open(struct pd_marshal *marshal, struct pd_marshal_object *object) {
    *object = (struct pd_marshal_object){0};
    object->list = peek_reference(marshal, &object->index);
    if (object->list) {
        object->resume = marshal->at + REFERENCE_SIZE;
        marshal->at = object->list->items[object->index].offset;
        marshal->revisits++;
    }
    if (!take_head(marshal, object)) {
        return false;
    }
    if (object->code == 'r' || object->code == 'R') {
        return pd_reading_fail_at_offset(marshal->reading, object->offset,
                                         "expected a reference to an earlier object, but no such object exists");
    }
    return object->type != PD_MARSHAL_OTHER || object->resume || skip_contents(marshal, *object);
}

void pd_marshal_close(struct pd_marshal *marshal, const struct pd_marshal_object *object, pd_id meaning) {
    if (object->list && meaning != PD_NONE) {
        object->list->items[object->index].meaning = meaning;
        object->list->items[object->index].type = object->type;
    }
    if (object->resume) {
        marshal->at = object->resume;
        marshal->revisits--;
    }
}

bool pd_marshal_take_end(struct pd_marshal *marshal) {
    bool is_end = marshal->at < marshal->data.size && marshal->data.data[marshal->at] == '0';
    marshal->at += is_end;
    return is_end;
}

void pd_marshal_release(struct pd_marshal *marshal) {
    PD_RELEASE(marshal->flagged);
    PD_RELEASE(marshal->interned);
}
