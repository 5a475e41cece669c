#include "formats/gperftools/trailer.h"

#include <inttypes.h>

#include "base/number.h"
#include "read/frame_text.h"
#include "symbols/memory_map.h"

struct map_reader {
    struct pd_addresses addresses;
    pd_memory_map map;
    pd_buffer variable; /* `$build`, from the last line `build=/some/path` */
    pd_buffer value;
    pd_buffer path;
};

static struct pd_text expand_variable(struct map_reader *reader, struct pd_text path) {
    if (!reader->variable.count || !pd_text_drop_prefix(&path, pd_buffer_string(&reader->variable))) {
        return path;
    }
    reader->path.count = 0;
    pd_buffer_add(&reader->path, pd_buffer_text(&reader->value));
    pd_buffer_add(&reader->path, path);
    return pd_buffer_text(&reader->path);
}

/* `START-END PERMISSIONS OFFSET DEVICE INODE PATH` as in /proc/PID/maps, or `START-END: PATH [(@OFFSET)] [BUILD-ID]`.
 */
static bool read_mapping(struct map_reader *reader, struct pd_text line) {
    struct pd_text range = pd_text_take_word(&line);
    bool is_brief = pd_text_drop_suffix(&range, ":");
    struct pd_text start;
    struct pd_text end;
    struct pd_mapped_range mapping = {0};
    if (!pd_text_split(range, "-", &start, &end) || !pd_parse_hex(start, &mapping.start) ||
        !pd_parse_hex(end, &mapping.end)) {
        return false;
    }
    struct pd_module module = {.is_program = !reader->map.count};
    struct pd_text build_id = {0};
    if (is_brief) {
        struct pd_text offset;
        if (pd_text_split_last(line, " (@", &line, &offset) &&
            !(pd_text_split(offset, ")", &offset, &build_id) && pd_parse_hex(offset, &mapping.offset))) {
            return false;
        }
    } else {
        bool is_code = pd_text_contains(pd_text_take_word(&line), "x");
        bool has_offset = pd_parse_hex(pd_text_take_word(&line), &mapping.offset);
        pd_text_take_word(&line);
        if (!has_offset || !pd_parse_u64(pd_text_take_word(&line), &module.inode)) {
            return false;
        }
        if (!is_code || !line.size) {
            return true;
        }
    }
    module.is_program &= !pd_text_contains(pd_text_basename(line), ".so");
    mapping.module =
        pd_addresses_module(&reader->addresses, expand_variable(reader, line), pd_text_trim(build_id), module);
    pd_memory_map_add(&reader->map, mapping);
    return true;
}

static void read_map_line(struct pd_reading *reading, struct map_reader *reader, struct pd_text line) {
    struct pd_text name;
    struct pd_text value;
    if (!line.size || read_mapping(reader, line)) {
        return;
    }
    if (!pd_text_split(line, "=", &name, &value)) {
        pd_reading_skip_stray(reading, line);
        return;
    }
    reader->variable.count = reader->value.count = 0;
    pd_buffer_format(&reader->variable, "$%.*s", PD_SHOW(name));
    pd_buffer_add(&reader->value, value);
}

void pd_gperftools_name_by_memory_map(struct pd_reading *reading, const struct pd_addresses *recorded) {
    struct map_reader reader = {0};
    struct pd_text line;
    while (pd_source_line(reading->source, &line)) {
        read_map_line(reading, &reader, pd_text_trim_start(line));
    }
    /* Without a map, the addresses can still be those of a program that is not position-independent. */
    struct pd_module elsewhere = {.kind = reader.map.count ? PD_MODULE_NAMELESS : PD_MODULE_LINKED, .is_program = true};
    pd_id unmapped = pd_addresses_module(&reader.addresses, pd_text_of(""), pd_text_of(""), elsewhere);
    pd_id *ids = pd_ids_new(recorded->list.count);
    for (size_t i = 0; i < recorded->list.count; i++) {
        struct pd_address address = recorded->list.items[i];
        const struct pd_mapped_range *mapping = pd_memory_map_find(&reader.map, address.offset);
        address.module = mapping ? mapping->module : unmapped;
        address.offset = mapping ? pd_mapped_offset(mapping, address.offset) : address.offset;
        ids[i] = pd_addresses_add(&reader.addresses, address);
    }
    struct pd_symbol_search search = pd_reading_symbol_search(reading);
    struct pd_frame_lists named = {0};
    pd_reading_symbolise(reading, &reader.addresses, &search, PD_NAME_WITH_INLINES, &named);
    struct pd_frame_lists by_recorded_id = {.frames = named.frames};
    for (size_t i = 0; i < recorded->list.count; i++) {
        PD_PUSH(by_recorded_id.ranges, named.ranges.items[ids[i]]);
    }
    pd_replace_places_by_frames(reading->profile, &by_recorded_id);
    PD_RELEASE(by_recorded_id.ranges);
    pd_frame_lists_release(&named);
    free(ids);
    pd_addresses_release(&reader.addresses);
    PD_RELEASE(reader.map);
    PD_RELEASE(reader.variable);
    PD_RELEASE(reader.value);
    PD_RELEASE(reader.path);
}

/* Lines are `0xID name (file:line)`. */
void pd_gperftools_name_by_java_methods(struct pd_reading *reading, const struct pd_addresses *recorded) {
    struct pd_table frames = {0};
    struct pd_text line;
    while (pd_source_line(reading->source, &line)) {
        struct pd_text method = line;
        uint64_t id;
        if (pd_parse_hex(pd_text_take_word(&method), &id) && method.size) {
            pd_table_set(&frames, pd_key_of_number(id, 0), pd_packed_frame(reading->profile, method));
        } else if (line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    struct pd_frame_lists named = {0};
    PD_EACH (address, recorded->list) {
        pd_id frame = pd_table_find(&frames, pd_key_of_number(address->offset, 0));
        if (frame == PD_NONE) {
            char *name = pd_format("0x%" PRIx64, address->offset);
            pd_reading_warn(reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0, "the list of Java methods lacks %s", name);
            frame = pd_packed_frame(reading->profile, pd_text_of(name));
            free(name);
        }
        PD_PUSH(named.ranges, (struct pd_frame_range){(pd_id)named.frames.count, 1});
        PD_PUSH(named.frames, frame);
    }
    pd_replace_places_by_frames(reading->profile, &named);
    pd_frame_lists_release(&named);
    pd_table_release(&frames);
}
