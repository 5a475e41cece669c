"""Each explanation on input whose truth is known, and beside it the near miss that must not get it."""

import pytest
from profiles import callgrind, causes, folded, names, verdicts
from tool import ask, row, run


def test_the_path_that_carries_the_change(sides):
    both = sides(
        {"main;load_index;hash": 200, "main;query;hash": 2000}, {"main;load_index;hash": 1960, "main;query;hash": 2240}
    )
    function = row(ask("diff", *both), "hash")
    assert names(function["through"]) == ["load_index", "query"]
    assert sum(caller["delta"] for caller in function["through"]) == pytest.approx(function["delta"]["total"])
    assert names(function["path"]) == ["main", "load_index", "hash"]
    assert function["path_share"] == pytest.approx(0.88, abs=0.015)
    assert "main > load_index" in run(*both).out
    assert "`main` > `load_index`" in run("--markdown", *both).out


def test_a_path_for_people_has_only_the_user_s_frames(write):
    stack = "_start;__libc_start_main;main;qsort;compare"
    base, head = (write(f"{cost}", folded({stack: cost})) for cost in (1000, 1001))
    assert "through main > compare" in run(base, head).out
    assert names(row(ask("diff", base, head), "compare")["path"]) == stack.split(";")


def test_no_path_where_no_caller_holds_most(sides):
    both = sides({f"main;{caller};hash": 500 for caller in "abc"}, {f"main;{caller};hash": 1000 for caller in "abc"})
    function = row(ask("diff", *both), "hash")
    assert (names(function["path"]), sorted(names(function["through"]))) == (["hash"], ["a", "b", "c"])
    assert "spread over callers" in run(*both).out


def test_the_path_follows_stacks_and_not_the_caller_s_own_change(sides):
    """`helper` as a whole grew through `left`, but the part of it that is `hash` grew through `right`."""
    base = {"main;left;helper;other": 500, "main;right;helper;hash": 500}
    head = {"main;left;helper;other": 4000, "main;right;helper;hash": 1500}
    assert names(row(ask("diff", *sides(base, head)), "hash")["path"]) == ["main", "right", "helper", "hash"]


def test_recursion_is_not_its_own_caller(sides):
    function = row(ask("diff", *sides({"main;walk;walk": 1000}, {"main;walk;walk": 2000})), "walk")
    assert (names(function["through"]), names(function["path"])) == (["main"], ["main", "walk"])


def with_calls(calls, cost):
    return callgrind(
        {"main": 1000, "load": 0, "hash": cost}, {("main", "load"): (1, cost), ("load", "hash"): (calls, cost)}
    )


@pytest.mark.parametrize(
    "calls, cost, cause, words",
    [
        (300, 3000, "more-calls", "more calls: 100 -> 300 calls, still at 10 each"),
        (100, 3000, "costlier-calls", "costlier calls: still 100 calls, at 10 -> 30 each"),
        (102, 3060, "costlier-calls", "costlier calls: 100 -> 102 calls"),
        (200, 4000, "both", "more and costlier calls: 100 -> 200 calls, at 10 -> 20 each"),
        (50, 500, "fewer-calls", "fewer calls"),
        (100, 500, "cheaper-calls", "cheaper calls"),
    ],
)
def test_more_calls_or_costlier_calls(write, calls, cost, cause, words):
    both = write("base", with_calls(100, 1000)), write("head", with_calls(calls, cost))
    function = row(ask("diff", *both), "hash")
    assert (function["cause"], function["self_per_call"]) == (cause, {"base": 10, "head": cost / calls})
    assert names(function["path"]) == ["main", "load", "hash"]
    assert words in run(*both).out


def test_no_cause_where_calls_are_unknown(sides):
    assert row(ask("diff", *sides({"main;f": 1000}, {"main;f": 2000})), "f")["cause"] is None


def test_a_caller_slowed_by_many_small_callees(sides):
    both = sides(*({f"main;render;part_{index}": cost for index in range(100)} for cost in (10, 20)))
    document = ask("diff", *both)
    assert (verdicts(document), row(document, "render")["total_verdict"]) == ({}, "regressed")
    assert causes(document) == [("regressed", "render")]


def test_a_caller_is_not_listed_beside_the_callee_that_explains_it(sides):
    both = sides({"main;render;draw": 1000}, {"main;render;draw": 2000})
    assert row(ask("diff", *both), "render")["total_verdict"] == "regressed"
    assert causes(ask("diff", *both)) == [("regressed", "draw")]


def test_a_self_regression_is_not_explained_by_callers_whose_total_fell(write):
    """`f` costs 1,000 more under `q`, which edges cannot show beside the 4,500 that its callee saves under `p`."""

    def program(f, g):
        calls = {("p", "f"): (1, 1000 + g), ("q", "f"): (1, f - 1000), ("f", "g"): (1, g)}
        return callgrind({"p": 1, "q": 1, "f": f, "g": g}, calls)

    both = write("base", program(2000, 5000)), write("head", program(3000, 500))
    assert names(row(ask("diff", *both), "f")["path"]) == ["f"]
    assert "spread over" not in run("--function", "^f$", *both).out
