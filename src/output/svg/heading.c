/* What stands above the graphs. */
#include "base/escape.h"
#include "output/svg/drawing.h"
#include "output/svg/palette.h"
#include "output/text/phrases.h"

enum { LINE_HEIGHT = 18, SWATCH_WIDTH = 46, MOST_NAMED = 3, LONGEST_NAME = 60, MOST_WARNINGS = 3 };

/* Generous means, in pixels, since the viewer chooses the font. */
static const double TITLE_CHARACTER = 11.5;
static const double PLAIN_CHARACTER = 6.9;

/* SVG does not wrap text. This takes the words out of `words`. */
static void add_paragraph(struct pd_drawing *drawing, const char *style, struct pd_grid *words) {
    bool is_title = strcmp(style, "title") == 0;
    double columns = (drawing->options->width - 2 * PD_SVG_MARGIN) / (is_title ? TITLE_CHARACTER : PLAIN_CHARACTER);
    struct pd_text rest = pd_buffer_text(&words->text);
    for (struct pd_text word = pd_text_take_word(&rest); word.size;) {
        drawing->y += is_title ? 24 : LINE_HEIGHT;
        pd_buffer_format(&drawing->markup, "<text class=\"%s\" x=\"%d\" y=\"%.0f\">", style, PD_SVG_MARGIN, drawing->y);
        for (size_t used = 0; word.size && (!used || (double)(used + pd_display_width(word)) <= columns);) {
            pd_buffer_add(&drawing->markup, pd_text_of(used ? " " : ""));
            pd_escape_for_markup(&drawing->markup, pd_text_is(word, "->") ? pd_text_of("→") : word);
            used += pd_display_width(word) + 1;
            word = pd_text_take_word(&rest);
        }
        pd_buffer_add(&drawing->markup, pd_text_of("</text>\n"));
    }
    words->text.count = 0;
}

static void say_totals(struct pd_grid *words, const struct pd_flames *flames) {
    pd_say_totals(words, flames->study);
    if (flames->comparison) {
        pd_say_overall_verdict(words, flames->comparison);
    }
}

static void say_verdicts(struct pd_grid *words, const struct pd_drawing *drawing, enum pd_verdict verdict) {
    const struct pd_comparison *comparison = drawing->flames->comparison;
    size_t count = 0;
    PD_EACH (cause, comparison->causes.all) {
        if (cause->test.verdict != verdict || count++ >= MOST_NAMED) {
            continue;
        }
        pd_buffer name = {0};
        pd_escape_for_terminal(&name, pd_row_text(comparison->study, cause->row).name);
        pd_grid_say(words, "%s", count > 1 ? ", " : verdict == PD_REGRESSED ? "Regressed: " : "Improved: ");
        pd_add_shortened(&words->text, pd_buffer_text(&name), LONGEST_NAME);
        pd_grid_say(words, " %s", pd_change(cause->test.estimate, drawing->unit).text);
        PD_RELEASE(name);
    }
    if (count > MOST_NAMED) {
        pd_grid_say(words, " and %zu more", count - MOST_NAMED);
    }
}

static void add_findings(struct pd_drawing *drawing, struct pd_grid *words) {
    const struct pd_comparison *comparison = drawing->flames->comparison;
    say_verdicts(words, drawing, PD_REGRESSED);
    add_paragraph(drawing, "worse", words);
    say_verdicts(words, drawing, PD_IMPROVED);
    add_paragraph(drawing, "better", words);
    if (pd_say_whole_run(words, comparison)) {
        add_paragraph(drawing, "note", words);
    }
    if (!comparison->can_confirm) {
        pd_grid_say(words, "One run on a side cannot tell change from noise, so the colours show raw changes. ");
    } else if (drawing->flames->drift != 1) {
        pd_grid_say(words, "Everything moved together by %+.1f%%; colours and the graph of changes are net of that. ",
                    100 * (drawing->flames->drift - 1));
    }
}

static void add_notes(struct pd_drawing *drawing, struct pd_grid *words) {
    const struct pd_flames *flames = drawing->flames;
    if (flames->is_reversed) {
        pd_grid_say(words, "Reversed: self cost first, then the callers that it came through. ");
    }
    if (flames->tree.cut_at_depth) {
        pd_grid_say(words, "Callers beyond level %u are left out. ", flames->tree.cut_at_depth);
    }
    if (flames->has_negative_costs) {
        pd_grid_say(words, "Some costs are negative; widths show their magnitude. ");
    }
    if (flames->tree.is_estimated) {
        pd_say_estimate_note(words, flames->study);
    }
    add_paragraph(drawing, "note", words);
    for (size_t i = 0; i < flames->study->warnings.count && i < MOST_WARNINGS; i++) {
        pd_grid_say(words, "Warning: ");
        pd_grid_name(words, pd_text_of(flames->study->warnings.items[i].message));
        add_paragraph(drawing, "note", words);
    }
}

static void add_legend(struct pd_drawing *drawing, struct pd_grid *words) {
    double swatch = fmin(SWATCH_WIDTH, (drawing->options->width - 2 * PD_SVG_MARGIN) / PD_SHADE_COLORS);
    drawing->y += 12;
    pd_buffer_add(&drawing->markup, pd_text_of("<g class=\"legend\">\n"));
    for (unsigned color = 0; color < PD_SHADE_COLORS; color++) {
        double x = PD_SVG_MARGIN + color * swatch;
        pd_buffer_format(&drawing->markup,
                         "<g class=\"c%u\"><rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"17\" fill=\"%s\"/>"
                         "<text x=\"%.1f\" y=\"%.1f\">%s</text></g>\n",
                         color, x, drawing->y, swatch - 1, PD_COLORS[color].light, x + swatch / 2, drawing->y + 12.5,
                         pd_legend_label(drawing->flames->comparison, color).text);
    }
    pd_buffer_add(&drawing->markup, pd_text_of("</g>\n"));
    drawing->y += 15;
    pd_grid_say(words, "Colour: the change in a box's cost, as a share of the longer run (1%% is %s).",
                pd_amount(drawing->flames->run_size / 100, drawing->unit).text);
    add_paragraph(drawing, "note", words);
}

void pd_draw_heading(struct pd_drawing *drawing) {
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    drawing->y = 8;
    pd_grid_name(&words, pd_text_of(drawing->options->title));
    add_paragraph(drawing, "title", &words);
    drawing->y += 4;
    say_totals(&words, drawing->flames);
    add_paragraph(drawing, "totals", &words);
    if (drawing->flames->comparison) {
        add_findings(drawing, &words);
    }
    add_notes(drawing, &words);
    if (drawing->flames->comparison) {
        add_legend(drawing, &words);
    }
    pd_grid_release(&words);
}
