"""Running commands for their output, peak memory and wall time."""

import json
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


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


def median_seconds(*commands: Command, least_runs: int = 3) -> list[float]:
    """Times the commands in one run of hyperfine, each for three seconds or `least_runs` runs."""
    with tempfile.NamedTemporaryFile("r") as results:
        options = ["--shell=none", "--style=none", f"--min-runs={least_runs}", f"--export-json={results.name}"]
        lines = [shlex.join(map(str, command)) for command in commands]
        subprocess.run(["hyperfine", *options, *lines], check=True, stderr=subprocess.DEVNULL)
        return [float(result["median"]) for result in json.load(results)["results"]]


def shell(script: str, *arguments: str | Path) -> Command:
    return ["bash", "-ec", script, "bash", *arguments]


def show_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def show_size(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
