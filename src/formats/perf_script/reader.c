/* `perf script` text: records of a header and its frames, leaf first. syntax.h shows the lines. */
#include "base/number.h"
#include "formats/perf_script/cuts.h"
#include "formats/perf_script/fields.h"
#include "formats/perf_script/labels.h"
#include "formats/perf_script/modules.h"
#include "formats/perf_script/records.h"
#include "formats/perf_script/syntax.h"
#include "input/scan.h"
#include "read/frame_text.h"
#include "read/perf_events.h"

enum { BATCH_SIZE = 64 };

static pd_id make_frame(struct parser *parser, struct pd_text line, struct pd_perf_frame text) {
    struct pd_profile *profile = parser->profile;
    bool is_unknown = !text.symbol.size || pd_text_is(text.symbol, "[unknown]");
    struct pd_function_text function = {.name = text.symbol, .module = text.module};
    struct pd_frame frame = {0};
    pd_id mark = 0;
    if (profile->detail.text) {
        /* The line includes the address, so it would split frames that most commands want added up. */
        frame.text = profile->detail.lines ? pd_profile_string(profile, pd_text_trim_start(line)) : 0;
    } else {
        function.name = is_unknown ? pd_text_of("[unknown]") : text.symbol;
        function.module = pd_without_offset(text.module);
        mark = pd_text_is(text.module, "inlined") ? INLINED : 0;
        if (mark || pd_text_is(function.module, "[unknown]")) {
            function.module.size = 0;
        }
    }
    frame.function = pd_profile_function(profile, function);
    return pd_profile_frame(profile, frame) | mark;
}

/* Parses a new frame line and caches its meaning. Returns PD_NONE if the text is not a frame, or was cut off. */
static pd_id learn_frame(struct parser *parser, struct pd_text text, struct pd_key key) {
    struct pd_perf_frame frame;
    if (!pd_perf_parse_frame(text, &frame)) {
        return PD_NONE;
    }
    /* Prose can start with a hexadecimal word, but hardly with a long one or with a module at its end. */
    if ((!pd_is_space(text.data[0]) && frame.address.size < 4 && !frame.module.size) ||
        !pd_perf_frame_is_whole(parser, frame)) {
        return PD_NONE;
    }
    /* Many lines differ only in their address, and one look-up is quicker than the several that make a frame. */
    struct pd_key symbol = pd_key_of_texts(frame.symbol, frame.module);
    pd_id meaning = pd_table_find(&parser->symbols, symbol);
    if (meaning == PD_NONE || parser->profile->detail.text) {
        meaning = make_frame(parser, text, frame);
        pd_table_set(&parser->symbols, symbol, meaning);
    }
    pd_table_set(&parser->meanings, key, meaning);
    return meaning;
}

static pd_id learn_source_line(struct parser *parser, struct pd_text line, struct pd_key key) {
    struct pd_profile *profile = parser->profile;
    struct pd_perf_place place;
    struct pd_perf_place definition;
    if (!pd_perf_parse_source_line(line, &place, &definition)) {
        return PD_NONE;
    }
    if (profile->detail.text) {
        place.file = pd_text_trim_start(line);
        pd_text_split_last(place.file, PD_PERF_DEFINITION, &place.file, NULL);
        definition = (struct pd_perf_place){0};
    }
    pd_id meaning = (pd_id)parser->source_lines.count | SOURCE_LINE;
    PD_PUSH(parser->source_lines, (struct source_line){pd_profile_string(profile, place.file), place.line,
                                                       pd_profile_string(profile, definition.file), definition.line});
    pd_table_set(&parser->meanings, key, meaning);
    return meaning;
}

static pd_id find_header_frame(struct parser *parser, struct pd_text fields) {
    pd_id meaning = fields.size ? pd_table_find(&parser->meanings, pd_key_of_text(fields)) : PD_NONE;
    struct pd_text text = meaning == PD_NONE ? pd_perf_frame_among_fields(fields) : pd_text_of("");
    if (!text.size) {
        return meaning;
    }
    struct pd_key key = pd_key_of_text(text);
    meaning = pd_table_find(&parser->meanings, key);
    return meaning == PD_NONE ? learn_frame(parser, text, key) : meaning;
}

static bool read_header(struct parser *parser, const struct pd_perf_header *header) {
    struct pd_reading *reading = parser->reading;
    struct record *record = &parser->record;
    if (!pd_perf_close_record(parser)) {
        return false;
    }
    if (pd_text_starts(header->rest, PD_PERF_SIDE_RECORD "LOST")) {
        pd_reading_warn(reading, PD_WARNING_LOST_SAMPLES, reading->source->line_number, "perf lost samples");
    }
    /* perf's field `metric` prints the header a second time. */
    if (pd_text_starts(header->rest, PD_PERF_SIDE_RECORD) || pd_text_is(header->event, "metric")) {
        return true;
    }
    record->period = 0;
    if (header->period.size && !pd_parse_number(header->period, &record->period)) {
        return pd_reading_fail(reading, "expected a period below 2^64, found '%.*s'", PD_SHOW(header->period));
    }
    record->has_time = pd_perf_parse_time(header->time, &record->time_ns);
    pd_id frame = find_header_frame(parser, header->rest);
    record->fields = (header->time.size ? HAS_TIME : 0) | (header->thread_id.size ? HAS_THREAD : 0) |
                     (header->period.size ? HAS_PERIOD : 0) | (header->event.size ? HAS_EVENT : 0) |
                     (frame != PD_NONE ? HAS_FRAME : 0);
    if (reading->source->line_is_open && (parser->previous_fields & ~record->fields)) {
        pd_reading_skip_damaged(reading);
        return true;
    }
    pd_perf_open_record(parser);
    record->header_frame = frame;
    record->command_size = header->command.size;
    pd_buffer_add(&record->event, header->event);
    pd_buffer_add(&record->owner, header->command);
    pd_buffer_add(&record->owner, header->thread_id);
    if (parser->profile->detail.labels) {
        record->labelled = pd_perf_labelled_context(reading, &parser->process_names, header);
    }
    return true;
}

static void read_comment(struct parser *parser, struct pd_text line) {
    if (pd_text_drop_prefix(&line, "# hostname :")) {
        pd_metadata_set(&parser->profile->metadata, PD_KEY_HOST, line);
    } else if (pd_text_drop_prefix(&line, "# cmdline :")) {
        pd_metadata_set(&parser->profile->metadata, PD_KEY_COMMAND, line);
    }
}

static bool skip_line(struct parser *parser, struct pd_text line) {
    struct record *record = &parser->record;
    bool is_in_stack = record->is_open && !record->saw_blank && (record->frames.count || parser->records_have_stacks);
    /* Zero bytes replace lost text, so the frames after them belong to another record. */
    bool ends_stack = pd_is_zeroed_line(line);
    record->is_cut |= is_in_stack && (parser->reading->source->line_is_open || ends_stack);
    if (is_in_stack && line.data[0] == '\t') {
        pd_reading_skip_damaged(parser->reading);
    } else {
        pd_reading_skip_stray(parser->reading, line);
    }
    /* If it was a broken header, its frames must not join the record before it. */
    return (is_in_stack && !ends_stack) || pd_perf_close_record(parser);
}

/* The meaning of a new frame line or source line, or PD_NONE if the line is neither. */
static pd_id learn_line(struct parser *parser, struct pd_text line, struct pd_key key) {
    bool is_tabbed = line.data[0] == '\t';
    if (!is_tabbed &&
        (!parser->record.is_open || (parser->layout == PD_PERF_SPARSE_HEADERS &&
                                     pd_perf_from_first_column(pd_perf_without_trailing_fields(line)).size))) {
        return PD_NONE;
    }
    pd_id meaning = is_tabbed || parser->layout != PD_PERF_SPARSE_HEADERS ? learn_frame(parser, line, key) : PD_NONE;
    if (meaning != PD_NONE) {
        return meaning;
    }
    /* In a record without a stack, trailing fields follow the source line. They would make every such line look new. */
    line = pd_perf_without_trailing_fields(line);
    key = pd_key_of_text(line);
    meaning = pd_table_find(&parser->meanings, key);
    return meaning == PD_NONE ? learn_source_line(parser, line, key) : meaning;
}

static void see_blank(struct record *record) {
    record->saw_two_blanks = record->saw_blank;
    record->saw_blank = true;
}

/* Whether the line holds the trailing fields that end a stack. A sparse header with only an address looks like the
 * trailing field phys_addr, so the position of the line decides. */
static bool ends_stack(const struct parser *parser, struct pd_text line) {
    const struct record *record = &parser->record;
    bool is_after_stack = record->is_open && (record->frames.count || record->header_frame == PD_NONE) &&
                          (!record->saw_blank || parser->layout != PD_PERF_SPARSE_HEADERS);
    return (is_after_stack || parser->layout == PD_PERF_NO_HEADERS) && pd_perf_is_trailing_fields(line);
}

static bool parse_header(const struct parser *parser, struct pd_text line, struct pd_perf_header *header) {
    return pd_perf_parse_header(line, header) &&
           (parser->layout != PD_PERF_NO_HEADERS || pd_text_starts(header->rest, PD_PERF_SIDE_RECORD));
}

static bool read_new_line(struct parser *parser, struct pd_text line, struct pd_key key) {
    if (line.data[0] == '#') {
        read_comment(parser, line);
        return true;
    }
    if (pd_perf_is_listing(line)) {
        return true;
    }
    struct pd_perf_header header;
    if (parse_header(parser, line, &header)) {
        return read_header(parser, &header);
    }
    if (ends_stack(parser, line)) {
        see_blank(&parser->record);
        return true;
    }
    pd_id meaning = learn_line(parser, line, key);
    if (meaning != PD_NONE) {
        pd_perf_add_meaning(parser, meaning, line);
        return true;
    }
    bool is_header = parser->layout == PD_PERF_SPARSE_HEADERS && line.data[0] != '\t' && !pd_is_zeroed_line(line);
    return is_header ? read_header(parser, &header) : skip_line(parser, line);
}

/* Looking up a known line costs one cache miss, so a batch of lines is prefetched before the first is used. The batch
 * ends at `limit` or at a blank line. */
static bool read_batch(struct parser *parser, struct pd_text first, const char *limit) {
    struct pd_source *source = parser->reading->source;
    struct pd_text lines[BATCH_SIZE];
    struct pd_key keys[BATCH_SIZE];
    uint64_t first_number = source->line_number;
    size_t count = 0;
    lines[0] = first;
    do {
        keys[count] = pd_key_of_text(lines[count]);
        pd_table_prefetch(&parser->meanings, keys[count]);
    } while (lines[count++].size && count < BATCH_SIZE && source->cursor < limit &&
             pd_source_buffered_line(source, &lines[count]));

    for (size_t i = 0; i < count; i++) {
        source->line_number = first_number + i;
        if (!lines[i].size) {
            see_blank(&parser->record);
            continue;
        }
        pd_id meaning = pd_table_find(&parser->meanings, keys[i]);
        if (meaning != PD_NONE) {
            pd_perf_add_meaning(parser, meaning, lines[i]);
        } else if (!read_new_line(parser, lines[i], keys[i])) {
            return false;
        }
    }
    return true;
}

/* The fast path after a header. If the whole stack is in the buffer, only the lines before its known ending are
 * parsed. */
static bool read_stack(struct parser *parser) {
    struct pd_source *source = parser->reading->source;
    struct record *record = &parser->record;
    uint64_t header = source->line_number;
    if (!record->is_open || record->line_number != header || pd_source_offset(source) < parser->irregular_until) {
        return true;
    }
    struct pd_text buffered = pd_text_between(source->cursor, source->end);
    size_t line_count;
    struct pd_text lines = pd_text_first(buffered, pd_find_empty_line(buffered, &line_count));
    if (lines.size == buffered.size) {
        parser->irregular_until = pd_source_offset(source) + buffered.size;
        return true;
    }
    struct pd_ending ending = pd_endings_find(&parser->endings, lines);
    __builtin_prefetch(&parser->profile->stacks.nodes.items[ending.stack]);
    const char *limit = pd_text_end(lines) - ending.size;
    struct pd_text line;
    while (source->cursor < limit && pd_source_buffered_line(source, &line)) {
        if (!read_batch(parser, line, limit)) {
            return false;
        }
    }
    if (record->is_open && record->line_number == header && record->frames.count == source->line_number - header) {
        pd_perf_add_ending(parser, ending, (struct pd_text){source->cursor, ending.size});
        source->cursor += ending.size;
        source->line_number = header + line_count;
    }
    return true;
}

static bool read_perf_script(struct pd_reading *reading) {
    struct parser parser = {.reading = reading, .profile = reading->profile};
    parser.layout = reading->is_later_part ? PD_PERF_FULL_HEADERS : pd_perf_layout_of(pd_source_peek(reading->source));
    bool valid = true;
    struct pd_text line;
    while (valid && !pd_reading_is_abandoned(reading) && pd_source_line(reading->source, &line)) {
        struct pd_perf_header header;
        if (parser.record.saw_blank) {
            /* A header should come next, and headers are never in `meanings`. */
            bool is_header = !pd_perf_is_listing(line) && parse_header(&parser, line, &header);
            valid = (is_header ? read_header(&parser, &header) : read_batch(&parser, line, reading->source->cursor)) &&
                    read_stack(&parser);
        } else {
            valid = read_batch(&parser, line, reading->source->end);
        }
    }
    if (valid) {
        pd_perf_check_last_record(&parser);
        valid = pd_perf_close_record(&parser);
    }
    pd_perf_add_waiting_sample(&parser);
    PD_RELEASE(parser.record.event);
    PD_RELEASE(parser.record.owner);
    PD_RELEASE(parser.record.frames);
    pd_table_release(&parser.meanings);
    pd_table_release(&parser.symbols);
    pd_table_release(&parser.placed_frames);
    pd_endings_release(&parser.endings);
    pd_table_release(&parser.threads);
    pd_table_release(&parser.process_names);
    pd_table_release(&parser.metrics);
    PD_RELEASE(parser.source_lines);
    return valid;
}

static bool finish(struct pd_reading *reading) {
    if (!reading->options->detail.text) {
        reading->profile = pd_perf_fill_in_modules(reading->profile);
    }
    return pd_perf_events_finish(reading);
}

static bool probe(struct pd_text start) {
    return pd_perf_layout_of(start) != PD_NOT_PERF_SCRIPT;
}

static bool starts_record(struct pd_text line) {
    struct pd_perf_header header;
    return pd_perf_parse_header(line, &header) && header.thread_id.size && (header.time.size || header.event.size);
}

const struct pd_format pd_format_perf_script = {
    .name = "perf-script", .probe = probe, .read = read_perf_script, .starts_record = starts_record, .finish = finish};
