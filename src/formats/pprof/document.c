#include "formats/pprof/document.h"

#include <inttypes.h>

/* An empty entry takes two bytes, so a small compressed file could ask for gigabytes. */
enum { MOST_ENTRIES = 1 << 25 };

static pd_pprof_list *list_of(struct pd_pprof *pprof, uint64_t field_number) {
    switch (field_number) {
    case PD_PPROF_SAMPLE_TYPE:
        return &pprof->sample_types;
    case PD_PPROF_MAPPING:
        return &pprof->mappings;
    case PD_PPROF_LOCATION:
        return &pprof->locations;
    case PD_PPROF_FUNCTION:
        return &pprof->functions;
    case PD_PPROF_STRING_TABLE:
        return &pprof->strings;
    default:
        return NULL;
    }
}

bool pd_pprof_open(struct pd_pprof *pprof, struct pd_reading *reading) {
    *pprof = (struct pd_pprof){.reading = reading, .offset = pd_source_offset(reading->source)};
    pprof->bytes = pd_source_take_rest(reading->source);
    pprof->period_type = pd_text_first(pprof->bytes, 0);
    size_t sample_count = 0;
    for (struct pd_text rest = pprof->bytes; rest.size;) {
        struct pd_text start = rest;
        struct pd_wire_field field;
        if (!pd_wire_take_field(&rest, &field)) {
            return pd_pprof_fail(pprof, start, "expected a whole protobuf field; the file is cut short or damaged");
        }
        pd_pprof_list *list = list_of(pprof, field.number);
        bool is_sample = field.number == PD_PPROF_SAMPLE;
        if ((list || is_sample) && field.type != PD_WIRE_BYTES) {
            return pd_pprof_fail(pprof, start, "expected a length after the tag of field %" PRIu64, field.number);
        }
        if ((list && list->count == MOST_ENTRIES) || (is_sample && sample_count++ == MOST_ENTRIES)) {
            return pd_pprof_fail(pprof, start, "a list is longer than the limit of %d entries", MOST_ENTRIES);
        }
        if (list) {
            PD_PUSH(*list, field.bytes);
        } else if (field.number == PD_PPROF_PERIOD_TYPE) {
            pprof->period_type = field.bytes;
        } else if (field.number < PD_COUNT_OF(pprof->numbers.of)) {
            pprof->numbers.of[field.number] = field.value;
        }
    }
    if (!pprof->strings.count || pprof->strings.items[0].size) {
        return pd_reading_fail_file(reading, "expected a pprof string table that starts with an empty string; the "
                                             "file is cut short or damaged");
    }
    return true;
}

void pd_pprof_release(struct pd_pprof *pprof) {
    for (uint64_t field = PD_PPROF_SAMPLE_TYPE; field <= PD_PPROF_STRING_TABLE; field++) {
        pd_pprof_list *list = list_of(pprof, field);
        if (list) {
            PD_RELEASE(*list);
        }
    }
}

bool pd_pprof_take_sample(struct pd_text *rest, struct pd_text *message) {
    struct pd_wire_field field;
    while (pd_wire_take_field(rest, &field)) {
        if (field.number == PD_PPROF_SAMPLE) {
            *message = field.bytes;
            return true;
        }
    }
    return false;
}

bool pd_pprof_numbers(const struct pd_pprof *pprof, struct pd_text message, const char *what,
                      struct pd_wire_numbers *numbers) {
    return pd_wire_read_numbers(message, numbers) || pd_pprof_fail(pprof, message, "expected a well-formed %s", what);
}

bool pd_pprof_string(const struct pd_pprof *pprof, struct pd_text message, uint64_t index, struct pd_text *string) {
    if (index >= pprof->strings.count) {
        return pd_pprof_fail(pprof, message,
                             "expected one of the file's %zu strings, found a reference to number %" PRIu64,
                             pprof->strings.count, index);
    }
    *string = pprof->strings.items[index];
    return true;
}
