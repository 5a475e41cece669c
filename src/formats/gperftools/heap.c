/* heap profile:   3:  4096 [   9: 12288] @ heap_v2/524288      the totals, and how allocations were sampled
 *      1:  1024 [   4:  4096] @ 0x4011d6 0x401203              objects and bytes in use, then allocated; callers
 * MAPPED_LIBRARIES:                                            the memory map follows */
#include "formats/gperftools/heap.h"

#include "base/number.h"
#include "formats/gperftools/go_frames.h"
#include "formats/gperftools/trailer.h"
#include "read/allocator_frames.h"

#define HEADING "heap profile:"

enum { IN_USE_OBJECTS, IN_USE_SPACE, ALLOCATED_OBJECTS, ALLOCATED_SPACE, FIGURES };

static const char *const METRIC_NAMES[FIGURES] = {"inuse_objects", "inuse_space", "alloc_objects", "alloc_space"};

struct heap {
    struct pd_reading *reading;
    double rate; /* the mean number of bytes between samples, or 0 if every allocation is there */
    double totals[FIGURES];
    struct pd_addresses recorded;
    bool has_go_frames;  /* Go's comments give the stacks, so no binary is needed */
    bool has_statistics; /* Go's text ends with statistics instead of a memory map */
    bool has_record;     /* the fields below hold a record that has not been added yet */
    double figures[FIGURES];
    bool has_addresses;
    pd_ids places; /* leaf first; with Go's comments, frames */
};

/* Takes `N: BYTES [N: BYTES] @` off the line. */
static bool take_figures(struct pd_text *line, double figures[FIGURES]) {
    static const char *const ENDS[FIGURES] = {":", "[", ":", "]"};
    for (size_t i = 0; i < FIGURES; i++) {
        struct pd_text number;
        if (!pd_text_split(*line, ENDS[i], &number, line) || !pd_parse_number(pd_text_trim(number), &figures[i])) {
            return false;
        }
    }
    return pd_text_is(pd_text_take_word(line), "@");
}

static bool read_heading(struct heap *heap) {
    struct pd_reading *reading = heap->reading;
    struct pd_text line = {0};
    while (pd_source_line(reading->source, &line) && !pd_text_drop_prefix(&line, HEADING)) {
        if (line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    if (!take_figures(&line, heap->totals)) {
        return pd_reading_fail(reading, "expected a binary gperftools CPU profile, or '" HEADING " N: N [N: N] @'");
    }
    struct pd_text method;
    struct pd_text digits;
    uint64_t rate = 0;
    if (pd_text_split(line, "/", &method, &digits)) {
        if (!pd_parse_u64(digits, &rate)) {
            return pd_reading_fail(reading, "expected a sampling rate, found '%.*s'", PD_SHOW(digits));
        }
        rate /= pd_text_is(method, "heap") ? 2 : 1; /* the first version, which Go still writes, doubles it */
    }
    heap->rate = rate > 1 ? (double)rate : 0;
    for (size_t i = 0; i < FIGURES; i++) {
        /* HEAPPROFILE counts every allocation. What is in use depends on the moment of the dump. */
        bool is_exact = i >= ALLOCATED_OBJECTS && pd_text_is(line, "heapprofile");
        enum pd_kind kind = rate > 1 ? PD_KIND_SAMPLED : is_exact ? PD_KIND_EXACT : PD_KIND_TRACED;
        pd_id metric = pd_profile_metric(reading->profile, pd_text_of(METRIC_NAMES[i]),
                                         i % 2 ? PD_UNIT_BYTES : PD_UNIT_COUNT, kind);
        reading->profile->metrics.items[metric].period = heap->rate;
    }
    reading->profile->default_metric = IN_USE_SPACE;
    return true;
}

static void add_record(struct heap *heap) {
    if (!heap->has_record) {
        return;
    }
    struct pd_profile *profile = heap->reading->profile;
    const double *figures = heap->figures;
    if (heap->has_go_frames && !heap->places.count && heap->has_addresses) {
        pd_reading_warn(heap->reading, PD_WARNING_DAMAGED, heap->reading->source->line_number,
                        "a record lacks the comments that name its frames");
    }
    pd_id stack = pd_stacks_of_leaf_first(&profile->stacks, PD_ROOT, heap->places.items, heap->places.count);
    struct pd_value values[FIGURES];
    for (pd_id i = 0; i < FIGURES; i++) {
        double objects = figures[i - i % 2];
        double bytes = figures[i - i % 2 + 1];
        double chance = heap->rate > 0 && objects >= 1 && bytes >= 1 ? -expm1(-bytes / objects / heap->rate) : 1;
        values[i] = (struct pd_value){i, figures[i] / chance};
        profile->metrics.items[i].sample_count += heap->rate > 0 ? objects : 0;
    }
    pd_profile_add_sample(profile, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, values, FIGURES});
    heap->has_record = false;
}

static bool read_record(struct heap *heap, struct pd_text line) {
    double figures[FIGURES];
    if (!take_figures(&line, figures)) {
        return false;
    }
    add_record(heap);
    memcpy(heap->figures, figures, sizeof figures);
    heap->has_addresses = line.size > 0;
    heap->places.count = 0;
    while (line.size) {
        struct pd_address address = {.is_return = true};
        if (!pd_parse_hex(pd_text_take_word(&line), &address.offset)) {
            return false;
        }
        if (!heap->has_go_frames) {
            PD_PUSH(heap->places, pd_addresses_add(&heap->recorded, address));
        }
    }
    heap->has_record = true;
    return true;
}

static void read_comment(struct heap *heap, struct pd_text line) {
    heap->has_statistics |= pd_text_is(line, "# runtime.MemStats");
    pd_frame_id frame = heap->has_go_frames && heap->has_record ? pd_go_frame(heap->reading->profile, line) : PD_NONE;
    if (frame != PD_NONE) {
        PD_PUSH(heap->places, frame);
    }
}

/* HEAPPROFILE writes through a buffer of fixed size and leaves out the records that do not fit. */
static void check_totals(const struct heap *heap, bool has_map) {
    struct pd_reading *reading = heap->reading;
    for (size_t i = 0; i < FIGURES; i++) {
        double sum = pd_metric_total(&reading->profile->metrics.items[i]);
        if (heap->rate == 0 && sum < heap->totals[i]) {
            pd_reading_warn(reading, has_map ? PD_WARNING_PARTIAL_LISTING : PD_WARNING_CUT_SHORT, 0,
                            "the records hold %.0f of the %.0f that the heading gives for %s", sum, heap->totals[i],
                            METRIC_NAMES[i]);
        }
    }
}

bool pd_gperftools_read_heap(struct pd_reading *reading) {
    struct heap heap = {.reading = reading};
    if (!read_heading(&heap)) {
        return false;
    }
    bool has_map = false;
    heap.has_go_frames = pd_has_go_frames(pd_source_peek(reading->source));
    struct pd_text line;
    while (!has_map && pd_source_line(reading->source, &line)) {
        line = pd_text_trim_start(line);
        has_map = pd_text_is(line, "MAPPED_LIBRARIES:") || pd_text_is(line, "--- Memory map: ---");
        if (has_map || !line.size || read_record(&heap, line)) {
            continue;
        }
        if (line.data[0] == '#') {
            read_comment(&heap, line);
        } else if (pd_text_contains(line, "] @")) {
            add_record(&heap); /* so that the previous record does not get this one's comments */
            pd_reading_skip_damaged(reading);
        } else {
            pd_reading_skip_stray(reading, line);
        }
    }
    add_record(&heap);
    check_totals(&heap, has_map);
    if (!has_map && !heap.has_statistics) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, 0, "the file ends before its %s",
                        heap.has_go_frames ? "closing runtime.MemStats" : "memory map");
    }
    if (!heap.has_go_frames) {
        pd_gperftools_name_by_memory_map(reading, &heap.recorded);
    }
    pd_drop_allocator_frames(reading->profile);
    pd_addresses_release(&heap.recorded);
    PD_RELEASE(heap.places);
    return true;
}

bool pd_gperftools_is_heap(struct pd_text start) {
    enum { MOST_TITLE_LINES = 20 };
    struct pd_text line;
    double figures[FIGURES];
    for (int i = 0; i < MOST_TITLE_LINES && pd_text_take_line(&start, &line); i++) {
        if (pd_text_drop_prefix(&line, HEADING)) {
            return take_figures(&line, figures);
        }
    }
    return false;
}
