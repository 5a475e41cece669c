"""Programs to record, and ways to look at what a recording leaves behind."""

import contextlib
import functools
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tool import PROFDIFF, SANITIZER_OPTIONS, ask, row

# Debian's profilers for Python belong to Debian's interpreter.
PYTHON = "/usr/bin/python3" if Path("/usr/bin/python3").exists() else "python3"

# A stand-in profiler that runs the command and always finds the same stacks.
FIXED_PROFILER = "printf 'main;parse 30\\nmain;render 10\\n' > {output}; {command}"
QUICKLY = ("--profiler", FIXED_PROFILER, "--warmup", "0")

# Each argument is the number of rounds for one function.
C_PROGRAM = r"""
#include <stdlib.h>
volatile long sink;
#define SPIN(name) void name(long rounds) { for (long i = 0; i < rounds; i++) sink += i; }
SPIN(parse)
SPIN(render)
void load(long rounds) { parse(rounds); }
int main(int count, char **words) {
    load(FACTOR * atol(words[1]));
    render(atol(words[2]));
    return 0;
}
"""

PYTHON_PROGRAM = """
import sys
def parse(rounds):
    total = 0
    for i in range(rounds):
        total += i
def render(rounds):
    total = 0
    for i in range(rounds):
        total += i
parse(int(sys.argv[1]))
render(int(sys.argv[2]))
"""
# A tracer sees even the briefest call. On the wall clock, a longer render could be preempted and outlast parse.
TRACED_ROUNDS = ("4500000", "100")


def compile_c(path, *flags, source=C_PROGRAM, factor=1):
    command = ["gcc", "-O0", "-g", f"-DFACTOR={factor}", *flags, "-xc", "-", "-o", path]
    subprocess.run(command, input=source.encode(), check=True)
    return path


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\n" + body + "\n")
    path.chmod(0o755)
    return path


def at_execution(tmp_path, number, action):
    """A command that does `action` the nth time it runs. A run is two executions: plain, then profiled."""
    log = tmp_path / "executions"
    return script(tmp_path / "command", f'echo >> "{log}"\nif [ $(wc -l < "{log}") = {number} ]; then {action}\nfi')


def manifest(directory):
    return json.loads((directory / "profdiff.json").read_text())


def assert_holds_runs(directory, count):
    """The manifest lists so many runs, and nothing else is there."""
    runs = manifest(directory)["runs"]
    assert len(runs) == count
    assert set(os.listdir(directory)) == {"profdiff.json", *(name for run in runs for name in run["profiles"])}


def assert_calibrated(directory, profiler, clock, hot="parse", cold="render"):
    listed = manifest(directory)
    assert (listed["profiler"], listed["calibration"]) == (profiler, clock)
    top = ask("top", directory)
    assert (top["metric"], top["warnings"]) == ("time", [])
    assert top["total"] == pytest.approx(listed["runs"][0]["plain"][f"{clock}_ns"])
    assert row(top, hot)["total"] > row(top, cold)["total"] > 0
    return top


def saved_profile(directory):
    (name,) = manifest(directory)["runs"][0]["profiles"]
    return directory / name


def instructions_by_valgrind(tmp_path, function, *command):
    subprocess.run(["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={tmp_path}/own", *command], check=True)
    listing = subprocess.check_output(["callgrind_annotate", "--auto=no", tmp_path / "own"], text=True)
    return int(re.search(rf"([\d,]+) .*:{function} ", listing)[1].replace(",", ""))


def require_sampling(tmp_path):
    trial = ["perf", "record", "-N", "-B", "--no-bpf-event", "-e", "cpu-clock", "-o", tmp_path / "trial", "true"]
    if subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("perf may not sample here; see kernel.perf_event_paranoid")


@contextlib.contextmanager
def started(*args, **options):
    """A profdiff that runs in the background."""
    # A shell's background job, which pytest may be, ignores SIGINT and passes that on.
    heed_interrupts = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heed_interrupts, **options}
    with subprocess.Popen([PROFDIFF, *map(str, args)], env={**os.environ, **SANITIZER_OPTIONS}, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def crowded_processor(rivals=3):
    """Gives the number of a processor on which so many other programs spin."""
    processor = max(os.sched_getaffinity(0))
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(rivals)]
    try:
        for spinner in spinners:
            os.sched_setaffinity(spinner.pid, {processor})
        yield processor
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def await_lines(path, count=1):
    deadline = time.monotonic() + 60
    while not path.exists() or path.read_text().count("\n") < count:
        assert time.monotonic() < deadline, f"{path} was not written"
        time.sleep(0.02)
    return path.read_text().split()


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()
