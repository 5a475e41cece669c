/* Each entry holds the inclusive figures of an edge, or of a root (extension/xhprof.c in longxinH/xhprof):
 *
 *     "main()":        {"ct": 1, "wt": 900}
 *     "main()==>fib":  {"ct": 1, "wt": 700}
 *     "fib==>fib@1":   {"ct": 2, "wt": 500}      @N: the function is on the stack N times already
 *
 * The sampling mode maps a time to a whole stack instead: "1700000000.100000": "main()==>a==>b". */
#include "formats/xhprof/entries.h"

#include "base/number.h"
#include "model/graph.h"

#define ARROW "==>"

/* XHGui's MongoDB saver turns the dots in keys into underscores. */
static const char *const FIELDS[] = {"ct",     "wt",     "cpu",    "mu",     "pmu",    "ut",    "st",
                                     "mem.na", "mem.nf", "mem.aa", "mem_na", "mem_nf", "mem_aa"};
enum { CALLS_FIELD, WALL_FIELD, FIELD_COUNT = PD_COUNT_OF(FIELDS) };

static const struct {
    const char *name;
    enum pd_unit unit;
} METRICS[FIELD_COUNT] = {
    {NULL},
    {"wt", PD_UNIT_NANOSECONDS},
    {"cpu", PD_UNIT_NANOSECONDS},
    {"mu", PD_UNIT_BYTES},
    {"pmu", PD_UNIT_BYTES},
    {"ut", PD_UNIT_NANOSECONDS},
    {"st", PD_UNIT_NANOSECONDS},
    {"mem.na", PD_UNIT_COUNT},
    {"mem.nf", PD_UNIT_COUNT},
    {"mem.aa", PD_UNIT_BYTES},
    {"mem.na", PD_UNIT_COUNT},
    {"mem.nf", PD_UNIT_COUNT},
    {"mem.aa", PD_UNIT_BYTES},
};

struct figures {
    double calls;
    size_t count;
    pd_id metrics[FIELD_COUNT];
    double costs[FIELD_COUNT];
};

/* One side of an arrow. */
struct call_end {
    struct pd_text name; /* without `@N`; empty for the caller of a root */
    struct pd_key key;
    uint32_t depth;
    pd_id vertex; /* PD_NONE for the caller of a root */
};

struct entry {
    struct call_end caller;
    struct call_end callee;
    struct figures figures;
};

enum { TRACKED_DEPTHS = 2, BATCH_SIZE = 16 };

/* The callers of a function at its first recursion depths: those of `f`, and those of `f@1`. */
struct callers {
    bool is_called;
    bool has_any[TRACKED_DEPTHS];
    bool has_several[TRACKED_DEPTHS];
    pd_id last[TRACKED_DEPTHS];
};

/* An entry such as `f@1==>g@1`, whose caller and callee are both recursive calls. Its cost may already be included in
 * another entry for the same edge. */
struct inner_entry {
    pd_id edge;
    uint32_t callee_depth;
    struct figures figures;
};

struct builder {
    struct pd_reading *reading;
    struct pd_profile *profile;
    pd_id metrics[FIELD_COUNT];
    struct pd_table vertex_of_name;
    PD_ARRAY(struct callers) callers; /* by vertex */
    PD_ARRAY(struct inner_entry) inner_entries;
    struct entry batch[BATCH_SIZE]; /* entries that were read but not yet added */
    size_t batch_count;
};

static bool is_sample(struct pd_text key, struct pd_json value) {
    double time;
    return pd_json_text(value).size && pd_parse_number(key, &time);
}

bool pd_is_xhprof_map(struct pd_json map) {
    struct pd_text key;
    struct pd_json value;
    for (struct pd_json_cursor entries = pd_json_members(map); pd_json_next_member(&entries, &key, &value);) {
        if (pd_text_is(key, "main()") || pd_text_contains(key, ARROW) ||
            (pd_json_is_set(pd_json_get(value, "ct")) && pd_json_is_set(pd_json_get(value, "wt"))) ||
            (is_sample(key, value) && pd_text_starts(pd_json_text(value), "main()"))) {
            return true;
        }
    }
    return false;
}

static uint32_t take_depth(struct pd_text *name) {
    size_t digits = name->size;
    while (digits && pd_is_digit(name->data[digits - 1])) {
        digits--;
    }
    uint32_t depth;
    if (digits < 2 || name->data[digits - 1] != '@' || !pd_parse_u32(pd_text_after(*name, digits), &depth)) {
        return 0;
    }
    name->size = digits - 1;
    return depth;
}

static pd_id function_named(struct pd_profile *profile, struct pd_text name) {
    return pd_profile_function(profile, (struct pd_function_text){.name = name});
}

static void read_end(const struct builder *builder, struct pd_text name, struct call_end *end) {
    end->depth = take_depth(&name);
    end->name = name;
    end->key = pd_key_of_text(name);
    end->vertex = PD_NONE;
    pd_table_prefetch(&builder->vertex_of_name, end->key);
}

static void find_vertex(struct builder *builder, struct call_end *end) {
    if (!end->name.size) {
        return;
    }
    end->vertex = pd_table_intern(&builder->vertex_of_name, end->key, builder->callers.count);
    if (end->vertex == builder->callers.count) {
        pd_graph_vertex(builder->profile, function_named(builder->profile, end->name), PD_EMPTY_CONTEXT);
        PD_PUSH(builder->callers, (struct callers){0});
    }
}

/* MongoDB's Extended JSON wraps numbers, as in {"$numberLong": "5"}. */
static bool read_number(struct pd_json value, double *number) {
    if (pd_json_number(value, number)) {
        return true;
    }
    struct pd_json_cursor members = pd_json_members(value);
    struct pd_text key;
    if (pd_json_next_member(&members, &key, &value) && !pd_text_starts(key, "$number")) {
        return false;
    }
    return pd_parse_number(pd_json_text(value), number);
}

static bool refuse(struct builder *builder, struct pd_text key, const char *expected, const char *field) {
    return pd_reading_fail_file(builder->reading, "run %zu, entry '%.*s': expected %s%s",
                                builder->reading->runs.count + 1, PD_SHOW(key), expected, field);
}

static bool read_figures(struct builder *builder, struct pd_text key, struct pd_json entry, struct figures *figures) {
    struct pd_json values[FIELD_COUNT];
    pd_json_pick(entry, FIELDS, FIELD_COUNT, values);
    figures->calls = PD_UNKNOWN;
    figures->count = 0;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        double number;
        if (!pd_json_is_set(values[field])) {
            continue;
        }
        if (!read_number(values[field], &number) || (field == CALLS_FIELD && number < 0)) {
            return refuse(builder, key, field == CALLS_FIELD ? "a count for " : "a number for ", FIELDS[field]);
        }
        if (field == CALLS_FIELD) {
            figures->calls = number;
            continue;
        }
        enum pd_unit unit = METRICS[field].unit;
        if (builder->metrics[field] == PD_NONE) {
            builder->metrics[field] =
                pd_profile_metric(builder->profile, pd_text_of(METRICS[field].name), unit, PD_KIND_TRACED);
        }
        figures->metrics[figures->count] = builder->metrics[field];
        figures->costs[figures->count++] = unit == PD_UNIT_NANOSECONDS ? pd_tidy(number * 1000) : number;
    }
    return true;
}

static void note_caller(struct callers *callers, uint32_t depth, pd_id caller) {
    callers->is_called = true;
    if (depth < TRACKED_DEPTHS) {
        callers->has_several[depth] |= callers->has_any[depth] && callers->last[depth] != caller;
        callers->has_any[depth] = true;
        callers->last[depth] = caller;
    }
}

static void add_edge(struct builder *builder, const struct entry *entry) {
    struct call_end caller = entry->caller;
    struct call_end callee = entry->callee;
    const struct figures *figures = &entry->figures;
    struct pd_profile *profile = builder->profile;
    pd_id edge = pd_graph_edge(profile, caller.vertex, callee.vertex);
    bool is_inner = caller.depth && callee.depth;
    pd_graph_add_edge_calls(profile, edge, figures->calls);
    for (size_t i = 0; i < figures->count; i++) {
        double cost = figures->costs[i];
        pd_graph_add_self(profile, caller.vertex, figures->metrics[i], -cost);
        pd_graph_add_edge_cost(profile, edge, figures->metrics[i],
                               (struct pd_edge_cost){PD_UNKNOWN, is_inner ? 0 : cost, callee.depth ? 0 : cost});
    }
    if (is_inner) {
        PD_PUSH(builder->inner_entries, (struct inner_entry){edge, callee.depth, *figures});
    }
}

static void add_entry(struct builder *builder, const struct entry *entry) {
    const struct figures *figures = &entry->figures;
    pd_id callee = entry->callee.vertex;
    note_caller(&builder->callers.items[callee], entry->callee.depth, entry->caller.vertex);
    pd_graph_add_calls(builder->profile, callee, figures->calls);
    for (size_t i = 0; i < figures->count; i++) {
        pd_graph_add_self(builder->profile, callee, figures->metrics[i], figures->costs[i]);
        pd_graph_add_total(builder->profile, callee, figures->metrics[i], entry->callee.depth ? 0 : figures->costs[i]);
    }
    if (entry->caller.vertex != PD_NONE) {
        add_edge(builder, entry);
    }
}

/* Most look-ups here are cache misses. Each step is done for the whole batch, so that those misses overlap. */
static void add_batch(struct builder *builder) {
    struct entry *end = builder->batch + builder->batch_count;
    for (struct entry *entry = builder->batch; entry < end; entry++) {
        find_vertex(builder, &entry->caller);
        find_vertex(builder, &entry->callee);
    }
    for (const struct entry *entry = builder->batch; entry < end; entry++) {
        __builtin_prefetch(&builder->callers.items[entry->callee.vertex]);
        pd_graph_prefetch_vertex(builder->profile, entry->callee.vertex);
        if (entry->caller.vertex != PD_NONE) {
            pd_graph_prefetch_vertex(builder->profile, entry->caller.vertex);
            pd_graph_prefetch_edge(builder->profile, entry->caller.vertex, entry->callee.vertex);
        }
    }
    for (const struct entry *entry = builder->batch; entry < end; entry++) {
        add_entry(builder, entry);
    }
    builder->batch_count = 0;
}

static bool read_entry(struct builder *builder, struct pd_text key, struct pd_json value) {
    struct entry *entry = &builder->batch[builder->batch_count];
    if (pd_json_type(value) == PD_JSON_NUMBER || pd_json_text(value).size) {
        return refuse(builder, key, "an object of figures", "");
    }
    if (!read_figures(builder, key, value, &entry->figures)) {
        return false;
    }
    if (!entry->figures.count && isnan(entry->figures.calls)) {
        return true; /* XHGui stores "", null, false and {} too */
    }
    struct pd_text caller_name = {0};
    struct pd_text callee_name = key;
    pd_text_split(key, ARROW, &caller_name, &callee_name);
    if (!callee_name.size) {
        return refuse(builder, key, "a function's name", "");
    }
    read_end(builder, caller_name, &entry->caller);
    read_end(builder, callee_name, &entry->callee);
    if (++builder->batch_count == BATCH_SIZE) {
        add_batch(builder);
    }
    return true;
}

static bool has_one_caller(const struct callers *callers, uint32_t depth) {
    return callers->has_any[depth] && !callers->has_several[depth];
}

/* An edge's total counts nested calls once. If the callee's outer call must have come along the same edge, an inner
 * entry adds nothing to the total. If that call cannot have come along it, the entry adds its cost. Otherwise the total
 * is unknown. */
static void settle_inner_entries(struct builder *builder) {
    PD_EACH (entry, builder->inner_entries) {
        struct pd_edge edge = builder->profile->edges.items[entry->edge];
        const struct callers *callers = &builder->callers.items[edge.callee];
        bool is_nested = false;
        for (uint32_t depth = 0; depth < TRACKED_DEPTHS && depth < entry->callee_depth; depth++) {
            is_nested |= has_one_caller(callers, depth) && callers->last[depth] == edge.caller;
        }
        bool is_outermost = entry->callee_depth == 1 && (has_one_caller(callers, 0) || edge.caller == edge.callee);
        for (size_t i = 0; i < entry->figures.count && !is_nested; i++) {
            struct pd_edge_cost cost = {.total = is_outermost ? entry->figures.costs[i] : PD_UNKNOWN};
            pd_graph_add_edge_cost(builder->profile, entry->edge, entry->figures.metrics[i], cost);
        }
    }
}

/* A function that calls others but is never called has no cost of its own in the file. Its self cost would be minus its
 * callees' cost, and would cancel them in the overall total. So it is set to 0. */
static void settle_uncalled_callers(struct builder *builder) {
    struct pd_profile *profile = builder->profile;
    for (pd_id vertex = 0; vertex < builder->callers.count; vertex++) {
        if (builder->callers.items[vertex].is_called) {
            continue;
        }
        struct pd_vertex caller = profile->vertices.items[vertex];
        pd_reading_warn(builder->reading, PD_WARNING_DAMAGED, 0,
                        "'%.*s' calls others but has no entry of its own, so its self cost is taken as 0",
                        PD_SHOW(pd_profile_function_text(profile, caller.function).name));
        for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
            double callees = -pd_metric_sample_cost(&profile->metrics.items[metric], caller.sample);
            pd_graph_add_self(profile, vertex, metric, callees);
            pd_graph_add_total(profile, vertex, metric, callees);
        }
    }
}

static bool add_sample(struct builder *builder, struct pd_text key, struct pd_json value) {
    struct pd_profile *profile = builder->profile;
    if (!is_sample(key, value)) {
        return refuse(builder, key, "a time and a stack, as in the first entry", "");
    }
    pd_id stack = PD_ROOT;
    for (struct pd_text rest = pd_json_text(value); rest.size;) {
        struct pd_text name = rest;
        if (!pd_text_split(rest, ARROW, &name, &rest)) {
            rest.size = 0;
        }
        take_depth(&name);
        stack = pd_stacks_push(&profile->stacks, stack, pd_profile_plain_frame(profile, function_named(profile, name)));
    }
    pd_id metric = pd_profile_metric(profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED);
    pd_profile_add_sample(profile, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, PD_VALUES({metric, 1})});
    return true;
}

bool pd_read_xhprof_map(struct pd_reading *reading, struct pd_json map) {
    struct builder builder = {reading, reading->profile};
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        builder.metrics[field] = PD_NONE;
    }
    struct pd_text key;
    struct pd_json value;
    struct pd_json_cursor entries = pd_json_members(map);
    bool is_sampled = pd_json_next_member(&entries, &key, &value) && is_sample(key, value);
    bool done = true;
    pd_graph_reserve_edges(builder.profile, is_sampled ? 0 : pd_json_member_estimate(map));
    for (entries = pd_json_members(map); done && pd_json_next_member(&entries, &key, &value);) {
        done = is_sampled ? add_sample(&builder, key, value) : read_entry(&builder, key, value);
    }
    add_batch(&builder);
    settle_inner_entries(&builder);
    settle_uncalled_callers(&builder);
    builder.profile->default_metric = builder.metrics[WALL_FIELD];
    pd_table_release(&builder.vertex_of_name);
    PD_RELEASE(builder.callers);
    PD_RELEASE(builder.inner_entries);
    return done;
}
