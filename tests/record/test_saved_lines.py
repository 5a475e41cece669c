"""Recordings keep files, lines and inlining, compressed, and without the program."""

import collections
import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from recordings import PYTHON, PYTHON_PROGRAM, assert_holds_runs, manifest, require_sampling, script
from tool import ask, row, run, warning_codes

SPIN_H = """\
extern volatile long sink;

static inline __attribute__((always_inline)) void spin(long rounds) {
    for (long i = 0; i < rounds; i++) sink += i;
}
"""

# Each call is the last code of its line, so the address that it returns to lies on the next.
APP_C = """\
#include <stdlib.h>
#include "../include/spin.h"
volatile long sink;

__attribute__((noinline)) void parse(long rounds) {
    sink = 0;
    spin(rounds);
}

int main(int count, char **words) {
    long rounds = atol(words[1]);
    parse(rounds);
    return 0;
}
"""


@pytest.fixture
def project(tmp_path, write):
    write("my project/include/spin.h", SPIN_H)
    write("my project/src/app.c", APP_C)
    return tmp_path / "my project"


def build(project, *flags):
    command = ["gcc", "-O0", "-g", "-fno-omit-frame-pointer", *flags, "../src/app.c", "-o", "../app"]
    subprocess.run(command, cwd=project / "include", check=True)
    return project / "app"


def record(into, *args, **options):
    return run("record", "-o", into, "-r1", "-w0", *args, **options)


def shares_by_line(directory):
    """{(file, line): share of the run} of total costs."""
    top = ask("top", "--by", "line", "--limit", "0", directory)
    shares = collections.Counter()
    for each in top["functions"]:
        shares[each["file"], each["line"]] += each["total"] / top["total"]
    return shares


def saved_text(directory, index=0):
    return gzip.decompress((directory / manifest(directory)["runs"][index]["profiles"][0]).read_bytes()).decode()


@pytest.mark.needs("perf")
@pytest.mark.parametrize("call_graph", ["dwarf", "fp"])
def test_perf_keeps_lines_and_inlining_after_a_rebuild(tmp_path, project, call_graph):
    require_sampling(tmp_path)
    runs = tmp_path / "runs"
    record(runs, "--call-graph", call_graph, build(project), 100_000_000)
    (project / "src/app.c").write_text("\n" * 20 + APP_C)
    build(project, "-O2")
    header, source = str(project / "include/spin.h"), str(project / "src/app.c")
    shares = shares_by_line(runs)
    assert min(shares[header, 4], shares[source, 7], shares[source, 12]) > 0.8
    top = ask("top", runs)
    places = [(row(top, name)["file"], row(top, name)["line"]) for name in ("spin", "parse", "main")]
    assert places == [(header, 3), (source, 5), (source, 10)]
    assert row(top, "spin")["module"] == str(project / "app") and top["warnings"] == []
    assert f"spin (inlined)\n  {header}:4 " in saved_text(runs)


@pytest.mark.needs("perf", "addr2line", "objcopy")
def test_optimised_code_with_a_separate_debug_file_has_the_lines_of_addr2line(tmp_path, project):
    require_sampling(tmp_path)
    program = build(project, "-O2")
    subprocess.run(["objcopy", "--only-keep-debug", program, project / "app.debug"], check=True)
    subprocess.run(["objcopy", "--strip-debug", "--add-gnu-debuglink=app.debug", "app"], cwd=project, check=True)
    record(tmp_path / "runs", program, 100_000_000)
    leaves = collections.Counter(re.findall(r"cpu-clock.*\n\t +(\w+) spin ", saved_text(tmp_path / "runs")))
    places = subprocess.check_output(["addr2line", "-e", project / "app.debug", *leaves], text=True).splitlines()
    expected = collections.Counter()
    for place, count in zip(places, leaves.values()):
        expected[int(re.search(r"spin\.h:(\d+)", place)[1])] += count
    top = ask("top", "--by", "line", "-m", "samples", "--limit", "0", tmp_path / "runs")
    assert expected and expected == {f["line"]: f["self"] for f in top["functions"] if "spin.h" in (f["file"] or "")}


@pytest.mark.needs("perf")
def test_threads_times_kernel_frames_and_lost_samples_are_kept(tmp_path, project):
    program = build(project)
    start = int(re.search(r"(\w+) T parse", subprocess.check_output(["nm", program], text=True))[1], 16)
    kernel = "\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])\n"
    user = f"\t{start:16x} parse+0x0 ({program})\n"
    (tmp_path / "printed").write_text(
        f"worker 12 5.000000: 1000 cpu-clock:\n{kernel}{user}\n"
        "worker 12 5.100000: PERF_RECORD_LOST lost 3\n"
        f"reader 13 7.000000: 3000 cpu-clock:\n{user}\n"
    )
    script(tmp_path / "bin/perf", f'[ "$1" != script ] || cat {tmp_path}/printed')
    runs = tmp_path / "runs"
    record(runs, "--call-graph=fp", "true", env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
    assert shares_by_line(runs)[str(project / "src/app.c"), 5] == pytest.approx(1)
    top = ask("top", "-m", "cpu-clock", runs)
    assert (row(top, "clear_page")["self"], warning_codes(top)) == (1000, ["lost-samples"])
    assert ask("top", "-m", "cpu-clock", "--label", "thread=reader", runs)["total"] == 3000
    assert ask("top", "-m", "cpu-clock", "--to", "1s", runs)["total"] == 1000


@pytest.mark.needs("perf")
@pytest.mark.parametrize("call_graph", ["dwarf", "fp"])
def test_runs_that_join_some_without_lines_get_none(tmp_path, project, call_graph):
    require_sampling(tmp_path)
    command = (build(project), 50_000_000)
    old, new = tmp_path / "old", tmp_path / "new"
    record(new, "--call-graph", call_graph, *command)
    listed = manifest(shutil.copytree(new, old))
    del listed["added_lines"]
    (old / "profdiff.json").write_text(json.dumps(listed))
    without_lines = re.sub(r"(?m)^  .*defined at.*\n", "", saved_text(new))
    (old / listed["runs"][0]["profiles"][0]).write_bytes(gzip.compress(without_lines.encode()))
    assert "the added runs have none" in record(old, *command).err
    assert_holds_runs(old, 2)
    assert "app.c" not in saved_text(old, 1)
    diff = ask("diff", old, new)
    assert ("not-comparable" in warning_codes(diff)) == (call_graph == "fp")
    assert row(diff, "spin")["presence"] == row(diff, "parse")["presence"] == "both"


@pytest.mark.parametrize(
    "profiler, rounds",
    [
        pytest.param("callgrind", 1_000_000, marks=pytest.mark.needs("valgrind")),
        pytest.param("gperftools", 200_000_000, marks=pytest.mark.needs("google-pprof")),
    ],
)
def test_other_native_profilers_keep_lines(tmp_path, project, profiler, rounds):
    record(tmp_path / "runs", "-p", profiler, build(project), rounds)
    (project / "app").unlink()
    assert hottest_line(tmp_path / "runs") == ("spin.h", 4)


def hottest_line(directory):
    (name,) = manifest(directory)["runs"][0]["profiles"]
    assert (directory / name).read_bytes()[:2] == b"\x1f\x8b"
    hottest = ask("top", "--by", "line", "--sort", "self", directory)["functions"][0]
    return Path(hottest["file"]).name, hottest["line"]


@pytest.mark.needs("py-spy")
def test_py_spy_keeps_lines(tmp_path, write):
    program = write("app.py", "def parse():\n    first = 1\n    return sum(range(20_000_000))\nparse()\n")
    record(tmp_path / "runs", PYTHON, program)
    assert hottest_line(tmp_path / "runs") == ("app.py", 3)


@pytest.mark.needs("node")
@pytest.mark.parametrize("clock", ["wall", "cpu"])
def test_node_keeps_its_ticks_by_line(tmp_path, write, clock):
    source = "function parse() {\n let x = 0;\n for (let i = 0; i < 1e7; i++) x = (x + i) % 7;\n return x;\n}\nparse();"
    record(tmp_path / "runs", "--clock", clock, "node", "--no-opt", write("app.js", source))
    nodes = json.loads(saved_text(tmp_path / "runs"))["nodes"]
    ticks = [each for node in nodes if node["callFrame"]["functionName"] == "parse" for each in node["positionTicks"]]
    assert max(ticks, key=lambda each: each["ticks"])["line"] == 3


def test_a_compressed_profile_is_not_compressed_again(tmp_path, write):
    packed = write("packed", gzip.compress(b"main;parse 3\n"))
    record(tmp_path / "runs", "-p", f"cp {packed} {{output}}; {{command}}", "true")
    assert saved_text(tmp_path / "runs") == "main;parse 3\n"


@pytest.mark.needs("py-spy")
def test_runs_can_be_added_to_the_recording_of_version_1(tmp_path, write):
    runs = shutil.copytree(Path(__file__).parent / "version1", tmp_path / "runs")
    write("app.py", PYTHON_PROGRAM)
    command = manifest(runs)["command"].split()
    record(tmp_path / "here", *command, cwd=tmp_path)
    here = {key: manifest(tmp_path / "here")[key] for key in ("host", "program_hash")}
    (runs / "profdiff.json").write_text(json.dumps({**manifest(runs), **here, "settings": "300 Hz"}))
    record(runs, *command, cwd=tmp_path)
    assert_holds_runs(runs, 3)
    assert (manifest(runs)["version"], manifest(runs)["settings"], ask("top", runs)["runs"]) == (1, "300 Hz", 3)
