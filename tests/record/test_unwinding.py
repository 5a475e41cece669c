"""How perf finds callers: through a C library without frame pointers, in deep stacks, and in earlier recordings."""

import json
import os
import re
import shutil
import subprocess

import pytest

from recordings import assert_holds_runs, compile_c, manifest, require_sampling, script
from tool import ask, refusal, row, run, warning_codes

pytestmark = pytest.mark.needs("perf")

# Nearly all the time goes to the C library. The argument is the depth of `descend`, whose frames take FRAME bytes.
CALLS_LIBC = r"""
#include <stdio.h>
#include <stdlib.h>
volatile double sink;
__attribute__((noinline)) void print_numbers(void) {
    char text[64];
    for (int i = 0; i < 400000; i++) sink += snprintf(text, sizeof text, "%.17g", i * 1.1);
}
__attribute__((always_inline)) static inline void scan_number(void) {
    double number;
    sink += sscanf("3.14159265358979e10", "%lf", &number);
}
__attribute__((noinline)) void scan_numbers(void) { for (int i = 0; i < 800000; i++) scan_number(); }
__attribute__((noinline)) void descend(int depth) {
    volatile char frame[FRAME];
    frame[depth % FRAME] = 1;
    if (depth) descend(depth - 1); else { print_numbers(); scan_numbers(); }
    sink += frame[0];
}
int main(int count, char **words) { descend(atoi(words[1])); return 0; }
"""


@pytest.fixture
def record(tmp_path):
    require_sampling(tmp_path)
    return lambda *args, into="runs": run("record", "-o", tmp_path / into, "-r1", "-w0", *args)


def libc_program(tmp_path, *flags, frame=16):
    return compile_c(tmp_path / "app", "-O2", f"-DFRAME={frame}", *flags, source=CALLS_LIBC)


def share_under(directory, caller, callee):
    """Of the cost in a function whose name holds `callee`, the share that has `caller` above it."""
    under = total = 0
    for line in run("convert", directory, "--to", "folded").out.splitlines():
        stack, _, count = line.rpartition(" ")
        above, found, _ = stack.partition(callee)
        total += int(count) if found else 0
        under += int(count) if found and caller in re.split("[;` ]", above) else 0
    assert total > 0
    return under / total


@pytest.mark.parametrize("flags", [[], ["-fno-omit-frame-pointer"], ["-no-pie"], ["-D_FORTIFY_SOURCE=2"]], ids=str)
def test_stacks_hold_the_callers_of_snprintf_and_sscanf(tmp_path, record, flags):
    assert "broken-stacks" not in record(libc_program(tmp_path, *flags), 0).err
    runs = tmp_path / "runs"
    assert manifest(runs)["settings"] == "1999 Hz, dwarf, 16384 bytes"
    for caller, callee in [("print_numbers", "snprintf"), ("scan_number", "sscanf"), ("main", "sscanf")]:
        assert share_under(runs, caller, callee) > 0.95
    top = ask("top", "--limit", "0", runs)
    assert row(top, "print_numbers")["total"] + row(top, "scan_numbers")["total"] > 0.9 * top["total"]
    assert row(top, "scan_number")["module"].endswith("app")
    of_libc = [each for each in top["functions"] if "snprintf" in each["name"] and "@plt" not in each["name"]]
    assert of_libc and all("libc" in each["module"] for each in of_libc)


def test_a_stack_deeper_than_the_copy_keeps_its_nearest_callers_and_gets_a_warning(tmp_path, record):
    program = libc_program(tmp_path, frame=1000)
    assert "--stack-size 65528" in record(program, 30).err
    assert share_under(tmp_path / "runs", "print_numbers", "snprintf") > 0.95
    assert share_under(tmp_path / "runs", "main", "snprintf") == 0
    assert "broken-stacks" not in record("--stack-size", 65528, "--rate", 500, program, 30, into="whole").err
    assert share_under(tmp_path / "whole", "main", "snprintf") > 0.95


def test_a_stack_may_have_more_than_perfs_usual_127_frames(tmp_path, record):
    record(libc_program(tmp_path), 200)
    assert share_under(tmp_path / "runs", "main", "snprintf") > 0.95


@pytest.mark.needs("go")
def test_go_gets_frame_pointers_on_both_sides_unless_dwarf_is_asked_for(tmp_path, write, record):
    spin = "//go:noinline\nfunc spin() { for i := 0; i < 1e8; i++ { sink = (sink + i) % 7 } }\n"
    write("app.go", "package main\nvar sink int\n" + spin + "func main() { spin() }\n")
    subprocess.run(["go", "build", "-ldflags=-w", "app.go"], cwd=tmp_path, check=True)
    done = run("run", "-r1", "-w0", "--keep", ".kept", "./app", "./app", cwd=tmp_path)
    assert done.err.count("using --call-graph fp") == 1
    for side in (tmp_path / ".kept/base", tmp_path / ".kept/head"):
        assert_holds_runs(side, 1)
        assert manifest(side)["settings"] == "1999 Hz, fp"
        assert share_under(side, "runtime.main", "main.spin") > 0.95
    record("--call-graph", "dwarf", tmp_path / "app")
    assert "dwarf" in manifest(tmp_path / "runs")["settings"]


@pytest.mark.parametrize(
    "settings, options, call_graph",
    [
        ("499 Hz, fp", [], "fp"),
        ("499 Hz, dwarf", [], "dwarf"),
        ("499 Hz, dwarf", ["--call-graph", "dwarf", "--rate", "499"], "dwarf"),
        ("499 Hz, dwarf, 4096 bytes", [], "dwarf,4096"),
    ],
)
def test_added_runs_keep_the_settings_of_the_directory(tmp_path, record, settings, options, call_graph):
    command = (compile_c(tmp_path / "app"), 50_000_000, 1)
    record(*command)
    runs = tmp_path / "runs"
    (runs / "profdiff.json").write_text(json.dumps({**manifest(runs), "settings": settings}))
    script(tmp_path / "bin/perf", f'echo "$@" >> {tmp_path}/calls; exec {shutil.which("perf")} "$@"')
    run("record", "-o", runs, "-r1", "-w0", *options, *command, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert_holds_runs(runs, 2)
    assert manifest(runs)["settings"] == settings
    (call,) = [line for line in (tmp_path / "calls").read_text().splitlines() if "--freq" in line]
    assert f"--call-graph {call_graph} " in call and "--freq=499 " in call


def test_the_two_ways_do_not_mix_in_silence(tmp_path, record):
    command = (compile_c(tmp_path / "app"), 50_000_000, 1)
    record("--call-graph", "fp", *command, into="fp")
    record(*command, into="dwarf")
    assert "have the settings" in refusal("record", "-o", tmp_path / "fp", "--call-graph", "dwarf", *command)
    diff = ask("diff", tmp_path / "fp", tmp_path / "dwarf")
    assert warning_codes(diff) == ["not-comparable"] and "'1999 Hz, fp'" in diff["warnings"][0]["message"]
