"""Runs as lists of samples, which can be rewritten by hand and saved in formats that know places and threads."""

import json
from collections import Counter, namedtuple

from profiles import perf_script

Frame = namedtuple("Frame", "name file line module")
Sample = namedtuple("Sample", "thread stack count")


def as_perf_script(samples, period=1000000):
    records = [(thread, ";".join(f"{f.name}@{f.module}" for f in stack), count) for thread, stack, count in samples]
    return perf_script(records, period=period)


def as_speedscope(samples):
    frames = list(dict.fromkeys(frame for sample in samples for frame in sample.stack))
    profiles = {}
    for thread, stack, count in samples:
        empty = {"type": "sampled", "name": thread.split()[0], "unit": "none", "samples": [], "weights": []}
        profile = profiles.setdefault(thread, empty)
        profile["samples"].append([frames.index(frame) for frame in stack])
        profile["weights"].append(count)
    shared = {"frames": [{"name": frame.name, "file": frame.file, "line": frame.line} for frame in frames]}
    return json.dumps({"shared": shared, "profiles": list(profiles.values())})


def as_callgrind(samples):
    """No stack may be recursive."""
    selves, calls = Counter(), Counter()
    for _, stack, count in samples:
        selves.update({frame: 0 for frame in stack})
        selves[stack[-1]] += count
        calls.update({pair: count for pair in zip(stack, stack[1:])})
    lines = ["# callgrind format", "version: 1", "events: Ir"]
    for frame, cost in selves.items():
        lines += [f"ob={frame.module}", f"fl={frame.file}", f"fn={frame.name}", f"{frame.line} {cost}"]
        for (caller, callee), total in calls.items():
            if caller == frame:
                lines += [f"cob={callee.module}", f"cfl={callee.file}", f"cfn={callee.name}"]
                lines += [f"calls=1 {callee.line}", f"{frame.line} {total}"]
    return "\n".join([*lines, f"totals: {sum(selves.values())}", ""])
