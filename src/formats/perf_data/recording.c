#include "formats/perf_data/recording.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "symbols/binary.h"

enum {
    PIPE_HEADER_SIZE = 16,
    FILE_HEADER_SIZE = 104,
    SECTION_SIZE = 16,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_EVENT_DESC = 12,
    FEATURE_DIR_FORMAT = 24,
    EVENT_UPDATE_NAME = 2,
    MISC_HAS_BUILD_ID_SIZE = 1 << 15,
    FLAG_FREQUENCY = 1 << 10,
    FLAG_SAMPLE_ID_ALL = 1 << 18,
    ATTR_BRANCH_SAMPLE_TYPE_AT = 72,
};

struct section {
    uint64_t offset;
    uint64_t size;
};

static struct section take_section(struct pd_fields *fields) {
    uint64_t offset = pd_fields_u64(fields);
    return (struct section){offset, pd_fields_u64(fields)};
}

/* False if the file ends before the section does. */
static bool load(const struct pd_perf_recording *recording, struct section section, pd_buffer *bytes) {
    bytes->count = 0;
    uint64_t file_size = recording->file->file_size;
    if (section.offset > file_size || section.size > file_size - section.offset) {
        return false;
    }
    struct pd_source *source = pd_source_of_range(recording->file, section.offset, section.offset + section.size);
    pd_buffer_add(bytes, pd_source_take(source, section.size));
    pd_source_free(source);
    return bytes->count == section.size;
}

static void add_event(struct pd_perf_recording *recording, struct pd_text attr, struct pd_text ids) {
    struct pd_fields fields = {attr};
    struct pd_perf_event event = {.type = pd_fields_u32(&fields), .metric = PD_NONE};
    pd_fields_u32(&fields);
    event.config = pd_fields_u64(&fields);
    event.period = pd_fields_u64(&fields);
    event.sample_type = pd_fields_u64(&fields);
    pd_fields_u64(&fields);
    uint64_t flags = pd_fields_u64(&fields);
    event.period = flags & FLAG_FREQUENCY ? 0 : event.period;
    event.stamps_all_records = flags & FLAG_SAMPLE_ID_ALL;
    uint64_t branches = pd_fields_u64(&(struct pd_fields){pd_text_after(attr, ATTR_BRANCH_SAMPLE_TYPE_AT)});
    if (event.sample_type & PERF_SAMPLE_STACK_USER && event.sample_type & PERF_SAMPLE_REGS_USER) {
        recording->needs_perf = "stacks that need DWARF unwinding";
    } else if (event.sample_type & PERF_SAMPLE_BRANCH_STACK && branches & PERF_SAMPLE_BRANCH_CALL_STACK) {
        recording->needs_perf = "LBR call stacks";
    } else if (event.sample_type & PERF_SAMPLE_READ) {
        recording->needs_perf = "counters that were read with each sample";
    }
    for (fields = (struct pd_fields){ids}; fields.rest.size >= 8;) {
        pd_table_set(&recording->events_by_id, pd_key_of_number(pd_fields_u64(&fields), 0),
                     (pd_id)recording->events.count);
    }
    PD_PUSH(recording->events, event);
}

static void read_build_id(struct pd_perf_recording *recording, uint16_t misc, struct pd_text body) {
    struct pd_fields fields = {body};
    pd_fields_u32(&fields);
    struct pd_text id = pd_fields_bytes(&fields, PD_PERF_BUILD_ID_SIZE);
    size_t size = pd_fields_u32(&fields) & 0xff;
    struct pd_text path = pd_fields_last_string(&fields);
    unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (fields.is_short || (mode != PERF_RECORD_MISC_KERNEL && mode != PERF_RECORD_MISC_USER)) {
        return;
    }
    /* perf lists the kernel under the path of a vmlinux if it found one. */
    if (mode == PERF_RECORD_MISC_KERNEL && pd_text_starts(pd_text_basename(path), "vmlinux")) {
        path = pd_text_of(PD_PERF_KERNEL);
    }
    char *digits = pd_build_id_of_bytes(misc & MISC_HAS_BUILD_ID_SIZE ? pd_text_first(id, size) : id);
    pd_table_set(&recording->build_ids, pd_key_of_text(path),
                 pd_strings_intern(&recording->strings, pd_text_of(digits)));
    free(digits);
}

static void read_build_ids(struct pd_perf_recording *recording, struct pd_fields *fields) {
    while (fields->rest.size) {
        pd_fields_u32(fields);
        uint16_t misc = (uint16_t)pd_fields_number(fields, 2);
        read_build_id(recording, misc,
                      pd_fields_bytes(fields, pd_fields_number(fields, 2) - PD_PERF_RECORD_HEADER_SIZE));
    }
}

static void read_event_names(struct pd_perf_recording *recording, struct pd_fields *fields) {
    uint32_t count = pd_fields_u32(fields);
    uint32_t attr_size = pd_fields_u32(fields);
    for (size_t i = 0; i < count && i < recording->events.count; i++) {
        pd_fields_bytes(fields, attr_size);
        uint64_t id_count = pd_fields_u32(fields);
        struct pd_text name = pd_fields_string(fields, pd_fields_u32(fields));
        pd_fields_bytes(fields, id_count * 8);
        recording->events.items[i].name = fields->is_short ? 0 : pd_strings_intern(&recording->strings, name);
    }
}

static void read_feature(struct pd_perf_recording *recording, uint64_t feature, struct pd_text content) {
    struct pd_fields fields = {content};
    struct utsname machine;
    if (feature == FEATURE_BUILD_ID) {
        read_build_ids(recording, &fields);
    } else if (feature == FEATURE_HOSTNAME) {
        pd_metadata_set(&recording->reading->profile->metadata, PD_KEY_HOST,
                        pd_fields_string(&fields, pd_fields_u32(&fields)));
    } else if (feature == FEATURE_OSRELEASE && uname(&machine) == 0) {
        recording->ran_on_this_kernel = pd_text_is(pd_fields_string(&fields, pd_fields_u32(&fields)), machine.release);
    } else if (feature == FEATURE_EVENT_DESC) {
        read_event_names(recording, &fields);
    }
    if (fields.is_short) {
        pd_reading_warn(recording->reading, PD_WARNING_DAMAGED, 0, "part %" PRIu64 " of the header is unreadable",
                        feature);
    }
}

/* A table after the records has one section for each bit that is set. */
static bool read_features(struct pd_perf_recording *recording, uint64_t bits) {
    pd_buffer table = {0};
    pd_buffer content = {0};
    uint64_t count = (uint64_t)__builtin_popcountll(bits);
    bool is_whole = load(recording, (struct section){recording->records.end, count * SECTION_SIZE}, &table);
    struct pd_fields sections = {pd_buffer_text(&table)};
    for (unsigned feature = 0; is_whole && feature <= FEATURE_EVENT_DESC; feature++) {
        if (bits >> feature & 1 && (is_whole = load(recording, take_section(&sections), &content))) {
            read_feature(recording, feature, pd_buffer_text(&content));
        }
    }
    PD_RELEASE(table);
    PD_RELEASE(content);
    return is_whole;
}

/* Each entry is a perf_event_attr, followed by the section that lists the event's ids. */
static bool read_events(struct pd_perf_recording *recording, struct section section, uint64_t entry_size) {
    pd_buffer entries = {0};
    pd_buffer ids = {0};
    bool done = entry_size >= PERF_ATTR_SIZE_VER0 + SECTION_SIZE && load(recording, section, &entries);
    uint64_t id_bytes = 0;
    for (struct pd_fields fields = {pd_buffer_text(&entries)}; done && fields.rest.size;) {
        struct pd_text attr = pd_fields_bytes(&fields, entry_size - SECTION_SIZE);
        done = load(recording, take_section(&fields), &ids) && !fields.is_short &&
               (id_bytes += ids.count) <= recording->file->file_size;
        add_event(recording, attr, pd_buffer_text(&ids));
    }
    PD_RELEASE(entries);
    PD_RELEASE(ids);
    return (done && recording->events.count) ||
           pd_reading_fail_at_offset(recording->reading, section.offset,
                                     "expected perf's list of events; the file is cut short or damaged");
}

static bool read_file_header(struct pd_perf_recording *recording, struct pd_fields *header) {
    uint64_t entry_size = pd_fields_u64(header);
    struct section events = take_section(header);
    struct section records = take_section(header);
    take_section(header);
    uint64_t features = pd_fields_u64(header);
    if (!read_events(recording, events, entry_size)) {
        return false;
    }
    uint64_t file_size = recording->file->file_size;
    if (records.offset < FILE_HEADER_SIZE || records.offset > file_size) {
        return pd_reading_fail_at_offset(recording->reading, records.offset,
                                         "expected perf's records; the file is cut short or damaged");
    }
    /* perf fills in the size when it finishes. */
    bool is_finished = records.size && records.size <= file_size - records.offset;
    recording->records.begin = records.offset;
    recording->records.end = is_finished ? records.offset + records.size : file_size;
    recording->is_directory = features >> FEATURE_DIR_FORMAT & 1;
    if (!is_finished || !read_features(recording, features)) {
        pd_reading_warn(recording->reading, PD_WARNING_CUT_SHORT, 0,
                        "the file ends early, or perf did not finish it; only what is there was read");
    }
    return true;
}

bool pd_perf_recording_open(struct pd_perf_recording *recording) {
    struct pd_fields header = {pd_source_peek(recording->file)};
    struct pd_text magic = pd_fields_bytes(&header, strlen(PD_PERF_MAGIC));
    uint64_t size = pd_fields_u64(&header);
    if (pd_text_is(magic, "2ELIFREP") || pd_text_is(magic, "PERFFILE")) {
        recording->needs_perf = "big-endian or very old data";
        return true;
    }
    if (!pd_text_is(magic, PD_PERF_MAGIC)) {
        return pd_reading_fail_at_offset(recording->reading, 0, "expected '" PD_PERF_MAGIC "', as perf record writes");
    }
    if (size == PIPE_HEADER_SIZE) {
        recording->records.begin = size;
        recording->records.end = recording->file->file_size;
        return true;
    }
    if (size < FILE_HEADER_SIZE || recording->file->file_size < size) {
        return pd_reading_fail_at_offset(recording->reading, magic.size,
                                         "expected a header of %d bytes; the file is cut short or damaged",
                                         FILE_HEADER_SIZE);
    }
    return read_file_header(recording, &header);
}

void pd_perf_recording_release(struct pd_perf_recording *recording) {
    PD_RELEASE(recording->events);
    pd_table_release(&recording->events_by_id);
    pd_table_release(&recording->build_ids);
    pd_strings_release(&recording->strings);
}

bool pd_perf_recording_describe(struct pd_perf_recording *recording, const struct pd_perf_record *record) {
    struct pd_fields fields = {record->body};
    if (record->type == PD_PERF_RECORD_ATTR) {
        uint32_t size = pd_fields_u32(&(struct pd_fields){pd_text_after(record->body, 4)});
        struct pd_text attr = pd_fields_bytes(&fields, size);
        fields.is_short |= size < PERF_ATTR_SIZE_VER0;
        add_event(recording, attr, fields.rest);
    } else if (record->type == PD_PERF_RECORD_BUILD_ID) {
        read_build_id(recording, record->misc, record->body);
    } else if (record->type == PD_PERF_RECORD_FEATURE) {
        uint64_t feature = pd_fields_u64(&fields);
        read_feature(recording, feature, fields.rest);
    } else if (record->type == PD_PERF_RECORD_EVENT_UPDATE && pd_fields_u64(&fields) == EVENT_UPDATE_NAME) {
        pd_id event = pd_table_find(&recording->events_by_id, pd_key_of_number(pd_fields_u64(&fields), 0));
        if (event < recording->events.count) {
            recording->events.items[event].name =
                pd_strings_intern(&recording->strings, pd_fields_last_string(&fields));
        }
    }
    return !fields.is_short ||
           pd_reading_fail_at_offset(recording->reading, record->offset, "expected a whole description of an event");
}

struct pd_text pd_perf_build_id_of(const struct pd_perf_recording *recording, const char *path) {
    pd_id id = pd_table_find(&recording->build_ids, pd_key_of_text(pd_text_of(path)));
    return pd_strings_text(&recording->strings, id == PD_NONE ? 0 : id);
}
