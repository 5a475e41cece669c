#include "source/map_fit.h"

enum {
    NEARBY_SEGMENTS = 16,
    /* One function in this many may fail to match. A map's positions are exact, but compilers also generate functions
     * from other constructs. */
    FUNCTIONS_PER_MISS_WITH_SCRIPT = 10,
    FUNCTIONS_PER_MISS_WITHOUT_SCRIPT = 4,
};

enum evidence { SILENT, FITS, MISSES };

/* Top-level code has no function head, nor have the engine's synthetic functions such as `<static_initializer>`. */
static bool has_head(struct pd_generated_function function) {
    return !pd_is_top_level(function) && !pd_text_starts(function.name, "<");
}

static bool stands_in(struct pd_script *script, struct pd_generated_function function) {
    const char *at = pd_script_at(script, function.position);
    if (!at || at == pd_text_end(script->text) || pd_is_space(*at)) {
        return false;
    }
    struct pd_function_head head = pd_function_head_at(script->text, at);
    return head.exists && (head.naming != PD_NAMED_ITSELF || pd_text_equal(head.name, pd_last_word(function.name)) ||
                           pd_is_digit(head.name.data[0]));
}

const struct pd_generated_function *pd_script_misfit(struct pd_script *script,
                                                     const pd_generated_functions *functions) {
    PD_EACH (function, *functions) {
        if (has_head(*function) && !stands_in(script, *function)) {
            return function;
        }
    }
    return NULL;
}

/* Segments start at tokens, so those of another build land inside words or past the end of their line. */
static enum evidence weigh_with_script(struct pd_bundle bundle, struct pd_generated_function function) {
    size_t first = pd_segment_index(bundle.map, function.position);
    size_t astray = 0;
    for (size_t i = first; i < first + NEARBY_SEGMENTS && i < bundle.map->segments.count; i++) {
        const struct pd_segment *segment = &bundle.map->segments.items[i];
        const char *at = pd_script_at(bundle.script, segment->generated);
        astray += segment->source != PD_NONE && (!at || pd_is_inside_word(bundle.script->text, at));
    }
    return astray > 1 ? MISSES : FITS;
}

static enum evidence weigh_without_script(struct pd_bundle bundle, struct pd_generated_function function) {
    struct pd_source_map *map = bundle.map;
    const struct pd_segment *place = pd_original_place(bundle, function);
    if (!place || !place->generated.column) {
        return SILENT; /* the bundler's own code, or a map of whole lines */
    }
    struct pd_text content;
    if (pd_segment_original(map, place, &content)) {
        return pd_original_head(map, function).exists ? FITS : MISSES;
    }
    if (!function.name.size) {
        return SILENT;
    }
    /* The function fits if its name has a segment, or if the previous segment leaves room for a keyword or a long
     * name. */
    size_t next = pd_segment_index(map, function.position);
    struct pd_position previous = next ? map->segments.items[next - 1].generated : (struct pd_position){0};
    bool has_room = previous.line != function.position.line || !next ||
                    function.position.column - previous.column >= strlen("function");
    return has_room || pd_segment_of_name(bundle, function) ? FITS : MISSES;
}

const struct pd_generated_function *pd_map_misfit(struct pd_bundle bundle, const pd_generated_functions *functions) {
    const struct pd_generated_function *first_miss = NULL;
    size_t counts[MISSES + 1] = {0};
    PD_EACH (function, *functions) {
        if (has_head(*function)) {
            enum evidence evidence = (bundle.script ? weigh_with_script : weigh_without_script)(bundle, *function);
            first_miss = first_miss || evidence != MISSES ? first_miss : function;
            counts[evidence]++;
        }
    }
    size_t allowance = bundle.script ? FUNCTIONS_PER_MISS_WITH_SCRIPT : FUNCTIONS_PER_MISS_WITHOUT_SCRIPT;
    return counts[MISSES] * allowance > counts[FITS] + counts[MISSES] ? first_miss : NULL;
}
