"""--from and --to. A live recording is checked against `perf report --time`, and the others against what they hold."""

import re
import subprocess

import pytest
import timed_profiles
from profiles import write_side
from record.recordings import compile_c, require_sampling
from timed_profiles import MS, PHASES, WRITERS, mantid, trace_events
from tool import ask, figures, refusal, row, run, warning_codes


def in_ms(document):
    scale = MS if document["unit"] == "nanoseconds" else 1
    return {name: (own / scale, total / scale) for name, (own, total) in figures(document).items()}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_stretch_counts_from_the_run_s_start(write, writer):
    path = write("run", writer(PHASES))
    middle = dict(main=(0, 45), load=(10, 10), work=(5, 35), parse=(30, 30))
    assert in_ms(ask("top", path, "--from", "10ms", "--to", "55ms")) == middle
    assert in_ms(ask("top", path, "--from", "0.06")) == dict(main=(0, 40), save=(40, 40))
    assert in_ms(ask("top", path, "--from", "0", "--to", "1h")) == in_ms(ask("top", path))


@pytest.mark.needs("perf")
def test_stretches_and_processors_agree_with_perf_report(tmp_path):
    require_sampling(tmp_path)
    data = tmp_path / "perf.data"

    def perf(*words):
        return subprocess.run(["perf", *map(str, words)], check=True, capture_output=True, text=True).stdout

    def report(*options):
        listing = perf("report", "-i", data, "--stdio", "--no-children", "-g", "none", "-F", "sample,sym", *options)
        return {name: int(count) for count, name in re.findall(r"^ *(\d+) +\[\.\] (parse|render)\b", listing, re.M)}

    def ours(path, *options):
        selves = figures(ask("top", path, "--metric", "samples", *options), "self")
        return {name: selves[name] for name in ("parse", "render") if selves.get(name)}

    perf(
        "record",
        "-N",
        "--no-bpf-event",
        "-e",
        "cpu-clock",
        "--sample-cpu",
        "-g",
        "-o",
        data,
        compile_c(tmp_path / "app"),
        10**8,
        10**8,
    )
    (tmp_path / "script").write_text(perf("script", "-i", data, "--ns"))
    times = [
        int(word.replace(".", ""))
        for word in re.findall(r"(\d+\.\d+):", perf("script", "-i", data, "--ns", "-F", "time"))
    ]
    begin, end = times[len(times) // 8], times[-len(times) // 8]
    # perf keeps both ends, and profdiff only the first.
    expected = report("--time", ",".join(f"{time // 10**9}.{time % 10**9:09}" for time in (begin, end - 1)))
    assert len(expected) == 2 and expected != report()
    cpu = ask("info", data)["labels"][0]["value"]
    for path in (data, tmp_path / "script"):
        assert ours(path, "--from", f"{begin - times[0]}ns", "--to", f"{end - times[0]}ns") == expected
        assert ours(path, "--label", f"cpu={cpu}") == report("--cpu", cpu)


def test_two_stretches_of_one_run_compare(write):
    path = write("run", trace_events(PHASES))
    document = ask("diff", path, "--base-to", "50ms", "--head-from", "50ms")
    assert {name: row(document, name)["delta"]["total"] / MS for name in ("load", "work", "save")} == dict(
        load=-20, work=-20, save=40
    )
    shared = ask("diff", path, path, "--from", "10ms", "--head-from", "20ms", "--per", "second")
    assert row(shared, "save")["base"]["self"] == pytest.approx(1e9 * 40 / 90)
    assert row(shared, "save")["head"]["self"] == pytest.approx(1e9 * 40 / 80)


def test_a_call_counts_where_it_starts(write):
    document = ask("top", write("run", mantid(PHASES)), "--from", "10ms", "--metric", "calls")
    assert figures(document, "self") == dict(main=0, load=0, work=1, parse=1, save=1)


def test_a_real_length_shrinks_with_the_stretch(write):
    path = write("run", timed_profiles.perf_script(PHASES))
    assert figures(ask("top", path, "--time", "2s", "--from", "60ms"), "self")["save"] == pytest.approx(0.8e9)


def test_convert_tells_a_time_from_a_format(write):
    done = run("convert", write("run", timed_profiles.firefox(PHASES)), "--to", "25ms", "--to", "folded")
    assert [line.rpartition(";")[2] for line in done.out.splitlines()] == ["load 20", "parse 5"]


def test_a_run_that_ends_before_the_stretch_is_idle(write):
    runs = write_side(write, "runs", [trace_events(PHASES), trace_events(PHASES[:1])])
    document = ask("top", runs, "--from", "60ms")
    assert (document["total"], warning_codes(document)) == (40 * MS, ["idle-run"])
    assert "it lasts 0.1 s" in refusal("top", runs, "--from", "1s")


def test_stretches_that_cannot_be_had_are_refused(write):
    assert "this folded profile does not say when" in refusal("top", write("folded", "a 1\n"), "--to", "1s")
    path = write("run", trace_events(PHASES))
    assert "--to must be later than --head-from" in refusal("diff", path, path, "--to", "1s", "--head-from", "1s")
    assert "--from takes a time" in refusal("top", path, "--from", "10%")
