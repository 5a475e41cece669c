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
    passed = ask("check", *reversed(regressed))["gate"]
    assert passed == {"status": "pass", "could_hide": 0, "reasons": [], "functions": []}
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


def test_a_pass_does_not_count_the_whole_run_as_one_more_regression(regressed):
    assert "Check passed: 1 regression within" in run("check", "--threshold", "12%", *regressed).out
    overall_only = run("check", "--threshold", "12%", "--gate", "overall", *regressed).out
    assert "Check passed: the overall regression is within --threshold" in overall_only


@pytest.mark.parametrize("scale", [1, 4])
def test_without_a_gate_too_few_samples_are_still_said(write, scale):
    """Five runs of five samples are 25, and four times as many reach the 100 that are needed."""
    for side, counts in (("base", (1, 2, 3, 2, 4)), ("head", (3, 1, 4, 4, 2))):
        for index, count in enumerate(counts):
            path = write(f"{side}/{index}", folded({"main;a": scale * count, "main;b": scale * (5 - count)}))
    out = run("diff", path.parent.with_name("base"), path.parent).out
    assert ("too short to tell change from noise: a side has only 25 samples" in out) == ("too short" in out)
    assert ("too short" in out) == (scale == 1)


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
    assert comment.startswith("**Check failed: `hot` regressed by") and len(comment.splitlines()) < 25


@pytest.mark.parametrize("helpers, cost", [(5, 100), (8, 160)])
def test_an_untouched_dominant_function_is_not_blamed_when_all_others_get_faster(write, helpers, cost):
    def runs(name, cost):
        return write_runs(write, name, {"main;solve": 9000, **{f"main;f{index}": cost for index in range(helpers)}})

    run("check", runs("base", 200), runs("head", cost))


def test_a_dominant_function_does_not_hide_that_all_others_got_slower(write):
    base, head = (
        write_runs(write, f"runs{cost}", {"main;solve": 9000, **{f"main;{name}": cost for name in "abcde"}})
        for cost in (200, 600)
    )
    assert sorted(names(ask("check", "--function", ".", base, head, status=1)["gate"]["functions"])) == list("abcde")


@pytest.mark.parametrize(
    "cost, options, status",
    [(1500, [], 0), (3600, [], 1), (3600, ["--threshold", "800"], 0), (6000, ["--function", "^get$"], 1)],
)
def test_inlining_is_charged_with_what_the_sum_rose_by(write, cost, options, status):
    base = write_runs(write, "base", {**STEADY, "main;work": 1000, "main;work;get": 2000})
    run("check", *options, base, write_runs(write, "head", {**STEADY, "main;work": cost}), status=status)


def test_many_small_callees_inlined_in_exact_counts(write):
    base = write("base", folded({"main;work": 1000, "main;rest": 99000, **{f"main;work;f{n}": 50 for n in range(20)}}))
    run("check", "--kind", "exact", base, write("head", folded({"main;work": 2000, "main;rest": 99000})))


def test_a_deep_chain_of_renames(write):
    def chain(package):
        return write(package, folded({";".join(f"{package}.f{n}" for n in range(end)): 100 for end in range(1, 60)}))

    run("check", "--kind", "exact", chain("old"), chain("new"))


def test_allowing_one_name_of_a_rename_allows_no_phantom_change(write):
    base, head = (write_runs(write, name, {**STEADY, f"main;{name}": 2000}) for name in ("log_write", "write_log"))
    run("check", "--allow", "^log_", base, head)


def test_filters_match_a_compiler_s_copy_and_must_leave_both_sides(write):
    base, head = write("base", folded(BASE)), write("head", folded({**STEADY, "main;hot.isra.0": 3600}))
    run("check", "--kind", "exact", "--focus", "^hot$", base, head, status=1)
    assert "leave nothing" in refusal("check", "--kind", "exact", "--focus", "^hot$", base, write("no", folded(STEADY)))


@pytest.mark.parametrize("name, cost, status", [("tiny", 500, 0), ("tiny", 900, 3), ("main", 500, 3)])
def test_a_named_function_too_small_for_a_verdict_passes_only_if_it_did_not_grow(write, name, cost, status):
    base, head = (write(side, folded({"main;big": 10**6, "main;tiny": n})) for side, n in (("a", 500), ("b", cost)))
    run("check", "--kind", "exact", "--function", f"^{name}$", base, head, status=status)


def test_a_run_without_a_length_is_noticed_wherever_it_stands(write):
    timed, bare = write("timed", folded(BASE, seconds=1)), write("bare", folded(BASE))
    assert "real length" in refusal("check", "{", timed, timed, "}", "{", bare, timed, "}")
    assert "real length" in refusal("check", "--strict", "{", timed, timed, "}", "{", bare, bare, "}")
