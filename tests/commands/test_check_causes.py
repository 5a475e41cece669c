"""The gate passes what a reviewer would pass, and a pass means something."""

import re

import pytest
from profiles import STEADY, callgrind, causes, folded, names, write_runs, write_side
from tool import ask, refusal, run


@pytest.fixture
def sides(write):
    return lambda base, head: (write_runs(write, "base", STEADY | base), write_runs(write, "head", STEADY | head))


@pytest.mark.parametrize(
    "base, head",
    [
        ({"main;get": 200, "main;get;compute": 3000}, {"main;get": 800, "main;get;compute": 500}),
        ({"main;step;find": 3000, "main;step;hash": 500}, {"main;step;find": 500, "main;step;hash": 1500}),
        ({"main;new": 200, "main;new;malloc": 2000}, {"main;new": 1000, "main;new;malloc": 200}),
    ],
    ids=["a cache", "through a sibling", "a pool"],
)
def test_a_rise_that_buys_a_larger_fall_passes(sides, base, head):
    both = sides(base, head)
    document = ask("check", *both)
    assert [verdict for verdict, _ in causes(document)] == ["improved"]
    assert document["causes"][0]["estimate"] == pytest.approx(sum(head.values()) - sum(base.values()), rel=0.06)
    assert "offset by savings elsewhere" in run("check", *both).out
    run("check", "--gate", "functions", *both, status=1)


def test_work_that_moved_to_another_thread_passes(sides):
    assert ask("check", *sides({"main;step;work": 2000}, {"worker;work": 2000}))["causes"] == []


@pytest.mark.parametrize("faster", ["main;other;deep;fast", "main;phase;other;deep;fast"])
def test_a_distant_speed_up_excuses_nothing(sides, faster):
    steady = {faster.rsplit(";", depth)[0]: 1000 for depth in (1, 2)}
    both = sides(steady | {"main;phase;slow": 500, faster: 3000}, steady | {"main;phase;slow": 1500, faster: 500})
    assert causes(ask("check", *both, status=1)) == [("regressed", "slow"), ("improved", "fast")]


@pytest.mark.parametrize("overhead, options, status", [(300, [], 0), (300, ["--threshold=0"], 1), (1500, [], 1)])
def test_the_calls_of_a_function_that_was_split_out_may_cost_a_little(write, overhead, options, status):
    base = write("base", callgrind({"main": 100000}))
    split = 5000 + overhead
    head = write("head", callgrind({"main": 95000, "part": split}, {("main", "part"): (100, split)}))
    assert ("of others add 300" in run("check", *options, base, head, status=status).out) == (status == 0)


@pytest.mark.parametrize("parts, calls", [(1, 2), (8, 100)], ids=["too much a call", "too much in all"])
def test_new_work_is_no_call_overhead(write, parts, calls):
    def program(own, new):
        selves = {"main": 10**5} | {f"f{n}": own for n in range(parts)} | {f"g{n}": new for n in range(parts) if new}
        edges = {("main", f"f{n}"): (1, own + new) for n in range(parts)}
        return callgrind(selves, edges | {(f"f{n}", f"g{n}"): (calls, new) for n in range(parts) if new})

    assert causes(ask("check", write("base", program(2000, 0)), write("head", program(500, 1800)), status=1))


def test_a_sibling_that_pays_only_in_part_leaves_both_changes(sides):
    both = sides({"main;app;parse": 1000, "main;app;draw": 2000}, {"main;app;parse": 3000, "main;app;draw": 500})
    document = ask("check", "--threshold=10%", *both, status=1)
    assert causes(document) == [("regressed", "parse"), ("improved", "draw")]


def test_a_trade_says_what_it_is_net_of(write):
    base, head = ({"rest": 10**5, "app;parse": parse, "app;draw": draw} for parse, draw in ((1000, 3000), (3000, 500)))
    (cause,) = ask("check", "--kind=exact", write("base", folded(base)), write("head", folded(head)))["causes"]
    assert (cause["estimate"], cause["summary"]) == (-500, "in its own code; net of +2,000 in parse")


def test_a_regression_beside_a_speed_up_of_all_the_rest_fails_by_its_raw_change(write):
    base = write_runs(write, "base", {"main;slow": 1000} | {f"main;f{n}": 1000 for n in range(9)})
    head = write_runs(write, "head", {"main;slow": 1600} | {f"main;f{n}": 600 for n in range(9)})
    first = ask("check", base, head, status=1)["causes"][0]
    assert (first["name"], first["estimate"]) == ("slow", pytest.approx(600, rel=0.1))


@pytest.mark.parametrize(
    "base, head",
    [
        ({"main": 1000}, {"main": 1800, "main;log_new": 1000}),
        ({}, {"main;log_new": 2000, "main;audit": 1500}),
        ({"main;save": 500, "main;save;log_line": 500}, {"main;save": 900, "main;save;log_line": 1500}),
    ],
    ids=["its caller", "another new function", "the rest of its cause"],
)
def test_an_allowed_function_excuses_no_other(sides, base, head):
    assert ask("check", "--allow=^log_", *sides(base, head), status=1)["gate"]["functions"]


def test_options_that_would_be_ignored_are_refused(sides):
    both = sides({}, {})
    assert "--own 'absent' matches no function" in refusal("check", "--own=absent", *both)
    assert "does not go with --by" in refusal("check", "--own=main", "--by=file", *both)
    assert "only with --gate functions" in refusal("check", "--function=main", "--gate=overall", *both)


def test_what_the_gate_is_on(write):
    """`copy` rises by 3% of the run, which is too little for the overall verdict."""
    base = write_runs(write, "base", STEADY | {"main;copy": 100, "main;copy;memcpy": 200})
    head = write_runs(write, "head", STEADY | {"main;copy": 100, "main;copy;memcpy": 560})
    for options, culprit in (([], "copy"), (["--gate=functions"], "memcpy"), (["--function=memcpy"], "memcpy")):
        assert names(ask("check", *options, base, head, status=1)["gate"]["functions"]) == [culprit]
    run("check", "--gate=overall", base, head)
    run("check", "--function=^copy", base, head)
    assert "causes, functions" in refusal("check", "--gate=rows", base, head).replace("|", ", ")


@pytest.mark.parametrize("allowed, status", [("^copy$", 0), ("^memcpy$", 0), ("^steady", 1)])
def test_allow_excuses_a_cause_by_its_name_or_by_its_rows(sides, allowed, status):
    both = sides({"main;copy;memcpy": 500}, {"main;copy;memcpy": 4000})
    run("check", "--allow", allowed, *both, status=status)


def timed(write, name, seconds):
    return write_side(write, name, (folded(STEADY, each) for each in seconds))


def test_twice_as_long_is_never_a_pass(write):
    gate = ask("check", timed(write, "base", (1, 1.2)), timed(write, "head", (2, 2.4)), status=3)["gate"]
    assert re.search(r"looks costlier by 1.10 s \(100.*\d+ runs a side should decide", gate["reasons"][0])
    run("check", timed(write, "base", (1, 1.02, 1, 0.98, 1)), timed(write, "head", (2, 2.04, 9, 1.96, 2)), status=1)


def test_a_low_threshold_lowers_the_floors(write):
    sides = timed(write, "base", (1, 1.001, 0.999, 1, 1)), timed(write, "head", (1.04, 1.041, 1.039, 1.04, 1.04))
    run("check", *sides)
    for threshold in ("1%", "10ms"):
        run("check", "--threshold", threshold, *sides, status=1)


def test_a_pass_says_what_could_still_hide(write):
    """One run's deviation is 0.03 s, and t(0.975, 4) is 2.776445 in the tables."""
    sides = timed(write, "base", (0.97, 1, 1.03)), timed(write, "head", (0.98, 1.01, 1.04))
    bound = 0.01 + 2.776445 * 0.03 * (2 / 3 + 0.05) ** 0.5
    assert ask("check", *sides)["gate"]["could_hide"] == pytest.approx(bound * 1e9, rel=1e-5)
    assert "a regression of more than 8.1% of the run is unlikely" in run("check", *sides).out
    noisy = timed(write, "base", (0.8, 1, 1.2)), sides[1]
    assert "cannot rule out a regression of up to" in run("check", *noisy).out
