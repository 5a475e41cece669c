#!/usr/bin/env python3
"""Compares a program with itself many times through `profdiff run --check`, and counts the alarms.

Exits 1 if more than a tenth of the comparisons raise one. Arguments after `--` go to `profdiff run`.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIRMED = ("regressed", "improved")


def build_workload(folder: Path) -> str:
    program = folder / "workload"
    source = ROOT / "bench" / "steady_workload.c"
    subprocess.run(["gcc", "-O1", "-g", "-fno-inline", "-fno-omit-frame-pointer", source, "-o", program], check=True)
    return shlex.quote(str(program))


def compare(profdiff: str, command: str, options: list[str]) -> tuple[str, list[str]]:
    """The gate's status, and each verdict in either direction. All of those are false."""
    done = subprocess.run([profdiff, "run", "--check", "--json", *options, command, command], capture_output=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(done.stderr.decode(errors="replace"))
    diff = json.loads(done.stdout)
    findings = [*diff["causes"], *diff["functions"], {"name": "the whole run", **diff["overall"]}]
    alarms = [f"{found['name']} {found['verdict']}" for found in findings if found["verdict"] in CONFIRMED]
    return diff["gate"]["status"], alarms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comparisons", type=int, default=20)
    parser.add_argument("--command", help="what to compare with itself (default: bench/steady_workload.c)")
    parser.add_argument("--profdiff", default=str(ROOT / "build" / "profdiff"))
    parser.add_argument("options", nargs="*", help="for profdiff run")
    arguments = parser.parse_args()

    statuses: list[str] = []
    loads: list[float] = []
    alarmed = 0
    with tempfile.TemporaryDirectory() as folder:
        command = arguments.command or build_workload(Path(folder))
        for number in range(1, arguments.comparisons + 1):
            status, alarms = compare(arguments.profdiff, command, arguments.options)
            statuses.append(status)
            loads.append(os.getloadavg()[0])
            alarmed += bool(alarms)
            print(f"{number:3}  {status:12}  load {loads[-1]:4.1f}  {', '.join(alarms)}".rstrip(), flush=True)
    print(
        f"{alarmed} of {len(statuses)} comparisons raised an alarm; the gate failed {statuses.count('fail')} and could "
        f"not judge {statuses.count('cannot-judge')}. Load {min(loads):.1f} to {max(loads):.1f} on {os.cpu_count()} "
        "processors."
    )
    return int(alarmed > len(statuses) / 10)


if __name__ == "__main__":
    sys.exit(main())
