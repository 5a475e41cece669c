"""A query on several runs gives the verdicts of files that were rewritten to it. Speed does not enter exact counts."""

import random
from collections import Counter
from itertools import groupby
from statistics import mean, variance

import pytest
from profiles import folded, verdicts, write_side
from sampled_runs import Frame, Sample, as_callgrind, as_perf_script, as_speedscope
from tool import ask, figures, row

MAIN, PARSE, LEX, DRAW, COPY = (
    Frame("main", "main.c", 1, "app"),
    Frame("parse", "parse.c", 1, "app"),
    Frame("lex", "parse.c", 50, "libtext.so"),
    Frame("draw", "draw.c", 1, "libtext.so"),
    Frame("copy", "copy.c", 1, "libc.so"),
)

# The thread, the stack, and its mean cost in the base and in the head.
PROGRAM = [
    ("ui 1", (MAIN,), 20, 20),
    ("ui 1", (MAIN, PARSE), 40, 40),
    ("io 2", (MAIN, PARSE, LEX), 30, 110),
    ("ui 1", (MAIN, PARSE, LEX), 30, 30),
    ("io 2", (MAIN, PARSE, LEX, COPY), 10, 14),
    ("ui 1", (MAIN, DRAW), 40, 40),
    ("ui 1", (MAIN, DRAW, COPY), 60, 20),
    ("io 2", (MAIN, COPY), 1, 1),
]


def draw_runs(side):
    draw = random.Random(side)
    runs = [[Sample(*each[:2], each[2 + side] + draw.randint(-4, 4)) for each in PROGRAM] for _ in range(4 + 2 * side)]
    return [draw.sample(kept, len(kept)) for kept in ([s for s in run if s.count > 0] for run in runs)]


def by(field):
    return lambda sample: [key for key, _ in groupby(getattr(frame, field) for frame in sample.stack)]


def functions(sample):
    return [frame.name for frame in sample.stack]


REWRITES = {
    "--by function": functions,
    "--by file": by("file"),
    "--by module": by("module"),
    "--by thread": lambda sample: [sample.thread.split()[0]],
    "--hide ^(lex|copy)$": lambda sample: [name for name in functions(sample) if name not in ("lex", "copy")],
    "--thread io": lambda sample: sample.thread == "io 2" and functions(sample),
    "--focus ^lex$": lambda sample: LEX in sample.stack and functions(sample),
    "--ignore ^draw$ --by file": lambda sample: DRAW not in sample.stack and by("file")(sample),
}

CASES = [
    *((as_speedscope, query) for query in REWRITES if "module" not in query),
    *((as_perf_script, query) for query in REWRITES if "file" not in query),
    *((as_callgrind, query) for query in ("--by function", "--by file", "--by module")),
]


def rewritten(samples, query):
    stacks = Counter()
    for sample in samples:
        if stack := REWRITES[query](sample):
            stacks[";".join(stack)] += sample.count
    return stacks


def interval_by_hand(sides, name):
    """Four runs against six have 8 degrees, and t(0.975, 8) is 2.306004 in the tables."""
    base, head = ([sum(n for stack, n in run.items() if stack.split(";")[-1] == name) for run in s] for s in sides)
    margin = 2.306004 * ((3 * variance(base) + 5 * variance(head)) / 8 * (1 / 4 + 1 / 6 + 0.05)) ** 0.5
    return [mean(head) - mean(base) + sign * margin for sign in (-1, 1)]


@pytest.mark.parametrize("save, query", CASES)
def test_a_query_equals_rewritten_files(write, save, query):
    runs = [draw_runs(side) for side in (0, 1)]
    stacks = [[rewritten(samples, query) for samples in side] for side in runs]
    metric = ["--metric", "samples"] if save is as_perf_script else []
    originals = [write_side(write, f"original{side}", map(save, runs[side])) for side in (0, 1)]
    by_hand = [write_side(write, f"rewritten{side}", map(folded, stacks[side])) for side in (0, 1)]
    actual = ask("diff", "--kind", "exact", *metric, *query.split(), *originals)
    expected = ask("diff", "--kind", "exact", *by_hand)
    assert "regressed" in verdicts(expected).values()
    assert figures(actual, "verdict", "total_verdict") == figures(expected, "verdict", "total_verdict")
    for function in expected["functions"]:
        own = row(actual, function["name"])
        assert own["interval"] == pytest.approx(interval_by_hand(stacks, function["name"]), abs=1e-3)
        assert own["delta"]["total"] == pytest.approx(function["delta"]["total"])
    kept = actual.get("filtered", actual["overall"])
    assert kept["verdict"] == expected["overall"]["verdict"]
    assert kept["interval"] == pytest.approx(expected["overall"]["interval"])


def test_a_grouping_has_its_own_noise(write):
    """Four noisy functions add up to a steady file, which must be tested like a steady function."""

    def samples(run):
        frames = [Frame(f"f{index}", "all.c", index + 1, "") for index in range(4)]
        return [Sample("t", (frame,), 1000 + 100 * run * (-1) ** frame.line) for frame in frames]

    sides = [write_side(write, side, (as_speedscope(samples(run)) for run in range(3))) for side in "ab"]
    margin = 2.306004 * (4 * (0.02 * 4000) ** 2 / 8 * (2 / 3 + 0.05)) ** 0.5
    document = ask("diff", "--kind", "traced", "--by", "file", *sides)
    assert row(document, "all.c")["interval"] == pytest.approx([-margin, margin], rel=1e-5)
