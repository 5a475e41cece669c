"""One history of a program, written in each format that has times; and pprof files with labels and lengths."""

import json

MS = 10**6

# (stack, milliseconds), one after the other.
PHASES = [("main;load", 20), ("main;work;parse", 30), ("main;work", 10), ("main;save", 40)]


def ticks(phases):
    """The stack of each millisecond."""
    return [stack.split(";") for stack, length in phases for _ in range(length)]


def calls(phases):
    """(name, depth, start, end) in milliseconds, each before those inside it."""
    spans, open_spans = [], []
    for now, stack in enumerate([*ticks(phases), []]):
        shared = 0
        while shared < min(len(stack), len(open_spans)) and open_spans[shared][0] == stack[shared]:
            shared += 1
        for span in open_spans[shared:]:
            span[3] = now
        opened = [[name, depth, now, None] for depth, name in enumerate(stack) if depth >= shared]
        open_spans[shared:] = opened
        spans += opened
    return [tuple(span) for span in spans]


def stack_table(phases):
    """The distinct stacks, parents first."""
    return list(dict.fromkeys(tuple(stack[: size + 1]) for stack in ticks(phases) for size in range(len(stack))))


def perf_script(phases, thread="app 7/7", start=0):
    return "".join(
        f"{thread} {5000 + (start + now) / 1000:.6f}: {MS} cpu-clock:\n"
        + "".join(f"\t    401000 {name} (/bin/app)\n" for name in reversed(stack))
        + "\n"
        for now, stack in enumerate(ticks(phases))
    )


def cpuprofile(phases):
    stacks = [(), *stack_table(phases)]
    nodes = [
        {
            "id": index + 1,
            "callFrame": {"functionName": stack[-1] if stack else "(root)"},
            "children": [at + 1 for at, child in enumerate(stacks) if child and child[:-1] == stack],
        }
        for index, stack in enumerate(stacks)
    ]
    samples = [stacks.index(tuple(stack)) + 1 for stack in ticks(phases)]
    times = dict(startTime=9000, endTime=9000 + 1000 * len(samples), timeDeltas=[0] + [1000] * (len(samples) - 1))
    return json.dumps(dict(nodes=nodes, samples=samples, **times))


def trace(spans):
    """`spans` holds (name, thread, start, end) in milliseconds."""
    return json.dumps(
        [
            dict(ph="X", name=name, pid=1, tid=thread, ts=7e6 + 1000 * start, dur=1000 * (end - start))
            for name, thread, start, end in spans
        ]
    )


def trace_events(phases):
    return trace([(name, 1, start, end) for name, _, start, end in calls(phases)])


def speedscope(names, **profile):
    return json.dumps(
        {
            "shared": {"frames": [{"name": name} for name in names]},
            "profiles": [dict(name="main", unit="milliseconds", startValue=50, **profile)],
        }
    )


def speedscope_samples(phases):
    names = sorted({name for stack in ticks(phases) for name in stack})
    samples = [[names.index(name) for name in stack.split(";")] for stack, _ in phases]
    weights = [length for _, length in phases]
    return speedscope(names, type="sampled", samples=samples, weights=weights, endValue=50 + sum(weights))


def speedscope_events(phases):
    names = sorted({name for stack in ticks(phases) for name in stack})
    events = sorted(
        event
        for name, depth, start, end in calls(phases)
        for event in [(start, "O", depth, name), (end, "C", -depth, name)]
    )
    listed = [dict(type=kind, at=50 + at, frame=names.index(name)) for at, kind, _, name in events]
    return speedscope(names, type="evented", events=listed, endValue=listed[-1]["at"])


def firefox(phases, deltas=False):
    stacks = stack_table(phases)
    rows = list(range(len(stacks)))
    samples = [stacks.index(tuple(stack)) for stack in ticks(phases)]
    times = (
        {"timeDeltas": [300] + [1] * (len(samples) - 1)} if deltas else {"time": list(range(300, 300 + len(samples)))}
    )
    thread = {
        "name": "GeckoMain",
        "tid": 7,
        "pid": "5",
        "processName": "Web Content",
        "stringArray": [stack[-1] for stack in stacks],
        "funcTable": {"name": rows},
        "frameTable": {"func": rows},
        "stackTable": {"frame": rows, "prefix": [stacks.index(stack[:-1]) if stack[1:] else None for stack in stacks]},
        "samples": {"stack": samples, **times},
    }
    return json.dumps({"meta": {"interval": 1, "preprocessedProfileVersion": 50}, "threads": [thread]})


def firefox_with_deltas(phases):
    return firefox(phases, deltas=True)


def mantid(phases):
    return "START_POINT: 1700000000000000000 MAX_THREAD: 4\n" + "".join(
        f"ThreadID=9, AlgorithmName={name}, StartTime={start * MS}, EndTime={end * MS}\n"
        for name, _, start, end in reversed(calls(phases))
    )


WRITERS = [
    perf_script,
    cpuprofile,
    trace_events,
    speedscope_samples,
    speedscope_events,
    firefox,
    firefox_with_deltas,
    mantid,
]


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def pprof(samples, seconds=0):
    """A CPU profile at 100 Hz. `samples` holds (stack, count), perhaps with a list of (key, text or number)."""
    strings, functions = [""], []

    def index(table, item):
        table += [] if item in table else [item]
        return table.index(item)

    def pair(first, second):
        return message((1, index(strings, first)), (2, index(strings, second)))

    fields = [(1, pair("samples", "count")), (1, pair("cpu", "nanoseconds")), (11, pair("cpu", "nanoseconds"))]
    for stack, count, *labels in samples:
        sample = [(1, index(functions, name) + 1) for name in reversed(stack.split(";"))]
        sample += [(2, count), (2, count * 10 * MS)]
        for key, value in labels[0] if labels else []:
            sample += [
                (3, pair(key, value) if isinstance(value, str) else message((1, index(strings, key)), (3, value)))
            ]
        fields.append((2, message(*sample)))
    for number, name in enumerate(functions, 1):
        fields += [
            (4, message((1, number), (4, message((1, number))))),
            (5, message((1, number), (2, index(strings, name)))),
        ]
    return message(*fields, (10, round(seconds * 1e9)), (12, 10 * MS), *[(6, text.encode()) for text in strings])
