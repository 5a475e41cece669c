#!/usr/bin/env python3
"""Measures false alarms, detection and the intervals' cover on the repeated recordings in bench/noise.

Each comparison draws its runs at random. The truth for an interval is the planted change: that share of the function's
mean cost in all unchanged recordings.
"""

import argparse
import json
import random
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NOISE = Path(__file__).resolve().parent / "noise"
CULPRITS = {
    "ledger": {"small": "compute_interest", "medium": "lookup_account", "dominant": "hash_records"},
    "report": {"small": "smooth_series", "medium": "count_words", "dominant": "score_rows"},
}
PLANTED = {"small": 0.2, "medium": 0.5, "dominant": 0.3}
ALARMS = ("regressed", "improved")
LEAST_SHARE = 0.002


@dataclass
class Trial:
    profdiff: Path
    workload: str
    runs: int
    draws: int
    options: Sequence[str] = ()

    def recordings(self, variant: str) -> list[Path]:
        return sorted((NOISE / self.workload / variant).iterdir())

    def diff(self, base: list[Path], head: list[Path]) -> Json:
        command: list[str | Path] = [self.profdiff, "check", "--json", "--limit", "80", *self.options]
        command += ["{", *base, "}", "{", *head, "}"]
        document: Json = json.loads(subprocess.run(command, capture_output=True).stdout)
        return document

    def comparisons(self, variant: str) -> list[Json]:
        draw = random.Random(1)
        documents = []
        for _ in range(self.draws):
            base = draw.sample(self.recordings("unchanged"), self.runs)
            head = draw.sample([path for path in self.recordings(variant) if path not in base], self.runs)
            documents.append(self.diff(base, head))
        return documents


def covers(row: Json, truth: float) -> bool:
    return bool(row["interval"][0] <= truth <= row["interval"][1])


def unchanged_rates(trial: Trial) -> tuple[Counter[str], float]:
    """How often the gate had each status or anything had a verdict, and the share of intervals that hold 0."""
    documents = trial.comparisons("unchanged")
    counts = Counter(each["gate"]["status"] for each in documents)
    for each in documents:
        findings = [each["overall"], *each["causes"], *each["functions"]]
        counts["alarm"] += any(found["verdict"] in ALARMS for found in findings)
    held = [
        covers(row, 0)
        for each in documents
        for row in each["functions"]
        if row["base"]["self"] + row["head"]["self"] >= LEAST_SHARE * (each["base"]["total"] + each["head"]["total"])
    ]
    return counts, sum(held) / len(held)


def regression_rates(trial: Trial, variant: str) -> dict[str, float]:
    culprit = CULPRITS[trial.workload][variant]
    everything = trial.diff(trial.recordings("unchanged"), trial.recordings(variant))
    (whole,) = [row for row in everything["functions"] if row["name"] == culprit]
    counts: Counter[str] = Counter()
    for document in trial.comparisons(variant):
        rows = {row["name"]: row for row in document["functions"]}
        regressed = [cause["name"] for cause in document["causes"] if cause["verdict"] == "regressed"]
        counts["found"] += regressed[:1] == [culprit]
        counts["innocent"] += any(name != culprit for name in regressed)
        truth = PLANTED[variant] * whole["base"]["self"] * document["base"]["total"] / everything["base"]["total"]
        counts["covered"] += culprit in rows and covers(rows[culprit], truth)
    return {name: count / trial.draws for name, count in counts.items()}


def table_row(trial: Trial) -> str:
    unchanged, zero_cover = unchanged_rates(trial)
    rates = [regression_rates(trial, variant) for variant in CULPRITS[trial.workload]]
    uniform = sum(each["overall"]["verdict"] == "regressed" for each in trial.comparisons("uniform")) / trial.draws
    shares = [*(each["found"] for each in rates), rates[-1]["innocent"], uniform, zero_cover]
    wrong = [f"{100 * unchanged[outcome] / trial.draws:.1f}" for outcome in ("alarm", "fail", "cannot-judge")]
    cells = [trial.workload, str(trial.runs), " / ".join(wrong), *(f"{100 * share:.0f}" for share in shares)]
    return "| " + " | ".join([*cells, " / ".join(f"{100 * each['covered']:.0f}" for each in rates)]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profdiff", type=Path, default=NOISE.parent.parent / "build" / "profdiff")
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("--runs", type=int, nargs="+", default=[2, 3, 5, 10], help="runs a side")
    parser.add_argument("options", nargs="*", help="for profdiff check, after --")
    options = parser.parse_args()
    titles = "Data|Runs a side|Unchanged|Small|Medium|Dominant|Innocent|Uniform|Cover, unchanged|Cover, culprits"
    print("| " + " | ".join(titles.split("|")) + " |\n|---|" + "--:|" * titles.count("|"))
    for workload in CULPRITS:
        for runs in options.runs:
            print(table_row(Trial(options.profdiff, workload, runs, options.draws, options.options)), flush=True)


if __name__ == "__main__":
    main()
