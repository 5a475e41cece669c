/* gperftools' CPU profiles (its docs/cpuprofile-fileformat.html), in the word size and byte order of the machine that
 * wrote them:
 *   0 3 0 PERIOD 0                 in microseconds; a third word of 1 marks Java
 *   COUNT DEPTH ADDRESS...         leaf first
 *   0 1 0                          then the memory map, as text
 * Heap profiles share the format's name and that text. */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/bytes.h"
#include "base/number.h"
#include "formats/gperftools/heap.h"
#include "formats/gperftools/trailer.h"

enum { HEADER_WORDS = 5, SAMPLES = 0, TIME = 1 };

struct header {
    size_t word_size;
    bool is_big_endian;
    bool is_java;
    double period_ns;
};

static uint64_t word_at(const struct header *header, struct pd_text words, size_t index) {
    return pd_load(words.data + index * header->word_size, header->word_size, header->is_big_endian);
}

static bool parse_header(struct pd_text start, struct header *header) {
    for (unsigned variant = 0; variant < 4; variant++) {
        *header = (struct header){.word_size = variant & 2 ? 4 : 8, .is_big_endian = variant & 1};
        if (start.size >= HEADER_WORDS * header->word_size && word_at(header, start, 0) == 0 &&
            word_at(header, start, 1) == 3 && word_at(header, start, 2) <= 1 && word_at(header, start, 4) == 0) {
            header->is_java = word_at(header, start, 2) == 1;
            header->period_ns = (double)word_at(header, start, 3) * 1e3;
            return true;
        }
    }
    return false;
}

static pd_id stack_of(struct pd_profile *profile, const struct header *header, struct pd_text words,
                      struct pd_addresses *recorded) {
    pd_id stack = PD_ROOT;
    for (size_t i = words.size / header->word_size; i-- > 0;) {
        struct pd_address address = {.offset = word_at(header, words, i), .is_return = i > 0};
        /* The leaf comes from the signal's context, and some unwinders then report it again. */
        if (i != 1 || header->is_java || address.offset != word_at(header, words, 0)) {
            stack = pd_stacks_push(&profile->stacks, stack, pd_addresses_add(recorded, address));
        }
    }
    return stack;
}

static bool read_records(struct pd_reading *reading, const struct header *header, struct pd_addresses *recorded) {
    struct pd_profile *profile = reading->profile;
    for (;;) {
        uint64_t offset = pd_source_offset(reading->source);
        struct pd_text words = pd_source_take(reading->source, 2 * header->word_size);
        if (words.size < 2 * header->word_size) {
            break;
        }
        double count = (double)word_at(header, words, 0);
        uint64_t depth = word_at(header, words, 1);
        if (depth > PD_MAX_STACK_DEPTH || !pd_is_sane_cost(count * header->period_ns)) {
            return pd_reading_fail_at_offset(reading, offset, "expected a record, found %.0f samples of depth %" PRIu64,
                                             count, depth);
        }
        words = pd_source_take(reading->source, depth * header->word_size);
        if (words.size < depth * header->word_size) {
            break;
        }
        if (count == 0 && depth == 1 && word_at(header, words, 0) == 0) {
            return true;
        }
        pd_id stack = stack_of(profile, header, words, recorded);
        struct pd_value values[] = {{SAMPLES, count}, {TIME, count * header->period_ns}};
        pd_profile_add_sample(profile,
                              (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, values, header->period_ns > 0 ? 2 : 1});
    }
    pd_reading_warn(reading, PD_WARNING_CUT_SHORT, 0,
                    "the file ends before its memory map; the program may not have exited normally");
    return true;
}

static void add_metrics(struct pd_profile *profile, double period_ns) {
    pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    if (period_ns > 0) {
        pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
        struct pd_metric *metrics = profile->metrics.items;
        metrics[SAMPLES].counts_periods = true;
        metrics[SAMPLES].period = metrics[TIME].period = metrics[TIME].sample_cost = period_ns;
    }
}

static bool read_gperftools(struct pd_reading *reading) {
    struct header header;
    if (!parse_header(pd_source_peek(reading->source), &header)) {
        return pd_gperftools_read_heap(reading);
    }
    pd_source_take(reading->source, HEADER_WORDS * header.word_size);
    add_metrics(reading->profile, header.period_ns);
    struct pd_addresses recorded = {0};
    bool done = read_records(reading, &header, &recorded);
    if (done) {
        (header.is_java ? pd_gperftools_name_by_java_methods : pd_gperftools_name_by_memory_map)(reading, &recorded);
    }
    pd_addresses_release(&recorded);
    return done;
}

static bool probe_gperftools(struct pd_text start) {
    struct header header;
    return parse_header(start, &header) || pd_gperftools_is_heap(start);
}

const struct pd_format pd_format_gperftools = {
    .name = "gperftools", .probe = probe_gperftools, .read = read_gperftools};
