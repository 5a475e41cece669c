"""What comes back from a store gives the answers that the files give."""

import gzip
import json
import re
import shutil

import fixture_files
import pytest
import tool
from profiles import STEADY, causes, folded, write_runs
from recordings import FIXED_PROFILER, QUICKLY
from stores import git, make_commits
from tool import FIXTURES, ROOT, run

QUESTIONS = [
    ("info", "--json"),
    ("top", "--json"),
    ("top", "--json", "--by", "line"),
    ("calls", "--json"),
    ("annotate", "--json", "--limit", "0"),
    ("top", "--json", "--from", "1ms", "--per", "second"),
    ("timeline", "--json"),
    ("convert", "--to", "callgrind"),  # all metrics, edges, and the costs of a line's calls
    ("convert", "--to", "pprof"),  # labels and inlining
]


def comparable(done):
    """The outcome without the inputs' names."""
    if not done.stdout.startswith(b"{"):
        return done.returncode, gzip.decompress(done.stdout) if done.stdout.startswith(b"\x1f\x8b") else done.stdout
    document = json.loads(done.stdout)
    for warning in document["warnings"]:
        warning["file"] = bool(warning["file"])
    # A file with several runs comes back as several inputs, of which a timeline notes that it takes the first.
    document["warnings"] = [w for w in document["warnings"] if "the first of its" not in w["message"]]
    return done.returncode, document


@fixture_files.each(fixture_files.ALL)
def test_every_format(store, fixture):
    store.add(fixture.path, *fixture.options)
    files, selectors = [*fixture.options, fixture.path], ["store:"]
    for command, *options in QUESTIONS:
        if fixture.options and command in ("calls", "annotate"):
            selectors = [f"store:run={entry['run']}" for entry in store.runs()]  # the two columns are two sides
        expected = run(command, *options, *files, status=0 if command in ("info", "calls") else None)
        assert comparable(store.run(command, *options, *selectors, status=None)) == comparable(expected), options
        selectors = ["store:"]


def test_every_command_takes_selectors(store):
    base, head = ROOT / "examples/base", ROOT / "examples/head"
    store.add(base, "--tag", "v=1")
    store.add(head, "--tag", "v=2")
    for command in ("diff", "check", "calls", "tree", "annotate"):
        expected = comparable(run(command, "--json", base, head, status=None))
        assert comparable(store.run(command, "--json", "store:v=1", "store:v=2", status=None)) == expected
        assert comparable(store.run(command, "--json", base, "store:v=2", status=None)) == expected
    assert store.ask("top", "{", "store:v=1", "store:v=2", "}")["runs"] == 10
    for command, start in (("flame", "<svg"), ("report", "<!doctype html")):
        assert start in store.run(command, "store:v=1", "store:v=2", "-o", "-").out[:300].lower()
    assert tool.run("store:v=1", "store:v=2", env={"PROFDIFF_STORE": store.place}).out == run(base, head).out


def test_verdicts_and_lengths_from_options(store, write):
    base = write_runs(write, "base", {**STEADY, "main;parse": 2000})
    head = write_runs(write, "head", {**STEADY, "main;parse": 3000})
    store.add(base, "--tag", "v=1", "--time", "2s", "--work", "10,11,12,13,14")
    store.add(head, "--tag", "v=2", "--time", "3s", "--work", "12")
    options = ["--base-time", "2s", "--head-time", "3s", "--base-work", "10,11,12,13,14", "--head-work", "12"]
    stored = store.ask("diff", "store:v=1", "store:v=2")
    assert stored == tool.ask("diff", base, head, *options)
    assert (stored["per"], stored["metric"]) == ("work", "time")
    assert causes(store.ask("diff", "store:v=1", "store:v=2", "--per", "run", "-m", "samples")) == [
        ("regressed", "parse")
    ]


def test_lost_cost_still_stops_the_gate(store, write):
    whole = write("whole", folded({f"main;f{i}": 100 + i for i in range(20000)}))
    cut = write("cut.gz", gzip.compress(whole.read_bytes())[:-2000])
    assert "ends early" in store.add(cut)
    assert "cut-short" in tool.warning_codes(store.ask("top", "store:"))
    assert "ends early" in store.refusal("check", whole, "store:")


def test_pipes_and_standard_input(store):
    path = FIXTURES / "perf-script/source-lines.perf-script"
    for name in ("-", "/dev/stdin"):
        store.add(name, "--tag", f"name={name}", stdin=path.read_bytes())
        assert store.ask("top", "--by", "line", f"store:name={name}") == tool.ask("top", "--by", "line", path)


def test_source_maps_are_applied_before_they_are_lost(store, write):
    frame = {"functionName": "a", "url": "file:///app/bundle.js", "scriptId": "1", "lineNumber": 0, "columnNumber": 10}
    root = {"functionName": "(root)", "url": "", "scriptId": "0", "lineNumber": -1, "columnNumber": -1}
    nodes = [{"id": 1, "callFrame": root, "children": [2]}, {"id": 2, "callFrame": frame}]
    document = {"nodes": nodes, "startTime": 0, "endTime": 3000, "samples": [2, 2], "timeDeltas": [1000, 1000]}
    profile = write("app/a.cpuprofile", json.dumps(document))
    write("app/bundle.js", "function a(){}\n//# sourceMappingURL=bundle.js.map\n")
    source_map = {"version": 3, "sources": ["parse.ts"], "names": ["parse"], "mappings": "AAAA,SAASA,CAAK"}
    write("app/bundle.js.map", json.dumps({**source_map, "sourcesContent": ["function parse() {}\n"]}))
    expected = tool.ask("top", profile)
    assert "parse" in tool.figures(expected)
    store.add(profile)
    shutil.rmtree(profile.parent)
    assert store.ask("top", "store:") == expected


def test_recordings_of_the_first_version(store):
    recordings = sorted(path.parent for path in (ROOT / "tests/record/version1").glob("**/profdiff.json"))
    assert recordings
    for number, recording in enumerate(recordings):
        store.add(recording, "--tag", f"n={number}")
        for options in (["info"], ["top", "--per", "second"], ["top", "--by", "line"]):
            assert store.ask(*options, f"store:n={number}") == tool.ask(*options, recording)


@pytest.mark.needs("git")
def test_record_keeps_times_work_and_commit(store, tmp_path):
    (commit,) = make_commits(1)
    options = [*QUICKLY, "--runs", "3", "--work-pattern", r"did (\d+)", "--tag", "job=nightly", "-o", "runs"]
    assert "added 3 runs" in store.run("record", *options, "--", "echo", "did 40").err
    started = [entry["started"] for entry in json.loads((tmp_path / "runs/profdiff.json").read_text())["runs"]]
    assert [(r["commit"], r["edited"], r["time"], r["tags"]) for r in store.runs()] == [
        (commit, False, time, ["job=nightly"]) for time in started
    ]
    for per in ("run", "second", "work"):
        assert store.ask("top", "store:commit=HEAD", "--per", per) == tool.ask("top", "runs", "--per", per)
    assert store.ask("top", "store:")["per"] == "work"
    assert re.search("added 3 runs.*already had 3", store.run("record", *options, "--", "echo", "did 40").err)


@pytest.mark.needs("git")
def test_run_stores_each_side_under_its_commit(store, write):
    make_commits(1)
    for text in ("old", "new"):
        write("version", text)
        git("add", "version")
        git("commit", "-qm", text)
    old, new = git("rev-parse", "HEAD~", "HEAD").split()
    options = [*QUICKLY, "--runs", "2", "--json"]
    direct = json.loads(store.run("run", "--git", "HEAD~..HEAD", *options, "cat version").stdout)
    assert [(r["commit"], r["tags"]) for r in store.runs()] == [(new, ["side=head"])] * 2 + [(old, ["side=base"])] * 2
    assert store.ask("diff", "store:commit=HEAD~", "store:commit=HEAD")["functions"] == direct["functions"]

    write("version", "edited")
    store.run("run", "--git", "HEAD", "--uncommitted", *options, "--tag", "try=1", "cat version")
    assert [(r["commit"], r["edited"]) for r in store.runs("store:try=1,side=head")] == [(new, True)] * 2
    assert {tuple(r["tags"]) for r in store.runs("store:try=1,commit=HEAD")} == {("side=base", "try=1")}


def test_a_bad_store_or_tag_is_found_before_recording(tmp_path):
    for options, message in ((["--store", "missing/runs.db"], "missing/runs.db"), (["--tag", "nightly"], "KEY=VALUE")):
        assert message in tool.refusal("record", "-o", "runs", *QUICKLY, *options, "--", "touch", "ran")
        assert message in tool.refusal("run", "--profiler", FIXED_PROFILER, *options, "touch ran", "touch ran")
    assert not (tmp_path / "ran").exists()


def test_recording_stores_only_when_asked(tmp_path):
    command = ["record", "-o", "runs", *QUICKLY, "--runs", "1"]
    run(*command, "--", "true", env={"PROFDIFF_STORE": "usual.db"})
    assert not (tmp_path / "usual.db").exists()
    assert "added 2 runs to usual.db" in run(*command, "--tag", "a=1", "true", env={"PROFDIFF_STORE": "usual.db"}).err
