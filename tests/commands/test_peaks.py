"""A peak is never added over runs or processes, nor divided, nor cut."""

import json

import pytest
from heap_programs import holding
from tool import ask, figures, refusal, run, warning_codes

LOW = {"main;load": 100, "main;render": 20}
HIGH = {"main;load": 60, "main;render": 300}
MEANS = {"load": 80, "render": 160, "main": 0}


@pytest.fixture
def runs(write):
    return [write("runs/low", holding(LOW)), write("runs/high", holding(HIGH))]


def totals(document):
    return {metric["name"]: metric["total"] for metric in document["metrics"]}


def test_runs_show_the_mean_of_their_peaks_and_the_sum_of_the_rest(runs):
    top = ask("top", *runs)
    assert (top["total"], top["per"], figures(top, "self")) == (240, "run", MEANS)
    assert "peak, mean of 2 heaptrack runs" in run("top", *runs).out
    summed = totals(ask("info", "--metric", "allocations", *runs))
    assert (summed["allocations"], summed["allocated"], summed["peak"]) == (4, 480, 240)


def test_sides_with_unlike_numbers_of_runs_compare_fairly(runs, write):
    copies = [write(f"copies/{index}", holding(LOW)) for index in range(3)]
    diff = ask("diff", copies[0].parent, runs[0])
    assert (diff["base"]["total"], diff["head"]["total"], diff["causes"]) == (120, 120, [])


@pytest.mark.parametrize("target", ["pprof", "callgrind"])
def test_a_converted_peak_is_a_mean_and_stays_a_peak(runs, tmp_path, target):
    run("convert", "--to", target, "--metric", "allocations", *runs, "-o", tmp_path / "both")
    run("convert", "--to", target, runs[0], "-o", tmp_path / "low")
    assert ask("top", "--metric", "peak", tmp_path / "both")["total"] == 240
    assert ask("top", "--metric", "peak", tmp_path / "both", tmp_path / "low")["total"] == (240 + 120) / 2


@pytest.mark.parametrize("pools", [2, 4])
def test_stored_runs_give_the_same_mean(runs, write, tmp_path, pools):
    runs += [write(f"again/{path.name}", path.read_text().replace("c 7d0", "c 7d1")) for path in runs]
    store = ("--store", tmp_path / "runs.db")
    run("store", "add", *store, "--tag", "job=a", *runs)
    assert figures(ask("top", *store, "--store-runs", pools, "store:job=a"), "self") == MEANS


def test_a_history_takes_each_versions_mean(write):
    for version, count in enumerate([1, 3, 2, 2]):
        for index in range(count):
            sizes = {"main;load": 1000 if version < 2 else 1500, "main;render": 500}
            last = write(f"v{version}/{index}", holding(sizes))
    text = run("history", *(last.parent.with_name(f"v{version}") for version in range(4))).out
    assert text.count("regressed") == 1 and "+500 B" in text and "improved" not in text


@pytest.mark.parametrize("order", [["low", "high"], ["high", "low"]])
def test_the_largest_process_gives_a_runs_peak(runs, write, order):
    times = {"wall_ns": 1, "cpu_ns": 1}
    listed = {"version": 1, "calibration": "none", "runs": [{"profiles": order, "plain": times, "profiled": times}]}
    directory = write("runs/profdiff.json", json.dumps(listed)).parent
    assert figures(ask("top", directory), "self") == {"load": 60, "render": 300, "main": 0}
    assert totals(ask("info", directory))["allocated"] == 480


@pytest.mark.parametrize("divisor", [("--work", "2"), ("--per", "second")])
def test_no_divisor_applies_to_a_peak(runs, divisor):
    top = ask("top", *divisor, runs[0])
    assert (top["total"], top["per"], warning_codes(top)) == (120, "run", ["ignored-option"])
    assert ask("top", *divisor, "--metric", "allocated", runs[0])["total"] == 60


@pytest.mark.parametrize("command", [("top", "--from", "1s"), ("timeline",)])
def test_a_peak_has_no_stretches(runs, command):
    assert "a peak is of the whole run" in refusal(*command, "--metric", "peak", runs[0])
