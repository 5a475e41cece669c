/* An entry has its callers above it and its callees below, so each edge is listed twice. */
#include "formats/gprof/listing.h"

#include "base/number.h"
#include "model/graph.h"

enum { RULE_WIDTH = 1 << 30 }; /* a line of dashes outweighs any number of blank lines as a separator */

struct arc {
    struct pd_gprof_row row; /* without its name */
    uint32_t caller_index;
    uint64_t line;
    size_t space_above;
};

struct flat_row {
    pd_id label; /* a string: the name as printed */
    double self_ns;
    double calls;
};

/* By label: how many functions have had that name. gprof tells static functions of one name apart only by their index,
 * which differs between runs. */
struct namesakes {
    uint32_t in_graph;
    uint32_t in_flat;
};

struct pd_gprof_listing {
    struct pd_reading *reading;
    struct pd_profile *profile;
    pd_id metric;
    struct pd_strings labels;
    PD_ARRAY(struct namesakes) namesakes;
    PD_ARRAY(struct flat_row) flat_rows;
    double flat_percent;
    bool is_by_line; /* gprof -l, whose call graph has entries only for the first line of each function */

    struct pd_table entries;  /* from an index to its vertex + 1, or to 0 if the entry is not a function */
    uint32_t last_index;      /* of the latest entry */
    size_t space;             /* the width of the separator since the latest row */
    PD_ARRAY(struct arc) gap; /* the arcs since the latest entry */
    PD_ARRAY(struct arc) callees;
    struct pd_table callers; /* pairs of indices */
};

struct pd_gprof_listing *pd_gprof_listing_new(struct pd_reading *reading, pd_id metric) {
    struct pd_gprof_listing *listing = PD_NEW(struct pd_gprof_listing, 1);
    *listing = (struct pd_gprof_listing){.reading = reading, .profile = reading->profile, .metric = metric};
    return listing;
}

static pd_id add_label(struct pd_gprof_listing *listing, struct pd_text name) {
    pd_id label = pd_strings_intern(&listing->labels, name);
    PD_EXTEND(listing->namesakes, (size_t)label + 1);
    return label;
}

/* The label is `name`, `name (file:line)` from --inline-file-names, or `name (file:line @ address)` from -l. */
static pd_id add_function(struct pd_gprof_listing *listing, pd_id label, uint32_t namesake, double self_ns,
                          double calls) {
    struct pd_text text = pd_strings_text(&listing->labels, label);
    struct pd_function_text function = {.name = text, .variant = namesake};
    struct pd_text place;
    struct pd_text number;
    bool is_line = false;
    if (pd_text_drop_suffix(&text, ")") && pd_text_split_last(text, " (", &text, &place)) {
        bool has_address = pd_text_split(place, " @ ", &place, NULL);
        if (pd_text_split_last(place, ":", &place, &number) && pd_parse_u32(number, &function.line)) {
            function.name = text;
            function.file = place;
            is_line = has_address;
        }
    }
    uint32_t running_line = is_line ? function.line : 0;
    function.line -= running_line;
    listing->is_by_line |= is_line;

    struct pd_profile *profile = listing->profile;
    pd_id vertex = pd_graph_vertex(profile, pd_profile_function(profile, function), PD_EMPTY_CONTEXT);
    pd_profile_add_cost(profile, pd_graph_line_sample(profile, vertex, 0, running_line), listing->metric, self_ns);
    pd_graph_add_calls(profile, vertex, calls);
    return vertex;
}

/* Splits the arcs between two entries into the first one's callees and the second one's callers, at the widest
 * separator. If several are equally wide, an arc between them may belong to either entry, and the edge's other listing
 * decides. */
static void divide_gap(struct pd_gprof_listing *listing, uint32_t next_index) {
    size_t count = listing->gap.count;
    size_t widest = 0;
    size_t first_caller = 0;
    size_t callee_count = 0;
    for (size_t i = 0; i <= count && listing->entries.count; i++) {
        size_t space = i < count ? listing->gap.items[i].space_above : listing->space;
        first_caller = space > widest ? i : first_caller;
        callee_count = space >= widest ? i : callee_count;
        widest = space > widest ? space : widest;
    }
    for (size_t i = 0; i < count; i++) {
        if (i < callee_count) {
            PD_PUSH(listing->callees, listing->gap.items[i]);
        }
        if (i >= first_caller) {
            pd_table_set(&listing->callers, pd_key_of_ids(listing->gap.items[i].row.index, next_index, 0), 1);
        }
    }
    listing->gap.count = 0;
}

static void add_entry(struct pd_gprof_listing *listing, struct pd_gprof_row row) {
    struct pd_key key = pd_key_of_number(row.index, 0);
    if (pd_table_find(&listing->entries, key) != PD_NONE || row.self_ns < 0) {
        pd_reading_warn(listing->reading, PD_WARNING_DAMAGED, listing->reading->source->line_number,
                        "skipped entry [%u], which %s; expected the listing of a single run", row.index,
                        row.self_ns < 0 ? "has a negative cost" : "occurs twice");
        return;
    }
    divide_gap(listing, row.index);
    listing->last_index = row.index;
    if (!pd_gprof_is_function(row.name)) {
        pd_table_set(&listing->entries, key, 0);
        return;
    }
    pd_id label = add_label(listing, row.name);
    pd_id vertex = add_function(listing, label, listing->namesakes.items[label].in_graph++, row.self_ns, row.calls);
    pd_graph_add_total(listing->profile, vertex, listing->metric,
                       row.is_in_cycle ? PD_UNKNOWN : row.self_ns + row.children_ns);
    pd_table_set(&listing->entries, key, vertex + 1);
}

static bool is_rule(struct pd_text line) {
    while (pd_text_drop_prefix(&line, "-") || pd_text_drop_prefix(&line, " ")) {
    }
    return !line.size;
}

bool pd_gprof_listing_take(struct pd_gprof_listing *listing, struct pd_text line) {
    line = pd_text_trim(line);
    if (is_rule(line)) {
        listing->space += line.size ? RULE_WIDTH : 1;
        return true;
    }
    struct pd_gprof_row row;
    if (pd_text_is(line, "<spontaneous>")) {
        /* As a caller, it marks the start of an entry. */
        listing->space += RULE_WIDTH;
        return true;
    }
    if (!pd_gprof_parse_row(line, &row)) {
        return false;
    }
    if (row.kind == PD_GPROF_FLAT) {
        PD_PUSH(listing->flat_rows, (struct flat_row){add_label(listing, row.name), row.self_ns, row.calls});
        listing->flat_percent += row.percent;
    } else if (row.kind == PD_GPROF_ENTRY) {
        add_entry(listing, row);
    } else {
        row.name = (struct pd_text){0};
        PD_PUSH(listing->gap,
                (struct arc){row, listing->last_index, listing->reading->source->line_number, listing->space});
    }
    listing->space = 0;
    return true;
}

void pd_gprof_skip_line(struct pd_reading *reading, struct pd_text line) {
    if (pd_gprof_resembles_row(line)) {
        pd_reading_skip_damaged(reading);
    } else {
        pd_reading_skip_stray(reading, line);
    }
}

/* gprof gives an arc into a cycle the self time of all members, and one inside a cycle no time at all. */
static void add_edge(struct pd_gprof_listing *listing, pd_id caller, pd_id callee, struct pd_gprof_row row) {
    double total = row.self_ns + row.children_ns;
    struct pd_edge_cost cost = {
        .self = row.is_in_cycle ? PD_UNKNOWN : row.self_ns, .total = total, .entry = caller == callee ? 0 : total};
    pd_id edge = pd_graph_edge(listing->profile, caller, callee);
    pd_graph_add_edge_cost(listing->profile, edge, listing->metric, cost);
    pd_graph_add_edge_calls(listing->profile, edge, row.calls);
}

static void warn_of_missing_entry(struct pd_gprof_listing *listing, const struct arc *arc) {
    if (!arc->row.is_unlisted) {
        pd_reading_warn(listing->reading, PD_WARNING_CUT_SHORT, arc->line,
                        "the call graph is incomplete: it refers to entry [%u], which is missing", arc->row.index);
    } else if (!listing->flat_rows.count) {
        pd_reading_warn(listing->reading, PD_WARNING_PARTIAL_LISTING, arc->line,
                        "the call graph leaves out some functions, and there is no flat profile to give their cost");
    }
}

static void add_edges(struct pd_gprof_listing *listing) {
    PD_EACH (arc, listing->callees) {
        pd_id caller = pd_table_find(&listing->entries, pd_key_of_number(arc->caller_index, 0));
        pd_id callee = pd_table_find(&listing->entries, pd_key_of_number(arc->row.index, 0));
        struct pd_key pair = pd_key_of_ids(arc->caller_index, arc->row.index, 0);
        bool is_timed_recursion = caller == callee && !isnan(arc->row.self_ns);
        if (callee == PD_NONE) {
            warn_of_missing_entry(listing, arc);
        } else if (caller && callee && !is_timed_recursion && pd_table_find(&listing->callers, pair) == 1) {
            pd_table_set(&listing->callers, pair, 0);
            add_edge(listing, caller - 1, callee - 1, arc->row);
        }
    }
}

/* Adds only the functions that the call graph lacks. Its rows are preferred, since the flat profile leaves recursive
 * calls out. */
static void add_flat_rows(struct pd_gprof_listing *listing) {
    PD_EACH (row, listing->flat_rows) {
        struct namesakes *namesakes = &listing->namesakes.items[row->label];
        uint32_t namesake = namesakes->in_flat++;
        if (namesake >= namesakes->in_graph) {
            pd_id vertex = add_function(listing, row->label, namesake, row->self_ns, row->calls);
            pd_graph_add_total(listing->profile, vertex, listing->metric, PD_UNKNOWN);
        }
    }
    double rounding = 0.5 + 0.005 * (double)listing->flat_rows.count;
    if (!listing->entries.count && listing->flat_percent > 0 && listing->flat_percent + rounding < 100) {
        pd_reading_warn(listing->reading, PD_WARNING_PARTIAL_LISTING, 0,
                        "the rows of the flat profile add up to only %.1f%% of the time", listing->flat_percent);
    }
}

void pd_gprof_listing_finish(struct pd_gprof_listing *listing) {
    PD_EACH (arc, listing->gap) {
        PD_PUSH(listing->callees, *arc);
    }
    listing->profile->totals_unknown = !listing->entries.count || listing->is_by_line;
    if (!listing->profile->totals_unknown) {
        add_edges(listing);
    }
    add_flat_rows(listing);

    pd_strings_release(&listing->labels);
    pd_table_release(&listing->entries);
    pd_table_release(&listing->callers);
    PD_RELEASE(listing->namesakes);
    PD_RELEASE(listing->flat_rows);
    PD_RELEASE(listing->gap);
    PD_RELEASE(listing->callees);
    free(listing);
}
