"""Frames that are no functions give their cost to their callers."""

import json

import pytest
from tool import ask, figures

OUTER = ["Process64 shop (42) Args: -v", "(Non-Activities)", "Threads", "Thread (7)"]
STACKS = [
    ([*OUTER, "Main", "Sum", "CPU_TIME"], 5),
    ([*OUTER, "Main", "Wait", "UNMANAGED_CODE_TIME"], 3),
    ([*OUTER, "Main", "Wait", "CPU_TIME"], 1),
]


def spans():
    start = 0
    for stack, length in STACKS:
        yield from (("O", name, start) for name in stack)
        start += length
        yield from (("C", name, start) for name in reversed(stack))


def speedscope():
    names = sorted({name for _, name, _ in spans()})
    events = [{"type": kind, "frame": names.index(name), "at": at} for kind, name, at in spans()]
    profile = {"type": "evented", "name": "Thread (7)", "unit": "nanoseconds", "events": events}
    return json.dumps({"shared": {"frames": [{"name": name} for name in names]}, "profiles": [profile]})


def chromium():
    phases = {"O": "B", "C": "E"}
    return json.dumps([{"ph": phases[kind], "name": name, "ts": at / 1000, "tid": 7} for kind, name, at in spans()])


def folded():
    return "".join(f"{';'.join(stack)} {length}\n" for stack, length in STACKS)


@pytest.mark.parametrize("export", [speedscope, chromium, folded])
def test_dotnet_trace(export, write):
    path = write("trace", export())
    assert figures(ask("top", path)) == {"Main": (0, 9), "Sum": (5, 5), "Wait": (4, 4)}
    assert figures(ask("top", "--label", "state=CPU_TIME", path), "self") == {"Main": 0, "Sum": 5, "Wait": 1}
    assert ask("top", "--label", "process=shop", path)["total"] == 9
    assert len(ask("info", path)["threads"]) == 1


def test_pyinstrument(write):
    frames = [{"name": name, "file": "a.py"} for name in ["main", "[self]", "[await]"]]
    profile = {"type": "sampled", "unit": "none", "samples": [[0, 1], [0, 2]], "weights": [2, 3]}
    path = write("a.json", json.dumps({"shared": {"frames": frames}, "profiles": [profile]}))
    assert figures(ask("top", path)) == {"main": (5, 5)}


@pytest.mark.parametrize("stack", ["main;-;read", "main;--;read", "main;read;", ";main;;read"])
def test_separators_and_empty_frames(stack):
    assert figures(ask("top", "-", stdin=f"{stack} 2\n{stack} 1\n".encode())) == {"main": (0, 3), "read": (3, 3)}


def test_functions_of_the_same_names_stay():
    document = ask("top", "-", stdin=b"Threads;-;CPU_TIME (clock.f90:3) 2\n")
    assert figures(document, "self") == {"Threads": 0, "CPU_TIME": 2}
