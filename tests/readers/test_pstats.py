"""Python's pstats files, checked against Python's own marshal and pstats."""

import marshal
import pstats
import struct
import subprocess
import sys
from collections import Counter, defaultdict

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "pstats"
MAIN, WORK, LEN = ("my app.py", 1, "main"), ("my app.py", 9, "größe"), ("~", 0, "<built-in method len>")
STATS = {
    MAIN: (1, 1, 0.25, 2.0, {}),
    WORK: (2, 2**40, 1.25, 1.75, {MAIN: (2, 2, 0.5, 1.75), WORK: (2**40 - 2, 4, 0.75, 1.0)}),
    LEN: (3, 3, 0.5, 0.5, {WORK: (3, 3, 0.5, 0.5)}),
}


def assert_agrees_with_python(path):
    document = ask("calls", "--limit", 0, path)
    assert (document["format"], document["unit"], document["warnings"]) == ("pstats", "nanoseconds", [])
    rows = {(f["file"] or "~", f["line"] or 0, f["name"]): f for f in document["functions"]}
    stats = pstats.Stats(str(path)).stats
    assert rows.keys() == stats.keys()
    for key, (first, second, own, total, callers) in stats.items():
        found = rows[key]
        assert [found["calls"], found["self"], found["total"]] == pytest.approx(
            [max(first, second), own * 1e9, total * 1e9], abs=0.51
        )
        edges = {edge["id"]: [edge["calls"], edge["self"], edge["total"]] for edge in found["callers"]}
        assert edges == {
            rows[caller]["id"]: pytest.approx([max(edge[:2]), edge[2] * 1e9, edge[3] * 1e9], abs=0.51)
            for caller, edge in callers.items()
        }


@pytest.mark.parametrize("name", ["cprofile", "yappi"])
def test_recordings(name):
    assert_agrees_with_python(FOLDER / f"{name}.pstats")


@pytest.mark.parametrize("version", range(marshal.version + 1))
def test_every_marshal_version(write, version):
    assert_agrees_with_python(write("stats", marshal.dumps(STATS, version)))


def test_fresh_recording(write, tmp_path):
    script = write("script.py", "import json, re\njson.loads(json.dumps(re.findall('(a|b)+', 'abc')))\n")
    subprocess.run([sys.executable, "-m", "cProfile", "-o", tmp_path / "out", script], check=True)
    assert_agrees_with_python(tmp_path / "out")


def test_python_2_numbers_its_interned_strings():
    def integers(*values):
        return b"".join(b"i" + struct.pack("<i", value) for value in values)

    def entry(file, name, seconds):
        times = (b"g" + struct.pack("<d", seconds)) * 2
        return b"(\3\0\0\0" + file + integers(1) + name + b"(\5\0\0\0" + integers(1, 1) + times + b"{0"

    data = b"{" + entry(b"s\4\0\0\0a.py", b"t\1\0\0\0f", 1) + entry(b"t\4\0\0\0b.py", b"R\0\0\0\0", 2) + b"0"
    functions = ask("top", "-", stdin=data)["functions"]
    assert [(f["file"], f["name"], f["self"]) for f in functions] == [("b.py", "f", 2e9), ("a.py", "f", 1e9)]


def test_pure_python_profiler_has_a_code_object_and_no_edge_costs():
    document = ask("calls", FOLDER / "pure-python.pstats")
    assert figures(document, "self")["f"] == 1412
    assert [(e["name"], e["calls"], e["total"]) for e in row(document, "f")["callers"]] == [("<module>", 1, None)]
    assert [edge["name"] for edge in row(document, "exec")["callers"]] == ["<code object>"]


def test_caller_without_an_entry_has_no_total():
    document = ask("top", "-", stdin=marshal.dumps({LEN: STATS[LEN]}))
    assert figures(document, "total") == {LEN[2]: 0.5e9, WORK[2]: None}


def test_second_profile_in_the_file_is_not_lost_silently():
    assert warning_codes(ask("top", "-", stdin=marshal.dumps(STATS) * 2)) == ["damaged"]


def shared_callers():
    callers = {MAIN: 1}
    return marshal.dumps({WORK: (1, 1, 1.0, 1.0, callers), LEN: (1, 1, 1.0, 1.0, callers)})


@pytest.mark.parametrize(
    "data, message",
    [
        (marshal.dumps(STATS)[:-1], "ends early"),
        (marshal.dumps({}), "holds no cost"),
        (marshal.dumps({MAIN: (1, 1, float("nan"), 1.0, {})}), "expected a finite number"),
        (marshal.dumps({MAIN: (1, 2**70, 1.0, 1.0, {})}), "expected a finite number"),
        (marshal.dumps({MAIN: (1, 1)}), "expected (count, count, self, total, callers)"),
        (b"{)\3r\7\0\0\0", "offset 3: expected a reference to an earlier object"),
        (b"{\xa9\3r\0\0\0\0", "expected the name of a file or function"),
        (b"{)\3u\xff\xff\xff\x7fa", "offset 8: the file ends early"),
        (shared_callers(), "callers that belong to one function only"),
    ],
)
def test_bad_input(data, message):
    assert message in refusal("top", "-", stdin=data)


def test_pyinstrument_counts_no_calls(write):
    stats = {MAIN: (-1, -1, 1.0, 3.0, {}), WORK: (-1, -1, 2.0, 2.0, {MAIN: (-1, -1, 2.0, 2.0)})}
    top = ask("top", write("a.pstats", marshal.dumps(stats)))
    assert figures(top, "total", "calls") == {"main": (3e9, None), "größe": (2e9, None)}


def test_more_self_time_than_total_means_mixed_threads(write):
    def codes(total):
        return warning_codes(ask("top", write("a.pstats", marshal.dumps({WORK: (1, 20, 0.44, total, {})}))))

    assert (codes(0.01), codes(0.439999)) == (["mixed-threads"], [])


def sampled(stacks, interval=0.001):
    """What Python 3.15's sampler writes for {stack of (name, line), outermost first: samples}."""
    direct, anywhere, callers = Counter(), Counter(), defaultdict(Counter)
    for stack, count in stacks.items():
        keys = [("app.py", line, name) for name, line in stack]
        direct[keys[-1]] += count
        anywhere.update(dict.fromkeys(keys, count))
        for caller, callee in zip(keys, keys[1:]):
            callers[callee][caller] += count
    stats = {
        key: (direct[key], count, direct[key] * interval, count * interval, dict(callers[key]))
        for key, count in anywhere.items()
    }
    return marshal.dumps(stats | {("__sampled__",): True})


def test_a_sampled_profile_has_lines_and_no_calls(write):
    stacks = {
        (("main", 10), ("hot", 3)): 20,
        (("main", 10), ("hot", 4)): 100,
        (("main", 11), ("fib", 7), ("fib", 7), ("fib", 8), ("hot", 4)): 5,
        (("main", 11), ("fib", 7), ("fib", 6)): 7,
        (("main", 12), ("even", 20), ("odd", 22), ("even", 20), ("odd", 22)): 3,
    }
    path = write("a.pstats", sampled(stacks))
    expected = {"main": (0, 135), "hot": (125, 125), "fib": (7, 12), "even": (0, 3), "odd": (3, 3)}
    assert figures(ask("top", "--metric", "samples", path)) == expected
    top = ask("top", path)
    assert (figures(top, "self", "calls")["hot"], top["warnings"]) == ((125e6, None), [])
    lines = {f["line"]: f["self"] for f in ask("top", "--by", "line", path)["functions"] if f["self"]}
    assert lines == {3: 20e6, 4: 105e6, 6: 7e6, 22: 3e6}


def test_a_sampled_profile_without_callers(write):
    path = write("a.pstats", sampled({(("main", 1),): 2, (("main", 2),): 3}))
    assert figures(ask("top", path)) == {"main": (5e6, 5e6)}
