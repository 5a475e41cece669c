"""`--clock cpu` for node and cProfile, on a crowded processor. Each program counts its own CPU time."""

import json
import os

import pytest

from recordings import PYTHON, assert_holds_runs, crowded_processor, manifest
from tool import ask, row, run, warning_codes

# `crowded` and `alone` use 0.3 s of CPU time each, the first among the rivals. `rest` sleeps for longer.
PYTHON_PROGRAM = """
import os, sys, time
def spin():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        sum(range(10000))
def crowded(): spin()
def alone(): spin()
def rest(): time.sleep(0.6)
everywhere, processor = os.sched_getaffinity(0), {int(sys.argv[1])}
os.sched_setaffinity(0, processor)
crowded()
os.sched_setaffinity(0, everywhere - processor or everywhere)
rest()
alone()
"""

NODE_FUNCTIONS = """
const fs = require('fs');
const cpuSeconds = () => parseInt(fs.readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e9;
function spin() {
    let x = 0;
    for (const end = cpuSeconds() + 0.3; cpuSeconds() < end; ) for (let i = 0; i < 1e6; i++) x = (x + i) % 7;
    return x;
}
function crowded() { spin(); }
function alone() { spin(); }
function rest() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600); }
"""

NODE_PROGRAM = """
const pin = (list) => require('child_process').execSync(`taskset -pc ${list} ${process.pid}`);
pin(process.argv[2]);
crowded();
pin(process.argv[3]);
rest();
setTimeout(alone, 600);
"""

NODE_FAMILY = """
const { Worker, isMainThread } = require('worker_threads');
if (!isMainThread) { rest(); crowded(); }
else if (process.send) { rest(); alone(); }
else { new Worker(__filename); require('child_process').fork(__filename); }
"""


def record(directory, *args):
    return run("record", "-o", directory, "-r1", "-w0", *args)


def assert_costs_are_cpu_time(directory):
    listed = manifest(directory)
    assert listed["calibration"] == "cpu"
    assert ask("top", directory)["total"] == pytest.approx(listed["runs"][0]["plain"]["cpu_ns"])
    unscaled = ask("top", "--metric", "raw-time", "--limit", "0", directory)
    assert row(unscaled, "crowded")["total"] == pytest.approx(0.3e9, rel=0.2)
    assert row(unscaled, "alone")["total"] == pytest.approx(0.3e9, rel=0.2)
    asleep = [each["total"] for each in unscaled["functions"] if each["name"] in ("rest", "(idle)")]
    assert sum(asleep) < 0.1e9


def test_cprofile(tmp_path, write):
    with crowded_processor() as processor:
        record(tmp_path / "runs", "-p", "cprofile", "--clock", "cpu", PYTHON, write("a.py", PYTHON_PROGRAM), processor)
    assert_costs_are_cpu_time(tmp_path / "runs")


@pytest.mark.needs("node")
def test_node(tmp_path, write):
    program = write("app.js", NODE_FUNCTIONS + NODE_PROGRAM)
    with crowded_processor() as processor:
        record(tmp_path / "runs", "--clock", "cpu", "node", program, processor, min(os.sched_getaffinity(0)))
    assert_costs_are_cpu_time(tmp_path / "runs")


@pytest.mark.needs("node")
def test_each_worker_and_forked_process_of_node_has_its_own_cpu_time(tmp_path, write):
    with crowded_processor():
        record(tmp_path / "runs", "--clock", "cpu", "node", write("app.js", NODE_FUNCTIONS + NODE_FAMILY))
    assert len(manifest(tmp_path / "runs")["runs"][0]["profiles"]) == 3
    assert_costs_are_cpu_time(tmp_path / "runs")


@pytest.mark.parametrize(
    "profiler, command",
    [
        ("cprofile", [PYTHON, "-c", "sum(range(100000))"]),
        pytest.param("node", ["node", "-e", "for (let i = 0; i < 1e8; i++);"], marks=pytest.mark.needs("node")),
    ],
)
def test_added_runs_keep_their_clock_and_clocks_do_not_mix_in_silence(tmp_path, profiler, command):
    for clock, options in (("cpu", ["--clock", "cpu"]), ("wall", [])):
        record(tmp_path / clock, "-p", profiler, *options, *command)
        record(tmp_path / clock, *command)
        assert_holds_runs(tmp_path / clock, 2)
        assert (manifest(tmp_path / clock)["profiler"], manifest(tmp_path / clock)["calibration"]) == (profiler, clock)
    assert "have the settings" in run("record", "-o", tmp_path / "wall", "--clock", "cpu", *command, status=2).err
    diff = ask("diff", tmp_path / "wall", tmp_path / "cpu")
    assert "not-comparable" in warning_codes(diff) and "cpu clock" in json.dumps(diff["warnings"])
