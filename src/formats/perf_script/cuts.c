#include "formats/perf_script/cuts.h"

enum { HAS_SYMBOL = 1, HAS_OFFSET = 2, HAS_MODULE = 4 };

static bool only_starts_known_names(const struct pd_profile *profile, struct pd_text symbol) {
    bool starts_one = false;
    PD_EACH (function, profile->functions) {
        struct pd_text name = pd_profile_text(profile, function->name);
        if (pd_text_equal(name, symbol)) {
            return false;
        }
        starts_one |= pd_text_equal(pd_text_first(name, symbol.size), symbol);
    }
    return starts_one;
}

bool pd_perf_frame_is_whole(struct parser *parser, struct pd_perf_frame frame) {
    struct pd_reading *reading = parser->reading;
    unsigned earlier = parser->frame_parts;
    /* perf gives no offset to an unknown symbol. */
    unsigned offset = pd_text_is(frame.symbol, "[unknown]") ? earlier & HAS_OFFSET : frame.has_offset * HAS_OFFSET;
    parser->frame_parts = (frame.symbol.size ? HAS_SYMBOL : 0) | offset | (frame.module.size ? HAS_MODULE : 0);
    if (!reading->source->line_is_open || frame.module.size) {
        return true;
    }
    parser->may_end_in_frame = true;
    reading->needs_whole_file |= reading->is_later_part;
    return !(earlier & ~parser->frame_parts) &&
           (offset || !frame.symbol.size || !only_starts_known_names(parser->profile, frame.symbol));
}

/* Whether earlier stacks have the record's outermost function as their root, or as a callee. One part of a file cannot
 * tell that it is never a root, so the whole file must then be read. */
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

void pd_perf_check_last_record(struct parser *parser) {
    struct record *record = &parser->record;
    const struct pd_source *source = parser->reading->source;
    if (!record->is_open || record->saw_blank || parser->reading->has_more_parts || !parser->records_have_stacks) {
        return;
    }
    bool as_root = false;
    bool as_callee = true;
    if (record->frames.count) {
        find_uses(parser, &as_root, &as_callee);
    }
    bool ends_in_doubt = source->cut_short || source->ends_in_indent || parser->may_end_in_frame;
    record->is_cut |= !as_root && (as_callee || ends_in_doubt);
    if (record->is_cut) {
        pd_reading_warn(parser->reading, PD_WARNING_CUT_SHORT, record->line_number,
                        "the file ends in the middle of a stack, whose callers are unknown");
    }
}
