#!/usr/bin/env python3
"""Measures how often `profdiff history` is right, on simulated histories and on bench/noise, and how its time grows."""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simulated_history import History, creep, program, scale, step
from timing import median_seconds, print_row, run_once, shell, show_seconds

Json = dict[str, Any]

NOISE = Path(__file__).resolve().parent / "noise"
CULPRITS = {"ledger": "lookup_account", "report": "count_words"}


def ask(profdiff: Path, operands: list[str], folder: Path, *options: str) -> Json:
    done = subprocess.run([profdiff, "history", "--json", *options, *operands], cwd=folder, capture_output=True)
    document: Json = json.loads(done.stdout)
    return document


def has_alarm(document: Json) -> bool:
    return bool(document["steps"] or document["drifts"])


def fails(document: Json) -> bool:
    return bool(document["gate"]["status"] == "fail")


def finds(function: str, at: int, slack: int = 0) -> Callable[[Json], bool]:
    return lambda document: any(
        (cause["name"], cause["verdict"]) == (function, "regressed") and abs(found["indexes"][1] - at) <= slack
        for found in document["steps"]
        for cause in found["causes"]
    )


def simulated_rate(profdiff: Path, history: History, draws: int, test: Callable[[Json], bool]) -> str:
    count = 0
    for seed in range(draws):
        with tempfile.TemporaryDirectory() as scratch:
            names = replace(history, seed=seed).write(Path(scratch))
            count += test(ask(profdiff, names, Path(scratch), *(["--check"] if test is fails else [])))
    return f"{100 * count / draws:.0f}"


def print_simulated(profdiff: Path, draws: int) -> None:
    print_row("Versions", "Runs", "Any alarm", "Gate fails", "Step found", "Gate finds it", "Creep found")
    for versions, runs in ((3, 5), (10, 3), (30, 1), (30, 3), (100, 3)):
        plain = History(versions, runs)
        middle = versions // 2
        trials = [
            (plain, has_alarm),
            (plain, fails),
            (replace(plain, edits=[step("task3", 1.2, middle)]), finds("task3", middle)),
            (replace(plain, edits=[step("task3", 1.2, versions - 1)]), fails),
            (
                replace(plain, edits=[creep("task3", 1.2 ** (1 / (versions - 1)) - 1)]),
                lambda document: any(drift["name"] == "task3" for drift in document["drifts"]),
            ),
        ]
        print_row(str(versions), str(runs), *(simulated_rate(profdiff, each, draws, test) for each, test in trials))


def recorded_versions(workload: str, variant: str, draw: random.Random) -> list[list[str]]:
    paths = sorted(str(path) for path in (NOISE / workload / variant).iterdir())
    draw.shuffle(paths)
    return [["{", *runs, "}"] for runs in zip(paths[::3], paths[1::3], paths[2::3])]


def print_recorded(profdiff: Path, draws: int) -> None:
    print_row("Data", "Any alarm", "Gate fails", "Step found", "Gate finds it")
    for workload, culprit in CULPRITS.items():
        counts = [0, 0, 0, 0]
        for seed in range(draws):
            draw = random.Random(seed)
            versions, slower = (recorded_versions(workload, variant, draw) for variant in ("unchanged", "medium"))
            plain = [word for version in versions for word in version]
            counts[0] += has_alarm(ask(profdiff, plain, NOISE))
            counts[1] += fails(ask(profdiff, plain, NOISE, "--check"))
            counts[2] += finds(culprit, len(versions))(ask(profdiff, sum(slower, plain), NOISE))
            counts[3] += fails(ask(profdiff, plain + slower[0], NOISE, "--check"))
        print_row(workload, *(f"{100 * count / draws:.0f}" for count in counts))


def every_other_stretch(version: int, offset: int) -> float:
    return 1.3 if (version + offset) // 200 % 2 else 1


def print_growth(profdiff: Path) -> None:
    """Against `top` of the same files, which only reads them and adds them up. Every 25th version has a step."""
    print_row("Versions of 5 runs", "Functions", "Time", "Against top", "Memory")
    for versions, functions in ((100, 500), (1000, 500), (1000, 50), (10_000, 50)):
        edits = [scale(f"task{2 + i}", partial(every_other_stretch, offset=25 * i)) for i in range(8)]
        with tempfile.TemporaryDirectory() as scratch:
            History(versions, 5, edits, program(functions, 100_000)).write(Path(scratch))
            ours, top = (shell(f'cd "$2" && exec "$1" {name} *', profdiff, scratch) for name in ("history", "top"))
            seconds = median_seconds(ours, top)
            cells = show_seconds(seconds[0]), f"{seconds[0] / seconds[1]:.1f}x", f"{run_once(ours).peak_mb:.0f} MB"
        print_row(f"{versions:,}", str(functions), *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profdiff", type=Path, default=Path("build/profdiff"))
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--only", choices=["simulated", "recorded", "growth"])
    options = parser.parse_args()
    profdiff = options.profdiff.resolve()
    if options.only in (None, "simulated"):
        print_simulated(profdiff, options.draws)
    if options.only in (None, "recorded"):
        print_recorded(profdiff, options.draws)
    if options.only in (None, "growth"):
        print_growth(profdiff)


if __name__ == "__main__":
    main()
