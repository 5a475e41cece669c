#include "formats/perf_script/records.h"

#include "base/number.h"
#include "read/perf_events.h"

/* perf prints `(inlined)` in place of the module, which is that of the real frame at the same address. Where
 * DWARF and the symbol table name a function differently, it prints no real frame, and the module is unknown. */
static void give_inlined_frames_modules(struct parser *parser) {
    struct pd_profile *profile = parser->profile;
    pd_id callers = parser->record.ending.stack;
    pd_id module = callers == PD_ROOT ? 0 : profile->functions.items[pd_profile_leaf_function(profile, callers)].module;
    for (size_t i = parser->record.frames.count; i-- > 0;) {
        pd_id *meaning = &parser->record.frames.items[i];
        struct pd_frame frame = profile->frames.items[*meaning & INDEX_MASK];
        struct pd_function function = profile->functions.items[frame.function];
        if (*meaning & INLINED) {
            function.module = *meaning & SHARES_ADDRESS ? module : 0;
            frame.function = pd_profile_function_of_ids(profile, function);
            frame.inlined = (*meaning & SHARES_ADDRESS) != 0;
            *meaning = pd_profile_frame(profile, frame);
        }
        module = function.module;
    }
}

static pd_id find_thread(struct parser *parser) {
    struct pd_text owner = pd_buffer_text(&parser->record.owner);
    struct pd_key key = pd_key_of_text(owner);
    key.high += (uint32_t)parser->record.command_size;
    pd_id thread = pd_table_find(&parser->threads, key);
    if (thread == PD_NONE) {
        thread = pd_profile_thread(parser->profile, pd_text_first(owner, parser->record.command_size),
                                   pd_text_after(owner, parser->record.command_size));
        pd_table_set(&parser->threads, key, thread);
    }
    return thread;
}

static pd_id find_metric(struct parser *parser) {
    struct pd_text event = pd_buffer_text(&parser->record.event);
    struct pd_key key = pd_key_of_text(event);
    pd_id metric = pd_table_find(&parser->metrics, key);
    if (metric == PD_NONE) {
        metric = pd_perf_event_metric(parser->reading, event, parser->record.fields & HAS_PERIOD);
        if (metric != PD_NONE) {
            pd_table_set(&parser->metrics, key, metric);
        }
    }
    return metric;
}

/* A title such as "Profile of run 2" looks like a short header. A record counts only if it has frames, a full set of
 * fields, or the same fields as the record before it and a blank line after it. */
static bool is_believable(const struct parser *parser) {
    const struct record *record = &parser->record;
    bool is_full =
        (record->fields & HAS_TIME) && (record->fields & HAS_THREAD) && (record->fields & (HAS_PERIOD | HAS_EVENT));
    bool is_like_others = record->fields && record->fields == parser->previous_fields && record->saw_blank;
    return record->frames.count || record->header_frame != PD_NONE || is_full || is_like_others;
}

void pd_perf_open_record(struct parser *parser) {
    struct record *record = &parser->record;
    record->is_open = true;
    record->saw_blank = record->is_cut = record->has_inlined = record->is_regular = false;
    record->ending = (struct pd_ending){0};
    record->line_number = parser->reading->source->line_number;
    record->header_frame = PD_NONE;
    record->frames.count = record->event.count = record->owner.count = record->command_size = 0;
}

void pd_perf_add_waiting_sample(struct parser *parser) {
    struct waiting_sample *waiting = &parser->waiting;
    if (waiting->is_set) {
        pd_perf_events_add(parser->profile, waiting->sample, waiting->metric, waiting->period);
        waiting->is_set = false;
    }
}

bool pd_perf_close_record(struct parser *parser) {
    struct record *record = &parser->record;
    struct pd_profile *profile = parser->profile;
    if (!record->is_open) {
        return true;
    }
    record->is_open = false;
    if (!is_believable(parser)) {
        pd_reading_count_stray(parser->reading, record->line_number);
        return true;
    }
    parser->previous_fields = record->fields;
    parser->records_have_stacks |= record->frames.count > 0;
    if (!record->frames.count && record->header_frame != PD_NONE) {
        PD_PUSH(record->frames, record->header_frame & INDEX_MASK);
    }
    if (record->has_inlined) {
        give_inlined_frames_modules(parser);
    }
    if (record->is_cut && !profile->detail.text) {
        pd_id unknown_callers = pd_profile_function(profile, (struct pd_function_text){pd_text_of("[truncated]")});
        PD_PUSH(record->frames, pd_profile_plain_frame(profile, unknown_callers));
    }
    pd_id metric = find_metric(parser);
    if (metric == PD_NONE) {
        return false;
    }
    pd_id stack =
        pd_stacks_of_leaf_first(&profile->stacks, record->ending.stack, record->frames.items, record->frames.count);
    if (record->is_regular) {
        pd_endings_learn(&parser->endings, &profile->stacks, stack);
    }
    struct pd_new_sample sample = {stack, profile->detail.labels ? record->labelled : find_thread(parser),
                                   .has_time = record->has_time, .time_ns = record->time_ns};
    pd_perf_add_waiting_sample(parser);
    pd_profile_prefetch_sample(profile, stack, sample.context);
    parser->waiting = (struct waiting_sample){true, sample, metric, record->period};
    return true;
}

/* Handles frames after a blank line. Either the file is double-spaced, or their header was lost. */
static void resume_after_blank(struct parser *parser) {
    struct record *record = &parser->record;
    const struct pd_stacks *stacks = &parser->profile->stacks;
    record->saw_blank = record->is_regular = false;
    parser->reading->needs_whole_file = true;
    for (pd_id stack = record->ending.stack; stack != PD_ROOT; stack = stacks->nodes.items[stack].parent) {
        PD_PUSH(record->frames, stacks->nodes.items[stack].frame);
    }
    record->ending = (struct pd_ending){0};
    if (!record->frames.count) {
        return;
    }
    bool was_complete = pd_stacks_find(stacks, PD_ROOT, PD_LAST(record->frames) & INDEX_MASK) != PD_NONE;
    /* In a double-spaced file a blank line stands after the header too. */
    if (was_complete && parser->layout != PD_PERF_NO_HEADERS &&
        parser->reading->source->line_number - record->line_number < 2 * record->frames.count + 2) {
        pd_perf_close_record(parser);
    }
}

static pd_id place_frame(struct parser *parser, pd_id unplaced, pd_id source_line) {
    struct pd_profile *profile = parser->profile;
    struct source_line place = parser->source_lines.items[source_line];
    if (!profile->detail.lines && !place.function_file) {
        return unplaced;
    }
    struct pd_key key = pd_key_of_ids(unplaced, source_line, 0);
    pd_id placed = pd_table_find(&parser->placed_frames, key);
    if (placed != PD_NONE) {
        return placed;
    }
    struct pd_frame frame = profile->frames.items[unplaced];
    if (place.function_file) {
        struct pd_function function = profile->functions.items[frame.function];
        function.file = place.function_file;
        function.line = place.function_line;
        frame.function = pd_profile_function_of_ids(profile, function);
    }
    frame.file = place.file;
    frame.line = place.line;
    placed = pd_profile_frame(profile, frame);
    pd_table_set(&parser->placed_frames, key, placed);
    return placed;
}

static uint64_t address_in(struct pd_text line) {
    uint64_t address = 0;
    pd_parse_hex(pd_text_take_word(&line), &address);
    return address;
}

static void compare_address(struct record *record, struct pd_text next_line) {
    if (record->has_inlined && PD_LAST(record->frames) & INLINED && address_in(next_line) == record->inlined_address) {
        PD_LAST(record->frames) |= SHARES_ADDRESS;
    }
}

/* Handles a frame where a header was expected. In a file without headers, two blank lines start a new record, and one
 * is only double spacing. */
static void go_on_without_header(struct parser *parser) {
    struct record *record = &parser->record;
    if (parser->layout == PD_PERF_NO_HEADERS && (record->saw_two_blanks || !record->is_open)) {
        pd_perf_close_record(parser);
        pd_perf_open_record(parser);
    } else if (record->is_open) {
        resume_after_blank(parser);
    }
}

void pd_perf_add_meaning(struct parser *parser, pd_id meaning, struct pd_text line) {
    struct record *record = &parser->record;
    if (record->saw_blank || !record->is_open) {
        go_on_without_header(parser);
    }
    if (!record->is_open) {
        pd_reading_skip_damaged(parser->reading);
    } else if (!(meaning & SOURCE_LINE)) {
        compare_address(record, line);
        if (meaning & INLINED) {
            record->has_inlined = true;
            record->inlined_address = address_in(line);
        }
        PD_PUSH(record->frames, meaning);
    } else if (record->frames.count || record->header_frame != PD_NONE) {
        pd_id *last = record->frames.count ? &PD_LAST(record->frames) : &record->header_frame;
        *last = place_frame(parser, *last & INDEX_MASK, meaning & INDEX_MASK) | (*last & ~INDEX_MASK);
    }
}

void pd_perf_add_ending(struct parser *parser, struct pd_ending ending, struct pd_text text) {
    parser->record.is_regular = true;
    parser->record.ending = ending;
    if (ending.size) {
        compare_address(&parser->record, text);
    }
    if (parser->record.frames.count) {
        pd_stacks_prefetch(&parser->profile->stacks, ending.stack, PD_LAST(parser->record.frames));
    }
}
