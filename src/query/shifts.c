#include "query/shifts.h"

enum {
    LEAST_SAMPLES = 8, /* a line with this many samples should show on the other side too */
    LEAST_WITNESSES = 3,
    NEARBY = 8,
};

struct guess {
    const struct pd_line_range *lines;
    double least_costs[2];
    double tolerance; /* how much the costs of an unchanged line may differ */
};

static bool is_above(const void *line, const void *number) {
    return ((const struct pd_line_cost *)line)->line < *(const int64_t *)number;
}

const struct pd_line_cost *pd_find_line(struct pd_line_range lines, int64_t number) {
    size_t at = PD_COUNT_BEFORE(lines, is_above, &number);
    return at < lines.count && lines.items[at].line == number ? &lines.items[at] : NULL;
}

static double weight_of(const struct pd_line_cost *line) {
    return line ? fabs(pd_fullest_cost(line->cost)) : 0;
}

static int64_t shifted(const struct pd_line_cost *line, size_t side, int64_t distance) {
    return line->line + (side == PD_BASE ? distance : -distance);
}

static double overlap(const struct guess *guess, int64_t distance) {
    double sum = 0;
    PD_EACH (line, guess->lines[PD_BASE]) {
        sum += fmin(weight_of(line), weight_of(pd_find_line(guess->lines[PD_HEAD], line->line + distance)));
    }
    return sum;
}

/* Whether a line that seems to have grown may as well be a neighbour that moved. */
static bool has_lookalike(const struct guess *guess, const struct pd_line_cost *line, size_t side, int64_t distance) {
    for (int64_t offset = -NEARBY; offset <= NEARBY; offset++) {
        double weight = weight_of(pd_find_line(guess->lines[!side], shifted(line, side, distance) + offset));
        if (fabs(weight - weight_of(line)) <= guess->tolerance * weight_of(line)) {
            return true;
        }
    }
    return false;
}

/* How many lines support this distance, or 0 if any line contradicts it. */
static size_t count_witnesses(const struct guess *guess, int64_t distance) {
    size_t counts[] = {0, 0};
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (line, guess->lines[side]) {
            double other = weight_of(pd_find_line(guess->lines[!side], shifted(line, side, distance)));
            if (weight_of(line) > guess->least_costs[side] &&
                (other == 0 || (weight_of(line) > 2 * other && has_lookalike(guess, line, side, distance)))) {
                return 0;
            }
            counts[side] += weight_of(line) > 0 && other > 0;
        }
    }
    return counts[PD_BASE];
}

static const struct pd_line_cost *heaviest(struct pd_line_range lines) {
    const struct pd_line_cost *best = lines.items;
    PD_EACH (line, lines) {
        best = weight_of(line) > weight_of(best) ? line : best;
    }
    return best;
}

static int64_t likeliest_distance(const struct guess *guess) {
    const struct pd_line_range *lines = guess->lines;
    const int64_t candidates[] = {0, (int64_t)lines[PD_HEAD].items->line - lines[PD_BASE].items->line,
                                  (int64_t)PD_LAST(lines[PD_HEAD]).line - PD_LAST(lines[PD_BASE]).line,
                                  (int64_t)heaviest(lines[PD_HEAD])->line - heaviest(lines[PD_BASE])->line};
    int64_t best = 0;
    for (size_t i = 0; i < PD_COUNT_OF(candidates); i++) {
        if (count_witnesses(guess, candidates[i])) {
            return candidates[i];
        }
        best = overlap(guess, candidates[i]) > overlap(guess, best) ? candidates[i] : best;
    }
    return best;
}

static double least_cost(struct pd_selection selection, size_t side) {
    const struct pd_run_set *set = selection.study->sides[side].set;
    double sample_cost = pd_run_metric(set->runs.items, pd_selected_metric(selection)->ids[side])->sample_cost;
    return pd_figure_of_sum(selection, side, LEAST_SAMPLES * sample_cost);
}

struct pd_shift pd_guess_shift(struct pd_selection selection, const struct pd_line_range lines[2],
                               const uint32_t starts[2]) {
    bool has_starts = starts[PD_BASE] && starts[PD_HEAD];
    int64_t stated = has_starts ? (int64_t)starts[PD_HEAD] - starts[PD_BASE] : 0;
    if (!lines[PD_BASE].count || !lines[PD_HEAD].count) {
        return (struct pd_shift){stated, true, stated != 0};
    }
    const struct pd_study *study = selection.study;
    bool is_exact = study->metrics.items[pd_selected_metric(selection)->tested_on].kind == PD_KIND_EXACT;
    struct guess guess = {
        lines, {least_cost(selection, PD_BASE), least_cost(selection, PD_HEAD)}, is_exact ? 0.01 : 0.3};
    int64_t distance = has_starts ? stated : likeliest_distance(&guess);
    size_t witnesses = count_witnesses(&guess, distance);
    bool is_sure = witnesses >= (has_starts || !distance ? 1 : LEAST_WITNESSES);
    return (struct pd_shift){is_sure ? distance : stated, is_sure, stated || (is_sure && distance)};
}
