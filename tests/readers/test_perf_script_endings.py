"""Deep stacks whose outer frames repeat, which the reader takes in one step. Lines that end in CRLF are read singly."""

import random
from collections import Counter

import pytest
from tool import ask, figures, run, warning_codes

CODE = {"vectors": {}, "portable": {"PROFDIFF_PORTABLE": "1"}}


def deep_stacks(count=300):
    """Each goes on from a part of an earlier one. Names vary in length, so that pieces end anywhere in a line."""
    draw = random.Random(1)
    names = [f"f{index}" + "x" * draw.choice([0, 7, 60, 700]) for index in range(25)]
    stacks = [["main"]]
    for _ in range(count):
        earlier = draw.choice(stacks)
        stacks.append(earlier[: draw.randint(len(earlier) // 2 + 1, 40)] + draw.choices(names, k=draw.randint(0, 6)))
    return stacks


def script(stacks, line_of=lambda name: f"\t401000 {name}+0x1 (/bin/app)\n"):
    return "".join("app 7 1.0: 1 cycles:\n" + "".join(map(line_of, reversed(stack))) + "\n" for stack in stacks)


@pytest.mark.parametrize("code", CODE)
@pytest.mark.parametrize("format", ["perf-script", "folded"])
def test_stacks_are_the_true_ones(format, code):
    stacks = deep_stacks()
    text = script(stacks) if format == "perf-script" else "".join(";".join(stack) + " 1\n" for stack in sorted(stacks))
    lines = run("convert", "--to", "folded", "-", stdin=text.encode(), env=CODE[code]).out.splitlines()
    counts = {line[line.index("main"): line.rindex(" ")]: int(line.split()[-1]) for line in lines}
    assert counts == Counter(";".join(stack) for stack in stacks)


LINES = {
    "inlined": lambda name: f"\t401000 {name} ({'inlined' if name[1] in '13' else '/lib/' + name[:3]})\n",
    "source lines": lambda name: f"\t401000 {name} (/bin/app)\n" + f"  a.c:{len(name)}\n" * (name[1] == "2"),
    "garbage": lambda name: "\t???\n" if name[:2] == "f7" else f"\t401000 {name} (/bin/app)\n",
    "blank lines": lambda name: f"\t401000 {name} (/bin/app)\n" + "\n" * (name[:2] == "f7"),
    "headers without a blank": lambda name: "app 7 1.0: 1 cycles:\n" * (name[:2] == "f7") + f"\t401000 {name} (/a)\n",
}


@pytest.mark.parametrize("grouping", ["function", "line", "module"])
@pytest.mark.parametrize("kind", LINES)
def test_other_lines_among_the_frames_read_as_they_do_singly(kind, grouping):
    text = script(deep_stacks(), LINES[kind])
    at_once, singly = (
        ask("tree", "--by", grouping, "-", stdin=each.encode()) for each in (text, text.replace("\n", "\r\n"))
    )
    assert at_once == singly


def test_a_message_counts_the_lines_that_were_passed_over():
    text = script(deep_stacks())
    document = ask("top", "-", stdin=(text + "The end\n").encode())
    assert (warning_codes(document), document["warnings"][0]["line"]) == (["stray-lines"], text.count("\n") + 1)
    assert figures(document, "total")["main"] == 301
