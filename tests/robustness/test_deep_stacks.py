"""A stack of 100,000 frames works in every command, without time or memory that grows with its square."""

import json

import pytest
from capped import run_capped
from profiles import perf_script
from tool import run

DEPTH = 100_000
DISTINCT = [f"f{level}" for level in range(DEPTH)]
RECURSIVE = ["even", "odd"] * (DEPTH // 2)


def one_stack(frames, cost):
    return f"{';'.join(frames)} {cost * DEPTH}\n"


def cost_at_every_level(frames, cost):
    """A V8 profile, whose nodes name their children. As folded stacks, it would have 5 * 10^9 frames."""
    nodes = [
        {"id": level + 1, "callFrame": {"functionName": name}, "children": [level + 2] * (level < DEPTH)}
        for level, name in enumerate(["(root)", *frames])
    ]
    samples = list(range(2, DEPTH + 2))
    end = cost * (DEPTH + 1)
    return json.dumps(
        {"nodes": nodes, "startTime": 0, "endTime": end, "samples": samples, "timeDeltas": [cost] * DEPTH}
    )


def chain_of_calls(frames, cost):
    lines = ["# callgrind format", "events: Ir"]
    for level, name in enumerate(frames):
        lines += [f"fn={name}", f"1 {cost}"]
        if level + 1 < DEPTH:
            lines += [f"cfn={frames[level + 1]}", "calls=1 1", f"1 {cost * (DEPTH - level - 1)}"]
    return "\n".join(lines) + "\n"


# How to write it, its frames, and what a cost of 1 is in its metric.
SHAPES = {
    "recursive": (one_stack, RECURSIVE, 1),
    "distinct": (one_stack, DISTINCT, 1),
    "recursive, cost at every level": (cost_at_every_level, RECURSIVE, 1000),
    "distinct, cost at every level": (cost_at_every_level, DISTINCT, 1000),
    "call graph": (chain_of_calls, DISTINCT, 1),
}

ONE_SIDE = ["info", "calls", "tree -n 0", "tree --json", "tree --reverse", "flame", "report", "convert --to dot"]
TWO_SIDES = ["diff --json", "diff --dot", "check", "calls", "tree --json", "flame", "report"]


@pytest.fixture(scope="module", params=SHAPES)
def shape(request):
    return SHAPES[request.param]


@pytest.fixture(scope="module")
def sides(shape, tmp_path_factory):
    """The head costs twice as much as the base."""
    make, frames, _ = shape
    folder = tmp_path_factory.mktemp("deep")
    (folder / "base").write_text(make(frames, 1))
    (folder / "head").write_text(make(frames, 2))
    return folder / "base", folder / "head"


def succeed(*args):
    done = run_capped(*args, seconds=30, memory_mib=2560)
    assert done.returncode != 2 and done.stdout, done.err
    return done.stdout


def test_the_outermost_function_has_all_cost_once(shape, sides):
    _, _, unit = shape
    (top,) = json.loads(succeed("top", "--json", "--sort", "total", "--limit", "1", sides[0]))["functions"]
    assert top["total"] == DEPTH * unit
    assert json.loads(succeed("diff", "--json", "--limit", "1", *sides))["overall"]["delta"] == DEPTH * unit


@pytest.mark.parametrize("command", ONE_SIDE)
def test_one_side(sides, command):
    succeed(*command.split(), sides[0])


@pytest.mark.parametrize("command", TWO_SIDES)
def test_two_sides(sides, command):
    succeed(*command.split(), *sides)


@pytest.mark.parametrize("target", ["folded", "pprof", "speedscope", "callgrind"])
def test_converting_keeps_the_total_or_refuses_billions_of_frames(shape, sides, target):
    make, _, unit = shape
    done = run_capped("convert", "--to", target, sides[0])
    if make is one_stack or target == "callgrind":
        back = run_capped("top", "--json", "--limit", "1", "-", stdin=done.stdout)
        assert json.loads(back.stdout)["total"] == DEPTH * unit
    else:
        assert (done.returncode, done.stdout) == (2, b"") and "more frames than the limit" in done.err


@pytest.mark.parametrize("frames", [RECURSIVE, DISTINCT], ids=["recursive", "distinct"])
def test_the_drop_ins(write, frames):
    stack = ";".join(frames)
    script = write("deep.txt", perf_script([("app 7", stack, 1)], period=1))
    assert run("stackcollapse-perf", script).out == f"app;{stack} 1\n"
    assert run("difffolded", write("base", f"{stack} 1\n"), write("head", f"{stack} 2\n")).out == f"{stack} 1 2\n"
