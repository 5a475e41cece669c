"""convert: what survives a round trip, and what the real viewers make of the result."""

import gzip
import json
import os
import pty
import random
import re
import subprocess
from collections import Counter

import pytest

from tool import FIXTURES, PROFDIFF, ask, figures, refusal, run

TARGETS = ["folded", "pprof", "callgrind", "speedscope"]
SOURCE_FORMATS = sorted({path.name for path in FIXTURES.iterdir() if path.is_dir()} - {"diff-folded"})

# walk is recursive, and walk and visit call each other.
STACKS = "main 1\nmain;load;hash 20\nmain;walk;visit;walk;hash 300\nmain;walk;walk 4000\nmain;visit;walk 50000\n"
COSTS = {"main": (1, 54321), "load": (0, 20), "hash": (320, 320), "walk": (54000, 54300), "visit": (0, 50300)}

GRAPH = """events: Ir Dr
ob=app
fl=app.c
fn=main
3 10 1
cfn=a
calls=2 10
4 130 13
cfn=b
calls=1 20
5 90 9
fn=a
11 100 10
cfn=shared
calls=6 30
12 30 3
fn=b
cfn=shared
calls=18 30
21 90 9
fn=shared
31 70 7
fi=inline.h
5 50 5
"""

PERF = """app 10/11 1.000000: 1000 cycles:
\t 1 init+0x1 (/lib/a.so)
\t 2 main+0x1 (/bin/app)

worker 10/12 1.100000: 200 cycles:
\t 1 init+0x1 (/lib/b.so)
\t 2 main+0x1 (/bin/app)

worker 10/12 1.200000: 30 cycles:
\t 2 main+0x1 (/bin/app)

"""


@pytest.fixture
def convert(tmp_path):
    """convert(target, ARGUMENT...) gives the finished process, whose `path` is the result."""

    def convert_to(target, *args):
        path = tmp_path / f"converted.{target}"
        done = run("convert", "--to", target, "-o", path, *args)
        done.path = path
        return done

    return convert_to


def cpuprofile(frames):
    """Each (name, url, line, column) is called from main, and the Nth costs N milliseconds."""
    frames = [("(root)", "", -1, -1), ("main", "app.js", 0, 0), *frames]
    keys = ("functionName", "url", "lineNumber", "columnNumber")
    nodes = [{"id": i + 1, "callFrame": dict(zip(keys, frame))} for i, frame in enumerate(frames)]
    nodes[0]["children"], nodes[1]["children"] = [2], list(range(3, len(nodes) + 1))
    samples = [node for node in range(3, len(nodes) + 1) for _ in range(node - 2)]
    deltas = [0] + [1000] * (len(samples) - 1)
    times = {"startTime": 0, "endTime": 1000 * len(samples), "timeDeltas": deltas}
    return json.dumps({"nodes": nodes, "samples": samples, **times})


def self_costs(document, *fields):
    costs = Counter()
    for function in document["functions"]:
        costs[tuple(function[field] for field in fields)] += function["self"]
    return {key: cost for key, cost in costs.items() if cost}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


def annotated(path, *options):
    """{file:function: first event} as callgrind_annotate has it."""
    text = output_of("callgrind_annotate", "--threshold=100", "--show-percs=no", "--auto=no", *options, path)
    rows = re.findall(r"^ *([\d,]+) [ \d,]* (PROGRAM TOTALS|\S+:.*?)(?: \[[^]]*\])?$", text, re.M)
    return {name: int(cost.replace(",", "")) for cost, name in rows if cost != "0"}


def pprof_top(path, *options):
    """{name: (flat, cumulative)} as go tool pprof has it."""
    text = output_of("go", "tool", "pprof", "-top", "-nodefraction=0", *options, path)
    rows = re.findall(r"^ *(-?\d+)\w* +\S+% +\S+% +(-?\d+)\w* +\S+% +(.*)$", text, re.M)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


@pytest.mark.parametrize("target", TARGETS)
def test_stacks_keep_self_and_total(write, convert, target):
    done = convert(target, write("in", STACKS))
    document = ask("top", done.path)
    assert (done.err, document["warnings"], document["format"]) == ("", [], target)
    assert figures(document) == COSTS
    assert set(figures(document, "calls").values()) == {None}


@pytest.mark.parametrize("target", TARGETS)
def test_random_stacks_keep_self_and_total(write, convert, target):
    chance = random.Random(4)
    stacks = [(chance.choices("abcdefghij", k=chance.randint(1, 6)), chance.randint(1, 2**40)) for _ in range(300)]
    expected = {
        name: (sum(n for stack, n in stacks if stack[-1] == name), sum(n for stack, n in stacks if name in stack))
        for name in "abcdefghij"
    }
    source = write("in", "".join(f"{';'.join(stack)} {count}\n" for stack, count in stacks))
    assert figures(ask("top", convert(target, source).path)) == expected


def test_a_cycle_without_recursion_keeps_its_totals_in_callgrind(write, convert):
    path = convert("callgrind", write("in", "main;a;b 1\nb;a 10\nb 100\n")).path
    assert figures(ask("top", path), "total") == {"main": 1, "a": 11, "b": 111}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("folder", SOURCE_FORMATS)
def test_a_fixture_of_each_format_keeps_self_costs(convert, folder, target):
    for source in sorted(path for path in (FIXTURES / folder).iterdir() if path.is_file()):
        before = ask("top", source)
        if before["functions"] and all((function["self"] or 0) >= 0 for function in before["functions"]):
            if before["total"]:
                break
    else:
        pytest.fail(f"no file in {folder} is a profile with self costs")
    done = convert(target, source)
    after = self_costs(ask("top", done.path), "name")
    after.pop(("[no stack]",), None)
    assert after == pytest.approx(self_costs(before, "name"), rel=1e-9, abs=1 if "rounded" in done.err else 0)


def test_folded_is_sorted_and_merged(write):
    source = write("in", "b;x 1\na;z 2\na 3\nb;x 4\na;y (y.py:7) 5\nidle 0\n")
    assert run("convert", "--to", "folded", source).out == "a 3\na;y (y.py:7) 5\na;z 2\nb;x 5\n"


@pytest.mark.parametrize("target", TARGETS)
def test_running_lines_survive_unless_left_out(write, convert, target):
    source = write("in", "main (a.py:3);f (b.py:7) 2\nmain (a.py:4);f (b.py:9) 30\n")
    by_line = ("name", "file", "line")
    kept = ask("top", "--by", "line", convert(target, source).path)
    assert self_costs(kept, *by_line) == {("f", "b.py", 7): 2, ("f", "b.py", 9): 30}
    dropped = ask("top", "--by", "line", convert(target, "--no-lines", source).path)
    assert self_costs(dropped, *by_line) == {("f", "b.py", None): 32}


@pytest.mark.parametrize("target", TARGETS)
def test_namesakes_in_two_modules_stay_two(write, convert, target):
    costs = self_costs(ask("top", convert(target, write("in", PERF)).path), "name", "module")
    main = None if target == "folded" else "/bin/app"
    assert costs == {("init", "/lib/a.so"): 1000, ("init", "/lib/b.so"): 200, ("main", main): 30}


@pytest.mark.parametrize("target", TARGETS)
def test_namesakes_in_one_file_stay_apart(write, convert, target):
    source = write("in", cpuprofile([("f", "a.js", 4, 0), ("f", "a.js", 8, 0), ("f", "a.js", 8, 50)]))
    path = convert(target, source).path
    if target == "folded":
        costs = self_costs(ask("top", "--by", "line", path), "name", "line")
        assert costs == {("f", 5): 1e6, ("f", 9): 5e6}
    else:
        rows = [(f["line"], f["self"]) for f in ask("top", path)["functions"] if f["name"] == "f"]
        assert rows == [(9, 3e6), (9, 2e6), (5, 1e6)]


@pytest.mark.parametrize("target", ["folded", "pprof", "speedscope"])
def test_threads_survive(write, convert, target):
    path = convert(target, write("in", PERF)).path
    assert figures(ask("top", "--by", "thread", path), "self") == {"app": 1000, "worker": 230}
    assert ask("top", "--thread", "12$", path)["total"] == 230


def test_threads_of_one_name_join_across_runs(write):
    runs = [write(f"run{i}", f"thread ({i}): pool;f {i}\n") for i in (1, 2)]
    assert run("convert", "--to", "folded", *runs).out == "thread (0): pool;f 3\n"


@pytest.mark.parametrize("target", TARGETS)
def test_samples_without_a_stack_stay_in_the_total(write, convert, target):
    document = ask("top", convert(target, write("in", "a;b 2\n 5\n")).path)
    assert document["total"] == 7
    assert self_costs(document, "name") == {("b",): 2, **({("[no stack]",): 5} if target == "callgrind" else {})}


HARD_NAMES = ["a;b", "two\nlines 5", 'say "hi"', "f(int) (x)", "(7)", "it's", "f'2", "app+0x1c", "größe 测试", "\x1b[2J"]
RESPELLED = {
    "folded": {"a;b": "a:b", "two\nlines 5": "two\\x0alines 5", "\x1b[2J": "\\x1b[2J"},
    "callgrind": {"f'2": "f\\x272", "two\nlines 5": "two\\x0alines 5", "\x1b[2J": "\\x1b[2J"},
}


@pytest.mark.parametrize("target", TARGETS)
def test_hard_names_do_not_break_the_file(write, convert, target):
    source = write("in", cpuprofile([(name, "", -1, -1) for name in HARD_NAMES]))
    document = ask("top", convert(target, source).path)
    names = [RESPELLED.get(target, {}).get(name, name) for name in HARD_NAMES]
    assert self_costs(document, "name") == {(name,): (i + 1) * 1e6 for i, name in enumerate(names)}
    assert document["warnings"] == []


@pytest.mark.parametrize("name", ["# comment", "REALTIME:"])
def test_a_folded_line_never_starts_like_a_comment_or_header(write, convert, name):
    path = convert("folded", "--hide", "main", write("in", f"main;{name} 2\nmain;b 1\n")).path
    assert sorted(figures(ask("top", path), "self").values()) == [1, 2]


@pytest.mark.parametrize("target", TARGETS)
def test_calibrated_time_survives_filters_and_sums(write, convert, target):
    first = write("first", "REALTIME: 0.8\nmain;a 3\nmain;b 1\n")
    second = write("second", "REALTIME: 2\nmain;a 1\nmain;b 3\n")
    document = ask("top", convert(target, "--focus", "a$", first).path)
    assert (document["unit"], self_costs(document, "name")) == ("nanoseconds", {("a",): 6e8})
    document = ask("top", convert(target, first, second).path)
    assert self_costs(document, "name") == pytest.approx({("a",): 11e8, ("b",): 17e8}, rel=1e-12)


def test_folded_keeps_the_counts_under_a_calibration(write):
    text = "REALTIME: 0.701\na 3\nb 4\n"
    assert run("convert", "--to", "folded", write("in", text)).out == text
    assert run("convert", "--to", "folded", "--metric", "samples", write("in", text)).out == "a 3\nb 4\n"


@pytest.mark.parametrize("target", ["pprof", "callgrind"])
def test_every_metric_is_written_and_the_chosen_one_leads(write, convert, target):
    source = write("in", "events: Time_(10ns) Memory_(bytes)\nfl=a.php\nfn=f\n1 123 4096\n")
    path = convert(target, "--metric", "Memory_(bytes)", source).path
    chosen, other = ask("top", path), ask("top", "--metric", "Time_(10ns)", path)
    assert (chosen["metric"], chosen["unit"], chosen["total"]) == ("Memory_(bytes)", "bytes", 4096)
    assert (other["unit"], other["total"]) == ("nanoseconds", 1230)


def test_pprof_keeps_events_sampled(write, convert):
    document = ask("top", convert("pprof", write("in", PERF)).path)
    assert (document["metric"], document["kind"]) == ("cycles", "sampled")


@pytest.mark.parametrize("target", TARGETS)
def test_runs_add_up_or_average(write, convert, target):
    runs = [write("one", "main;a 2\nmain;b 4\n"), write("two", "main;a 6\n")]
    assert self_costs(ask("top", convert(target, *runs).path), "name") == {("a",): 8, ("b",): 4}
    assert self_costs(ask("top", convert(target, "--mean", *runs).path), "name") == {("a",): 4, ("b",): 2}


@pytest.mark.parametrize("target", ["folded", "speedscope"])
def test_fractions_are_kept_where_they_can_be(write, convert, target):
    done = convert(target, write("in", "a 0.00000025\nb 1234.5\n"))
    assert (done.err, figures(ask("top", done.path), "self")) == ("", {"a": 2.5e-7, "b": 1234.5})
    assert target != "folded" or done.path.read_text() == "a 0.00000025\nb 1234.5\n"


@pytest.mark.parametrize("target", ["pprof", "callgrind"])
def test_fractions_are_rounded_with_carry_and_a_warning(write, convert, target):
    text = "".join(f"caller{i};a 0.25\ncaller{i};b 0.75\ncaller{i};small{i} 0.25\n" for i in range(40)) + "c 7\n"
    source = write("in", text)
    done = convert(target, source)
    document = ask("top", done.path)
    assert "'samples' is rounded" in done.err
    assert ([figures(document, "self")[name] for name in "abc"], document["total"]) == ([10, 30, 7], 57)
    assert "--strict" in refusal("convert", "--strict", "--to", target, source)


def test_negative_costs_are_kept_or_refused(write, convert):
    source = write("in", "main;free -300\nmain;alloc 500\n")
    for target in ["folded", "pprof", "callgrind"]:
        done = convert(target, source)
        assert figures(ask("top", done.path), "self") == {"main": 0, "free": -300, "alloc": 500}
        assert ("negative" in done.err) == (target != "pprof")
    assert "negative costs" in refusal("convert", "--to", "speedscope", source)


@pytest.mark.parametrize("target", ["pprof", "callgrind"])
def test_costs_past_63_bits_are_refused_and_the_old_file_stays(write, target):
    source, old = write("in", f"a {2**62}\nb {2**62}\n"), write("out", "old")
    assert "2^63" in refusal("convert", "--to", target, "-o", old, source)
    assert (old.read_text(), sorted(os.listdir(old.parent))) == ("old", ["in", "out"])


@pytest.mark.parametrize("split, through_a, through_b", [("proportional", 30, 90), ("equal", 60, 60)])
def test_a_graph_becomes_estimated_stacks(write, split, through_a, through_b):
    done = run("convert", "--to", "folded", "--split", split, write("in", GRAPH))
    assert "estimates" in done.err
    assert done.out.replace(" (app.c)", "").splitlines() == [
        "main 10", "main;a 100", f"main;a;shared {through_a}", f"main;b;shared {through_b}"]


def test_filters_on_a_graph_are_estimates_in_callgrind_too(write, convert):
    done = convert("callgrind", "--focus", "^a$", write("in", GRAPH))
    assert "and so are the filtered costs" in done.err
    assert self_costs(ask("top", done.path), "name") == {("a",): 100, ("shared",): 30}


def test_a_graph_stays_exact_in_callgrind(write, convert):
    source = write("in", GRAPH)
    done = convert("callgrind", source)
    assert done.err == ""
    assert ask("calls", done.path) == ask("calls", source)
    assert ask("top", "--by", "line", done.path) == ask("top", "--by", "line", source)


@pytest.mark.parametrize("target", [*TARGETS, "dot"])
def test_a_very_deep_stack(write, convert, target):
    source = write("in", ";".join(f"f{i % 5000}" for i in range(100_000)) + " 3\n")
    path = convert(target, source).path
    if target == "dot":
        assert "f4999\\nself 3" in path.read_text()
    else:
        assert self_costs(ask("top", path), "name") == {("f4999",): 3}


@pytest.mark.parametrize("target", [*TARGETS, "dot"])
def test_jobs_do_not_change_the_bytes(write, target):
    chance = random.Random(1)
    lines = [";".join(f"f{chance.randrange(50)}" for _ in range(4)) + " 1\n" for _ in range(400)]
    runs = [write(f"run{i}", "".join(lines[i::4])) for i in range(4)]
    one, four = (run("convert", "--to", target, "--jobs", jobs, *runs).stdout for jobs in (1, 4))
    assert one == four != b""


def test_pprof_is_not_written_to_a_terminal(write):
    master, terminal = pty.openpty()
    command = [PROFDIFF, "convert", "--to", "pprof", write("in", STACKS)]
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.close(terminal)
    os.close(master)
    assert (done.returncode, "-o FILE" in done.stderr) == (2, True)


def test_wrong_usage(write):
    source = write("in", STACKS)
    assert "needs --to" in refusal("convert", source)
    assert "takes one of" in refusal("convert", "--to", "svg", source)
    assert "--limit is for --to dot" in refusal("convert", "--to", "folded", "--limit", 3, source)


def test_speedscope_follows_its_schema(write):
    document = json.loads(run("convert", "--to", "speedscope", write("in", PERF)).stdout)
    frames = [frame["name"] for frame in document["shared"]["frames"]]
    assert document["$schema"] == "https://www.speedscope.app/file-format-schema.json"
    assert [
        (p["type"], p["unit"], p["startValue"], p["endValue"], [[frames[i] for i in s] for s in p["samples"]],
         p["weights"])
        for p in document["profiles"]
    ] == [
        ("sampled", "none", 0, 1000, [["main", "init"]], [1000]),
        ("sampled", "none", 0, 230, [["main", "init"], ["main"]], [200, 30]),
    ]


@pytest.mark.needs("callgrind_annotate")
def test_callgrind_annotate_reads_stacks(write, convert):
    path = convert("callgrind", write("in", STACKS)).path
    own, inclusive = annotated(path), annotated(path, "--inclusive=yes")
    assert own["PROGRAM TOTALS"] == 54321
    assert (own["???:main"], own["???:hash"], own["???:walk"], own["???:walk'2"]) == (1, 320, 50000, 4000)
    assert {name: inclusive[f"???:{name}"] for name in COSTS} == {name: total for name, (_, total) in COSTS.items()}


@pytest.mark.needs("callgrind_annotate")
def test_callgrind_annotate_reads_a_graph_as_it_reads_the_original(write, convert):
    source = write("in", GRAPH + "totals: 230 23\n")
    path = convert("callgrind", source).path
    assert annotated(source)["inline.h:shared"] == 50
    for inclusive in ("--inclusive=no", "--inclusive=yes"):
        assert annotated(path, inclusive) == annotated(source, inclusive)


@pytest.mark.needs("go")
def test_go_pprof_reads_stacks(write, convert):
    path = convert("pprof", write("in", STACKS + "std::vector<int>::at(int) 7\n 9\n")).path
    assert gzip.decompress(path.read_bytes())
    assert pprof_top(path) == {**COSTS, "std::vector<int>::at(int)": (7, 7)}


@pytest.mark.needs("go")
def test_go_pprof_reads_threads_modules_and_metrics(write, convert):
    path = convert("pprof", write("in", PERF)).path
    assert pprof_top(path, "-tagfocus=thread=worker") == {"init": (200, 200), "main": (30, 230)}
    assert pprof_top(path, "-sample_index=samples") == {"init": (2, 2), "main": (1, 3)}


@pytest.mark.needs("go")
def test_go_pprof_reads_inlining_and_time(write, convert):
    path = convert("pprof", write("in", "REALTIME: 0.4\nmain;small_[i] 3\nmain;large 1\n")).path
    assert pprof_top(path, "-unit=ms") == {"small (inline)": (300, 300), "large": (100, 100), "main": (0, 400)}
