#!/usr/bin/env python3
"""Measures `profdiff run --runs auto` live: how often it names a small regression, and how often unchanged code fails.

The head gives `generate` in bench/steady_workload.c more work. Exits 1 if under 95% of the regressions are named, or
if over 2% of the unchanged comparisons fail. Arguments after `--` go to `profdiff run`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from false_alarms import ROOT, build_workload

CULPRIT = "generate"


@dataclass
class Outcome:
    status: str
    first_regression: str | None
    culprit_share: float  # its estimated change, of the run
    runs: int
    seconds: float


def compare(profdiff: str, base: str, head: str, options: list[str]) -> Outcome:
    start = time.monotonic()
    done = subprocess.run([profdiff, "run", "--runs", "auto", "--json", *options, base, head], capture_output=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(done.stderr.decode(errors="replace"))
    diff = json.loads(done.stdout)
    outcome = Outcome(
        diff["gate"]["status"],
        next((cause["name"] for cause in diff["causes"] if cause["verdict"] == "regressed"), None),
        sum(row["estimate"] for row in diff["functions"] if row["name"] == CULPRIT) / diff["base"]["total"],
        diff["base"]["runs"],
        time.monotonic() - start,
    )
    print(f"{'unchanged' if base == head else 'regressed'}  load {os.getloadavg()[0]:.1f}  {outcome}", flush=True)
    return outcome


def summarise(title: str, outcomes: list[Outcome]) -> None:
    if outcomes:
        print(
            f"{title}: gate {dict(Counter(each.status for each in outcomes))}, "
            f"first regression {dict(Counter(each.first_regression for each in outcomes))}, "
            f"{CULPRIT} changed by {statistics.mean(each.culprit_share for each in outcomes):+.2%} of the run, "
            f"median {statistics.median(each.runs for each in outcomes):.0f} runs a side "
            f"in {statistics.median(each.seconds for each in outcomes):.0f} s"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--regressed", type=int, default=20, help="comparisons with the regression")
    parser.add_argument("--unchanged", type=int, default=50, help="comparisons without")
    parser.add_argument("--percent", type=int, default=8, help="more work, in an eighth of the run")
    parser.add_argument("--profdiff", default=str(ROOT / "build" / "profdiff"))
    parser.add_argument("options", nargs="*", help="for profdiff run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        base = build_workload(Path(folder))
        head = f"{base} {arguments.percent}"
        regressed = [compare(arguments.profdiff, base, head, arguments.options) for _ in range(arguments.regressed)]
        unchanged = [compare(arguments.profdiff, base, base, arguments.options) for _ in range(arguments.unchanged)]
    summarise("Regressed", regressed)
    summarise("Unchanged", unchanged)
    named = sum(each.first_regression == CULPRIT for each in regressed)
    failed = sum(each.status == "fail" for each in unchanged)
    return int(named < 0.95 * len(regressed) or failed > 0.02 * len(unchanged))


if __name__ == "__main__":
    sys.exit(main())
