/* The Firefox Profiler's raw and processed formats, which samply writes too (docs-developer/CHANGELOG-formats.md in
 * firefox-devtools/profiler). Each of `threads` has `samples`, which name rows of `stackTable`, which name a frame and
 * a parent row. From processed version 60 those tables appear only once, in `shared`. Raw files nest further
 * `processes`. */
#include "base/number.h"
#include "formats/firefox/frames.h"
#include "read/stack_table.h"

static const struct weight_type {
    const char *name;
    const char *metric;
    enum pd_unit unit;
    enum pd_kind kind;
    double factor;
} WEIGHT_TYPES[] = {
    {"samples", "samples", PD_UNIT_COUNT, PD_KIND_SAMPLED, 1},
    {"tracing-ms", "time", PD_UNIT_NANOSECONDS, PD_KIND_TRACED, 1e6},
    {"bytes", "bytes", PD_UNIT_BYTES, PD_KIND_TRACED, 1},
};

struct process {
    struct pd_reading *reading;
    struct pd_firefox_shared shared;
    struct pd_stack_table shared_stacks;
    double interval_ms;
    double start_ms; /* the origin of its times, relative to the outermost process's start */
    pd_buffer place; /* of the tables being read, for errors */
};

/* Firefox's developer tools used to wrap the profile in an object of their own. */
static struct pd_json unwrapped(struct pd_json document) {
    return pd_json_is_set(pd_json_get(document, "threads")) ? document : pd_json_get(document, "profile");
}

static bool probe_json(const struct pd_json *document) {
    struct pd_json profile = unwrapped(*document);
    return pd_json_type(pd_json_get(profile, "meta")) == PD_JSON_OBJECT &&
           pd_json_type(pd_json_get(profile, "threads")) == PD_JSON_ARRAY;
}

static bool refuse(struct process *process, const char *table, size_t row, const char *expected) {
    return pd_reading_fail_file(process->reading, "%s.%s[%zu]: expected %s", pd_buffer_string(&process->place), table,
                                row, expected);
}

/* Processed version 66 replaced `prefix` by `prefixOffset`, the distance back to the parent, or 0. */
static bool read_stacks(struct process *process, struct pd_json owner, struct pd_stack_table *stacks) {
    struct pd_json table = pd_json_get(owner, "stackTable");
    pd_json_column frame_rows = pd_firefox_column(table, "frame");
    bool has_offsets = pd_json_is_set(pd_json_get(table, "prefixOffset"));
    pd_json_column prefixes = pd_firefox_column(table, has_offsets ? "prefixOffset" : "prefix");
    pd_ids frames = {0};
    bool done =
        pd_firefox_read_frames(process->reading, &process->shared, owner, pd_buffer_string(&process->place), &frames);
    for (size_t row = 0; row < frame_rows.count && done; row++) {
        struct pd_json prefix = pd_firefox_cell(&prefixes, row);
        pd_id parent = pd_firefox_index(prefix, has_offsets ? row + 1 : frame_rows.count);
        pd_id frame = pd_firefox_index(frame_rows.items[row], frames.count);
        if (frame == PD_NONE) {
            done = refuse(process, "stackTable", row, "a row of frameTable");
        } else if (row >= prefixes.count || (parent == PD_NONE && pd_json_is_set(prefix))) {
            done = refuse(process, "stackTable", row, "a prefix within stackTable");
        } else if (has_offsets && parent != PD_NONE) {
            pd_stack_table_add(stacks, parent ? (pd_id)row - parent : PD_NONE, frames.items[frame]);
        } else {
            pd_stack_table_add(stacks, parent, frames.items[frame]);
        }
    }
    PD_RELEASE(frames);
    PD_RELEASE(prefixes);
    PD_RELEASE(frame_rows);
    return done;
}

/* The caller frees it. */
static char *text_of_id(struct pd_json id) {
    int64_t number;
    return pd_json_integer(id, &number) ? pd_format("%lld", (long long)number) : pd_text_copy(pd_json_text(id));
}

static pd_id thread_of(struct pd_profile *profile, struct pd_json thread) {
    char *tid = text_of_id(pd_json_get(thread, "tid"));
    char *pid = text_of_id(pd_json_get(thread, "pid"));
    struct pd_text process = pd_json_text(pd_json_get(thread, "processName"));
    process = process.size ? process : pd_json_text(pd_json_get(thread, "processType"));
    pd_id found = pd_profile_thread(profile, pd_json_text(pd_json_get(thread, "name")), pd_text_of(tid));
    found = pd_context_in_process(profile, found, process, pd_text_of(pid));
    free(tid);
    free(pid);
    return found;
}

static const struct weight_type *weight_type_of(struct pd_json samples) {
    struct pd_text name = pd_json_text(pd_json_get(samples, "weightType"));
    for (size_t i = 0; i < PD_COUNT_OF(WEIGHT_TYPES); i++) {
        if (!name.size || pd_text_is(name, WEIGHT_TYPES[i].name)) {
            return &WEIGHT_TYPES[i];
        }
    }
    return NULL;
}

static pd_id metric_of(struct process *process, const struct weight_type *type) {
    struct pd_profile *profile = process->reading->profile;
    pd_id id = pd_profile_metric(profile, pd_text_of(type->metric), type->unit, type->kind);
    struct pd_metric *metric = &profile->metrics.items[id];
    if (type->kind == PD_KIND_SAMPLED && metric->period == 0 && process->interval_ms >= 1e-6) {
        metric->period = round(process->interval_ms * 1e6);
        metric->counts_periods = true;
    }
    return id;
}

static bool read_samples(struct process *process, struct pd_json thread, struct pd_stack_table *stacks) {
    struct pd_profile *profile = process->reading->profile;
    struct pd_json table = pd_json_get(thread, "samples");
    const struct weight_type *type = weight_type_of(table);
    if (!type || !(pd_json_is_set(pd_json_get(table, "stack")) || pd_json_is_set(pd_json_get(table, "data")))) {
        return pd_reading_fail_file(
            process->reading,
            "%s.samples: expected a table of stacks, with a weightType of samples, tracing-ms or bytes",
            pd_buffer_string(&process->place));
    }
    pd_json_column rows = pd_firefox_column(table, "stack");
    pd_json_column weights = pd_firefox_column(table, "weight");
    bool has_deltas = pd_json_is_set(pd_json_get(table, "timeDeltas"));
    pd_json_column times = pd_firefox_column(table, has_deltas ? "timeDeltas" : "time");
    double now_ms = 0;
    pd_id metric = rows.count ? metric_of(process, type) : PD_NONE;
    pd_id thread_id = rows.count ? thread_of(profile, thread) : PD_EMPTY_CONTEXT;
    bool done = true;
    for (size_t i = 0; i < rows.count && done; i++) {
        pd_id row = pd_firefox_index(rows.items[i], stacks->rows.count);
        pd_id stack = pd_stack_table_resolve(stacks, row, profile);
        struct pd_json weight = pd_firefox_cell(&weights, i);
        double cost = 1;
        if (stack == PD_NONE || (row == PD_NONE && pd_json_is_set(rows.items[i]))) {
            done = refuse(process, "samples", i, "a row of stackTable whose prefixes lead to a root");
        } else if ((weights.count && i >= weights.count) ||
                   (pd_json_is_set(weight) && !pd_json_number(weight, &cost))) {
            done = refuse(process, "samples", i, "a number as the weight");
        } else {
            struct pd_new_sample sample = {stack, thread_id, PD_VALUES({metric, pd_tidy(cost * type->factor)})};
            double time_ms;
            if (pd_json_number(pd_firefox_cell(&times, i), &time_ms)) {
                now_ms = has_deltas ? now_ms + time_ms : time_ms;
                double length_ns = type->unit == PD_UNIT_NANOSECONDS ? round(fmax(0, cost) * type->factor) : 0;
                pd_new_sample_set_time(&sample, round((process->start_ms + now_ms) * 1e6), length_ns);
            }
            pd_profile_add_sample(profile, sample);
        }
    }
    PD_RELEASE(times);
    PD_RELEASE(weights);
    PD_RELEASE(rows);
    return done;
}

static bool read_thread(struct process *process, struct pd_json thread) {
    if (!pd_json_is_set(pd_json_get(thread, "stackTable"))) {
        return read_samples(process, thread, &process->shared_stacks);
    }
    struct pd_stack_table stacks = {0};
    bool done = read_stacks(process, thread, &stacks) && read_samples(process, thread, &stacks);
    pd_stack_table_release(&stacks);
    return done;
}

static double start_of(struct pd_json process, double otherwise) {
    double start_ms;
    return pd_json_number(pd_json_get(pd_json_get(process, "meta"), "startTime"), &start_ms) ? start_ms : otherwise;
}

/* `number` is 0 for the outermost process, which started at `origin_ms`. */
static bool read_process(struct pd_reading *reading, struct pd_json object, size_t number, double origin_ms) {
    if (pd_json_type(pd_json_get(object, "threads")) != PD_JSON_ARRAY) {
        return pd_reading_fail_file(reading, "processes[%zu]: expected an object with threads", number - 1);
    }
    struct pd_json shared = pd_json_get(object, "shared");
    struct process process = {reading,
                              {pd_firefox_column(shared, "stringArray"),
                               pd_firefox_column(pd_json_get(shared, "sources"), "filename"),
                               pd_firefox_column(object, "libs")}};
    pd_json_number(pd_json_get(pd_json_get(object, "meta"), "interval"), &process.interval_ms);
    process.start_ms = start_of(object, origin_ms) - origin_ms;
    pd_buffer_format(&process.place, "shared");
    bool done = read_stacks(&process, shared, &process.shared_stacks);
    struct pd_json_cursor threads = pd_json_items(pd_json_get(object, "threads"));
    struct pd_json thread;
    for (size_t i = 0; done && pd_json_next_item(&threads, &thread); i++) {
        process.place.count = 0;
        if (number) {
            pd_buffer_format(&process.place, "processes[%zu].", number - 1);
        }
        pd_buffer_format(&process.place, "threads[%zu]", i);
        done = read_thread(&process, thread);
    }
    PD_RELEASE(process.shared.strings);
    PD_RELEASE(process.shared.source_names);
    PD_RELEASE(process.shared.libraries);
    pd_stack_table_release(&process.shared_stacks);
    PD_RELEASE(process.place);
    return done;
}

/* Any profile has a few unresolved addresses, so warn only if they are most of its functions. */
static void warn_of_addresses(struct pd_reading *reading) {
    size_t count = 0;
    PD_EACH (function, reading->profile->functions) {
        struct pd_text name = pd_profile_text(reading->profile, function->name);
        count += pd_text_drop_prefix(&name, "0x") && pd_text_is_hex_digits(name);
    }
    if (count > reading->profile->functions.count / 2) {
        pd_reading_warn(reading, PD_WARNING_UNRESOLVED_ADDRESSES, 0,
                        "%zu functions are bare addresses, which differ between builds; for names, open the profile in "
                        "the Firefox Profiler (samply load FILE) and download it from there",
                        count);
    }
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    pd_json_column processes = {0};
    PD_PUSH(processes, unwrapped(*document));
    bool done = true;
    for (size_t i = 0; i < processes.count && done; i++) {
        done = read_process(reading, processes.items[i], i, start_of(processes.items[0], 0));
        struct pd_json_cursor children = pd_json_items(pd_json_get(processes.items[i], "processes"));
        for (struct pd_json child; pd_json_next_item(&children, &child);) {
            PD_PUSH(processes, child);
        }
    }
    PD_RELEASE(processes);
    warn_of_addresses(reading);
    return done;
}

const struct pd_format pd_format_firefox = {.name = "firefox", .probe_json = probe_json, .read_json = read_json};
