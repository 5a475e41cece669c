"""profdiff against each peer: the two commands, and the figures on which their answers must agree."""

import json
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timing import Command, run_once, shell, show_size

Figures = Callable[[bytes], object]


@dataclass
class Race:
    name: str
    work: str
    ours: Command  # without the program itself
    peer_name: str
    peer: Command
    our_figures: Figures  # from the output of `ours`, with --json if it is a table command
    peer_figures: Figures
    needs: list[str] = field(default_factory=list)  # programs, beyond the peer's first word

    def inputs(self) -> list[Path]:
        return [word for word in self.ours if isinstance(word, Path)]

    def has_inputs(self) -> bool:
        return all(path.exists() for path in self.inputs())

    def title(self) -> str:
        count = len(self.inputs())
        return f"{self.work}, " + f"{count} x " * (count > 1) + show_size(self.inputs()[0])

    def can_run(self) -> bool:
        return all(shutil.which(program) for program in [self.peer[0], *self.needs])


def number(pattern: str) -> Figures:
    def find(output: bytes) -> int:
        found = re.search(pattern, output.decode(errors="replace"))
        if not found:
            raise SystemExit(f"expected {pattern} in {output[:500]!r}")
        return int(found[1].replace(",", ""))

    return find


def total(output: bytes) -> int:
    return round(float(json.loads(output)["total"]))


def digest_of_lines(output: bytes) -> int:
    return hash(frozenset(output.splitlines()))


def function_figures(output: bytes, name: str) -> list[dict[str, Any]]:
    return [row for row in json.loads(output)["functions"] if row["name"] == name]


def diff_figures(culprit: str) -> Figures:
    def find(output: bytes) -> list[float]:
        document, rows = json.loads(output), function_figures(output, culprit)
        totals = [document[side]["total"] for side in ("base", "head")]
        return totals + [sum(row[side]["self"] for row in rows) for side in ("base", "head")]

    return find


def column_figures(culprit: str) -> Figures:
    def find(output: bytes) -> list[int]:
        lines = [line.rsplit(b" ", 2) for line in output.splitlines()]
        own = [line for line in lines if line[0].endswith(b";" + culprit.encode())]
        return [sum(int(line[column]) for line in chosen) for chosen in (lines, own) for column in (1, 2)]

    return find


def inferno_races(folder: Path, culprits: dict[str, str]) -> list[Race]:
    script, folded = ([folder / f"{side}.{suffix}" for side in ("base", "head")] for suffix in ("perf.txt", "folded"))
    collapse_and_diff = (
        'inferno-collapse-perf "$1" > "$3/a.tmp"; inferno-collapse-perf "$2" > "$3/b.tmp";'
        'inferno-diff-folded "$3/a.tmp" "$3/b.tmp"'
    )

    def script_diff(name: str, work: str, pair: list[Path], culprit: str) -> Race:
        peer = shell(collapse_and_diff, *pair, folder)
        figures = diff_figures(culprit), column_figures(culprit)
        needs = ["inferno-collapse-perf", "inferno-diff-folded"]
        return Race(name, work, ["diff", *pair], "inferno: collapse twice, diff", peer, *figures, needs)

    root_samples = number(r"<title>all\D+([\d,]+)")
    recorded = [folder / "recorded.perf.txt"] * 2
    return [
        script_diff("perf-script", "`diff`, perf script", script, culprits["perf-script"]),
        script_diff("recorded-script", "`diff`, perf script of gofmt", recorded, "runtime.scanobject"),
        Race(
            "folded",
            "`diff`, folded",
            ["diff", *folded],
            "inferno-diff-folded",
            ["inferno-diff-folded", *folded],
            diff_figures(culprits["folded"]),
            column_figures(culprits["folded"]),
        ),
        Race(
            "collapse",
            "`stackcollapse-perf`",
            ["stackcollapse-perf", script[0]],
            "inferno-collapse-perf",
            ["inferno-collapse-perf", script[0]],
            digest_of_lines,
            digest_of_lines,
        ),
        Race(
            "flame",
            "`flame`, folded",
            ["flame", folded[0]],
            "inferno-flamegraph",
            ["inferno-flamegraph", folded[0]],
            root_samples,
            root_samples,
        ),
    ]


def other_races(folder: Path, culprits: dict[str, str]) -> list[Race]:
    base, head = folder / "base.pb.gz", folder / "head.pb.gz"

    def top(name: str, path: Path, peer_name: str, peer: Command, figures: Figures, ours: Figures = total) -> Race:
        return Race(name, f"`top`, {name}", ["top", path], peer_name, [*peer, path], ours, figures)

    load_stats = "import pstats, sys; print(round(pstats.Stats(sys.argv[1]).sort_stats('time').total_tt * 1e6) * 1000)"
    parse = (
        "const p = JSON.parse(fs.readFileSync(process.argv[1], 'utf8'));"
        "console.log((p.endTime - p.startTime - p.timeDeltas[0]) * 1e3)"
    )
    decode = 'echo json_decode(file_get_contents($argv[1]), true)["main()"]["wt"] * 1000;'
    report: Command = ["perf", "report", "--children", "-g", "none", "--stdio", "-i"]
    allocations = folder / "recorded.heaptrack.zst"
    first_number = number(r"(\d+)")
    return [
        Race(
            "pprof",
            "`diff`, pprof",
            ["diff", base, head],
            "go tool pprof -top -diff_base",
            ["go", "tool", "pprof", "-top", "-symbolize=none", "-unit=ns", "-diff_base", base, head],
            lambda output: sum(row["delta"]["self"] for row in function_figures(output, culprits["pprof"])),
            number(rf"(\d+)ns[^\n]*  {re.escape(culprits['pprof'])}\n"),
        ),
        top(
            "callgrind",
            folder / "base.callgrind",
            "callgrind_annotate",
            ["callgrind_annotate"],
            number(r"([\d,]+) .*TOTALS"),
        ),
        top("pstats", folder / "base.pstats", "Python's pstats", [sys.executable, "-c", load_stats], first_number),
        top("cpuprofile", folder / "base.cpuprofile", "Node's JSON.parse alone", ["node", "-e", parse], first_number),
        top(
            "XHProf",
            folder / "base.xhprof.json",
            "PHP's json_decode alone",
            ["php", "-n", "-d", "memory_limit=-1", "-r", decode],
            first_number,
        ),
        Race(
            "heaptrack",
            "`top`, heaptrack",
            ["top", "--metric", "allocations", allocations],
            "heaptrack_print",
            ["heaptrack_print", allocations],
            total,
            number(r"calls to allocation functions: (\d+) "),
        ),
        top(
            "JFR",
            folder / "recorded.jfr",
            "jfr print --events jdk.ExecutionSample",
            ["jfr", "print", "--events", "jdk.ExecutionSample"],
            lambda output: output.count(b"jdk.ExecutionSample {"),
        ),
        top(
            "perf.data",
            folder / "recorded.perf.data",
            "perf report --children -g none",
            report,
            number(r"approx.\): (\d+)"),
        ),
    ]


def all_races(folder: Path) -> list[Race]:
    workloads = json.loads((folder / "manifest.json").read_text())["workloads"]
    culprits = {name: workload["regression"] for name, workload in workloads.items()}
    return inferno_races(folder, culprits) + other_races(folder, culprits)


def check_agreement(race: Race, profdiff: Path) -> None:
    style = ["--json"] if race.ours[0] in ("diff", "top") else []
    ours = race.our_figures(run_once([profdiff, *race.ours, *style]).output)
    theirs = race.peer_figures(run_once(race.peer).output)
    if ours != theirs:
        raise SystemExit(f"{race.name}: profdiff says {ours}, but {race.peer_name} says {theirs}")
