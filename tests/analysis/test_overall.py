"""The verdict on the run as a whole, and the common factor: what each kind of metric gives them to work on."""

import json
from itertools import permutations

import pytest
from profiles import STEADY, callgrind, folded, perf_script, verdicts, write_runs, write_side
from tool import ask, row, run

# Three runs a side have 4 degrees, and t(0.975, 4) is 2.776445 in the tables.
MARGIN_PER_DEVIATION = 2.776445 * (1 / 3 + 1 / 3 + 0.05) ** 0.5

# They alone keep the total from showing any change below.
BURSTS = (1000, 9000, 3000, 14000, 6000)


def scaled(factor):
    return {stack: round(cost * factor) for stack, cost in STEADY.items()}


def bursty(write, name, stacks):
    return write_side(write, name, (folded({**stacks, "main;burst": burst}) for burst in BURSTS))


def test_steady_functions_show_a_slowdown_that_the_total_hides(write):
    sides = bursty(write, "base", STEADY), bursty(write, "head", scaled(1.2))
    document = ask("diff", *sides)
    assert (verdicts(document), document["overall"]["verdict"]) == ({}, "regressed")
    assert document["overall"]["interval"][0] < 0
    assert ask("diff", "--focus", "steady_[0-5]|burst", *sides)["filtered"]["verdict"] == "regressed"
    run("check", "--allow", "steady_0", *sides, status=1)
    run("check", "--allow", "steady_0", "--hide", "absent", *sides, status=1)


def test_a_function_with_its_own_verdict_says_nothing_of_the_whole(write):
    sides = bursty(write, "base", {**STEADY, "main;hot": 1000}), bursty(write, "head", {**STEADY, "main;hot": 4000})
    document = ask("diff", *sides)
    assert (verdicts(document), document["overall"]["verdict"]) == ({"hot": "regressed"}, "no-evidence")


def test_an_allowed_function_says_nothing_of_the_whole(write):
    """Without `steady`, only the bursts are left, whose mean rose by chance."""
    base = bursty(write, "base", STEADY)
    head = write_side(write, "head", (folded({**scaled(1.2), "main;burst": burst + 2000}) for burst in BURSTS))
    run("check", base, head, status=1)
    run("check", "--allow", "steady", base, head, status=0)


def test_an_allowed_function_takes_its_noise_with_it(write):
    """The 600 others are each too small for a verdict, or to speak for the whole."""
    base, head = (bursty(write, f"runs{cost}", {f"main;f{n}": cost for n in range(600)}) for cost in (10, 12))
    assert ask("check", base, head)["overall"]["verdict"] == "no-evidence"
    (reason,) = ask("check", "--allow", "burst", base, head, status=1)["gate"]["reasons"]
    assert reason.startswith("the run as a whole regressed by 1,200 ")


def test_allowing_everything_leaves_no_change_from_rounding(write):
    paths = [write(f"{n}", folded({"a": 0.1 * n, "b": 0.7 * n, "c": 1e6 * n / 3})) for n in (1, 2, 5, 7, -1, -7)]
    for sides in permutations(paths, 2):
        run("check", "--kind", "exact", "--allow", ".", *sides, status=0)


def test_real_lengths_speak_for_themselves(write):
    base = write_side(write, "base", (folded(STEADY, seconds) for seconds in (1, 2, 3)))
    head = write_side(write, "head", (folded(scaled(1.5), seconds) for seconds in (2, 3, 4)))
    overall = ask("diff", base, head)["overall"]
    assert overall["verdict"] == "suspect"
    assert overall["interval"] == pytest.approx([1e9 * (1 + sign * MARGIN_PER_DEVIATION) for sign in (-1, 1)])


def test_exact_totals_speak_for_themselves(write):
    base = write_side(write, "base", (callgrind({"steady": 10000, "burst": cost}) for cost in (100, 500, 900)))
    head = write_side(write, "head", (callgrind({"steady": 10050, "burst": cost}) for cost in (100, 500, 900)))
    assert ask("diff", base, head)["overall"]["verdict"] == "no-evidence"


@pytest.mark.parametrize("options, deviation", [([], 1e6 * (16 / 4) ** 0.5), (["--time", "16ms"], 0.02 * 16e6)])
def test_samples_limit_the_precision_of_a_total_but_not_of_a_length(write, options, deviation):
    runs = write_side(write, "runs", [perf_script([("app 1", "main", 16)])] * 3)
    interval = ask("diff", *options, runs, runs)["overall"]["interval"]
    assert interval == pytest.approx([sign * MARGIN_PER_DEVIATION * deviation for sign in (-1, 1)], rel=1e-5)


def speedscope(costs, unit):
    profile = {"type": "sampled", "unit": unit, "samples": [[i] for i in range(len(costs))], "weights": costs}
    return json.dumps({"shared": {"frames": [{"name": f"f{i}"} for i in range(len(costs))]}, "profiles": [profile]})


@pytest.mark.parametrize("unit, last, factor", [("nanoseconds", 0, 2), ("bytes", 0, 1), ("nanoseconds", -500, 1)])
def test_sizes_and_costs_of_both_signs_have_no_common_factor(write, unit, last, factor):
    base, head = (
        write_side(write, f"runs{cost}", (speedscope([cost * (1000 + n)] * 6 + [last], unit) for n in range(3)))
        for cost in (1, 2)
    )
    document = ask("diff", "--kind", "traced", base, head)
    assert document["overall"]["common_factor"] == pytest.approx(factor)
    assert row(document, "f0")["estimate"] == pytest.approx(1001 if factor == 1 else 0, abs=1e-3)


def test_exact_counts_have_no_common_factor(write):
    document = ask("diff", "--kind", "exact", write("base", folded(STEADY)), write("head", folded(scaled(2))))
    assert (document["overall"]["common_factor"], len(verdicts(document))) == (1, len(STEADY))


def test_calibrated_changes_are_in_the_base_s_time(write):
    """12,000 samples in 6 s make one worth 0.5 ms. The head takes twice as many in 1.5 times as long, and has 2,400 in
    `hot` beyond that."""
    base = write_side(write, "base", [folded({**STEADY, "main;hot": 1200}, seconds=6)] * 3)
    head = write_side(write, "head", [folded({**scaled(2), "main;hot": 4800}, seconds=9.9)] * 3)
    timed, counted = (ask("diff", "--metric", metric, base, head) for metric in ("time", "samples"))
    assert [each["overall"]["common_factor"] for each in (timed, counted)] == pytest.approx([1.5, 2])
    assert [row(each, "hot")["estimate"] for each in (timed, counted)] == pytest.approx([0.6e9, 1200])
    assert row(timed, "hot")["interval"] == pytest.approx([0.5e6 * end for end in row(counted, "hot")["interval"]])
    run("check", "--allow", "hot", "--threshold", "2.6s", base, head, status=1)  # the rest went from 5.4 s to 8.1 s
    run("check", "--allow", "hot", "--threshold", "2.8s", base, head, status=0)


def test_calibrated_exact_counts_confirm_functions_but_not_one_length(write):
    sides = write("base", callgrind({"a": 1000, "b": 3000})), write("head", callgrind({"a": 2000, "b": 3000}))
    options = "--metric", "time", "--base-time", "4s", "--head-time", "10s"
    document = ask("diff", *options, *sides)
    assert (verdicts(document), row(document, "a")["estimate"]) == ({"a": "regressed"}, pytest.approx(1e9))
    assert (document["overall"]["verdict"], document["overall"]["common_factor"]) == ("suspect", pytest.approx(2))
    run("check", *options, "--allow", "a", *sides, status=3)
    run("check", *options, "--function", "b", *sides, status=0)


def test_uneven_sides_with_few_functions_follow_their_lengths(write):
    """Every run takes 1 s, at rates of its own, so the counts agree only at the right scales."""
    base = write_side(write, "base", (folded({"a": 1000 * n, "b": 3000 * n}, seconds=1) for n in (1, 3)))
    head = write_side(write, "head", (folded({"a": 1000 * n, "b": 3000 * n}, seconds=1) for n in (2, 4, 6, 8)))
    # At the base's mean rate `a` has 2,000 samples of 0.125 ms, and no noise but the prior. t(0.975, 8) is 2.306004.
    margin = 2.306004 * (4 * (2000 / 2 + 40**2) / 8 * (1 / 2 + 1 / 4 + 0.05)) ** 0.5 * 125000
    assert row(ask("diff", base, head), "a")["interval"] == pytest.approx([-margin, margin])


def test_uneven_sides(write):
    base, head = write_runs(write, "base", STEADY, 2, jitter=0), write_runs(write, "head", STEADY, 4, 1.5, jitter=0)
    overall = ask("diff", base, head)["overall"]
    assert (overall["delta"], overall["common_factor"]) == (5400, pytest.approx(1.5))
    margin = 2.776445 * 0.02 * (10800 * 2 + 16200 * 4) / 6 * (1 / 2 + 1 / 4 + 0.05) ** 0.5
    assert overall["interval"] == pytest.approx([5400 - margin, 5400 + margin])


def test_only_self_costs_speak_for_the_whole(write):
    """Every function's total is noisy, since each calls `burst`."""

    def side(name, factor):
        bursts = ({f"{stack};burst": burst // 8 for stack in STEADY} for burst in BURSTS)
        return write_side(write, name, (folded({**scaled(factor), **each}) for each in bursts))

    assert ask("diff", side("base", 1), side("head", 1.2))["overall"]["verdict"] == "regressed"


def test_a_function_whose_total_alone_has_no_verdict_says_nothing_of_the_whole(write):
    def side(name, cost):
        runs = ({**STEADY, "main;hot": cost, "main;hot;burst": burst} for burst in BURSTS)
        return write_side(write, name, map(folded, runs))

    document = ask("diff", side("base", 1000), side("head", 4000))
    assert (verdicts(document), row(document, "hot")["total_verdict"]) == ({"hot": "regressed"}, "no-evidence")
    assert document["overall"]["verdict"] == "no-evidence"
