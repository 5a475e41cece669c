"""An invented service: its functions, who calls whom, and how often each stack occurs."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, field
from typing import Any


Sites = tuple[int, ...]  # call-site ids, outermost first
Frame = tuple[int, int]  # function, recursion level
Facts = dict[str, Any]

FUNCTIONS = 20_000
MIN_DEPTH, MAX_DEPTH = 10, 80
PERIOD_NS = 1_001_001  # 999 Hz
REGRESSION_SHARE = 0.02
THREADS = 32

# Calibrated; see make_workloads.py before changing any of these.
DISCOUNT = 0.75  # share of distinct stacks that are seen once, in the limit
CONCENTRATION = 2_000  # raises the share of samples that are new stacks
FAR_BRANCH = 0.05  # share of new stacks that fork far from the leaf
LEAF_ADDRESSES = 16  # instructions per function on which a sample can land

NOUNS = """Account Batch Buffer Cache Cart Catalog Channel Column Cursor Document
Entry Event Filter Frame Header Index Invoice Journal Ledger Message Order Partition
Payment Query Record Request Route Schema Segment Session Shard Snapshot Stream
Table Token Transaction""".split()
ROLES = """Builder Codec Context Dispatcher Executor Handler Iterator Manager Planner
Pool Reader Registry Resolver Service Validator Writer""".split()
VERBS = """append apply build check commit decode dispatch encode evaluate find flush
get insert load merge parse process read resolve scan update visit write""".split()
PACKAGES = """auth billing catalog checkout codec http index metrics net pricing query
rpc search storage txn util""".split()
LIBC = """malloc __memmove_avx_unaligned_erms _int_free __memcmp_avx2_movbe _int_malloc
pthread_mutex_lock __strlen_avx2 __memset_avx2_unaligned_erms""".split()
CONTAINERS = ["vector", "deque", "_Rb_tree", "_Hashtable"]


class Stack(Sites):
    """A sampled stack. Equal ones are one object, so the identity serves as the hash."""

    __slots__ = ()
    __hash__ = object.__hash__


@dataclass
class Function:
    name: str
    file: str
    module: str
    line: int
    calls: list[int] = field(default_factory=list)  # sites into application code
    helpers: list[int] = field(default_factory=list)  # sites into library code


def invent_function(rng: random.Random, kind: str) -> Function:
    package, part = rng.sample(PACKAGES, 2)
    noun, other = rng.sample(NOUNS, 2)
    verb = rng.choice(VERBS)
    owner = noun + rng.choice(ROLES)
    line = rng.randrange(20, 2000)
    if kind == "kernel":
        name = f"{package}_{verb}_{noun}".lower()
        return Function(name, f"kernel/{package}.c", "[kernel.kallsyms]", line)
    if kind == "java":
        name = f"com.example.{package}.{part}.{owner}.{verb}{other}"
        return Function(name, f"{package}/{owner}.java", "/srv/shop/jit.map", line)
    if kind == "cpp":
        name = f"shop::{package}::{owner}::{verb}{other}"
        if rng.random() < 0.25:
            name += f"<shop::{part}::{other}, std::shared_ptr<shop::{noun}> >"
        file = f"src/{package}/{owner}.cc"
        return Function(name, file, f"/srv/shop/lib/lib{package}.so", line)
    container = rng.choice(CONTAINERS)
    item = f"shop::{package}::{noun}"
    name = f"std::{container}<{item}, std::allocator<{item}> >::_M_{verb}"
    return Function(name, f"include/{container}.h", "/srv/shop/bin/shopd", line)


class Service:
    """A layered call graph: a narrow trunk, a wide body, libraries, a kernel."""

    def __init__(self, seed: int, scale: float) -> None:
        self.scale = scale
        self.functions: list[Function] = []
        self.caller = [0]  # by call site; site 0 is the entry into function 0
        self.callee = [0]
        self._rng = rng = random.Random(f"{seed}/service")
        self._names: set[str] = set()

        size = max(400, round(FUNCTIONS * scale))
        widths = [math.ceil(min(1.45**depth, size / 51 * min(1.0, (72 - depth) / 24))) for depth in range(70)]
        body = [self._layer("java" if depth // 12 % 2 else "cpp", width) for depth, width in enumerate(widths)]
        library = [self._layer("std", size // 40) for _ in range(3)]
        libc = self._layer("cpp", len(LIBC))
        for f, name in zip(libc, LIBC):
            self.functions[f] = Function(name, "libc.c", "/usr/lib/libc.so.6", 100)
        kernel = [self._layer("kernel", min(2**i, size // 100)) for i in range(9)]

        for upper, lower in zip(body, body[1:]):
            self._join(upper, lower, "calls")
        for layers in (library, [libc[:2], *kernel]):
            for upper, lower in zip(layers, layers[1:]):
                self._join(upper, lower, "helpers")
        shared = libc + library[0]
        for depth, layer in enumerate(body[6:], 6):
            for f in layer:
                if rng.random() < 0.02:
                    self._link(f, f, "calls")
                elif rng.random() < 0.02:
                    self._link_back(f, body[depth - 1])
                for _ in range(rng.randrange(4)):
                    self._link(f, self._zipf(shared), "helpers")
        for f in library[-1]:
            self._link(f, self._zipf(libc), "helpers")

    def _zipf(self, items: list[int]) -> int:
        return items[int((len(items) + 1) ** self._rng.random()) - 1]

    def _layer(self, kind: str, width: int) -> list[int]:
        start = len(self.functions)
        for _ in range(width):
            function = invent_function(self._rng, kind)
            while function.name in self._names:
                function.name += self._rng.choice(["_impl", "_slow", "_locked"])
            self._names.add(function.name)
            self.functions.append(function)
        return list(range(start, start + width))

    def _link(self, caller: int, callee: int, kind: str) -> None:
        getattr(self.functions[caller], kind).append(len(self.callee))
        self.caller.append(caller)
        self.callee.append(callee)

    def _link_back(self, f: int, upper: list[int]) -> None:
        """Make f and a function of the layer above call each other."""
        other = self._rng.choice(upper)
        self._link(other, f, "calls")
        self._link(f, other, "calls")

    def _join(self, upper: list[int], lower: list[int], kind: str) -> None:
        """Give every lower function a caller and every upper one a few callees."""
        rng = self._rng
        for f in lower:
            self._link(rng.choice(upper), f, kind)
        for f in upper:
            sites = getattr(self.functions[f], kind)
            self._link(f, rng.choice(lower), kind)
            if rng.random() < 0.3:  # a second call to the same function
                self._link(f, self.callee[rng.choice(sites)], kind)

    def branch(self, rng: random.Random, stack: Sites, far: bool) -> Sites:
        """Keep a prefix of the stack and walk the call graph from there."""
        rand, functions, callee = rng.random, self.functions, self.callee
        if far:
            depth = int(rng.triangular(MIN_DEPTH, MAX_DEPTH, 20))
            keep = 1 + int(rand() * min(depth, len(stack)))
        else:
            keep = max(1, len(stack) - int(rng.expovariate(0.25)))
            depth = max(MIN_DEPTH, keep + int(rng.expovariate(0.3)))
        path = list(stack[:keep])
        here = functions[callee[path[-1]]]
        while here.calls and len(path) < depth:
            path.append(here.calls[int(len(here.calls) * rand())])
            here = functions[callee[path[-1]]]
        while here.helpers and rand() < 0.5:
            path.append(here.helpers[int(len(here.helpers) * rand())])
            here = functions[callee[path[-1]]]
        return tuple(path[:MAX_DEPTH])

    def sample(self, rng: random.Random, count: int) -> list[Stack]:
        """Draw stacks from a Pitman-Yor process, whose counts follow a power law."""
        rand = rng.random
        sites = self.branch(rng, (0,), far=True)
        seen = {sites}
        distinct = [Stack(sites)]
        repeats: list[Stack] = []
        concentration = CONCENTRATION * self.scale
        for drawn in range(1, count):
            ticket = rand() * (drawn + concentration)
            if ticket < len(repeats):
                repeats.append(repeats[int(ticket)])
                continue
            stack = distinct[int(rand() * len(distinct))]
            if ticket < len(repeats) + (1 - DISCOUNT) * len(distinct):
                repeats.append(stack)
                continue
            # Early stacks fork anywhere, so that the whole graph gets visited.
            far = rand() < FAR_BRANCH or drawn < concentration / 2
            sites = self.branch(rng, stack, far)
            while sites in seen or len(sites) < MIN_DEPTH:
                sites = self.branch(rng, sites, far)
            seen.add(sites)
            distinct.append(Stack(sites))
        samples = distinct + repeats
        rng.shuffle(samples)
        return samples
