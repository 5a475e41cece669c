/* A value is a byte for its type, and its content. A later value can be a link to an earlier symbol or object, so all
 * of those are numbered, even in a user's metadata that is of no other use here. */
#include "formats/stackprof/marshal.h"

#include "base/bounds.h"
#include "base/bytes.h"
#include "base/escape.h"
#include "base/number.h"

/* The JSON may be this many times the size of the dump. Only many links to long strings could exceed that. */
enum { MOST_GROWTH = 64 };

/* What remains to be done for a value that has begun. */
enum task_kind {
    VALUE,      /* copy the values */
    ARRAY,      /* the same, in brackets */
    HASH,       /* the same, as keys and values in turn */
    DISCARD,    /* take the values, and leave nothing in the JSON */
    ATTRIBUTES, /* take a counted list of names and values, such as a string's encoding */
    OWN_DATA,   /* take the bytes that a class's `_dump` wrote */
    NUMBERING,  /* number a `_dump` object, which comes after its attributes in the numbering */
};

struct task {
    enum task_kind kind;
    size_t count;
    size_t taken;
    size_t mark; /* where the last value starts in the JSON */
};

/* A value that a link can repeat. */
struct scalar {
    char type; /* 0 for any other object */
    bool is_negative;
    struct pd_text bytes;
};

typedef PD_ARRAY(struct scalar) scalars;

struct translation {
    struct pd_text *rest;
    pd_buffer *json;
    const char *expected;
    PD_ARRAY(struct task) tasks;
    scalars symbols;
    scalars objects;
};

static void refuse(struct translation *translation, const char *expected) {
    translation->expected = translation->expected ? translation->expected : expected;
}

static struct pd_text take_bytes(struct translation *translation, size_t size) {
    struct pd_text bytes = pd_text_first(*translation->rest, translation->expected ? 0 : size);
    *translation->rest = pd_text_after(*translation->rest, bytes.size);
    if (bytes.size < size) {
        refuse(translation, "more data");
        bytes.size = 0;
    }
    return bytes;
}

static char take_byte(struct translation *translation) {
    struct pd_text byte = take_bytes(translation, 1);
    return byte.size ? byte.data[0] : '\0';
}

/* A small number is stored in one byte, with 5 added to its magnitude. A first byte from -4 to 4 instead gives the sign
 * and the number of bytes that follow. */
static int64_t take_integer(struct translation *translation) {
    int64_t first = (uint8_t)take_byte(translation);
    first -= first > INT8_MAX ? 256 : 0;
    if (first == 0 || llabs(first) > 4) {
        return first - 5 * (int64_t)PD_ORDER(first, 0);
    }
    struct pd_text bytes = take_bytes(translation, (size_t)llabs(first));
    int64_t value = bytes.size ? (int64_t)pd_load_little(bytes.data, bytes.size) : 0;
    return first > 0 ? value : value - ((int64_t)1 << 8 * bytes.size);
}

static size_t take_count(struct translation *translation) {
    int64_t count = take_integer(translation);
    if (count < 0) {
        refuse(translation, "a length that is not negative");
    }
    return count < 0 ? 0 : (size_t)count;
}

static void add_word(struct translation *translation, const char *word) {
    pd_buffer_add(translation->json, pd_text_of(word));
}

/* Most of a dump is ids, for which printf would take most of the time. */
static void add_integer(pd_buffer *json, bool is_negative, uint64_t magnitude) {
    char digits[24];
    char *start = digits + sizeof digits;
    do {
        *--start = (char)('0' + magnitude % 10);
    } while (magnitude /= 10);
    if (is_negative) {
        *--start = '-';
    }
    pd_buffer_add(json, pd_text_between(start, digits + sizeof digits));
}

static void add_scalar(struct translation *translation, struct scalar scalar) {
    double number;
    bool has_size = scalar.bytes.size && scalar.bytes.size <= sizeof(uint64_t);
    uint64_t magnitude =
        scalar.type == 'l' && has_size ? pd_load_little(scalar.bytes.data, scalar.bytes.size) : UINT64_MAX;
    if (scalar.type == '"' || scalar.type == ':') {
        pd_escape_for_json(translation->json, scalar.bytes);
    } else if (magnitude <= INT64_MAX) {
        add_integer(translation->json, scalar.is_negative, magnitude);
    } else if (scalar.type == 'f' && pd_parse_number(scalar.bytes, &number)) {
        pd_add_plain_number(translation->json, number);
    } else {
        add_word(translation, "null");
    }
}

static void take_scalar(struct translation *translation, char type, scalars *numbered) {
    struct scalar scalar = {type, type == 'l' && take_byte(translation) == '-'};
    scalar.bytes = take_bytes(translation, take_count(translation) * (type == 'l' ? 2 : 1));
    PD_PUSH(*numbered, scalar);
    add_scalar(translation, scalar);
}

static void take_link(struct translation *translation, const scalars *numbered) {
    size_t index = take_count(translation);
    if (index < numbered->count) {
        add_scalar(translation, numbered->items[index]);
    } else {
        refuse(translation, "a link to an earlier value");
    }
}

/* The task that was added last is done first. */
static void add_task(struct translation *translation, enum task_kind kind, size_t count) {
    PD_PUSH(translation->tasks, (struct task){kind, count});
}

static void begin_object(struct translation *translation, const char *json) {
    PD_PUSH(translation->objects, (struct scalar){0});
    add_word(translation, json);
}

static void begin_own_data(struct translation *translation, bool has_attributes) {
    add_word(translation, "null");
    add_task(translation, NUMBERING, 0);
    if (has_attributes) {
        add_task(translation, ATTRIBUTES, 0);
    }
    add_task(translation, OWN_DATA, 0);
    add_task(translation, DISCARD, 1);
}

/* These start with the name of a class or a module. */
static bool begin_instance(struct translation *translation, char type) {
    if (type == 'u') {
        begin_own_data(translation, false);
    } else if (type == 'o' || type == 'S') { /* an object or a struct */
        begin_object(translation, "null");
        add_task(translation, ATTRIBUTES, 0);
        add_task(translation, DISCARD, 1);
    } else if (type == 'U' || type == 'd') { /* one that stands for another value */
        begin_object(translation, "null");
        add_task(translation, DISCARD, 2);
    } else if (type == 'C' || type == 'e') { /* a value of a subclass, or extended by a module */
        add_task(translation, VALUE, 1);
        add_task(translation, DISCARD, 1);
    } else {
        return false;
    }
    return true;
}

static void begin_value(struct translation *translation) {
    struct pd_text start = *translation->rest;
    char type = take_byte(translation);
    switch (type) {
    case '0':
    case 'T':
    case 'F':
        add_word(translation, type == '0' ? "null" : type == 'T' ? "true" : "false");
        break;
    case 'i': {
        int64_t integer = take_integer(translation);
        add_integer(translation->json, integer < 0, (uint64_t)llabs(integer));
        break;
    }
    case ':':
        take_scalar(translation, type, &translation->symbols);
        break;
    case '/': /* a regular expression, and its options */
    case 'c': /* classes and modules */
    case 'm':
    case 'M':
    case '"':
    case 'f':
    case 'l':
        take_scalar(translation, type, &translation->objects);
        take_bytes(translation, type == '/');
        break;
    case ';':
    case '@':
        take_link(translation, type == ';' ? &translation->symbols : &translation->objects);
        break;
    case '[':
        begin_object(translation, "[");
        add_task(translation, ARRAY, take_count(translation));
        break;
    case '{':
    case '}': /* with a default value */
        begin_object(translation, "{");
        add_task(translation, DISCARD, type == '}');
        add_task(translation, HASH, 2 * take_count(translation));
        break;
    case 'I':
        if (pd_text_drop_prefix(translation->rest, "u")) {
            begin_own_data(translation, true);
        } else {
            add_task(translation, ATTRIBUTES, 0);
            add_task(translation, VALUE, 1);
        }
        break;
    default:
        if (!begin_instance(translation, type)) {
            *translation->rest = start;
            refuse(translation, "the type of a Marshal value");
        }
    }
}

/* JSON's keys are strings. */
static void quote_key(pd_buffer *json, size_t start) {
    struct pd_text key = pd_text_after(pd_buffer_text(json), start);
    if (pd_text_starts(key, "\"")) {
        return;
    }
    size_t size = pd_text_is_digits(key) ? key.size : 0;
    PD_RESERVE(*json, start + size + 2);
    memmove(json->items + start + 1, json->items + start, size);
    json->items[start] = json->items[start + size + 1] = '"';
    json->count = start + size + 2;
}

static void end_task(struct translation *translation, struct task task) {
    if (task.kind == ARRAY || task.kind == HASH) {
        add_word(translation, task.kind == ARRAY ? "]" : "}");
    } else if (task.kind == ATTRIBUTES) {
        add_task(translation, DISCARD, 2 * take_count(translation));
    } else if (task.kind == OWN_DATA) {
        take_bytes(translation, take_count(translation));
    } else if (task.kind == NUMBERING) {
        begin_object(translation, "");
    }
}

static void take_step(struct translation *translation) {
    struct task *task = &PD_LAST(translation->tasks);
    pd_buffer *json = translation->json;
    if (task->kind == DISCARD && task->taken) {
        json->count = task->mark;
    }
    if (task->taken == task->count) {
        translation->tasks.count--;
        end_task(translation, *task);
        return;
    }
    if (task->kind == HASH && task->taken % 2) {
        quote_key(json, task->mark);
        PD_PUSH(*json, ':');
    } else if (task->taken && task->kind != DISCARD) {
        PD_PUSH(*json, ',');
    }
    task->taken++;
    task->mark = json->count;
    begin_value(translation);
}

const char *pd_ruby_marshal_to_json(struct pd_text *rest, pd_buffer *json) {
    if (!pd_text_drop_prefix(rest, PD_RUBY_MARSHAL_VERSION)) {
        return "the bytes 04 08, with which Ruby's Marshal data starts";
    }
    size_t most_bytes = json->count + MOST_GROWTH * (rest->size + 1);
    struct translation translation = {rest, json};
    add_task(&translation, VALUE, 1);
    while (translation.tasks.count && !translation.expected) {
        take_step(&translation);
        if (translation.tasks.count > PD_MAX_NESTING) {
            refuse(&translation, "no more nested values than the limit allows");
        } else if (json->count > most_bytes) {
            refuse(&translation, "data that grows at most 64 times when its links are expanded");
        }
    }
    PD_RELEASE(translation.tasks);
    PD_RELEASE(translation.symbols);
    PD_RELEASE(translation.objects);
    return translation.expected;
}
