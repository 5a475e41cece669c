"""How time and memory grow with the input.

`folder` holds the workloads, its `tenth` the same at a tenth of the size, and its `many` what many_runs.py writes.
"""

from pathlib import Path

from many_runs import SIDES, Size
from timing import Command, median_seconds, print_row, run_once, shell, show_seconds, show_size

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SUFFIXES = ("perf.txt", "folded", "callgrind", "pb.gz", "pstats", "cpuprofile", "xhprof.json")
PIPED_SUFFIXES = SUFFIXES[:2]
REPEATS = (1, 10)
RUN_COUNTS = (3, 500)
OPERANDS = {"top": SIDES[:1], "diff": SIDES}

# Copies of a run count once, so each gets one more line: the first stack again, with a count of its own. As pipes, the
# runs take no disk.
DISTINCT_RUNS = """
ulimit -n "$(ulimit -Hn)"
words=()
for file in "$2/base.folded" "$2/head.folded"; do
    read -r first < "$file"
    words+=("{")
    for run in $(seq "$3"); do
        exec {pipe}< <(exec cat "$file" - <<< "${first% *} $run")
        words+=("/dev/fd/$pipe")
    done
    words+=("}")
done
exec "$1" diff "${words[@]}"
"""


def diff_of_pair(profdiff: Path, folder: Path, suffix: str) -> Command:
    return [profdiff, folder / f"base.{suffix}", folder / f"head.{suffix}"]


def top_of_repeats(profdiff: Path, path: Path, times: int) -> Command:
    return shell('for _ in $(seq "$3"); do cat "$2"; done | "$1" top -', profdiff, path, str(times))


def diff_of_runs(profdiff: Path, folder: Path, runs: int) -> Command:
    return shell(DISTINCT_RUNS, profdiff, folder, str(runs))


def on_service(profdiff: Path, command: str, folder: Path, suffix: str) -> Command:
    """Without a suffix the sides are directories of runs, and with `.folded` one file each."""
    return [profdiff, command, *(folder / "many" / f"{side}{suffix}" for side in OPERANDS[command])]


def diff_of_examples(profdiff: Path) -> Command:
    return [profdiff, EXAMPLES / "base", EXAMPLES / "head"]


def growth_commands(profdiff: Path, folder: Path) -> dict[str, Command]:
    """By title, every command behind the table."""
    commands = {}
    for suffix in SUFFIXES:
        commands[f"`diff`, {suffix}, a tenth"] = diff_of_pair(profdiff, folder / "tenth", suffix)
        commands[f"`diff`, {suffix}, whole"] = diff_of_pair(profdiff, folder, suffix)
    for suffix in PIPED_SUFFIXES:
        for times in REPEATS:
            commands[f"`top`, {times} x {suffix}, piped"] = top_of_repeats(profdiff, folder / f"base.{suffix}", times)
    for place, share in ((folder / "tenth", "a tenth"), (folder, "whole")):
        for runs in RUN_COUNTS:
            commands[f"`diff`, {runs} folded runs a side, {share}, piped"] = diff_of_runs(profdiff, place, runs)
    for command in OPERANDS:
        commands[f"`{command}`, {Size.runs} runs of a service"] = on_service(profdiff, command, folder, "")
        commands[f"`{command}`, the same bytes in one file"] = on_service(profdiff, command, folder, ".folded")
    commands["`diff`, examples/"] = diff_of_examples(profdiff)
    return commands


def time_ratio(first: Command, second: Command) -> str:
    """How many times as long the second takes."""
    for command in (first, second):
        run_once(command)
    first_seconds, second_seconds = median_seconds(first, second)
    return f"{second_seconds / first_seconds:.1f}x"


def peaks(*commands: Command) -> str:
    return ", ".join(f"{run_once(command).peak_mb:.0f} MB" for command in commands)


def print_growth(profdiff: Path, folder: Path, service: Size) -> None:
    places = (folder / "tenth", folder)
    print_row("Growth", "Measured")
    print_row("---", "---")
    ratios = [
        f"{suffix} {time_ratio(*(diff_of_pair(profdiff, place, suffix) for place in places))}" for suffix in SUFFIXES
    ]
    print_row("Time of `diff` for ten times the input", ", ".join(ratios))
    for suffix in PIPED_SUFFIXES:
        print_row(
            f"Memory for {suffix} once, then ten times over, from a pipe",
            peaks(*(top_of_repeats(profdiff, folder / f"base.{suffix}", times) for times in REPEATS)),
        )
    for place in places:
        print_row(
            f"Memory for 3 against 3, then 500 against 500 folded runs of {show_size(place / 'base.folded')}, "
            "from pipes",
            peaks(*(diff_of_runs(profdiff, place, runs) for runs in RUN_COUNTS)),
        )
    ratios = [
        f"`{command}` {time_ratio(*(on_service(profdiff, command, folder, suffix) for suffix in ('.folded', '')))}"
        for command in OPERANDS
    ]
    print_row(
        f"Time for {service.runs} runs of a service with {service.functions:,} functions, {service.stacks:,} stacks "
        "each, against the same bytes in one file",
        ", ".join(ratios),
    )
    (seconds,) = median_seconds(diff_of_examples(profdiff))
    print_row("Time of `diff` on examples/", show_seconds(seconds))
