/* The heading above the graphs. */
#include "base/escape.h"
#include "output/svg/drawing.h"
#include "output/text/phrases.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 60 };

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
    pd_add_paragraph(&drawing->canvas, "worse", words);
    say_verdicts(words, drawing, PD_IMPROVED);
    pd_add_paragraph(&drawing->canvas, "better", words);
    if (pd_say_whole_run(words, comparison)) {
        pd_add_paragraph(&drawing->canvas, "note", words);
    }
    if (!comparison->can_confirm) {
        pd_grid_say(words, "One run on a side cannot tell change from noise, so the colours show raw changes. ");
    } else if (pd_is_drift_worth_telling(drawing->flames->drift)) {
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
    pd_add_paragraph(&drawing->canvas, "note", words);
    pd_add_warnings(&drawing->canvas, &flames->study->warnings, words);
}

void pd_draw_heading(struct pd_drawing *drawing) {
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_grid_name(&words, pd_text_of(drawing->options->title));
    pd_add_paragraph(&drawing->canvas, "title", &words);
    drawing->canvas.y += 4;
    say_totals(&words, drawing->flames);
    pd_add_paragraph(&drawing->canvas, "totals", &words);
    if (drawing->flames->comparison) {
        add_findings(drawing, &words);
    }
    add_notes(drawing, &words);
    if (drawing->flames->comparison) {
        pd_add_legend(&drawing->canvas, drawing->flames->comparison);
        pd_grid_say(&words, "Colour: the change in a box's cost, as a share of the longer run (1%% is %s).",
                    pd_amount(drawing->flames->run_size / 100, drawing->unit).text);
        pd_add_paragraph(&drawing->canvas, "note", &words);
    }
    pd_grid_release(&words);
}
