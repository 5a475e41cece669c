/* bpftrace's printout of maps keyed by stacks, such as `@[kstack, ustack, comm] = count()`:
 *
 *     @[
 *         vfs_read+142                    innermost first, with a decimal offset
 *     ,
 *         7f3a2c1 read+18 (/lib/libc.so)  in `perf` mode
 *     , postgres]: 12
 *     @[, , postgres]: 3                  empty stacks
 *
 * Each map is a metric, and keys other than stacks name the thread. */
#include "base/number.h"
#include "read/reading.h"

struct maps {
    struct pd_reading *reading;
    struct pd_table frame_by_text;

    uint64_t first_line; /* of the entry that is being read, or 0 between entries */
    pd_buffer map_name;
    pd_buffer label;
    pd_buffer process;
    pd_ids frames;
    size_t last_stack_start; /* where the last non-empty stack starts in `frames` */
    size_t next_stack_start;
    bool has_empty_key;
};

/* Takes `@name[` off the line. */
static bool take_opening(struct pd_text *line, struct pd_text *name) {
    struct pd_text rest = *line;
    if (!pd_text_drop_prefix(&rest, "@") || !pd_text_split(rest, "[", name, &rest) || pd_text_contains(*name, " ")) {
        return false;
    }
    *line = rest;
    return true;
}

static bool probe(struct pd_text start) {
    struct pd_text line;
    struct pd_text name;
    while (pd_text_take_line(&start, &line)) {
        if (take_opening(&line, &name) && (!line.size || pd_text_ends(line, ","))) {
            return true;
        }
    }
    return false;
}

static struct pd_text without_decimal_offset(struct pd_text symbol) {
    struct pd_text stem;
    struct pd_text offset;
    return pd_text_split_last(symbol, "+", &stem, &offset) && stem.size && pd_text_is_digits(offset) ? stem : symbol;
}

static pd_id parse_frame(struct maps *maps, struct pd_text text) {
    struct pd_profile *profile = maps->reading->profile;
    struct pd_function_text function = {.name = text};
    struct pd_frame frame = {.text = profile->detail.text ? pd_profile_string(profile, text) : 0};
    struct pd_text rest = text;
    if (pd_text_is_hex_digits(pd_text_take_word(&rest)) && rest.size) {
        function.name = rest;
        if (pd_text_drop_suffix(&rest, ")") && !pd_text_split(rest, " (/", &function.name, NULL)) {
            pd_text_split_last(rest, " ([", &function.name, NULL);
        }
        function.module = pd_text_after(rest, function.name.size + strlen(" ("));
    }
    /* With debug information: `[inlined] name+4@file:line`, or in `perf` mode `name+4 (inlined)`. */
    frame.inlined =
        pd_text_drop_prefix(&function.name, "[inlined] ") || pd_text_drop_suffix(&function.name, " (inlined)");
    struct pd_text place;
    struct pd_text file;
    if (pd_text_split_last(function.name, ":", &place, &rest) && pd_parse_u32(rest, &frame.line) &&
        pd_text_split(place, "@", &function.name, &file)) {
        frame.file = pd_profile_string(profile, file);
    } else {
        frame.line = 0;
    }
    function.name = without_decimal_offset(function.name);
    frame.function = pd_profile_function(profile, function);
    return pd_profile_frame(profile, frame);
}

static void add_frame(struct maps *maps, struct pd_text text) {
    struct pd_key key = pd_key_of_text(text);
    pd_id frame = pd_table_find(&maps->frame_by_text, key);
    if (frame == PD_NONE) {
        frame = parse_frame(maps, text);
        pd_table_set(&maps->frame_by_text, key, frame);
    }
    PD_PUSH(maps->frames, frame);
}

static void add_keys(struct maps *maps, struct pd_text keys) {
    for (bool more = true; more;) {
        struct pd_text key = keys;
        more = pd_text_split(keys, ",", &key, &keys);
        key = pd_text_trim(key);
        maps->has_empty_key |= !key.size;
        pd_buffer *into = pd_text_is_digits(key) ? &maps->process : &maps->label;
        pd_buffer_add(into, pd_text_of(into->count && key.size ? " " : ""));
        pd_buffer_add(into, key);
    }
}

static bool is_kernel_entry(const struct pd_profile *profile, pd_id frame) {
    static const char *const PREFIXES[] = {"entry_SYS", "asm_exc_", "asm_sysvec_",  "asm_common_interrupt",
                                           "el0t_",     "el0_",     "ret_from_fork"};
    struct pd_text name = pd_profile_function_text(profile, profile->frames.items[frame].function).name;
    bool found = false;
    for (size_t i = 0; i < PD_COUNT_OF(PREFIXES); i++) {
        found |= pd_text_starts(name, PREFIXES[i]);
    }
    return found;
}

/* Kernel frames become callees of the program's frames, even if the keys are `@[ustack, kstack]`. */
static pd_id find_stack(struct maps *maps) {
    struct pd_profile *profile = maps->reading->profile;
    size_t count = maps->frames.count;
    size_t outermost = count && is_kernel_entry(profile, PD_LAST(maps->frames)) ? maps->last_stack_start : 0;
    pd_id stack = PD_ROOT;
    for (size_t i = count; i > 0; i--) {
        stack = pd_stacks_push(&profile->stacks, stack, maps->frames.items[(outermost + i - 1) % count]);
    }
    return stack;
}

static bool end_entry(struct maps *maps, struct pd_text value, struct pd_text line) {
    struct pd_reading *reading = maps->reading;
    struct pd_profile *profile = reading->profile;
    maps->first_line = 0;
    if (!maps->frames.count && !maps->has_empty_key) {
        pd_reading_skip_stray(reading, line); /* a map without stacks */
        return true;
    }
    uint64_t count;
    if (!value.size && reading->source->line_is_open) {
        pd_reading_skip_damaged(reading);
        return true;
    }
    if (!pd_parse_u64(value, &count)) {
        return pd_reading_fail(reading, "expected the value of count() or sum() after ']:', found '%.*s'",
                               PD_SHOW(value));
    }
    struct pd_text name = maps->map_name.count ? pd_buffer_text(&maps->map_name) : pd_text_of("samples");
    pd_id metric = pd_reading_metric(reading, name, PD_UNIT_COUNT, PD_KIND_SAMPLED);
    if (metric == PD_NONE) {
        return false;
    }
    if (profile->default_metric == PD_NONE && maps->frames.count) {
        profile->default_metric = metric;
    }
    pd_id thread = pd_profile_thread(profile, pd_buffer_text(&maps->label), pd_buffer_text(&maps->process));
    pd_profile_add_sample(profile,
                          (struct pd_new_sample){find_stack(maps), thread, PD_VALUES({metric, (double)count})});
    return true;
}

static bool start_entry(struct maps *maps, struct pd_text name) {
    if (maps->first_line) {
        return pd_reading_fail(maps->reading, "expected ']: COUNT' to end the entry that starts in line %llu",
                               (unsigned long long)maps->first_line);
    }
    maps->first_line = maps->reading->source->line_number;
    maps->map_name.count = maps->label.count = maps->process.count = maps->frames.count = 0;
    maps->last_stack_start = 0;
    maps->has_empty_key = false;
    pd_buffer_add(&maps->map_name, name);
    return true;
}

static bool is_own_message(struct pd_text line) {
    return pd_text_starts(line, "Attaching ") || pd_text_starts(line, "Attached ") || pd_text_is(line, "^C");
}

static bool read_line(struct maps *maps, struct pd_text line) {
    struct pd_text rest = line;
    struct pd_text name;
    bool opens = take_opening(&rest, &name);
    if (opens && !start_entry(maps, name)) {
        return false;
    }
    bool has_keys = opens || pd_text_starts(line, ",") || pd_text_starts(line, "]");
    if (!maps->first_line) {
        if (has_keys) {
            pd_reading_skip_damaged(maps->reading);
        } else if (!is_own_message(line)) {
            pd_reading_skip_stray(maps->reading, line);
        }
        return true;
    }
    if (!has_keys) {
        maps->last_stack_start = maps->next_stack_start;
        add_frame(maps, pd_text_trim_start(line));
        return true;
    }
    struct pd_text value;
    bool closes = pd_text_split_last(rest, "]:", &rest, &value);
    add_keys(maps, rest);
    maps->next_stack_start = maps->frames.count;
    return !closes || end_entry(maps, pd_text_trim(value), line);
}

static bool read_bpftrace(struct pd_reading *reading) {
    struct maps maps = {.reading = reading};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        done = !line.size || read_line(&maps, line);
    }
    if (done && maps.first_line) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, maps.first_line, "the last stack has no count, and was skipped");
    }
    pd_table_release(&maps.frame_by_text);
    PD_RELEASE(maps.map_name);
    PD_RELEASE(maps.label);
    PD_RELEASE(maps.process);
    PD_RELEASE(maps.frames);
    return done;
}

const struct pd_format pd_format_bpftrace = {.name = "bpftrace", .probe = probe, .read = read_bpftrace};
