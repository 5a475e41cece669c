#include "unit.h"

#include <string.h>

#include "runs/waiting.h"

/* Two runs a side, with times in seconds. Gives 1 if the head is said to wait longer, -1 if less, and else 0. */
static int finding(const double walls[2], const double waits[4], size_t head_runs) {
    struct pd_input *runs = PD_NEW(struct pd_input, 4);
    for (int run = 0; run < 4; run++) {
        runs[run] = (struct pd_input){.unloaded_wall_ns = walls[run / 2] * 1e9, .waiting_ns = waits[run] * 1e9};
    }
    pd_warnings warnings = {0};
    pd_check_waiting(&(pd_inputs){runs, 2}, &(pd_inputs){runs + 2, head_runs}, &warnings);
    int found = 0;
    PD_EACH (warning, warnings) {
        assert_true(walls[0] != 8 || strstr(warning->message, "from 0.00 s to 2.10 s"));
        found += strstr(warning->message, "waits longer") ? 1 : -1;
    }
    pd_warnings_release(&warnings);
    free(runs);
    return found;
}

TEST(all_runs_must_be_a_fifth_of_a_second_apart) {
    const double walls[] = {0.5, 0.7};
    assert_int_equal(finding(walls, (double[]){0.1, 0, 0.31, 0.6}, 2), 1);
    assert_int_equal(finding(walls, (double[]){0.1, 0, 0.29, 0.6}, 2), 0);
    assert_int_equal(finding(walls, (double[]){0.31, 0.4, 0.1, 0}, 2), -1);
    assert_int_equal(finding(walls, (double[]){0.29, 0.4, 0.1, 0}, 2), 0);
}

TEST(and_a_quarter_of_the_shorter_side_s_wall_time) {
    assert_int_equal(finding((double[]){8, 12}, (double[]){0, 0, 2.1, 2.1}, 2), 1);
    assert_int_equal(finding((double[]){8, 12}, (double[]){0, 0, 1.9, 1.9}, 2), 0);
}

TEST(it_takes_two_runs_a_side_with_known_wall_times) {
    assert_int_equal(finding((double[]){8, 12}, (double[]){0, 0, 4, 4}, 1), 0);
    assert_int_equal(finding((double[]){0, 12}, (double[]){0, 0, 4, 4}, 2), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_runs_must_be_a_fifth_of_a_second_apart),
        cmocka_unit_test(and_a_quarter_of_the_shorter_side_s_wall_time),
        cmocka_unit_test(it_takes_two_runs_a_side_with_known_wall_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
