#include "output/text/wording.h"

#include "output/text/causes.h"
#include "output/text/phrases.h"

enum { MOST_REASONS = 5 };

enum pd_tone pd_tone_of(enum pd_verdict verdict) {
    static const enum pd_tone TONES[] = {[PD_NO_EVIDENCE] = PD_TONE_FAINT,
                                         [PD_SUSPECT] = PD_TONE_DOUBTFUL,
                                         [PD_MOVED] = PD_TONE_PLAIN,
                                         [PD_IMPROVED] = PD_TONE_BETTER,
                                         [PD_REGRESSED] = PD_TONE_WORSE};
    return TONES[verdict];
}

const char *pd_finding_label(const struct pd_comparison *comparison, pd_id row) {
    enum pd_verdict verdict = pd_shown_verdict(comparison, row);
    if (verdict != PD_NO_EVIDENCE) {
        return pd_verdict_name(verdict);
    }
    if (comparison->study->rows.items[row].is_unpaired) {
        return "unpaired";
    }
    if (!comparison->can_confirm || comparison->findings[row].category != PD_RAW_CHANGE) {
        return "";
    }
    return comparison->has_intervals ? "unconfirmed" : "small";
}

/* With the prefix "at ": "at 10 -> 20", or "still at 10" if both print the same. */
static void say_base_and_head(struct pd_grid *grid, const char *prefix, double base, double head, enum pd_unit unit) {
    struct pd_label before = pd_amount(base, unit);
    struct pd_label after = pd_amount(head, unit);
    if (strcmp(before.text, after.text) == 0) {
        pd_grid_say(grid, "still %s%s", prefix, after.text);
    } else {
        pd_grid_say(grid, "%s%s -> %s", prefix, before.text, after.text);
    }
}

bool pd_say_call_change(struct pd_grid *grid, const struct pd_findings *findings, pd_id row) {
    static const char *const WORDS[2][4] = {{NULL, "fewer calls", "cheaper calls", "fewer and cheaper calls"},
                                            {NULL, "more calls", "costlier calls", "more and costlier calls"}};
    const struct pd_comparison *comparison = findings->comparison;
    struct pd_call_change change = findings->explanations[row].calls[comparison->findings[row].scope];
    const char *words = WORDS[change.is_rise][change.by_calls + 2 * change.by_cost];
    const struct pd_cost *sides = comparison->figures[row].sides;
    enum pd_unit unit = comparison->study->metrics.items[comparison->metric].unit;
    if (words) {
        pd_grid_say(grid, "%s: ", words);
        say_base_and_head(grid, "", sides[PD_BASE].calls, sides[PD_HEAD].calls, PD_UNIT_COUNT);
        pd_grid_say(grid, " call%s, ", sides[PD_BASE].calls == 1 && sides[PD_HEAD].calls == 1 ? "" : "s");
        say_base_and_head(grid, "at ", change.per_call[PD_BASE], change.per_call[PD_HEAD], unit);
        pd_grid_say(grid, " each");
    }
    return words != NULL;
}

const char *pd_name_of_whole(const struct pd_comparison *comparison) {
    return pd_query_filters(&comparison->study->query) ? "what is kept" : "the run";
}

static void say_size(struct pd_grid *grid, const struct pd_comparison *comparison, double amount) {
    pd_grid_say(grid, "%s", pd_amount(amount, comparison->study->metrics.items[comparison->metric].unit).text);
    if (comparison->kept.totals[PD_BASE] > 0) {
        pd_grid_say(grid, " (%s of %s)", pd_share(amount / comparison->kept.totals[PD_BASE]).text,
                    pd_name_of_whole(comparison));
    }
}

void pd_say_gate_reason(struct pd_grid *grid, const struct pd_comparison *comparison, struct pd_gate_reason reason) {
    switch (reason.kind) {
    case PD_GATE_FUNCTION_REGRESSED:
    case PD_GATE_RUN_REGRESSED:
        if (reason.row == PD_NONE) {
            pd_grid_say(grid,
                        pd_query_filters(&comparison->study->query) ? "what the filters keep" : "the run as a whole");
        } else {
            pd_say_distinct_row(grid, comparison->study, reason.row);
        }
        pd_grid_say(grid, " regressed by ");
        say_size(grid, comparison, reason.amount);
        break;
    case PD_GATE_TOO_FEW_RUNS:
        pd_grid_say(grid, "noisy data needs at least 2 runs on each side, and 5 are better");
        break;
    case PD_GATE_TOO_FEW_SAMPLES:
        pd_grid_say(grid, "a side has only %.0f samples, and needs %d; record for longer or at a higher rate",
                    reason.amount, PD_GATE_LEAST_SAMPLES);
        break;
    case PD_GATE_WATCHED_TOO_SMALL:
        pd_grid_say(grid, "the functions that --function matches have too little self cost for a verdict; to judge "
                          "them together with their callees, use --focus");
        break;
    case PD_GATE_NO_SELF_COSTS:
        pd_grid_say(grid, "the profiles have no self costs");
        break;
    case PD_GATE_LOOKS_SLOWER:
        pd_grid_say(grid, "the head looks costlier by ");
        say_size(grid, comparison, reason.amount);
        pd_grid_say(grid, ", which these runs cannot confirm; ");
        if (reason.runs) {
            pd_grid_say(grid, "%zu runs a side should decide", reason.runs);
        } else {
            pd_grid_say(grid, "they differ too much for more runs to decide soon");
        }
        break;
    case PD_GATE_UNPAIRED_LINES:
        pd_grid_say(grid, "lines that cannot be paired without source rose by ");
        say_size(grid, comparison, reason.amount);
        break;
    case PD_GATE_ALL_SLOWER:
        pd_grid_say(grid, "everything got slower together, by ");
        say_size(grid, comparison, reason.amount);
        pd_grid_say(grid, ", which is too much to blame on the machine");
        break;
    case PD_GATE_NOT_RULED_OUT:
        pd_grid_say(grid, "when the time was up, a regression of ");
        say_size(grid, comparison, reason.amount);
        pd_grid_say(grid, " was still possible; raise --max-time or --threshold");
        break;
    }
}

void pd_write_gate(struct pd_grid *grid, const struct pd_findings *findings) {
    static const char *const HEADLINES[] = {"Check passed", "Check failed", "Cannot judge"};
    static const enum pd_tone TONES[] = {PD_TONE_BETTER, PD_TONE_WORSE, PD_TONE_DOUBTFUL};
    const struct pd_gate *gate = &findings->gate;
    pd_grid_say(grid, "%s: ", HEADLINES[gate->status]);
    for (size_t i = 0; i < gate->reasons.count && i < MOST_REASONS; i++) {
        pd_grid_say(grid, "%s", i ? "; " : "");
        pd_say_gate_reason(grid, findings->comparison, gate->reasons.items[i]);
    }
    if (gate->reasons.count > MOST_REASONS) {
        pd_grid_say(grid, "; and %zu more", gate->reasons.count - MOST_REASONS);
    }
    size_t excused_rows = gate->excused - gate->is_run_excused;
    if (gate->status == PD_GATE_PASS && excused_rows) {
        pd_grid_say(grid, "%zu regression%s within --threshold or --allow", excused_rows, pd_plural(excused_rows));
    } else if (gate->status == PD_GATE_PASS && gate->is_run_excused) {
        pd_grid_say(grid, "the overall regression is within --threshold");
    } else if (gate->status == PD_GATE_PASS) {
        pd_grid_say(grid, "no regression found");
    }
    if (gate->status == PD_GATE_PASS &&
        isfinite(pd_could_hide(gate->overall) / findings->comparison->kept.totals[PD_BASE])) {
        pd_grid_say(grid, "; ");
        pd_say_what_could_hide(grid, findings->comparison, gate->overall);
    }
    pd_grid_say(grid, ".");
    pd_grid_end_paragraph(grid, grid->listing->style == PD_STYLE_MARKDOWN ? PD_TONE_STRONG : TONES[gate->status]);
}
