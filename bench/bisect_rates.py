#!/usr/bin/env python3
"""Measures `profdiff bisect` live: how often it names the planted commit, and what that takes.

One commit gives `generate` in bench/steady_workload.c more work. Exits 1 if any other commit is named. Arguments after
`--` go to `profdiff bisect`.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from false_alarms import ROOT, build_workload


@dataclass
class Outcome:
    result: str  # "right", "wrong", or bisect's outcome where it names no commit
    share: float  # of the run, as the regression was estimated
    runs: int
    seconds: float


def git(repository: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True).strip()


def plant(repository: Path, workload: str, percents: list[int]) -> list[str]:
    git(repository, "init", "-q")
    commits: list[str] = []
    for percent in percents:
        (repository / "bench").write_text(f"#!/bin/sh\nexec {workload} {percent}\n")
        (repository / "bench").chmod(0o755)
        git(repository, "add", ".")
        git(repository, "commit", "-q", "--allow-empty", "-m", f"Commit {len(commits)}")
        commits.append(git(repository, "rev-parse", "HEAD"))
    return commits


def bisect(arguments: argparse.Namespace, workload: str, place: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        repository = Path(folder)
        percents = [arguments.percent * (number >= place) for number in range(arguments.commits + 1)]
        commits = plant(repository, workload, percents)
        command = [arguments.profdiff, "bisect", "--json", "--keep", "runs", *arguments.options, commits[0], "./bench"]
        start = time.monotonic()
        done = subprocess.run(command, cwd=repository, capture_output=True)
        if done.returncode not in (0, 3):
            sys.exit(done.stderr.decode(errors="replace"))
        runs = sum(len(json.loads(path.read_text())["runs"]) for path in repository.glob("runs/*/*/profdiff.json"))
    found = json.loads(done.stdout)
    named = {step["commit"] for step in found["steps"] if step["commit"]}
    outcome = Outcome(
        "wrong" if named - {commits[place]} else "right" if found["commit"] else found["outcome"],
        found["followed"]["estimate"] / found["base"]["total"] if found["followed"] else 0,
        runs,
        time.monotonic() - start,
    )
    print(f"commit {place}  load {os.getloadavg()[0]:.1f}  {outcome}", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--commits", type=int, default=16)
    parser.add_argument("--percent", type=int, default=40, help="more work, in an eighth of the run")
    parser.add_argument("--profdiff", default=str(ROOT / "build" / "profdiff"))
    parser.add_argument("options", nargs="*", help="for profdiff bisect")
    arguments = parser.parse_args()
    places = random.Random(1).choices(range(1, arguments.commits + 1), k=arguments.trials)
    with tempfile.TemporaryDirectory() as folder:
        workload = build_workload(Path(folder))
        outcomes = [bisect(arguments, workload, place) for place in places]
    print(
        f"{dict(Counter(each.result for each in outcomes))}; medians: "
        f"{statistics.median(each.share for each in outcomes):.1%} of the run, "
        f"{statistics.median(each.runs for each in outcomes):.0f} runs, "
        f"{statistics.median(each.seconds for each in outcomes):.0f} s"
    )
    return int(any(each.result == "wrong" for each in outcomes))


if __name__ == "__main__":
    sys.exit(main())
