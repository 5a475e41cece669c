"""Live recordings, with `perf report` as the oracle."""

import re
import shutil
import subprocess
import sys
from collections import Counter

import native
import pytest
from native import names, presence, unresolved
from tool import ask, figures, row, run, warning_codes

pytestmark = pytest.mark.needs("perf")

ROUNDS = 20_000_000
OWN = ("old_hot", "steady", "work", "main")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DEBUGINFOD_URLS", "")
    trial = ["perf", "record", "-e", "cpu-clock", "-B", "--no-bpf-event", "-o", tmp_path / "trial", "true"]
    if subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("perf may not record here")


def record(path, *command, options="-g", event="cpu-clock"):
    """The option `pipe` sends the recording through standard output."""
    flags = [flag for flag in options.split() if flag != "pipe"]
    target = "-" if "pipe" in options else path
    start = ["perf", "record", "--no-bpf-event", "-e", event, *flags, "-o", target, "--"]
    done = subprocess.run([*start, *map(str, command)], check=True, capture_output=True)
    if target == "-":
        path.write_bytes(done.stdout)
    return path


def report(path, key="sym"):
    """{event: {name: summed period}} of self costs."""
    options = ["--stdio", "--no-children", "--no-inline", "-g", "none", "-t", "|", "-F", f"period,{key}", "-s", key]
    events = {}
    for line in native.output("perf", "report", "-i", path, *options).splitlines():
        if heading := re.match(r"# Samples: .* of event '([\w-]+)", line):
            costs = events[heading[1]] = Counter()
        elif entry := re.match(r" *(\d+) *\|(?:\[.\] )?(.*)", line):
            costs[entry[2].strip()] += int(entry[1])
    return events


def assert_agrees(path):
    """Every symbol that perf names has the same self cost, but for the linker's stubs, which perf may misname."""
    events = report(path)
    for event, expected in events.items():
        top = ask("top", "--metric", event, path)
        costs = Counter()
        for function in top["functions"]:
            costs[function["name"]] += function["self"]
        named = {name: cost for name, cost in expected.items() if not re.search("^0x|^0+$|@plt$|^_init$", name)}
        assert top["total"] == sum(expected.values())
        assert named and {name: costs[name] for name in named} == named
    return events


@pytest.mark.parametrize("options", ["", "-g", "-g -z", "-g pipe", "-g -z pipe", "-g --buildid-mmap", "-c 300000 -d"])
def test_ways_of_recording(tmp_path, options):
    path = record(tmp_path / "p", native.build(tmp_path / "app"), ROUNDS, options=options)
    assert assert_agrees(path)["cpu-clock"]["old_hot"] > 0
    assert "external-reader" not in warning_codes(ask("top", path))


OVERLOADS = """
volatile long sink;
void area(int n) { while (n--) sink += n; }
void area(long n) { while (n--) sink += n; }
int main() { area(20000000); area(60000000L); }
"""


@pytest.mark.parametrize("target", ["folded", "pprof", "callgrind", "speedscope"])
@pytest.mark.parametrize("debug", ["-g0", "-g"])
def test_overloads_are_two_rows_before_and_after_conversion(tmp_path, target, debug):
    path = record(tmp_path / "perf.data", native.build(tmp_path / "app", debug, source=OVERLOADS, suffix=".cpp"))
    run("convert", "--to", target, "-o", tmp_path / "converted", path)
    diff = ask("diff", "--base-time", "1s", "--head-time", "1s", path, tmp_path / "converted")
    costs = [(f["base"]["self"], f["head"]["self"]) for f in diff["functions"] if f["name"] == "area"]
    assert len(costs) == 2 and all(before and before == pytest.approx(after) for before, after in costs)


def test_totals(tmp_path):
    path = record(tmp_path / "p", native.build(tmp_path / "app", "-no-pie"), ROUNDS)
    listing = native.output("perf", "report", "-i", path, "--stdio", "--children", "-g", "none", "-s", "sym")
    top = ask("top", path)
    for name in OWN:
        share = float(re.search(rf"^ *([\d.]+)% .*\[\.\] {name}\b", listing, re.M)[1])
        assert 100 * row(top, name)["total"] / top["total"] == pytest.approx(share, abs=0.006)


def test_stray_callers_do_not_discredit_a_binary(tmp_path):
    """Python has no frame pointers, and a pipe has no build ids."""
    path = record(tmp_path / "p", sys.executable, "-c", "sum(len(str(i)) for i in range(2000000))", options="-g pipe")
    assert any(name.startswith("Py") for name in assert_agrees(path)["cpu-clock"])


def test_a_moved_pipe_recording_beside_a_rebuilt_binary(tmp_path):
    app = native.build(tmp_path / "a" / "app")
    record(app.with_name("p"), app, ROUNDS, options="-g pipe")
    moved = app.parent.rename(tmp_path / "b")
    assert "old_hot" in names(ask("top", moved / "p"))
    native.rebuild(moved / "app", "-DSHIFTED")
    assert "app does not fit" in unresolved(ask("top", moved / "p"))


def test_several_events(tmp_path):
    path = record(tmp_path / "p", native.build(tmp_path / "app"), ROUNDS, event="page-faults/period=1/,cpu-clock")
    assert set(assert_agrees(path)) == {"page-faults", "cpu-clock"}
    assert ask("top", path)["metric"] == "cpu-clock"


THREADS = """
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
namespace demo { void spin() { for (volatile long i = 0; i < 20000000; i++); } }
void *helper(void *) { prctl(PR_SET_NAME, "my helper"); demo::spin(); return 0; }
int main(int, char **argv) {
    pthread_t thread;
    pthread_create(&thread, 0, helper, 0);
    if (!fork()) { demo::spin(); execv(argv[1], argv + 1); }
    for (int i = 0; i < 300000; i++) { timespec now; clock_gettime(CLOCK_MONOTONIC, &now); getppid(); }
    pthread_join(thread, 0);
    wait(0);
}
"""


def test_threads_forks_execs_and_the_kernel(tmp_path):
    parent = native.build(tmp_path / "parent", "-pthread", source=THREADS, suffix=".cpp")
    path = record(tmp_path / "p", parent, native.build(tmp_path / "app"), ROUNDS)
    assert {"demo::spin", "old_hot"} <= set(assert_agrees(path)["cpu-clock"])
    threads = figures(ask("top", "--by", "thread", path), "self")
    assert threads == report(path, "comm")["cpu-clock"] and "my helper" in threads


@pytest.mark.needs("node")
def test_jit_code(tmp_path):
    script = "function hot() { let s = 0; for (let i = 0; i < 3e6; i++) s ^= i; return s }"
    script += "for (let i = 0; i < 100; i++) hot(); console.log(process.pid)"
    command = ["perf", "record", "--no-bpf-event", "-e", "cpu-clock", "-o", "p", "node", "--perf-basic-prof"]
    pid = native.output(*command, "-e", script, cwd=tmp_path).strip()
    try:
        expected = {name: cost for name, cost in report(tmp_path / "p")["cpu-clock"].items() if "hot " in name}
        costs = {f["name"]: f["self"] for f in ask("top", tmp_path / "p")["functions"] if "hot " in f["name"]}
        assert expected and costs == expected
    finally:
        shutil.move(f"/tmp/perf-{pid}.map", tmp_path)


@pytest.mark.parametrize("options", ["--call-graph dwarf -F 500", "--call-graph dwarf -F 500 pipe", "-g --threads"])
def test_recordings_that_perf_script_reads(tmp_path, options):
    flags = ["-fomit-frame-pointer"] * ("dwarf" in options)
    path = record(tmp_path / "p", native.build(tmp_path / "app", *flags), ROUNDS, options=options)
    top = ask("top", "-", stdin=path.read_bytes()) if "pipe" in options else ask("top", path)
    expected = report(path)["cpu-clock"]
    assert "external-reader" in warning_codes(top)
    assert top["total"] == sum(expected.values())
    assert row(top, "work")["total"] >= row(top, "old_hot")["self"] == expected["old_hot"]


def record_across_a_rebuild(tmp_path, options, *flags):
    app = native.build(tmp_path / "app", *flags)
    base = record(tmp_path / "base", app, ROUNDS, options=options)
    kept = shutil.copy(app, tmp_path / "app.old")
    return base, record(tmp_path / "head", native.rebuild(app, *flags), ROUNDS, options=options), kept


def assert_own_names(diff):
    assert [presence(diff)[name] for name in ("old_hot", "new_hot", "steady")] == ["removed", "added", "both"]


@pytest.mark.parametrize("options", ["-g", "--call-graph dwarf -F 500"])
def test_the_build_id_cache_keeps_the_old_binary(tmp_path, options):
    base, head, _ = record_across_a_rebuild(tmp_path, options)
    assert_own_names(ask("diff", base, head))


@pytest.mark.parametrize(
    "options, flag, reason",
    [
        ("-g --no-buildid-cache", "-O0", "has a different build id"),
        ("-g", "-Wl,--build-id=none", "has changed since the recording"),
        ("-g pipe", "-O0", "has changed since the recording"),
        ("-g --threads", "-Wl,--build-id=none", "has changed since the recording"),
        ("-g -z", "-O0", "has changed since the recording"),
        ("--call-graph dwarf -F 500 --no-buildid-cache", "-O0", "has a different build id"),
        ("--call-graph dwarf -F 500", "-Wl,--build-id=none", "has changed since the recording"),
    ],
)
def test_a_rebuilt_binary_lends_no_names(tmp_path, options, flag, reason):
    base, head, kept = record_across_a_rebuild(tmp_path, options, flag)
    shutil.rmtree(tmp_path / ".debug", ignore_errors=True)
    top = ask("top", base)
    assert not names(top) & {"new_hot", *OWN}
    assert f"app {reason}" in unresolved(top)
    assert_own_names(ask("diff", "--base-binary", kept, base, head))
