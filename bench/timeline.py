#!/usr/bin/env python3
"""Draws a trace of a million spans, and times that in turns with `top`, which only reads it.

Exits 1 if the picture takes 2 s or 10 MB.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from timing import Command, median_seconds, print_row, run_once, show_seconds, show_size

THREADS = 4
TASKS = 25_000
STEPS = 9


def write_trace(path: Path) -> None:
    """Each thread runs tasks of nine steps, with pauses between them."""
    draw = random.Random(1)
    with path.open("w") as out:

        def add(name: str, thread: int, start: int, length: int) -> None:
            out.write(f'{{"ph":"X","name":"{name}","pid":1,"tid":{thread},"ts":{start},"dur":{length}}},\n')

        out.write("[")
        for thread in range(THREADS):
            now = 0
            for task in range(TASKS):
                start = now
                for _ in range(STEPS):
                    length = draw.randint(5, 60)
                    add(f"step_{draw.randrange(100)}", thread, now + 1, length)
                    now += length + 2
                add(f"phase_{5 * task // TASKS}", thread, start, now - start)
                now += draw.randint(1, 300)
        out.write("{}]")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profdiff", default=str(Path(__file__).resolve().parent.parent / "build" / "profdiff"))
    profdiff = parser.parse_args().profdiff
    with tempfile.TemporaryDirectory() as folder:
        trace, picture = Path(folder, "trace.json"), Path(folder, "timeline.svg")
        write_trace(trace)
        command: Command = [profdiff, "timeline", trace, "-o", picture]
        peak_mb = run_once(command).peak_mb
        drawing, reading = median_seconds(command, [profdiff, "top", trace])
        print_row("Trace", "Time", "Against `top`", "Peak memory", "Picture")
        ratio = f"{drawing / reading:.1f}x"
        print_row(show_size(trace), show_seconds(drawing), ratio, f"{peak_mb:.0f} MB", show_size(picture))
        return int(drawing >= 2 or picture.stat().st_size >= 10e6)


if __name__ == "__main__":
    sys.exit(main())
