/* The metadata is a table of strings and a tree of elements, each with a name, attributes and children:
 *
 *     root > metadata > class {id, name} > field {name, class, constantPool, dimension}
 */
#include "formats/jfr/types.h"

#include "base/number.h"

enum { CLASS_DEPTH = 2, FIELD_DEPTH = 3 };

static const struct {
    const char *name;
    enum pd_jfr_role role;
} ROLES[] = {
    {"name", PD_JFR_NAME},
    {"string", PD_JFR_NAME},
    {"method", PD_JFR_METHOD},
    {"lineNumber", PD_JFR_LINE},
    {"frames", PD_JFR_FRAMES},
    {"truncated", PD_JFR_TRUNCATED},
    {"type", PD_JFR_TYPE},
    {"descriptor", PD_JFR_DESCRIPTOR},
    {"modifiers", PD_JFR_MODIFIERS},
    {"hidden", PD_JFR_HIDDEN},
    {"startTime", PD_JFR_START},
    {"duration", PD_JFR_DURATION},
    {"timeSpan", PD_JFR_DURATION},
    {"sampledThread", PD_JFR_THREAD},
    {"eventThread", PD_JFR_THREAD},
    {"stackTrace", PD_JFR_STACK},
    {"state", PD_JFR_STATE},
    {"objectClass", PD_JFR_CLASS},
    {"monitorClass", PD_JFR_CLASS},
    {"parkedClass", PD_JFR_CLASS},
    {"samplingPeriod", PD_JFR_AMOUNT},
    {"samples", PD_JFR_AMOUNT},
    {"weight", PD_JFR_AMOUNT},
    {"tlabSize", PD_JFR_AMOUNT},
    {"size", PD_JFR_AMOUNT},
    {"amount", PD_JFR_AMOUNT},
    {"lostSamples", PD_JFR_AMOUNT},
    {"allocationSize", PD_JFR_OBJECT_SIZE},
    {"osName", PD_JFR_OS_NAME},
    {"osThreadId", PD_JFR_OS_ID},
    {"javaName", PD_JFR_JAVA_NAME},
    {"javaThreadId", PD_JFR_JAVA_ID},
    {"id", PD_JFR_ID},
    {"value", PD_JFR_VALUE},
    {"javaArguments", PD_JFR_ARGUMENTS},
};

static const struct {
    const char *name;
    enum pd_jfr_encoding encoding;
} PRIMITIVES[] = {
    {"long", PD_JFR_NUMBER}, {"int", PD_JFR_NUMBER},    {"short", PD_JFR_NUMBER},
    {"char", PD_JFR_NUMBER}, {"byte", PD_JFR_BYTE},     {"boolean", PD_JFR_BYTE},
    {"float", PD_JFR_FLOAT}, {"double", PD_JFR_DOUBLE}, {"java.lang.String", PD_JFR_STRING},
};

struct element {
    struct pd_text tag;
    struct pd_text name;
    struct pd_text type_id; /* a class's own, or that of a field's class */
    bool is_pooled;
    bool is_array;
    size_t children;
};

struct parser {
    struct pd_jfr_types *types;
    struct pd_jfr_cursor *cursor;
    PD_ARRAY(struct pd_text) strings;
    PD_ARRAY(struct pd_text) field_type_ids; /* resolved last, as a class may be declared after its use */
};

static void read_strings(struct parser *parser) {
    struct pd_strings *kept = &parser->types->strings;
    pd_buffer text = {0};
    for (size_t left = pd_jfr_take_count(parser->cursor); left; left--) {
        text.count = 0;
        pd_jfr_take_string(parser->cursor, &text);
        PD_PUSH(parser->strings, pd_strings_text(kept, pd_strings_intern(kept, pd_buffer_text(&text))));
    }
    PD_RELEASE(text);
}

static struct pd_text take_listed_string(struct parser *parser) {
    uint64_t index = pd_jfr_take_number(parser->cursor);
    if (index >= parser->strings.count) {
        pd_jfr_break(parser->cursor);
        return pd_text_of("");
    }
    return parser->strings.items[index];
}

static struct element take_element(struct parser *parser) {
    struct element element = {take_listed_string(parser)};
    for (size_t left = pd_jfr_take_count(parser->cursor); left; left--) {
        struct pd_text key = take_listed_string(parser);
        struct pd_text value = take_listed_string(parser);
        element.name = pd_text_is(key, "name") ? value : element.name;
        element.type_id = pd_text_is(key, "id") || pd_text_is(key, "class") ? value : element.type_id;
        element.is_pooled |= pd_text_is(key, "constantPool") && pd_text_is(value, "true");
        element.is_array |= pd_text_is(key, "dimension") && !pd_text_is(value, "0");
    }
    element.children = pd_jfr_take_count(parser->cursor);
    return element;
}

static void add_type(struct parser *parser, const struct element *element) {
    struct pd_jfr_type type = {element->name, PD_JFR_FIELDS};
    for (size_t i = 0; i < PD_COUNT_OF(PRIMITIVES); i++) {
        type.encoding = pd_text_is(type.name, PRIMITIVES[i].name) ? PRIMITIVES[i].encoding : type.encoding;
    }
    for (size_t role = 0; role < PD_JFR_ROLE_COUNT; role++) {
        type.field_of_role[role] = PD_NONE;
    }
    uint64_t id;
    if (pd_parse_u64(element->type_id, &id)) {
        pd_table_set(&parser->types->by_id, pd_key_of_number(id, 0), (pd_id)parser->types->all.count);
    }
    PD_PUSH(parser->types->all, type);
}

static void add_field(struct parser *parser, const struct element *element) {
    struct pd_jfr_type *owner = &PD_LAST(parser->types->all);
    struct pd_jfr_field field = {.is_pooled = element->is_pooled, .is_array = element->is_array};
    for (size_t i = 0; i < PD_COUNT_OF(ROLES); i++) {
        if (pd_text_is(element->name, ROLES[i].name) && owner->field_of_role[ROLES[i].role] == PD_NONE) {
            field.role = ROLES[i].role;
            owner->field_of_role[field.role] = (pd_id)owner->fields.count;
        }
    }
    PD_PUSH(owner->fields, field);
    PD_PUSH(parser->field_type_ids, element->type_id);
}

static void read_elements(struct parser *parser) {
    PD_ARRAY(size_t) unread = {0}; /* by depth: the elements that are still to come */
    PD_PUSH(unread, 1);
    bool is_in_class = false;
    while (unread.count && !parser->cursor->is_broken) {
        if (!PD_LAST(unread)--) {
            unread.count--;
            continue;
        }
        struct element element = take_element(parser);
        if (unread.count - 1 == CLASS_DEPTH) {
            is_in_class = pd_text_is(element.tag, "class");
            if (is_in_class) {
                add_type(parser, &element);
            }
        } else if (unread.count - 1 == FIELD_DEPTH && is_in_class && pd_text_is(element.tag, "field")) {
            add_field(parser, &element);
        }
        PD_PUSH(unread, element.children);
    }
    PD_RELEASE(unread);
}

static const char *link_fields(struct parser *parser) {
    struct pd_jfr_types *types = parser->types;
    const struct pd_text *type_id = parser->field_type_ids.items;
    PD_EACH (owner, types->all) {
        owner->has_only_numbers = owner->encoding == PD_JFR_FIELDS;
        PD_EACH (field, owner->fields) {
            uint64_t id;
            field->type = type_id && pd_parse_u64(*type_id++, &id) ? pd_jfr_find_type(types, id) : PD_NONE;
            if (field->type == PD_NONE) {
                return "metadata that declares the class of each field";
            }
            const struct pd_jfr_type *type = &types->all.items[field->type];
            field->encoding = field->is_pooled ? PD_JFR_NUMBER : type->encoding;
            owner->has_only_numbers &= field->encoding == PD_JFR_NUMBER && !field->is_array;
            /* A value of no bytes would let a small file hold arrays that take very long to read. */
            if (field->encoding == PD_JFR_FIELDS && !type->fields.count) {
                return "metadata in which the class of each field has fields or is primitive";
            }
        }
    }
    return NULL;
}

const char *pd_jfr_read_types(struct pd_jfr_types *types, struct pd_jfr_cursor *cursor) {
    enum { UNUSED_NUMBERS = 3 }; /* its start, duration and id */
    for (int i = 0; i < UNUSED_NUMBERS; i++) {
        pd_jfr_take_number(cursor);
    }
    struct parser parser = {types, cursor};
    read_strings(&parser);
    read_elements(&parser);
    const char *expected =
        cursor->is_broken ? "metadata with a table of strings and a tree of classes" : link_fields(&parser);
    PD_RELEASE(parser.strings);
    PD_RELEASE(parser.field_type_ids);
    return expected;
}

void pd_jfr_types_release(struct pd_jfr_types *types) {
    PD_EACH (type, types->all) {
        PD_RELEASE(type->fields);
    }
    PD_RELEASE(types->all);
    pd_table_release(&types->by_id);
    pd_strings_release(&types->strings);
}
