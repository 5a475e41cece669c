/* Python's pstats files, from cProfile, profile and yappi: one marshalled dictionary, with times in seconds.
 *
 *     {(file, line, name): (count, count, self, total, {(file, line, name): (count, count, self, total)})}
 *
 * The inner dictionary holds the function's callers. The pure-Python `profile` keeps only a count for each. */
#include "base/number.h"
#include "formats/pstats/marshal.h"
#include "formats/pstats/sampled.h"
#include "model/cycles.h"
#include "model/graph.h"

enum { TIME = 0 }; /* the one metric */

/* Typical sizes in the file, used to reserve the tables in advance. */
enum { BYTES_PER_FUNCTION = 256, BYTES_PER_EDGE = 80 };

#define EXPECTED_KEY "a function as (file, line, name)"

struct figures {
    double calls;
    double self;
    double total;
};

struct parser {
    struct pd_reading *reading;
    struct pd_marshal marshal;
    PD_ARRAY(bool) has_entry; /* by vertex */
    bool is_sampled;
    double self_sum;
    double worst_excess; /* of a self cost over its total */
    pd_id worst_vertex;
};

static bool refuse(struct parser *parser, const struct pd_marshal_object *object, const char *expected) {
    return pd_reading_fail_at_offset(parser->reading, object->offset, "expected %s", expected);
}

static bool open_tuple(struct parser *parser, size_t count, const char *expected, struct pd_marshal_object *tuple) {
    return pd_marshal_open(&parser->marshal, tuple) &&
           ((tuple->type == PD_MARSHAL_TUPLE && tuple->count == count) || refuse(parser, tuple, expected));
}

static bool read_number(struct parser *parser, double *value) {
    size_t offset = parser->marshal.at;
    if (!pd_marshal_take_plain_number(&parser->marshal, value)) {
        struct pd_marshal_object object;
        if (!pd_marshal_open(&parser->marshal, &object)) {
            return false;
        }
        *value = object.type == PD_MARSHAL_NUMBER ? object.number : NAN;
        pd_marshal_close(&parser->marshal, &object, PD_NONE);
    }
    return pd_is_sane_cost(*value) ||
           pd_reading_fail_at_offset(parser->reading, offset, "expected a finite number below 2^64");
}

static bool read_string(struct parser *parser, pd_id *string) {
    *string = pd_marshal_recall(&parser->marshal, PD_MARSHAL_STRING);
    if (*string != PD_NONE) {
        return true;
    }
    struct pd_marshal_object object;
    if (!pd_marshal_open(&parser->marshal, &object)) {
        return false;
    }
    if (object.type != PD_MARSHAL_STRING && object.code != 'c') {
        return refuse(parser, &object, "the name of a file or function");
    }
    *string =
        pd_profile_string(parser->reading->profile, object.code == 'c' ? pd_text_of("<code object>") : object.text);
    pd_marshal_close(&parser->marshal, &object, *string);
    return true;
}

/* `('__sampled__',): True`, from the tuple's item on. */
static bool read_sampled_mark(struct parser *parser, const struct pd_marshal_object *key) {
    pd_id mark;
    struct pd_marshal_object value;
    if (!read_string(parser, &mark)) {
        return false;
    }
    pd_marshal_close(&parser->marshal, key, PD_NONE);
    if (!pd_text_is(pd_profile_text(parser->reading->profile, mark), PD_PSTATS_SAMPLED_MARK)) {
        return refuse(parser, key, EXPECTED_KEY);
    }
    if (!pd_marshal_open(&parser->marshal, &value)) {
        return false;
    }
    pd_marshal_close(&parser->marshal, &value, PD_NONE);
    parser->is_sampled = true;
    return value.code == 'T' || refuse(parser, &value, "True");
}

/* If `may_be_mark` is set and the key marks a sampled profile, this also takes its value, and sets `vertex` to
 * PD_NONE. */
static bool read_key(struct parser *parser, bool may_be_mark, pd_id *vertex) {
    *vertex = pd_marshal_recall(&parser->marshal, PD_MARSHAL_TUPLE);
    if (*vertex != PD_NONE) {
        return true;
    }
    struct pd_profile *profile = parser->reading->profile;
    struct pd_marshal_object key;
    struct pd_function function = {0};
    double line;
    if (!pd_marshal_open(&parser->marshal, &key)) {
        return false;
    }
    if (key.type != PD_MARSHAL_TUPLE || key.count != 3) {
        bool is_mark = may_be_mark && key.type == PD_MARSHAL_TUPLE && key.count == 1;
        return is_mark ? read_sampled_mark(parser, &key) : refuse(parser, &key, EXPECTED_KEY);
    }
    if (!read_string(parser, &function.file) || !read_number(parser, &line) || !read_string(parser, &function.name)) {
        return false;
    }
    function.line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
    if (pd_text_is(pd_profile_text(profile, function.file), "~")) {
        function.file = 0; /* a built-in */
    }
    *vertex = pd_graph_vertex(profile, pd_profile_function_of_ids(profile, function), PD_EMPTY_CONTEXT);
    pd_marshal_close(&parser->marshal, &key, *vertex);
    return true;
}

/* One count has all calls and the other leaves out recursive ones. Producers differ in their order, and
 * pyinstrument, which counts no calls, writes -1. */
static bool read_figures(struct parser *parser, struct figures *figures) {
    double numbers[4];
    for (size_t i = 0; i < PD_COUNT_OF(numbers); i++) {
        if (!read_number(parser, &numbers[i])) {
            return false;
        }
    }
    double calls = numbers[0] > numbers[1] ? numbers[0] : numbers[1];
    *figures =
        (struct figures){calls < 0 ? PD_UNKNOWN : calls, pd_seconds_to_ns(numbers[2]), pd_seconds_to_ns(numbers[3])};
    return true;
}

static bool read_caller(struct parser *parser, pd_id callee) {
    pd_id caller;
    struct pd_marshal_object value;
    if (!read_key(parser, false, &caller)) {
        return false;
    }
    struct pd_profile *profile = parser->reading->profile;
    pd_graph_prefetch_edge(profile, caller, callee);
    if (!pd_marshal_open(&parser->marshal, &value)) {
        return false;
    }
    struct figures figures = {value.number < 0 ? PD_UNKNOWN : value.number, PD_UNKNOWN, PD_UNKNOWN};
    bool has_times = value.type == PD_MARSHAL_TUPLE && value.count == 4;
    if (!has_times && (value.type != PD_MARSHAL_NUMBER || !pd_is_sane_cost(value.number))) {
        return refuse(parser, &value, "a caller's count, or its (count, count, self, total)");
    }
    if (has_times && !read_figures(parser, &figures)) {
        return false;
    }
    pd_marshal_close(&parser->marshal, &value, PD_NONE);
    pd_id edge = pd_graph_edge(profile, caller, callee);
    pd_graph_add_edge_calls(profile, edge, figures.calls);
    pd_graph_add_edge_cost(profile, edge, TIME,
                           (struct pd_edge_cost){figures.self, figures.total, caller == callee ? 0 : figures.total});
    return true;
}

static bool read_callers(struct parser *parser, pd_id callee) {
    struct pd_marshal_object callers;
    if (!pd_marshal_open(&parser->marshal, &callers)) {
        return false;
    }
    if (callers.type != PD_MARSHAL_DICT) {
        return refuse(parser, &callers, "a dictionary of callers");
    }
    while (!pd_marshal_take_end(&parser->marshal)) {
        /* No profiler writes a shared dictionary of callers, and with one a small file could cause any amount of
         * work. */
        if (parser->marshal.revisits) {
            return refuse(parser, &callers, "callers that belong to one function only");
        }
        if (!read_caller(parser, callee)) {
            return false;
        }
    }
    pd_marshal_close(&parser->marshal, &callers, PD_NONE);
    return true;
}

static bool read_entry(struct parser *parser) {
    pd_id vertex;
    struct pd_marshal_object value;
    struct figures figures;
    if (!read_key(parser, true, &vertex)) {
        return false;
    }
    if (vertex == PD_NONE) {
        return true;
    }
    if (!open_tuple(parser, 5, "(count, count, self, total, callers)", &value) || !read_figures(parser, &figures) ||
        !read_callers(parser, vertex)) {
        return false;
    }
    pd_marshal_close(&parser->marshal, &value, PD_NONE);
    struct pd_profile *profile = parser->reading->profile;
    pd_graph_add_self(profile, vertex, TIME, figures.self);
    pd_graph_add_total(profile, vertex, TIME, figures.total);
    pd_graph_add_calls(profile, vertex, figures.calls);
    PD_EXTEND(parser->has_entry, profile->vertices.count);
    parser->has_entry.items[vertex] = true;
    parser->self_sum += figures.self;
    if (figures.self - figures.total > parser->worst_excess) {
        parser->worst_excess = figures.self - figures.total;
        parser->worst_vertex = vertex;
    }
    return true;
}

/* A vertex's total without the calls from outside its cycle, and its calls that no edge accounts for. */
struct inside {
    double total;
    double unexplained_calls; /* from code that was not profiled */
    size_t callers;           /* in its cycle, apart from itself */
};

/* Within a cycle, an edge's total includes calls made while the callee was already running, so it overstates the edge's
 * `entry`. If the callee has only one caller inside the cycle and no unexplained calls, that edge's entry is the rest
 * of the callee's total. Otherwise it is unknown. */
static void correct_entries_in_cycles(struct pd_profile *profile) {
    struct pd_metric *time = &profile->metrics.items[TIME];
    struct pd_cycles cycles = pd_cycles_find(profile);
    struct inside *insides = PD_NEW(struct inside, profile->vertices.count);
    for (size_t vertex = 0; vertex < profile->vertices.count; vertex++) {
        insides[vertex] = (struct inside){pd_metric_vertex_total(time, vertex), profile->vertices.items[vertex].calls};
    }
    for (size_t i = 0; i < profile->edges.count; i++) {
        struct pd_edge edge = profile->edges.items[i];
        insides[edge.callee].unexplained_calls -= edge.calls;
        if (cycles.of_vertex[edge.caller] != cycles.of_vertex[edge.callee]) {
            insides[edge.callee].total -= time->edge_costs.items[i].entry;
        } else {
            insides[edge.callee].callers += edge.caller != edge.callee;
        }
    }
    for (size_t i = 0; i < profile->edges.count; i++) {
        struct pd_edge edge = profile->edges.items[i];
        struct inside inside = insides[edge.callee];
        if (edge.caller != edge.callee && cycles.of_vertex[edge.caller] == cycles.of_vertex[edge.callee]) {
            bool is_clear = inside.callers == 1 && inside.unexplained_calls == 0 && !isnan(inside.total);
            time->edge_costs.items[i].entry = is_clear ? fmax(inside.total, 0) : PD_UNKNOWN;
        }
    }
    free(insides);
    pd_cycles_release(&cycles);
}

static bool read_entries(struct parser *parser) {
    struct pd_marshal_object entries;
    if (!pd_marshal_open(&parser->marshal, &entries)) {
        return false;
    }
    if (entries.type != PD_MARSHAL_DICT) {
        return refuse(parser, &entries, "a marshalled dictionary, as Python's profilers write it");
    }
    while (!pd_marshal_take_end(&parser->marshal)) {
        if (!read_entry(parser)) {
            return false;
        }
    }
    if (pd_text_trim(pd_text_after(parser->marshal.data, parser->marshal.at)).size) {
        pd_reading_warn(parser->reading, PD_WARNING_DAMAGED, 0, "the profile ends at offset %zu; the rest was not read",
                        parser->marshal.at);
    }
    struct pd_profile *profile = parser->reading->profile;
    for (pd_id vertex = 0; vertex < parser->has_entry.count; vertex++) {
        if (!parser->has_entry.items[vertex]) {
            pd_graph_add_total(profile, vertex, TIME, PD_UNKNOWN);
        }
    }
    return true;
}

/* Recent versions of cProfile see the calls of all threads, but keep one stack for them all. A function that two
 * threads run at once then looks recursive, and its total comes out below its self cost. */
static void warn_of_mixed_threads(const struct parser *parser) {
    const double most_rounding = 0.001; /* of the overall total */
    const struct pd_profile *profile = parser->reading->profile;
    if (parser->worst_excess > fabs(parser->self_sum) * most_rounding) {
        pd_id function = profile->vertices.items[parser->worst_vertex].function;
        pd_reading_warn(parser->reading, PD_WARNING_MIXED_THREADS, 0,
                        "'%.*s' has more self time than total, as when cProfile mixes the calls of several threads; "
                        "times and callers are then unreliable, so use py-spy or yappi",
                        PD_SHOW(pd_profile_function_text(profile, function).name));
    }
}

static bool read_pstats(struct pd_reading *reading) {
    struct parser parser = {.reading = reading, .marshal = {reading, pd_source_take_rest(reading->source)}};
    pd_profile_metric(reading->profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
    size_t size = parser.marshal.data.size;
    pd_graph_reserve_edges(reading->profile, size / BYTES_PER_EDGE);
    pd_graph_reserve_vertices(reading->profile, size / BYTES_PER_FUNCTION);
    bool done = read_entries(&parser);
    pd_marshal_release(&parser.marshal);
    PD_RELEASE(parser.has_entry);
    if (done && parser.is_sampled) {
        reading->profile = pd_pstats_as_sampled(reading->profile);
    } else if (done) {
        warn_of_mixed_threads(&parser);
        correct_entries_in_cycles(reading->profile);
    }
    return done;
}

/* A dictionary that is empty or starts with a tuple of three. Python 3 may set the top bit of a type. */
static bool probe_pstats(struct pd_text start) {
    if (start.size < 2 || (start.data[0] & 0x7f) != '{') {
        return false;
    }
    int second = start.data[1] & 0x7f;
    return start.size == 2 ? second == '0' : (second == '(' || second == ')') && start.data[2] == 3;
}

const struct pd_format pd_format_pstats = {.name = "pstats", .probe = probe_pstats, .read = read_pstats};
