#!/usr/bin/env python3
"""Writes many small folded runs of one large service, and the same bytes as one file a side.

DIR/base/ and DIR/head/ hold the runs, and DIR/base.folded and DIR/head.folded their concatenation. Every run has the
service's hot stacks, and its own random draw of the others, so it sees only a few of the functions.
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

SIDES = ("base", "head")
HOT_SHARE = 0.02  # of a run's stacks


@dataclass(frozen=True)
class Size:
    runs: int = 500
    functions: int = 100_000
    stacks: int = 1000

    def scaled(self, scale: float) -> "Size":
        """As many runs, of a smaller or larger service."""
        return Size(self.runs, round(self.functions * scale), max(1, round(self.stacks * scale)))


def invent_stacks(functions: int, draw: random.Random) -> list[str]:
    """One stack for each function, whose caller is any earlier one. The mean depth is about ln(functions)."""
    stacks = ["main"]
    for index in range(1, functions):
        stacks.append(f"{draw.choice(stacks)};handler_{index}")
    return stacks


def sample_run(hot: list[str], cold: list[str], stacks: int, draw: random.Random) -> str:
    counts = {stack: draw.randint(450, 550) for stack in hot}
    counts |= {stack: draw.randint(1, 9) for stack in draw.sample(cold, stacks - len(hot))}
    return "".join(f"{stack} {counts[stack]}\n" for stack in sorted(counts))


def write_many_runs(folder: Path, size: Size, seed: int = 1) -> None:
    draw = random.Random(seed)
    stacks = invent_stacks(size.functions, draw)
    draw.shuffle(stacks)
    hot_count = round(HOT_SHARE * size.stacks)
    hot, cold = stacks[:hot_count], stacks[hot_count:]
    for side in SIDES:
        (folder / side).mkdir(parents=True)
        with (folder / f"{side}.folded").open("w") as whole:
            for run in range(size.runs):
                text = sample_run(hot, cold, size.stacks, draw)
                (folder / side / f"{run:04}.folded").write_text(text)
                whole.write(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--runs", type=int, default=Size.runs, help="on each side")
    parser.add_argument("--functions", type=int, default=Size.functions)
    parser.add_argument("--stacks", type=int, default=Size.stacks, help="in each run")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    write_many_runs(options.directory, Size(options.runs, options.functions, options.stacks), options.seed)


if __name__ == "__main__":
    main()
