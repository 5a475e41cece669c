/* What a comparison adds to a selection's block: the causes, the findings, and each function's tests. */
#include "output/data/diff.h"
#include "output/page/selection.h"
#include "output/svg/palette.h"
#include "output/text/causes.h"
#include "output/text/phrases.h"
#include "output/text/wording.h"

/* If the regressed causes cover less than this share of a row's rise, they do not explain it. */
static const double LEAST_SHARE_HELD = 0.2;

/* How a row's change of self cost relates to the causes. */
static void write_relation_to_causes(struct pd_fields *fields, const struct pd_comparison *comparison, pd_id row) {
    double change = comparison->findings[row].results[PD_SELF].estimate;
    double in_regressed = 0;
    PD_EACH (cause, comparison->causes.all) {
        double share = pd_change_in_row(&cause->rows, row) / change;
        in_regressed += cause->test.verdict == PD_REGRESSED ? share : 0;
    }
    pd_fields_bool(fields, "is_told_by_cause", pd_is_told_by_cause(comparison, row));
    pd_fields_bool(fields, "is_excused",
                   pd_shown_verdict(comparison, row) == PD_REGRESSED && in_regressed < LEAST_SHARE_HELD);
}

static void write_own_callers(struct pd_fields *fields, const struct pd_shown_selection *shown, pd_ids path) {
    pd_fields_open_list(fields, "own_callers");
    for (size_t i = 0; i + 1 < path.count; i++) {
        if (shown->findings->comparison->causes.is_own[path.items[i]]) {
            pd_fields_number(fields, NULL, shown->ids[path.items[i]]);
        }
    }
    pd_fields_close_list(fields);
}

static void write_causes(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_comparison *comparison = shown->findings->comparison;
    pd_fields_open_list(fields, "causes");
    PD_EACH (each, comparison->causes.all) {
        struct pd_cause cause = *each;
        cause.source.quote.count = shown->omits_source ? 0 : cause.source.quote.count;
        pd_fields_open(fields, NULL);
        pd_document_cause(fields, comparison, shown->ids, &cause);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

/* The same sentences that the terminal prints; null where it prints none. */
static void write_sentences(struct pd_fields *fields, const struct pd_comparison *comparison) {
    static const struct {
        const char *name;
        bool (*say)(struct pd_grid *, const struct pd_comparison *);
    } SENTENCES[] = {{"caveats", pd_say_caveats}, {"the_rest", pd_say_the_rest}, {"whole_run", pd_say_whole_run}};
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    for (size_t i = 0; i < PD_COUNT_OF(SENTENCES); i++) {
        words.text.count = 0;
        SENTENCES[i].say(&words, comparison);
        pd_fields_optional_text(fields, SENTENCES[i].name, pd_buffer_text(&words.text));
    }
    pd_grid_release(&words);
}

static void write_findings(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_findings *findings = shown->findings;
    const struct pd_comparison *comparison = findings->comparison;
    size_t leading = 0;
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        leading += comparison->findings[row].is_leading;
    }
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_fields_open_list(fields, "findings");
    PD_EACH (row, findings->listed) {
        const struct pd_finding *finding = &comparison->findings[*row];
        words.text.count = 0;
        pd_say_call_change(&words, findings, *row);
        pd_fields_open(fields, NULL);
        pd_document_finding(fields, findings, shown->ids, *row);
        pd_fields_string(fields, "label", pd_finding_label(comparison, *row));
        pd_fields_string(fields, "scope", finding->scope == PD_SELF ? "self" : "total");
        pd_fields_bool(fields, "is_leading", finding->is_leading);
        pd_fields_bool(fields, "is_spread", findings->explanations[*row].is_spread);
        pd_fields_optional_text(fields, "call_change", pd_buffer_text(&words.text));
        write_own_callers(fields, shown, findings->explanations[*row].rows);
        write_relation_to_causes(fields, comparison, *row);
        pd_fields_close(fields);
        leading -= finding->is_leading;
    }
    pd_fields_close_list(fields);
    pd_fields_number(fields, "findings_left_out", (double)leading);
    pd_grid_release(&words);
}

static void write_tests(struct pd_fields *fields, const struct pd_shown_selection *shown, enum pd_scope scope) {
    const struct pd_comparison *comparison = shown->findings->comparison;
    size_t count = shown->ranked.count;
    struct pd_test *tests = PD_NEW(struct pd_test, count);
    pd_fields_open(fields, scope == PD_SELF ? "self" : "total");
    pd_fields_open_list(fields, "verdict");
    for (size_t i = 0; i < count; i++) {
        tests[i] = comparison->findings[shown->ranked.items[i]].results[scope];
        pd_fields_string(fields, NULL, pd_verdict_name(tests[i].verdict));
    }
    pd_fields_close_list(fields);
    /* Without verdicts, the page shows raw changes. */
    count = comparison->can_confirm ? count : 0;
    pd_block_column(fields, "estimate", &tests->estimate, count, sizeof *tests);
    pd_block_column(fields, "margin", &tests->margin, count, sizeof *tests);
    pd_fields_close(fields);
    free(tests);
}

static void write_moves(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    pd_fields_open_list(fields, "moves");
    PD_EACH (move, shown->findings->comparison->moves.all) {
        pd_fields_open(fields, NULL);
        pd_block_ids(fields, "from", move->from, shown->ids);
        pd_block_ids(fields, "to", move->to, shown->ids);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

void pd_describe_comparison(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_comparison *comparison = shown->findings->comparison;
    pd_fields_open(fields, "comparison");
    pd_document_overall(fields, "overall", comparison, comparison->kept.test);
    pd_fields_bool(fields, "overall_is_tested", comparison->kept.test.is_tested);
    pd_fields_bool(fields, "can_confirm", comparison->can_confirm);
    pd_fields_bool(fields, "has_intervals", comparison->has_intervals);
    pd_fields_number(fields, "drift", pd_drift_of(comparison));
    pd_fields_open_list(fields, "legend");
    for (unsigned color = 0; color <= PD_MOVED_COLOR; color++) {
        pd_fields_string(fields, NULL, pd_legend_label(comparison, color).text);
    }
    pd_fields_close_list(fields);
    pd_block_column(fields, "shade_shares", PD_SHADE_SHARES, PD_COUNT_OF(PD_SHADE_SHARES), sizeof(double));
    double *factors = pd_equal_speed_factors(comparison);
    size_t runs = pd_study_runs(comparison->study);
    pd_block_column(fields, "equal_speed_factors", factors, factors ? runs : 0, sizeof *factors);
    free(factors);
    write_causes(fields, shown);
    write_sentences(fields, comparison);
    write_findings(fields, shown);
    write_moves(fields, shown);
    write_tests(fields, shown, PD_SELF);
    write_tests(fields, shown, PD_TOTAL);
    pd_fields_close(fields);
}
