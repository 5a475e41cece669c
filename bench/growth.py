"""How time and memory grow with the input.

`folder` holds the workloads, its `tenth` the same at a tenth of the size, and its `many` what many_runs.py writes.
"""

from pathlib import Path
from statistics import median

from many_runs import SIDES, Size
from timing import Command, Ratio, print_row, run_once, shell, show_seconds, show_size, times_in_turns

SUFFIXES = ("perf.txt", "folded", "callgrind", "pb.gz", "pstats", "cpuprofile", "xhprof.json")
PIPED_SUFFIXES = SUFFIXES[:2]
REPEATS = (1, 10)
RUN_COUNTS = (3, 500)
OPERANDS = {"top": SIDES[:1], "diff": SIDES}

ADD_TO_NEW_STORE = 'rm -f "$2"; "$1" store add --store "$2" "$3"'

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


def sized_commands(profdiff: Path, folder: Path) -> dict[str, Command]:
    """By title: the commands that are run on the workloads at both sizes."""
    def pair(suffix: str) -> list[Path]:
        return [folder / f"{side}.{suffix}" for side in SIDES]

    commands: dict[str, Command] = {f"`diff`, {suffix}": [profdiff, "diff", *pair(suffix)] for suffix in SUFFIXES}
    store = folder / "runs.db"
    return commands | {
        "`report`, folded": [profdiff, "report", *pair("folded")],
        "`annotate`, pb.gz": [profdiff, "annotate", "--source", folder, *pair("pb.gz")],
        "`timeline --svg`, perf.txt": [profdiff, "timeline", "--svg", pair("perf.txt")[0]],
        "`history`, 6 versions, folded": [profdiff, "history", *sorted(pair("folded") * 3)],
        "`store add`, folded": shell(ADD_TO_NEW_STORE, profdiff, store, pair("folded")[0]),
        "`top` of that store": [profdiff, "top", "--store", store, "store:"],
    }


def top_of_repeats(profdiff: Path, path: Path, times: int) -> Command:
    return shell('for _ in $(seq "$3"); do cat "$2"; done | "$1" top -', profdiff, path, str(times))


def diff_of_runs(profdiff: Path, folder: Path, runs: int) -> Command:
    return shell(DISTINCT_RUNS, profdiff, folder, str(runs))


def on_service(profdiff: Path, command: str, folder: Path, suffix: str) -> Command:
    """Without a suffix the sides are directories of runs, and with `.folded` one file each."""
    return [profdiff, command, *(folder / "many" / f"{side}{suffix}" for side in OPERANDS[command])]


def growth_commands(profdiff: Path, folder: Path) -> dict[str, Command]:
    """By title, every command behind the table."""
    sizes = ((folder / "tenth", "a tenth"), (folder, "whole"))
    commands = {
        f"{title}, {share}": command
        for place, share in sizes
        for title, command in sized_commands(profdiff, place).items()
    }
    for suffix in PIPED_SUFFIXES:
        for times in REPEATS:
            commands[f"`top`, {times} x {suffix}, piped"] = top_of_repeats(profdiff, folder / f"base.{suffix}", times)
    for place, share in sizes:
        for runs in RUN_COUNTS:
            commands[f"`diff`, {runs} folded runs a side, {share}, piped"] = diff_of_runs(profdiff, place, runs)
    for command in OPERANDS:
        commands[f"`{command}`, {Size.runs} runs of a service"] = on_service(profdiff, command, folder, "")
        commands[f"`{command}`, the same bytes in one file"] = on_service(profdiff, command, folder, ".folded")
    return commands


def time_ratio(first: Command, second: Command) -> str:
    """How many times as long the second takes."""
    for command in (first, second):
        run_once(command)
    return str(Ratio.of(*times_in_turns(second, first)))


def peaks(*commands: Command) -> str:
    return ", ".join(f"{run_once(command).peak_mb:.0f} MB" for command in commands)


def print_ten_times(profdiff: Path, folder: Path) -> None:
    print_row("Work", "Time, a tenth", "Time, whole", "Ratio", "Peak memory, a tenth and whole")
    print_row("---", "--:", "--:", "---", "--:")
    tenths, wholes = sized_commands(profdiff, folder / "tenth"), sized_commands(profdiff, folder)
    for title in wholes:
        memory = peaks(tenths[title], wholes[title])
        tenth, whole = times_in_turns(tenths[title], wholes[title])
        print_row(title, show_seconds(median(tenth)), show_seconds(median(whole)), str(Ratio.of(whole, tenth)), memory)


def print_growth(profdiff: Path, folder: Path, service: Size) -> None:
    places = (folder / "tenth", folder)
    print_ten_times(profdiff, folder)
    print()
    print_row("Growth", "Measured")
    print_row("---", "---")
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
