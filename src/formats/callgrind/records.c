#include "formats/callgrind/records.h"

#include "base/number.h"
#include "formats/callgrind/dialect.h"
#include "model/graph.h"
#include "read/frame_text.h"

#define SEVERAL (PD_NONE - 1)

enum { EDGES_AHEAD = 8 };

/* Cuts the marks `'2` and `'caller` off the name. Returns whether it had a recursion mark such as `'2`. */
static bool drop_marks(struct pd_text *name, enum pd_callgrind_producer producer) {
    struct pd_text before;
    struct pd_text mark;
    for (struct pd_text rest = *name; pd_text_split(rest, "'", &before, &rest);) {
        mark = rest;
        pd_text_split(rest, "'", &mark, NULL);
        bool is_depth = pd_text_is_digits(mark);
        /* In Rust's `Iter<'a>` and `&'a str`, the quote is part of the name. */
        bool ends_name = before.size && rest.size && !strchr("<& ", before.data[before.size - 1]);
        if (ends_name && (producer == PD_CALLGRIND_VALGRIND || (is_depth && mark.size == rest.size))) {
            *name = pd_text_between(name->data, pd_text_end(before));
            return is_depth;
        }
    }
    return false;
}

/* yappi writes `NAME FILE:LINE` and lsprof `NAME MODULE:LINE`. Only the file can hold blanks. */
static void drop_place(struct pd_function_text *function) {
    struct pd_text rest;
    struct pd_text digits;
    uint32_t line;
    if (!pd_text_split_last(function->name, ":", &rest, &digits) || !pd_parse_u32(digits, &line)) {
        return;
    }
    size_t name_size = rest.size - function->file.size;
    if (function->file.size && rest.size > function->file.size &&
        pd_text_equal(pd_text_after(rest, name_size), function->file)) {
        function->name = pd_text_trim_end(pd_text_first(rest, name_size));
        function->line = line;
    } else if (pd_text_split(rest, " ", &function->name, NULL)) {
        function->line = line;
    }
}

static void give_vertex(struct pd_callgrind_records *records, struct pd_callgrind_context *context) {
    struct pd_profile *profile = records->profile;
    struct pd_callgrind_name name = context->name;
    struct pd_text written = pd_profile_text(profile, name.function);
    struct pd_function_text text = {.name = written, .file = pd_profile_text(profile, name.file)};
    context->is_nested = drop_marks(&text.name, records->headings->producer);
    records->has_recursion_marks |= context->is_nested;
    if (records->headings->names_end_in_place) {
        drop_place(&text);
    } else if (records->headings->producer == PD_CALLGRIND_PROFDIFF) {
        pd_take_namesake_mark(&text);
    }
    struct pd_function function = {name.function, name.file, name.object, text.line, text.variant};
    if (text.name.size != written.size) {
        function.name = pd_profile_string(profile, text.name);
    }
    context->vertex = pd_graph_vertex(profile, pd_profile_function_of_ids(profile, function), name.thread);
}

static bool is_same_name(struct pd_callgrind_name a, struct pd_callgrind_name b) {
    return a.object == b.object && a.file == b.file && a.function == b.function && a.thread == b.thread;
}

/* Most names of functions have one context, so only further ones are hashed. */
static pd_id context_named(struct pd_callgrind_records *records, struct pd_callgrind_name name) {
    pd_ids *firsts = &records->first_contexts;
    while (firsts->count <= name.function) {
        PD_PUSH(*firsts, PD_NONE);
    }
    pd_id id = firsts->items[name.function];
    if (id == PD_NONE) {
        id = firsts->items[name.function] = (pd_id)records->contexts.count;
    } else if (!is_same_name(records->contexts.items[id].name, name)) {
        struct pd_callgrind_name hashed = name;
        id = pd_table_intern(&records->context_index, pd_key_of_bytes(&hashed, sizeof hashed), records->contexts.count);
    }
    if (id == records->contexts.count) {
        PD_PUSH(records->contexts,
                (struct pd_callgrind_context){.name = name, .vertex = PD_NONE, .last_caller = PD_NONE});
    }
    return id;
}

pd_id pd_callgrind_open_record(struct pd_callgrind_records *records, struct pd_callgrind_name name) {
    pd_id id = context_named(records, name);
    records->is_first_record = records->contexts.items[id].vertex == PD_NONE;
    if (records->is_first_record) {
        give_vertex(records, &records->contexts.items[id]);
    }
    return id;
}

void pd_callgrind_add_self(struct pd_callgrind_records *records, pd_id context, pd_id file, uint32_t line,
                           const double *costs) {
    struct pd_callgrind_context owner = records->contexts.items[context];
    pd_id sample = PD_NONE;
    for (size_t i = 0; i < records->headings->event_count; i++) {
        struct pd_callgrind_event event = records->headings->events[i];
        if (costs[i] == 0) {
            continue;
        }
        sample = sample == PD_NONE ? pd_graph_line_sample(records->profile, owner.vertex, file, line) : sample;
        pd_profile_add_cost(records->profile, sample, event.metric, costs[i] * event.scale);
        if (!owner.is_nested) {
            pd_graph_add_total(records->profile, owner.vertex, event.metric, costs[i] * event.scale);
        }
    }
}

/* Valgrind mostly writes one record per context, and the arcs of a context's first record are new, so they are not
 * hashed. Xdebug writes one record per call. */
static pd_id arc_between(struct pd_callgrind_records *records, pd_id caller, pd_id callee) {
    struct pd_callgrind_context *called = &records->contexts.items[callee];
    if (called->last_caller != caller) {
        pd_id next = (pd_id)records->arcs.count;
        called->last_caller = caller;
        called->last_arc = records->is_first_record
                               ? next
                               : pd_table_intern(&records->arc_index, pd_key_of_ids(caller, callee, 0), next);
        if (called->last_arc == next) {
            PD_PUSH(records->arcs, (struct pd_callgrind_arc){caller, callee, 0});
        }
    }
    return called->last_arc;
}

/* A call from one nested activation into another adds nothing, because an outer call already includes its cost. */
static void add_call_to_line(struct pd_callgrind_records *records, pd_id context, struct pd_callgrind_call call,
                             const double *costs) {
    struct pd_callgrind_context caller = records->contexts.items[context];
    struct pd_text callee = pd_profile_text(records->profile, call.callee.function);
    bool is_nested = caller.is_nested && drop_marks(&callee, records->headings->producer);
    pd_id sample = pd_graph_line_sample(records->profile, caller.vertex, call.file, call.line);
    for (size_t i = 0; i < records->headings->event_count; i++) {
        struct pd_callgrind_event event = records->headings->events[i];
        double cost = costs[i] == 0 && records->headings->call_costs_unknown ? PD_UNKNOWN : costs[i] * event.scale;
        pd_graph_add_line_call_cost(records->profile, sample, event.metric, is_nested ? 0 : cost);
    }
}

void pd_callgrind_add_call(struct pd_callgrind_records *records, pd_id context, struct pd_callgrind_call call,
                           const double *costs) {
    if (records->profile->detail.lines && call.line) {
        add_call_to_line(records, context, call, costs);
    }
    pd_id arc = arc_between(records, context, context_named(records, call.callee));
    records->arcs.items[arc].calls += records->headings->calls_unknown ? PD_UNKNOWN : call.count;
    for (size_t i = 0; i < records->headings->event_count; i++) {
        struct pd_callgrind_event event = records->headings->events[i];
        pd_doubles *column = &records->arc_costs[event.metric];
        while (column->count <= arc) {
            PD_PUSH(*column, 0);
        }
        column->items[arc] +=
            costs[i] == 0 && records->headings->call_costs_unknown ? PD_UNKNOWN : costs[i] * event.scale;
    }
}

static struct pd_key key_without_file(struct pd_callgrind_name name) {
    return pd_key_of_ids(name.object, name.function, name.thread);
}

/* Maps key_without_file to the one context of that key that has a record, or to SEVERAL. */
static void index_namesakes(const struct pd_callgrind_records *records, struct pd_table *namesakes) {
    for (pd_id id = 0; id < records->contexts.count; id++) {
        struct pd_callgrind_context context = records->contexts.items[id];
        if (context.vertex != PD_NONE && pd_table_intern(namesakes, key_without_file(context.name), id) != id) {
            pd_table_set(namesakes, key_without_file(context.name), SEVERAL);
        }
    }
}

/* Xdebug 2 never names a callee's file, so its callees seem to have no record. If exactly one function of that name has
 * a record, the callee is that function. */
static void place_callees(struct pd_callgrind_records *records) {
    struct pd_table namesakes = {0};
    PD_EACH (context, records->contexts) {
        if (context->vertex != PD_NONE) {
            continue;
        }
        if (!namesakes.count) {
            index_namesakes(records, &namesakes);
        }
        pd_id namesake = pd_table_find(&namesakes, key_without_file(context->name));
        if (namesake < SEVERAL) {
            *context = records->contexts.items[namesake];
        } else {
            give_vertex(records, context);
        }
    }
    pd_table_release(&namesakes);
}

/* Finds each vertex's only caller, or SEVERAL, or PD_NONE. Index 2v is for the outermost activations of vertex v, and
 * 2v + 1 for its nested ones. */
static pd_id *find_sole_callers(const struct pd_callgrind_records *records) {
    pd_id *sole_callers = pd_ids_new(2 * records->profile->vertices.count);
    PD_EACH (arc, records->arcs) {
        struct pd_callgrind_context callee = records->contexts.items[arc->callee];
        pd_id caller = records->contexts.items[arc->caller].vertex;
        pd_id *sole = &sole_callers[2 * (size_t)callee.vertex + callee.is_nested];
        *sole = *sole == PD_NONE || *sole == caller ? caller : SEVERAL;
    }
    return sole_callers;
}

/* How much of an arc's cost belongs in its edge's total: 1 if no call along the same edge can be in progress already, 0
 * if one must be, and otherwise unknown. */
static double outermost_share(struct pd_callgrind_context caller, struct pd_callgrind_context callee,
                              const pd_id *sole_callers) {
    if (!caller.is_nested || !callee.is_nested) {
        return 1;
    }
    bool is_direct = caller.vertex == callee.vertex;
    return sole_callers[2 * (size_t)callee.vertex + is_direct] == caller.vertex ? 0 : PD_UNKNOWN;
}

/* Also adds the calls' costs to their callers' totals. Those totals are right only if the file has recursion marks. */
static void add_edges(struct pd_callgrind_records *records) {
    struct pd_profile *profile = records->profile;
    pd_id *sole_callers = find_sole_callers(records);
    pd_graph_reserve_edges(profile, records->arcs.count);
    for (size_t i = 0; i < records->arcs.count; i++) {
        struct pd_callgrind_arc arc = records->arcs.items[i];
        struct pd_callgrind_context caller = records->contexts.items[arc.caller];
        struct pd_callgrind_context callee = records->contexts.items[arc.callee];
        if (i + EDGES_AHEAD < records->arcs.count) {
            struct pd_callgrind_arc later = records->arcs.items[i + EDGES_AHEAD];
            pd_id later_callee = records->contexts.items[later.callee].vertex;
            pd_graph_prefetch_edge(profile, records->contexts.items[later.caller].vertex, later_callee);
            __builtin_prefetch(&profile->vertices.items[later_callee]);
        }
        pd_id edge = pd_graph_edge(profile, caller.vertex, callee.vertex);
        pd_graph_add_edge_calls(profile, edge, arc.calls);
        pd_graph_add_calls(profile, callee.vertex, arc.calls);
        /* --separate-recs1=NAME leaves one function without marks. */
        bool repeats = caller.vertex == callee.vertex && !callee.is_nested;
        double share = repeats ? PD_UNKNOWN : outermost_share(caller, callee, sole_callers);
        for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
            double cost = i < records->arc_costs[metric].count ? records->arc_costs[metric].items[i] : 0;
            double entry = callee.is_nested || repeats ? 0 : cost;
            pd_graph_add_edge_cost(profile, edge, metric, (struct pd_edge_cost){PD_UNKNOWN, cost * share, entry});
            if (!caller.is_nested && !repeats) {
                pd_graph_add_total(profile, caller.vertex, metric, cost);
            }
        }
    }
    free(sole_callers);
}

/* Vertices from `first` on have no record, so the calls to them are all that is known. */
static void total_unrecorded_callees(struct pd_profile *profile, size_t first) {
    for (size_t edge = 0; edge < profile->edges.count; edge++) {
        pd_id callee = profile->edges.items[edge].callee;
        for (pd_id metric = 0; callee >= first && metric < profile->metrics.count; metric++) {
            double entry = pd_metric_edge_cost(&profile->metrics.items[metric], edge).entry;
            pd_graph_add_total(profile, callee, metric, entry);
        }
    }
}

void pd_callgrind_finish_graph(struct pd_callgrind_records *records) {
    size_t recorded = records->profile->vertices.count;
    place_callees(records);
    add_edges(records);
    if (!(records->has_recursion_marks || records->headings->is_from_stacks) || !records->arcs.count) {
        pd_graph_derive_totals(records->profile);
    }
    total_unrecorded_callees(records->profile, recorded);
}

void pd_callgrind_records_release(struct pd_callgrind_records *records) {
    PD_RELEASE(records->contexts);
    PD_RELEASE(records->first_contexts);
    PD_RELEASE(records->arcs);
    for (size_t metric = 0; metric < PD_MAX_METRICS; metric++) {
        PD_RELEASE(records->arc_costs[metric]);
    }
    pd_table_release(&records->context_index);
    pd_table_release(&records->arc_index);
}
