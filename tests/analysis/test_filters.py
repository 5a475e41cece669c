"""The machine's speed and the overall verdict belong to the runs. `filtered` judges what the filters keep."""

import random

import pytest
from profiles import STEADY, folded, names, verdicts, write_runs, write_side
from sampled_runs import Frame, Sample, as_speedscope
from tool import ask, row, run

REST = {f"main;rest_{index}": 2000 for index in range(40)}
PARTS = [f"part_{index}" for index in range(6)]


def program(part_cost):
    """`parse` has enough callees to tell a speed by themselves."""
    return {**REST, **{f"main;parse;{part}": part_cost for part in PARTS}}


@pytest.mark.parametrize("speed", [1, 1.3, 0.8])
@pytest.mark.parametrize("option", [("--focus", "^parse$"), ("--ignore", "^rest_")])
def test_a_subtree_that_doubled_is_not_taken_for_the_machine(write, option, speed):
    sides = write_runs(write, "base", program(500)), write_runs(write, "head", program(1000), speed=speed)
    document = ask("check", *option, *sides, status=1)
    assert verdicts(document) == dict.fromkeys(PARTS, "regressed")
    assert names(document["gate"]["functions"]) == ["parse"]
    assert [row(document, part)["estimate"] for part in PARTS] == pytest.approx([500] * 6, rel=0.04)
    assert document["overall"]["common_factor"] == pytest.approx(speed, rel=0.03)
    assert document["filtered"]["verdict"] == "regressed"
    assert document["filtered"]["delta"] == pytest.approx(6000 * speed - 3000, rel=0.05)


def test_a_slower_machine_blames_no_function_of_a_small_subtree(write):
    stacks = {**STEADY, "main;parse;lex": 1000}
    sides = write_runs(write, "base", stacks), write_runs(write, "head", stacks, speed=1.3)
    assert verdicts(ask("diff", "--focus", "^parse$", *sides)) == {}


def test_the_gate_judges_what_is_kept(write):
    base = write_runs(write, "base", {**STEADY, "main;parse": 2000, "main;draw": 2000})
    head = write_runs(write, "head", {**STEADY, "main;parse": 2000, "main;draw": 6000})
    document = ask("check", "--focus", "^parse$", base, head, status=0)
    assert (document["overall"]["verdict"], document["filtered"]["verdict"]) == ("regressed", "no-evidence")
    run("check", "--ignore", "^draw$", base, head, status=0)
    run("check", "--hide", "^draw$", base, head, status=1)
    # 4,000 is a quarter of the run, and twice what is kept.
    run("check", "--focus", "^draw$", "--threshold", "150%", base, head, status=1)
    run("check", "--focus", "^draw$", "--threshold", "250%", base, head, status=0)


def test_a_subtree_whose_callees_are_each_too_small_fails_as_a_whole(write):
    base, head = (
        write_runs(write, f"runs{cost}", {**REST, **{f"main;parse;f{index}": cost for index in range(600)}})
        for cost in (3, 6)
    )
    assert names(ask("check", base, head, status=1)["gate"]["functions"]) == ["parse"]
    run("check", "--gate", "functions", base, head, status=0)
    document = ask("check", "--gate", "functions", "--focus", "^parse$", base, head, status=1)
    assert (document["overall"]["verdict"], document["gate"]["functions"]) == ("no-evidence", [])
    assert document["gate"]["reasons"][0].startswith("what the filters keep regressed")


def test_a_filter_keeps_the_noise_of_the_whole_runs(write):
    """`calm` happens to be steady, among functions that vary by 20%."""

    def side(name, calm):
        draw = random.Random(name)
        runs = [{stack: round(cost * draw.uniform(0.7, 1.3)) for stack, cost in REST.items()} for _ in range(5)]
        return write_side(write, name, (folded({**stacks, "main;calm": calm}) for stacks in runs))

    sides = side("base", 2000), side("head", 2200)
    whole, focused = (row(ask("diff", *options, *sides), "calm") for options in ([], ["--focus", "calm"]))
    assert focused["interval"] == pytest.approx(whole["interval"]) and whole["interval"][0] < 0


def threaded_side(write, name, speed, hot):
    draw = random.Random(name)
    main = Frame("main", "main.c", 1, "")
    frames = [Frame(f"f{index}", f"file{index % 3}.c", 10 * index + 1, "") for index in range(10)]
    costs = [hot] + [1000] * 9

    def samples(factor):
        return [
            Sample(("ui", "io")[index % 2], (main, frame), round(cost * factor * draw.uniform(0.98, 1.02)))
            for index, (frame, cost) in enumerate(zip(frames, costs))
        ]

    return write_side(write, name, (as_speedscope(samples(speed * draw.uniform(0.97, 1.03))) for _ in range(5)))


VIEWS = ["--by line", "--by file", "--by module", "--by thread", "--hide f[1-8]"]
FILTERS = {"--focus f0": [0], "--ignore f[0-2]": range(3, 10), "--thread io": range(1, 10, 2)}


@pytest.mark.parametrize("speed, hot, verdict", [(1, 1200, "no-evidence"), (1.2, 2000, "regressed")])
def test_overall_is_the_same_under_every_query(write, speed, hot, verdict):
    sides = threaded_side(write, "base", 1, 1000), threaded_side(write, "head", speed, hot)
    plain = ask("diff", *sides)
    assert plain["overall"]["verdict"] == verdict and "filtered" not in plain
    assert plain["overall"]["common_factor"] == pytest.approx(speed, rel=0.04)
    for view in VIEWS:
        document = ask("diff", *view.split(), *sides)
        assert document["overall"] == plain["overall"] and "filtered" not in document, view
    for option, kept in FILTERS.items():
        delta = sum(row(plain, f"f{index}")["delta"]["self"] for index in kept)
        documents = [ask("diff", *option.split(), *view.split(), *sides) for view in ("", "--by file")]
        for document in documents:
            assert document["overall"] == plain["overall"], option
            assert document["filtered"]["delta"] == pytest.approx(delta), option
        assert documents[0]["filtered"] == documents[1]["filtered"]
