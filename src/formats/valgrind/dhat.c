/* DHAT's JSON, as its viewer dh_view.js reads it. Rust's crate dhat writes it too.
 *
 *     {"dhatFileVersion": 2, "mode": "heap", "bklt": true, "bkacc": true, "cmd": "./app", "pid": 5979,
 *      "pps": [{"tb": 9600, "tbk": 100, "gb": 960, "eb": 0, "rb": 0, "wb": 16, "fs": [1, 2]}],    leaf first
 *      "ftbl": ["[root]", "0x48416C4: malloc (in /usr/...)", "0x109382: main (app.c:65)"]} */
#include <inttypes.h>
#include <stdio.h>

#include "formats/valgrind/frames.h"
#include "input/json.h"
#include "read/allocator_frames.h"
#include "read/heap_threads.h"
#include "read/reading.h"

enum { FILE_VERSION = 2, DEFAULT_NUM_CALLERS = 12 };

struct cost_field {
    const char *mode; /* a suffix of the mode's name, so that `rust-heap` and `rust-ad-hoc` match too */
    const char *flag; /* the member that says whether the field was recorded, or NULL */
    const char *key;
    const char *metric;
    enum pd_unit unit;
};

/* `mb` is left out. It is each stack's own maximum, and those do not add up to anything. */
static const struct cost_field COST_FIELDS[] = {
    {"heap", NULL, "tb", "allocated", PD_UNIT_BYTES},      {"heap", NULL, "tbk", "allocations", PD_UNIT_COUNT},
    {"heap", "bklt", "gb", PD_PEAK_METRIC, PD_UNIT_BYTES}, {"heap", "bklt", "eb", "leaked", PD_UNIT_BYTES},
    {"heap", "bkacc", "rb", "reads", PD_UNIT_BYTES},       {"heap", "bkacc", "wb", "writes", PD_UNIT_BYTES},
    {"copy", NULL, "tb", "copied", PD_UNIT_BYTES},         {"copy", NULL, "tbk", "copies", PD_UNIT_COUNT},
    {"ad-hoc", NULL, "tb", "units", PD_UNIT_COUNT},        {"ad-hoc", NULL, "tbk", "events", PD_UNIT_COUNT},
};

struct dhat {
    struct pd_reading *reading;
    const char *keys[PD_COUNT_OF(COST_FIELDS)]; /* by metric */
    pd_context_id context;
    pd_valgrind_frames table;
    pd_valgrind_frames stack;
    double cut_cost; /* of the first metric, on stacks that lack their outer callers */
};

static bool read_header(struct dhat *dhat, struct pd_json document) {
    struct pd_reading *reading = dhat->reading;
    int64_t number;
    if (!pd_json_integer(pd_json_get(document, "dhatFileVersion"), &number) || number != FILE_VERSION) {
        return pd_reading_fail_file(reading, "dhatFileVersion: expected %d, as Valgrind writes from 3.17",
                                    FILE_VERSION);
    }
    struct pd_text mode = pd_json_text(pd_json_get(document, "mode"));
    for (size_t i = 0; i < PD_COUNT_OF(COST_FIELDS); i++) {
        const struct cost_field *field = &COST_FIELDS[i];
        if (pd_text_ends(mode, field->mode) && (!field->flag || pd_json_is_true(pd_json_get(document, field->flag)))) {
            dhat->keys[pd_reading_metric(reading, pd_text_of(field->metric), field->unit, PD_KIND_EXACT)] = field->key;
        }
    }
    if (!reading->profile->metrics.count) {
        return pd_reading_fail_file(reading, "mode: expected heap, copy or ad-hoc, found '%.*s'", PD_SHOW(mode));
    }
    pd_metadata_set(&reading->profile->metadata, PD_KEY_COMMAND, pd_json_text(pd_json_get(document, "cmd")));
    if (pd_json_integer(pd_json_get(document, "pid"), &number)) {
        char pid[24];
        snprintf(pid, sizeof pid, "%" PRId64, number);
        dhat->context = pd_context_in_process(reading->profile, PD_EMPTY_CONTEXT, pd_text_of(""), pd_text_of(pid));
    }
    return true;
}

static bool read_frame_table(struct dhat *dhat, struct pd_json table) {
    struct pd_json frame;
    for (struct pd_json_cursor frames = pd_json_items(table); pd_json_next_item(&frames, &frame);) {
        if (pd_json_type(frame) != PD_JSON_STRING) {
            return pd_reading_fail_file(dhat->reading, "ftbl[%zu]: expected a string", dhat->table.count);
        }
        PD_PUSH(dhat->table, pd_valgrind_frame_of(dhat->reading->profile, pd_json_text(frame)));
    }
    return dhat->table.count || pd_reading_fail_file(dhat->reading, "ftbl: expected a list of frames");
}

static bool read_stack(struct dhat *dhat, struct pd_json numbers, size_t index) {
    bool is_sound = pd_json_type(numbers) == PD_JSON_ARRAY;
    dhat->stack.count = 0;
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(numbers); is_sound && pd_json_next_item(&items, &item);) {
        int64_t frame;
        is_sound = pd_json_integer(item, &frame) && (uint64_t)frame < dhat->table.count;
        if (is_sound && frame) {
            PD_PUSH(dhat->stack, dhat->table.items[frame]);
        }
    }
    return is_sound || pd_reading_fail_file(dhat->reading, "pps[%zu].fs: expected a list of indices into ftbl", index);
}

/* This is a guess, because DHAT does not mark the stacks that --num-callers truncated. */
static bool seems_cut(const struct dhat *dhat) {
    static const char *const STARTS[] = {"main",   "(below main)", "_start",   "clone",
                                         "clone3", "start_thread", "[unknown]"};
    if (dhat->stack.count < DEFAULT_NUM_CALLERS) {
        return false;
    }
    struct pd_text outermost =
        pd_profile_function_text(dhat->reading->profile, PD_LAST(dhat->stack).frame.function).name;
    bool is_whole = false;
    for (size_t i = 0; i < PD_COUNT_OF(STARTS); i++) {
        is_whole |= pd_text_is(outermost, STARTS[i]);
    }
    return !is_whole;
}

static void warn_of_cut_stacks(const struct dhat *dhat) {
    double total = pd_metric_total(dhat->reading->profile->metrics.items);
    if (dhat->cut_cost > total / 2) {
        pd_reading_warn(dhat->reading, PD_WARNING_BROKEN_STACKS, 0,
                        "%.0f%% of the cost lacks its outer callers, so total costs and call paths are wrong, though "
                        "self costs are right; record with a higher --num-callers, such as 100",
                        100 * dhat->cut_cost / total);
    }
}

static bool read_program_point(struct dhat *dhat, struct pd_json point, size_t index) {
    struct pd_profile *profile = dhat->reading->profile;
    struct pd_value values[PD_COUNT_OF(COST_FIELDS)] = {0};
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        values[metric].metric = metric;
        if (!pd_json_number(pd_json_get(point, dhat->keys[metric]), &values[metric].cost) || values[metric].cost < 0) {
            return pd_reading_fail_file(dhat->reading, "pps[%zu].%s: expected a count", index, dhat->keys[metric]);
        }
    }
    if (!read_stack(dhat, pd_json_get(point, "fs"), index)) {
        return false;
    }
    dhat->cut_cost += seems_cut(dhat) ? values[0].cost : 0;
    pd_stack_id stack = pd_valgrind_stack(profile, &dhat->stack);
    pd_profile_add_sample(profile, (struct pd_new_sample){stack, dhat->context, values, profile->metrics.count});
    return true;
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    struct dhat dhat = {reading};
    struct pd_json points = pd_json_get(*document, "pps");
    bool done = read_header(&dhat, *document) && read_frame_table(&dhat, pd_json_get(*document, "ftbl")) &&
                (pd_json_type(points) == PD_JSON_ARRAY || pd_reading_fail_file(reading, "pps: expected a list"));
    struct pd_json_cursor items = pd_json_items(points);
    struct pd_json point;
    for (size_t index = 0; done && pd_json_next_item(&items, &point); index++) {
        done = read_program_point(&dhat, point, index);
    }
    if (done) {
        pd_drop_allocator_frames(reading->profile);
        pd_allow_for_threads(reading->profile);
        warn_of_cut_stacks(&dhat);
    }
    PD_RELEASE(dhat.table);
    PD_RELEASE(dhat.stack);
    return done;
}

static bool probe_json(const struct pd_json *document) {
    return pd_json_is_set(pd_json_get(*document, "dhatFileVersion"));
}

const struct pd_format pd_format_dhat = {
    .name = "dhat", .has_parameters = true, .probe_json = probe_json, .read_json = read_json};
