#include "causes/source.h"

#include "causes/causes.h"
#include "query/line_pairs.h"

enum { MOST_QUOTED = 6, NEARBY = 3, FAR_AWAY = 1 << 30 };

static const double LEAST_FIT = 0.1;
static const double EDITED_BONUS = 2;
static const double RECURSION_DISCOUNT = 0.25;

struct search {
    struct pd_selection selection;
    const struct pd_cause *cause;
    double common_factor;
};

static double cost_of(const struct search *search, const struct pd_line_cost *line) {
    return !line ? 0 : search->cause->kind == PD_CAUSE_OWN_CODE ? line->cost.self : pd_fullest_cost(line->cost);
}

/* How well the line's change matches the cause's: 1 if they are equal. A much larger change fits badly too, since that
 * line calls something that is another cause. */
static double fit_of(const struct search *search, const struct pd_line_pair *pair) {
    double change =
        cost_of(search, pair->sides[PD_HEAD]) / search->common_factor - cost_of(search, pair->sides[PD_BASE]);
    double share = change / search->cause->test.estimate;
    return share > 1 ? 1 / share : share;
}

/* The line in the head's source if it exists there, or else in the base's. */
static struct pd_source_line source_line_of(const struct search *search, const struct pd_line_pair *pair) {
    size_t side = pair->sides[PD_HEAD] ? PD_HEAD : PD_BASE;
    const struct pd_line_cost *line = pair->sides[side];
    struct pd_file_pair files = pd_files_of_line(search->selection.study, side, line->row, line->file);
    uint32_t counterpart = side == PD_BASE && files.diff ? pd_counterpart_line(files.diff, PD_BASE, line->line) : 0;
    return (struct pd_source_line){files, counterpart ? PD_HEAD : side, counterpart ? counterpart : line->line};
}

/* The line of a recursive call repeats any change in its function, so it says little about where the change is. */
static bool calls_itself(const struct search *search, struct pd_source_line line) {
    return pd_line_naming(search->selection.study, &(pd_source_lines){&line, 1}, search->cause->row) != NULL;
}

/* The line whose change best matches the cause's. Its number is 0 if no line matches, or if the best one has no source.
 * Adds to `costly` the edited lines that hold a fair part of the change. */
static struct pd_source_line most_changed_line(const struct search *search, pd_source_lines *costly) {
    pd_line_pairs pairs = pd_pair_lines(search->selection, search->cause->row);
    struct pd_source_line best = {0};
    double best_fit = LEAST_FIT;
    PD_EACH (pair, pairs) {
        struct pd_source_line line = source_line_of(search, pair);
        bool has_text = pd_has_line(line.pair.files[line.side], line.number);
        bool is_edited = has_text && pd_source_line_is_edited(line);
        double fit = pair->is_sure ? fit_of(search, pair) : 0;
        if (is_edited && fit > LEAST_FIT) {
            PD_PUSH(*costly, line);
        }
        fit *= is_edited ? EDITED_BONUS : has_text && calls_itself(search, line) ? RECURSION_DISCOUNT : 1;
        if (fit > best_fit) {
            best = has_text ? line : (struct pd_source_line){0};
            best_fit = fit;
        }
    }
    PD_RELEASE(pairs);
    return best;
}

static bool is_code(struct pd_source_line line) {
    struct pd_text text = pd_text_trim_start(pd_source_line_text(line));
    return text.size > 1 && !strchr("#*", text.data[0]) && !pd_text_starts(text, "//") && !pd_text_starts(text, "/*");
}

/* Guesses the line when the profile points to none: an edited line that names the callee, or else the first edited line
 * of code, or else the start of the function. */
static struct pd_source_line likeliest_line(const struct search *search, const pd_source_lines *edited) {
    const struct pd_cause *cause = search->cause;
    pd_id callee = pd_leading_callee(cause);
    const struct pd_source_line *naming =
        callee == cause->row ? NULL : pd_line_naming(search->selection.study, edited, callee);
    if (naming) {
        return *naming;
    }
    PD_EACH (line, *edited) {
        if (is_code(*line)) {
            return *line;
        }
    }
    pd_row_spans spans = pd_spans_of_row(search->selection, cause->row);
    struct pd_source_line start = {0};
    if (spans.count) {
        start = (struct pd_source_line){spans.items->pair, spans.items->side, spans.items->lines.first};
    }
    PD_RELEASE(spans);
    return start;
}

static int64_t position_of(struct pd_source_line line) {
    return line.pair.diff ? pd_head_position(line.pair.diff, line.side, line.number) : line.number;
}

static int64_t distance_between(struct pd_source_line a, struct pd_source_line b) {
    bool is_same_file = a.pair.diff == b.pair.diff;
    return is_same_file ? llabs(position_of(a) - position_of(b)) : FAR_AWAY;
}

static int in_order_of_diff(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_source_line *a = left;
    const struct pd_source_line *b = right;
    int order = a->pair.diff == b->pair.diff ? PD_ORDER(position_of(*a), position_of(*b))
                                             : strcmp(a->pair.files[a->side]->path, b->pair.files[b->side]->path);
    order = order ? order : PD_ORDER(b->side, a->side);
    return order ? order : PD_ORDER(a->number, b->number);
}

static int nearest_first(const void *left, const void *right, void *centre) {
    const struct pd_source_line *line = centre;
    int order = PD_ORDER(distance_between(*(const struct pd_source_line *)left, *line),
                         distance_between(*(const struct pd_source_line *)right, *line));
    return order ? order : in_order_of_diff(left, right, NULL);
}

static void add_to_quote(pd_source_lines *quote, struct pd_source_line line) {
    PD_EACH (quoted, *quote) {
        if (in_order_of_diff(quoted, &line, NULL) == 0) {
            return;
        }
    }
    if (quote->count < MOST_QUOTED) {
        PD_PUSH(*quote, line);
    }
}

/* If the line is in an inlined function, quotes that function's first line too. The reader would otherwise take it for
 * a line of the caller. */
static void add_inlined_head(const struct search *search, struct pd_source_line line, pd_source_lines *quote) {
    pd_row_spans spans = pd_spans_of_row(search->selection, search->cause->row);
    PD_EACH (span, spans) {
        struct pd_source_line head = {span->pair, span->side, span->lines.first};
        if (span->pair.files[span->side] == line.pair.files[line.side] && line.number >= span->lines.first &&
            line.number < span->lines.end && span->is_inlined) {
            add_to_quote(quote, head);
        }
    }
    PD_RELEASE(spans);
}

/* Chooses the lines to quote. If some edited lines hold the change (`costly`), other edits are quoted only near
 * `centre`. */
static pd_source_lines quote_around(const struct search *search, struct pd_source_line centre,
                                    const pd_source_lines *costly, pd_source_lines *edited) {
    pd_source_lines quote = {0};
    add_to_quote(&quote, centre);
    add_inlined_head(search, centre, &quote);
    PD_EACH (line, *costly) {
        add_to_quote(&quote, *line);
    }
    pd_sort(edited->items, edited->count, sizeof *edited->items, nearest_first, &centre);
    PD_EACH (line, *edited) {
        if (is_code(*line) && (!costly->count || distance_between(*line, centre) <= NEARBY)) {
            add_to_quote(&quote, *line);
        }
    }
    pd_sort(quote.items, quote.count, sizeof *quote.items, in_order_of_diff, NULL);
    return quote;
}

/* Looks for an edit in the functions where the cost was spent, and then in the callers, nearest first. The former are
 * often library functions, so missing source is ignored there. */
static void check_path(const struct search *search, struct pd_cause_source *source) {
    const struct pd_cause *cause = search->cause;
    size_t below = pd_count_leading_parts(cause, &cause->rows);
    source->path_edit = PD_UNEDITED;
    for (size_t i = 0; i < below + cause->path.count && source->path_edit != PD_EDITED; i++) {
        pd_id row = i < below ? cause->rows.items[i].row : cause->path.items[cause->path.count - 1 - (i - below)];
        enum pd_edit edit = pd_row_edit(search->selection, row);
        if (edit == PD_EDITED || (edit == PD_EDIT_UNKNOWN && i >= below)) {
            source->path_edit = edit;
            source->edited_row = row;
        }
    }
}

struct pd_cause_source pd_find_cause_source(struct pd_selection selection, const struct pd_cause *cause,
                                            double common_factor) {
    struct pd_cause_source source = {0};
    if (!selection.study->sources || selection.study->query.grouping != PD_BY_FUNCTION) {
        return source;
    }
    const struct search search = {selection, cause, common_factor};
    pd_source_lines edited = pd_edited_lines(selection, cause->row);
    pd_source_lines costly = {0};
    source.line = most_changed_line(&search, &costly);
    source.line = source.line.number ? source.line : likeliest_line(&search, &edited);
    if (pd_cause_file(&source)) {
        source.edit = pd_row_edit(selection, cause->row);
        source.quote = quote_around(&search, source.line, &costly, &edited);
    }
    if (source.edit == PD_UNEDITED) {
        check_path(&search, &source);
    }
    PD_RELEASE(costly);
    PD_RELEASE(edited);
    return source;
}
