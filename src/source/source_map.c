/*     {"version": 3, "sourceRoot": "src", "sources": ["a.ts"], "names": ["parse"], "mappings": "AAAA,SAASA;AACA"}
 *     {"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": {...}}, ...]}
 *
 * In `mappings`, a semicolon ends a generated line and a comma a segment. A segment has 1, 4 or 5 numbers, each the
 * difference from the same field of the segment before. */
#include "source/source_map.h"

#include "base/url.h"
#include "input/json.h"
#include "input/source.h"

enum field { COLUMN, SOURCE, ORIGINAL_LINE, ORIGINAL_COLUMN, NAME, FIELD_COUNT };

/* The decoding of one map, or of one section. */
struct decoding {
    struct pd_source_map *map;
    struct pd_position offset;
    size_t first_source;
    pd_ids names;
    int64_t line;
    int64_t fields[FIELD_COUNT];
};

/* -1 if `c` is not a base64 digit. */
static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (pd_is_digit(c)) {
        return c - '0' + 52;
    }
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* Reads a base64 VLQ. Each digit has five bits of the number, the lowest first, and a sixth bit that says whether more
 * digits follow. The number's lowest bit is the sign. This and take_segment return NULL on success, or else a
 * description of what they expected. */
static const char *take_number(struct pd_text *rest, int64_t *number) {
    uint64_t bits = 0;
    for (uint64_t shift = 0;; shift += 5) {
        int digit = rest->size ? base64_digit(rest->data[0]) : -1;
        if (digit < 0) {
            return "a base64 digit";
        }
        bits |= (uint64_t)(digit & 31) << (shift < 32 ? shift : 32);
        if (bits > UINT32_MAX) {
            return "a number of at most 32 bits";
        }
        *rest = pd_text_after(*rest, 1);
        if (digit < 32) {
            *number = bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
            return NULL;
        }
    }
}

static const char *take_segment(struct decoding *decoding, struct pd_text *rest) {
    struct pd_source_map *map = decoding->map;
    int64_t *fields = decoding->fields;
    int count = 0;
    for (; rest->size && rest->data[0] != ',' && rest->data[0] != ';'; count++) {
        int64_t difference = 0;
        const char *expected = count < FIELD_COUNT ? take_number(rest, &difference) : "a comma after 5 numbers";
        if (expected) {
            return expected;
        }
        fields[count] += difference;
        if (fields[count] < 0 || fields[count] >= INT32_MAX) {
            return "a position or index from 0 to 2^31";
        }
    }
    if (count == 2 || count == 3) {
        return "1, 4 or 5 numbers in a segment";
    }
    if (count > SOURCE && decoding->first_source + (size_t)fields[SOURCE] >= map->sources.count) {
        return "an index into sources";
    }
    if (count > NAME && (size_t)fields[NAME] >= decoding->names.count) {
        return "an index into names";
    }
    pd_id source = (pd_id)(decoding->first_source + (size_t)fields[SOURCE]);
    PD_PUSH(
        map->segments,
        (struct pd_segment){.generated = {(uint32_t)(decoding->offset.line + decoding->line),
                                          (uint32_t)(fields[COLUMN] + (decoding->line ? 0 : decoding->offset.column))},
                            .source = count > SOURCE && map->sources.items[source].url.size ? source : PD_NONE,
                            .original = {(uint32_t)fields[ORIGINAL_LINE], (uint32_t)fields[ORIGINAL_COLUMN]},
                            .name = count > NAME ? decoding->names.items[fields[NAME]] : 0});
    return NULL;
}

static bool add_segments(struct decoding *decoding, struct pd_text mappings, struct pd_error *error) {
    for (struct pd_text rest = mappings; rest.size;) {
        if (pd_text_drop_prefix(&rest, ";")) {
            decoding->line++;
            decoding->fields[COLUMN] = 0;
        } else if (!pd_text_drop_prefix(&rest, ",")) {
            size_t offset = mappings.size - rest.size;
            const char *expected = take_segment(decoding, &rest);
            if (expected) {
                return pd_fail(error, "mappings, segment at offset %zu: expected %s", offset, expected);
            }
        }
    }
    return true;
}

static struct pd_text keep(struct pd_source_map *map, struct pd_text text) {
    return pd_strings_text(&map->strings, pd_strings_intern(&map->strings, text));
}

static void add_sources(struct pd_source_map *map, struct pd_json document) {
    struct pd_text root = pd_json_text(pd_json_get(document, "sourceRoot"));
    struct pd_json_cursor contents = pd_json_items(pd_json_get(document, "sourcesContent"));
    pd_buffer url = {0};
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(pd_json_get(document, "sources"));
         pd_json_next_item(&items, &item);) {
        struct pd_text name = pd_json_text(item);
        url.count = 0;
        if (root.size && name.size && !pd_url_has_scheme(name)) {
            pd_buffer_add(&url, root);
            pd_buffer_add(&url, pd_text_of(pd_text_ends(root, "/") ? "" : "/"));
        }
        pd_buffer_add(&url, name);
        struct pd_map_source source = {.url = keep(map, pd_buffer_text(&url))};
        if (pd_json_next_item(&contents, &item)) {
            source.content.text = keep(map, pd_json_text(item));
        }
        PD_PUSH(map->sources, source);
    }
    PD_RELEASE(url);
}

static bool add_map(struct pd_source_map *map, struct pd_json document, struct pd_position offset,
                    struct pd_error *error) {
    struct pd_json mappings = pd_json_get(document, "mappings");
    if (pd_json_type(mappings) != PD_JSON_STRING) {
        return pd_fail(error, "mappings: expected a string");
    }
    if (pd_json_type(pd_json_get(document, "sources")) != PD_JSON_ARRAY) {
        return pd_fail(error, "sources: expected a list");
    }
    struct decoding decoding = {map, offset, map->sources.count};
    add_sources(map, document);
    struct pd_json name;
    for (struct pd_json_cursor names = pd_json_items(pd_json_get(document, "names"));
         pd_json_next_item(&names, &name);) {
        PD_PUSH(decoding.names, pd_strings_intern(&map->strings, pd_json_text(name)));
    }
    bool done = add_segments(&decoding, pd_json_text(mappings), error);
    PD_RELEASE(decoding.names);
    return done;
}

static bool read_offset(struct pd_json section, const char *key, uint32_t *offset) {
    int64_t value = -1;
    pd_json_integer(pd_json_get(pd_json_get(section, "offset"), key), &value);
    *offset = (uint32_t)value;
    return value >= 0 && value < INT32_MAX;
}

static bool add_sections(struct pd_source_map *map, struct pd_json sections, struct pd_error *error) {
    struct pd_json section;
    size_t index = 0;
    for (struct pd_json_cursor items = pd_json_items(sections); pd_json_next_item(&items, &section); index++) {
        struct pd_position offset;
        if (!read_offset(section, "line", &offset.line) || !read_offset(section, "column", &offset.column)) {
            return pd_fail(error, "sections[%zu].offset: expected a line and a column", index);
        }
        /* The last segment of the section before ends here. */
        PD_PUSH(map->segments, (struct pd_segment){.generated = offset, .source = PD_NONE});
        if (!add_map(map, pd_json_get(section, "map"), offset, error)) {
            return pd_fail(error, "sections[%zu].map.%s", index, error->message);
        }
    }
    return true;
}

static int compare_segments(const void *a, const void *b, void *context) {
    (void)context;
    return pd_position_compare(((const struct pd_segment *)a)->generated, ((const struct pd_segment *)b)->generated);
}

static int information(const struct pd_segment *segment) {
    return segment->source == PD_NONE ? 0 : segment->name ? 2 : 1;
}

/* Leaves one segment for each position: the one with the most information. */
static void order_segments(struct pd_source_map *map) {
    struct pd_segment *segments = map->segments.items;
    for (size_t i = 1; i < map->segments.count; i++) {
        if (compare_segments(&segments[i - 1], &segments[i], NULL) > 0) {
            pd_sort(segments, map->segments.count, sizeof *segments, compare_segments, NULL);
            break;
        }
    }
    size_t kept = 0;
    PD_EACH (segment, map->segments) {
        if (!kept || compare_segments(&segments[kept - 1], segment, NULL)) {
            segments[kept++] = *segment;
        } else if (information(segment) >= information(&segments[kept - 1])) {
            segments[kept - 1] = *segment;
        }
    }
    map->segments.count = kept;
}

static bool add_document(struct pd_source_map *map, struct pd_json document, struct pd_error *error) {
    int64_t version;
    if (!pd_json_integer(pd_json_get(document, "version"), &version) || version != 3) {
        return pd_fail(error, "version: expected 3");
    }
    struct pd_json sections = pd_json_get(document, "sections");
    return pd_json_type(sections) == PD_JSON_ARRAY ? add_sections(map, sections, error)
                                                   : add_map(map, document, (struct pd_position){0}, error);
}

bool pd_source_map_parse(struct pd_source_map *map, struct pd_text text, struct pd_error *error) {
    /* Servers put this line first, so that no page can run the map as a script. */
    if (pd_text_drop_prefix(&text, ")]}'")) {
        const char *line_end = memchr(text.data, '\n', text.size);
        bool has_own_line = line_end && !memchr(text.data, '{', (size_t)(line_end - text.data));
        text = has_own_line ? pd_text_between(line_end, pd_text_end(text)) : text;
    }
    if (!pd_text_starts(pd_text_trim_start(text), "{")) {
        return pd_fail(error, "expected a JSON object at its start");
    }
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_json document;
    bool done = pd_json_parse(parser, text, &document, error);
    /* A script can name any file as its map, so the text that was found stays out of the message. */
    char *quotation = done ? NULL : strstr(error->message, ", found ");
    if (quotation) {
        *quotation = '\0';
    }
    done = done && add_document(map, document, error);
    pd_json_parser_free(parser);
    order_segments(map);
    return done;
}

static bool add_base64_decoded(pd_buffer *into, struct pd_text text, struct pd_error *error) {
    unsigned bits = 0;
    for (size_t i = 0; i < text.size && text.data[i] != '='; i++) {
        int digit = base64_digit(text.data[i]);
        if (digit < 0) {
            return pd_fail(error, "data, offset %zu: expected a base64 digit", i);
        }
        bits = bits << 6 | (unsigned)digit;
        if (i % 4) {
            PD_PUSH(*into, (char)(bits >> (6 - i % 4 * 2)));
        }
    }
    return true;
}

bool pd_source_map_parse_url(struct pd_source_map *map, struct pd_text url, struct pd_error *error) {
    struct pd_text type;
    struct pd_text data;
    if (!pd_text_split(url, ",", &type, &data)) {
        return pd_fail(error, "expected a comma before the data");
    }
    pd_buffer json = {0};
    bool done = true;
    if (pd_text_ends(type, ";base64")) {
        done = add_base64_decoded(&json, data, error);
    } else {
        pd_add_percent_decoded(&json, data);
    }
    size_t size = json.count;
    PD_EXTEND(json, size + PD_SOURCE_PADDING);
    done = done && pd_source_map_parse(map, (struct pd_text){json.items, size}, error);
    PD_RELEASE(json);
    return done;
}

void pd_source_map_release(struct pd_source_map *map) {
    PD_EACH (source, map->sources) {
        PD_RELEASE(source->content.marks);
    }
    PD_RELEASE(map->sources);
    PD_RELEASE(map->segments);
    pd_strings_release(&map->strings);
}

static bool starts_before(const void *segment, const void *position) {
    return pd_position_compare(((const struct pd_segment *)segment)->generated, *(const struct pd_position *)position) <
           0;
}

size_t pd_segment_index(const struct pd_source_map *map, struct pd_position position) {
    return PD_COUNT_BEFORE(map->segments, starts_before, &position);
}

const struct pd_segment *pd_segment_covering(const struct pd_source_map *map, struct pd_position position) {
    size_t next = pd_segment_index(map, (struct pd_position){position.line, position.column + 1});
    const struct pd_segment *segment = next ? &map->segments.items[next - 1] : NULL;
    return segment && segment->generated.line == position.line ? segment : NULL;
}

const struct pd_segment *pd_segment_at(const struct pd_source_map *map, struct pd_position position) {
    const struct pd_segment *segment = pd_segment_covering(map, position);
    return segment && segment->generated.column == position.column ? segment : NULL;
}

const char *pd_segment_original(struct pd_source_map *map, const struct pd_segment *segment, struct pd_text *content) {
    if (!segment || segment->source == PD_NONE) {
        return NULL;
    }
    struct pd_script *script = &map->sources.items[segment->source].content;
    *content = script->text;
    return pd_script_at(script, segment->original);
}

const struct pd_segment *pd_segment_of_line(const struct pd_source_map *map, uint32_t line) {
    const struct pd_segment *found = NULL;
    for (size_t i = pd_segment_index(map, (struct pd_position){line, 0});
         i < map->segments.count && map->segments.items[i].generated.line == line; i++) {
        const struct pd_segment *segment = &map->segments.items[i];
        if (segment->source == PD_NONE) {
            continue;
        }
        if (found && (found->source != segment->source || found->original.line != segment->original.line)) {
            return NULL;
        }
        found = segment;
    }
    return found;
}
