#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#define SIMDJSON_EXCEPTIONS 0
#include <simdjson.h>

extern "C" {
#include "base/bounds.h"
#include "base/memory.h"
#include "base/number.h"
#include "input/json.h"
#include "input/json_syntax.h"
}

namespace dom = simdjson::dom;

struct pd_json_parser {
    dom::parser parser;
    dom::document document;
};

namespace {

/* simdjson's elements and iterators are all a document and a position in it, which C holds as a struct pd_json. */
template <typename To, typename From> To same_bits(const From &from) {
    static_assert(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<From> && std::is_trivially_copyable_v<To>);
    To to;
    std::memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

template <typename Type> bool get_as(struct pd_json value, Type &result) {
    return value.document && same_bits<dom::element>(value).get(result) == simdjson::SUCCESS;
}

template <typename Container> pd_json_cursor cursor_over(struct pd_json value) {
    Container container;
    if (!get_as(value, container)) {
        return {};
    }
    return {same_bits<pd_json>(container.begin()), same_bits<pd_json>(container.end())};
}

/* Keys are a few bytes long, so this is quicker than a call to strcmp. */
bool is_same_key(const char *a, const char *b) {
    for (; *a == *b; a++, b++) {
        if (!*a) {
            return true;
        }
    }
    return false;
}

simdjson::error_code make_room(pd_json_parser &owner, size_t size) {
    size = std::max(size, dom::MINIMAL_DOCUMENT_CAPACITY);
    if (size <= owner.document.capacity()) {
        return simdjson::SUCCESS;
    }
    simdjson::error_code code = owner.parser.allocate(size, PD_MAX_NESTING + 1);
    code = code ? code : owner.document.allocate(size);
    if (!code) {
        pd_prefer_huge_pages(owner.parser.implementation->structural_indexes.get(), size);
        pd_prefer_huge_pages(owner.document.tape.get(), size);
        pd_prefer_huge_pages(owner.document.string_buf.get(), size);
    }
    return code;
}

simdjson::error_code parse(pd_json_parser &owner, pd_text text, pd_json *root) {
    dom::element element;
    simdjson::error_code code = make_room(owner, text.size);
    code = code ? code : owner.parser.parse_into_document(owner.document, text.data, text.size, false).get(element);
    *root = same_bits<pd_json>(element);
    return code;
}

} // namespace

pd_json_parser *pd_json_parser_new(void) {
    return new pd_json_parser;
}

void pd_json_parser_free(pd_json_parser *parser) {
    delete parser;
}

bool pd_json_parse(pd_json_parser *parser, pd_text text, pd_json *root, pd_error *error) {
    simdjson::error_code code = parse(*parser, text, root);
    if (code && !pd_json_check_syntax(text, error)) {
        return false;
    }
    if (code == simdjson::UTF8_ERROR || code == simdjson::STRING_ERROR) {
        char *mended = pd_json_mend_unicode(text, &text.size);
        code = parse(*parser, {mended, text.size}, root);
        std::free(mended);
    }
    if (code == simdjson::CAPACITY) {
        return pd_fail(error, "a JSON document is larger than the limit of 4 GiB");
    }
    return !code || pd_fail(error, "cannot parse the JSON: %s", simdjson::error_message(code));
}

enum pd_json_type pd_json_type(pd_json value) {
    if (!value.document) {
        return PD_JSON_MISSING;
    }
    switch (same_bits<dom::element>(value).type()) {
    case dom::element_type::NULL_VALUE:
        return PD_JSON_NULL;
    case dom::element_type::BOOL:
        return PD_JSON_BOOLEAN;
    case dom::element_type::STRING:
        return PD_JSON_STRING;
    case dom::element_type::ARRAY:
        return PD_JSON_ARRAY;
    case dom::element_type::OBJECT:
        return PD_JSON_OBJECT;
    default:
        return PD_JSON_NUMBER;
    }
}

pd_json pd_json_get(pd_json object, const char *key) {
    dom::object members;
    dom::element value;
    return get_as(object, members) && !members.at_key(key).get(value) ? same_bits<pd_json>(value) : pd_json{};
}

void pd_json_pick(pd_json object, const char *const *keys, size_t count, pd_json *values) {
    std::fill_n(values, count, pd_json{});
    dom::object members;
    if (!get_as(object, members)) {
        return;
    }
    size_t guess = 0;
    for (auto member = members.begin(), end = members.end(); member != end; ++member) {
        const char *key = member.key_c_str();
        for (size_t tried = 0, i = guess; tried < count; tried++, i = i + 1 < count ? i + 1 : 0) {
            if (is_same_key(key, keys[i])) {
                values[i] = same_bits<pd_json>(member.value());
                guess = i + 1 < count ? i + 1 : 0;
                break;
            }
        }
    }
}

pd_text pd_json_text(pd_json value) {
    std::string_view text;
    return get_as(value, text) ? pd_text{text.data(), text.size()} : pd_text{"", 0};
}

bool pd_json_is_true(pd_json value) {
    bool truth = false;
    return get_as(value, truth) && truth;
}

bool pd_json_number(pd_json value, double *number) {
    double found = 0;
    uint64_t whole = 0; /* the largest round up to 2^64 */
    if (!get_as(value, found) || !(pd_is_sane_cost(found) || get_as(value, whole))) {
        return false;
    }
    *number = found;
    return true;
}

bool pd_json_integer(pd_json value, int64_t *integer) {
    int64_t found = 0;
    if (!get_as(value, found)) {
        double number = 0;
        if (!get_as(value, number) || std::fabs(number) >= 0x1p63 || number != std::floor(number)) {
            return false;
        }
        found = static_cast<int64_t>(number);
    }
    *integer = found;
    return true;
}

pd_json_cursor pd_json_items(pd_json array) {
    return cursor_over<dom::array>(array);
}

bool pd_json_next_item(pd_json_cursor *items, pd_json *item) {
    auto next = same_bits<dom::array::iterator>(items->next);
    if (next == same_bits<dom::array::iterator>(items->end)) {
        return false;
    }
    *item = same_bits<pd_json>(*next);
    items->next = same_bits<pd_json>(++next);
    return true;
}

size_t pd_json_member_estimate(pd_json object) {
    dom::object members;
    return get_as(object, members) ? members.size() : 0;
}

pd_json_cursor pd_json_members(pd_json object) {
    return cursor_over<dom::object>(object);
}

bool pd_json_next_member(pd_json_cursor *members, pd_text *key, pd_json *value) {
    auto next = same_bits<dom::object::iterator>(members->next);
    if (next == same_bits<dom::object::iterator>(members->end)) {
        return false;
    }
    *key = {next.key_c_str(), next.key_length()};
    *value = same_bits<pd_json>(next.value());
    members->next = same_bits<pd_json>(++next);
    return true;
}
