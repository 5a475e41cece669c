"""One run of the service as profilers would see it, and the exact answers for it."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from workloads.service import Facts, Frame, LEAF_ADDRESSES, REGRESSION_SHARE, Service, Stack


@dataclass
class Run:
    service: Service
    stacks: list[Stack]
    rng: random.Random

    def addresses(self) -> list[int]:
        """Where each function starts; the two runs differ, as rebuilt programs do."""
        rng = self.rng
        ends = {"[kernel.kallsyms]": 0xFFFFFFFF81000000}
        starts = []
        for function in self.service.functions:
            if function.module not in ends:
                ends[function.module] = 0x7F0000000000 + (rng.getrandbits(12) << 28)
            starts.append(ends[function.module])
            ends[function.module] += 0x800 + 16 * rng.randrange(32)
        return starts

    def leaves(self) -> Iterator[tuple[Stack, int, int]]:
        """Each sample's stack, innermost function, and the offset in that function."""
        rand, callee = self.rng.random, self.service.callee
        for stack in self.stacks:
            f = callee[stack[-1]]
            yield stack, f, f % 13 + 7 * int(LEAF_ADDRESSES * rand() ** 3)


def return_offset(site: int) -> int:
    return 0x100 + site * 37 % 0x700


def record(service: Service, seed: str, count: int) -> tuple[Run, Run, int]:
    """Two runs that differ by sampling noise and one function's own cost."""
    rng = random.Random(seed)
    samples = service.sample(rng, 2 * count)
    base, head = samples[:count], samples[count:]
    hot = Counter(service.callee[stack[-1]] for stack in samples).most_common()
    ours = [f for f, _ in hot if service.functions[f].calls]
    culprit = ours[min(4, len(ours) - 1)]
    stacks = [stack for stack in samples if service.callee[stack[-1]] == culprit]
    head += rng.choices(stacks, k=math.ceil(count * REGRESSION_SHARE))
    rng.shuffle(head)
    return Run(service, base, rng), Run(service, head, rng), culprit


class Tree:
    """A run's calling-context tree. Node 0 is the root; parents precede children."""

    def __init__(self, run: Run) -> None:
        self.service = run.service
        self.function = [0]
        self.parent = [0]
        self.children: list[dict[int, int]] = [{}]
        self.node_of: dict[Stack, int] = {}
        callee, children = run.service.callee, self.children
        for stack in dict.fromkeys(run.stacks):
            node = 0
            for site in stack[1:]:
                f = callee[site]
                node = children[node].get(f) or self._add(node, f)
            self.node_of[stack] = node
        self.hits = Counter(map(self.node_of.__getitem__, run.stacks))

    def _add(self, parent: int, f: int) -> int:
        node = self.children[parent][f] = len(self.function)
        self.function.append(f)
        self.parent.append(parent)
        self.children.append({})
        return node

    def add_unsampled_calls(self) -> None:
        """A tracing profiler also sees the calls that are too brief to be sampled."""
        done = set()
        for node, f in enumerate(self.function):  # grows as it is walked
            if f not in done:
                done.add(f)
                function = self.service.functions[f]
                for site in function.calls + function.helpers:
                    if self.service.callee[site] not in self.children[node]:
                        self._add(node, self.service.callee[site])

    def recursion_levels(self) -> list[int]:
        """How often each node's function occurs among the node's ancestors."""
        levels = [0] * len(self.function)
        active = [0] * len(self.service.functions)
        todo = [0]
        while todo:
            node = todo.pop()
            if node < 0:
                active[self.function[~node]] -= 1
                continue
            levels[node] = active[self.function[node]]
            active[self.function[node]] += 1
            todo.append(~node)
            todo.extend(self.children[node].values())
        return levels


@dataclass
class Arc:
    calls: int = 0
    own: int = 0
    total: int = 0


Arcs = dict[tuple[Frame | None, Frame], Arc]  # by (caller, callee)


def trace(run: Run, per_hit: int, max_level: int) -> Arcs:
    """What a tracing profiler would record."""
    tree = Tree(run)
    tree.add_unsampled_calls()
    levels = tree.recursion_levels()
    frames = [(f, min(level, max_level)) for f, level in zip(tree.function, levels)]
    rand, overhead = run.rng.random, per_hit // 20
    own = [tree.hits[n] * per_hit + int(overhead * (1 + rand())) for n in range(len(frames))]
    total = own.copy()
    for node in range(len(frames) - 1, 0, -1):
        total[tree.parent[node]] += total[node]
    arcs: Arcs = {(None, frames[0]): Arc(1, own[0], total[0])}
    for node in range(1, len(frames)):
        arc = arcs.setdefault((frames[tree.parent[node]], frames[node]), Arc())
        arc.calls += 1 + tree.hits[node] * (1 + tree.function[node] % 40)
        arc.own += own[node]
        arc.total += total[node]
    return arcs


def sampled_facts(run: Run, culprit: int, weight: int) -> Facts:
    callee = run.service.callee
    counts = Counter(run.stacks)
    into = {site for site, f in enumerate(callee) if f == culprit}
    return {
        "total": weight * len(run.stacks),
        "samples": len(run.stacks),
        "functions": len({callee[site] for site in set().union(*counts)}),
        "regression_self": weight * sum(n for s, n in counts.items() if s[-1] in into),
        "regression_total": weight * sum(n for s, n in counts.items() if not into.isdisjoint(s)),
    }


def traced_facts(arcs: Arcs, culprit: int, weight: int) -> Facts:
    into = [(level, arc) for (_, (f, level)), arc in arcs.items() if f == culprit]
    return {
        "total": weight * sum(arc.own for arc in arcs.values()),
        "functions": len({f for _, (f, _) in arcs}),
        "regression_self": weight * sum(arc.own for _, arc in into),
        "regression_total": weight * sum(arc.total for level, arc in into if level == 0),
    }
