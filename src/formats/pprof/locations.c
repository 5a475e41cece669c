#include "formats/pprof/locations.h"

#include <inttypes.h>

#include "base/number.h"
#include "read/address_stacks.h"
#include "symbols/memory_map.h"

/* A pprof function has no module. It gets the module of each location that refers to it. */
struct function {
    struct pd_function ids;
    pd_id known; /* the profile's function for `ids`, or PD_NONE */
};

/* A location without functions. */
struct bare_location {
    pd_id position;
    struct pd_address address;
};

struct tables {
    const struct pd_pprof *pprof;
    struct pd_profile *profile;
    struct pd_pprof_locations *locations;
    struct pd_pprof_index mapping_index;
    struct pd_pprof_index function_index;
    PD_ARRAY(struct pd_mapped_range) mappings;
    pd_ids mapping_names; /* by mapping: the string id of its path */
    PD_ARRAY(struct function) functions;
    PD_ARRAY(struct bare_location) bare;
    struct pd_addresses addresses;
    pd_ids inner_first;
};

static bool add_id(const struct tables *tables, struct pd_pprof_index *index, struct pd_text message, uint64_t id,
                   size_t position) {
    if (pd_pprof_index_find(index, id) != PD_NONE) {
        return pd_pprof_fail(tables->pprof, message, "expected a new id, found %" PRIu64 " again", id);
    }
    if (id == position + 1 && position == index->in_order) {
        index->in_order++;
    } else {
        pd_table_set(&index->others, pd_key_of_number(id, 0), (pd_id)position);
    }
    return true;
}

static bool read_mapping(struct tables *tables, struct pd_text message) {
    const struct pd_pprof *pprof = tables->pprof;
    struct pd_wire_numbers fields;
    struct pd_text path;
    struct pd_text build_id;
    if (!pd_pprof_numbers(pprof, message, "mapping", &fields) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_MAPPING_FILENAME], &path) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_MAPPING_BUILD_ID], &build_id) ||
        !add_id(tables, &tables->mapping_index, message, fields.of[PD_PPROF_MAPPING_ID], tables->mappings.count)) {
        return false;
    }
    struct pd_mapped_range mapping = {fields.of[PD_PPROF_MAPPING_MEMORY_START],
                                      fields.of[PD_PPROF_MAPPING_MEMORY_LIMIT],
                                      fields.of[PD_PPROF_MAPPING_FILE_OFFSET]};
    /* A producer that does not know the memory map writes a mapping that starts at 0. */
    struct pd_module module = {.kind = mapping.start || mapping.offset ? PD_MODULE_FILE : PD_MODULE_LINKED,
                               .is_program = !tables->mappings.count};
    mapping.module = pd_addresses_module(&tables->addresses, path, build_id, module);
    PD_PUSH(tables->mappings, mapping);
    PD_PUSH(tables->mapping_names, pd_profile_string(tables->profile, path));
    return true;
}

static uint32_t line_number(uint64_t field) {
    return field <= UINT32_MAX ? (uint32_t)field : 0; /* Java profilers mark native code with a negative one */
}

/* profdiff writes a function's variant as the system name `NAME#VARIANT`. */
static uint32_t variant_of(struct pd_text name, struct pd_text system_name) {
    struct pd_text digits;
    uint32_t variant;
    bool has_variant = pd_text_split_last(system_name, "#", &system_name, &digits) && pd_text_equal(system_name, name);
    return has_variant && pd_parse_u32(digits, &variant) ? variant : 0;
}

static bool read_function(struct tables *tables, struct pd_text message) {
    const struct pd_pprof *pprof = tables->pprof;
    struct pd_wire_numbers fields;
    struct pd_text name;
    struct pd_text system_name;
    struct pd_text file;
    if (!pd_pprof_numbers(pprof, message, "function", &fields) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_FUNCTION_NAME], &name) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_FUNCTION_SYSTEM_NAME], &system_name) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_FUNCTION_FILENAME], &file) ||
        !add_id(tables, &tables->function_index, message, fields.of[PD_PPROF_FUNCTION_ID], tables->functions.count)) {
        return false;
    }
    struct pd_function ids = {.line = line_number(fields.of[PD_PPROF_FUNCTION_START_LINE]),
                              .variant = variant_of(name, system_name)};
    name = name.size ? name : system_name;
    ids.name = pd_profile_string(tables->profile, name.size ? name : pd_text_of("[unknown]"));
    ids.file = pd_profile_string(tables->profile, file);
    PD_PUSH(tables->functions, (struct function){ids, PD_NONE});
    return true;
}

static bool read_line(struct tables *tables, struct pd_text message, pd_id module_name, struct pd_frame *frame) {
    struct pd_wire_numbers fields;
    if (!pd_pprof_numbers(tables->pprof, message, "line", &fields)) {
        return false;
    }
    uint64_t id = fields.of[PD_PPROF_LINE_FUNCTION_ID];
    pd_id position = pd_pprof_index_find(&tables->function_index, id);
    if (position >= tables->functions.count) {
        *frame = (struct pd_frame){.function = PD_NONE};
        return !id || pd_pprof_fail(tables->pprof, message, "expected the id of a function, found %" PRIu64, id);
    }
    struct function *function = &tables->functions.items[position];
    if (function->known == PD_NONE || function->ids.module != module_name) {
        function->ids.module = module_name;
        function->known = pd_profile_function_of_ids(tables->profile, function->ids);
    }
    *frame = (struct pd_frame){.function = function->known, .line = line_number(fields.of[PD_PPROF_LINE_LINE])};
    return true;
}

/* Each line but the last was inlined into the next. */
static bool read_lines(struct tables *tables, struct pd_text location, pd_id module_name) {
    tables->inner_first.count = 0;
    struct pd_frame held = {.function = PD_NONE};
    struct pd_wire_field field;
    while (pd_wire_take_field(&location, &field)) {
        struct pd_frame frame = {.function = PD_NONE};
        if (field.number == PD_PPROF_LOCATION_LINE && !read_line(tables, field.bytes, module_name, &frame)) {
            return false;
        }
        if (frame.function != PD_NONE && held.function != PD_NONE) {
            held.inlined = 1;
            PD_PUSH(tables->inner_first, pd_profile_frame(tables->profile, held));
        }
        held = frame.function != PD_NONE ? frame : held;
    }
    if (held.function != PD_NONE) {
        PD_PUSH(tables->inner_first, pd_profile_frame(tables->profile, held));
    }
    return true;
}

static struct pd_address address_of(struct tables *tables, pd_id mapping, uint64_t address) {
    if (mapping < tables->mappings.count) {
        const struct pd_mapped_range *range = &tables->mappings.items[mapping];
        return (struct pd_address){pd_mapped_offset(range, address), range->module};
    }
    struct pd_module unmapped = {.kind = PD_MODULE_LINKED, .is_program = !tables->mappings.count};
    return (struct pd_address){address,
                               pd_addresses_module(&tables->addresses, pd_text_of(""), pd_text_of(""), unmapped)};
}

static bool read_location(struct tables *tables, struct pd_text message) {
    struct pd_frame_lists *lists = &tables->locations->frames;
    struct pd_wire_numbers fields;
    if (!pd_pprof_numbers(tables->pprof, message, "location", &fields) ||
        !add_id(tables, &tables->locations->index, message, fields.of[PD_PPROF_LOCATION_ID], lists->ranges.count)) {
        return false;
    }
    /* Like pprof itself, treat an unknown mapping id as no mapping. */
    pd_id mapping = pd_pprof_index_find(&tables->mapping_index, fields.of[PD_PPROF_LOCATION_MAPPING_ID]);
    if (!read_lines(tables, message,
                    mapping < tables->mapping_names.count ? tables->mapping_names.items[mapping] : 0)) {
        return false;
    }
    if (!tables->inner_first.count) {
        struct pd_address address = address_of(tables, mapping, fields.of[PD_PPROF_LOCATION_ADDRESS]);
        PD_PUSH(tables->bare, (struct bare_location){(pd_id)lists->ranges.count, address});
    }
    PD_PUSH(lists->ranges, (struct pd_frame_range){(pd_id)lists->frames.count, (uint32_t)tables->inner_first.count});
    for (size_t i = tables->inner_first.count; i-- > 0;) {
        PD_PUSH(lists->frames, tables->inner_first.items[i]);
    }
    return true;
}

enum role { UNUSED, CALLER, LEAF };

/* How the samples use each location, by its position. The caller frees the array. Malformed samples are ignored here,
 * and reported when their costs are read. */
static enum role *find_roles(const struct tables *tables) {
    enum role *roles = PD_NEW(enum role, tables->pprof->locations.count);
    for (struct pd_text file = tables->pprof->bytes, sample; pd_pprof_take_sample(&file, &sample);) {
        enum role role = LEAF;
        struct pd_wire_field field;
        for (struct pd_text rest = sample; pd_wire_take_field(&rest, &field);) {
            uint64_t id;
            while (field.number == PD_PPROF_SAMPLE_LOCATION_ID && pd_wire_take_varint(&field.bytes, &id)) {
                pd_id position = pd_pprof_index_find(&tables->locations->index, id);
                if (position != PD_NONE && roles[position] < role) {
                    roles[position] = role;
                }
                role = CALLER;
            }
        }
    }
    return roles;
}

static struct pd_symbol_search search_of(const struct pd_pprof *pprof) {
    enum { NANOSECONDS_PER_SECOND = 1000000000 };
    struct pd_symbol_search search = pd_reading_symbol_search(pprof->reading);
    uint64_t start = pprof->numbers.of[PD_PPROF_TIME_NANOS];
    /* Unlike the file's modification time, the time stated in it survives copying. Some producers round it down to
     * whole seconds, so such a time gets one second more. */
    struct timespec stated = {(time_t)(start / NANOSECONDS_PER_SECOND), (long)(start % NANOSECONDS_PER_SECOND)};
    stated.tv_sec += !stated.tv_nsec;
    if (start && (!search.recorded.tv_sec || stated.tv_sec <= search.recorded.tv_sec)) {
        search.recorded = stated;
    }
    return search;
}

static void symbolise_bare_locations(struct tables *tables) {
    enum role *roles = find_roles(tables);
    pd_id *ids = pd_ids_new(tables->bare.count);
    for (size_t i = 0; i < tables->bare.count; i++) {
        struct bare_location bare = tables->bare.items[i];
        bare.address.is_return = roles[bare.position] == CALLER;
        ids[i] = roles[bare.position] == UNUSED ? PD_NONE : pd_addresses_add(&tables->addresses, bare.address);
    }
    struct pd_symbol_search search = search_of(tables->pprof);
    struct pd_frame_lists named = {0};
    pd_reading_symbolise(tables->pprof->reading, &tables->addresses, &search, PD_NAME_WITH_INLINES, &named);
    struct pd_frame_lists *lists = &tables->locations->frames;
    for (size_t i = 0; i < tables->bare.count; i++) {
        if (ids[i] != PD_NONE) {
            struct pd_frame_range range = named.ranges.items[ids[i]];
            range.first += (pd_id)lists->frames.count;
            lists->ranges.items[tables->bare.items[i].position] = range;
        }
    }
    PD_EACH (frame, named.frames) {
        PD_PUSH(lists->frames, *frame);
    }
    pd_frame_lists_release(&named);
    free(ids);
    free(roles);
}

static bool read_each(struct tables *tables, const pd_pprof_list *list, bool (*read)(struct tables *, struct pd_text)) {
    PD_EACH (message, *list) {
        if (!read(tables, *message)) {
            return false;
        }
    }
    return true;
}

static pd_frame_id *find_sole_frames(const struct pd_frame_lists *lists) {
    pd_frame_id *frames = pd_ids_new(lists->ranges.count);
    for (size_t position = 0; position < lists->ranges.count; position++) {
        struct pd_frame_range range = lists->ranges.items[position];
        frames[position] = range.count == 1 ? lists->frames.items[range.first] : PD_NONE;
    }
    return frames;
}

bool pd_pprof_read_locations(const struct pd_pprof *pprof, struct pd_pprof_locations *locations) {
    struct tables tables = {.pprof = pprof, .profile = pprof->reading->profile, .locations = locations};
    bool done = read_each(&tables, &pprof->mappings, read_mapping) &&
                read_each(&tables, &pprof->functions, read_function) &&
                read_each(&tables, &pprof->locations, read_location);
    if (done && tables.bare.count) {
        symbolise_bare_locations(&tables);
    }
    locations->sole_frames = find_sole_frames(&locations->frames);
    pd_table_release(&tables.mapping_index.others);
    pd_table_release(&tables.function_index.others);
    PD_RELEASE(tables.mappings);
    PD_RELEASE(tables.mapping_names);
    PD_RELEASE(tables.functions);
    PD_RELEASE(tables.bare);
    pd_addresses_release(&tables.addresses);
    PD_RELEASE(tables.inner_first);
    return done;
}

void pd_pprof_locations_release(struct pd_pprof_locations *locations) {
    pd_table_release(&locations->index.others);
    pd_frame_lists_release(&locations->frames);
    free(locations->sole_frames);
}
