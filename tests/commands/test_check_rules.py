"""The edges of the gate's rules: how much data it needs, and what --allow, --function and --threshold cover."""

import pytest
from profiles import STEADY, folded, names, perf_script, write_runs, write_side
from tool import FIXTURES, ask, refusal, run


def gate(write, base, head, *options, status):
    sides = write("base", folded(base)), write("head", folded(head))
    return ask("check", "--kind", "exact", *options, *sides, status=status)["gate"]


@pytest.mark.parametrize("base, head, status", [(50, 50, 0), (49, 50, 3), (50, 49, 3)])
def test_each_side_needs_a_hundred_samples(write, base, head, status):
    sides = [write_side(write, name, map(folded, ({"f": 50}, {"f": n}))) for name, n in (("a", base), ("b", head))]
    reasons = ask("check", *sides, status=status)["gate"]["reasons"]
    assert ["only 99 samples" in reason for reason in reasons] == [True] * bool(status)


@pytest.mark.parametrize("options", [[], ["--metric", "samples"], ["--time", "1s"]])
def test_samples_are_counted_at_each_run_s_own_period(write, options):
    runs = [perf_script([("app 1", "f", count)], period=40000000 // count) for count in (10, 40)]
    side = write_side(write, "runs", runs)
    assert "only 50 samples" in run("check", *options, side, side, status=3).out


def test_traced_times_need_no_samples(write):
    side = write_side(write, "runs", map(folded, ({"f": 5}, {"f": 6})))
    run("check", "--kind", "traced", side, side, status=0)


def test_totals_alone_cannot_be_judged(write):
    timers = FIXTURES / "mantid" / "timers.log"
    other = write("other", "ThreadID=1, AlgorithmName=f, StartTime=0, EndTime=5\n")
    for sides in ((timers, other), (other, timers)):
        reasons = ask("check", "--kind", "exact", "--allow", ".", *sides, status=3)["gate"]["reasons"]
        assert "the profiles have no self costs" in reasons


def test_named_functions_need_two_runs_too(write):
    path = write("one", folded(STEADY))
    assert "2 runs" in run("check", "--function", "steady", path, path, status=3).out


def test_filters_must_leave_the_base_too(write):
    assert "leave nothing" in refusal("check", "--focus", "b", write("base", "a 1\n"), write("head", "a 1\nb 1\n"))


@pytest.mark.parametrize("threshold, status", [("100", 1), ("101", 0), ("10%", 1), ("10.1%", 0)])
def test_a_regression_of_just_the_threshold_fails(write, threshold, status):
    reasons = gate(write, {"f": 1000}, {"f": 1100}, "--threshold", threshold, status=status)["reasons"]
    assert len(reasons) == 2 * status


def test_one_function_that_can_be_judged_is_enough(write):
    stacks = {"main;big": 10000, "main;other": 10000}
    gate(write, stacks, stacks, "--function", "main|big", status=0)
    gate(write, stacks, {**stacks, "main;big": 10050}, "--function", "big", status=0)


OLD = {"main;rest": 10000, "main;old": 1000}


@pytest.mark.parametrize("name", ["old", "new"])
def test_either_name_of_a_replaced_function_names_it(write, name):
    head = {"main;rest": 10000, "main;new": 1500}
    assert names(gate(write, OLD, head, "--function", name, status=1)["functions"]) == ["new"]
    gate(write, OLD, head, "--function", "rest", status=0)


def test_allowing_a_replacement_leaves_both_names_out_of_the_whole_run(write):
    """What `old` cost must not pay for the small rise of everything else."""
    small = {f"main;f{n}": 10000 for n in range(10)}
    base, head = {**small, "main;old": 1000}, {**dict.fromkeys(small, 10050), "main;new": 1500}
    (reason,) = gate(write, base, head, "--allow", "new", status=1)["reasons"]
    assert reason.startswith("the run as a whole regressed by 500 ")
    assert gate(write, base, head, "--allow", "old", status=1)["reasons"][-1] == reason
    assert gate(write, base, head, "--allow", "f0", status=1)["reasons"][-1].split(" by ")[1].startswith("950 ")


def test_a_move_that_is_not_allowed_stays_in_the_whole_run(write):
    """Inlining `get` saves more than the many small functions lose."""
    small = {f"main;f{n}": 10000 for n in range(10)}
    base = {**small, "main;work": 1000, "main;work;get": 4000}
    head = {**dict.fromkeys(small, 10050), "main;work": 4200}
    gate(write, base, head, "--allow", "f0", status=0)
    for name in ("work", "get"):
        gate(write, base, head, "--allow", name, status=1)


def test_a_suspect_does_not_fail(write):
    base, head = write_runs(write, "base", STEADY, 1), write_runs(write, "head", STEADY, 5, speed=2)
    assert ask("check", base, head, status=3)["overall"]["verdict"] == "suspect"


def test_the_refusal_of_lost_cost_names_the_file(write):
    cut = write("cut", folded(STEADY)[:-12])
    assert f"{cut}: cannot be judged" in refusal("check", write("whole", folded(STEADY)), cut)
