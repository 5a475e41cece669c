"""A run, written in each profiler's format."""

from __future__ import annotations

import functools
import gzip
import json
import marshal
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

from workloads.runs import Arc, Run, Tree, return_offset, sampled_facts, trace, traced_facts
from workloads.service import Facts, Frame, MAX_DEPTH, PERIOD_NS, THREADS


def write_perf_script(path: Path, run: Run, culprit: int) -> Facts:
    functions, starts, rng = run.service.functions, run.addresses(), run.rng

    def line(f: int, offset: int) -> str:
        function = functions[f]
        return f"\t{starts[f] + offset:16x} {function.name}+{offset:#x} ({function.module})\n"

    returns = [line(f, return_offset(site)) for site, f in enumerate(run.service.caller)]
    pid, now = rng.randrange(10_000, 90_000), rng.uniform(1e5, 9e5)
    with path.open("w", encoding="ascii", newline="\n", buffering=1 << 20) as out:
        for stack, f, offset in run.leaves():
            now += rng.random() * 2.5e-4
            tid, cpu = pid + rng.randrange(THREADS), rng.randrange(8)
            out.write(f"shopd {tid} [{cpu:03}] {now:.6f}: {PERIOD_NS:10} cpu-clock:pppH: \n")
            out.write(line(f, offset) + "".join(itemgetter(*stack[:0:-1])(returns)) + "\n")
    return sampled_facts(run, culprit, PERIOD_NS)


def write_folded(path: Path, run: Run, culprit: int) -> Facts:
    names = [run.service.functions[f].name for f in run.service.callee]
    counts: Counter[str] = Counter()
    for stack, count in Counter(run.stacks).items():
        counts[";".join(itemgetter(*stack)(names))] += count
    with path.open("w", encoding="ascii", newline="\n", buffering=1 << 20) as out:
        out.writelines(f"{text} {counts[text]}\n" for text in sorted(counts))
    return sampled_facts(run, culprit, 1) | {"records": len(counts)}


@functools.cache
def varint(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def proto(*fields: tuple[int, int | bytes]) -> bytes:
    """Encode (field number, value) pairs as a protocol buffer message."""
    out = b""
    for number, value in fields:
        if isinstance(value, int):
            out += varint(number << 3) + varint(value)
        else:
            out += varint(number << 3 | 2) + varint(len(value)) + value
    return out


def write_pprof(path: Path, run: Run, culprit: int) -> Facts:
    functions, caller, starts = run.service.functions, run.service.caller, run.addresses()
    strings = {"": 0}
    locations: dict[tuple[int, int], bytes] = {}  # (function, offset) -> encoded id

    def string(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def location(f: int, offset: int) -> bytes:
        if (f, offset) not in locations:
            locations[f, offset] = varint(len(locations) + 1)
        return locations[f, offset]

    counts = Counter((*leaf, int(THREADS * run.rng.random())) for leaf in run.leaves())
    stacks = dict.fromkeys(run.stacks)
    returns = [b""] * len(caller)
    for site in sorted(set().union(*stacks) - {0}):
        returns[site] = location(caller[site], return_offset(site))
    outer = {stack: b"".join(itemgetter(*stack[:0:-1])(returns)) for stack in stacks}
    values = {n: proto((2, varint(n) + varint(n * PERIOD_NS))) for n in set(counts.values())}
    labels = [proto((3, proto((1, string("thread")), (3, t + 1)))) for t in range(THREADS)]

    cpu = proto((1, string("cpu")), (2, string("nanoseconds")))
    samples = proto((1, string("samples")), (2, string("count")))
    parts = [proto((1, samples), (1, cpu), (11, cpu), (12, PERIOD_NS))]
    for (stack, f, offset, thread), count in counts.items():
        ids = location(f, offset) + outer[stack]
        sample = b"\x0a" + varint(len(ids)) + ids + values[count] + labels[thread]
        parts.append(b"\x12" + varint(len(sample)) + sample)
    parts.append(proto((3, proto((1, 1), (3, 2**64 - 1), (5, string("shopd")), (7, 1)))))
    for number, (f, offset) in enumerate(locations, 1):
        line = proto((1, f + 1), (2, functions[f].line + offset // 16))
        parts.append(proto((4, proto((1, number), (2, 1), (3, starts[f] + offset), (4, line)))))
    for f in sorted({f for f, _ in locations}):
        name, file = string(functions[f].name), string(functions[f].file)
        parts.append(proto((5, proto((1, f + 1), (2, name), (4, file), (5, functions[f].line)))))
    parts += [proto((6, text.encode())) for text in strings]
    path.write_bytes(gzip.compress(b"".join(parts), compresslevel=1, mtime=0))
    return sampled_facts(run, culprit, PERIOD_NS) | {"records": len(counts)}


def write_cpuprofile(path: Path, run: Run, culprit: int) -> Facts:
    tree, interval = Tree(run), 1000  # microseconds
    scripts: dict[str, int] = {}
    frames = [
        {
            "functionName": function.name,
            "scriptId": str(scripts.setdefault(function.file, len(scripts) + 1)),
            "url": f"file:///srv/shop/{function.file}",
            "lineNumber": function.line,
            "columnNumber": function.line % 40,
        }
        for function in run.service.functions
    ]
    root: Facts = {"functionName": "(root)", "scriptId": "0", "url": ""}
    root |= {"lineNumber": -1, "columnNumber": -1}
    nodes: list[Facts] = [{"id": 1, "callFrame": root, "hitCount": 0, "children": [2]}]
    for n, f in enumerate(tree.function):
        node = {"id": n + 2, "callFrame": frames[f], "hitCount": tree.hits[n]}
        if tree.children[n]:
            node["children"] = [child + 2 for child in tree.children[n].values()]
        if tree.hits[n]:
            line = run.service.functions[f].line + 2
            node["positionTicks"] = [{"line": line, "ticks": tree.hits[n]}]
        nodes.append(node)
    # Even spacing and one interval at each end: the answer is the same whether a
    # reader charges a sample with the gap before it or the gap after it.
    start = run.rng.randrange(10**9, 10**10)
    profile = {
        "nodes": nodes,
        "startTime": start,
        "endTime": start + interval * (len(run.stacks) + 1),
        "samples": [tree.node_of[stack] + 2 for stack in run.stacks],
        "timeDeltas": [interval] * len(run.stacks),
    }
    path.write_text(json.dumps(profile, separators=(",", ":")), encoding="ascii")
    return sampled_facts(run, culprit, interval * 1000) | {"records": len(nodes)}


def write_callgrind(path: Path, run: Run, culprit: int) -> Facts:
    functions, starts, rng = run.service.functions, run.addresses(), run.rng
    arcs = trace(run, per_hit=2_000_000, max_level=1)
    own: Counter[Frame] = Counter()
    calls: dict[Frame | None, list[tuple[Frame, Arc]]] = {}
    for (caller, callee), arc in arcs.items():
        own[callee] += arc.own
        calls.setdefault(caller, []).append((callee, arc))
    ids: dict[str, dict[str, int]] = {"ob": {}, "fl": {}, "fn": {}}

    def compressed(table: str, text: str) -> str:
        known = ids[table]
        if text in known:
            return f"({known[text]})"
        known[text] = len(known) + 1
        return f"({known[text]}) {text}"

    def place(frame: Frame, keys: tuple[str, str, str]) -> str:
        function = functions[frame[0]]
        texts = (function.module, function.file, function.name + "'2" * frame[1])
        return "".join(f"{k}={compressed(t, s)}\n" for k, t, s in zip(keys, ids, texts))

    # Basic blocks of relative positions, split where the execution count goes.
    steps = ["*", "*", "*", "*", "+1", "+2"]
    blocks = []
    for _ in range(997):
        size = rng.randint(2, 12)
        lines = [f"+{rng.randint(1, 7)} {rng.choice(steps)} #\n" for _ in range(size)]
        blocks.append("".join(lines).split("#"))
    facts = traced_facts(arcs, culprit, 1)
    with path.open("w", encoding="ascii", newline="\n", buffering=1 << 20) as out:
        out.write("# callgrind format\nversion: 1\ncreator: make-workloads\ncmd: shopd\n\n")
        out.write(f"positions: instr line\nevents: Ir\nsummary: {facts['total']}\n\n")
        for frame, left in own.items():
            f = frame[0]
            body, count = [], 5 + f % 39
            share = left // (12 * count)
            for i in range(count):
                block = blocks[(f * 31 + i * 17) % len(blocks)]
                runs = 1 + int(share * rng.random() ** 3 * 0.9)
                body.append(str(runs).join(block))
                left -= runs * (len(block) - 1)
            out.write(place(frame, ("ob", "fl", "fn")))
            out.write(f"{starts[f]:#x} {functions[f].line} {left}\n" + "".join(body))
            for callee, arc in calls.get(frame, []):
                out.write(place(callee, ("cob", "cfi", "cfn")))
                out.write(f"calls={arc.calls} {starts[callee[0]]:#x} {functions[callee[0]].line}\n")
                out.write(f"* * {arc.total}\n")
            out.write("\n")
        out.write(f"totals: {facts['total']}\n")
    return facts


def write_pstats(path: Path, run: Run, culprit: int) -> Facts:
    arcs = trace(run, per_hit=1000, max_level=1)
    keys = [(f.file, f.line, f.name) for f in run.service.functions]
    # Rows are [calls, outermost calls, own, total], in microseconds.
    rows: dict[int, list[int]] = {}
    callers: dict[int, dict[int, list[int]]] = {}
    for (caller, (f, level)), arc in arcs.items():
        targets = [rows.setdefault(f, [0] * 4)]
        if caller:
            targets.append(callers.setdefault(f, {}).setdefault(caller[0], [0] * 4))
        for row in targets:
            row[0] += arc.calls
            row[2] += arc.own
            if level == 0:
                row[1] += arc.calls
                row[3] += arc.total
    stats = {}
    for f, (calls, outermost, own, total) in rows.items():
        by_caller = {keys[c]: (row[0], row[1], row[2] / 1e6, row[3] / 1e6) for c, row in callers.get(f, {}).items()}
        stats[keys[f]] = (outermost, calls, own / 1e6, total / 1e6, by_caller)
    path.write_bytes(marshal.dumps(stats))
    return traced_facts(arcs, culprit, 1000)


def write_xhprof(path: Path, run: Run, culprit: int) -> Facts:
    arcs = trace(run, per_hit=1000, max_level=MAX_DEPTH * 2)

    def name(frame: Frame) -> str:
        f, level = frame
        text = run.service.functions[f].name if f else "main()"
        return f"{text}@{level}" if level else text

    profile = {
        (f"{name(caller)}==>" if caller else "")
        + name(callee): {
            "ct": arc.calls,
            "wt": arc.total,
            "cpu": arc.total,
            "mu": arc.total * 8,
            "pmu": arc.total * 2,
        }
        for (caller, callee), arc in arcs.items()
    }
    path.write_text(json.dumps(profile, separators=(",", ":")), encoding="ascii")
    return traced_facts(arcs, culprit, 1000) | {"records": len(profile)}


@dataclass(frozen=True)
class Format:
    suffix: str
    metric: str
    unit: str
    samples: int  # drawn for each run at scale 1
    write: Callable[[Path, Run, int], Facts]


FORMATS = {
    "perf-script": Format("perf.txt", "cpu-clock", "nanoseconds", 80_000, write_perf_script),
    "folded": Format("folded", "samples", "count", 200_000, write_folded),
    "callgrind": Format("callgrind", "Ir", "count", 40_000, write_callgrind),
    "pprof": Format("pb.gz", "cpu", "nanoseconds", 320_000, write_pprof),
    "pstats": Format("pstats", "time", "nanoseconds", 20_000, write_pstats),
    "cpuprofile": Format("cpuprofile", "time", "nanoseconds", 50_000, write_cpuprofile),
    "xhprof": Format("xhprof.json", "wt", "nanoseconds", 20_000, write_xhprof),
}
