/* What Erlang's fprof:analyse writes (lib/tools/src/fprof.erl): terms, each ended by a full stop, with times in
 * milliseconds. A ROW is {FUNCTION, CNT, ACC, OWN}.
 *
 *     {analysis_options, [...]}.
 *     [{totals, CNT, ACC, OWN}].
 *     [{"<0.47.0>", CNT, undefined, OWN}, {initial_calls, [...]}, ...].     starts a process
 *     {[ROW, ...], ROW, [ROW, ...]}.                                        callers, the function, callees
 *     ROW.                                                                  instead, with {callers, false}
 */
#include "base/number.h"
#include "formats/fprof/terms.h"
#include "model/graph.h"
#include "read/reading.h"

enum { TIME = 0, PROBED_LINES = 200 };

struct row {
    pd_id function; /* PD_NONE for `undefined`, the caller of a stack's bottom */
    double calls;
    double total;
    double self;
};

struct analysis {
    pd_id thread;
    bool has_totals;
    struct row stated; /* by the totals line */
    struct row sum;
    double row_count;
};

struct parser {
    struct pd_reading *reading;
    struct pd_terms terms;
    struct analysis analysis;
    PD_ARRAY(struct row) callers;
    pd_buffer name;
};

static bool refuse(struct parser *parser, const char *expected) {
    return pd_reading_fail(parser->reading, "expected %s, found '%.*s'", expected, PD_SHOW(parser->terms.text));
}

static bool accept(struct parser *parser, char kind) {
    bool is_next = parser->terms.kind == kind;
    if (is_next) {
        pd_terms_advance(&parser->terms);
    }
    return is_next;
}

static bool expect(struct parser *parser, char kind) {
    return accept(parser, kind) || refuse(parser, (char[]){'\'', kind, '\'', '\0'});
}

static bool is_word(const struct parser *parser, const char *word) {
    return parser->terms.kind == PD_TERM_WORD && pd_text_is(parser->terms.text, word);
}

/* Skips past the bracket that closes the current tuple or list. */
static bool skip_to_close(struct parser *parser) {
    for (size_t depth = 1; depth; pd_terms_advance(&parser->terms)) {
        char kind = parser->terms.kind;
        if (kind == PD_TERM_END) {
            return refuse(parser, "a closing bracket");
        }
        depth += kind == '{' || kind == '[';
        depth -= kind == '}' || kind == ']';
    }
    return true;
}

static bool append_atom(struct parser *parser, const char *separator) {
    char kind = parser->terms.kind;
    if (kind != PD_TERM_WORD && kind != PD_TERM_QUOTED) {
        return refuse(parser, "a function as {Module,Name,Arity}");
    }
    pd_buffer_add(&parser->name, parser->terms.text);
    pd_buffer_add(&parser->name, pd_text_of(separator));
    return accept(parser, kind);
}

/* `{Module,Name,Arity}`, or an atom such as `suspend`. The result points into `parser->name`. */
static bool read_name(struct parser *parser, struct pd_function_text *function) {
    size_t module_size = 0;
    parser->name.count = 0;
    if (accept(parser, '{')) {
        module_size = parser->terms.text.size;
        if (!append_atom(parser, ":") || !expect(parser, ',') || !append_atom(parser, "/") || !expect(parser, ',') ||
            !append_atom(parser, "") || !expect(parser, '}')) {
            return false;
        }
    } else if (!append_atom(parser, "")) {
        return false;
    }
    struct pd_text name = pd_buffer_text(&parser->name);
    *function = (struct pd_function_text){.name = name, .module = pd_text_first(name, module_size)};
    return true;
}

/* Leaves the figure as it is for `undefined`. */
static bool read_figure(struct parser *parser, double *figure) {
    if (!expect(parser, ',')) {
        return false;
    }
    if (!is_word(parser, "undefined") &&
        (parser->terms.kind != PD_TERM_WORD || !pd_parse_number(parser->terms.text, figure))) {
        return refuse(parser, "a finite number below 2^64");
    }
    return accept(parser, PD_TERM_WORD);
}

/* `, CNT, ACC, OWN}` */
static bool read_figures(struct parser *parser, struct row *row) {
    *row = (struct row){PD_NONE, PD_UNKNOWN, PD_UNKNOWN, PD_UNKNOWN};
    if (!read_figure(parser, &row->calls) || !read_figure(parser, &row->total) || !read_figure(parser, &row->self)) {
        return false;
    }
    row->total = rint(row->total * 1e6);
    row->self = rint(row->self * 1e6);
    return isnan(row->self) ? pd_reading_fail(parser->reading, "expected a number for OWN, found 'undefined'")
                            : expect(parser, '}');
}

/* All of a row but its opening brace. */
static bool read_row(struct parser *parser, struct row *row) {
    struct pd_function_text function;
    if (!read_name(parser, &function) || !read_figures(parser, row)) {
        return false;
    }
    bool is_undefined = pd_text_is(function.name, "undefined");
    row->function = is_undefined ? PD_NONE : pd_profile_function(parser->reading->profile, function);
    return true;
}

static void add_time_metric(struct pd_profile *profile) {
    pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
}

/* ACC counts only the outermost call of a recursion, on edges too. So it is both an edge's `total` and its `entry`. */
static void add_function(struct parser *parser, struct row row) {
    struct pd_profile *profile = parser->reading->profile;
    struct analysis *analysis = &parser->analysis;
    add_time_metric(profile);
    analysis->sum.calls += row.calls;
    analysis->sum.self += row.self;
    analysis->row_count++;
    if (row.function == PD_NONE) {
        if (row.self != 0) {
            pd_profile_add_sample(profile,
                                  (struct pd_new_sample){PD_ROOT, analysis->thread, PD_VALUES({TIME, row.self})});
        }
        return;
    }
    pd_id vertex = pd_graph_vertex(profile, row.function, analysis->thread);
    pd_graph_add_self(profile, vertex, TIME, row.self);
    pd_graph_add_total(profile, vertex, TIME, row.total);
    pd_graph_add_calls(profile, vertex, row.calls);
    PD_EACH (caller, parser->callers) {
        if (caller->function != PD_NONE) {
            pd_id edge = pd_graph_edge(profile, pd_graph_vertex(profile, caller->function, analysis->thread), vertex);
            pd_graph_add_edge_calls(profile, edge, caller->calls);
            pd_graph_add_edge_cost(profile, edge, TIME,
                                   (struct pd_edge_cost){caller->self, caller->total, caller->total});
        }
    }
}

/* Reads one function's term, from after its `{`. The callees are skipped, since their own terms repeat those edges. */
static bool read_function(struct parser *parser) {
    struct row row;
    parser->callers.count = 0;
    bool has_callers = accept(parser, '[');
    while (has_callers && !accept(parser, ']')) {
        if ((parser->callers.count && !expect(parser, ',')) || !expect(parser, '{') || !read_row(parser, &row)) {
            return false;
        }
        PD_PUSH(parser->callers, row);
    }
    if ((has_callers && !(expect(parser, ',') && expect(parser, '{'))) || !read_row(parser, &row)) {
        return false;
    }
    add_function(parser, row);
    return !has_callers || (expect(parser, ',') && expect(parser, '[') && skip_to_close(parser) && expect(parser, '}'));
}

/* Finds the first initial call that is not a generic wrapper, such as erlang:apply or proc_lib. */
static bool read_initial_calls(struct parser *parser, struct pd_text *first) {
    struct pd_profile *profile = parser->reading->profile;
    if (!accept(parser, PD_TERM_WORD) || !expect(parser, ',') || !expect(parser, '[')) {
        return false;
    }
    while (!accept(parser, ']')) {
        struct pd_function_text function;
        accept(parser, ',');
        if (!read_name(parser, &function)) {
            return false;
        }
        if (!first->size || pd_text_starts(*first, "erlang:apply/") || pd_text_starts(*first, "proc_lib:")) {
            *first = pd_profile_text(profile, pd_profile_string(profile, function.name));
        }
    }
    return true;
}

/* With {totals, true}, the sum of all processes comes first. The processes then say the same in more detail. */
static void drop_sum_of_processes(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    if (parser->analysis.thread == PD_EMPTY_CONTEXT && parser->analysis.row_count > 0) {
        pd_profile_free(reading->profile);
        reading->profile = pd_profile_new(reading->options->detail);
        parser->analysis.sum = (struct row){0};
    }
}

/* Reads a process's term, from its id on. Ids differ between runs, so a process is named after its initial call. */
static bool read_process(struct parser *parser) {
    drop_sum_of_processes(parser);
    struct pd_profile *profile = parser->reading->profile;
    struct pd_text id = pd_profile_text(profile, pd_profile_string(profile, parser->terms.text));
    struct pd_text name = {0};
    struct row row;
    if (!accept(parser, PD_TERM_STRING) || !read_figures(parser, &row)) {
        return false;
    }
    while (accept(parser, ',')) {
        if (!expect(parser, '{') || (is_word(parser, "initial_calls") && !read_initial_calls(parser, &name)) ||
            !skip_to_close(parser)) {
            return false;
        }
    }
    parser->analysis.thread = pd_profile_thread(profile, name, id);
    return expect(parser, ']');
}

static void check_totals(struct parser *parser) {
    const struct analysis *analysis = &parser->analysis;
    double rounding_ns = 500 * (analysis->row_count + 1);
    if (analysis->has_totals && (analysis->sum.calls != analysis->stated.calls ||
                                 fabs(analysis->sum.self - analysis->stated.self) > rounding_ns)) {
        bool is_short = analysis->sum.calls <= analysis->stated.calls && analysis->sum.self <= analysis->stated.self;
        pd_reading_warn(parser->reading, is_short ? PD_WARNING_CUT_SHORT : PD_WARNING_DAMAGED, 0,
                        "the totals line has %.0f calls and %.3f ms, but the functions add up to %.0f and %.3f ms",
                        analysis->stated.calls, analysis->stated.self / 1e6, analysis->sum.calls,
                        analysis->sum.self / 1e6);
    }
}

/* The option `append` puts several analyses in one file. */
static bool read_totals(struct parser *parser) {
    if (parser->analysis.row_count > 0) {
        check_totals(parser);
        pd_reading_next_run(parser->reading);
    }
    parser->analysis = (struct analysis){0};
    parser->analysis.has_totals =
        accept(parser, PD_TERM_WORD) && read_figures(parser, &parser->analysis.stated) && expect(parser, ']');
    return parser->analysis.has_totals;
}

/* Reads one term, and leaves its full stop as the current token. */
static bool read_term(struct parser *parser) {
    bool done;
    pd_terms_advance(&parser->terms);
    if (!accept(parser, '[')) {
        done = expect(parser, '{') &&
               (is_word(parser, "analysis_options") ? skip_to_close(parser) : read_function(parser));
    } else if (!expect(parser, '{')) {
        done = false;
    } else if (parser->terms.kind == PD_TERM_STRING) {
        done = read_process(parser);
    } else {
        done = is_word(parser, "totals") ? read_totals(parser) : refuse(parser, "'totals' or a process");
    }
    return done && (is_word(parser, ".") || refuse(parser, "'.'"));
}

/* What follows the line's opening brackets and blanks. */
static struct pd_text after_brackets(struct pd_text line) {
    while (pd_text_drop_prefix(&line, "[") || pd_text_drop_prefix(&line, "{")) {
        line = pd_text_trim_start(line);
    }
    return line;
}

static bool starts_analysis(struct pd_text line) {
    struct pd_text first = after_brackets(line);
    return (pd_text_starts(line, "{") && pd_text_starts(first, "analysis_options")) ||
           (pd_text_starts(line, "[{") && pd_text_starts(first, "totals,"));
}

/* Log lines may start with a bracket too, but not in these ways. */
static bool starts_term(struct pd_text line) {
    return pd_text_starts(line, "[{") || (pd_text_starts(line, "{") && !pd_text_starts(line, "{\""));
}

/* The Erlang shell shows these around an analysis. */
static bool is_progress_message(struct pd_text line) {
    return pd_text_is(line, "Processing data...") || pd_text_is(line, "Creating output...") ||
           pd_text_is(line, "Done!") || pd_text_is(line, "ok");
}

static bool read_terms(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    struct pd_text *rest = &parser->terms.rest;
    while (rest->size || pd_source_line(reading->source, rest)) {
        *rest = pd_text_trim_start(*rest);
        if (!starts_term(*rest)) {
            if (rest->size && rest->data[0] != '%' && !is_progress_message(*rest)) {
                pd_reading_skip_stray(reading, *rest);
            }
            rest->size = 0;
        } else if (!read_term(parser)) {
            if (parser->terms.kind != PD_TERM_END && !(reading->source->line_is_open && !rest->size)) {
                return false;
            }
            pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                            "the file ends in the middle of a term");
            break;
        }
    }
    check_totals(parser);
    return true;
}

static bool read_fprof(struct pd_reading *reading) {
    struct parser parser = {.reading = reading, .terms = {.source = reading->source}};
    bool done = read_terms(&parser);
    PD_RELEASE(parser.terms.unescaped);
    PD_RELEASE(parser.callers);
    PD_RELEASE(parser.name);
    return done;
}

static bool probe_fprof(struct pd_text start) {
    struct pd_text line;
    for (int i = 0; i < PROBED_LINES && pd_text_take_line(&start, &line); i++) {
        if (starts_analysis(pd_text_trim_start(line))) {
            return true;
        }
    }
    return false;
}

const struct pd_format pd_format_fprof = {.name = "fprof", .probe = probe_fprof, .read = read_fprof};
