#include "store/decode.h"

#include "base/bounds.h"
#include "model/check.h"
#include "model/contexts.h"
#include "model/graph.h"
#include "model/merge.h"
#include "read/format.h"

struct pd_decoder {
    struct pd_profile *profile;
    pd_warnings warnings;
    size_t runs;
    size_t parts;
    struct pd_table ids; /* by the hash of a row's key and its kind */
    pd_doubles header;   /* the figures of the HEADER row */
    bool has_clock;
    double rows_seen;
    double rows_announced;
    double parts_ended;
    PD_ARRAY(struct pd_label_text) labels;

    /* The row that is being decoded. */
    struct pd_wire key;
    struct pd_text figures;
    bool is_faulty;
};

struct pd_decoder *pd_decoder_new(struct pd_detail detail, size_t runs, size_t parts) {
    struct pd_decoder *decoder = PD_NEW(struct pd_decoder, 1);
    *decoder = (struct pd_decoder){pd_profile_new(detail), .runs = runs, .parts = parts};
    pd_table_set(&decoder->ids, pd_key_of_number(0, PD_ROW_STACK), PD_ROOT);
    return decoder;
}

void pd_decoder_free(struct pd_decoder *decoder) {
    pd_profile_free(decoder->profile);
    pd_warnings_release(&decoder->warnings);
    pd_table_release(&decoder->ids);
    PD_RELEASE(decoder->header);
    PD_RELEASE(decoder->labels);
    free(decoder);
}

static double figure_at(const struct pd_decoder *decoder, size_t index) {
    return pd_wire_double(&(struct pd_wire){pd_text_after(decoder->figures, index * sizeof(double))});
}

static uint32_t take_small(struct pd_decoder *decoder, uint32_t most) {
    uint64_t number = pd_wire_count(&decoder->key);
    decoder->is_faulty |= number > most;
    return number > most ? 0 : (uint32_t)number;
}

/* Reads a reference to an earlier row from the key, and returns that row's id. */
static pd_id take_id(struct pd_decoder *decoder, enum pd_row_kind kind) {
    pd_id id = pd_table_find(&decoder->ids, pd_key_of_number(pd_wire_u64(&decoder->key), kind));
    decoder->is_faulty |= id == PD_NONE;
    return id;
}

static void read_metric(struct pd_decoder *decoder) {
    struct pd_text name = pd_wire_text(&decoder->key);
    enum pd_unit unit = take_small(decoder, PD_UNIT_BYTES);
    enum pd_kind kind = take_small(decoder, PD_KIND_TRACED);
    pd_metric_id id = pd_profile_metric(decoder->profile, name, unit, kind);
    struct pd_metric *metric = &decoder->profile->metrics.items[id];
    metric->combination = take_small(decoder, PD_COMBINE_PEAK);
    metric->counts_periods = take_small(decoder, 1);
    metric->counts_calls = take_small(decoder, 1);
    metric->basis = take_small(decoder, PD_MAX_METRICS) - 1;
    pd_wire_double(&decoder->key);
}

static pd_id read_header(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    char *name = pd_text_copy(pd_wire_text(&decoder->key));
    /* A later release may have stored a format that this one cannot read. */
    profile->format = pd_format_named(name) ? pd_format_named(name)->name : "stored";
    free(name);
    profile->shape = take_small(decoder, PD_SHAPE_GRAPH);
    profile->is_estimated = take_small(decoder, 1);
    profile->self_unknown = take_small(decoder, 1);
    profile->totals_unknown = take_small(decoder, 1);
    profile->default_metric = take_small(decoder, PD_MAX_METRICS + 1) - 1;
    size_t count = take_small(decoder, PD_MAX_METRICS + 1);
    for (size_t i = 0; i < count; i++) {
        read_metric(decoder);
    }
    decoder->is_faulty |= !count || profile->metrics.count != count;
    for (size_t i = 0; i < PD_HEADER_FIGURES + count * PD_METRIC_FIGURES; i++) {
        pd_column_add(&decoder->header, i, figure_at(decoder, i));
    }
    return PD_NONE;
}

/* If the runs have different values for a key, the first is kept. */
static pd_id read_metadata(struct pd_decoder *decoder) {
    char *key = pd_text_copy(pd_wire_text(&decoder->key));
    if (!pd_metadata_get(&decoder->profile->metadata, key).size) {
        pd_metadata_set(&decoder->profile->metadata, key, pd_wire_text(&decoder->key));
    }
    free(key);
    return PD_NONE;
}

static pd_id read_warning(struct pd_decoder *decoder) {
    /* An unknown code from a later release may mean that cost was lost, so it must stop the gate. */
    enum pd_warning_code code = PD_WARNING_DAMAGED;
    pd_warning_named(pd_wire_text(&decoder->key), &code);
    PD_EACH (earlier, decoder->warnings) {
        if (decoder->runs > 1 && earlier->code == code) {
            return PD_NONE;
        }
    }
    uint64_t line = pd_wire_count(&decoder->key);
    char *message = pd_text_copy(pd_wire_text(&decoder->key));
    pd_warn(&decoder->warnings, code, NULL, line, "%s%s", decoder->runs > 1 ? "in at least one of these runs, " : "",
            message);
    free(message);
    return PD_NONE;
}

static pd_id read_function(struct pd_decoder *decoder) {
    struct pd_function_text function = {pd_wire_text(&decoder->key)};
    function.file = pd_wire_text(&decoder->key);
    function.module = pd_wire_text(&decoder->key);
    function.line = take_small(decoder, UINT32_MAX);
    function.variant = take_small(decoder, UINT32_MAX);
    return pd_profile_function(decoder->profile, function);
}

static pd_id read_frame(struct pd_decoder *decoder) {
    struct pd_frame frame = {take_id(decoder, PD_ROW_FUNCTION)};
    frame.file = pd_profile_string(decoder->profile, pd_wire_text(&decoder->key));
    frame.line = take_small(decoder, UINT32_MAX);
    frame.inlined = take_small(decoder, 1);
    return decoder->is_faulty ? PD_NONE : pd_profile_frame(decoder->profile, frame);
}

static pd_id read_stack(struct pd_decoder *decoder) {
    pd_stack_id parent = take_id(decoder, PD_ROW_STACK);
    pd_frame_id frame = take_id(decoder, PD_ROW_FRAME);
    return decoder->is_faulty ? PD_NONE : pd_stacks_push(&decoder->profile->stacks, parent, frame);
}

static pd_id read_context(struct pd_decoder *decoder) {
    bool keeps_all = decoder->profile->detail.labels;
    bool has_name = false;
    decoder->labels.count = 0;
    while (decoder->key.rest.size && !decoder->key.is_short) {
        struct pd_label_text label = {pd_wire_text(&decoder->key)};
        label.value = pd_wire_text(&decoder->key);
        label.is_number = take_small(decoder, 1);
        label.unit = pd_wire_text(&decoder->key);
        bool is_name = pd_text_is(label.key, PD_LABEL_THREAD);
        has_name |= is_name;
        /* Thread ids differ in every run, so keeping them would make the sum grow with the number of runs. A thread's
         * name sorts before its id, so `has_name` is known in time. */
        bool keeps_id = decoder->runs == 1 || !has_name;
        if (keeps_all || is_name || (keeps_id && pd_text_is(label.key, PD_LABEL_THREAD_ID))) {
            PD_PUSH(decoder->labels, label);
        }
    }
    return pd_profile_context(decoder->profile, decoder->labels.items, decoder->labels.count);
}

static pd_id read_sample(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    pd_stack_id stack = take_id(decoder, PD_ROW_STACK);
    pd_context_id context = take_id(decoder, PD_ROW_CONTEXT);
    if (decoder->is_faulty) {
        return PD_NONE;
    }
    pd_sample_id sample = pd_profile_sample(profile, stack, context);
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        pd_profile_add_cost(profile, sample, metric, figure_at(decoder, metric));
        double of_calls = profile->detail.lines ? figure_at(decoder, profile->metrics.count + metric) : 0;
        if (of_calls != 0) {
            pd_graph_add_line_call_cost(profile, sample, metric, of_calls);
        }
    }
    return profile->detail.times ? sample : PD_NONE;
}

enum { CALL_FIGURES = 2, EDGE_FIGURES = 3 };

static double calls_of(const struct pd_decoder *decoder) {
    return figure_at(decoder, 0) > 0 ? figure_at(decoder, 1) : PD_UNKNOWN;
}

static pd_id read_vertex(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    pd_function_id function = take_id(decoder, PD_ROW_FUNCTION);
    pd_context_id context = take_id(decoder, PD_ROW_CONTEXT);
    if (decoder->is_faulty) {
        return PD_NONE;
    }
    pd_vertex_id vertex = pd_graph_vertex(profile, function, context);
    pd_graph_add_calls(profile, vertex, calls_of(decoder));
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        pd_graph_add_total(profile, vertex, metric, figure_at(decoder, CALL_FIGURES + metric));
    }
    return vertex;
}

static pd_id read_edge(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    pd_vertex_id caller = take_id(decoder, PD_ROW_VERTEX);
    pd_vertex_id callee = take_id(decoder, PD_ROW_VERTEX);
    if (decoder->is_faulty) {
        return PD_NONE;
    }
    pd_edge_id edge = pd_graph_edge(profile, caller, callee);
    pd_graph_add_edge_calls(profile, edge, calls_of(decoder));
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        size_t at = CALL_FIGURES + metric * EDGE_FIGURES;
        struct pd_edge_cost cost = {figure_at(decoder, at), figure_at(decoder, at + 1), figure_at(decoder, at + 2)};
        pd_graph_add_edge_cost(profile, edge, metric, cost);
    }
    return PD_NONE;
}

static pd_id read_clock(struct pd_decoder *decoder) {
    decoder->profile->covered.start_ns = (int64_t)pd_wire_u64(&decoder->key);
    decoder->profile->covered.end_ns = (int64_t)pd_wire_u64(&decoder->key);
    decoder->profile->duration_ns = pd_wire_double(&decoder->key);
    decoder->has_clock = true;
    return PD_NONE;
}

static pd_id read_occurrence(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    pd_wire_count(&decoder->key);
    struct pd_occurrence occurrence = {(int64_t)pd_wire_u64(&decoder->key)};
    occurrence.length_ns = pd_wire_count(&decoder->key);
    occurrence.sample = take_id(decoder, PD_ROW_SAMPLE);
    occurrence.ongoing = decoder->key.rest.size ? take_id(decoder, PD_ROW_STACK) : PD_NONE;
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        pd_column_add(&profile->metrics.items[metric].occurrence_costs, profile->occurrences.count,
                      figure_at(decoder, metric));
    }
    PD_PUSH(profile->occurrences, occurrence);
    return PD_NONE;
}

static pd_id read_end(struct pd_decoder *decoder) {
    decoder->parts_ended += figure_at(decoder, 0);
    decoder->rows_announced += figure_at(decoder, 0) + figure_at(decoder, 1);
    return PD_NONE;
}

static const struct {
    pd_id (*read)(struct pd_decoder *decoder); /* returns the id that references to this row resolve to, or PD_NONE */
    bool is_read_once;                         /* it has no figures to add, so repeats can be skipped */
} KINDS[] = {
    [PD_ROW_HEADER] = {read_header},
    [PD_ROW_METADATA] = {read_metadata},
    [PD_ROW_WARNING] = {read_warning},
    [PD_ROW_FUNCTION] = {read_function, true},
    [PD_ROW_FRAME] = {read_frame, true},
    [PD_ROW_STACK] = {read_stack, true},
    [PD_ROW_CONTEXT] = {read_context, true},
    [PD_ROW_SAMPLE] = {read_sample},
    [PD_ROW_VERTEX] = {read_vertex},
    [PD_ROW_EDGE] = {read_edge},
    [PD_ROW_CLOCK] = {read_clock},
    [PD_ROW_OCCURRENCE] = {read_occurrence},
    [PD_ROW_END] = {read_end},
};

bool pd_decoder_add(struct pd_decoder *decoder, struct pd_stored_row row, struct pd_error *error) {
    decoder->key = (struct pd_wire){row.key};
    decoder->figures = row.figures;
    decoder->rows_seen += (double)row.count;
    uint64_t kind = pd_wire_count(&decoder->key);
    if (kind >= PD_COUNT_OF(KINDS) || (kind == PD_ROW_HEADER && pd_wire_count(&decoder->key) != PD_ROWS_VERSION)) {
        return pd_fail(error, "the run is damaged, or was stored by a newer profdiff");
    }
    struct pd_key key = pd_key_of_number(pd_wire_hash(row.key), (uint32_t)kind);
    if (KINDS[kind].is_read_once && pd_table_find(&decoder->ids, key) != PD_NONE) {
        return true;
    }
    pd_id id = KINDS[kind].read(decoder);
    if (id != PD_NONE) {
        pd_table_set(&decoder->ids, key, id);
    }
    return !(decoder->is_faulty || decoder->key.is_short) || pd_fail(error, "the run is damaged: a row is unreadable");
}

static void apply_header(struct pd_decoder *decoder) {
    struct pd_profile *profile = decoder->profile;
    double runs = (double)decoder->runs;
    const double *figures = decoder->header.items;
    profile->length_ns = figures[PD_FIGURE_LENGTH];
    profile->duration_ns = decoder->has_clock ? profile->duration_ns : figures[PD_FIGURE_DURATION] / runs;
    figures += PD_HEADER_FIGURES;
    PD_EACH (metric, profile->metrics) {
        double total = fabs(pd_metric_total(metric));
        bool is_weighed = runs > 1 && total > 0 && figures[PD_FIGURE_SAMPLES] > 0;
        metric->period = figures[PD_FIGURE_PERIOD] / runs;
        metric->sample_count = figures[PD_FIGURE_STATED_SAMPLES];
        metric->sample_cost = is_weighed ? total / figures[PD_FIGURE_SAMPLES] : figures[PD_FIGURE_SAMPLE_COST] / runs;
        figures += PD_METRIC_FIGURES;
    }
    pd_profile_average(profile, runs);
}

struct pd_profile *pd_decoder_finish(struct pd_decoder *decoder, const char *name, pd_warnings *warnings,
                                     struct pd_error *error) {
    if (decoder->parts_ended != (double)decoder->parts || decoder->rows_seen != decoder->rows_announced ||
        pd_column_at(&decoder->header, PD_FIGURE_RUNS) != (double)decoder->runs) {
        pd_error_set(
            error,
            "some stored rows are missing: the answer is cut short, or runs were removed while they were being read");
        return NULL;
    }
    const char *fault = pd_profile_check(decoder->profile);
    if (fault) {
        pd_error_set(error, "the run is damaged: %s", fault);
        return NULL;
    }
    apply_header(decoder);
    struct pd_profile *profile = decoder->profile;
    PD_EACH (warning, decoder->warnings) {
        pd_warn(warnings, warning->code, name, warning->line, "%s", warning->message);
    }
    decoder->profile = NULL;
    return profile;
}
