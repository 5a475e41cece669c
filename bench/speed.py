#!/usr/bin/env python3
"""Times profdiff beside whichever peers are on the PATH, checks that their answers agree, and prints the table.

The inputs, about 1.7 GB, are made on the first run. Those from a real recording need perf and go.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from growth import print_growth
from races import Race, all_races, check_agreement
from timing import Command, median_seconds, print_row, run_once, show_seconds

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


def make_workloads(folder: Path, scale: float) -> None:
    if not (folder / "manifest.json").exists():
        command: Command = [sys.executable, BENCH / "make_workloads.py", folder, f"--scale={scale}"]
        subprocess.run(command, check=True, stdout=sys.stderr)


def record_gofmt(folder: Path) -> None:
    """Go keeps frame pointers, so gofmt on Go's own source gives deep, real stacks. The packaged one has no symbols."""
    data, text, gofmt = folder / "recorded.perf.data", folder / "recorded.perf.txt", folder / "gofmt"
    if text.exists() or not (shutil.which("perf") and shutil.which("go")):
        return
    subprocess.run(["go", "build", "-o", str(gofmt), "cmd/gofmt"], check=True, cwd=folder)
    source = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip() + "/src/"
    record: Command = [*"perf record -q -N -g -e cpu-clock -F 4000 -m 4096 -o".split(), data, gofmt, "-l", source]
    # It complains of the files that are malformed on purpose.
    subprocess.run(record, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with text.open("wb") as script:
        subprocess.run(["perf", "script", "-i", str(data)], check=True, stdout=script)


def print_race(race: Race, profdiff: Path, least_runs: int) -> None:
    inputs = [word for word in race.ours if isinstance(word, Path)]
    if not all(path.exists() for path in inputs):
        return
    ours: Command = [profdiff, *race.ours]
    commands: dict[str, Command] = {"ours": ours}
    if race.counts_lines:
        commands["wc"] = ["wc", "-l", *inputs]
    if race.can_run():
        check_agreement(race, profdiff)
        commands["peer"] = race.peer
    peak_mb = run_once(ours).peak_mb
    seconds = dict(zip(commands, median_seconds(*commands.values(), least_runs=least_runs)))
    size = f"{len(inputs)} x " * (len(inputs) > 1) + f"{inputs[0].stat().st_size / 1e6:.0f} MB"
    print_row(
        f"{race.work}, {size}",
        show_seconds(seconds["ours"]),
        f"{peak_mb:.0f} MB",
        race.peer_name,
        show_seconds(seconds["peer"]) if "peer" in seconds else "not installed",
        f"{seconds['peer'] / seconds['ours']:.1f}x" if "peer" in seconds else "",
        f"{seconds['ours'] / seconds['wc']:.1f}x" if "wc" in seconds else "",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="rows by name, such as folded or pprof, or growth (default: all)")
    parser.add_argument("--inputs", type=Path, default=ROOT / "build-bench", help="where the inputs are kept")
    parser.add_argument("--profdiff", type=Path, help="the binary to time (default: a fresh build)")
    parser.add_argument("--least-runs", type=int, default=3, help="of the slowest peers")
    options = parser.parse_args()
    subprocess.run([ROOT / "scripts" / "packages", "bench"], check=True)
    if not options.profdiff:
        subprocess.run([ROOT / "scripts" / "build"], check=True)
    profdiff = options.profdiff or ROOT / "build" / "profdiff"
    folder = options.inputs.resolve()
    make_workloads(folder, 1)
    record_gofmt(folder)
    print_row("Work", "profdiff", "Peak memory", "Peer", "Its time", "Faster by", "Against `wc -l`")
    print_row("---", "--:", "--:", "---", "--:", "--:", "--:")
    for race in all_races(folder):
        if race.name in (options.only or [race.name]):
            print_race(race, profdiff, options.least_runs)
    if "growth" in (options.only or ["growth"]):
        make_workloads(folder / "tenth", 0.1)
        print()
        print_growth(profdiff, folder, folder / "tenth")


if __name__ == "__main__":
    main()
