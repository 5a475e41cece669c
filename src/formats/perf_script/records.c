#include "formats/perf_script/records.h"

#include "read/perf_events.h"

/* perf prints `(inlined)` in place of the module, which is that of the next real frame. */
static void give_inlined_frames_modules(struct parser *parser) {
    struct pd_profile *profile = parser->profile;
    pd_id callers = parser->record.ending.stack;
    pd_id module = callers == PD_ROOT ? 0 : profile->functions.items[pd_profile_leaf_function(profile, callers)].module;
    for (size_t i = parser->record.frames.count; i-- > 0;) {
        pd_id *meaning = &parser->record.frames.items[i];
        struct pd_frame frame = profile->frames.items[*meaning & INDEX_MASK];
        struct pd_function function = profile->functions.items[frame.function];
        if (*meaning & INLINED) {
            function.module = module;
            frame.function = pd_profile_function_of_ids(profile, function);
            frame.inlined = 1;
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

/* A title such as "Profile of run 2" has the form of a short header; only frames or a full set of fields prove one. */
static bool is_believable(const struct parser *parser) {
    const struct record *record = &parser->record;
    bool is_full =
        (record->fields & HAS_TIME) && (record->fields & HAS_THREAD) && (record->fields & (HAS_PERIOD | HAS_EVENT));
    bool is_like_others = record->fields == parser->previous_fields && record->saw_blank;
    return record->frames.count || record->header_frame != PD_NONE || is_full || is_like_others;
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
        pd_endings_learn(&parser->endings, &profile->stacks, stack, record->frames.count + record->ending.lines);
    }
    struct pd_new_sample sample = {stack, profile->detail.labels ? record->labelled : find_thread(parser),
                                   .has_time = record->has_time, .time_ns = record->time_ns};
    pd_perf_events_add(profile, sample, metric, record->period);
    return true;
}

/* How the stacks so far have used the record's outermost function. A part knows too few of them to say "never". */
static void find_uses(struct parser *parser, bool *as_root, bool *as_callee) {
    const struct pd_profile *profile = parser->profile;
    pd_id function = profile->frames.items[PD_LAST(parser->record.frames) & INDEX_MASK].function;
    *as_root = *as_callee = false;
    for (pd_id stack = 1; stack < profile->stacks.nodes.count && !*as_root; stack++) {
        if (pd_profile_leaf_function(profile, stack) == function) {
            *(profile->stacks.nodes.items[stack].parent == PD_ROOT ? as_root : as_callee) = true;
        }
    }
    parser->reading->needs_whole_file |= !*as_root && parser->reading->is_later_part;
}

/* Frames after a blank line: either the file is double-spaced, or their header is lost. */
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
    if (was_complete && parser->reading->source->line_number - record->line_number < 2 * record->frames.count + 2) {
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

void pd_perf_add_meaning(struct parser *parser, pd_id meaning) {
    struct record *record = &parser->record;
    if (record->saw_blank && record->is_open) {
        resume_after_blank(parser);
    }
    if (!record->is_open) {
        pd_reading_skip_damaged(parser->reading);
    } else if (!(meaning & SOURCE_LINE)) {
        record->has_inlined |= (meaning & INLINED) != 0;
        PD_PUSH(record->frames, meaning);
    } else if (record->frames.count || record->header_frame != PD_NONE) {
        pd_id *last = record->frames.count ? &PD_LAST(record->frames) : &record->header_frame;
        *last = place_frame(parser, *last & INDEX_MASK, meaning & INDEX_MASK) | (*last & INLINED);
    }
}

/* perf ends each stack with a blank line, but editors drop the last one; so the stack itself must look unfinished. */
void pd_perf_check_last_record(struct parser *parser) {
    struct record *record = &parser->record;
    if (!record->is_open || record->saw_blank || parser->reading->has_more_parts || !parser->records_have_stacks) {
        return;
    }
    bool as_root = false;
    bool as_callee = true;
    if (record->frames.count) {
        find_uses(parser, &as_root, &as_callee);
    }
    record->is_cut |= !as_root && (as_callee || parser->reading->source->cut_short);
    if (record->is_cut) {
        pd_reading_warn(parser->reading, PD_WARNING_CUT_SHORT, record->line_number,
                        "the file ends in the middle of a stack, whose callers are unknown");
    }
}
