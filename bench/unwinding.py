#!/usr/bin/env python3
"""Prints what each way of finding callers costs, for one command: bench/unwinding.py -- ./app input"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from timing import Command, print_row, show_seconds

PROFDIFF = Path(__file__).parent.parent / "build" / "profdiff"
CALL_GRAPHS = ("fp", "dwarf,8192", "dwarf,16384", "dwarf,65528")
RUNS = 5


def timed(command: Command) -> tuple[str, float]:
    start = time.monotonic()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return output, time.monotonic() - start


def share_under_main(recording: Path) -> float:
    top = json.loads(timed([PROFDIFF, "top", "--json", "--limit=0", recording])[0])
    return float(sum(row["total"] for row in top["functions"] if row["name"] == "main") / top["total"])


def measure(call_graph: str, command: list[str], folder: Path) -> None:
    recording, raw = folder / "runs", folder / "perf.data"
    method, _, size = call_graph.partition(",")
    options = [f"--call-graph={method}", *([f"--stack-size={size}"] if size else [])]
    _, seconds = timed([PROFDIFF, "record", "-o", recording, f"--runs={RUNS}", "--warmup=0", *options, "--", *command])
    runs = json.loads((recording / "profdiff.json").read_text())["runs"]
    executing = sum(run[kind]["wall_ns"] for run in runs for kind in ("plain", "profiled")) / 1e9
    plain, profiled = (statistics.median(run[kind]["cpu_ns"] for run in runs) / 1e9 for kind in ("plain", "profiled"))
    sampling = ["-BN", "--no-bpf-event", "--event=cpu-clock", "--user-callchains", "--freq=1999", "--mmap-pages=2M"]
    timed(["perf", "record", *sampling, f"--call-graph={call_graph}", "-o", raw, "--", *command])
    print_row(
        call_graph,
        f"{plain:.2f} s, {profiled:.2f} s",
        f"{raw.stat().st_size / 1e6:.1f} MB",
        show_seconds((seconds - executing) / RUNS),
        f"{(recording / runs[0]['profiles'][0]).stat().st_size / 1e3:.0f} kB",
        show_seconds(timed([PROFDIFF, "top", recording])[1]),
        f"{share_under_main(recording):.0%}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="+")
    command = parser.parse_args().command
    print_row("Method", "CPU time: plain, profiled", "Raw file", "Converting", "Saved", "Reading all", "Under main")
    for call_graph in CALL_GRAPHS:
        with tempfile.TemporaryDirectory() as folder:
            measure(call_graph, command, Path(folder))


if __name__ == "__main__":
    main()
