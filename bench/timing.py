"""Running commands for their output, peak memory and wall time."""

import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

Command = list[str | Path]

LEAST_SECONDS = 5  # for all the rounds of one measurement
LEAST_TURN_SECONDS = 0.2  # a quick command is repeated for this long in each round
MOST_BUSY_CORES = 0.1  # what other programs may use while the machine counts as quiet


@dataclass
class Outcome:
    output: bytes
    peak_mb: float


def run_once(command: Command) -> Outcome:
    with tempfile.NamedTemporaryFile("r") as usage:
        timed: Command = ["time", "--format=%M", f"--output={usage.name}", *command]
        done = subprocess.run(timed, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise SystemExit(f"{shlex.join(map(str, command))} failed: {done.stderr.decode(errors='replace')}")
        return Outcome(done.stdout, int(usage.read()) * 1024 / 1e6)


def cpu_seconds_used() -> float:
    """On all cores since boot, including the time that a virtual machine's host took away."""
    user, nice, system, _idle, _waiting, *interrupts_and_steal = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (user + nice + system + sum(interrupts_and_steal)) / 100


def wait_until_quiet() -> None:
    """A busy machine slows a program with threads more than its peer, so ratios from one do not repeat."""
    for attempt in range(120):
        before = cpu_seconds_used()
        time.sleep(1)
        busy_cores = cpu_seconds_used() - before
        if busy_cores <= MOST_BUSY_CORES:
            return
        if attempt == 5:
            print(f"waiting: other programs are using {busy_cores:.1f} cores", file=sys.stderr)
    raise SystemExit("the machine has been busy for two minutes; stop the other work, and try again")


def seconds_of(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_of_turn(command: Command) -> float:
    times = [seconds_of(command)]
    while sum(times) < LEAST_TURN_SECONDS:
        times.append(seconds_of(command))
    return median(times)


def times_in_turns(*commands: Command, least_rounds: int = 3) -> list[list[float]]:
    """By command, then by round. Each round gives every command a turn, so a change of the machine's speed hits all."""
    wait_until_quiet()
    times: list[list[float]] = [[] for _ in commands]
    order = list(zip(commands, times))
    start = time.perf_counter()
    while len(times[0]) < least_rounds or time.perf_counter() - start < LEAST_SECONDS:
        for command, taken in order:
            taken.append(seconds_of_turn(command))
        order.reverse()  # so that no command always runs on the caches that the same other one left
    return times


def median_seconds(*commands: Command) -> list[float]:
    return [median(times) for times in times_in_turns(*commands)]


@dataclass
class Ratio:
    """The median of the rounds' ratios, and the quartiles around it."""

    lower: float
    middle: float
    upper: float

    @staticmethod
    def of(numerators: list[float], denominators: list[float]) -> "Ratio":
        return Ratio(*quantiles([a / b for a, b in zip(numerators, denominators)], method="inclusive"))

    def __str__(self) -> str:
        digits = 2 if self.middle < 3 else 1 if self.middle < 30 else 0
        return f"{self.middle:.{digits}f}x ({self.lower:.{digits}f} to {self.upper:.{digits}f})"


def shell(script: str, *arguments: str | Path) -> Command:
    return ["bash", "-ec", script, "bash", *arguments]


def show_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.{int(seconds < 0.02)}f} ms" if seconds < 1 else f"{seconds:.1f} s"


def show_size(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
