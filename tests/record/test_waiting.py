"""The warning `unseen-waiting` is for a program that sleeps or blocks, not for one that waits for a processor."""

from pathlib import Path

import pytest

from recordings import PYTHON, QUICKLY, crowded_processor, manifest
from tool import ask, warning_codes

pytestmark = pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="the kernel lists no children")

PROGRAM = """
import os, sys, threading, time
def work():
    while time.thread_time() < 0.15:
        pass
    time.sleep(float(sys.argv[2]))
if sys.argv[1] == "main":
    work()
elif sys.argv[1] == "thread":
    threading.Thread(target=work).start()
elif os.fork():
    os.wait()
else:
    work()
"""


@pytest.mark.parametrize("worker", ["main", "thread", "child"])
def test_waiting_for_a_processor_gets_no_warning(tmp_path, write, worker):
    command = f"{PYTHON} {write('app.py', PROGRAM)} {worker} 0"
    with crowded_processor(rivals=5) as processor:
        diff = ask("run", *QUICKLY, "-r2", "--keep", tmp_path / "kept", command, f"taskset -c {processor} {command}")
    assert warning_codes(diff) == []
    for listed in manifest(tmp_path / "kept/head")["runs"]:
        off_processor_ns = listed["plain"]["wall_ns"] - listed["plain"]["cpu_ns"]
        assert listed["blocked_ns"] < off_processor_ns / 4


@pytest.mark.parametrize("worker", ["main", "child"])
def test_sleeping_gets_a_warning_on_a_busy_machine_too(tmp_path, write, worker):
    with crowded_processor() as processor:
        command = f"taskset -c {processor} {PYTHON} {write('app.py', PROGRAM)} {worker}"
        diff = ask("run", *QUICKLY, "-r2", "--keep", tmp_path / "kept", f"{command} 0", f"{command} 0.5")
    (warning,) = diff["warnings"]
    assert warning["code"] == "unseen-waiting" and "the head waits longer" in warning["message"]
    for listed in manifest(tmp_path / "kept/head")["runs"]:
        assert listed["blocked_ns"] == pytest.approx(0.5e9, rel=0.4)
