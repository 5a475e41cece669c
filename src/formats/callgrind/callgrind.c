/* The callgrind format, as "Callgrind Format Specification" in Valgrind's manual has it. Cachegrind, Xdebug, yappi and
 * lsprof write it too.
 *
 *     events: Ir Dr         headings
 *     fl=(1) a.c            `(1) text` defines an id, and `(1)` uses it
 *     fn=(1) main           starts a record
 *     16 20 4               a position, then self cost per event
 *     cfn=(2) parse
 *     calls=3 50
 *     +1 400 90             after `calls=`, the cost of those calls
 */
#include "base/number.h"
#include "formats/callgrind/cost_scan.h"
#include "formats/callgrind/derived.h"
#include "formats/callgrind/names.h"
#include "formats/callgrind/records.h"

enum { PROBED_LINES = 200 };

/* The state within one run. Names are strings of the profile. */
struct parser {
    struct pd_reading *reading;
    struct pd_callgrind_headings headings;
    struct pd_callgrind_records records;
    struct pd_callgrind_names names;

    pd_id object;
    pd_id function_file;
    pd_id line_file;  /* differs from function_file in inlined code */
    bool file_is_new; /* no cost line has come since line_file was set */
    uint32_t line;
    bool has_lost_its_place; /* after a block of zero bytes, until the next record */

    double line_costs[PD_MAX_METRICS];

    struct pd_callgrind_name owner; /* of the record; `function` is PD_NONE before the first */
    pd_id context;                  /* PD_NONE until the record has a cost line, as `fn=` may only define an id */
    double self[PD_MAX_METRICS];    /* not yet handed to `records` */

    struct pd_callgrind_name callee; /* parts not given are PD_NONE; a call resets all but `function` */
    double calls;                    /* PD_UNKNOWN unless the next cost line is a call's */
};

static void start_run(struct parser *parser, struct pd_reading *reading) {
    *parser = (struct parser){.reading = reading,
                              .records = {.profile = reading->profile, .headings = &parser->headings},
                              .owner = {.function = PD_NONE},
                              .context = PD_NONE,
                              .callee = {PD_NONE, PD_NONE, PD_NONE},
                              .calls = PD_UNKNOWN};
    pd_callgrind_headings_init(&parser->headings);
}

static void release_run(struct parser *parser) {
    PD_RELEASE(parser->headings.formulas);
    pd_table_release(&parser->headings.long_names);
    pd_callgrind_records_release(&parser->records);
    pd_callgrind_names_release(&parser->names);
}

static void flush_self(struct parser *parser) {
    if (parser->context == PD_NONE) {
        return;
    }
    pd_callgrind_add_self(&parser->records, parser->context, parser->line_file, parser->line, parser->self);
    for (size_t i = 0; i < parser->headings.event_count; i++) {
        parser->headings.events[i].part_sum += parser->self[i];
        parser->self[i] = 0;
    }
}

static bool finish_run(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    flush_self(parser);
    pd_callgrind_check_ending(reading, &parser->headings);
    if (!isnan(parser->calls)) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                        "the profile ends in the middle of a call");
    }
    pd_callgrind_finish_graph(&parser->records);
    return pd_callgrind_add_derived_events(reading, &parser->headings);
}

static pd_id read_name(struct parser *parser, enum pd_callgrind_table table, struct pd_text text) {
    return pd_callgrind_read_name(&parser->names, parser->reading->profile, table, text);
}

static void start_record(struct parser *parser, pd_id function) {
    flush_self(parser);
    /* lsprof gives the function's file with `fi=`. */
    if (parser->file_is_new) {
        parser->function_file = parser->line_file;
    }
    parser->line_file = parser->function_file;
    parser->owner =
        (struct pd_callgrind_name){parser->object, parser->function_file, function, parser->headings.thread};
    parser->context = PD_NONE;
}

/* A word of a line. Most are plain decimals, whose value is found along with their end. */
struct cell {
    struct pd_text text;
    bool is_decimal;
    uint64_t value;
};

/* `rest` must not start with a blank. */
static inline struct cell take_cell(struct pd_text *rest) {
    uint64_t value;
    size_t size = pd_callgrind_leading_decimal(*rest, &value);
    struct cell cell = {.is_decimal = size && (size == rest->size || pd_is_space(rest->data[size])), .value = value};
    while (size < rest->size && !pd_is_space(rest->data[size])) {
        size++;
    }
    cell.text = pd_text_first(*rest, size);
    *rest = pd_text_trim_start(pd_text_after(*rest, size));
    return cell;
}

static inline bool parse_cost(struct cell cell, double *cost) {
    *cost = (double)(int64_t)cell.value;
    return cell.is_decimal || pd_callgrind_parse_cost(cell.text, cost);
}

static bool read_calls(struct parser *parser, struct pd_text value) {
    struct pd_reading *reading = parser->reading;
    struct cell count = take_cell(&value);
    if (reading->source->line_is_open) {
        pd_reading_skip_damaged(reading);
        return true;
    }
    if (!parse_cost(count, &parser->calls) || parser->calls < 0) {
        return pd_reading_fail(reading, "expected a number of calls, found '%.*s'", PD_SHOW(count.text));
    }
    return parser->callee.function != PD_NONE || pd_reading_fail(reading, "expected 'cfn=' before 'calls='");
}

/* `key=value`. Returns false for an unknown key. Jumps cost nothing, but their lines may define ids. */
static bool read_specification(struct parser *parser, struct pd_text key, struct pd_text value) {
    if (pd_text_is(key, "cfn")) {
        parser->callee.function = read_name(parser, PD_CALLGRIND_FUNCTIONS, value);
        pd_callgrind_prefetch_context(&parser->records, parser->callee.function);
    } else if (pd_text_is(key, "cfi") || pd_text_is(key, "cfl")) {
        parser->callee.file = read_name(parser, PD_CALLGRIND_FILES, value);
    } else if (pd_text_is(key, "cob")) {
        parser->callee.object = read_name(parser, PD_CALLGRIND_OBJECTS, value);
    } else if (pd_text_is(key, "fn")) {
        start_record(parser, read_name(parser, PD_CALLGRIND_FUNCTIONS, value));
    } else if (pd_text_is(key, "fl") || pd_text_is(key, "fi") || pd_text_is(key, "fe")) {
        parser->line_file = read_name(parser, PD_CALLGRIND_FILES, value);
        parser->function_file = pd_text_is(key, "fl") ? parser->line_file : parser->function_file;
        parser->file_is_new = true;
    } else if (pd_text_is(key, "ob")) {
        parser->object = read_name(parser, PD_CALLGRIND_OBJECTS, value);
    } else if (pd_text_is(key, "jfi")) {
        read_name(parser, PD_CALLGRIND_FILES, value);
    } else if (pd_text_is(key, "jfn") || pd_text_is(key, "frfn")) {
        read_name(parser, PD_CALLGRIND_FUNCTIONS, value);
    } else {
        return pd_text_is(key, "jump") || pd_text_is(key, "jcnd") || pd_text_is(key, "rec") || pd_text_is(key, "bb") ||
               pd_text_is(key, "ln");
    }
    return true;
}

/* `12`, `0x1c`, `+4`, `-1` or `*`. On entry, `position` holds the previous position. */
static bool parse_position(struct pd_text cell, uint64_t *position) {
    if (pd_text_is(cell, "*")) {
        return true;
    }
    bool forward = pd_text_drop_prefix(&cell, "+");
    bool backward = !forward && pd_text_drop_prefix(&cell, "-");
    uint64_t number;
    if (!(pd_text_starts(cell, "0x") ? pd_parse_hex(cell, &number) : pd_parse_u64(cell, &number))) {
        return false;
    }
    if (forward || backward) {
        *position += forward ? number : -number;
    } else {
        *position = number;
    }
    return true;
}

static void add_costs(struct parser *parser, uint32_t line, const double *costs) {
    if (parser->context == PD_NONE) {
        parser->context = pd_callgrind_open_record(&parser->records, parser->owner);
    }
    parser->file_is_new = false;
    if (isnan(parser->calls)) {
        for (size_t i = 0; i < parser->headings.event_count; i++) {
            parser->self[i] += costs[i];
        }
        return;
    }
    struct pd_callgrind_name callee = parser->callee;
    callee.object = callee.object == PD_NONE ? parser->object : callee.object;
    callee.file = callee.file == PD_NONE ? parser->line_file : callee.file;
    callee.thread = parser->owner.thread;
    pd_callgrind_add_call(&parser->records, parser->context,
                          (struct pd_callgrind_call){callee, parser->calls, parser->line_file, line}, costs);
    parser->callee.object = parser->callee.file = PD_NONE;
    parser->calls = PD_UNKNOWN;
}

static bool refuse_cell(struct parser *parser, const char *expected, struct pd_text cell) {
    struct pd_reading *reading = parser->reading;
    if (reading->source->line_is_open || (isnan(parser->calls) && !pd_looks_like_number(cell))) {
        pd_reading_skip_damaged(reading);
        return true;
    }
    return pd_reading_fail(reading, "expected %s, found '%.*s'", expected, PD_SHOW(cell));
}

static bool read_cost_line(struct parser *parser, struct pd_text line) {
    const struct pd_callgrind_headings *headings = &parser->headings;
    struct pd_text rest = line;
    uint64_t position = 0;
    for (size_t i = 0; i < headings->position_count; i++) {
        struct cell cell = take_cell(&rest);
        position = cell.is_decimal ? cell.value : parser->line;
        if (cell.is_decimal || parse_position(cell.text, &position)) {
            continue;
        }
        if (i == 0 && !pd_looks_like_number(cell.text)) {
            pd_reading_skip_stray(parser->reading, line);
            return true;
        }
        return refuse_cell(parser, "a position", cell.text);
    }
    bool has_costs = rest.size > 0;
    double *costs = parser->line_costs;
    for (size_t i = 0; i < headings->event_count; i++) {
        struct cell cell = take_cell(&rest);
        costs[i] = 0;
        if (cell.text.size && !parse_cost(cell, &costs[i])) {
            return refuse_cell(parser, "a finite cost below 2^64", cell.text);
        }
    }
    if (rest.size) {
        return refuse_cell(parser, "no more costs than 'events:' names", pd_text_take_word(&rest));
    }
    if (parser->owner.function == PD_NONE) {
        return pd_reading_fail(parser->reading, "expected 'fn=' before the first cost line");
    }
    uint32_t line_number = headings->last_position_is_line ? (uint32_t)position : 0;
    /* Valgrind's relative positions count from the last line of self cost. Calls and jumps do not move that. */
    if (headings->producer != PD_CALLGRIND_VALGRIND || (has_costs && isnan(parser->calls))) {
        parser->line = line_number;
    }
    add_costs(parser, line_number, costs);
    /* The fast path ignores positions, so it cannot be used when lines are wanted. */
    if (parser->reading->profile->detail.lines) {
        flush_self(parser);
    } else {
        pd_callgrind_scan_costs(parser->reading->source, headings->position_count, headings->event_count, parser->self);
    }
    return true;
}

/* With xdebug.profiler_append, Xdebug writes several runs to one file. */
static bool start_appended_run(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    if (!parser->headings.event_count) {
        return true;
    }
    if (!finish_run(parser)) {
        return false;
    }
    release_run(parser);
    pd_reading_next_run(reading);
    start_run(parser, reading);
    return true;
}

static bool read_line(struct parser *parser, struct pd_text line) {
    if (pd_is_zeroed_line(line)) {
        parser->calls = PD_UNKNOWN;
        parser->has_lost_its_place = true;
        return true;
    }
    /* After zero bytes, skip the rest of the record. Its function is unknown, and the cost of a call could be mistaken
     * for self cost. */
    parser->has_lost_its_place &= !pd_text_starts(line, "fn=");
    if (parser->has_lost_its_place && (pd_callgrind_starts_position(line.data[0]) || pd_text_starts(line, "calls="))) {
        return true;
    }
    if (parser->headings.event_count && pd_callgrind_starts_position(line.data[0])) {
        return read_cost_line(parser, line);
    }
    size_t key_size = 0;
    while (key_size < line.size && line.data[key_size] >= 'a' && line.data[key_size] <= 'z') {
        key_size++;
    }
    if (key_size && key_size < line.size && line.data[key_size] == '=') {
        struct pd_text key = pd_text_first(line, key_size);
        struct pd_text value = pd_text_trim_start(pd_text_after(line, key_size + 1));
        if (!isnan(parser->calls)) {
            return pd_reading_fail(parser->reading, "expected a cost line after 'calls=', found '%.*s'", PD_SHOW(line));
        }
        if (pd_text_is(key, "calls")) {
            return read_calls(parser, value);
        }
        if (read_specification(parser, key, value)) {
            return true;
        }
    }
    if (pd_text_starts(line, "==== NEW PROFILING FILE")) {
        return start_appended_run(parser);
    }
    flush_self(parser);
    return pd_callgrind_read_heading(parser->reading, &parser->headings, line);
}

/* Whether more lines must follow this one: no profiler ends its file with a name or a part's heading. This detects a
 * cut-off file that has no closing total. */
static bool promises_more(struct pd_text line) {
    return !pd_callgrind_starts_position(line.data[0]) && !pd_text_starts(line, "totals:") &&
           !pd_text_starts(line, "summary:") && !pd_text_starts(line, "#");
}

static bool read_callgrind(struct pd_reading *reading) {
    struct parser parser;
    start_run(&parser, reading);
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        done = !line.size || read_line(&parser, pd_text_trim_start(line));
        if (reading->source->line_is_open && promises_more(pd_text_trim_start(line))) {
            pd_reading_skip_damaged(reading);
        }
    }
    if (done && !parser.headings.event_count && !reading->runs.count) {
        done = pd_reading_fail_file(reading, "expected an 'events:' line, which names the costs of a callgrind file");
    }
    done = done && finish_run(&parser);
    release_run(&parser);
    return done;
}

/* Looks for any two of three kinds of line that are rare in other files. */
static bool probe_callgrind(struct pd_text start) {
    bool has_events = false;
    bool has_record = false;
    bool has_origin = false;
    struct pd_text line;
    for (int i = 0; i < PROBED_LINES && pd_text_take_line(&start, &line); i += line.size > 0) {
        line = pd_text_trim_start(line);
        has_events |= pd_text_starts(line, "events:");
        has_record |= pd_text_starts(line, "fn=") || pd_text_starts(line, "fl=");
        has_origin |= pd_text_is(line, "# callgrind format") || pd_text_starts(line, "cmd: ");
    }
    return has_events + has_record + has_origin >= 2;
}

const struct pd_format pd_format_callgrind = {
    .name = "callgrind", .has_parameters = true, .probe = probe_callgrind, .read = read_callgrind};
