"""Writes source maps and JavaScript profiles. Lines and columns count from 0 here, as in both formats."""

import json

DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def vlq(number):
    bits, text = abs(number) << 1 | (number < 0), ""
    while bits > 31:
        text, bits = text + DIGITS[bits & 31 | 32], bits >> 5
    return text + DIGITS[bits]


def source_map(lines, sources=("../src/app.js",), **fields):
    """`lines` holds lists of (column,) or (column, source, line, column), with or without a name after them."""
    names = sorted({segment[4] for line in lines for segment in line if len(segment) == 5})
    last, groups = [0] * 5, []
    for line in lines:
        last[0], texts = 0, []
        for segment in line:
            numbers = [*segment[:4], *map(names.index, segment[4:])]
            texts.append("".join(vlq(number - before) for number, before in zip(numbers, last)))
            last[: len(numbers)] = numbers
        groups.append(",".join(texts))
    return {"version": 3, "sources": list(sources), "names": names, "mappings": ";".join(groups), **fields}


def cpuprofile(url, functions, samples=100):
    """Each of (name, line, column) runs on its own, for a multiple of `samples` milliseconds. It may name its URL."""
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": list(range(2, len(functions) + 2))}]
    taken = []
    for number, (name, line, column, *own_url) in enumerate(functions, 2):
        frame = {"functionName": name, "url": (*own_url, url)[0], "lineNumber": line, "columnNumber": column}
        nodes.append({"id": number, "callFrame": frame})
        taken += [number] * samples * (number - 1)
    times = {"startTime": 0, "endTime": 1000 * len(taken), "timeDeltas": [0] + [1000] * (len(taken) - 1)}
    return json.dumps({"nodes": nodes, "samples": taken, **times})


def places(document):
    return {(function["name"], function["file"], function["line"]) for function in document["functions"]}


def names(document):
    return {function["name"] for function in document["functions"]}


# Columns: 0         10        20        30        40        50
BUNDLE = "function a(t){return t}var b=t=>a(t);[1].map(t=>b(t))\n"
ORIGINAL = """// An example.
function parse(text) { return text }

var render = tree => parse(tree);
[1].map(item => render(item))
"""
SEGMENTS = [
    (0, 0, 1, 0), (9, 0, 1, 9, "parse"), (11, 0, 1, 15, "text"), (14, 0, 1, 23), (21, 0, 1, 30, "text"),
    (23, 0, 3, 0), (27, 0, 3, 4, "render"), (29, 0, 3, 13, "tree"), (32, 0, 3, 21, "parse"), (34, 0, 3, 27, "tree"),
    (37, 0, 4, 0), (41, 0, 4, 4), (45, 0, 4, 8, "item"), (48, 0, 4, 16, "render"), (50, 0, 4, 23, "item"),
]
MAP = source_map([SEGMENTS])
FUNCTIONS = [("a", 0, 10), ("b", 0, 29), ("", 0, 45)]
URL = "file:///no/such/dist/bundle.js"
GENERATED_NAMES = {"a", "b", "(anonymous)"}
ORIGINAL_NAMES = {"parse", "render", "(anonymous)"}


def original_places(file="/no/such/src/app.js"):
    return {("parse", file, 2), ("render", file, 4), ("(anonymous)", file, 5)}
