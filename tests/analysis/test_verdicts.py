"""Change or noise. docs/verdicts.md has the method and the worked example."""

import pytest
from profiles import STEADY, callgrind, causes, folded, verdicts, write_runs, write_side
from tool import ask, row, run

EXAMPLE = {
    "base": [(400, 200, 150, 100, 90, 60), (450, 215, 170, 108, 95, 70), (380, 195, 140, 97, 88, 55)],
    "head": [(410, 290, 155, 99, 93, 58), (440, 305, 160, 112, 99, 66), (395, 280, 149, 101, 86, 61)],
}


def compare(write, base, head, *options, runs=(5, 5), speed=1.0):
    sides = write_runs(write, "base", base, runs[0]), write_runs(write, "head", head, runs[1], speed)
    return ask("diff", *options, *sides)


def test_the_worked_example(write):
    for side, runs in EXAMPLE.items():
        for index, counts in enumerate(runs):
            path = write(f"{side}/{index}", folded({f"f{number}": count for number, count in enumerate(counts, 1)}))
    document = ask("diff", path.parent.with_name("base"), path.parent)
    assert (verdicts(document), document["overall"]["verdict"]) == ({"f2": "regressed"}, "no-evidence")
    # Of the five others, the middle half has head / (base + head) = 0.50322, and 291.67 / 1.013 - 203.33 is 84.6.
    assert document["overall"]["common_factor"] == pytest.approx(0.50322 / 0.49678, abs=0.0001)
    assert row(document, "f2")["estimate"] == pytest.approx(84.6, abs=0.3)
    assert causes(document) == [("regressed", "f2")]


def test_an_interval_worked_out_by_hand(write):
    """One function, so no scaling. mu = 1500, SS = 4 * 100^2, d = 4; t(0.975, 8) is 2.306004 in the tables."""
    for side, middle in (("base", 1000), ("head", 2000)):
        for offset in (-100, 0, 100):
            path = write(f"{side}/run{offset}", folded({"f": middle + offset}))
    prior = 40000 / 4 / (1 - 2 / 36) ** 3 + (0.02 * 1500) ** 2
    variance = (4 * prior + 40000) / 8
    margin = 2.306004 * (variance * (1000 / 1500 / 3 + 2000 / 1500 / 3 + 0.05)) ** 0.5
    function = row(ask("diff", path.parent.with_name("base"), path.parent), "f")
    assert function["interval"] == pytest.approx([1000 - margin, 1000 + margin], rel=1e-6)


def test_unchanged_runs_raise_no_alarm(write):
    document = compare(write, STEADY, STEADY)
    assert (verdicts(document), verdicts(document, "total_verdict")) == ({}, {})
    assert document["overall"]["verdict"] == "no-evidence"
    assert all(function["interval"][0] <= 0 <= function["interval"][1] for function in document["functions"])


def test_a_slower_machine_is_cancelled_and_reported_apart(write):
    document = compare(write, {**STEADY, "main;hot": 1000}, {**STEADY, "main;hot": 1500}, speed=1.3)
    assert (verdicts(document), document["overall"]["verdict"]) == ({"hot": "regressed"}, "regressed")
    assert document["overall"]["common_factor"] == pytest.approx(1.3, rel=0.03)
    low, high = row(document, "hot")["interval"]
    assert low < 500 < high < row(document, "hot")["delta"]["self"]


def test_a_broad_optimisation_blames_no_untouched_function(write):
    faster = {stack: cost // 2 if cost >= 1300 else cost for stack, cost in STEADY.items()}
    document = compare(write, STEADY, faster)
    assert verdicts(document) == {f"steady_{index}": "improved" for index in range(3, 8)}
    assert document["overall"]["verdict"] == "improved"


@pytest.mark.parametrize("runs", [(1, 1), (5, 1), (1, 5)])
def test_one_run_on_a_side_gives_suspects_only(write, runs):
    document = compare(write, {**STEADY, "main;hot": 1000}, {**STEADY, "main;hot": 3000}, runs=runs)
    assert (verdicts(document), document["overall"]["verdict"]) == ({"hot": "suspect"}, "suspect")


def test_the_table_says_how_to_get_a_verdict(write):
    table = run(write("base", folded(STEADY)), write("head", folded({**STEADY, "main;steady_0": 4000}))).out
    assert "suspect" in table and "several runs" in table and "regressed" not in table


def test_a_few_samples_are_no_evidence(write):
    assert verdicts(compare(write, {"main;a": 20}, {"main;a": 20, "main;rare": 1}, runs=(3, 3))) == {}


@pytest.mark.parametrize(
    "hot, small, expected, overall",
    [
        (101000, 1000, {"hot": "regressed"}, "no-evidence"),  # 1% of itself, and just over 0.1% of the run
        (100999, 1000, {}, "no-evidence"),
        (100000, 1900, {}, "no-evidence"),  # nearly twice itself, but under 0.1% of the run
        (100000, 2100, {"small": "regressed"}, "regressed"),
        (90000, 1000, {"hot": "improved"}, "improved"),
    ],
)
def test_exact_counts_need_one_run_and_thresholds(write, hot, small, expected, overall):
    rest = 898000 if hot != 101000 else 897500
    base = write("base", callgrind({"hot": 100000, "small": 1000, "rest": 898000}))
    head = write("head", callgrind({"hot": hot, "small": small, "rest": rest - (hot == 100999)}))
    document = ask("diff", base, head)
    assert (document["kind"], verdicts(document), document["overall"]["verdict"]) == ("exact", expected, overall)


def test_exact_counts_whose_repeats_disagree_are_tested(write):
    for side, costs in {"base": (1000, 1100, 950), "head": (1080, 990, 1090)}.items():
        for index, cost in enumerate(costs):
            path = write(f"{side}/{index}", callgrind({"lookup": cost, "steady": 1000 + 50 * (side == "head")}))
    assert verdicts(ask("diff", path.parent.with_name("base"), path.parent)) == {"steady": "regressed"}


def test_kind_overrides(write):
    sides = write("base", folded({"a": 1000, "b": 1000})), write("head", folded({"a": 1020, "b": 1000}))
    assert verdicts(ask("diff", *sides)) == {}
    assert verdicts(ask("diff", "--kind", "exact", *sides)) == {"a": "regressed"}


def timed_runs(write, name, stacks, lengths):
    return write_side(write, name, (folded(stacks, seconds) for seconds in lengths))


def test_functions_rest_on_counts_and_the_whole_run_on_lengths(write):
    base = timed_runs(write, "base", STEADY, (1.0, 1.01, 0.99))
    document = ask("diff", base, timed_runs(write, "head", STEADY, (1.5, 1.51, 1.49)))
    assert (verdicts(document), document["overall"]["verdict"]) == ({}, "regressed")
    assert document["overall"]["common_factor"] == pytest.approx(1.5)


def test_a_higher_sampling_rate_is_no_regression(write):
    base = timed_runs(write, "base", {"main;a": 500, "main;b": 500}, (1.0, 1.0, 1.0))
    document = ask("diff", base, timed_runs(write, "head", {"main;a": 1000, "main;b": 1000}, (1.0, 1.0, 1.0)))
    assert "regressed" not in verdicts(document).values() and document["overall"]["verdict"] == "no-evidence"


def test_with_few_functions_the_times_are_tested_and_not_the_profiler_s_overhead(write):
    """Under the profiler the head costs more, but really `work` falls from 2 s to 0.3 s."""
    base = timed_runs(write, "base", {"main;work": 2000}, (2.0, 2.01, 1.99))
    document = ask("diff", base, timed_runs(write, "head", {"main;work": 2250, "main;abs": 750}, (0.4, 0.41, 0.39)))
    assert (verdicts(document), document["overall"]["common_factor"]) == ({"work": "improved", "abs": "regressed"}, 1)
    assert [row(document, name)["estimate"] for name in ("work", "abs")] == pytest.approx([-1.7e9, 0.1e9])


def test_every_row_of_a_large_program_is_tested(write):
    base, head = (write(f"{cost}", folded({f"f{n}": cost for n in range(9000)})) for cost in (10, 11))
    functions = ask("diff", "--jobs", 3, base, head)["functions"]
    assert [function["estimate"] for function in functions] == [1] * 9000


def test_stray_samples_of_a_short_run_do_not_tell_the_speed_of_the_machine(write):
    """Two functions do the work, and `render` stays level. Start-up code gets a sample now and then."""
    def side(name, parse):
        strays = [{f"start;stray{each}": 1 for each in range(5 * run, 5 * run + 10)} for run in range(5)]
        return write_side(write, name, [folded({"main;parse": parse, "main;render": 50} | each) for each in strays])

    document = ask("diff", side("base", 12), side("head", 240))
    assert document["overall"]["common_factor"] == 1
    assert [(cause["name"], cause["estimate"]) for cause in document["causes"]] == [("parse", pytest.approx(228))]
    assert row(document, "render")["verdict"] == "no-evidence"
