"""Writes the folded runs of a made-up program over many versions, with known changes and known noise."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Costs = dict[str, float]
Edit = Callable[[int, Costs], Costs]


def program(functions: int, samples: float) -> Costs:
    """Stacks main;stageK;taskN, where the Nth task costs 1/N of the first."""
    weights = {f"main;stage{number % 5};task{number}": 1 / number for number in range(1, functions + 1)}
    return {stack: samples * weight / sum(weights.values()) for stack, weight in weights.items()}


def scale(function: str, factor: Callable[[int], float]) -> Edit:
    """All stacks through the function cost so many times as much in each version."""
    return lambda version, costs: {
        stack: cost * (factor(version) if function in stack.split(";") else 1) for stack, cost in costs.items()
    }


def step(function: str, factor: float, at: int, until: float = math.inf) -> Edit:
    return scale(function, lambda version: factor if at <= version < until else 1)


def creep(function: str, rate: float, start: int = 0, end: float = math.inf) -> Edit:
    return scale(function, lambda version: float((1 + rate) ** max(0, min(version, end) - start)))


def rename(function: str, name: str, at: int) -> Edit:
    def renamed(stack: str) -> str:
        return ";".join(name if frame == function else frame for frame in stack.split(";"))

    return lambda version, costs: {renamed(stack): cost for stack, cost in costs.items()} if version >= at else costs


@dataclass
class History:
    """Spreads are standard deviations of logarithms. Sampling adds Poisson's noise to them."""

    versions: int = 40
    runs: int = 3
    edits: Sequence[Edit] = ()
    costs: Costs = field(default_factory=lambda: program(30, 20_000))
    machine_spread: float = 0.1
    run_spread: float = 0.03
    build_spread: float = 0.015
    seed: int = 1

    def write(self, folder: Path) -> list[str]:
        """Returns the versions' directories, relative to `folder`."""
        draw = random.Random(self.seed)
        names = [f"v{version:04}" for version in range(self.versions)]
        for version, name in enumerate(names):
            costs = self.costs
            for edit in self.edits:
                costs = edit(version, costs)
            machine = draw.lognormvariate(0, self.machine_spread)
            built = {stack: cost * machine * draw.lognormvariate(0, self.build_spread) for stack, cost in costs.items()}
            (folder / name).mkdir(parents=True)
            for run in range(self.runs):
                speed = draw.lognormvariate(0, self.run_spread)
                means = {stack: cost * speed for stack, cost in built.items()}
                counts = {stack: round(draw.gauss(mean, mean**0.5)) for stack, mean in means.items()}
                lines = [f"{stack} {count}\n" for stack, count in counts.items() if count > 0]
                (folder / name / f"{run}.folded").write_text("".join(lines))
        return names
