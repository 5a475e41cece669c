#!/usr/bin/env python3
"""Times profdiff beside whichever peers are on the PATH, checks that their answers agree, and prints the table.

The inputs, about 2 GB, are made on the first run. Those from a real recording need perf, go, heaptrack and a JDK.
With --against, another build of profdiff takes the place of the peers.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from against import print_against
from growth import growth_commands, print_growth
from java_recording import record_java
from many_runs import Size, write_many_runs
from races import Race, all_races, check_agreement
from timing import Command, median_seconds, print_row, run_once, show_seconds

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


def make_workloads(folder: Path, scale: float) -> None:
    if not (folder / "manifest.json").exists():
        command: Command = [sys.executable, BENCH / "make_workloads.py", folder, f"--scale={scale}"]
        subprocess.run(command, check=True, stdout=sys.stderr)


def make_growth_inputs(folder: Path, scale: float) -> None:
    make_workloads(folder / "tenth", scale / 10)
    if not (folder / "many").exists():
        write_many_runs(folder / "many", Size().scaled(scale))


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


def record_allocations(folder: Path) -> None:
    program, output = folder / "allocating", folder / "recorded.heaptrack"
    if output.with_suffix(".heaptrack.zst").exists() or not shutil.which("heaptrack"):
        return
    subprocess.run(["cc", "-g", str(BENCH / "allocating_workload.c"), "-o", str(program)], check=True)
    subprocess.run(["heaptrack", "-o", str(output), str(program)], check=True, capture_output=True)


def print_race(race: Race, profdiff: Path, least_runs: int) -> None:
    ours: Command = [profdiff, *race.ours]
    commands: dict[str, Command] = {"ours": ours}
    if race.counts_lines:
        commands["wc"] = ["wc", "-l", *race.inputs()]
    if race.can_run():
        check_agreement(race, profdiff)
        commands["peer"] = race.peer
    peak_mb = run_once(ours).peak_mb
    seconds = dict(zip(commands, median_seconds(*commands.values(), least_runs=least_runs)))
    print_row(
        race.title(),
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
    parser.add_argument("--least-runs", type=int, default=3, help="of the slowest commands")
    parser.add_argument("--against", type=Path, metavar="PROFDIFF", help="time every row in turns with this build")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a trial, in an --inputs of its own")
    options = parser.parse_args()
    subprocess.run([ROOT / "scripts" / "packages", "bench"], check=True)
    if not options.profdiff:
        subprocess.run([ROOT / "scripts" / "build"], check=True)
    profdiff = options.profdiff or ROOT / "build" / "profdiff"
    folder = options.inputs.resolve()
    make_workloads(folder, options.scale)
    if options.scale >= 1:
        record_gofmt(folder)
    if options.scale >= 1 or "heaptrack" in options.only:
        record_allocations(folder)
    if options.scale >= 1 or "JFR" in options.only:
        record_java(folder)
    races = [race for race in all_races(folder) if race.name in (options.only or [race.name]) and race.has_inputs()]
    wants_growth = "growth" in (options.only or ["growth"])
    if wants_growth:
        make_growth_inputs(folder, options.scale)

    def commands(build: Path) -> dict[str, Command]:
        raced: dict[str, Command] = {race.title(): [build, *race.ours] for race in races}
        return raced | (growth_commands(build, folder) if wants_growth else {})

    if options.against:
        print_against(commands(profdiff), commands(options.against), options.least_runs)
        return
    print_row("Work", "profdiff", "Peak memory", "Peer", "Its time", "Faster by", "Against `wc -l`")
    print_row("---", "--:", "--:", "---", "--:", "--:", "--:")
    for race in races:
        print_race(race, profdiff, options.least_runs)
    if wants_growth:
        print()
        print_growth(profdiff, folder, Size().scaled(options.scale))


if __name__ == "__main__":
    main()
