#include "compare/comparison.h"

#include "compare/moves.h"
#include "compare/overall.h"

static bool takes_costs_as_they_are(const struct pd_comparison *comparison) {
    const struct pd_noise *noise = &comparison->noise;
    return !noise->speed.witnesses.count && (comparison->metric == noise->metric || !noise->is_exact);
}

static struct pd_finding judge(const struct pd_comparison *comparison, enum pd_cost_part part, const double *costs,
                               double raw_change) {
    struct pd_finding finding = pd_noise_judge(&comparison->noise, part, costs);
    finding.estimate *= comparison->unit_per_count;
    finding.margin *= comparison->unit_per_count;
    if (takes_costs_as_they_are(comparison)) {
        finding.estimate = raw_change; /* the same, but in full precision */
    }
    return finding;
}

static double raw_change(const struct pd_comparison *comparison, enum pd_cost_part part, pd_id row) {
    struct pd_cost delta = pd_figures_delta(&comparison->figures[row]);
    return part == PD_SELF ? delta.self : delta.total;
}

struct pd_finding pd_judge_rows(const struct pd_comparison *comparison, enum pd_cost_part part, const pd_id *rows,
                                size_t count) {
    const struct pd_noise *noise = &comparison->noise;
    double *sums = pd_noise_new_costs(noise);
    double *costs = pd_noise_new_costs(noise);
    double change = 0;
    for (size_t i = 0; i < count; i++) {
        pd_row_run_costs(comparison->study, noise->metric, rows[i], part, costs);
        for (size_t run = 0; run < noise->speed.runs[PD_BASE] + noise->speed.runs[PD_HEAD]; run++) {
            sums[run] += costs[run];
        }
        change += raw_change(comparison, part, rows[i]);
    }
    struct pd_finding finding = judge(comparison, part, sums, change);
    free(sums);
    free(costs);
    return finding;
}

static void judge_each_row(struct pd_comparison *comparison) {
    double *costs = pd_noise_new_costs(&comparison->noise);
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        struct pd_row_change *change = &comparison->changes[row];
        change->move = change->replaces = change->giver = PD_NONE;
        for (enum pd_cost_part part = PD_SELF; part <= PD_TOTAL; part++) {
            pd_row_run_costs(comparison->study, comparison->noise.metric, row, part, costs);
            change->findings[part] = judge(comparison, part, costs, raw_change(comparison, part, row));
        }
    }
    free(costs);
}

double pd_net_change(const struct pd_comparison *comparison, double base, double head) {
    return head / comparison->common_factor - base;
}

double *pd_equal_speed_factors(const struct pd_comparison *comparison) {
    const struct pd_noise *noise = &comparison->noise;
    if (!noise->speed.witnesses.count) {
        return NULL;
    }
    const struct pd_study_metric *metrics = comparison->study->metrics.items;
    double *factors = pd_noise_new_costs(noise);
    for (size_t side = 0, at = 0; side < 2; side++) {
        for (size_t run = 0; run < noise->speed.runs[side]; run++, at++) {
            double overall = metrics[comparison->metric].runs[side].items[run].overall;
            double counts_per_unit = overall == 0 ? 1 : metrics[noise->metric].runs[side].items[run].overall / overall;
            factors[at] = counts_per_unit * comparison->unit_per_count / noise->speed.scales[at];
        }
    }
    return factors;
}

static bool stands_out(const struct pd_row_change *change) {
    return change->findings[PD_SELF].verdict != PD_NO_EVIDENCE || change->findings[PD_TOTAL].verdict > PD_SUSPECT;
}

static bool speaks_for_callees(const struct pd_comparison *comparison, pd_id row) {
    const struct pd_row_change *change = &comparison->changes[row];
    struct pd_finding total = change->findings[PD_TOTAL];
    if (!pd_verdict_is_confirmed(total.verdict) || pd_verdict_is_confirmed(change->findings[PD_SELF].verdict)) {
        return false;
    }
    double told = change->findings[PD_SELF].verdict == PD_NO_EVIDENCE ? 0 : change->findings[PD_SELF].estimate;
    PD_EACH_LINK (id, comparison->links.callees, row) {
        const struct pd_link *link = &comparison->links.all.items[*id];
        if (link->callee != row && stands_out(&comparison->changes[link->callee])) {
            told += pd_net_change(comparison, link->entry[PD_BASE], link->entry[PD_HEAD]);
        }
    }
    return told / total.estimate < 0.5;
}

static bool is_notable(const struct pd_comparison *comparison, pd_id row) {
    const struct pd_finding *findings = comparison->changes[row].findings;
    return findings[PD_SELF].verdict != PD_NO_EVIDENCE || findings[PD_TOTAL].verdict != PD_NO_EVIDENCE ||
           (pd_row_is_one_sided(comparison->study, row) &&
            (findings[PD_SELF].is_tested || findings[PD_TOTAL].is_tested));
}

static void find_links(struct pd_comparison *comparison) {
    const struct pd_study *study = comparison->study;
    bool *notable = PD_NEW(bool, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        notable[row] = is_notable(comparison, row);
    }
    comparison->links = pd_links_around((struct pd_selection){.study = study, .metric = comparison->metric}, notable);
    free(notable);
}

static double mean_overall(const struct pd_study_metric *metric, size_t side) {
    double mean = 0;
    PD_EACH (run, metric->runs[side]) {
        mean += run->overall / (double)metric->runs[side].count;
    }
    return mean;
}

/* A calibrated metric is tested on the counts underneath. What a count is worth on each side turns the results back. */
static void find_factors(struct pd_comparison *comparison) {
    const struct pd_noise *noise = &comparison->noise;
    comparison->unit_per_count = 1;
    comparison->common_factor = noise->common_factor;
    if (comparison->metric == noise->metric) {
        return;
    }
    double worth[2];
    for (size_t side = 0; side < 2; side++) {
        worth[side] = comparison->totals[side] / mean_overall(&comparison->study->metrics.items[noise->metric], side);
    }
    if (worth[PD_BASE] > 0 && worth[PD_HEAD] > 0) {
        comparison->unit_per_count = comparison->totals[PD_BASE] / noise->base_total;
        comparison->common_factor *= worth[PD_HEAD] / worth[PD_BASE];
    } else {
        comparison->unit_per_count = fmax(0, fmax(worth[PD_BASE], worth[PD_HEAD]));
    }
    comparison->common_factor = takes_costs_as_they_are(comparison) ? 1 : comparison->common_factor;
}

struct pd_comparison pd_compare(const struct pd_study *study, size_t metric) {
    struct pd_selection selection = {.study = study, .metric = metric};
    struct pd_comparison comparison = {
        .study = study,
        .metric = metric,
        .noise = pd_noise_fit(study, metric),
        .totals = {pd_overall_figure(selection, PD_BASE), pd_overall_figure(selection, PD_HEAD)},
        .figures = pd_row_figures(selection),
        .changes = PD_NEW(struct pd_row_change, study->rows.count),
    };
    find_factors(&comparison);
    judge_each_row(&comparison);
    find_links(&comparison);
    pd_find_moves(&comparison);
    comparison.overall = pd_judge_overall(&comparison, NULL);
    for (pd_id row = 0; row < study->rows.count; row++) {
        comparison.changes[row].speaks_for_callees = speaks_for_callees(&comparison, row);
    }
    return comparison;
}

void pd_comparison_release(struct pd_comparison *comparison) {
    pd_noise_release(&comparison->noise);
    free(comparison->figures);
    free(comparison->changes);
    pd_links_release(&comparison->links);
    PD_EACH (move, comparison->moves) {
        PD_RELEASE(move->from);
        PD_RELEASE(move->to);
    }
    PD_RELEASE(comparison->moves);
}

double pd_change_percent(const struct pd_comparison *comparison, pd_id row) {
    double base = comparison->figures[row].sides[PD_BASE].self;
    return base == 0 ? PD_UNKNOWN : 100 * raw_change(comparison, PD_SELF, row) / fabs(base);
}

double pd_share_change_percent(const struct pd_comparison *comparison, pd_id row) {
    double base = comparison->figures[row].sides[PD_BASE].self / comparison->totals[PD_BASE];
    double head = comparison->figures[row].sides[PD_HEAD].self / comparison->totals[PD_HEAD];
    double percent = 100 * (head - base) / fabs(base);
    return isfinite(percent) ? round(percent * 1e8) / 1e8 : PD_UNKNOWN;
}

enum pd_standing pd_row_standing(const struct pd_comparison *comparison, pd_id row) {
    const struct pd_row_change *change = &comparison->changes[row];
    enum pd_verdict verdict = change->findings[PD_SELF].verdict;
    if (pd_verdict_is_confirmed(verdict)) {
        return verdict == PD_REGRESSED ? PD_CONFIRMED_WORSE : PD_CONFIRMED_BETTER;
    }
    if (verdict == PD_MOVED) {
        return comparison->noise.can_confirm ? PD_MOVED_AMONG_VERDICTS : PD_MOVED_UNCONFIRMED;
    }
    if (change->speaks_for_callees) {
        return PD_CONFIRMED_BELOW;
    }
    if (verdict == PD_SUSPECT && comparison->noise.can_confirm) {
        return PD_SUSPECTED;
    }
    struct pd_cost delta = pd_figures_delta(&comparison->figures[row]);
    if (fabs(delta.self) > 0) {
        return PD_CHANGED;
    }
    return fabs(delta.total) > 0 || fabs(delta.calls) > 0 ? PD_CHANGED_BELOW : PD_UNCHANGED;
}

struct pd_ranking pd_rank_changes(const struct pd_comparison *comparison, size_t needed) {
    struct pd_weight *weights = PD_NEW(struct pd_weight, comparison->study->rows.count);
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        enum pd_standing standing = pd_row_standing(comparison, row);
        enum pd_cost_part part = pd_part_at_stake(standing);
        bool by_evidence = standing >= PD_SUSPECTED && !comparison->noise.is_exact;
        double size = by_evidence ? comparison->changes[row].findings[part].score : raw_change(comparison, part, row);
        weights[row] = (struct pd_weight){row, (int)standing, fabs(size)};
    }
    return pd_rank_by_weights(comparison->study, weights, needed);
}
