"""The gate's exit statuses."""

import gzip

import pytest
from profiles import STEADY, callgrind, folded, names, write_runs
from tool import ask, refusal, run

BASE = {**STEADY, "main;hot": 1200}  # 12,000 samples


@pytest.fixture
def regressed(write):
    """`hot` costs 1,200 more: a tenth of the run."""
    return write_runs(write, "base", BASE), write_runs(write, "head", {**BASE, "main;hot": 2400})


def test_a_regression_fails_and_an_improvement_passes(regressed):
    gate = ask("check", *regressed, status=1)["gate"]
    assert (gate["status"], names(gate["functions"])) == ("fail", ["hot"])
    assert gate["reasons"][0].startswith("hot regressed by") and "as a whole" in gate["reasons"][1]
    assert ask("check", *reversed(regressed))["gate"] == {"status": "pass", "reasons": [], "functions": []}
    assert "gate" not in ask("diff", *regressed)


@pytest.mark.parametrize("threshold, status", [("8%", 1), ("12%", 0), ("1000", 1), ("1500", 0)])
def test_thresholds_apply_to_functions_and_to_the_whole_run(regressed, threshold, status):
    run("check", "--threshold", threshold, *regressed, status=status)


@pytest.mark.parametrize("threshold, status", [("900ms", 1), ("1.1s", 0)])
def test_a_threshold_in_time(write, threshold, status):
    for index in range(3):
        base = write(f"base/{index}", folded({**STEADY, "main;hot": 1200}, seconds=12))
        head = write(f"head/{index}", folded({**STEADY, "main;hot": 2200}, seconds=13))
    run("check", "--threshold", threshold, base.parent, head.parent, status=status)


@pytest.mark.parametrize("threshold", ["50ms", "1MiB", "lots", "-2%"])
def test_a_threshold_must_fit_the_metric(regressed, threshold):
    assert "--threshold" in refusal("check", "--threshold", threshold, *regressed)


def test_allowed_functions_leave_the_overall_verdict_too(regressed):
    assert "1 regression within" in run("check", "--allow", "^hot$", *regressed).out
    run("check", "--allow", "steady", *regressed, status=1)


def test_only_the_named_functions_gate(regressed):
    run("check", "--function", "steady", *regressed, status=0)
    run("check", "--function", "^hot$", *regressed, status=1)
    assert "matches nothing" in refusal("check", "--function", "absent", *regressed)


def test_a_uniform_slowdown_fails_unless_functions_are_named(write):
    sides = write_runs(write, "base", BASE), write_runs(write, "head", BASE, speed=1.2)
    assert ask("check", *sides, status=1)["gate"]["functions"] == []
    run("check", "--function", "hot", *sides, status=0)


def test_a_rename_and_a_broad_optimisation_pass(write):
    base = write_runs(write, "base", BASE)
    run("check", base, write_runs(write, "renamed", {**STEADY, "main;warm": 1200}))
    run(
        "check", base, write_runs(write, "faster", {stack: cost // (1 + (cost > 1250)) for stack, cost in BASE.items()})
    )


def test_noisy_data_needs_runs_and_samples(write):
    one_run = write("one", folded({**BASE, "main;hot": 9000}))
    gate = ask("check", write_runs(write, "base", BASE), one_run, status=3)["gate"]
    assert gate["status"] == "cannot-judge" and "2 runs" in gate["reasons"][0]
    few = write_runs(write, "few", {"main;a": 5, "main;b": 4})
    assert "45 samples" in run("check", few, few, status=3).out


def test_a_named_function_without_samples_cannot_be_judged(regressed):
    assert "--focus" in run("check", "--function", "^main$", *regressed, status=3).out


def test_exact_counts_need_one_run(write):
    base = write("base", callgrind({"f": 1000}))
    run("check", base, base, status=0)
    run("check", base, write("head", callgrind({"f": 1020})), status=1)


@pytest.mark.parametrize(
    "damage, code",
    [
        (lambda text: text[:-12].encode(), "cut-short"),
        (lambda text: gzip.compress(text.encode())[:-20], "cut-short"),
        (lambda text: text.replace("main;steady_3 1300", "main;steady_3").encode(), "damaged"),
    ],
)
def test_lost_cost_cannot_pass_for_a_speed_up(write, damage, code):
    base = write_runs(write, "base", BASE)
    head = write_runs(write, "head", BASE)
    write("head/damaged", damage(folded(BASE)))
    run("diff", base, head)
    assert f"[{code}]" in refusal("check", base, head)


def test_a_title_line_does_not_fail_it(write):
    write("head/titled", "Nightly profile\n" + folded(BASE))
    run("check", write_runs(write, "base", BASE), write_runs(write, "head", BASE))


def test_estimated_stacks_cannot_gate(write):
    path = write("p", callgrind({"main": 1, "f": 5}, {("main", "f"): (1, 5)}))
    assert "estimates" in refusal("check", "--focus", "f", path, path)


def test_the_comment_is_short_and_starts_with_the_outcome(regressed):
    comment = run("check", "--markdown", *regressed, status=1).out
    assert comment.startswith("**Check failed: `hot` regressed by") and len(comment.splitlines()) < 20
