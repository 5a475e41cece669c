/* Profiler.Profile of the Chrome DevTools Protocol:
 *
 *     {"nodes": [{"id": 1, "callFrame": {"functionName": "f", "url": "a.js", "lineNumber": 0}, "children": [2]}, ...],
 *      "startTime": 100, "endTime": 900, "samples": [2, 2, 1], "timeDeltas": [10, 250, 250]}
 *
 * In a trace, nodes name their `parent` instead. The older layout nests them under `head`, with the call frame's fields
 * in the node, gives the samples `timestamps`, and has its start and end in seconds. */
#include "read/v8_profile.h"

static const char *const NODE_KEYS[] = {"id", "callFrame", "hitCount", "children", "parent"};
enum { ID, CALL_FRAME, HIT_COUNT, CHILDREN, PARENT, NODE_KEY_COUNT };

static const char *const FRAME_KEYS[] = {"functionName", "scriptId", "url", "lineNumber", "columnNumber"};
enum { NAME, SCRIPT, URL, LINE, COLUMN, FRAME_KEY_COUNT };

static pd_id row_of(const struct pd_v8_profile *v8, int64_t id) {
    uint64_t number = (uint64_t)id;
    return number < v8->small_id_rows.count && v8->small_id_rows.items[number]
               ? v8->small_id_rows.items[number] - 1
               : pd_table_find(&v8->other_id_rows, pd_key_of_number(number, 0));
}

static void set_row(struct pd_v8_profile *v8, int64_t id, pd_id row) {
    uint64_t number = (uint64_t)id;
    if (number / 4 <= row) {
        PD_EXTEND(v8->small_id_rows, number + 1);
        v8->small_id_rows.items[number] = row + 1;
    } else {
        pd_table_set(&v8->other_id_rows, pd_key_of_number(number, 0), row);
    }
}

/* From 1, or 0 if unknown. */
static uint32_t position(struct pd_json number, int first) {
    int64_t value;
    return pd_json_integer(number, &value) && value >= first && value < UINT32_MAX ? (uint32_t)(value - first + 1) : 0;
}

static pd_id frame_of(struct pd_v8_profile *v8, const struct pd_json *fields, int first_position) {
    struct pd_function_text function = {.name = pd_json_text(fields[NAME]), .file = pd_json_text(fields[URL])};
    if (pd_text_is(function.name, "(root)")) {
        return PD_NONE;
    }
    if (!function.name.size) {
        function.name = pd_text_of("(anonymous)");
    }
    function.line = position(fields[LINE], first_position);
    function.variant = position(fields[COLUMN], first_position);
    /* Most nodes repeat a function. This cache finds it with one look-up, where the profile would need four. */
    struct pd_key name = pd_key_of_text(function.name);
    struct pd_key file = pd_key_of_text(function.file);
    uint64_t parts[] = {name.low, file.low, (uint64_t)name.high << 32 | file.high,
                        (uint64_t)function.line << 32 | function.variant};
    struct pd_key key = pd_key_of_bytes(parts, sizeof parts);
    pd_id frame = pd_table_find(&v8->frame_of_function, key);
    if (frame == PD_NONE) {
        frame = pd_profile_plain_frame(v8->reading->profile, pd_profile_function(v8->reading->profile, function));
        pd_table_set(&v8->frame_of_function, key, frame);
    }
    return frame;
}

static bool refuse_node(struct pd_v8_profile *v8, size_t row, const char *expected) {
    return pd_reading_fail_file(v8->reading, "nodes[%zu]: expected %s", row, expected);
}

static void add_lines(struct pd_line_shares *lines, struct pd_json position_ticks) {
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(position_ticks); pd_json_next_item(&items, &item);) {
        int64_t line;
        double ticks;
        if (pd_json_integer(pd_json_get(item, "line"), &line) && pd_json_number(pd_json_get(item, "ticks"), &ticks)) {
            pd_line_shares_add(lines, line, ticks);
        }
    }
    pd_line_shares_end_row(lines);
}

static bool refuse_id(struct pd_v8_profile *v8, size_t row) {
    return refuse_node(v8, row, "an id that is a whole number and unique");
}

static bool find_frame(struct pd_v8_profile *v8, struct pd_json node, struct pd_json call_frame, pd_frame_id *frame) {
    struct pd_json fields[FRAME_KEY_COUNT];
    bool has_call_frame = pd_json_is_set(call_frame);
    pd_json_pick(has_call_frame ? call_frame : node, FRAME_KEYS, FRAME_KEY_COUNT, fields);
    if (pd_json_type(fields[NAME]) != PD_JSON_STRING) {
        return false;
    }
    *frame = frame_of(v8, fields, has_call_frame ? 0 : 1);
    return true;
}

bool pd_v8_frame_of_node(struct pd_v8_profile *v8, struct pd_json node, pd_frame_id *frame) {
    return find_frame(v8, node, pd_json_get(node, NODE_KEYS[CALL_FRAME]), frame);
}

struct pd_json pd_v8_unwrapped(struct pd_json document) {
    struct pd_json inner = pd_json_get(document, "profile");
    return pd_json_type(inner) == PD_JSON_OBJECT ? inner : document;
}

static bool add_row(struct pd_v8_profile *v8, struct pd_json node, const struct pd_json *fields, pd_id parent) {
    pd_frame_id frame;
    if (!find_frame(v8, node, fields[CALL_FRAME], &frame)) {
        return refuse_node(v8, v8->nodes.rows.count, "a functionName");
    }
    pd_stack_table_add(&v8->nodes, parent, frame);
    double hit_count = 0;
    pd_json_number(fields[HIT_COUNT], &hit_count);
    PD_PUSH(v8->hit_counts, hit_count);
    if (v8->reading->profile->detail.lines) {
        add_lines(&v8->lines, pd_json_get(node, "positionTicks"));
    }
    return true;
}

static bool add_listed_node(struct pd_v8_profile *v8, struct pd_json node) {
    size_t row = v8->nodes.rows.count;
    struct pd_json fields[NODE_KEY_COUNT];
    pd_json_pick(node, NODE_KEYS, NODE_KEY_COUNT, fields);
    int64_t id;
    if (!pd_json_integer(fields[ID], &id) || row_of(v8, id) != PD_NONE) {
        return refuse_id(v8, row);
    }
    if (!add_row(v8, node, fields, PD_NONE)) {
        return false;
    }
    set_row(v8, id, row);
    int64_t other;
    if (pd_json_is_set(fields[PARENT])) {
        if (!pd_json_integer(fields[PARENT], &other)) {
            return refuse_node(v8, row, "a node's id as the parent");
        }
        PD_PUSH(v8->links, (struct pd_v8_link){other, id});
    }
    struct pd_json_cursor children = pd_json_items(fields[CHILDREN]);
    for (struct pd_json child; pd_json_next_item(&children, &child);) {
        if (!pd_json_integer(child, &other)) {
            return refuse_node(v8, row, "an id for each child");
        }
        PD_PUSH(v8->links, (struct pd_v8_link){id, other});
    }
    return true;
}

/* The nesting gives the parents, so ids are needed only for samples. Converters give the root the id of its first
 * child. */
static bool add_nested_node(struct pd_v8_profile *v8, struct pd_json node, pd_id parent, bool has_samples) {
    size_t row = v8->nodes.rows.count;
    struct pd_json fields[NODE_KEY_COUNT];
    pd_json_pick(node, NODE_KEYS, NODE_KEY_COUNT, fields);
    int64_t id;
    if (has_samples && pd_json_integer(fields[ID], &id)) {
        pd_id earlier = row_of(v8, id);
        if (earlier != PD_NONE && earlier != 0) {
            return refuse_id(v8, row);
        }
        set_row(v8, id, row);
    }
    return add_row(v8, node, fields, parent);
}

struct open_node {
    pd_id row;
    struct pd_json_cursor children;
};

static bool add_nested_nodes(struct pd_v8_profile *v8, struct pd_json head, struct pd_json samples) {
    struct pd_json_cursor items = pd_json_items(samples);
    bool has_samples = pd_json_next_item(&items, &(struct pd_json){0});
    PD_ARRAY(struct open_node) open = {0};
    bool done = true;
    for (struct pd_json node = head;
         (done = add_nested_node(v8, node, open.count ? PD_LAST(open).row : PD_NONE, has_samples));) {
        PD_PUSH(open,
                (struct open_node){(pd_id)v8->nodes.rows.count - 1, pd_json_items(pd_json_get(node, "children"))});
        while (open.count && !pd_json_next_item(&PD_LAST(open).children, &node)) {
            open.count--;
        }
        if (!open.count) {
            break;
        }
    }
    PD_RELEASE(open);
    return done;
}

static bool add_samples(struct pd_v8_profile *v8, struct pd_json samples, struct pd_json times, bool are_deltas) {
    bool has_times = pd_json_is_set(times);
    struct pd_json_cursor next_time = pd_json_items(times);
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(samples); pd_json_next_item(&items, &item);) {
        int64_t node;
        double time = 0;
        if (!pd_json_integer(item, &node)) {
            return pd_reading_fail_file(v8->reading, "samples[%zu]: expected a node's id", v8->samples.count);
        }
        if (has_times && !(pd_json_next_item(&next_time, &item) && pd_json_number(item, &time))) {
            return pd_reading_fail_file(v8->reading, "%s[%zu]: expected a number for each sample",
                                        are_deltas ? "timeDeltas" : "timestamps", v8->samples.count);
        }
        v8->lacks_times |= !has_times;
        v8->clock_us = are_deltas ? v8->clock_us + time : time;
        PD_PUSH(v8->samples, (struct pd_v8_sample){node, v8->clock_us});
    }
    /* One extra time may be the end of the profile. More than one means that samples are missing, and their time would
     * be charged to the last sample. */
    size_t spare = 0;
    while (pd_json_next_item(&next_time, &item)) {
        spare++;
    }
    return spare <= 1 || !v8->samples.count ||
           pd_reading_fail_file(v8->reading, "%s: expected as many as there are samples (%zu), found %zu",
                                are_deltas ? "timeDeltas" : "timestamps", v8->samples.count, v8->samples.count + spare);
}

bool pd_v8_add_chunk(struct pd_v8_profile *v8, struct pd_json chunk, struct pd_json time_deltas) {
    struct pd_json node;
    for (struct pd_json_cursor nodes = pd_json_items(pd_json_get(chunk, "nodes")); pd_json_next_item(&nodes, &node);) {
        if (!add_listed_node(v8, node)) {
            return false;
        }
    }
    return add_samples(v8, pd_json_get(chunk, "samples"), time_deltas, true);
}

bool pd_v8_add_whole(struct pd_v8_profile *v8, struct pd_json document) {
    struct pd_json head = pd_json_get(document, "head");
    pd_json_number(pd_json_get(document, "endTime"), &v8->end_us);
    if (pd_json_is_set(head)) {
        v8->end_us *= 1e6;
        struct pd_json samples = pd_json_get(document, "samples");
        return add_nested_nodes(v8, head, samples) &&
               add_samples(v8, samples, pd_json_get(document, "timestamps"), false);
    }
    /* Without the start, the end says nothing about the last sample. */
    if (!pd_json_number(pd_json_get(document, "startTime"), &v8->clock_us)) {
        v8->end_us = 0;
    } else {
        pd_profile_cover(v8->reading->profile, round(v8->clock_us * 1000));
        pd_profile_cover(v8->reading->profile, round(fmax(v8->clock_us, v8->end_us) * 1000));
    }
    return pd_v8_add_chunk(v8, document, pd_json_get(document, "timeDeltas"));
}

static bool allow_missing_node(struct pd_v8_profile *v8, const char *list, size_t index, int64_t id) {
    if (!v8->may_lack_nodes) {
        return pd_reading_fail_file(v8->reading, "%s[%zu]: expected a node with the id %lld", list, index,
                                    (long long)id);
    }
    pd_reading_warn(v8->reading, PD_WARNING_DAMAGED, 0,
                    "part of a JavaScript profile is missing, such as node %lld; some stacks are incomplete",
                    (long long)id);
    return true;
}

static bool link_nodes(struct pd_v8_profile *v8) {
    PD_EACH (link, v8->links) {
        pd_id parent = row_of(v8, link->parent);
        pd_id child = row_of(v8, link->child);
        if (parent == PD_NONE || child == PD_NONE) {
            bool lacks_parent = parent == PD_NONE;
            if (!allow_missing_node(v8, "nodes", lacks_parent ? child : parent,
                                    lacks_parent ? link->parent : link->child)) {
                return false;
            }
            continue;
        }
        pd_id *known = &v8->nodes.rows.items[child].parent;
        if (*known != PD_NONE && *known != parent) {
            return refuse_node(v8, child, "one parent, found several");
        }
        *known = parent;
    }
    return true;
}

static bool find_stack(struct pd_v8_profile *v8, pd_id row, pd_id *stack) {
    *stack = pd_stack_table_resolve(&v8->nodes, row, v8->reading->profile);
    return *stack != PD_NONE || refuse_node(v8, row, "parents that lead to the root, found a circle");
}

static pd_id count_metric(struct pd_profile *profile) {
    return pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
}

/* For a profile without a list of samples. If there is such a list, the hit counts are unreliable. */
static bool charge_hit_counts(struct pd_v8_profile *v8) {
    struct pd_profile *profile = v8->reading->profile;
    for (pd_id row = 0; row < v8->hit_counts.count; row++) {
        pd_id stack;
        if (v8->hit_counts.items[row] <= 0) {
            continue;
        }
        if (!find_stack(v8, row, &stack)) {
            return false;
        }
        pd_profile_add_sample(
            profile,
            (struct pd_new_sample){stack, v8->thread, PD_VALUES({count_metric(profile), v8->hit_counts.items[row]})});
    }
    return true;
}

static int compare_times(const void *a, const void *b, void *samples) {
    pd_id first = *(const pd_id *)a;
    pd_id second = *(const pd_id *)b;
    const struct pd_v8_sample *all = samples;
    int order = PD_ORDER(all[first].time_us, all[second].time_us);
    return order ? order : PD_ORDER(first, second);
}

/* How long each sample lasts, in nanoseconds: until the next in time, since V8 writes some out of order. */
static double *find_durations(const struct pd_v8_profile *v8) {
    const struct pd_v8_sample *samples = v8->samples.items;
    size_t count = v8->samples.count;
    pd_id *by_time = PD_NEW(pd_id, count);
    bool is_sorted = true;
    for (pd_id i = 0; i < count; i++) {
        by_time[i] = i;
        is_sorted &= !i || samples[i - 1].time_us <= samples[i].time_us;
    }
    if (!is_sorted) {
        pd_sort(by_time, count, sizeof *by_time, compare_times, samples);
    }
    double *durations = PD_NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        double end = i + 1 < count ? samples[by_time[i + 1]].time_us : v8->end_us;
        durations[by_time[i]] = fmax(0, round((end - samples[by_time[i]].time_us) * 1000));
    }
    free(by_time);
    return durations;
}

static bool charge_samples(struct pd_v8_profile *v8, const double *durations) {
    struct pd_profile *profile = v8->reading->profile;
    bool has_time = false;
    for (size_t i = 0; i < v8->samples.count && !v8->lacks_times; i++) {
        has_time |= durations[i] > 0;
    }
    pd_id time = PD_NONE;
    if (has_time) {
        time = pd_profile_metric(profile, pd_text_of(v8->time_metric), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
        profile->metrics.items[time].sample_count += (double)v8->samples.count;
        profile->default_metric = time;
    }
    pd_id count = count_metric(profile);
    for (size_t i = 0; i < v8->samples.count; i++) {
        int64_t node = v8->samples.items[i].node;
        pd_id row = row_of(v8, node);
        pd_id stack;
        if ((row == PD_NONE && !allow_missing_node(v8, "samples", i, node)) || !find_stack(v8, row, &stack)) {
            return false;
        }
        stack = pd_line_shares_deal(&v8->lines, row, stack, profile);
        struct pd_value values[] = {{count, 1}, {time, durations[i]}};
        struct pd_new_sample sample = {stack, v8->thread, values, has_time ? 2 : 1};
        if (has_time) {
            pd_new_sample_set_time(&sample, round(v8->samples.items[i].time_us * 1000), durations[i]);
        }
        pd_profile_add_sample(profile, sample);
    }
    return true;
}

bool pd_v8_charge(struct pd_v8_profile *v8) {
    if (!link_nodes(v8)) {
        return false;
    }
    if (!v8->samples.count) {
        return charge_hit_counts(v8);
    }
    double *durations = find_durations(v8);
    bool done = charge_samples(v8, durations);
    free(durations);
    return done;
}

void pd_v8_release(struct pd_v8_profile *v8) {
    pd_stack_table_release(&v8->nodes);
    PD_RELEASE(v8->small_id_rows);
    pd_table_release(&v8->other_id_rows);
    pd_table_release(&v8->frame_of_function);
    PD_RELEASE(v8->hit_counts);
    pd_line_shares_release(&v8->lines);
    PD_RELEASE(v8->links);
    PD_RELEASE(v8->samples);
}
