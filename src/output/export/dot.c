#include "output/export/dot.h"

#include "base/escape.h"
#include "output/text/phrases.h"

enum { NAME_COLUMNS = 40 };

/* Orange against blue stays apart under every common kind of colour blindness. Fills keep black text readable. */
struct hue {
    unsigned fill; /* the strongest; weaker ones fade to white */
    unsigned line;
};

static const struct hue WORSE = {0xf5913e, 0xc85200};
static const struct hue BETTER = {0x62a9e0, 0x0064a8};
static const struct hue NEUTRAL = {0xe6e6e6, 0x8c8c8c};
static const struct hue COST = {0xf2c14e, 0x555555};

struct drawing {
    FILE *out;
    const struct pd_study *study;
    const struct pd_comparison *comparison;
    const struct pd_figures *figures;
    enum pd_unit unit;
    double overall;
    double largest_self;  /* the largest self cost, or change of it, among the rows that get a colour */
    double largest_arrow; /* the same for arrows */
};

/* Graphviz expands backslashes and entities in a label, so both are escaped. */
static void write_text(FILE *out, struct pd_text text) {
    pd_buffer visible = {0};
    pd_buffer shortened = {0};
    pd_escape_for_terminal(&visible, text);
    pd_add_shortened(&shortened, pd_buffer_text(&visible), NAME_COLUMNS);
    PD_EACH (byte, shortened) {
        fputs(*byte == '"' || *byte == '\\' ? "\\" : "", out);
        fputc(*byte, out);
        fputs(*byte == '&' ? "amp;" : "", out);
    }
    PD_RELEASE(visible);
    PD_RELEASE(shortened);
}

static unsigned fade(unsigned color, double strength) {
    unsigned faded = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        faded |= (unsigned)lround(0xff - (0xff - (color >> shift & 0xff)) * strength) << shift;
    }
    return faded;
}

/* From 0 to 1. The square root keeps small parts visible. */
static double strength_of(double part, double whole) {
    return fabs(part) > 0 && whole > 0 ? sqrt(fmin(fabs(part) / whole, 1)) : 0;
}

static bool has_verdicts(const struct drawing *drawing) {
    return drawing->comparison && drawing->comparison->can_confirm;
}

/* The change that a row's colour shows. Where there are verdicts, only a confirmed one gets any. */
static double colored_change(const struct drawing *drawing, pd_id row, enum pd_scope scope) {
    struct pd_test finding = drawing->comparison->findings[row].results[scope];
    if (has_verdicts(drawing) || finding.verdict == PD_MOVED) {
        return pd_verdict_is_confirmed(finding.verdict) ? finding.estimate : 0;
    }
    struct pd_cost delta = pd_figures_delta(&drawing->figures[row]);
    return scope == PD_SELF ? delta.self : delta.total;
}

static double colored_self(const struct drawing *drawing, pd_id row) {
    return drawing->comparison ? colored_change(drawing, row, PD_SELF) : drawing->figures[row].sides[0].self;
}

static struct hue hue_of(double change) {
    return change > 0 ? WORSE : change < 0 ? BETTER : NEUTRAL;
}

/* The cost of an arrow, or its change. */
static double arrow_figure(const struct drawing *drawing, const struct pd_row_edge *edge) {
    double base = pd_row_edge_cost(edge, PD_BASE);
    return drawing->comparison ? pd_difference(base, pd_row_edge_cost(edge, PD_HEAD)) : base;
}

static void write_name(const struct drawing *drawing, pd_id row) {
    struct pd_function_text function = pd_row_text(drawing->study, row);
    struct pd_text place = pd_text_basename(function.file.size ? function.file : function.module);
    write_text(drawing->out, function.name);
    if (drawing->study->rows.items[row].has_namesake || drawing->study->query.grouping == PD_BY_LINE) {
        fputs(place.size || function.line ? "\\n" : "", drawing->out);
        write_text(drawing->out, place);
        if (function.line) {
            fprintf(drawing->out, ":%u", function.line);
        }
    }
}

static void write_cost(const struct drawing *drawing, const char *name, double cost) {
    if (!isnan(cost)) {
        fprintf(drawing->out, "\\n%s %s", name, pd_amount(cost, drawing->unit).text);
        if (drawing->overall > 0) {
            fprintf(drawing->out, " (%s)", pd_share(cost / drawing->overall).text);
        }
    }
}

static void write_change(const struct drawing *drawing, const char *name, double base, double head) {
    double change = pd_difference(base, head);
    if (isnan(change) || (base == 0 && head == 0)) {
        return;
    }
    fprintf(drawing->out, "\\n%s %s", name, pd_amount(head, drawing->unit).text);
    if (change != 0) {
        fprintf(drawing->out, " (%s)", pd_change(change, drawing->unit).text);
    }
}

/* The label repeats in words what the colour shows. */
static void write_verdict(const struct drawing *drawing, pd_id row) {
    enum pd_verdict verdict = drawing->comparison->findings[row].results[PD_SELF].verdict;
    const char *presence = pd_row_presence(drawing->study, row);
    bool has_verdict = verdict != PD_NO_EVIDENCE;
    if (has_verdict) {
        fprintf(drawing->out, "\\n%s", pd_verdict_name(verdict));
    }
    if (strcmp(presence, "both") != 0) {
        fprintf(drawing->out, "%s%s", has_verdict ? ", " : "\\n", presence);
    }
}

static void write_node(const struct drawing *drawing, pd_id row, pd_id id) {
    const struct pd_cost *sides = drawing->figures[row].sides;
    fprintf(drawing->out, "  n%u [label=\"", id);
    write_name(drawing, row);
    double self = colored_self(drawing, row);
    double strength = strength_of(self, drawing->largest_self);
    if (!drawing->comparison) {
        write_cost(drawing, "self", sides->self == 0 && fabs(sides->total) > 0 ? PD_UNKNOWN : sides->self);
        write_cost(drawing, "total", sides->total == sides->self ? PD_UNKNOWN : sides->total);
        fprintf(drawing->out, "\", fillcolor=\"#%06x\", color=\"#%06x\", fontsize=%.0f];\n", fade(COST.fill, strength),
                COST.line, 11 + 7 * strength);
        return;
    }
    write_verdict(drawing, row);
    write_change(drawing, "self", sides[PD_BASE].self, sides[PD_HEAD].self);
    if (sides[PD_BASE].total != sides[PD_BASE].self || sides[PD_HEAD].total != sides[PD_HEAD].self) {
        write_change(drawing, "total", sides[PD_BASE].total, sides[PD_HEAD].total);
    }
    /* A confirmed change is never too pale to see, however much larger another is. */
    double least = has_verdicts(drawing) ? 0.4 : 0.05;
    unsigned fill = strength > 0 ? fade(hue_of(self).fill, least + (1 - least) * strength) : NEUTRAL.fill;
    double total = colored_change(drawing, row, PD_TOTAL);
    fprintf(drawing->out, "\", fillcolor=\"#%06x\", color=\"#%06x\", penwidth=%d, fontsize=%.0f];\n", fill,
            hue_of(total).line, has_verdicts(drawing) && fabs(total) > 0 ? 2 : 1, 11 + 7 * strength);
}

/* Arrows have no verdicts. One is coloured if it carries a good part of its callee's confirmed change. */
static double colored_arrow_change(const struct drawing *drawing, const struct pd_row_edge *edge) {
    static const double GOOD_PART = 0.2;
    double change = arrow_figure(drawing, edge);
    double callee = colored_change(drawing, edge->callee, PD_TOTAL);
    return !has_verdicts(drawing) || (callee != 0 && change / callee >= GOOD_PART) ? change : 0;
}

static void write_arrow(const struct drawing *drawing, struct pd_outline_edge arrow, const pd_id *ids) {
    FILE *out = drawing->out;
    fprintf(out, "  n%u -> n%u [", ids[arrow.caller], ids[arrow.callee]);
    if (!arrow.direct) {
        fprintf(out, "style=dashed, color=\"#%06x\"];\n", NEUTRAL.line);
        return;
    }
    double figure = arrow_figure(drawing, arrow.direct);
    double colored = drawing->comparison ? colored_arrow_change(drawing, arrow.direct) : figure;
    double calls = arrow.direct->figures.sides[0].calls;
    bool has_figure = fabs(figure) > 0;
    fputs("label=\" ", out);
    fputs(has_figure ? (drawing->comparison ? pd_change : pd_amount)(figure, drawing->unit).text : "", out);
    if (!drawing->comparison && !isnan(calls)) {
        fprintf(out, "%s%s×", has_figure ? "\\n " : "", pd_amount(calls, PD_UNIT_COUNT).text);
    }
    unsigned color = drawing->comparison ? hue_of(colored).line : COST.line;
    fprintf(out, "\", color=\"#%06x\", fontcolor=\"#%06x\", penwidth=%.1f];\n", color,
            color == NEUTRAL.line ? COST.line : color, 1 + 3 * strength_of(colored, drawing->largest_arrow));
}

static void write_totals(const struct drawing *drawing) {
    const struct pd_study *study = drawing->study;
    const struct pd_comparison *comparison = drawing->comparison;
    FILE *out = drawing->out;
    write_text(out, pd_text_of(study->metrics.items[study->chosen].name));
    fputs(pd_per_phrase(study), out);
    if (study->sides[0].runs + study->sides[PD_HEAD].runs > study->side_count) {
        fprintf(out, ", %s of %zu run%s", study->query.per_run ? "mean" : "sum", study->sides[0].runs,
                pd_plural(study->sides[0].runs));
        if (comparison) {
            fprintf(out, " against %zu", study->sides[PD_HEAD].runs);
        }
    }
    fprintf(out, ": %s", pd_amount(drawing->overall, drawing->unit).text);
    if (comparison) {
        double head = comparison->kept.totals[PD_HEAD];
        fprintf(out, " → %s (%s", pd_amount(head, drawing->unit).text,
                pd_change(pd_difference(drawing->overall, head), drawing->unit).text);
        enum pd_verdict verdict = comparison->kept.test.verdict;
        fprintf(out, verdict == PD_NO_EVIDENCE ? ")" : ", %s)", pd_verdict_name(verdict));
    }
    fputs("\\l", out);
}

static void write_title(const struct drawing *drawing, const struct pd_outline *outline) {
    FILE *out = drawing->out;
    fputs("  label=\"", out);
    write_totals(drawing);
    fputs(drawing->comparison ? "Boxes give the head's cost and its change; arrows the change.\\l" : "", out);
    if (has_verdicts(drawing)) {
        fputs("Orange regressed, blue improved, grey is not confirmed. Fill is self cost, border is total.\\l", out);
        double factor = drawing->comparison->machine.common_factor;
        if (fabs(factor - 1) >= 0.005) {
            fprintf(out, "Figures are raw; verdicts are net of the %s by which everything moved together.\\l",
                    pd_percent_change(100 * (factor - 1)).text);
        }
    } else if (drawing->comparison) {
        fputs("Orange grew, blue shrank. Fill is self cost, border is total.\\l"
              "One run on a side cannot tell change from noise.\\l",
              out);
    }
    if (pd_study_is_estimated(drawing->study)) {
        fputs("An estimate: the filters were applied to stacks estimated from a call graph.\\l", out);
    }
    if (outline->rows_left_out) {
        fprintf(out, "%s more %s%s left out; dashed arrows skip over them.\\l",
                pd_amount((double)outline->rows_left_out, PD_UNIT_COUNT).text, pd_row_noun(drawing->study),
                pd_plural(outline->rows_left_out));
    }
    if (outline->arrows_left_out) {
        fprintf(out, "%zu lighter arrow%s left out.\\l", outline->arrows_left_out, pd_plural(outline->arrows_left_out));
    }
    fputs(" \\l\";\n", out);
}

/* Boxes are wide and low, so a function with many callees fits better with them stacked at its right. */
static bool fans_out(const struct pd_study *study, const struct pd_outline *outline) {
    enum { MOST_SIDE_BY_SIDE = 8 };
    size_t *callees = PD_NEW(size_t, study->rows.count);
    bool is_wide = !outline->arrows.count;
    PD_EACH (arrow, outline->arrows) {
        is_wide |= ++callees[arrow->caller] > MOST_SIDE_BY_SIDE;
    }
    free(callees);
    return is_wide;
}

void pd_write_dot(FILE *out, const struct pd_outline_plan *plan, const struct pd_outline *outline) {
    struct pd_selection selection = pd_study_chosen(plan->study);
    struct drawing drawing = {out,
                              plan->study,
                              plan->comparison,
                              plan->figures,
                              pd_selected_metric(selection)->unit,
                              pd_overall_figure(selection, 0)};
    PD_EACH (row, outline->rows) {
        drawing.largest_self = fmax(drawing.largest_self, fabs(colored_self(&drawing, *row)));
    }
    PD_EACH (arrow, outline->arrows) {
        drawing.largest_arrow =
            fmax(drawing.largest_arrow, arrow->direct ? fabs(arrow_figure(&drawing, arrow->direct)) : 0);
    }
    fputs("digraph profdiff {\n"
          "  graph [fontname=\"sans-serif\", labelloc=t, labeljust=l, ranksep=0.3, nodesep=0.25, pad=0.2];\n"
          "  node [fontname=\"sans-serif\", shape=box, style=\"filled,rounded\"];\n"
          "  edge [fontname=\"sans-serif\", fontsize=10, arrowsize=0.7];\n",
          out);
    fputs(fans_out(plan->study, outline) ? "  rankdir=LR;\n" : "", out);
    write_title(&drawing, outline);
    pd_id *ids = pd_ids_new(plan->study->rows.count);
    for (pd_id id = 0; id < outline->rows.count; id++) {
        ids[outline->rows.items[id]] = id;
        write_node(&drawing, outline->rows.items[id], id);
    }
    PD_EACH (arrow, outline->arrows) {
        write_arrow(&drawing, *arrow, ids);
    }
    fputs("}\n", out);
    free(ids);
}
