#!/usr/bin/env python3
"""Times profdiff in turns with other programs, on a quiet machine, and prints three tables.

    aims    the speed and memory that profdiff is held to
    peers   the other tools that are on the PATH; their answers must agree with profdiff's
    growth  how time and memory grow with ten times the input

The inputs, about 2 GB, are made on the first run. Those from a real recording need perf, go, heaptrack and a JDK.
With --against, the same work is timed against another build of profdiff.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from against import print_against
from aims import all_aims, print_aim, print_aims_heading
from growth import growth_commands, print_growth
from java_recording import record_java
from many_runs import Size, write_many_runs
from races import Race, all_races, check_agreement
from small_files import build_release, print_small_files, small_commands
from timing import Command, Ratio, print_row, run_once, show_seconds, times_in_turns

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


def print_race(race: Race, profdiff: Path, least_rounds: int) -> None:
    command: Command = [profdiff, *race.ours]
    if not race.can_run():
        print_row(race.title(), "", "", race.peer_name, "not installed", "")
        return
    check_agreement(race, profdiff)
    peak = f"{run_once(command).peak_mb:.0f} MB"
    ours, peer = times_in_turns(command, race.peer, least_rounds=least_rounds)
    print_row(race.title(), show_seconds(median(ours)), peak, race.peer_name, show_seconds(median(peer)),
              str(Ratio.of(peer, ours)))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="tables, or rows such as folded, pprof or small (default: all)")
    parser.add_argument("--inputs", type=Path, default=ROOT / "build-bench", help="where the inputs are kept")
    parser.add_argument("--profdiff", type=Path, help="the binary to time (default: a fresh build)")
    parser.add_argument("--least-runs", type=int, default=3, help="of the slowest commands; at least 2")
    parser.add_argument("--against", type=Path, metavar="PROFDIFF", help="time every row in turns with this build")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a trial, in an --inputs of its own")
    return parser.parse_args()


def main() -> None:
    options = parse_options()

    def wants(*names: str) -> bool:
        return not options.only or any(name in options.only for name in names)

    subprocess.run([ROOT / "scripts" / "packages", "bench"], check=True)
    if not options.profdiff:
        subprocess.run([ROOT / "scripts" / "build"], check=True)
    profdiff = (options.profdiff or ROOT / "build" / "profdiff").resolve()
    folder = options.inputs.resolve()
    make_workloads(folder, options.scale)
    if options.scale >= 1:
        record_gofmt(folder)
    if options.scale >= 1 or "heaptrack" in options.only:
        record_allocations(folder)
    if options.scale >= 1 or "JFR" in options.only:
        record_java(folder)
    if wants("growth"):
        make_growth_inputs(folder, options.scale)
    races = all_races(folder)
    aims = [aim for aim in all_aims(races) if aim.race.has_inputs() and wants("aims", aim.race.name)]
    peers = [race for race in races if race.has_inputs() and wants("peers", race.name)]

    def commands(build: Path) -> dict[str, Command]:
        raced: dict[str, Command] = {race.title(): [build, *race.ours] for race in [aim.race for aim in aims] + peers}
        small = small_commands(build) if wants("aims", "small") else {}
        return raced | small | (growth_commands(build, folder) if wants("growth") else {})

    if options.against:
        print_against(commands(profdiff), commands(options.against), options.least_runs)
        return
    if aims or wants("aims", "small"):
        print_aims_heading()
        for aim in aims:
            print_aim(aim, profdiff, options.least_runs)
        if wants("aims", "small"):
            print_small_files(profdiff, build_release(folder / "release"))
        print()
    timed_already = [aim.race for aim in all_aims(races) if aim.least_times_faster]
    if peers := [race for race in peers if race not in timed_already]:
        print_row("Work", "profdiff", "Peak memory", "Peer", "Its time", "Faster by")
        print_row("---", "--:", "--:", "---", "--:", "---")
        for race in peers:
            print_race(race, profdiff, options.least_runs)
        print()
    if wants("growth"):
        print_growth(profdiff, folder, Size().scaled(options.scale))


if __name__ == "__main__":
    main()
