/* A raw frame is one string, its `location`. A processed frame names a row of `funcTable`. */
#include "formats/firefox/frames.h"

#include "base/number.h"
#include "read/frame_text.h"

enum column {
    STRINGS,
    RAW_STRINGS,
    FRAME_LOCATION,
    FRAME_FUNCTION,
    FRAME_LINE,
    FRAME_INLINE_DEPTH,
    FRAME_LIBRARY,
    FUNCTION_NAME,
    FUNCTION_FILE,
    FUNCTION_SOURCE,
    FUNCTION_LINE,
    FUNCTION_COLUMN,
    FUNCTION_RESOURCE,
    RESOURCE_LIBRARY,
    COLUMN_COUNT,
};

/* Version 58 replaced `fileName` by `source`, and version 70 moved `lib` from the resource to the frame. */
static const struct {
    const char *table;
    const char *name;
} COLUMNS[COLUMN_COUNT] = {
    [STRINGS] = {NULL, "stringArray"},
    [RAW_STRINGS] = {NULL, "stringTable"},
    [FRAME_LOCATION] = {"frameTable", "location"},
    [FRAME_FUNCTION] = {"frameTable", "func"},
    [FRAME_LINE] = {"frameTable", "line"},
    [FRAME_INLINE_DEPTH] = {"frameTable", "inlineDepth"},
    [FRAME_LIBRARY] = {"frameTable", "lib"},
    [FUNCTION_NAME] = {"funcTable", "name"},
    [FUNCTION_FILE] = {"funcTable", "fileName"},
    [FUNCTION_SOURCE] = {"funcTable", "source"},
    [FUNCTION_LINE] = {"funcTable", "lineNumber"},
    [FUNCTION_COLUMN] = {"funcTable", "columnNumber"},
    [FUNCTION_RESOURCE] = {"funcTable", "resource"},
    [RESOURCE_LIBRARY] = {"resourceTable", "lib"},
};

struct reader {
    struct pd_reading *reading;
    const struct pd_firefox_shared *shared;
    const pd_json_column *strings;
    pd_json_column columns[COLUMN_COUNT];
};

static struct pd_json cell(const struct reader *reader, enum column column, size_t row) {
    return pd_firefox_cell(&reader->columns[column], row);
}

static uint32_t position(struct pd_json number) {
    pd_id value = pd_firefox_index(number, PD_NONE);
    return value == PD_NONE ? 0 : value;
}

static struct pd_function_text unpack(struct pd_text text) {
    /* From raw version 32, JavaScript frames end in the index of their source: `f (a.js:1:2)[7]`. */
    struct pd_text stem;
    struct pd_text tail;
    if (pd_text_split_last(text, "[", &stem, &tail) && pd_text_drop_suffix(&tail, "]") && pd_text_is_digits(tail) &&
        pd_text_contains(stem, ":") && (pd_text_ends(stem, ")") || pd_is_digit(stem.data[stem.size - 1]))) {
        text = stem;
    }
    /* Symbolicated raw frames read `f (in libxul.so) + 12`. */
    struct pd_text module = {0};
    if (pd_text_split(text, " (in ", &stem, &tail) && pd_text_split(tail, ")", &module, NULL)) {
        text = stem;
    }
    struct pd_function_text function = pd_unpack_frame(text);
    /* A function without a name is just `a.js:12:5`. */
    struct pd_function_text place = {.file = function.name};
    if (!function.file.size && pd_take_line_and_column(&place) && place.variant && pd_is_path(place.file)) {
        function = place;
    }
    function.module = module.size ? module : function.module;
    return function;
}

static struct pd_function_text processed_function(struct reader *reader, struct pd_text name, size_t frame, pd_id row) {
    const struct pd_firefox_shared *shared = reader->shared;
    struct pd_json file = cell(reader, FUNCTION_FILE, row);
    if (!pd_json_is_set(file)) {
        file = pd_firefox_follow(&shared->source_names, cell(reader, FUNCTION_SOURCE, row));
    }
    struct pd_function_text function = {name, pd_json_text(pd_firefox_follow(reader->strings, file)),
                                        .line = position(cell(reader, FUNCTION_LINE, row)),
                                        .variant = position(cell(reader, FUNCTION_COLUMN, row))};
    if (!function.file.size) {
        function = unpack(name);
    }
    struct pd_json library = cell(reader, FRAME_LIBRARY, frame);
    if (!pd_json_is_set(library)) {
        library = pd_firefox_follow(&reader->columns[RESOURCE_LIBRARY], cell(reader, FUNCTION_RESOURCE, row));
    }
    struct pd_text module = pd_json_text(pd_json_get(pd_firefox_follow(&shared->libraries, library), "name"));
    function.module = module.size ? module : function.module;
    return function;
}

static bool read_frame(struct reader *reader, size_t row, pd_id *frame) {
    bool is_raw = reader->columns[FRAME_LOCATION].count > 0;
    pd_id function_row = pd_firefox_index(cell(reader, FRAME_FUNCTION, row), reader->columns[FUNCTION_NAME].count);
    struct pd_json string = pd_firefox_follow(reader->strings, is_raw ? cell(reader, FRAME_LOCATION, row)
                                                                      : cell(reader, FUNCTION_NAME, function_row));
    struct pd_text name = pd_json_text(string);
    *frame = PD_NONE;
    if (pd_json_type(string) != PD_JSON_STRING || pd_text_is(name, "(root)")) {
        return name.size > 0;
    }
    struct pd_function_text function = is_raw ? unpack(name) : processed_function(reader, name, row, function_row);
    function.name = function.name.size ? function.name : pd_text_of("(anonymous)");
    struct pd_profile *profile = reader->reading->profile;
    *frame =
        pd_profile_frame(profile, (struct pd_frame){.function = pd_profile_function(profile, function),
                                                    .line = position(cell(reader, FRAME_LINE, row)),
                                                    .inlined = position(cell(reader, FRAME_INLINE_DEPTH, row)) > 0});
    return true;
}

bool pd_firefox_read_frames(struct pd_reading *reading, const struct pd_firefox_shared *shared, struct pd_json owner,
                            const char *place, pd_ids *frames) {
    struct reader reader = {reading, shared};
    pd_json_column *columns = reader.columns;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] =
            pd_firefox_column(COLUMNS[i].table ? pd_json_get(owner, COLUMNS[i].table) : owner, COLUMNS[i].name);
    }
    reader.strings = columns[STRINGS].count       ? &columns[STRINGS]
                     : columns[RAW_STRINGS].count ? &columns[RAW_STRINGS]
                                                  : &shared->strings;
    size_t count = columns[FRAME_LOCATION].count ? columns[FRAME_LOCATION].count : columns[FRAME_FUNCTION].count;
    bool done = true;
    for (size_t row = 0; row < count && done; row++) {
        pd_id frame;
        done = read_frame(&reader, row, &frame) ||
               pd_reading_fail_file(reading, "%s.frameTable[%zu]: expected indices that lead to a name", place, row);
        PD_PUSH(*frames, frame);
    }
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        PD_RELEASE(columns[i]);
    }
    return done;
}
