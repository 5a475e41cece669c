#include "stats_builder.h"

#include "stats/overall.h"

/* Two-sided critical values of Student's t from the tables, by percent and degrees. */
static const double T_5_1 = 12.706205, T_5_4 = 2.776445, T_5_18 = 2.100922, T_1_4 = 4.604095, T_HALF_4 = 5.597568;

static const double THREE_A_SIDE = 1.0 / 3 + 1.0 / 3 + 0.05;

static const struct pd_parameters *const NOISY = &PD_NOISY_PARAMETERS;
static const struct pd_parameters *const EXACT = &PD_EXACT_PARAMETERS;

struct totals {
    double by_run[40];
    size_t runs[2];
};

/* Three runs a side, with this standard deviation. */
static struct totals three(double base, double head, double deviation) {
    return (struct totals){{base - deviation, base, base + deviation, head - deviation, head, head + deviation},
                           {3, 3}};
}

static struct totals with_score(double base, double head, double score) {
    return three(base, head, fabs(head - base) / score / sqrt(THREE_A_SIDE));
}

static struct pd_overall_data data_of(const struct totals *totals) {
    return (struct pd_overall_data){totals->by_run, {totals->runs[PD_BASE], totals->runs[PD_HEAD]}};
}

static struct pd_test alone(struct totals totals, const struct pd_parameters *parameters) {
    return pd_test_overall(data_of(&totals), parameters);
}

/* A second indicator without runs is none. */
static enum pd_verdict verdict_with(struct totals totals, const struct totals indicators[2]) {
    struct pd_summary summaries[2];
    struct pd_overall_data data = data_of(&totals);
    data.indicators = summaries;
    for (size_t i = 0; i < 2 && indicators[i].runs[PD_BASE]; i++) {
        summaries[data.indicator_count++] = pd_summarise(indicators[i].by_run, NULL, indicators[i].runs);
    }
    return pd_test_overall(data, NOISY).verdict;
}

#define VERDICT_WITH(overall, ...) verdict_with(overall, (struct totals[2]){__VA_ARGS__})

TEST(an_interval_by_hand) {
    struct pd_test test = alone(three(1000, 1200, 100), NOISY);
    assert_true(test.is_tested);
    assert_close(test.estimate, 200);
    assert_close(test.margin, T_5_4 * 100 * sqrt(THREE_A_SIDE));
}

TEST(the_variance_has_two_floors) {
    struct totals totals = three(900, 1100, 0);
    assert_close(alone(totals, NOISY).margin, T_5_4 * 20 * sqrt(THREE_A_SIDE));
    assert_close(pd_test_overall((struct pd_overall_data){totals.by_run, {3, 3}, 10}, NOISY).margin,
                 T_5_4 * sqrt(10 * 1000 / 4.0 * THREE_A_SIDE));
    assert_exactly(alone(totals, EXACT).margin, 0);
}

/* At a change of a quarter, the logarithms' t is under 2% lower than the means'. */
TEST(the_false_alarm_rate_is_one_percent) {
    const struct pd_parameters *const both[] = {NOISY, EXACT};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(alone(with_score(1000, 1250, 1.02 * T_1_4), both[i]).verdict, PD_REGRESSED);
        assert_int_equal(alone(with_score(1250, 1000, 1.02 * T_1_4), both[i]).verdict, PD_IMPROVED);
        assert_int_equal(alone(with_score(1000, 1250, 0.995 * T_1_4), both[i]).verdict, PD_NO_EVIDENCE);
    }
}

TEST(a_large_rise_without_proof_is_suspect) {
    assert_int_equal(alone(with_score(1000, 1400, 1.1 * T_5_4), NOISY).verdict, PD_SUSPECT);
    assert_int_equal(alone(with_score(1000, 1400, 0.9 * T_5_4), NOISY).verdict, PD_NO_EVIDENCE);
    assert_int_equal(alone(with_score(1000, 1550, 1), NOISY).verdict, PD_SUSPECT);
    assert_int_equal(alone(with_score(1550, 1000, 1), NOISY).verdict, PD_NO_EVIDENCE);
}

TEST(one_slow_run_neither_hides_nor_makes_a_rise) {
    assert_int_equal(alone((struct totals){{99, 100, 101, 100, 100, 120, 121, 119, 120, 400}, {5, 5}}, NOISY).verdict,
                     PD_REGRESSED);
    assert_int_equal(alone((struct totals){{99, 100, 101, 100, 100, 100, 101, 99, 100, 900}, {5, 5}}, NOISY).verdict,
                     PD_NO_EVIDENCE);
}

/* The machine drifts from 1000 to 1900, and each head run takes a tenth longer than the base run beside it. */
TEST(pairs_cancel_what_both_of_their_runs_share) {
    struct totals totals = {.runs = {10, 10}};
    for (int pair = 0; pair < 10; pair++) {
        totals.by_run[pair] = 1000 + 100 * pair;
        totals.by_run[10 + pair] = 1.1 * totals.by_run[pair];
    }
    struct pd_parameters paired = *NOISY;
    paired.is_paired = true;
    assert_int_equal(alone(totals, NOISY).verdict, PD_NO_EVIDENCE);
    assert_int_equal(alone(totals, &paired).verdict, PD_REGRESSED);
}

/* A t of 3 at three a side is 4.10 at six and 4.38 at seven, where the tables have 4.59 and 4.32 for 0.1%. */
TEST(the_runs_that_would_confirm_a_change) {
    assert_int_equal(pd_overall_runs_to_confirm((struct pd_test){.score = 3}, (size_t[]){3, 3}, 100, NOISY), 7);
    assert_int_equal(pd_overall_runs_to_confirm((struct pd_test){.score = 0.5}, (size_t[]){3, 3}, 100, NOISY), 0);
}

/* Twenty equal runs a side give any of these changes a t of 6. */
static enum pd_verdict verdict_of_many(double base, double head) {
    struct totals totals = {.runs = {20, 20}};
    for (int run = 0; run < 40; run++) {
        totals.by_run[run] = run < 20 ? base : head;
    }
    return alone(totals, NOISY).verdict;
}

TEST(the_total_must_move_five_percent) {
    assert_int_equal(verdict_of_many(1000, 1050), PD_REGRESSED);
    assert_int_equal(verdict_of_many(1000, 1049), PD_NO_EVIDENCE);
    assert_int_equal(verdict_of_many(1000, 950), PD_IMPROVED);
    assert_int_equal(verdict_of_many(-1000, -951), PD_NO_EVIDENCE);
}

static struct pd_test pair(double base, double head, const struct pd_parameters *parameters) {
    return alone((struct totals){{base, head}, {1, 1}}, parameters);
}

TEST(exact_counts_must_move_a_thousandth) {
    assert_int_equal(pair(100000, 100100, EXACT).verdict, PD_REGRESSED);
    assert_int_equal(pair(100000, 100099, EXACT).verdict, PD_NO_EVIDENCE);
    assert_exactly(pair(100000, 100100, EXACT).margin, 0);
}

TEST(one_noisy_run_on_a_side_gives_a_suspect_and_no_interval) {
    for (size_t base_runs = 1; base_runs <= 3; base_runs++) {
        struct totals totals = {{100, base_runs > 1 ? 100 : 200, base_runs > 2 ? 100 : 200, 200},
                                {base_runs, 4 - base_runs}};
        struct pd_test test = alone(totals, NOISY);
        assert_int_equal(test.verdict, base_runs == 2 ? PD_REGRESSED : PD_SUSPECT);
        assert_int_equal(!isnan(test.margin), base_runs == 2);
    }
    assert_int_equal(pair(100, 104, NOISY).verdict, PD_NO_EVIDENCE);
    assert_int_equal(pair(0, 0, NOISY).verdict, PD_NO_EVIDENCE);
}

TEST(an_indicator_confirms_a_noisy_total_that_moved_the_same_way) {
    struct totals steady = three(100, 150, 0);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1500, 1), steady), PD_REGRESSED);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1500, 1), steady, with_score(100, 150, 1)), PD_REGRESSED);
    assert_int_equal(VERDICT_WITH(with_score(1500, 1000, 1), steady), PD_NO_EVIDENCE);
    assert_int_equal(VERDICT_WITH(with_score(1500, 1000, 1), three(150, 100, 0)), PD_IMPROVED);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1040, 1), steady), PD_NO_EVIDENCE);
}

TEST(an_indicator_holds_two_percent_of_the_run) {
    assert_int_equal(VERDICT_WITH(with_score(800, 1200, 1), three(16, 24, 0)), PD_REGRESSED);
    assert_int_equal(VERDICT_WITH(with_score(850, 1150, 1), three(16, 23, 0)), PD_NO_EVIDENCE);
}

TEST(the_total_and_the_indicators_share_the_rate) {
    struct totals unmoved = three(100, 100, 0);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1250, 1.02 * T_HALF_4), unmoved), PD_REGRESSED);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1250, 0.995 * T_HALF_4), unmoved), PD_NO_EVIDENCE);
    assert_int_equal(VERDICT_WITH(with_score(1000, 1250, 0.995 * T_HALF_4), three(1, 1, 0)), PD_REGRESSED);
}

TEST(more_runs_narrow_the_margin) {
    double with_ten = T_5_18 * sqrt(0.2 + 0.05);
    assert_close(pd_overall_margin_with(50, (size_t[]){2, 4}, 10, NOISY), 50 * with_ten / (T_5_4 * sqrt(0.8)));
    assert_close(pd_overall_margin_with(50, (size_t[]){1, 1}, 10, NOISY), 50 * with_ten / (T_5_1 * sqrt(2.05)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_by_hand),
        cmocka_unit_test(the_variance_has_two_floors),
        cmocka_unit_test(the_false_alarm_rate_is_one_percent),
        cmocka_unit_test(a_large_rise_without_proof_is_suspect),
        cmocka_unit_test(one_slow_run_neither_hides_nor_makes_a_rise),
        cmocka_unit_test(pairs_cancel_what_both_of_their_runs_share),
        cmocka_unit_test(the_runs_that_would_confirm_a_change),
        cmocka_unit_test(the_total_must_move_five_percent),
        cmocka_unit_test(exact_counts_must_move_a_thousandth),
        cmocka_unit_test(one_noisy_run_on_a_side_gives_a_suspect_and_no_interval),
        cmocka_unit_test(an_indicator_confirms_a_noisy_total_that_moved_the_same_way),
        cmocka_unit_test(an_indicator_holds_two_percent_of_the_run),
        cmocka_unit_test(the_total_and_the_indicators_share_the_rate),
        cmocka_unit_test(more_runs_narrow_the_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
