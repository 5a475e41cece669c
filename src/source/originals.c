#include "source/originals.h"

/* What compilers write between a function's name and its position. `=` also stands for a colon or a blank. */
static const char *const GAPS[] = {
    "",
    "=",
    ": ",
    " = ",
    "=function",
    ": function",
    " = function",
    " = function ",
    "=async function",
    ": async function",
    " = async function",
    " = async function ",
};

enum { LONGEST_ARROW_GAP = sizeof "\"] = " - 1, LONGEST_KEYWORDS = sizeof "async function* " - 1 };

static struct pd_text name_of(const struct pd_source_map *map, const struct pd_segment *segment) {
    struct pd_text name = pd_strings_text(&map->strings, segment ? segment->name : 0);
    return pd_is_keyword(name) ? pd_text_first(name, 0) : name;
}

static const struct pd_segment *segment_before(const struct pd_source_map *map, struct pd_position position,
                                               size_t distance) {
    return distance <= position.column
               ? pd_segment_at(map, (struct pd_position){position.line, position.column - (uint32_t)distance})
               : NULL;
}

/* Whether the segments after `name` could be those of the gap: each starts a token and is unnamed, and if there are
 * any, one is at the keyword. */
static bool fills_gap(const struct pd_source_map *map, const struct pd_segment *name, struct pd_position position,
                      struct pd_text gap) {
    const struct pd_segment *end = map->segments.items + pd_segment_index(map, position);
    for (const struct pd_segment *segment = name + 1; segment < end; segment++) {
        size_t distance = position.column - segment->generated.column;
        if (distance > gap.size || pd_is_inside_word(gap, pd_text_end(gap) - distance) || name_of(map, segment).size) {
            return false;
        }
    }
    size_t keywords = gap.size - strspn(gap.data, " =:");
    return name + 1 == end || !keywords || segment_before(map, position, keywords);
}

/* Whether the word before a function is its name. It may instead be an operand, like `c` in `a=b?c:function(`. Only the
 * original text can tell. Without that text, a word that directly follows another name is rejected. */
static bool may_name_function(struct pd_source_map *map, const struct pd_segment *segment, struct pd_text name,
                              struct pd_text gap) {
    struct pd_text content;
    const char *original = pd_segment_original(map, segment, &content);
    if (!original) {
        return !gap.size || pd_text_contains(name, ".") ||
               !name_of(map, segment_before(map, segment->generated, pd_utf16_length(name) + 1)).size;
    }
    struct pd_text word = pd_word_at(content, original);
    struct pd_text after = pd_text_trim_start(pd_text_between(pd_text_end(word), pd_text_end(content)));
    bool is_assigned =
        (pd_text_starts(after, "=") && !pd_text_starts(after, "=>")) ||
        (pd_text_starts(after, ":") && !pd_text_ends(pd_text_trim_end(pd_text_between(content.data, original)), "?"));
    return (name_of(map, segment).size || (word.size && !pd_is_keyword(word))) &&
           (is_assigned || pd_text_starts(after, "extends") || pd_text_starts(after, "{") ||
            pd_function_head_at(content, original).exists);
}

/* Without the bundle, the length of the name tells where its segment must be. */
static const struct pd_segment *infer_segment_of_name(struct pd_source_map *map,
                                                      struct pd_generated_function function) {
    struct pd_text word = pd_last_word(function.name);
    /* An accessor's name stands right before its parameters, as does one that the map repeats there. */
    bool has_no_gap = pd_text_contains(function.name, " ") ||
                      pd_text_equal(name_of(map, pd_segment_at(map, function.position)), word);
    for (size_t i = 0; i < (has_no_gap ? 1 : PD_COUNT_OF(GAPS)); i++) {
        struct pd_text gap = pd_text_of(GAPS[i]);
        const struct pd_segment *segment = segment_before(map, function.position, pd_utf16_length(word) + gap.size);
        if (segment && fills_gap(map, segment, function.position, gap) &&
            may_name_function(map, segment, function.name, gap)) {
            return segment;
        }
    }
    return NULL;
}

const struct pd_segment *pd_segment_of_name(struct pd_bundle bundle, struct pd_generated_function function) {
    struct pd_text word = pd_last_word(function.name);
    if (!word.size) {
        return NULL;
    }
    if (!bundle.script) {
        return infer_segment_of_name(bundle.map, function);
    }
    const char *at = pd_script_at(bundle.script, function.position);
    struct pd_text written = at ? pd_function_head_at(bundle.script->text, at).name : (struct pd_text){0};
    if (!pd_text_equal(written, word)) {
        return NULL;
    }
    const struct pd_segment *segment = pd_segment_at(bundle.map, pd_script_position(bundle.script, written.data));
    /* Some maps put the name on the keyword before it. */
    if (!segment && pd_text_ends(pd_text_between(bundle.script->text.data, written.data), "function ")) {
        segment = pd_segment_at(bundle.map, pd_script_position(bundle.script, written.data - strlen("function ")));
    }
    return segment;
}

static const struct pd_segment *segment_of_first_parameter(const struct pd_source_map *map,
                                                           struct pd_position position) {
    return pd_segment_at(map, (struct pd_position){position.line, position.column + 1});
}

/* The segment that covers the position, if it can start within the function's head. */
static const struct pd_segment *segment_of_head(const struct pd_source_map *map,
                                                struct pd_generated_function function) {
    const struct pd_segment *segment = pd_segment_covering(map, function.position);
    size_t longest_head = LONGEST_KEYWORDS + pd_utf16_length(pd_last_word(function.name));
    return segment && function.position.column - segment->generated.column <= longest_head ? segment : NULL;
}

const struct pd_segment *pd_original_place(struct pd_bundle bundle, struct pd_generated_function function) {
    const struct pd_segment *segment = segment_of_head(bundle.map, function);
    if (!segment || segment->source == PD_NONE) {
        segment = segment_of_first_parameter(bundle.map, function.position);
    }
    segment = segment ? segment : pd_segment_covering(bundle.map, function.position);
    return segment && segment->source != PD_NONE ? segment : NULL;
}

struct pd_function_head pd_original_head(struct pd_source_map *map, struct pd_generated_function function) {
    const struct pd_segment *segments[] = {segment_of_head(map, function),
                                           segment_of_first_parameter(map, function.position)};
    struct pd_function_head head = {0};
    for (size_t i = 0; i < PD_COUNT_OF(segments) && !head.exists; i++) {
        struct pd_text content;
        const char *original = pd_segment_original(map, segments[i], &content);
        head = original ? pd_function_head_around(content, original) : head;
    }
    return head;
}

/* The standard lets a map name the function at its `(`. But in `r=>` the position is that of a parameter. */
static struct pd_text name_at_position(struct pd_bundle bundle, struct pd_generated_function function) {
    const struct pd_segment *segment = pd_segment_at(bundle.map, function.position);
    struct pd_text word = pd_last_word(function.name);
    struct pd_text content;
    const char *original = pd_segment_original(bundle.map, segment, &content);
    bool is_certain;
    if (bundle.script) {
        const char *at = pd_script_at(bundle.script, function.position);
        struct pd_text after = at ? pd_text_between(at, pd_text_end(bundle.script->text)) : (struct pd_text){0};
        is_certain = pd_text_starts(after, "(") || pd_text_starts(after, "function");
    } else {
        /* An arrow function gets its name by assignment, so the segment of a variable or key comes just before it. */
        const struct pd_segment *previous = segment && segment > bundle.map->segments.items ? segment - 1 : NULL;
        size_t distance = previous && previous->generated.line == function.position.line
                              ? function.position.column - previous->generated.column
                              : SIZE_MAX;
        size_t length = pd_utf16_length(word);
        is_certain = length && (distance == length || distance > length + LONGEST_ARROW_GAP);
    }
    /* A compiler that adds the parentheses to `r=>` may leave the parameter's segment on them. */
    if (is_certain && original) {
        struct pd_text there = pd_word_at(content, original);
        struct pd_text after = pd_text_trim_start(pd_text_between(pd_text_end(there), pd_text_end(content)));
        is_certain = !there.size || !(pd_text_starts(after, "=>") ||
                                      pd_text_ends(pd_text_trim_end(pd_text_between(content.data, original)), "("));
    }
    return name_of(bundle.map, is_certain ? segment : NULL);
}

/* Follows V8, which names `Shape.prototype.draw = function` as `Shape.draw`. */
static void add_owners(pd_buffer *into, struct pd_text owners) {
    for (struct pd_text owner; pd_text_split(owners, ".", &owner, &owners);) {
        if (!pd_text_is(owner, "prototype") && !pd_text_is(owner, "this")) {
            pd_buffer_add(into, owner);
            PD_PUSH(*into, '.');
        }
    }
}

struct pd_text pd_original_name(struct pd_bundle bundle, struct pd_generated_function function, pd_buffer *scratch) {
    struct pd_text word = pd_last_word(function.name);
    struct pd_text prefix = pd_text_first(function.name, function.name.size - word.size);
    /* A quoted key, such as `content-type`, is never renamed. */
    if (prefix.size && (!word.size || !strchr(" ./", prefix.data[prefix.size - 1]))) {
        return function.name;
    }
    const struct pd_segment *of_name = pd_segment_of_name(bundle, function);
    struct pd_text content = {0};
    const char *original = pd_segment_original(bundle.map, of_name, &content);
    struct pd_text written = original ? pd_word_at(content, original) : (struct pd_text){0};
    written.size = pd_is_keyword(written) ? 0 : written.size;

    struct pd_text name = name_of(bundle.map, of_name);
    name = name.size ? name : written;
    if (!name.size) {
        /* A constructor, or a function that lost its name when it was inlined. */
        struct pd_function_head head = pd_original_head(bundle.map, function);
        name = head.name.size && head.naming != PD_NAMED_LOOSELY ? head.name : name_at_position(bundle, function);
    }
    if (!name.size) {
        return function.name;
    }
    scratch->count = 0;
    if (pd_text_ends(prefix, ".") && written.size) {
        add_owners(scratch, pd_word_with_owners(content, written));
    } else if (!pd_text_contains(name, ".")) {
        pd_buffer_add(scratch, prefix);
    }
    if (pd_text_starts(word, "#") && !pd_text_starts(name, "#")) {
        PD_PUSH(*scratch, '#');
    }
    pd_buffer_add(scratch, name);
    return pd_buffer_text(scratch);
}
