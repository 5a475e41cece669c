"""Figures per unit of work and per second. Each expected figure is a cost divided by its count."""

import random

import pytest
from profiles import STEADY, callgrind, folded, write_runs, write_side
from timed_profiles import PHASES, cpuprofile, pprof
from tool import ask, figures, refusal, row, run, warning_codes

REQUEST = {**STEADY, "main;render": 4000}


def served(write, name, request, counts):
    """Runs that each answered so many requests."""
    draw = random.Random(name)
    return write_side(
        write,
        name,
        [
            folded({stack: round(cost * count * draw.uniform(0.99, 1.01)) for stack, cost in request.items()})
            for count in counts
        ],
    )


def listed(counts):
    return ",".join(map(str, counts))


def test_a_server_that_does_less_in_the_same_time_regressed_per_request(write):
    slower = {**REQUEST, "main;render": 8000}
    counts = [1, 1.1, 0.9, 1, 1]
    fewer = [count * sum(REQUEST.values()) / sum(slower.values()) for count in counts]
    sides = served(write, "base", REQUEST, counts), served(write, "head", slower, fewer)
    assert ask("diff", *sides)["overall"]["verdict"] == "no-evidence"
    options = "--base-work", listed(counts), "--head-work", listed(fewer)
    document = ask("check", *sides, *options, status=1)
    assert (document["per"], document["overall"]["verdict"]) == ("work", "regressed")
    assert [(cause["name"], cause["estimate"]) for cause in document["causes"]] == [
        ("render", pytest.approx(4000, rel=0.03))
    ]
    assert "samples per unit of work, mean of 5 runs against 5" in run("diff", *sides, *options).out
    assert ask("diff", *sides, "--work", listed(counts + fewer))["causes"] == document["causes"]


def test_a_uniform_slowdown_per_request_is_the_overall_verdict(write):
    sides = write_runs(write, "base", REQUEST), write_runs(write, "head", REQUEST)
    document = ask("check", *sides, "--base-work", 1000, "--head-work", 800, status=1)
    assert (document["overall"]["verdict"], document["causes"]) == ("regressed", [])
    assert document["head"]["total"] / document["base"]["total"] == pytest.approx(1.25, rel=0.03)


def test_each_run_is_divided_before_the_mean(write):
    runs = write_side(write, "runs", ["a 100\n", "a 600\n"])
    document = ask("top", runs, "--work", "10,20")
    assert (document["per"], document["total"]) == ("work", 20)
    assert (ask("top", runs)["per"], ask("top", "--mean", runs)["per"]) == (None, "run")
    assert ask("top", runs, "--per", "run")["total"] == 350
    assert "holds only whole numbers" in refusal("convert", runs, "--work", 10**6, "--to", "callgrind")


@pytest.mark.parametrize("work", [0.001, 10**6])
@pytest.mark.parametrize("options", [(), ("--kind", "sampled")])
def test_counting_noise_follows_the_samples_that_were_taken(write, work, options):
    few = {stack: cost // 100 for stack, cost in STEADY.items()}
    sides = [write_runs(write, name, {**few, "main;a": cost}, 3) for name, cost in [("base", 10), ("head", 14)]]
    plain, divided = ask("diff", *sides, *options), ask("diff", *sides, "--work", work, *options)
    assert row(divided, "a")["verdict"] == row(plain, "a")["verdict"] == "no-evidence"
    assert [end * work for end in row(divided, "a")["interval"]] == pytest.approx(row(plain, "a")["interval"], rel=1e-4)


def test_calls_and_exact_counts_are_divided_too(write):
    def side(name, items):
        return write(
            name, callgrind({"main": 10 * items, "parse": 90 * items}, {("main", "parse"): (3 * items, 90 * items)})
        )

    document = ask("check", side("base", 100), side("head", 700), "--work", "100,700")
    assert row(document, "parse")["head"] == pytest.approx({"self": 90, "total": 90, "calls": 3})
    assert {each["verdict"] for each in document["functions"]} == {"no-evidence"}


def test_a_real_length_is_divided_with_its_counts(write):
    document = ask("top", write("run", folded({"a": 30, "b": 10}, seconds=2)), "--work", 1000)
    assert figures(document, "self") == {"a": 1.5e6, "b": 0.5e6}


@pytest.mark.parametrize(
    "options, message",
    [
        (("--work", "0"), "--work takes counts above 0"),
        (("--base-work", "5,,5"), "--base-work takes counts above 0"),
        (("--work", "1,2,3"), "--work has 3 counts, but is for 4 runs"),
        (("--work", "7", "--head-work", "1,2,3"), "--head-work has 3 counts, but is for 2 runs"),
        (("--base-work", "7"), "no count of work; give --head-work"),
        (("--per", "work"), "no count of work; give --base-work"),
        (("--per", "second"), "does not state its length"),
    ],
)
def test_counts_that_do_not_fit_are_refused(write, options, message):
    assert message in refusal(
        "diff", write_runs(write, "base", STEADY, 2), write_runs(write, "head", STEADY, 2), *options
    )


def test_counts_beside_another_divisor_get_a_warning(write):
    document = ask("top", write("run", "a 8\n"), "--work", 4, "--per", "run")
    assert (document["total"], warning_codes(document)) == (8, ["ignored-option"])


def windows(write, name, seconds, load=1, extra=0):
    return write_side(
        write,
        name,
        [
            pprof(
                [(stack, round(cost / 100 * length * load) + at) for stack, cost in STEADY.items()]
                + [("main;extra", extra)],
                length,
            )
            for at, length in enumerate(seconds)
        ],
    )


@pytest.mark.parametrize("base, head", [([30] * 3, [60] * 3), ([30] * 3, [35] * 3), ([30, 60, 30], [60, 30, 60])])
def test_windows_of_unequal_length_are_noticed_and_compare_per_second(write, base, head):
    sides = windows(write, "base", base), windows(write, "head", head)
    (warning,) = ask("diff", *sides)["warnings"]
    assert warning["code"] == "unequal-lengths" and "--per second" in warning["message"]
    document = ask("check", *sides, "--per", "second")
    assert (document["per"], document["warnings"]) == ("second", [])
    assert document["head"]["total"] == pytest.approx(sum(STEADY.values()) / 100 * 1e7, rel=0.01)


@pytest.mark.parametrize(
    "head",
    [
        dict(seconds=[60] * 3, load=0.5),
        dict(seconds=[60] * 3, load=0.5, extra=3240),
        dict(seconds=[37, 41, 45]),
    ],
    ids=["half the load", "one function doubles a fixed task", "a slower machine"],
)
def test_other_lengths_get_no_advice(write, head):
    assert ask("diff", windows(write, "base", [30] * 3), windows(write, "head", **head))["warnings"] == []


def test_the_length_may_come_from_the_samples_times(write):
    path = write("run", cpuprofile(PHASES))
    assert ask("info", path)["length"] == 1e8
    assert ask("top", path, "--metric", "samples", "--per", "second")["total"] == 1000


@pytest.mark.parametrize("idle", [pprof([], 30), "", "a 0\n"])
def test_an_idle_run_is_left_out_with_a_warning_and_keeps_its_place_in_the_counts(write, idle):
    runs = write_side(write, "runs", [pprof([("a", 10)]), idle, pprof([("a", 90)])])
    document = ask("top", runs, "--metric", "samples", "--work", "10,1,30")
    assert (document["runs"], document["total"], warning_codes(document)) == (2, 2, ["idle-run"])
    assert "runs/1" in document["warnings"][0]["message"]


@pytest.mark.parametrize("base, head, codes", [(30.1, 45.2, ["unequal-lengths"]), (32, 47, [])])
def test_lone_lengths_look_set_if_they_are_round(write, base, head, codes):
    assert warning_codes(ask("diff", windows(write, "base", [base]), windows(write, "head", [head]))) == codes
