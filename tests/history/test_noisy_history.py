"""Sampled histories, in which every version has its own machine and every build its own small differences."""

import random

import pytest
from known_histories import COSTS, cost_of, drifts, near, simulate, steps
from profiles import callgrind
from simulated_history import History, creep, program, rename, scale, step
from tool import ask, run


@pytest.mark.parametrize("versions, runs", [(2, 5), (5, 3), (40, 1), (200, 2)])
def test_nothing_is_found_where_nothing_changed(versions, runs, tmp_path):
    document = simulate(tmp_path, versions=versions, runs=runs, options=["--check"])
    assert (document["steps"], document["drifts"], document["gate"]["status"]) == ([], [], "pass")


def test_steps_lie_between_neighbours_and_have_their_sizes(tmp_path):
    document = simulate(tmp_path, step("task2", 1.25, 12), step("task4", 0.6, 30))
    assert steps(document) == [("v0012", "regressed", "task2"), ("v0030", "improved", "task4")]
    first, second = document["steps"]
    assert (first["before"], first["indexes"]) == ("v0011", [11, 12])
    assert first["causes"][0]["estimate"] == near(0.25 * cost_of("task2"))
    low, high = second["causes"][0]["interval"]
    assert low < -0.4 * cost_of("task4") < high < 0
    levels = [version["level"] for version in document["versions"]]
    assert levels[12] - levels[11] == pytest.approx(first["causes"][0]["estimate"], rel=1e-3)


def test_steps_in_consecutive_versions_stay_apart(tmp_path):
    document = simulate(tmp_path, step("task2", 1.3, 20), step("task3", 1.3, 21), step("task2", 1.3, 22))
    assert [(at, name) for at, _, name in steps(document)] == [
        ("v0020", "task2"), ("v0021", "task3"), ("v0022", "task2")]


def test_a_weak_step_says_where_else_it_may_be(tmp_path):
    ranges = []
    for seed in range(8):
        document = simulate(tmp_path / str(seed), step("task6", 1.07, 40), versions=80, seed=seed)
        ranges += [cause["range"]["indexes"] for found in document["steps"] for cause in found["causes"]]
    assert len(ranges) >= 6 and any(first < last for first, last in ranges)
    assert sum(first <= 40 <= last for first, last in ranges) >= len(ranges) - 1


def test_a_slower_runner_is_no_step_but_is_told(tmp_path):
    document = simulate(tmp_path, step("main", 1.4, 20), step("task4", 1.2, 20), machine_spread=0.02)
    assert steps(document) == [("v0020", "regressed", "task4")]
    (change,) = document["speed_changes"]
    assert (change["after"], change["factor"]) == ("v0020", pytest.approx(1.4, rel=0.03))


def test_a_change_in_most_of_the_program_is_not_a_speed_up_of_the_rest(tmp_path):
    stages = ["stage1", "stage2", "stage3"]
    document = simulate(tmp_path, *(step(stage, 1.3, 20) for stage in stages), machine_spread=0.02)
    (found,) = document["steps"]
    assert {cause["verdict"] for cause in found["causes"]} == {found["overall"]["verdict"]} == {"regressed"}
    assert found["overall"]["delta"] == near(0.3 * sum(map(cost_of, stages)))


def test_a_function_that_flips_from_build_to_build_makes_no_step(tmp_path):
    flips = scale("task2", lambda version: 1.2 if random.Random(version).random() < 0.35 else 1)
    assert simulate(tmp_path, flips, versions=100)["steps"] == []


def test_one_slow_run_in_the_newest_version_passes(tmp_path):
    names = History().write(tmp_path)
    path = tmp_path / names[-1] / "1.folded"
    path.write_text(path.read_text() + f"main;stage2;task2 {cost_of('task2'):.0f}\n")
    assert ask("history", "--check", *names, cwd=tmp_path)["steps"] == []


def test_creep_is_a_drift_and_no_step(tmp_path):
    document = simulate(tmp_path, creep("task3", 0.005), versions=80)
    (drift,) = document["drifts"]
    assert (document["steps"], drift["name"], drift["from"], drift["to"]) == ([], "task3", "v0000", "v0079")
    assert drift["interval"][0] < drift["estimate"] == near((1.005**79 - 1) * cost_of("task3"))


def test_creep_has_its_stretch_and_leaves_out_a_step(tmp_path):
    document = simulate(tmp_path, creep("task2", 0.015, 30, 50), step("task2", 1.3, 65), versions=80)
    assert steps(document) == [("v0065", "regressed", "task2")]
    (drift,) = document["drifts"]
    assert drift["indexes"] == pytest.approx([30, 50], abs=4)
    assert drift["estimate"] == near((1.015**20 - 1) * cost_of("task2"))


def test_creep_in_a_library_is_its_callers(tmp_path):
    costs = {**COSTS, "main;grow;malloc": 800, "main;grow": 50, "main;other;malloc": 300}
    (drift,) = simulate(tmp_path, creep("grow", 0.015), costs=costs)["drifts"]
    assert (drift["name"], [row["name"] for row in drift["rows"]]) == ("grow", ["malloc"])


@pytest.mark.parametrize("edit, kind", [(step("wide", 1.2, 20), "steps"), (creep("wide", 0.01), "drifts")])
def test_a_change_spread_over_small_callees_is_their_callers(edit, kind, tmp_path):
    document = simulate(tmp_path, edit, costs={**COSTS, **{f"main;wide;leaf{index}": 25 for index in range(100)}})
    found = {"steps": [name for _, _, name in steps(document)], "drifts": drifts(document)}
    assert found == {"steps": [], "drifts": [], kind: ["wide"]}


def test_functions_are_followed_through_renames(tmp_path):
    edits = creep("task3", 0.01), rename("task3", "third", 25), rename("task1", "first", 10), rename("stage2", "b", 5)
    document = simulate(tmp_path, *edits)
    assert (document["steps"], drifts(document)) == ([], ["third"])
    assert document["drifts"][0]["indexes"] == [0, 39] and document["series"][0]["former_name"] == "task3"


def test_new_code_is_named(tmp_path):
    document = simulate(tmp_path, lambda version, costs: {**costs, "main;log": 900} if version >= 20 else costs)
    assert steps(document) == [("v0020", "regressed", "log")]
    assert document["steps"][0]["causes"][0]["kind"] == "new-code"


@pytest.mark.parametrize("length", [1, 3])
def test_a_change_that_was_soon_reverted_is_no_step(length, tmp_path):
    document = simulate(tmp_path, step("task2", 1.4, 20, 20 + length))
    assert (document["steps"], steps(document, "reverted")) == ([], [("v0020", "regressed", "task2")])
    assert document["reverted"][0]["indexes"] == [20, 19 + length]
    assert document["versions"][0]["level"] == document["versions"][20]["level"]


def test_a_later_revert_is_a_step_that_the_first_points_to(tmp_path):
    document = simulate(tmp_path, step("task2", 1.4, 15, 28))
    assert steps(document) == [("v0015", "regressed", "task2"), ("v0028", "improved", "task2")]
    assert [found["causes"][0]["reverted_in"] for found in document["steps"]] == ["v0028", None]


def test_with_few_functions_the_speed_is_left_in_and_that_is_said(tmp_path):
    names = History(costs=program(3, 20_000), machine_spread=0.01, edits=[step("task2", 1.3, 20)]).write(tmp_path)
    document = ask("history", *names, cwd=tmp_path)
    assert (document["at_equal_speed"], steps(document)) == (False, [("v0020", "regressed", "task2")])
    assert "a slower machine looks like slower code" in run("history", *names, cwd=tmp_path).out


def test_two_lone_runs_give_suspects_only(tmp_path):
    document = simulate(tmp_path, step("task3", 1.6, 1), versions=2, runs=1, options=["--check"], status=3)
    assert steps(document) == [("v0001", "suspect", "task3")]


@pytest.mark.parametrize("edit, options, status", [
    (step("task3", 1.25, 39), [], 1),
    (step("task3", 1.25, 39), ["--threshold", "5%"], 0),
    (step("task3", 1.25, 39), ["--allow", "task3"], 0),
    (step("task3", 1.25, 39), ["--gate", "overall"], 0),
    (step("task3", 1.25, 39), ["--gate", "functions"], 1),
    (step("task3", 1.25, 39), ["--function", "task3$"], 1),
    (step("task3", 1.25, 39), ["--function", "task2$"], 0),
    (step("task3", 1.25, 39), ["--focus", "stage3"], 1),
    (step("task3", 1.25, 39), ["--ignore", "stage3"], 0),
    (step("task3", 0.7, 39), [], 0),
    (step("task3", 1.25, 38), [], 0),  # that is the level by now
    (step("task3", 0.5, 38, 39), [], 0),  # the version before was the odd one
    (step("task3", 0.5, 37, 39), [], 1),
    (step("main", 1.5, 39), [], 0),
    (creep("task3", 0.01), [], 0),
])
def test_the_gate_judges_the_newest_version_against_the_level(edit, options, status, tmp_path):
    gate = simulate(tmp_path, edit, options=["--check", *options], status=status)["gate"]
    assert [each["name"] for each in gate["functions"]] == ["task3"] * status


def test_filters_and_hiding_apply_to_every_version(tmp_path):
    names = History(edits=[step("task2", 1.3, 20), step("task3", 1.3, 30)]).write(tmp_path)
    assert steps(ask("history", "--focus", "stage2", *names, cwd=tmp_path)) == [("v0020", "regressed", "task2")]
    assert steps(ask("history", "-f", "task3", *names, cwd=tmp_path)) == [("v0030", "regressed", "task3")]
    hidden = ask("history", "--hide", "task", *names, cwd=tmp_path)
    assert [name for _, _, name in steps(hidden)] == ["stage2", "stage3"]


def test_the_answer_does_not_depend_on_threads_or_on_the_order_of_runs(tmp_path):
    names = History(versions=12, edits=[step("task2", 1.3, 6)]).write(tmp_path)

    def answer(order, jobs):
        operands = [word for name in names for word in ["{", *(f"{name}/{index}.folded" for index in order), "}"]]
        document = ask("history", "-j", jobs, *operands, cwd=tmp_path)
        (cause,) = document["steps"][0]["causes"]
        return cause["id"], cause["estimate"], cause["interval"], document["series"]

    assert answer([0, 1, 2], 1) == answer([2, 0, 1], 4)


def test_a_doubling_of_most_of_the_program_fails_the_gate_on_varying_machines(tmp_path):
    costs = {**{f"main;parse;part{index}": 2000 / index for index in range(1, 11)},
             "main;render": 600, "main;load": 400, "main;save": 300}
    document = simulate(tmp_path, step("parse", 2, 39), costs=costs, options=["--check"], status=1)
    assert steps(document) == [("v0039", "regressed", "parse")]


def test_more_calls_are_never_the_machine(write, tmp_path):
    def version(name, speed, rounds):
        for index in range(3):
            selves = {f"part{part}": round((9000 + 37 * index * part) * speed * rounds) for part in range(8)}
            calls = {("main", each): (100 * rounds, cost) for each, cost in selves.items()}
            write(f"{name}/{index}", callgrind({"main": 100, **selves}, calls))
        return name

    names = [version(f"v{index}", speed, 1) for index, speed in enumerate([1, 1.2, 0.9, 1.1, 0.8])]
    check = "history", "--check", "--kind", "traced", *names
    assert ask(*check, version("v5", 2, 1), cwd=tmp_path)["steps"] == []
    assert steps(ask(*check, version("v6", 1, 2), cwd=tmp_path, status=1)) == [("v6", "regressed", "main")]


@pytest.mark.parametrize("factor, status", [(1.5, 0), (10, 3)])
def test_the_gate_allows_that_a_slower_machine_was_the_program(factor, status, tmp_path):
    document = simulate(tmp_path, step("main", factor, 39), machine_spread=0, options=["--check"], status=status)
    assert document["gate"]["could_hide"] == near((factor - 1) * document["versions"][38]["level"])


# Two fifths of it is `print`, and no function is large.
FLAT = {f"main;{['print', 'print', 'parse', 'parse', 'free'][i % 5]};part{i}": 300 / (1 + i / 8) for i in range(40)}


@pytest.mark.parametrize("seed", range(3))
def test_a_speed_up_of_many_functions_is_no_regression_of_the_others(seed, tmp_path):
    document = simulate(tmp_path, step("print", 0.8, 16, 40), versions=56, costs=FLAT, machine_spread=0.05, seed=seed)
    assert steps(document) == [("v0016", "improved", "print"), ("v0040", "regressed", "print")]


@pytest.mark.parametrize("seed", range(3))
def test_creep_of_many_functions_is_not_the_machine(seed, tmp_path):
    document = simulate(tmp_path, creep("print", 0.01), costs=FLAT, machine_spread=0.05, seed=seed)
    assert (document["steps"], drifts(document)) == ([], ["print"])
    printing = sum(cost for stack, cost in FLAT.items() if "print" in stack)
    assert document["drifts"][0]["estimate"] == near((1.01**39 - 1) * printing)
