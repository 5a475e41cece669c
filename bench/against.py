"""Two builds of profdiff on the same work, timed in turns so that the machine's drift falls on both."""

import subprocess
import time
from statistics import median

from timing import Command, print_row, run_once, show_seconds

LEAST_SECONDS = 6  # for each row, over both builds


def seconds_of(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def times_in_turns(ours: Command, theirs: Command, least_runs: int) -> tuple[list[float], list[float]]:
    times: tuple[list[float], list[float]] = ([], [])
    turn = list(zip((ours, theirs), times))
    while len(times[0]) < least_runs or sum(times[0] + times[1]) < LEAST_SECONDS:
        for command, taken in turn:
            taken.append(seconds_of(command))
        turn.reverse()  # neither always runs on the caches that the other left
    return times


def print_against(ours: dict[str, Command], theirs: dict[str, Command], least_runs: int) -> None:
    """Both have the same rows, by title. A ratio above 1 means that this build is slower."""
    print_row("Work", "This build", "The other", "Ratio", "Runs of each", "Peak memory", "The other's")
    print_row("---", *["--:"] * 6)
    for title in ours:
        # These first runs also fill the page cache.
        peaks = [f"{run_once(build[title]).peak_mb:.0f} MB" for build in (ours, theirs)]
        times = times_in_turns(ours[title], theirs[title], least_runs)
        this, other = median(times[0]), median(times[1])
        print_row(title, show_seconds(this), show_seconds(other), f"{this / other:.2f}", str(len(times[0])), *peaks)
