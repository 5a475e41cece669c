/* opreport's text (pp/opreport.cpp):
 *
 *     CPU: Core 2, speed 800 MHz (estimated)
 *     Counted CPU_CLK_UNHALTED events (...) with a unit mask of 0x00 (...) count 100000
 *     samples  %        symbol name
 *     929      34.1795  tokenize
 *
 * With --callgraph, lines of dashes separate the functions, and each has its callers indented above it and its callees
 * below. Other indented rows divide up the row above them. */
#include "base/number.h"
#include "formats/opreport/listing.h"
#include "formats/opreport/opreport.h"
#include "formats/opreport/rows.h"
#include "model/graph.h"

enum { PROBED_LINES = 5000, TAB_WIDTH = 8 }; /* each thread or CPU has a heading line */

#define PERCENT_PRECISION 1e-4

struct sample_class {
    pd_id metric;
    pd_id thread;
    double listed_samples;
    struct pd_opreport_count largest;
};

/* A caller whose callee is yet to come. */
struct waiting_arc {
    pd_id function;
    size_t class_index;
    double samples;
};

/* The state within one report. */
struct parser {
    struct pd_reading *reading;
    struct pd_opreport_listing listing;
    pd_ids threads; /* from the heading, one per class; PD_EMPTY_CONTEXT for a CPU */
    struct pd_opreport_columns columns;
    size_t margin; /* where a row that is not indented has its first cell */
    struct sample_class *classes;
    struct pd_opreport_count *counts; /* of the current row */

    bool is_call_graph;
    bool block_is_open;
    pd_id function; /* of the current block, or PD_NONE before its row */
    PD_ARRAY(struct waiting_arc) callers;
};

static void release_report(struct parser *parser) {
    pd_opreport_listing_release(&parser->listing);
    PD_RELEASE(parser->threads);
    PD_RELEASE(parser->callers);
    free(parser->classes);
    free(parser->counts);
}

/* Percentages are relative to all samples, even if `head` or a threshold dropped rows. So they reveal the total, most
 * precisely in the largest row. */
static void add_unlisted_samples(struct parser *parser, const struct sample_class *class) {
    struct pd_profile *profile = parser->reading->profile;
    struct pd_opreport_count row = class->largest;
    if (row.percent <= PERCENT_PRECISION) {
        return;
    }
    double least = row.samples * 100 / (row.percent + PERCENT_PRECISION);
    double most = row.samples * 100 / (row.percent - PERCENT_PRECISION);
    double total = rint(row.samples * 100 / row.percent);
    if (class->listed_samples > most) {
        pd_reading_warn(parser->reading, PD_WARNING_DAMAGED, 0,
                        "the rows add up to %.0f samples, but the %% column implies a total of %.0f",
                        class->listed_samples, total);
    } else if (class->listed_samples < least && total > class->listed_samples) {
        pd_profile_add_sample(
            profile,
            (struct pd_new_sample){PD_ROOT, class->thread, PD_VALUES({class->metric, total - class->listed_samples})});
        pd_reading_warn(parser->reading, PD_WARNING_PARTIAL_LISTING, 0,
                        "the rows hold %.0f of about %.0f samples; the overall total comes from the %% column",
                        class->listed_samples, total);
    }
}

static void finish_report(struct parser *parser) {
    for (size_t i = 0; i < parser->columns.class_count; i++) {
        add_unlisted_samples(parser, &parser->classes[i]);
    }
    if (parser->block_is_open) {
        pd_reading_warn(parser->reading, PD_WARNING_CUT_SHORT, parser->reading->source->line_number,
                        "the call graph ends in the middle of a function's callers and callees");
    }
    pd_opreport_finish(&parser->listing, parser->reading->profile);
}

/* Reports that follow each other in a file are runs. */
static void leave_any_report(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    if (parser->classes) {
        finish_report(parser);
        release_report(parser);
        pd_reading_next_run(reading);
        *parser = (struct parser){.reading = reading};
    }
}

static bool read_event(struct parser *parser, struct pd_text line) {
    uint64_t period;
    struct pd_text count = pd_text_take_last_word(&line);
    bool has_period = pd_text_ends(line, "count") && pd_parse_u64(count, &period);
    return pd_opreport_add_event(parser->reading, pd_text_take_word(&line), has_period ? (double)period : 0) != PD_NONE;
}

static size_t column_after(struct pd_text text) {
    size_t column = 0;
    for (size_t i = 0; i < text.size; i++) {
        column = text.data[i] == '\t' ? column + TAB_WIDTH : column + 1;
    }
    return column;
}

/* Counts are right-aligned in a list of images, and left-aligned in other rows. */
static size_t margin_of(const struct parser *parser, struct pd_text line) {
    struct pd_text rest = line;
    struct pd_text cell = pd_text_take_word(&rest);
    return column_after(pd_text_between(line.data, parser->columns.lists_images ? pd_text_end(cell) : cell.data));
}

static bool start_table(struct parser *parser, struct pd_opreport_columns columns, struct pd_text titles) {
    struct pd_reading *reading = parser->reading;
    size_t event_count = parser->threads.count ? 1 : columns.class_count;
    size_t named = parser->threads.count ? parser->threads.count : reading->profile->metrics.count;
    if ((named && named != columns.class_count) || reading->profile->metrics.count > event_count) {
        return pd_reading_fail(
            reading,
            "expected a 'samples' column for each of the %zu events, threads or CPUs in the heading, found %zu", named,
            columns.class_count);
    }
    while (reading->profile->metrics.count < event_count) {
        if (pd_opreport_add_event(reading, pd_text_of("samples"), 0) == PD_NONE) {
            return false;
        }
    }
    parser->columns = columns;
    parser->margin = margin_of(parser, titles);
    parser->function = PD_NONE;
    parser->classes = PD_NEW(struct sample_class, columns.class_count);
    parser->counts = PD_NEW(struct pd_opreport_count, columns.class_count);
    for (size_t i = 0; i < columns.class_count; i++) {
        if (parser->threads.count) {
            parser->classes[i].thread = parser->threads.items[i];
        } else {
            parser->classes[i].metric = (pd_id)i;
        }
    }
    return true;
}

static void add_arc(struct parser *parser, enum pd_opreport_side side, struct waiting_arc arc) {
    struct pd_profile *profile = parser->reading->profile;
    const struct sample_class *class = &parser->classes[arc.class_index];
    pd_id listed = pd_graph_vertex(profile, parser->function, class->thread);
    pd_id other = pd_graph_vertex(profile, arc.function, class->thread);
    pd_opreport_add_arc(&parser->listing, profile, listed, side, other, class->metric, arc.samples);
}

static void add_arc_row(struct parser *parser, pd_id function) {
    for (size_t i = 0; i < parser->columns.class_count; i++) {
        struct waiting_arc arc = {function, i, parser->counts[i].samples};
        if (arc.samples > 0 && parser->function == PD_NONE) {
            PD_PUSH(parser->callers, arc);
        } else if (arc.samples > 0) {
            add_arc(parser, PD_OPREPORT_CALLEES, arc);
        }
    }
}

static void add_function_row(struct parser *parser, pd_id function) {
    struct pd_profile *profile = parser->reading->profile;
    parser->function = function;
    pd_opreport_mark_listed(&parser->listing, function);
    for (size_t i = 0; i < parser->columns.class_count; i++) {
        struct sample_class *class = &parser->classes[i];
        struct pd_opreport_count count = parser->counts[i];
        if (count.samples > 0) {
            pd_graph_add_self(profile, pd_graph_vertex(profile, function, class->thread), class->metric, count.samples);
            class->listed_samples += count.samples;
            class->largest = count.samples > class->largest.samples ? count : class->largest;
        }
    }
    PD_EACH (caller, parser->callers) {
        add_arc(parser, PD_OPREPORT_CALLERS, *caller);
    }
    parser->callers.count = 0;
}

static bool skip_bad_row(struct parser *parser, struct pd_text line, struct pd_text bad_cell) {
    struct pd_reading *reading = parser->reading;
    struct pd_text rest = line;
    struct pd_text first = pd_text_take_word(&rest);
    if (pd_looks_like_number(bad_cell) && !reading->source->line_is_open) {
        return pd_reading_fail(reading, "expected a whole number of samples below 2^64 and its %%, found '%.*s'",
                               PD_SHOW(bad_cell));
    }
    if (parser->columns.has_address ? pd_text_is_hex_digits(first) : pd_text_is_digits(first)) {
        pd_reading_skip_damaged(reading);
    } else {
        pd_reading_skip_stray(reading, line);
    }
    return true;
}

static bool is_indented(const struct parser *parser, struct pd_text line) {
    /* A count of ten digits or more overflows its cell a little. */
    return margin_of(parser, line) > parser->margin + (parser->columns.lists_images ? TAB_WIDTH / 2 : 0);
}

static bool read_row(struct parser *parser, struct pd_text line) {
    bool is_inner = is_indented(parser, line);
    if (is_inner && !parser->is_call_graph) {
        return true;
    }
    struct pd_opreport_row row;
    if (!pd_opreport_parse_row(line, &parser->columns, &row, parser->counts)) {
        return skip_bad_row(parser, line, row.bad_cell);
    }
    parser->block_is_open = parser->is_call_graph;
    if (row.is_gone || (is_inner && pd_text_ends(row.function.name, " [self]"))) {
        return true;
    }
    if (!is_inner && parser->is_call_graph && parser->function != PD_NONE) {
        return pd_reading_fail(parser->reading, "expected an indented callee or a line of dashes; "
                                                "a call graph cannot be read without its indentation");
    }
    pd_id function = pd_profile_function(parser->reading->profile, row.function);
    if (is_inner) {
        add_arc_row(parser, function);
    } else {
        add_function_row(parser, function);
    }
    return true;
}

/* opreport prints these on standard error, which often ends up in the same file. */
static bool is_notice(struct pd_text line) {
    return (pd_text_starts(line, "Using ") && pd_text_ends(line, "for samples directory.")) ||
           (pd_text_starts(line, "warning: ") && pd_text_ends(line, "could not be found."));
}

static bool read_line(struct parser *parser, struct pd_text line) {
    struct pd_reading *reading = parser->reading;
    struct pd_text text = pd_text_trim_start(line);
    struct pd_opreport_columns columns;
    if (pd_text_starts(text, "CPU: ")) {
        leave_any_report(parser);
    } else if (pd_text_drop_prefix(&text, "Counted ")) {
        leave_any_report(parser);
        return read_event(parser, text);
    } else if (!parser->classes && pd_text_starts(text, "Samples on CPU ")) {
        PD_PUSH(parser->threads, PD_EMPTY_CONTEXT);
    } else if (!parser->classes && pd_text_starts(text, "Processes with a thread ")) {
        PD_PUSH(parser->threads, pd_profile_thread(reading->profile, pd_text_of(""), pd_text_take_last_word(&text)));
    } else if (pd_opreport_parse_titles(line, &columns)) {
        if (columns.lists_images && parser->classes && is_indented(parser, line)) {
            return true;
        }
        leave_any_report(parser);
        return start_table(parser, columns, line);
    } else if (pd_text_starts(text, "----------")) {
        parser->is_call_graph = parser->classes && !parser->columns.lists_images;
        parser->block_is_open = false;
        parser->function = PD_NONE;
        parser->callers.count = 0;
    } else if (pd_text_starts(text, "WARNING") && pd_text_contains(text, "ost samples")) {
        pd_reading_warn(reading, PD_WARNING_LOST_SAMPLES, reading->source->line_number,
                        "OProfile says that it lost samples");
    } else if (is_notice(text) || (pd_text_ends(text, "|") && !pd_is_digit(text.data[0])) ||
               pd_text_is(text, "Profiling through timer interrupt")) {
        return true;
    } else if (parser->classes) {
        return read_row(parser, line);
    } else {
        pd_reading_skip_stray(reading, line);
    }
    return true;
}

bool pd_opreport_read_text(struct pd_reading *reading) {
    struct parser parser = {.reading = reading};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        done = !line.size || read_line(&parser, line);
    }
    if (done && parser.classes) {
        finish_report(&parser);
    } else if (done) {
        done = pd_reading_fail_file(reading, "expected opreport's column titles, such as 'samples %% symbol name'; "
                                             "run it without --no-header");
    }
    release_report(&parser);
    return done;
}

bool pd_opreport_probe_text(struct pd_text start) {
    struct pd_text line;
    struct pd_opreport_columns columns;
    for (int i = 0; i < PROBED_LINES && pd_text_take_line(&start, &line); i++) {
        if (pd_opreport_parse_titles(line, &columns) ||
            (pd_text_starts(line, "Counted ") && pd_text_contains(line, " with a unit mask of "))) {
            return true;
        }
    }
    return false;
}
