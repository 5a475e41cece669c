"""Each explanation on input whose truth is known, and beside it the near miss that must not get it."""

import pytest
from profiles import STEADY, callgrind, folded, names, verdicts, write_runs
from tool import ask, row, run


@pytest.fixture
def sides(write):
    return lambda base, head: (
        write_runs(write, "base", {**STEADY, **base}),
        write_runs(write, "head", {**STEADY, **head}),
    )


def test_the_path_that_carries_the_change(sides):
    both = sides(
        {"main;load_index;hash": 200, "main;query;hash": 2000}, {"main;load_index;hash": 1960, "main;query;hash": 2240}
    )
    function = row(ask("diff", *both), "hash")
    assert names(function["through"]) == ["load_index", "query"]
    assert sum(caller["delta"] for caller in function["through"]) == pytest.approx(function["delta"]["total"])
    assert names(function["path"]) == ["main", "load_index", "hash"]
    assert function["path_share"] == pytest.approx(0.88, abs=0.015)
    assert "% of it through main > load_index > hash" in run(*both).out
    assert "through `main` > `load_index` > `hash`" in run("--markdown", *both).out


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
        (300, 3000, "more-calls", "more calls: 100 -> 300 calls, at 10 -> 10 each"),
        (100, 3000, "costlier-calls", "costlier calls: 100 -> 100 calls, at 10 -> 30 each"),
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


def test_a_rename_is_moved_and_ranks_below_a_smaller_regression(sides):
    both = sides({"main;tokenize": 5000, "main;hash": 1000}, {"main;scan": 5000, "main;hash": 1400})
    document = ask("diff", *both)
    assert verdicts(document) == {"hash": "regressed", "tokenize": "moved", "scan": "moved"}
    assert document["functions"][0]["name"] == "hash"
    assert (names(row(document, "tokenize")["moved_to"]), names(row(document, "scan")["moved_from"])) == (
        ["scan"],
        ["tokenize"],
    )
    assert "tokenize -> scan" in run(*both).out


def test_with_one_run_too_a_rename_ranks_below_a_real_change(write):
    base = write("base", folded({**STEADY, "main;tokenize": 5000, "main;hash": 1000}))
    document = ask("diff", base, write("head", folded({**STEADY, "main;scan": 5000, "main;hash": 2000})))
    assert (document["functions"][0]["name"], row(document, "scan")["verdict"]) == ("hash", "moved")


def test_a_rename_that_got_slower_is_a_regression(sides):
    scan = row(ask("diff", *sides({"main;tokenize": 2000}, {"main;scan": 2400})), "scan")
    assert (scan["verdict"], scan["estimate"]) == ("regressed", pytest.approx(400, rel=0.1))
    assert names(scan["moved_from"]) == names(scan["replaces"]) == ["tokenize"]


@pytest.mark.parametrize(
    "base, head",
    [
        ({"main;steady_0;old": 2000}, {"main;steady_1;new": 2000}),  # other callers
        ({"main;old": 2000, "main;old;steady_0": 900}, {"main;new": 2000, "main;new;steady_1": 900}),  # other callees
        ({"main;old": 4000}, {"main;new": 1000}),  # a far lower cost
        ({"main;old": 1000}, {"main;new": 4000}),  # a far higher cost
    ],
)
def test_an_unrelated_function_does_not_hide_behind_a_deleted_one(sides, base, head):
    found = verdicts(ask("diff", *sides(base, head)))
    assert (found["old"], found["new"]) == ("improved", "regressed")


def test_a_deleted_function_does_not_take_a_rename_s_partner(sides):
    document = ask("diff", *sides({"main;gone": 3000, "main;old": 1500}, {"main;new": 1500}))
    assert verdicts(document) == {"gone": "improved", "old": "moved", "new": "moved"}


def test_a_renamed_caller_with_its_renamed_callee(sides):
    base = {"main;Old::run;Old::step": 2000, "main;Old::run;shared": 1000}
    document = ask("diff", *sides(base, {stack.replace("Old", "New"): cost for stack, cost in base.items()}))
    assert verdicts(document) == {name: "moved" for name in ("Old::run", "Old::step", "New::run", "New::step")}
    assert set(verdicts(document, "total_verdict").values()) == {"moved"}


@pytest.mark.parametrize("swapped", [False, True])
def test_inlining_and_splitting_out(sides, swapped):
    apart, together = {"main;parse": 1000, "main;parse;peek": 2000}, {"main;parse": 3000}
    document = ask("diff", *(sides(together, apart) if swapped else sides(apart, together)))
    assert verdicts(document) == {"parse": "moved", "peek": "moved"}
    assert names(row(document, "peek")["moved_from" if swapped else "moved_to"]) == ["parse"]


def test_inlining_into_one_of_two_callers(sides):
    base = {"main;a": 1000, "main;a;peek": 2000, "main;b;peek": 1000}
    assert verdicts(ask("diff", *sides(base, {"main;a": 3000, "main;b;peek": 1000}))) == {"a": "moved", "peek": "moved"}


def test_inlining_through_two_levels(sides):
    base = {"main;a": 1000, "main;a;b": 1000, "main;a;b;c": 1000}
    assert verdicts(ask("diff", *sides(base, {"main;a": 3000}))) == {"a": "moved", "b": "moved", "c": "moved"}


@pytest.mark.parametrize(
    "head, culprit", [({"main;parse": 3600}, "parse"), ({"main;parse": 1000, "main;steady_0": 3000}, "steady_0")]
)
def test_inlining_explains_neither_a_larger_sum_nor_another_function(sides, head, culprit):
    document = ask("diff", *sides({"main;parse": 1000, "main;parse;peek": 2000}, head))
    assert verdicts(document) == {culprit: "regressed", "peek": "improved"}


def test_moves_in_exact_counts(write):
    def program(name, cost):
        return callgrind({"main": 10000, name: cost}, {("main", name): (1, cost)})

    base = write("base", program("old", 50000))
    assert verdicts(ask("diff", base, write("level", program("new", 50010)))) == {"old": "moved", "new": "moved"}
    assert verdicts(ask("diff", base, write("slower", program("new", 51000))))["new"] == "regressed"
    assert verdicts(ask("diff", base, write("inlined", callgrind({"main": 59900})))) == {
        "old": "moved",
        "main": "moved",
    }


def test_a_caller_slowed_by_many_small_callees(sides):
    both = sides(*({f"main;render;part_{index}": cost for index in range(100)} for cost in (10, 20)))
    document = ask("diff", *both)
    assert (verdicts(document), row(document, "render")["total_verdict"]) == ({}, "regressed")
    assert document["functions"][0]["name"] == "render"
    table = run(*both).out
    assert "render with callees" in table and "main with callees" not in table


def test_a_caller_is_not_listed_beside_the_callee_that_explains_it(sides):
    both = sides({"main;render;draw": 1000}, {"main;render;draw": 2000})
    assert row(ask("diff", *both), "render")["total_verdict"] == "regressed"
    assert "with callees" not in run(*both).out


def test_a_self_regression_is_not_explained_by_callers_whose_total_fell(write):
    """`f` costs 1,000 more under `q`, which edges cannot show beside the 4,500 that its callee saves under `p`."""

    def program(f, g):
        calls = {("p", "f"): (1, 1000 + g), ("q", "f"): (1, f - 1000), ("f", "g"): (1, g)}
        return callgrind({"p": 1, "q": 1, "f": f, "g": g}, calls)

    both = write("base", program(2000, 5000)), write("head", program(3000, 500))
    assert names(row(ask("diff", *both), "f")["path"]) == ["f"]
    assert "spread over" not in run("--function", "^f$", *both).out
