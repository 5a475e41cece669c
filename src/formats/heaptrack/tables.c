#include "formats/heaptrack/tables.h"

#include "base/number.h"

/* The program is the first module that is listed. */
enum { PROGRAM_STRING = 1 };

/* Bounds the work: each `t` line takes one step for each frame of its address. */
enum { MOST_INLINED_FRAMES = 1000 };

void pd_heaptrack_tables_init(struct pd_heaptrack_tables *tables, struct pd_reading *reading, bool has_sized_strings) {
    *tables = (struct pd_heaptrack_tables){reading, has_sized_strings};
    PD_EXTEND(tables->strings, 1);
    PD_EXTEND(tables->addresses.ranges, 1);
    PD_EXTEND(tables->stacks, 1);
}

void pd_heaptrack_tables_release(struct pd_heaptrack_tables *tables) {
    PD_RELEASE(tables->strings);
    pd_frame_lists_release(&tables->addresses);
    PD_RELEASE(tables->stacks);
}

bool pd_heaptrack_take_number(struct pd_text *fields, uint64_t *number) {
    return pd_parse_hex(pd_text_take_word(fields), number);
}

bool pd_heaptrack_take_entry(struct pd_reading *reading, struct pd_text *fields, size_t count, const char *what,
                             pd_id *entry) {
    struct pd_text word = pd_text_take_word(fields);
    uint64_t number;
    if (!pd_parse_hex(word, &number) || number >= count) {
        return pd_reading_fail(reading, "expected the number of an earlier %s, found '%.*s'", what, PD_SHOW(word));
    }
    *entry = (pd_id)number;
    return true;
}

bool pd_heaptrack_add_string(struct pd_heaptrack_tables *tables, struct pd_text fields) {
    uint64_t size;
    /* The size is not checked, since the source trims lines and an editor may have changed the encoding. */
    if (tables->has_sized_strings && !pd_heaptrack_take_number(&fields, &size)) {
        return pd_reading_fail(tables->reading, "expected 's LENGTH TEXT'");
    }
    PD_PUSH(tables->strings, pd_profile_string(tables->reading->profile, fields));
    return true;
}

static bool take_string(struct pd_heaptrack_tables *tables, struct pd_text *fields, pd_id *string) {
    return pd_heaptrack_take_entry(tables->reading, fields, tables->strings.count, "string", string);
}

/* `[FUNCTION [FILE LINE]]`. Unnamed addresses differ in each run, so those of one module are merged into one
 * function. */
static bool take_frame(struct pd_heaptrack_tables *tables, struct pd_text *fields, pd_id module, bool *has_name) {
    struct pd_profile *profile = tables->reading->profile;
    pd_id name = 0;
    pd_id file = 0;
    uint64_t line = 0;
    if ((fields->size && !take_string(tables, fields, &name)) ||
        (fields->size && !take_string(tables, fields, &file))) {
        return false;
    }
    if ((file || fields->size) && !pd_heaptrack_take_number(fields, &line)) {
        return pd_reading_fail(tables->reading, "expected a line number after the file");
    }
    const pd_id *strings = tables->strings.items;
    struct pd_function function = {name ? strings[name] : pd_profile_string(profile, pd_text_of("[unknown]")),
                                   strings[file], strings[module]};
    struct pd_frame frame = {pd_profile_function_of_ids(profile, function),
                             .line = line <= INT32_MAX ? (uint32_t)line : 0, .inlined = fields->size > 0};
    PD_PUSH(tables->addresses.frames, pd_profile_frame(profile, frame));
    *has_name |= name != 0;
    return true;
}

bool pd_heaptrack_add_address(struct pd_heaptrack_tables *tables, struct pd_text fields) {
    uint64_t address;
    pd_id module;
    if (!pd_heaptrack_take_number(&fields, &address)) {
        return pd_reading_fail(tables->reading, "expected 'i ADDRESS MODULE', with or without frames");
    }
    if (!take_string(tables, &fields, &module)) {
        return false;
    }
    struct pd_frame_range range = {(pd_id)tables->addresses.frames.count};
    bool has_name = false;
    do {
        if (++range.count > MOST_INLINED_FRAMES) {
            return pd_reading_fail(tables->reading, "expected at most %d frames at one address", MOST_INLINED_FRAMES);
        }
        if (!take_frame(tables, &fields, module, &has_name)) {
            return false;
        }
    } while (fields.size);
    pd_ids_reverse(tables->addresses.frames.items + range.first, range.count);
    PD_PUSH(tables->addresses.ranges, range);
    tables->has_program_addresses |= module == PROGRAM_STRING;
    tables->has_program_names |= module == PROGRAM_STRING && has_name;
    return true;
}

bool pd_heaptrack_add_stack(struct pd_heaptrack_tables *tables, struct pd_text fields) {
    struct pd_reading *reading = tables->reading;
    pd_id address;
    pd_id parent;
    if (!pd_heaptrack_take_entry(reading, &fields, tables->addresses.ranges.count, "address", &address) ||
        !pd_heaptrack_take_entry(reading, &fields, tables->stacks.count, "stack", &parent)) {
        return false;
    }
    pd_id stack =
        pd_frame_lists_push(&tables->addresses, address, &reading->profile->stacks, tables->stacks.items[parent]);
    PD_PUSH(tables->stacks, stack);
    return true;
}

void pd_heaptrack_warn_if_stripped(const struct pd_heaptrack_tables *tables) {
    if (tables->has_program_addresses && !tables->has_program_names) {
        struct pd_text program = pd_profile_text(tables->reading->profile, tables->strings.items[PROGRAM_STRING]);
        pd_reading_warn(tables->reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0,
                        "heaptrack found no names in %.*s, which counts as one function, [unknown]; record a "
                        "build that is not stripped",
                        PD_SHOW(program));
    }
}
